//! Which entry describes which export. Names alone miss aliases and `.symver`, and addresses
//! alone miss folded functions, so both are tried, the surest evidence first.

use gimli::constants as dw;
use rayon::prelude::*;

use super::entry::{is_record, symbol_name};
use super::index::Index;
use super::unit_traits::Language;
use super::units::Die;
use crate::limits;
use crate::model::raw::Export;
use crate::model::{Kind, Symbol};
use crate::names::mangling;

/// What describes an export.
pub enum Match {
    None,
    Definition(Die),
    /// Only its class declares it.
    Declaration(Die),
    /// It shares an address with these, which describe it only if they agree.
    Aliases {
        first: Die,
        others: Vec<Die>,
    },
    /// The resolver of an indirect function, whose return type may be the function's type.
    Resolver(Die),
}

/// The match for each export, in their order.
pub fn match_all(index: &Index, exports: &[Export]) -> Vec<Match> {
    (0..exports.len()).into_par_iter().map(|at| match_one(index, exports, at)).collect()
}

fn match_one(index: &Index, exports: &[Export], position: usize) -> Match {
    let export = &exports[position];
    let symbol = &export.symbol;
    // A vtable or thunk has no type, but its address may be that of something which has.
    if mangling::is_generated(&symbol.name) {
        return Match::None;
    }
    let search = Search { index, symbol, base_variant: base_variant(&symbol.name) };
    let at_address = search.at_address(export);

    // What lies at the address of an indirect function is its resolver, whatever its name.
    if !search.is_ifunc()
        && let Some(candidate) = at_address.iter().find(|candidate| candidate.has_its_name)
    {
        return Match::Definition(candidate.die);
    }
    // A name does not say which of several versions it describes.
    if !has_other_versions(exports, position)
        && let Some(found) = search.by_name(&at_address)
    {
        return found;
    }
    search.by_address_alone(&at_address)
}

fn has_other_versions(exports: &[Export], position: usize) -> bool {
    let name = &exports[position].symbol.name;
    exports[..position].last().is_some_and(|previous| previous.symbol.name == *name)
        || exports.get(position + 1).is_some_and(|next| next.symbol.name == *name)
}

/// The search for the entry of one symbol.
struct Search<'a> {
    index: &'a Index<'a>,
    symbol: &'a Symbol,
    /// Another name under which it may be described.
    base_variant: Option<String>,
}

/// An entry of the right kind, in a unit that has types.
struct Candidate {
    die: Die,
    is_declaration: bool,
    /// It has one of the names that are searched for.
    has_its_name: bool,
}

impl Search<'_> {
    fn is_ifunc(&self) -> bool {
        self.symbol.kind == Some(Kind::Ifunc)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        [Some(self.symbol.name.as_str()), self.base_variant.as_deref()].into_iter().flatten()
    }

    /// A linker may fold thousands of functions into one. Then only those with its name count.
    fn at_address(&self, export: &Export) -> Vec<Candidate> {
        if self.index.symbols_at(export).nth(limits::ENTRIES_AT_AN_ADDRESS).is_none() {
            return self.index.symbols_at(export).filter_map(|die| self.examine(die)).collect();
        }
        let named = self.names().flat_map(|name| self.index.symbols_named(name));
        let at_address = named.filter(|&die| self.index.is_at(die, export));
        at_address.filter_map(|die| self.examine(die)).collect()
    }

    fn examine(&self, die: Die) -> Option<Candidate> {
        let chain = self.index.chain(die);
        let entry = chain.first()?;
        let traits = self.index.traits(chain.last()?.die);
        if !traits.has_types || traits.language == Language::Assembly {
            return None;
        }
        let is_variable = entry.tag != dw::DW_TAG_subprogram;
        if self.symbol.kind != Some(Kind::Notype) && is_variable != self.symbol.is_data() {
            return None;
        }
        let name = symbol_name(&chain);
        let has_its_name = self.names().any(|wanted| Some(wanted.as_bytes()) == name);
        Some(Candidate { die, is_declaration: entry.is_declaration, has_its_name })
    }

    /// The first definition with its name, or else the first declaration in a class. Which
    /// callers declare a function depends on optimisation; its class always does.
    fn by_name(&self, at_address: &[Candidate]) -> Option<Match> {
        let mut declaration = None;
        for die in self.names().flat_map(|name| self.index.symbols_named(name)) {
            let Some(candidate) = self.examine(die) else { continue };
            if !candidate.has_its_name {
                continue;
            }
            if candidate.is_declaration {
                if declaration.is_none() && self.is_member(die) {
                    declaration = Some(Match::Declaration(die));
                }
                continue;
            }
            let is_resolver = self.is_ifunc() && at_address.iter().any(|other| other.die == die);
            if !is_resolver {
                return Some(Match::Definition(die));
            }
        }
        declaration
    }

    fn is_member(&self, die: Die) -> bool {
        self.index.parent(die).is_some_and(|parent| is_record(parent.tag))
    }

    fn by_address_alone(&self, at_address: &[Candidate]) -> Match {
        // rustc merges functions whose code is the same although their types are not.
        let dies = at_address.iter().map(|candidate| candidate.die);
        let mut aliases = dies.filter(|&die| self.index.language(die) != Language::Rust);
        let Some(first) = aliases.next() else { return Match::None };
        if self.is_ifunc() {
            return Match::Resolver(first);
        }
        if let Some(found) = inherited_destructor(self.index, &self.symbol.name, first) {
            return found;
        }
        Match::Aliases { first, others: aliases.collect() }
    }
}

/// A complete object constructor or destructor (`C1`, `D1`) is often an alias of the base object
/// one (`C2`, `D2`). See "Constructors and Destructors" in the Itanium C++ ABI.
fn base_variant(name: &str) -> Option<String> {
    let at = mangling::parts_of(name)?.variant_at?;
    if name.as_bytes()[at] != b'1' {
        return None;
    }
    Some(mangling::with_variant(name, at, '2'))
}

/// clang makes a destructor that adds nothing an alias of its base class's, whose `this` has
/// another type. Only the class's own deleting destructor (`D0`) can stand in for it.
/// Returns `None` if `name` and `alias` are not such a pair.
fn inherited_destructor(index: &Index, name: &str, alias: Die) -> Option<Match> {
    let parts = mangling::parts_of(name)?;
    let at = parts.variant_at?;
    let is_destructor = name.as_bytes()[at - 1] == b'D';
    if !is_destructor || mangling::parts_of(name_of(index, alias)?)?.scope == parts.scope {
        return None;
    }
    let deleting = mangling::with_variant(name, at, '0');
    match index.symbols_named(&deleting).find(|&die| name_of(index, die) == Some(&deleting)) {
        Some(die) => Some(Match::Definition(die)),
        None => Some(Match::None),
    }
}

fn name_of<'a>(index: &Index<'a>, die: Die) -> Option<&'a str> {
    str::from_utf8(symbol_name(&index.chain(die))?).ok()
}
