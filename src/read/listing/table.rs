//! A symbol table as `nm`, `readelf` and `objdump` print it, and what can be inferred from the
//! whole of one: which rows are markers, what a bare name means, and whether rows are missing.
//!
//! A marker is the absolute symbol that GNU linkers define for each version node, with its name.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rows::{BASE_VERSION, RowVersion};
use crate::model::{
    Binding, Kind, Library, Local, Node, Omission, Spelling, Symbol, Version, Visibility,
};
use crate::names::file_name;

/// The rows read so far, and what the tool's headings said about them.
#[derive(Default)]
pub struct Table<'a> {
    pub library: Library,
    /// Where a heading or a flag says which it is.
    pub section: Option<SymbolSection>,
    /// The tool shows versions wherever there are any.
    pub shows_versions: bool,
    /// It has the tool's heading, so it was not picked out of the output.
    pub has_heading: bool,
    markers: Vec<&'a str>,
    /// The nodes of its exports, each allocated once.
    nodes: FxHashMap<&'a str, Arc<str>>,
    import_count: usize,
}

/// Which of an ELF file's two symbol tables is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SymbolSection {
    /// What the loader sees.
    Dynsym,
    /// All symbols, mostly without their versions.
    Symtab,
}

/// One symbol. `None` means that the tool does not say.
#[derive(Debug)]
pub struct Row<'a> {
    pub name: &'a str,
    pub version: Option<RowVersion<'a>>,
    pub scope: Scope,
    /// Absolute, with neither a value nor a size.
    pub may_be_marker: bool,
    pub kind: Option<Kind>,
    pub size: Option<u64>,
    pub binding: Option<Binding>,
    pub visibility: Option<Visibility>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scope {
    Export,
    Import,
    /// With a word for what it is.
    Local(&'static str),
}

impl<'a> Table<'a> {
    /// An empty table for the library at `path`.
    pub fn of_file(path: &str) -> Self {
        let mut table = Self::default();
        table.library.abi.name = Some(library_name(path));
        table
    }

    pub fn is_empty(&self) -> bool {
        self.library.abi.symbols.is_empty()
            && self.library.evidence.locals.is_empty()
            && self.markers.is_empty()
            && self.import_count == 0
    }

    pub fn add(&mut self, row: Row<'a>) {
        if row.version.is_some() {
            self.shows_versions = true;
        }
        match row.scope {
            Scope::Export => self.add_export(row),
            Scope::Import => self.import_count += 1,
            Scope::Local(kind) => {
                self.library.evidence.locals.push(Local { name: row.name.to_owned(), kind });
            }
        }
    }

    fn add_export(&mut self, row: Row<'a>) {
        let version = row.version.filter(|version| version.node != BASE_VERSION);
        if row.may_be_marker && version.is_none_or(|version| version.node == row.name) {
            self.markers.push(row.name);
            return;
        }
        let version = match version {
            Some(RowVersion { node, is_default }) => {
                let shared = self.nodes.entry(node).or_insert_with(|| node.into());
                Version::node(shared.clone(), Some(is_default))
            }
            None => Version::Unknown,
        };
        let is_data = row.kind.is_some_and(Kind::is_data);
        self.library.abi.symbols.push(Symbol {
            spelling: spelling_of(row.name),
            kind: row.kind,
            size: if is_data { row.size } else { None },
            binding: row.binding,
            visibility: row.visibility,
            ..Symbol::new(row.name, version)
        });
    }

    /// Whether the last export, read from `line`, shows that its end is missing: its node is none
    /// of the declared ones, or it alone has none.
    pub fn is_last_export_cut(&self, line: &str) -> bool {
        let Some((last, others)) = self.library.abi.symbols.split_last() else { return false };
        if others.is_empty() || !line.contains(&last.name) {
            return false;
        }
        match last.node() {
            Some(node) => {
                !self.markers.is_empty()
                    && !self.markers.contains(&node)
                    && others.iter().all(|other| other.node() != Some(node))
            }
            None => others.iter().all(|other| other.node().is_some()),
        }
    }

    pub fn drop_last_export(&mut self) {
        self.library.abi.symbols.pop();
    }

    /// Settles what only the whole table shows.
    pub fn finish(mut self) -> Library {
        let section = self.section.unwrap_or_else(|| self.likely_section());
        let shows_all_versions = section == SymbolSection::Dynsym && self.shows_versions;
        if let Some(gap) = self.gap() {
            self.library.abi.incomplete = Some(gap);
        }

        let abi = &mut self.library.abi;
        if shows_all_versions {
            for symbol in abi.symbols.iter_mut().filter(|symbol| symbol.node().is_none()) {
                symbol.version = Version::Unversioned;
            }
        }
        // Only GNU linkers write markers.
        if self.markers.is_empty() {
            abi.omits.push(if shows_all_versions { Omission::EmptyNodes } else { Omission::Nodes });
        }
        abi.nodes = self.markers.iter().copied().map(Node::new).collect();
        self.library
    }

    fn likely_section(&self) -> SymbolSection {
        let symbols = &self.library.abi.symbols;
        let versioned = symbols.iter().filter(|symbol| symbol.node().is_some()).count();
        let bare = symbols.len() - versioned;
        // `.symtab` shows a version only where `.symver` gave one.
        let hides_versions = bare > 3 * versioned && self.markers.len() > 2 * self.nodes.len();
        if hides_versions || !self.library.evidence.locals.is_empty() {
            SymbolSection::Symtab
        } else {
            SymbolSection::Dynsym
        }
    }

    /// Why exports seem to be missing.
    fn gap(&self) -> Option<String> {
        if self.library.abi.symbols.is_empty() && self.markers.is_empty() {
            return Some(match self.library.evidence.locals.len() {
                0 => "it shows only imports".to_owned(),
                rows => format!(
                    "all of its {rows} rows are local symbols, which a symbol table lists first, \
                     and it ends before the first global one"
                ),
            });
        }
        if self.looks_filtered() {
            let reason =
                "it lacks the imports and node markers of a whole table, so it looks filtered";
            return Some(reason.to_owned());
        }
        None
    }

    fn looks_filtered(&self) -> bool {
        if self.has_heading || self.import_count > 0 {
            return false;
        }
        if self.markers.is_empty() {
            return self.library.abi.symbols.iter().any(|symbol| symbol.node().is_some());
        }
        let markers: FxHashSet<&str> = self.markers.iter().copied().collect();
        let unmarked_nodes = self.nodes.keys().filter(|node| !markers.contains(*node));
        unmarked_nodes.count() > 1
    }
}

/// What to call the library whose path a tool's heading gives.
pub fn library_name(path: &str) -> String {
    file_name(path.trim()).to_owned()
}

fn spelling_of(name: &str) -> Spelling {
    if name.ends_with("[...]") {
        Spelling::Prefix
    } else if name.bytes().any(|byte| matches!(byte, b' ' | b'(' | b':' | b'<' | b'[')) {
        Spelling::Demangled
    } else {
        Spelling::Exact
    }
}
