//! What a build would install, and its compiler's flags, from the files in its folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::build::{Build, BuildSystem};
use super::tree::SourceTree;
use crate::error::Result;
use crate::input::{files, glob};
use crate::read::build::{self, Install, automake, cmake, meson};

#[derive(Default)]
pub struct Installs {
    /// The sources are absolute, and may not be built yet.
    pub files: Vec<Install>,
    /// Those of all that the build compiles, each list with the folder that its paths start from.
    pub flags: Vec<(PathBuf, Vec<String>)>,
}

impl Installs {
    pub fn of(build: &Build, tree: &SourceTree) -> Result<Self> {
        let mut installs = Self::default();
        let Some(folder) = tree.build_folder() else { return Ok(installs) };
        match build.system {
            BuildSystem::CMake => installs.add_cmake(folder, tree)?,
            BuildSystem::Meson => installs.add_meson(folder, tree)?,
            BuildSystem::Autotools => installs.add_automake(folder, tree)?,
            BuildSystem::Cargo | BuildSystem::Plain => return Ok(installs),
        }
        for file in tree.below(folder) {
            // A build for several configurations has a Ninja file for each.
            let is_ninja_file = file.extension().is_some_and(|extension| extension == "ninja")
                && (file.parent() == Some(folder)
                    || file.parent() == Some(&folder.join("CMakeFiles")));
            if is_ninja_file || file.ends_with("flags.make") {
                let flags = parse(file, tree, |text| Ok(build::compiler_flags(text)))?;
                installs.flags.push((folder.to_owned(), flags));
            }
        }
        Ok(installs)
    }

    fn add_cmake(&mut self, folder: &Path, tree: &SourceTree) -> Result<()> {
        let mut pending = vec![folder.join("cmake_install.cmake")];
        let mut seen = BTreeSet::new();
        while let Some(path) = pending.pop() {
            if !tree.find(&path).is_some_and(|real| seen.insert(real)) {
                continue;
            }
            let script = parse(&path, tree, cmake::install_script)?;
            pending.extend(script.includes);
            for rule in &script.rules {
                for source in &rule.sources {
                    self.add(source, &rule.destination, tree, &|file, top| rule.takes(file, top));
                }
            }
        }
        Ok(())
    }

    fn add_meson(&mut self, folder: &Path, tree: &SourceTree) -> Result<()> {
        let path = folder.join("meson-info/intro-installed.json");
        let plan = path.with_file_name("intro-install_plan.json");
        let excluded = BTreeSet::from_iter(parse(&plan, tree, |text| Ok(meson::exclusions(text)))?);
        for Install { source, destination } in parse(&path, tree, meson::installs)? {
            self.add(&source, &destination, tree, &|file, _| {
                !file.ancestors().any(|path| excluded.contains(path))
            });
        }
        Ok(())
    }

    /// It goes by `SUBDIRS`, since a folder that `configure` switched off has a makefile too.
    fn add_automake(&mut self, top: &Path, tree: &SourceTree) -> Result<()> {
        let mut pending = vec![top.to_owned()];
        let mut seen = BTreeSet::new();
        while let Some(folder) = pending.pop() {
            let path = folder.join("Makefile");
            if !tree.find(&path).is_some_and(|real| seen.insert(real)) {
                continue;
            }
            let makefile = parse(&path, tree, automake::read)?;
            pending.extend(makefile.subfolders.iter().map(|name| folder.join(name)));
            for Install { source, destination } in makefile.installs {
                let written = folder.join(&makefile.source_folder).join(&source);
                let mut sources = glob::expand(&folder.join(&source)).unwrap_or_default();
                sources.retain(|built| built.exists());
                if sources.is_empty() {
                    sources = glob::expand(&written).unwrap_or_default();
                }
                for source in sources {
                    self.files.push(Install { source, destination: destination.clone() });
                }
            }
            self.flags.push((folder, makefile.flags));
        }
        Ok(())
    }

    /// Adds a file, or those of a folder that `takes` accepts.
    fn add(
        &mut self,
        source: &Path,
        destination: &Path,
        tree: &SourceTree,
        takes: &dyn Fn(&Path, &Path) -> bool,
    ) {
        let mut sources = vec![source.to_owned()];
        if let Ok(folder) = source.canonicalize()
            && folder.is_dir()
        {
            sources = tree.below(&folder).filter(|file| takes(file, &folder)).cloned().collect();
        }
        for source in sources {
            self.files.push(Install { source, destination: destination.to_owned() });
        }
    }
}

/// Reads a file of the build, which an error then names.
pub fn parse<T>(path: &Path, tree: &SourceTree, read: impl Fn(&str) -> Result<T>) -> Result<T> {
    let shown = tree.shown(path);
    // An empty file is none that `files` reads, and says nothing.
    let text =
        if files::read_regular(path).is_some() { files::read_text(&shown)? } else { String::new() };
    read(&text).map_err(|error| {
        error.in_file(shown.display()).help("configure the build again, or name the library")
    })
}
