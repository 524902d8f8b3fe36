//! Builds a Rust `cdylib` with the debug info that its types need.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::{Artifact, CrateType, Message};

use crate::error::{Error, ErrorKind, Result};

/// Optimised builds merge functions with equal code, and with them their types.
const PROFILE_SETTINGS: [&str; 4] =
    ["debug=2", "opt-level=0", "strip=false", "split-debuginfo=\"off\""];

const LIBRARY_EXTENSIONS: [&str; 3] = ["so", "dylib", "dll"];

/// Builds `package`, a `name` or `name@version` in the workspace at `folder`, and returns the path
/// of its library. Cargo's own messages go to standard error.
pub fn build_cdylib(folder: &Path, package: &str, target: Option<&str>) -> Result<PathBuf> {
    if !folder.as_os_str().is_empty() && !folder.is_dir() {
        let error = Error::new("there is no such folder").with_kind(ErrorKind::Io);
        return Err(error.in_file(folder.display()));
    }
    let output = build_command(folder, package, target)
        .output()
        .map_err(|error| Error::tool(format!("cannot run cargo: {error}")))?;
    if !output.status.success() {
        return Err(Error::tool(format!("cargo could not build the package {package}"))
            .help("its messages are above"));
    }
    // Another version of the package may be among its dependencies, which are built first.
    let mut last_cdylib = None;
    for message in Message::parse_stream(output.stdout.as_slice()) {
        if let Ok(Message::CompilerArtifact(artifact)) = message
            && artifact.target.crate_types.contains(&CrateType::CDyLib)
            && package_name(&artifact.package_id.repr) == package_name(package)
        {
            last_cdylib = Some(artifact);
        }
    }
    last_cdylib.and_then(library_file).ok_or_else(|| {
        Error::new(format!("the package {package} builds no cdylib"))
            .help("put `crate-type = [\"cdylib\"]` under [lib] in its Cargo.toml")
    })
}

fn build_command(folder: &Path, package: &str, target: Option<&str>) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(folder).stdin(Stdio::null()).stderr(Stdio::inherit());
    command.args(["build", "--quiet", "--lib", "--message-format=json-render-diagnostics"]);
    command.arg(format!("--package={package}"));
    if let Some(target) = target {
        command.arg(format!("--target={target}"));
    }
    let unversioned = before(package, '@');
    for setting in PROFILE_SETTINGS {
        command.arg(format!("--config=profile.dev.package.\"{unversioned}\".{setting}"));
    }
    command
}

fn library_file(artifact: Artifact) -> Option<PathBuf> {
    for file in artifact.filenames {
        if file.extension().is_some_and(|extension| LIBRARY_EXTENSIONS.contains(&extension)) {
            return Some(file.into());
        }
    }
    None
}

/// The name in one of the Cargo Book's "Package ID Specifications". Since 1.77, cargo's messages
/// identify packages in that way too, and before by `name version (source)`.
fn package_name(specification: &str) -> &str {
    let specification = before(specification, ' ');
    if !specification.contains("://") {
        return before(specification, '@');
    }
    let (url, fragment) = specification.split_once('#').unwrap_or((specification, ""));
    let is_only_version = fragment.starts_with(|c: char| c.is_ascii_digit());
    if fragment.is_empty() || is_only_version {
        // The name is left out where it is the last part of the URL's path.
        return before(url, '?').rsplit('/').next().unwrap_or_default();
    }
    before(fragment, '@')
}

/// All of the text if it has no such separator.
fn before(text: &str, separator: char) -> &str {
    text.split(separator).next().unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::package_name;

    #[test]
    fn every_form_of_id_gives_the_name() {
        for id in [
            "tide",
            "tide@1.2.0",
            "path+file:///src/tide#1.2.0",
            "path+file:///src/tide-sys#tide@1.2.0",
            "git+https://example.org/tide?branch=a/b#1.2.0",
            "tide 1.2.0 (git+https://example.org/sea#0a1b2c)",
        ] {
            assert_eq!(package_name(id), "tide", "{id}");
        }
    }
}
