//! A symbol table as `nm`, `readelf` and `objdump` print it, and what can be inferred from the
//! whole of one: which rows are markers, what a bare name means, and whether rows are missing.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{
    Abi, Binding, Kind, Library, Local, Node, Omission, Spelling, Symbol, Target, Version,
    Visibility,
};
use crate::names::file_name;

#[derive(Debug, Default)]
pub struct Row<'a> {
    pub name: &'a str,
    /// The node, and whether it is the default.
    pub version: Option<(&'a str, bool)>,
    pub scope: Scope,
    /// Absolute, with neither a value nor a size.
    pub may_be_marker: bool,
    pub kind: Option<Kind>,
    pub size: Option<u64>,
    pub binding: Option<Binding>,
    pub visibility: Option<Visibility>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Scope {
    #[default]
    Export,
    Import,
    /// With a word for what it is.
    Local(&'static str),
}

#[derive(Default)]
pub struct Table<'a> {
    pub library: Library,
    /// Whether this is `.dynsym` rather than `.symtab`, where a heading says.
    pub is_dynamic: Option<bool>,
    /// The tool shows versions wherever there are any.
    pub shows_versions: bool,
    /// It has the tool's heading, so it was not picked out of the output.
    pub has_heading: bool,
    markers: Vec<&'a str>,
    nodes: FxHashMap<&'a str, Arc<str>>,
    imports: usize,
}

impl<'a> Table<'a> {
    pub fn of_file(path: &str) -> Self {
        let name = Some(file_name(path.trim()).to_owned());
        Self { library: Library::from(Abi { name, ..Abi::default() }), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.library.abi.symbols.is_empty()
            && self.library.evidence.locals.is_empty()
            && self.markers.is_empty()
            && self.imports == 0
    }

    pub fn add(&mut self, row: Row<'a>) {
        self.shows_versions |= row.version.is_some();
        let version = row.version.filter(|(node, _)| *node != "Base");
        match row.scope {
            Scope::Import => self.imports += 1,
            Scope::Local(kind) => {
                self.library.evidence.locals.push(Local { name: row.name.to_owned(), kind })
            }
            Scope::Export
                if row.may_be_marker && version.is_none_or(|(node, _)| node == row.name) =>
            {
                self.markers.push(row.name);
            }
            Scope::Export => {
                let version = version.map_or(Version::Unknown, |(node, default)| {
                    let node = self.nodes.entry(node).or_insert_with(|| node.into());
                    Version::node(node.clone(), Some(default))
                });
                self.library.abi.symbols.push(Symbol {
                    spelling: spelling_of(row.name),
                    kind: row.kind,
                    size: row.size.filter(|_| matches!(row.kind, Some(Kind::Object | Kind::Tls))),
                    binding: row.binding,
                    visibility: row.visibility,
                    ..Symbol::new(row.name, version)
                });
            }
        }
    }

    /// Drops a last row that reads well but shows that its end is missing: its node is none of
    /// the declared ones, or it alone has none. Returns whether it did.
    pub fn drop_cut_row(&mut self, line: &str) -> bool {
        let Some((last, others)) = self.library.abi.symbols.split_last() else { return false };
        let is_cut = match last.node() {
            _ if !line.contains(&last.name) || others.is_empty() => false,
            Some(node) => {
                !self.markers.is_empty()
                    && !self.markers.contains(&node)
                    && others.iter().all(|other| other.node() != Some(node))
            }
            None => others.iter().all(|other| other.node().is_some()),
        };
        if is_cut {
            self.library.abi.symbols.pop();
        }
        is_cut
    }

    pub fn finish(mut self) -> Library {
        let library = &mut self.library;
        let versioned = library.abi.symbols.iter().filter(|symbol| symbol.node().is_some()).count();
        let bare = library.abi.symbols.len() - versioned;
        // `.symtab` shows a version only where `.symver` gave one.
        let hides_versions = bare > 3 * versioned && self.markers.len() > 2 * self.nodes.len();
        let is_dynamic =
            self.is_dynamic.unwrap_or(library.evidence.locals.is_empty() && !hides_versions);
        if is_dynamic && self.shows_versions {
            for symbol in library.abi.symbols.iter_mut().filter(|symbol| symbol.node().is_none()) {
                symbol.version = Version::Unversioned;
            }
        }
        // Only GNU linkers write markers.
        if self.markers.is_empty() {
            let shown = is_dynamic && self.shows_versions;
            library.abi.omits.push(if shown { Omission::EmptyNodes } else { Omission::Nodes });
        }
        library.abi.nodes = self.markers.iter().map(|marker| Node::new(*marker)).collect();

        let markers: FxHashSet<&str> = self.markers.iter().copied().collect();
        let unmarked = self.nodes.keys().filter(|node| !markers.contains(*node)).count();
        let is_picked = !self.has_heading
            && self.imports == 0
            && if markers.is_empty() { versioned > 0 } else { unmarked > 1 };
        let gap = match library.evidence.locals.len() {
            0 if library.abi.symbols.is_empty() && markers.is_empty() => {
                Some("it shows only imports".to_owned())
            }
            rows if library.abi.symbols.is_empty() && markers.is_empty() => Some(format!(
                "all of its {rows} rows are local symbols, which a symbol table lists first, \
                 and it ends before the first global one"
            )),
            _ => is_picked.then(|| {
                "it lacks the imports and node markers of a whole table, so it looks filtered"
                    .to_owned()
            }),
        };
        library.abi.incomplete = gap.or(library.abi.incomplete.take());
        self.library
    }
}

pub fn spelling_of(name: &str) -> Spelling {
    if name.ends_with("[...]") {
        Spelling::Prefix
    } else if name.bytes().any(|byte| matches!(byte, b' ' | b'(' | b':' | b'<' | b'[')) {
        Spelling::Demangled
    } else {
        Spelling::Exact
    }
}

/// The machine behind a BFD name such as `elf64-x86-64`, where that settles it.
pub fn target_of_bfd(format: &str) -> Option<Target> {
    crate::target::of_bfd(format)
}

/// An ELF symbol type as `readelf` and its kin name it; `Err` holds a word for what is no symbol.
pub fn kind_named(word: &str) -> Option<Result<Kind, &'static str>> {
    Some(match word {
        "FUNC" => Ok(Kind::Function),
        "OBJECT" | "COMMON" => Ok(Kind::Object),
        "NOTYPE" => Ok(Kind::Notype),
        "IFUNC" | "GNU_IFUNC" | "LOOS+0" => Ok(Kind::Ifunc),
        "TLS" => Ok(Kind::Tls),
        "SECTION" => Err("section"),
        "FILE" => Err("file"),
        _ => return None,
    })
}

/// An ELF binding as `readelf` and its kin name it; the inner `None` is local.
pub fn binding_named(word: &str) -> Option<Option<Binding>> {
    Some(match word {
        "GLOBAL" => Some(Binding::Global),
        "WEAK" => Some(Binding::Weak),
        "UNIQUE" | "GNU_UNIQUE" | "LOOS+0" => Some(Binding::Unique),
        "LOCAL" => None,
        _ => return None,
    })
}
