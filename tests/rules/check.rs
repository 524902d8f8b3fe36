//! Runs an example's command, and checks the report.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::example::{EXCERPT, Example, Kind};
use crate::support::sandbox::{Sandbox, rules_of};

pub fn check(example: &Example, sandbox: &Sandbox) -> Result<()> {
    let outcome = sandbox.run(&format!("{} --report json=report.json", example.command()));
    let json = fs::read(sandbox.path("report.json")).with_context(|| outcome.transcript())?;
    let report: Value = serde_json::from_slice(&json)?;

    check_findings(example, &report).with_context(|| outcome.transcript())?;
    check_text(example, &outcome.out).with_context(|| outcome.transcript())?;
    if example.is_diff_of_binary() {
        check_from_baseline(example, sandbox, &report)?;
    }
    Ok(())
}

fn check_findings(example: &Example, report: &Value) -> Result<()> {
    let is_raised = rules_of(report).contains(&example.rule);
    if example.kind == Kind::Hit {
        ensure!(is_raised, "{} was not raised", example.rule);
        return Ok(());
    }
    ensure!(!is_raised, "{} was raised", example.rule);
    if !example.has_expectations() {
        ensure!(report["verdict"] != "breaking", "a near miss that breaks must say how");
    }
    Ok(())
}

fn check_text(example: &Example, text: &str) -> Result<()> {
    let document = &example.document;
    for wanted in document.values("says") {
        ensure!(text.contains(wanted), "the report lacks `{wanted}`");
    }
    for ending in document.values("ends-a-line") {
        ensure!(text.lines().any(|line| line.ends_with(ending)), "no line ends in `{ending}`");
    }
    for unwanted in document.values("lacks") {
        ensure!(!text.contains(unwanted), "the report has `{unwanted}`");
    }
    if let Some(excerpt) = document.section(EXCERPT) {
        ensure!(text.contains(excerpt.trim_end()), "the report lacks these lines:\n{excerpt}");
    }
    Ok(())
}

/// A baseline must lead to the same findings as the library that it was made from.
fn check_from_baseline(example: &Example, sandbox: &Sandbox, report: &Value) -> Result<()> {
    let baseline = match example.document.value("api") {
        Some(_) => sandbox.sh("symgate dump old.so --api old.h").out,
        None => baseline_of_old(sandbox)?,
    };
    sandbox.write("old.yaml", baseline);
    let new = example.input("new") + &example.api("new");
    let rerun = sandbox.run(&format!("symgate diff old.yaml {new} --format json"));
    let expected = rules_of(report);
    let found = rerun.rules();
    ensure!(found == expected, "the library gives {expected:?}, but its baseline {found:?}");
    Ok(())
}

/// Many examples share one OLD, which is dumped for the first of them.
fn baseline_of_old(sandbox: &Sandbox) -> Result<String> {
    static BASELINES: Mutex<BTreeMap<Vec<u8>, String>> = Mutex::new(BTreeMap::new());

    let library = fs::read(sandbox.path("old.so"))?;
    if let Some(baseline) = BASELINES.lock().unwrap().get(&library) {
        return Ok(baseline.clone());
    }
    let baseline = sandbox.sh("symgate dump old.so").out;
    BASELINES.lock().unwrap().insert(library, baseline.clone());
    Ok(baseline)
}
