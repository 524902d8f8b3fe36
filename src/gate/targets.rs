//! What `{target}` stands for in a library's path.

use std::fs;
use std::path::{Path, PathBuf};

use super::project::{ConfiguredLibrary, TARGET_PLACEHOLDER};
use crate::error::{Error, Result};
use crate::input::{Input, glob};

/// The targets for which a library is checked: the chosen one, or each that was built. It is a
/// single `None` where neither the user nor the library's path names one.
pub fn targets_of(library: ConfiguredLibrary, chosen: Option<&str>) -> Result<Vec<Option<String>>> {
    if let Some(target) = chosen {
        return Ok(vec![Some(target.to_owned())]);
    }
    let path = library.entry.path.as_deref().unwrap_or_default();
    if !path.contains(TARGET_PLACEHOLDER) {
        return Ok(vec![None]);
    }
    let project = library.project;
    let targets = built_targets(path, &|path| project.locate(path, None))?;
    if targets.is_empty() {
        return Err(Error::settings(format!("cannot tell what {TARGET_PLACEHOLDER} stands for"))
            .in_file(project.path.display())
            .help("pass --target"));
    }
    Ok(targets.into_iter().map(Some).collect())
}

/// What `{target}` stands for in the files that a path matches, once `locate` has placed it.
pub fn built_targets(path: &str, locate: &dyn Fn(&str) -> PathBuf) -> Result<Vec<String>> {
    let (before, after) = path.split_once(TARGET_PLACEHOLDER).unwrap_or((path, ""));
    let placeholder = Placeholder {
        component: locate(&format!("{before}*")).components().count() - 1,
        prefix: before.rsplit('/').next().unwrap_or_default(),
        suffix: after.split(['/', '*', '?', '[', '{']).next().unwrap_or_default(),
    };
    let built = glob::expand(&locate(&path.replace(TARGET_PLACEHOLDER, "*")))?;
    let mut targets: Vec<String> =
        built.iter().filter_map(|path| placeholder.text_in(path)).map(str::to_owned).collect();
    targets.dedup();
    Ok(targets)
}

/// The targets for which a library has a baseline on disk, or a single `None`.
pub fn targets_with_baseline(library: ConfiguredLibrary) -> Result<Vec<Option<String>>> {
    let mut targets = possible_baseline_targets(library, &|folder| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        Ok(entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect())
    })?;
    targets.retain(|target| library.baseline_path(target.as_deref()).exists());
    targets.sort();
    Ok(targets)
}

/// What `{target}` may stand for in the path of a library's baseline. `names_in` lists a folder.
pub fn possible_baseline_targets(
    library: ConfiguredLibrary,
    names_in: &dyn Fn(&Path) -> Result<Vec<String>>,
) -> Result<Vec<Option<String>>> {
    let template = library.baseline_template();
    let Some((before, after)) = template.split_once(TARGET_PLACEHOLDER) else {
        return Ok(vec![None]);
    };
    let (folder, prefix) = before.rsplit_once('/').unwrap_or((".", before));
    let suffix = after.split('/').next().unwrap_or_default();
    let mut targets = Vec::new();
    for name in names_in(&library.project.locate(folder, None))? {
        if let Some(target) = name.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix)) {
            targets.push(Some(target.to_owned()));
        }
    }
    Ok(targets)
}

/// Where `{target}` stands in a path: in `out/lib-{target}.so`, in component 1, after `lib-` and
/// before `.so`.
struct Placeholder<'a> {
    component: usize,
    prefix: &'a str,
    suffix: &'a str,
}

impl Placeholder<'_> {
    fn text_in<'p>(&self, path: &'p Path) -> Option<&'p str> {
        let component = path.components().nth(self.component)?.as_os_str().to_str()?;
        let rest = component.strip_prefix(self.prefix)?;
        Some(&rest[..rest.rfind(self.suffix)?])
    }
}

/// The machine that a build is for, where only the baseline's path has `{target}`.
pub fn target_of_build(build: &Input) -> Result<String> {
    match build.loaded().find_map(|library| library.abi.target.as_ref()) {
        // The name comes from an input, and must not lead out of the folder of baselines.
        Some(target) if !target.name().contains(['/', '.']) => Ok(target.name().to_owned()),
        _ => {
            let message =
                format!("it does not name its machine, which {TARGET_PLACEHOLDER} stands for");
            Err(Error::new(message).in_file(&build.label).help("pass --target"))
        }
    }
}
