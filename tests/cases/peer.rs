//! Scores any checker on the cases, for the manual's comparison with other tools.

use std::process::{Command, Stdio};

use anyhow::{Result, bail};

use crate::case::{Case, Side, Verdict};
use crate::compile::Build;

/// `command` is for `sh`. It exits with 0 to pass a change, and with 1 to fail it.
pub fn score(command: &str, case: &Case, build: &Build) -> Result<()> {
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).stdout(Stdio::null()).stderr(Stdio::null());
    let has_headers = case.has_section("old.h") && case.has_section("new.h");
    for (side, variable) in [(Side::Old, "OLD"), (Side::New, "NEW")] {
        shell.env(variable, build.library(case, side));
        if has_headers {
            let headers = build.folder.join(side.to_string()).join("include");
            shell.env(format!("{variable}_API"), headers);
        }
    }
    match (shell.status()?.code(), case.verdict) {
        (Some(0), Verdict::Compatible) | (Some(1), Verdict::Breaking | Verdict::Violation) => {
            Ok(())
        }
        (Some(0), verdict) => bail!("missed: {verdict:?}"),
        (Some(1), _) => bail!("false alarm"),
        (_, verdict) => bail!("no verdict: {verdict:?}"),
    }
}
