//! The files of a release for this machine: an archive, a wheel and a Debian package, each with the
//! same binary, and their checksums.

mod deb;
mod trial;

use std::env::consts::EXE_SUFFIX;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use crate::workspace::{self, cargo, output_of, root, target_folder};

/// Each shell, with the name under which it looks for completions.
const COMPLETIONS: [(&str, &str); 3] =
    [("bash", "symgate.bash"), ("zsh", "_symgate"), ("fish", "symgate.fish")];

pub fn run() -> Result<()> {
    let host = host_triple()?;
    let output = target_folder().join("dist");
    ensure!(workspace::has_tool("maturin")?, "the wheel needs maturin: pip install maturin");
    // What an earlier version left would get a checksum too.
    if output.exists() {
        fs::remove_dir_all(&output)?;
    }
    let is_static = build_wheel(&host, &output)?;
    let binary = target_folder().join(&host).join(format!("release/symgate{EXE_SUFFIX}"));
    for file in package(&binary, is_static, &output)? {
        println!("{}", file.display());
    }
    Ok(())
}

/// All but the wheel, with the binary that the tests have built.
pub fn check() -> Result<()> {
    package(&workspace::debug_symgate()?, false, tempfile::tempdir()?.path())?;
    Ok(())
}

/// Adds the archive and the Debian package to `output`, tries all that it then holds, and returns
/// those files.
fn package(binary: &Path, is_static: bool, output: &Path) -> Result<Vec<PathBuf>> {
    let about = output_of(Command::new(binary).arg("--version"))?;
    let version = about.trim().trim_start_matches("symgate ");
    // The Action's installer and the metadata for cargo-binstall rely on this name.
    let name = format!("symgate-{version}-{}", host_triple()?);
    let staging = tempfile::tempdir()?;
    let staged = staging.path().join(&name);
    stage(binary, &staged)?;

    let mut tar = Command::new("tar");
    tar.arg("-czf").arg(output.join(format!("{name}.tar.gz")));
    workspace::run(tar.arg("-C").arg(staging.path()).arg(name))?;
    if cfg!(target_os = "linux") && workspace::has_tool("dpkg-deb")? {
        deb::build(&staged, version, is_static, output)?;
    }

    let mut files = Vec::new();
    for entry in output.read_dir()? {
        files.push(entry?.path());
    }
    files.sort();
    for file in &files {
        trial::install_and_use(file)
            .with_context(|| format!("{} does not work", file.display()))?;
    }
    let checksums = output.join("SHA256SUMS");
    fs::write(&checksums, checksums_of(&files)?)?;
    files.push(checksums);
    Ok(files)
}

fn host_triple() -> Result<String> {
    let about = output_of(Command::new("rustc").arg("-vV"))?;
    let host = about.lines().find_map(|line| line.strip_prefix("host: "));
    Ok(host.context("rustc names no host")?.to_owned())
}

/// maturin has cargo build the binary. Returns whether that needs no C library.
fn build_wheel(host: &str, output: &Path) -> Result<bool> {
    let mut maturin = Command::new("maturin");
    maturin.current_dir(root()).env("CARGO", cargo().get_program());
    // With a target named, the flag below leaves build scripts and procedural macros alone.
    maturin.args(["build", "--release", "--strip", "--target", host, "--out"]).arg(output);
    let is_static = host.contains("windows")
        || host.contains("linux") && matches!(workspace::toolchain_library("libc.a"), Ok(Some(_)));
    if is_static {
        maturin.env("RUSTFLAGS", "-C target-feature=+crt-static");
    } else if host.contains("linux") {
        eprintln!("this toolchain has no libc.a, so the binary needs the system's C library");
    }
    workspace::run(&mut maturin)?;
    Ok(is_static)
}

/// Writes the archive's files into a new folder.
fn stage(binary: &Path, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder.join("completions"))?;
    fs::copy(binary, folder.join(format!("symgate{EXE_SUFFIX}")))?;
    for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
        fs::copy(root().join(file), folder.join(file))?;
    }
    output_of(Command::new(binary).args(["generate", "man"]).arg(folder.join("man")))?;
    for (shell, file) in COMPLETIONS {
        let script = output_of(Command::new(binary).args(["generate", "completions", shell]))?;
        fs::write(folder.join("completions").join(file), script)?;
    }
    Ok(())
}

/// As `sha256sum` writes them.
fn checksums_of(files: &[PathBuf]) -> Result<String> {
    let mut text = String::new();
    for file in files {
        for byte in Sha256::digest(fs::read(file)?) {
            write!(text, "{byte:02x}")?;
        }
        writeln!(text, "  {}", file.file_name().unwrap_or_default().display())?;
    }
    Ok(text)
}
