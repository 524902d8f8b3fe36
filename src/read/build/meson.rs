//! What Meson writes into a build folder. See "IDE integration" in its manual.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::Install;
use crate::error::{Error, Result};

/// From `intro-installed.json`. A source may be a folder, which is installed with what is in it.
pub fn installs(text: &str) -> Result<Vec<Install>> {
    let paths: BTreeMap<PathBuf, PathBuf> = serde_json::from_str(text).map_err(Error::new)?;
    let mut installs = Vec::new();
    for (source, mut destination) in paths {
        destination.pop();
        // The links to a library are listed by their bare names.
        if source.is_absolute() {
            installs.push(Install { source, destination });
        }
    }
    Ok(installs)
}

/// The files and folders that `install_subdir` leaves out, from `intro-install_plan.json`. Only
/// since version 1.1 does it tell.
pub fn exclusions(text: &str) -> Vec<PathBuf> {
    let plan: InstallPlan = serde_json::from_str(text).unwrap_or_default();
    let mut paths = Vec::new();
    for (folder, rule) in plan.install_subdirs {
        paths.extend(rule.exclude_dirs.iter().chain(&rule.exclude_files).map(|it| folder.join(it)));
    }
    paths
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct InstallPlan {
    install_subdirs: BTreeMap<PathBuf, FolderRule>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FolderRule {
    exclude_dirs: Vec<PathBuf>,
    exclude_files: Vec<PathBuf>,
}

/// From `meson-info.json`.
pub fn source_folder(text: &str) -> Option<String> {
    let info: serde_json::Value = serde_json::from_str(text).ok()?;
    Some(info["directories"]["source"].as_str()?.to_owned())
}

/// The options that `meson setup` was given, from `cmd_line.txt`.
pub fn setup_options(text: &str) -> Vec<String> {
    let section = text.lines().skip_while(|line| *line != "[options]").skip(1);
    let mut options = Vec::new();
    for line in section.take_while(|line| !line.starts_with('[')) {
        if let Some((name, value)) = line.split_once(" = ") {
            options.push(format!("-D{name}={value}"));
        }
    }
    options
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exclusions_start_from_their_folder() {
        let plan = r#"{"targets": {}, "install_subdirs": {"/t/inc": {"tag": null,
            "exclude_dirs": ["impl"], "exclude_files": ["own.h"]}, "/t/old": {}}}"#;
        assert_eq!(exclusions(plan), ["/t/inc/impl", "/t/inc/own.h"].map(PathBuf::from));
    }
}
