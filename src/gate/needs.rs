//! `needs`: what a program requires, and whether it loads on given libraries.

use std::path::{Path, PathBuf};

use super::policy_files::no_program_in;
use crate::config::Options;
use crate::error::Result;
use crate::finding::{Compared, Comparison, Finding, Observation, Rule};
use crate::input::load_order::Providers;
use crate::input::{InputReader, Programs};
use crate::model::LoaderRules;
use crate::policy::{Policy, Scope};
use crate::program::needs::ProgramNeeds;
use crate::program::{Process, needs, oldest_releases};
use crate::read::Detail;
use crate::report::needs::NeedsReport;
use crate::report::{Report, ReportKind, Section};

/// `path` is a program, or a folder or package of them. Of the options, only the ceilings and the
/// levels apply to a program.
pub fn needs(path: &Path, against: &[PathBuf], options: &Options) -> Result<NeedsReport> {
    let reader = InputReader::plain(Detail::Imports)?;
    let Programs { programs, passed_over } = reader.programs(path)?;
    if programs.is_empty() {
        return Err(no_program_in(path));
    }
    let mut report = NeedsReport {
        programs: Vec::new(),
        has_checks: !against.is_empty() || !options.max_requires.is_empty(),
        report: Report { kind: ReportKind::Lint, passed_over, ..Report::default() },
    };
    let mut providers = None;
    if !against.is_empty() {
        report.report.kind = ReportKind::Program;
        providers = Some(Providers::open(&reader, against)?);
    }
    let policy = Policy::of_levels(options.policy.levels.clone());
    for program in programs {
        let name = program.library.abi.label().to_owned();
        let mut comparison = Comparison::named(&name);
        report.programs.push(ProgramNeeds { program: name, needs: needs::needs(&program.library) });

        let mut findings = needs::above(&program.library, &options.max_requires);
        if let Some(providers) = &providers {
            findings.extend(check_loading(&providers.assemble(program)?, &mut comparison));
        }
        policy.apply(findings, &Scope::Build { release: None }, &mut comparison);
        report.report.sections.push(Section { comparison, ..Section::default() });
    }
    Ok(report)
}

fn check_loading(process: &Process, comparison: &mut Comparison) -> Vec<Finding> {
    let mut findings = process.check();
    comparison.observations.extend(oldest_releases(process));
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
