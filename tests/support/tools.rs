//! Which tools are installed, and how a test says that it skips for want of one.

use std::collections::BTreeMap;
use std::env;
use std::io::Write;
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use libtest_mimic::{Completion, Trial};

/// LLVM's C++ standard library, which a test may need as it needs a program.
pub const LIBCXX: &str = "libc++";

/// Whether all these programs are installed. If not, says that the current `#[test]` is skipped.
pub fn have(programs: &[&str]) -> bool {
    let Some(missing) = programs.iter().find(|program| !is_installed(program)) else {
        return true;
    };
    skip(missing);
    false
}

/// Says that the current `#[test]` lacks something.
pub fn skip(missing: &str) {
    ensure_skipping_is_allowed(missing).unwrap();
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    // Written directly, since the test runner swallows what a passing test prints.
    let _ = writeln!(std::io::stderr(), "skipped {test}: it needs {missing}");
}

/// The result of a [`trial`] that lacks something.
pub fn skipped(missing: &str) -> Result<Completion> {
    ensure_skipping_is_allowed(missing)?;
    Ok(Completion::ignored_with(format!("skipped: it needs {missing}")))
}

fn ensure_skipping_is_allowed(missing: &str) -> Result<()> {
    ensure!(env::var_os("SYMGATE_SKIP_NOTHING").is_none(), "this test needs {missing}");
    Ok(())
}

/// A test that is made at run time, and may end as [`skipped`].
pub fn trial(name: String, test: impl FnOnce() -> Result<Completion> + Send + 'static) -> Trial {
    Trial::ignorable_test(name, || test().map_err(|error| format!("{error:#}").into()))
}

/// Whether a program is on `PATH`, or for [`LIBCXX`], whether clang finds its headers.
pub fn is_installed(program: &str) -> bool {
    if program == LIBCXX {
        let arguments = ["-stdlib=libc++", "-include", "version", "-M", "-x", "c++", "/dev/null"];
        let output = Command::new("clang++").args(arguments).output();
        return output.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("/v1/"));
    }
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(program).is_file())
}

/// What `PROGRAM --version` prints. Each program is asked once.
pub fn version(program: &str) -> Result<String> {
    static VERSIONS: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

    let mut versions = VERSIONS.lock().unwrap();
    if let Some(version) = versions.get(program) {
        return Ok(version.clone());
    }
    let output = Command::new(program)
        .arg("--version")
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    let version = String::from_utf8_lossy(&output.stdout).into_owned();
    versions.insert(program.to_owned(), version.clone());
    Ok(version)
}
