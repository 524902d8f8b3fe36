//! Where the repository's files are, and how its tools are run.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The top of the repository.
pub fn root() -> PathBuf {
    // Cargo also says so at run time, which holds for a checkout that has moved since the build.
    let xtask = env::var("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").to_owned());
    Path::new(&xtask).with_file_name("")
}

pub fn target_folder() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Builds symgate for debugging, and returns the binary's path.
pub fn debug_symgate() -> Result<PathBuf> {
    // With the whole workspace selected, dependencies have the features that they were built with
    // for this program, so none is built again.
    run(cargo().args(["build", "--quiet", "--workspace", "--bin", "symgate"]))?;
    Ok(target_folder().join("debug/symgate"))
}

/// The cargo that started us, at the top of the repository.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root());
    command
}

pub fn c_compiler() -> Command {
    Command::new(env::var_os("CC").unwrap_or("cc".into()))
}

/// Where the C compiler finds a library, if it has one of that name.
pub fn toolchain_library(name: &str) -> Result<Option<PathBuf>> {
    let answer = output_of(c_compiler().arg(format!("-print-file-name={name}")))?;
    // It prints the bare name of a file that it does not find.
    let path = PathBuf::from(answer.trim());
    if path.is_absolute() && path.is_file() { Ok(Some(path)) } else { Ok(None) }
}

/// Whether a program is installed. If not, says that its step is skipped, or fails in CI.
pub fn has_tool(program: &str) -> Result<bool> {
    let path = env::var_os("PATH").unwrap_or_default();
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    if env::split_paths(&path).any(|folder| folder.join(&file).is_file()) {
        return Ok(true);
    }
    ensure!(env::var_os("SYMGATE_SKIP_NOTHING").is_none(), "{program} is not installed");
    eprintln!("skipped: {program} is not installed");
    Ok(false)
}

/// Runs a command that has to succeed, and lets it print.
pub fn run(command: &mut Command) -> Result<()> {
    output_of(command.stdout(Stdio::inherit()))?;
    Ok(())
}

/// Runs a command that has to succeed, and returns its standard output.
pub fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed: {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
