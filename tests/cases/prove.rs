//! Proves a case's verdict by running its programs with the system's loader.

use std::process::{Command, Output};

use anyhow::{Result, ensure};

use crate::case::{Case, Side, Verdict};
use crate::compile::{Build, Program};

/// A break must not depend on where things happen to be mapped, so it has to show in every run.
const RUNS_ON_NEW: usize = 3;

/// When the loader looks up functions.
#[derive(PartialEq)]
enum Binding {
    AtStart,
    Lazy,
}

pub fn prove(case: &Case, build: &Build) -> Result<()> {
    let on_old = run(build, Program::APP, Side::Old, Binding::AtStart)?;
    ensure!(is_clean(&on_old), "app does not run cleanly on old: {on_old:?}");
    let again = run(build, Program::APP, Side::Old, Binding::AtStart)?;
    ensure!(again == on_old, "two runs of app on old differ: {on_old:?} and {again:?}");

    for _ in 0..RUNS_ON_NEW {
        let on_new = run(build, Program::APP, Side::New, Binding::AtStart)?;
        if case.verdict == Verdict::Breaking {
            ensure!(on_new != on_old, "app behaves the same on new: {on_new:?}");
        } else {
            ensure!(on_new == on_old, "app gives {on_old:?} on old, but {on_new:?} on new");
        }
    }

    if case.verdict == Verdict::Breaking {
        prove_that_rebuilding_cures(build, &on_old)?;
    } else if case.has_new_app() {
        prove_downgrade(case, build)?;
    }
    Ok(())
}

/// The control: the ABI is to blame only if a rebuild cures the program, or cannot build it.
fn prove_that_rebuilding_cures(build: &Build, on_old: &Output) -> Result<()> {
    if build.has(Program::REBUILT_APP) {
        let rebuilt = run(build, Program::REBUILT_APP, Side::New, Binding::AtStart)?;
        ensure!(rebuilt == *on_old, "app gives {on_old:?} on old, and when rebuilt {rebuilt:?}");
    }
    Ok(())
}

/// A program built against the new library dies late on the old one exactly in a violation.
fn prove_downgrade(case: &Case, build: &Build) -> Result<()> {
    let on_new = run(build, Program::NEW_APP, Side::New, Binding::AtStart)?;
    ensure!(is_clean(&on_new), "new-app does not run cleanly on new: {on_new:?}");

    // The loader looks symbols up only after its version check has passed.
    let on_old = run(build, Program::NEW_APP, Side::Old, Binding::Lazy)?;
    let dies_late = String::from_utf8_lossy(&on_old.stderr).contains("symbol lookup error");
    if case.verdict == Verdict::Violation {
        ensure!(dies_late, "new-app does not die on a lookup on old: {on_old:?}");
    } else {
        ensure!(!dies_late, "new-app dies on a lookup on old, which is a violation: {on_old:?}");
    }
    Ok(())
}

fn run(build: &Build, program: Program, library: Side, binding: Binding) -> Result<Output> {
    // Many of the programs crash by design, and a broken one may hang.
    let script = format!("ulimit -c 0; exec timeout 20 ./{}", program.file_name());
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &script]).current_dir(&build.folder);
    command.env_clear().env("LD_LIBRARY_PATH", library.to_string());
    if binding == Binding::AtStart {
        command.env("LD_BIND_NOW", "1");
    }
    Ok(command.output()?)
}

/// A program has to print something, or there would be nothing to compare.
fn is_clean(output: &Output) -> bool {
    output.status.success() && !output.stdout.is_empty() && output.stderr.is_empty()
}
