//! `[suppress_function]` and `[suppress_variable]`: whether a section covers an export.

use rustc_hash::FxHashMap;

use super::index::{Active, Index};
use super::section::{ChangeKind, Section, SectionKind, Text};
use super::spelling::TypeUse;
use crate::finding::SymbolName;
use crate::model::{Kind, Library, Symbol, Type, Types, Version};
use crate::names::demangle::demangle_bare;

pub struct SymbolSections<'a> {
    index: Index<'a>,
    libraries: [&'a Library; 2],
    aliases: FxHashMap<&'a str, &'a [String]>,
}

impl<'a> SymbolSections<'a> {
    pub fn new(sections: &'a [Active<'a>], libraries: [&'a Library; 2]) -> Self {
        let mut aliases = FxHashMap::default();
        for names in libraries.iter().flat_map(|library| &library.evidence.aliases) {
            aliases.extend(names.iter().map(|name| (name.as_str(), &names[..])));
        }
        let kinds = [SectionKind::SuppressFunction, SectionKind::SuppressVariable];
        Self { index: Index::new(sections, &kinds), libraries, aliases }
    }

    /// Notes which sections name any export.
    pub fn match_all(&self) {
        if self.index.is_empty() {
            return;
        }
        for library in self.libraries {
            for symbol in &library.abi.symbols {
                self.covering_in(library, symbol, ChangeKind::Subtype);
            }
        }
    }

    /// The section that covers such a change to an export, as either library has it.
    pub fn covering(&self, name: &SymbolName, change: ChangeKind) -> Option<&'a Section> {
        if self.index.is_empty() {
            return None;
        }
        let mut known = Vec::new();
        for library in self.libraries {
            known.extend(
                library.abi.symbol((name.name(), name.node())).map(|found| (library, found)),
            );
        }
        if known.is_empty() {
            // A listing had a pattern for it, or another spelling.
            let version =
                name.node().map_or(Version::Unversioned, |node| Version::node(node, None));
            return self.covering_in(self.libraries[0], &Symbol::new(name.name(), version), change);
        }
        // To libabigail, a function that has become a variable is a deleted function.
        if let [(_, old), (_, new)] = known[..]
            && old.kind.zip(new.kind).is_some_and(|(old, new)| old.is_code() != new.is_code())
        {
            known.truncate(1);
        }
        // A baseline would spell a typedef as the type behind it.
        if known.iter().any(|(library, _)| library.evidence.has_written_types) {
            known.retain(|(library, _)| library.evidence.has_written_types);
        }
        known.into_iter().find_map(|(library, symbol)| self.covering_in(library, symbol, change))
    }

    /// The section that covers all exports of a node, whatever they are.
    pub fn covering_node(&self, node: &str, change: ChangeKind) -> Option<&'a Section> {
        let mut sections = self.index.candidates(&[]).into_iter().map(|active| active.section);
        sections.find(|section| {
            section
                .tests
                .iter()
                .all(|test| matches!(test.of, Text::SymbolVersion | Text::Soname | Text::FileName))
                && section.accepts(Text::SymbolVersion, Some(node))
                && section.change_kind.is_none_or(|kind| kind == change)
        })
    }

    fn covering_in(
        &self,
        library: &Library,
        symbol: &Symbol,
        change: ChangeKind,
    ) -> Option<&'a Section> {
        let demangled = demangle_bare(&symbol.name);
        let name = demangled.as_deref().unwrap_or(&symbol.name);
        let mut covering = None;
        for Active { section, has_matched } in self.index.candidates(&[name, &symbol.name]) {
            if is_of_kind(symbol, section.kind)
                && section.accepts(Text::Name, Some(name))
                && section.accepts(Text::SymbolName, Some(&symbol.name))
                && section.accepts(Text::SymbolVersion, Some(symbol.node().unwrap_or_default()))
                && accepts_types(section, symbol, &library.abi.types)
            {
                has_matched.set(true);
                if section.change_kind.is_none_or(|kind| kind == change)
                    && self.accepts_aliases(section, symbol, demangled.is_some())
                {
                    covering = covering.or(Some(*section));
                }
            }
        }
        covering
    }

    fn accepts_aliases(&self, section: &Section, symbol: &Symbol, is_mangled: bool) -> bool {
        let Some(aliases) = self.aliases.get(&*symbol.name) else { return true };
        if section.kind != SectionKind::SuppressFunction || !section.tests_aliases {
            return true;
        }
        aliases.iter().all(|alias| {
            (is_mangled || section.accepts(Text::Name, Some(alias)))
                && section.accepts(Text::SymbolName, Some(alias))
        })
    }
}

/// A listing may not say what it is.
fn is_of_kind(symbol: &Symbol, section: SectionKind) -> bool {
    let wants_code = section == SectionKind::SuppressFunction;
    symbol.kind.is_none_or(|kind| kind == Kind::Notype || kind.is_code() == wants_code)
}

fn accepts_types(section: &Section, symbol: &Symbol, types: &Types) -> bool {
    section.tests.iter().all(|test| {
        let part = match test.of {
            Text::TypeName => value_of(symbol),
            Text::Parameter(index) => parameter_of(symbol, index),
            _ => return true,
        };
        part.and_then(|part| part.spelled(types)).is_some_and(|name| test.pattern.accepts(&name))
    })
}

/// The type of a variable, or of a function's result.
pub fn value_of(symbol: &Symbol) -> Option<TypeUse<'_>> {
    Some(match symbol.ty.as_ref()? {
        Type::Function(signature) => TypeUse::new(&signature.returns, &signature.written_result),
        ty => TypeUse::new(ty, &symbol.written),
    })
}

fn parameter_of(symbol: &Symbol, index: usize) -> Option<TypeUse<'_>> {
    let Some(Type::Function(signature)) = &symbol.ty else { return None };
    let mut parameters =
        signature.parameters.iter().filter(|found| found.name.as_deref() != Some("this"));
    parameters.nth(index).map(|parameter| TypeUse::new(&parameter.ty, &parameter.written))
}
