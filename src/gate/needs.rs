//! `needs`: what a program requires, and whether it loads on given libraries.

use std::path::{Path, PathBuf};

use crate::config::{Options, ReadOptions};
use crate::error::Result;
use crate::finding::{Compared, Comparison, Finding, Observation, Rule};
use crate::input::{InputReader, files, load_order};
use crate::model::LoaderRules;
use crate::policy::{Policy, Scope};
use crate::program::{Process, needs};
use crate::read::Detail;
use crate::report::needs::NeedsReport;
use crate::report::{Report, ReportKind, Section};

/// Of the options, only the ceilings and the levels apply to a program.
pub fn needs(path: &Path, against: &[PathBuf], options: &Options) -> Result<NeedsReport> {
    let reader = InputReader::new(&ReadOptions::plain(Detail::Imports))?;
    // Read first for its errors, which say more than that no program was found.
    files::read(path)?;
    let program = reader.programs(path)?.remove(0);
    let name = program.abi.label().to_owned();
    let needs = needs::needs(&program);

    let mut comparison = Comparison::named(&name);
    let mut findings = needs::above(&program, &options.max_requires);
    let mut kind = ReportKind::Lint;
    if !against.is_empty() {
        kind = ReportKind::Program;
        let process = load_order::assemble(&reader, path, program, against)?;
        findings.extend(check_loading(&process, &mut comparison));
    }
    let policy = Policy::of_levels(options.policy.levels.clone());
    policy.apply(findings, &Scope::Build { release: None }, &mut comparison);

    let sections = vec![Section { comparison, ..Section::default() }];
    Ok(NeedsReport {
        program: name,
        needs,
        has_checks: !against.is_empty() || !options.max_requires.is_empty(),
        report: Report { sections, kind, errors: Vec::new() },
    })
}

fn check_loading(process: &Process, comparison: &mut Comparison) -> Vec<Finding> {
    let mut findings = process.check();
    if process.rules == LoaderRules::Musl {
        comparison.observations.push(Observation::JudgedForMusl);
    }
    let libraries: Vec<String> =
        process.modules[1..].iter().map(|module| module.name.clone()).collect();
    if !libraries.is_empty() {
        comparison.coverage.compared.push(Compared::Imports { libraries });
        return findings;
    }
    // With none of its libraries supplied, nothing was checked.
    for finding in &mut findings {
        if finding.rule == Rule::DependencyNotChecked {
            finding.inconclusive = true;
        }
    }
    findings
}
