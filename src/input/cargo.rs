//! Builds a Rust `cdylib` with the debug info that its types need.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::{Artifact, ArtifactDebuginfo, CrateType, Message, MetadataCommand};

use crate::error::{Error, ErrorKind, Result};

/// Optimised builds merge functions with equal code, and with them their types.
const PROFILE_SETTINGS: [&str; 4] =
    ["debug=2", "opt-level=0", "strip=false", "split-debuginfo=\"off\""];

const LIBRARY_EXTENSIONS: [&str; 3] = ["so", "dylib", "dll"];

/// What to build.
#[derive(Clone, Copy, Default)]
pub struct CargoBuild<'a> {
    /// A `name` or `name@version` in the workspace.
    pub package: &'a str,
    pub target: Option<&'a str>,
    pub features: &'a [String],
    pub without_default_features: bool,
    /// `dev` if absent.
    pub profile: Option<&'a str>,
}

/// A package that builds a `cdylib`.
#[derive(Clone)]
pub struct CdylibPackage {
    pub name: String,
    pub folder: PathBuf,
    pub features: Vec<String>,
}

/// Those at or below `folder`.
pub fn cdylib_packages(folder: &Path) -> Result<Vec<CdylibPackage>> {
    let metadata =
        MetadataCommand::new().current_dir(folder).no_deps().exec().map_err(|error| {
            Error::tool(format!(
                "cargo cannot describe the workspace: {}",
                error.to_string().trim()
            ))
        })?;
    let mut packages = Vec::new();
    for package in metadata.packages {
        let home = package.manifest_path.as_std_path().with_file_name("");
        if package.targets.iter().any(|target| target.is_cdylib()) && home.starts_with(folder) {
            let features = package.features.into_keys().collect();
            packages.push(CdylibPackage { name: package.name.to_string(), folder: home, features });
        }
    }
    Ok(packages)
}

/// Builds a package of the workspace at `folder`, and returns the path of its library. Cargo's own
/// messages go to standard error.
pub fn build_cdylib(folder: &Path, build: CargoBuild) -> Result<PathBuf> {
    if !folder.as_os_str().is_empty() && !folder.is_dir() {
        let error = Error::new("there is no such folder").with_kind(ErrorKind::Io);
        return Err(error.in_file(folder.display()));
    }
    let package = build.package;
    let mut overridden = vec![before(package, '@').to_owned()];
    let mut artifacts = run_cargo(folder, build, &overridden)?;
    // An export may come from any crate, and a manifest's setting for one by name beats ours.
    let lacking = artifacts.iter().filter(|artifact| lacks_types(artifact));
    overridden.extend(lacking.map(|artifact| package_name(&artifact.package_id.repr).to_owned()));
    if overridden.len() > 1 {
        artifacts = run_cargo(folder, build, &overridden)?;
    }
    // Another version of the package may be among its dependencies, which are built first.
    let cdylib = artifacts.into_iter().rfind(|artifact| {
        artifact.target.crate_types.contains(&CrateType::CDyLib)
            && package_name(&artifact.package_id.repr) == package_name(package)
    });
    cdylib.and_then(library_file).ok_or_else(|| {
        Error::new(format!("the package {package} builds no cdylib"))
            .help("put `crate-type = [\"cdylib\"]` under [lib] in its Cargo.toml")
    })
}

/// `overridden` are the packages that get `PROFILE_SETTINGS` by their names.
fn run_cargo(folder: &Path, build: CargoBuild, overridden: &[String]) -> Result<Vec<Artifact>> {
    let output = build_command(folder, build, overridden)
        .output()
        .map_err(|error| Error::tool(format!("cannot run cargo: {error}")))?;
    if !output.status.success() {
        return Err(Error::tool(format!("cargo could not build the package {}", build.package))
            .help("its messages are above"));
    }
    let mut artifacts = Vec::new();
    for message in Message::parse_stream(output.stdout.as_slice()) {
        if let Ok(Message::CompilerArtifact(artifact)) = message {
            artifacts.push(artifact);
        }
    }
    Ok(artifacts)
}

/// Build scripts and procedural macros do not end up in the library.
fn lacks_types(artifact: &Artifact) -> bool {
    let is_linked = artifact.target.is_lib() || artifact.target.is_rlib();
    let profile = &artifact.profile;
    is_linked && (profile.debuginfo != ArtifactDebuginfo::Full || profile.opt_level != "0")
}

fn build_command(folder: &Path, build: CargoBuild, overridden: &[String]) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(folder).stdin(Stdio::null()).stderr(Stdio::inherit());
    command.args(["build", "--quiet", "--lib", "--message-format=json-render-diagnostics"]);
    command.arg(format!("--package={}", build.package));
    if let Some(target) = build.target {
        command.arg(format!("--target={target}"));
    }
    for feature in build.features {
        command.arg(format!("--features={feature}"));
    }
    if build.without_default_features {
        command.arg("--no-default-features");
    }
    let mut profile = "dev".to_owned();
    // A profile of its own keeps an unoptimised library out of the folder that gets shipped.
    if let Some(parent) = build.profile.filter(|name| *name != "dev") {
        profile = format!("symgate-{parent}");
        command.arg(format!("--profile={profile}"));
        command.arg(format!("--config=profile.{profile}.inherits={parent:?}"));
        command.arg(format!("--config=profile.{profile}.lto=false"));
    }
    for setting in PROFILE_SETTINGS {
        command.arg(format!("--config=profile.{profile}.{setting}"));
        command.arg(format!("--config=profile.{profile}.package.\"*\".{setting}"));
        for package in overridden {
            command.arg(format!("--config=profile.{profile}.package.{package:?}.{setting}"));
        }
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
