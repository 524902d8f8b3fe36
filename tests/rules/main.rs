//! Runs the examples in this folder, whose format README.md describes.
//!
//! Each rule has a folder of hits, which must raise it, and of near misses, which must not.

mod check;
mod example;
mod prepare;
#[path = "../support/mod.rs"]
pub mod support;

use std::collections::BTreeSet;
use std::fs;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use libtest_mimic::{Arguments, Completion};

use crate::example::{Example, Kind};
use crate::support::sandbox::Sandbox;
use crate::support::{repository, test_files, tools};

/// The rules that have examples of each kind.
#[derive(Default)]
struct Coverage {
    hits: BTreeSet<String>,
    misses: BTreeSet<String>,
}

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    let mut coverage = Coverage::default();
    for file in test_files(&repository().join("tests/rules"), "txt")? {
        let examples = example::parse_file(&file.group, &fs::read_to_string(&file.path)?)
            .with_context(|| file.path.display().to_string())?;
        for example in examples {
            coverage.add(&example);
            let name = format!("{}::{}::{}", file.group, file.name, example.name);
            trials.push(tools::trial(name, move || run_example(&example)));
        }
    }
    let name = "every-rule-has-a-hit-and-a-near-miss".to_owned();
    trials.push(tools::trial(name, move || coverage.check()));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn run_example(example: &Example) -> Result<Completion> {
    if let Some(tool) = example.tools().into_iter().find(|tool| !tools::is_installed(tool)) {
        return tools::skipped(tool);
    }
    let sandbox = prepare::sandbox(example)?;
    check::check(example, &sandbox)?;
    Ok(Completion::Completed)
}

impl Coverage {
    fn add(&mut self, example: &Example) {
        match example.kind {
            Kind::Hit => self.hits.insert(example.rule.clone()),
            Kind::Miss => self.misses.insert(example.rule.clone()),
        };
    }

    fn check(&self) -> Result<Completion> {
        let listed = Sandbox::empty().sh("symgate explain").out;
        let rules: BTreeSet<&str> =
            listed.lines().filter_map(|line| line.split(' ').next()).collect();
        for rule in &rules {
            ensure!(self.hits.contains(*rule), "tests/rules/{rule} has no hit");
            ensure!(self.misses.contains(*rule), "tests/rules/{rule} has no near miss");
        }
        for folder in self.hits.union(&self.misses) {
            ensure!(rules.contains(folder.as_str()), "tests/rules/{folder} is named after no rule");
        }
        Ok(Completion::Completed)
    }
}
