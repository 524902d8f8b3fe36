//! What `{target}` stands for in a library's path.

use std::path::Path;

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
    let Some((before, after)) = path.split_once(TARGET_PLACEHOLDER) else {
        return Ok(vec![None]);
    };
    let project = library.project;
    let placeholder = Placeholder {
        component: project.locate(&format!("{before}*"), None).components().count() - 1,
        prefix: before.rsplit('/').next().unwrap_or_default(),
        suffix: after.split(['/', '*', '?', '[', '{']).next().unwrap_or_default(),
    };
    let built = glob::expand(&project.locate(path, Some("*")))?;
    let mut targets: Vec<&str> =
        built.iter().filter_map(|path| placeholder.text_in(path)).collect();
    targets.dedup();
    if targets.is_empty() {
        return Err(Error::settings(format!("cannot tell what {TARGET_PLACEHOLDER} stands for"))
            .in_file(project.path.display())
            .help("pass --target"));
    }
    Ok(targets.into_iter().map(|target| Some(target.to_owned())).collect())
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
