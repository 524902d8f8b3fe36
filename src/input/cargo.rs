//! Builds a Rust `cdylib` with the debug info that its types need.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

use crate::error::{Error, Result};

#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: ArtifactTarget,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct ArtifactTarget {
    crate_types: Vec<String>,
}

pub fn build_cdylib(folder: &Path, package: &str, target: Option<&str>) -> Result<PathBuf> {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(folder).args([
        "build",
        "--quiet",
        "--lib",
        "--message-format=json-render-diagnostics",
    ]);
    command
        .arg(format!("--package={package}"))
        .args(target.map(|target| format!("--target={target}")));
    // Optimised builds merge functions with equal code, and with them their types.
    let bare_name = package.split('@').next().unwrap_or(package);
    for setting in ["debug=2", "opt-level=0", "strip=false", "split-debuginfo=\"off\""] {
        command.arg(format!("--config=profile.dev.package.\"{bare_name}\".{setting}"));
    }
    let output = command.stdin(Stdio::null()).stderr(Stdio::inherit()).output();
    let output = output.map_err(|error| Error::tool(format!("cannot run cargo: {error}")))?;
    if !output.status.success() {
        return Err(Error::tool(format!("cargo could not build the package {package}"))
            .help("its messages are above"));
    }
    let is_library = |path: &PathBuf| {
        path.extension().is_some_and(|e| ["so", "dylib", "dll"].iter().any(|known| e == *known))
    };
    let messages = output.stdout.split(|&byte| byte == b'\n');
    let artifacts = messages.filter_map(|line| serde_json::from_slice::<Artifact>(line).ok());
    let mut cdylibs = artifacts.filter(|a| {
        a.package_id.contains(bare_name) && a.target.crate_types.iter().any(|t| t == "cdylib")
    });
    cdylibs
        .next_back()
        .and_then(|artifact| artifact.filenames.into_iter().find(is_library))
        .ok_or_else(|| {
            Error::new(format!("the package {package} builds no cdylib"))
                .help("put `crate-type = [\"cdylib\"]` under [lib] in its Cargo.toml")
        })
}
