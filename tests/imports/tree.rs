//! The modules of a crate, and where the paths in them lead.

use std::collections::{BTreeMap, BTreeSet};

use crate::parse::{Contents, Segments};

/// Every module, by its path from the crate's root.
pub struct Tree {
    modules: BTreeMap<Segments, Module>,
}

pub struct Module {
    pub path: Segments,
    /// Relative to src/.
    pub file: String,
    pub contents: Contents,
}

/// All that a module's paths lead to.
#[derive(Default)]
pub struct Uses {
    /// Modules of this crate. A name that is re-exported counts for each module on its way.
    pub modules: BTreeSet<Segments>,
    /// Full paths into other crates.
    pub foreign: BTreeSet<Segments>,
}

impl Tree {
    /// Follows the `mod` items from lib.rs. The files are given by their paths under src/.
    pub fn parse(files: &BTreeMap<String, String>) -> Self {
        let mut tree = Self { modules: BTreeMap::new() };
        tree.add_file(files, Segments::new(), "lib.rs");
        while tree.expand_globs() > 0 {}
        tree
    }

    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.modules.values()
    }

    pub fn uses(&self, module: &Module) -> Uses {
        let mut uses = Uses::default();
        for path in &module.contents.paths {
            self.follow(&module.path, path, &mut uses);
        }
        uses
    }

    fn add_file(&mut self, files: &BTreeMap<String, String>, path: Segments, file: &str) {
        let text = files.get(file).unwrap_or_else(|| panic!("src/{file} is missing"));
        let syntax = syn::parse_file(text).unwrap_or_else(|error| panic!("src/{file}: {error}"));
        self.add_module(files, path, file, &syntax.items);
    }

    fn add_module(
        &mut self,
        files: &BTreeMap<String, String>,
        path: Segments,
        file: &str,
        items: &[syn::Item],
    ) {
        let contents = Contents::of(items);
        for child in &contents.children {
            let child_path = appended(&path, &child.ident.to_string());
            if let Some((_, inline_items)) = &child.content {
                self.add_module(files, child_path, file, inline_items);
                continue;
            }
            let mut child_file = child_path.join("/") + ".rs";
            if !files.contains_key(&child_file) {
                child_file = child_path.join("/") + "/mod.rs";
            }
            self.add_file(files, child_path, &child_file);
        }
        self.modules.insert(path.clone(), Module { path, file: file.to_owned(), contents });
    }

    /// Turns the names behind each `use …::*` into imports, and returns how many were new. Those
    /// may lie behind further globs.
    fn expand_globs(&mut self) -> usize {
        let mut added = 0;
        let paths: Vec<Segments> = self.modules.keys().cloned().collect();
        for path in paths {
            let offered = self.imports_from_globs(&self.modules[&path]);
            let contents = &mut self.modules.get_mut(&path).unwrap().contents;
            for (name, source) in offered {
                if !contents.definitions.contains(&name) && !contents.imports.contains_key(&name) {
                    contents.imports.insert(name, source);
                    added += 1;
                }
            }
        }
        added
    }

    fn imports_from_globs(&self, module: &Module) -> BTreeMap<String, Segments> {
        let mut imports = BTreeMap::new();
        for glob in &module.contents.globs {
            let (source, rest) = self.descend(&module.path, glob);
            // With something left, it is the glob of an enum or of another crate.
            if rest.is_empty() {
                for name in source.contents.definitions.iter().chain(source.contents.imports.keys())
                {
                    imports.insert(name.clone(), appended(glob, name));
                }
            }
        }
        imports
    }

    /// Records where a path that stands in the module `from` leads.
    fn follow(&self, from: &[String], path: &[String], uses: &mut Uses) {
        let (module, rest) = self.descend(from, path);
        uses.modules.insert(module.path.clone());
        let Some((name, tail)) = rest.split_first() else { return };

        // In `use anyhow::anyhow`, the first name is the crate and not the import.
        if let Some(import) = module.contents.imports.get(name)
            && import[0] != *name
        {
            self.follow(&module.path, &[import, tail].concat(), uses);
        } else if rest.len() == path.len() && !module.contents.definitions.contains(name) {
            uses.foreign.insert(path.to_vec());
        }
    }

    /// The module that the start of a path names, and the rest of the path.
    fn descend<'a>(&self, from: &[String], path: &'a [String]) -> (&Module, &'a [String]) {
        let mut current = from.to_vec();
        for (index, segment) in path.iter().enumerate() {
            match segment.as_str() {
                "crate" => current.clear(),
                "self" => {}
                "super" => current.truncate(current.len() - 1),
                name if self.modules.contains_key(&appended(&current, name)) => {
                    current.push(name.to_owned());
                }
                _ => return (&self.modules[&current], &path[index..]),
            }
        }
        (&self.modules[&current], &[])
    }

    /// A crate of small files, for the tests of the checks themselves.
    pub fn of(files: &[(&str, &str)]) -> Self {
        Self::parse(&files.iter().map(|&(name, text)| (name.into(), text.into())).collect())
    }
}

impl Module {
    /// The top-level module that it is or lies in. The crate's root has none.
    pub fn top_level(&self) -> Option<&str> {
        self.path.first().map(String::as_str)
    }
}

fn appended(path: &[String], name: &str) -> Segments {
    [path, &[name.to_owned()]].concat()
}
