//! Checks that symgate comes to a case's verdict, from the old library and from its baseline.

use anyhow::{Result, ensure};

use crate::case::{Case, Side, Verdict};
use crate::compile::Build;
use crate::support::sandbox::{Outcome, Sandbox};

pub fn check(case: &Case, build: &Build) -> Result<()> {
    let old = quoted_library(case, build, Side::Old)?;
    let new = quoted_library(case, build, Side::New)?;
    let sandbox = Sandbox::empty();
    check_report(case, &sandbox.run(&format!("symgate diff {old} {new}")))?;
    check_report(case, &sandbox.run(&format!("symgate dump {old} | symgate diff - {new}")))
}

fn quoted_library(case: &Case, build: &Build, side: Side) -> Result<String> {
    let path = build.library(case, side);
    Ok(shlex::try_quote(&path.to_string_lossy())?.into_owned())
}

fn check_report(case: &Case, report: &Outcome) -> Result<()> {
    let expected_status = if case.verdict == Verdict::Compatible { 0 } else { 1 };
    ensure!(
        report.status == expected_status,
        "the exit status is {}, but the case is {:?}\n{}",
        report.status,
        case.verdict,
        report.transcript()
    );
    if case.verdict == Verdict::Compatible {
        return Ok(());
    }
    for spellings in case.names() {
        ensure!(
            spellings.iter().any(|name| report.contains(name)),
            "the report does not name {}\n{}",
            spellings.join(" or "),
            report.transcript()
        );
    }
    Ok(())
}
