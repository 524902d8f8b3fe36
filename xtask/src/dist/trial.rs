//! Installs one file of a release outside the checkout, and uses it as a new user would.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::workspace::{self, c_compiler, output_of, root};

pub fn install_and_use(file: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let [installed, project] = ["installed", "project"].map(|name| scratch.path().join(name));
    fs::create_dir(&installed)?;
    fs::create_dir(&project)?;
    let symgate = install(file, &installed)?.join(format!("symgate{EXE_SUFFIX}"));
    output_of(Command::new(&symgate).args(["explain", "guide"]).current_dir(&project))?;
    if !cfg!(target_os = "linux") {
        // Headers are compiled only for ELF.
        let baseline = root().join("baselines/x86_64/tide.yaml");
        output_of(Command::new(&symgate).arg("diff").args([&baseline, &baseline]))?;
        return Ok(());
    }
    fs::write(project.join("t.h"), "#define T_MODE 1\nint t_open(void);\n")?;
    fs::write(project.join("t.c"), "int t_open(void) { return 0; }\n")?;
    let arguments = ["-shared", "-fPIC", "t.c", "-o", "libt.so"];
    workspace::run(c_compiler().args(arguments).current_dir(&project))?;
    expect_status(&symgate, "init", &project, 0)?;
    expect_status(&symgate, "check", &project, 0)?;
    fs::write(project.join("t.h"), "#define T_MODE 2\nint t_open(void);\n")?;
    expect_status(&symgate, "check", &project, 1)
}

/// Returns the folder of the binary.
fn install(file: &Path, folder: &Path) -> Result<PathBuf> {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("whl") => {
            let (python, scripts) =
                if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
            workspace::run(Command::new(python).args(["-m", "venv"]).arg(folder))?;
            let mut pip = Command::new(folder.join(scripts).join("pip"));
            workspace::run(pip.args(["install", "--quiet", "--no-index"]).arg(file))?;
            Ok(folder.join(scripts))
        }
        Some("deb") => {
            workspace::run(Command::new("dpkg-deb").arg("--extract").arg(file).arg(folder))?;
            ensure!(folder.join("usr/share/man/man1/symgate-init.1.gz").is_file(), "no man page");
            Ok(folder.join("usr/bin"))
        }
        _ => {
            let mut tar = Command::new("tar");
            workspace::run(
                tar.arg("-xzf").arg(file).arg("--strip-components=1").arg("-C").arg(folder),
            )?;
            Ok(folder.to_owned())
        }
    }
}

fn expect_status(symgate: &Path, command: &str, folder: &Path, status: i32) -> Result<()> {
    let output = Command::new(symgate).arg(command).current_dir(folder).output()?;
    ensure!(
        output.status.code() == Some(status),
        "`symgate {command}` ended with {}, and not with {status}:\n{}{}",
        output.status,
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    Ok(())
}
