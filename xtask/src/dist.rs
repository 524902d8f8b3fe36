//! The release archive: the binary, man pages, shell completions and licences.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{c_compiler, cargo, root, target_folder};

pub fn run() -> Result<()> {
    let about = crate::run(Command::new("rustc").arg("-vV"))?;
    let host = about
        .lines()
        .find_map(|line| line.strip_prefix("host: "))
        .context("rustc names no host")?;
    let binary = build(host)?;
    let symgate = |arguments: &[&str]| crate::run(Command::new(&binary).args(arguments));
    let name = format!("{}-{host}", symgate(&["--version"])?.trim().replace(' ', "-"));

    let staging = tempfile::tempdir()?;
    let folder = staging.path().join(&name);
    fs::create_dir_all(folder.join("completions"))?;
    fs::copy(&binary, folder.join("symgate"))?;
    for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
        fs::copy(root().join(file), folder.join(file))?;
    }
    symgate(&["generate", "man", &folder.join("man").to_string_lossy()])?;
    for (shell, file) in [("bash", "symgate.bash"), ("zsh", "_symgate"), ("fish", "symgate.fish")] {
        fs::write(
            folder.join("completions").join(file),
            symgate(&["generate", "completions", shell])?,
        )?;
    }
    let archive = target_folder().join("dist").join(format!("{name}.tar.gz"));
    fs::create_dir_all(target_folder().join("dist"))?;
    crate::run(
        Command::new("tar").arg("-czf").arg(&archive).arg("-C").arg(staging.path()).arg(name),
    )?;
    println!("{}", archive.display());
    Ok(())
}

fn build(host: &str) -> Result<PathBuf> {
    let mut command = cargo();
    // With a target named, the flag below leaves build scripts and procedural macros alone.
    command.args(["build", "--locked", "--profile", "dist", "--target", host]);
    let has_static_libc = crate::run(c_compiler().arg("-print-file-name=libc.a"))
        .is_ok_and(|path| path.starts_with('/'));
    if host.contains("linux") && has_static_libc {
        command.env("RUSTFLAGS", "-C target-feature=+crt-static");
    } else {
        eprintln!(
            "this toolchain cannot link statically, so the binary needs the system's C library"
        );
    }
    crate::run(&mut command)?;
    Ok(target_folder().join(host).join("dist/symgate"))
}
