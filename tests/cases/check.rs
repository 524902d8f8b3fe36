//! Checks that symgate comes to a case's verdict, from the old library and from its baseline.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::case::{Case, Side, Verdict};
use crate::compile::{Build, Toolchain};
use crate::support::sandbox::{Outcome, Sandbox};

/// What symgate gets beside the two libraries.
#[derive(Clone, Copy)]
pub enum Evidence<'a> {
    LibrariesAlone,
    /// The headers too, for this toolchain to compile.
    Api(&'a Toolchain),
}

pub fn check(case: &Case, build: &Build, evidence: Evidence) -> Result<()> {
    let old = quoted(&build.library(case, Side::Old))?;
    let new = quoted(&build.library(case, Side::New))?;
    let old_options = options(case, build, evidence, Side::Old, "--old-")?;
    let new_options = options(case, build, evidence, Side::New, "--new-")?;
    let dump_options = options(case, build, evidence, Side::Old, "--")?;
    let sandbox = Sandbox::empty();
    let direct = format!("symgate diff {old} {new} {old_options} {new_options}");
    check_report(case, &sandbox.run(&direct))?;
    // Compiling headers is slow, and a baseline stores them alike for every toolchain.
    if matches!(evidence, Evidence::Api(toolchain) if !toolchain.is_default()) {
        return Ok(());
    }
    let dump = format!("symgate dump {old} {dump_options}");
    check_report(case, &sandbox.run(&format!("{dump} | symgate diff - {new} {new_options}")))
}

/// The same with abidw's XML of the old library.
pub fn check_through_abidw(case: &Case, build: &Build) -> Result<()> {
    let old = quoted(&build.library(case, Side::Old))?;
    let new = quoted(&build.library(case, Side::New))?;
    let report = Sandbox::empty().run(&format!("abidw {old} | symgate diff - {new}"));
    match case.document.value("abidw") {
        None => check_report(case, &report),
        Some(_) => {
            ensure!(check_report(case, &report).is_err(), "it is right: remove the key `abidw`");
            Ok(())
        }
    }
}

fn options(
    case: &Case,
    build: &Build,
    evidence: Evidence,
    side: Side,
    prefix: &str,
) -> Result<String> {
    let Evidence::Api(toolchain) = evidence else { return Ok(String::new()) };
    let headers = quoted(&build.folder.join(side.to_string()).join("include"))?;
    Ok(format!("{prefix}api {headers} {prefix}cc {}", toolchain.driver(case, side)))
}

fn quoted(path: &Path) -> Result<String> {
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
