//! Looks at a project as `init` does without arguments: what it builds, and what of that is public.
//!
//! The build system is believed first, since it knows what is installed. Where it does not say,
//! `heuristics::project_layout` guesses, and the result records which of the two it was.

mod api_paths;
mod build;
mod flags;
mod headers;
mod installs;
mod libraries;
mod scripts;
mod tree;

use std::path::{Path, PathBuf};

pub use build::{Build, BuildSystem};
pub use headers::HeaderSource;
pub use scripts::FoundScript;

use crate::error::Result;
use crate::input::InputReader;
use crate::read::Detail;
use crate::text::shell_words;
use headers::PublicHeaders;
use installs::Installs;
use tree::SourceTree;

/// Its paths are as seen from the current folder.
pub struct Survey {
    pub build: Build,
    pub libraries: Vec<FoundLibrary>,
    /// Plugins, and the libraries of tests, examples and other projects.
    pub left_out: Vec<PathBuf>,
    /// The names of those that the build would install, and has not made.
    pub not_built: Vec<String>,
    /// Unless the user has named the headers, or wants none.
    pub wants_headers: bool,
}

pub struct FoundLibrary {
    pub file: PathBuf,
    /// What still leads to it once its version has changed. It may be a wildcard.
    pub lasting_path: PathBuf,
    /// The package that builds it, in a Cargo workspace.
    pub cargo: Option<String>,
    /// That of the package without which it exports nothing.
    pub feature: Option<String>,
    /// `None` if the project has no header for it.
    pub api: Option<FoundApi>,
    pub script: FoundScript,
}

pub struct FoundApi {
    pub source: HeaderSource,
    /// Headers, folders and wildcards.
    pub paths: Vec<PathBuf>,
    pub excluded: Vec<PathBuf>,
    /// The headers to try if these declare no export. Empty if there is no other choice.
    pub second_choice: Vec<PathBuf>,
    /// `None` if the build does not tell. Folders are absolute.
    pub flags: Option<Vec<String>>,
}

impl Survey {
    /// The headers, if all libraries have the same.
    pub fn common_api(&self) -> Option<&FoundApi> {
        let first = self.libraries.first()?.api.as_ref();
        if self.libraries.iter().all(|library| same_settings(library.api.as_ref(), first)) {
            first
        } else {
            None
        }
    }
}

fn same_settings(first: Option<&FoundApi>, second: Option<&FoundApi>) -> bool {
    let [first, second] =
        [first, second].map(|api| api.map(|it| (&it.paths, &it.excluded, &it.flags)));
    first == second
}

impl FoundApi {
    pub fn flags_as_text(&self) -> Option<String> {
        Some(shell_words(self.flags.as_ref()?))
    }
}

/// The build of the project in the current folder. `folder` is where it lies, if the user said so.
pub fn find_build(folder: Option<&Path>) -> Result<Build> {
    Build::find(&mut SourceTree::walk(folder)?)
}

/// The same with its libraries.
pub fn survey(build_folder: Option<&Path>, wants_headers: bool) -> Result<Survey> {
    let mut tree = SourceTree::walk(build_folder)?;
    let build = Build::find(&mut tree)?;
    let installs = Installs::of(&build, &tree)?;
    let built = libraries::find(&build, &installs, &tree)?;
    if build.system == BuildSystem::Cargo {
        // A build script may have written the headers.
        tree = SourceTree::walk(None)?;
    }

    let reader = InputReader::plain(Detail::Symbols)?;
    let mut contents = Vec::new();
    for library in &built.chosen {
        let input = reader.open(&tree.shown(&library.file))?;
        contents.push(input.loaded().next().cloned().unwrap_or_default());
    }
    let mut headers = Vec::new();
    if wants_headers {
        headers = PublicHeaders::of_each(&built.chosen, &contents, &installs, &tree)?;
    }
    let mut headers = headers.into_iter();
    let scripts = scripts::candidates(&tree);

    let mut libraries = Vec::new();
    for (library, contents) in built.chosen.into_iter().zip(&contents) {
        let mut api = None;
        if let Some(headers) = headers.next().flatten() {
            let (paths, excluded) = api_paths::cover(&headers.paths(), &tree);
            api = Some(FoundApi {
                source: headers.source,
                paths: tree.all_shown(&paths),
                excluded: tree.all_shown(&excluded),
                second_choice: tree.all_shown(&headers.second_choice),
                flags: flags::for_users(&headers, &installs, &tree)?,
            });
        }
        libraries.push(FoundLibrary {
            file: tree.shown(&library.file),
            lasting_path: tree.shown(&libraries::lasting_path(&library.file)),
            cargo: library.cargo,
            feature: library.feature,
            api,
            script: scripts::of(contents, &scripts),
        });
    }
    let left_out = tree.all_shown(&built.left_out);
    Ok(Survey { build, libraries, left_out, not_built: built.not_built, wants_headers })
}
