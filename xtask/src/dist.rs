//! The release archive: the binary, man pages, shell completions and licences.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::workspace::{self, cargo, output_of, root, target_folder};

/// Each shell, with the name under which it looks for completions.
const COMPLETIONS: [(&str, &str); 3] =
    [("bash", "symgate.bash"), ("zsh", "_symgate"), ("fish", "symgate.fish")];

pub fn run() -> Result<()> {
    let host = host_triple()?;
    let binary = build(&host)?;
    let version = output_of(Command::new(&binary).arg("--version"))?;
    let name = format!("{}-{host}", version.trim().replace(' ', "-"));

    let staging = tempfile::tempdir()?;
    stage(&binary, &staging.path().join(&name))?;

    let output = target_folder().join("dist");
    fs::create_dir_all(&output)?;
    let archive = output.join(format!("{name}.tar.gz"));
    workspace::run(
        Command::new("tar").arg("-czf").arg(&archive).arg("-C").arg(staging.path()).arg(name),
    )?;
    println!("{}", archive.display());
    Ok(())
}

fn host_triple() -> Result<String> {
    let about = output_of(Command::new("rustc").arg("-vV"))?;
    let host = about.lines().find_map(|line| line.strip_prefix("host: "));
    Ok(host.context("rustc names no host")?.to_owned())
}

fn build(host: &str) -> Result<PathBuf> {
    let mut command = cargo();
    // With a target named, the flag below leaves build scripts and procedural macros alone.
    command.args(["build", "--locked", "--profile", "dist", "--target", host]);
    let has_static_libc = matches!(workspace::toolchain_library("libc.a"), Ok(Some(_)));
    if host.contains("linux") && has_static_libc {
        command.env("RUSTFLAGS", "-C target-feature=+crt-static");
    } else {
        eprintln!(
            "this toolchain cannot link statically, so the binary needs the system's C library"
        );
    }
    workspace::run(&mut command)?;
    Ok(target_folder().join(host).join("dist/symgate"))
}

/// Writes the archive's files into a new folder.
fn stage(binary: &Path, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder.join("completions"))?;
    fs::copy(binary, folder.join("symgate"))?;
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
