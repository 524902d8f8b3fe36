//! Which entry describes which export. Names alone miss aliases and `.symver`, and addresses
//! alone miss folded functions, so both are tried, the surest evidence first.

use gimli::constants as dw;
use rayon::prelude::*;

use super::entry::is_record;
use super::index::{Index, Language, address_of};
use super::units::Die;
use crate::model::{Kind, Symbol};
use crate::names::mangling;
use crate::read::noise::Placement;

pub enum Match {
    None,
    Definition(Die),
    /// Only its class declares it.
    Declaration(Die),
    /// It shares an address with these, which describe it only if they agree.
    Aliases(Vec<Die>),
    /// The resolver of an indirect function, whose return type may be the function's type.
    Resolver(Die),
}

pub fn match_all(index: &Index, symbols: &[Symbol], placements: &[Placement]) -> Vec<Match> {
    let match_at = |at: usize| {
        let has_name = |other: Option<usize>| {
            other.and_then(|i| symbols.get(i)).is_some_and(|s| s.name == symbols[at].name)
        };
        let has_one_version = !has_name(at.checked_sub(1)) && !has_name(Some(at + 1));
        match_one(index, &symbols[at], &placements[at], has_one_version)
    };
    (0..symbols.len()).into_par_iter().map(match_at).collect()
}

fn match_one(
    index: &Index,
    symbol: &Symbol,
    placement: &Placement,
    has_one_version: bool,
) -> Match {
    // Its address may be that of something which has a type.
    if mangling::is_generated(&symbol.name) {
        return Match::None;
    }
    let units = index.units;
    let sibling = base_variant(&symbol.name);
    let names = || std::iter::once(symbol.name.as_str()).chain(sibling.as_deref());
    // Each candidate with whether it is only a declaration, and whether its name agrees.
    let examine = |die: Die| {
        let chain = units.chain(die);
        let (first, last) = (chain.first()?, chain.last()?);
        let traits = index.traits(last.die);
        let is_code = first.tag == dw::DW_TAG_subprogram;
        let fits = symbol.kind == Some(Kind::Notype) || is_code != symbol.is_data();
        let name = units.symbol_name(&chain);
        let agrees = names().any(|wanted| Some(wanted.as_bytes()) == name);
        let is_typed = traits.has_types && traits.language != Language::Assembly;
        (fits && is_typed).then_some((die, first.is_declaration, agrees))
    };
    let here: Vec<_> =
        index.at_address(address_of(symbol, placement)).filter_map(examine).collect();
    let is_ifunc = symbol.kind == Some(Kind::Ifunc);
    if let Some(&(die, ..)) = here.iter().find(|(.., agrees)| *agrees && !is_ifunc) {
        return Match::Definition(die);
    }

    let mut declaration = None;
    let named = names().filter(|_| has_one_version).flat_map(|name| index.symbols_named(name));
    for (die, is_declaration, _) in named.filter_map(examine).filter(|(.., agrees)| *agrees) {
        if is_declaration {
            // Which callers declare a function depends on optimisation; its class always does.
            let is_member = || {
                index
                    .parent(die)
                    .and_then(|parent| units.entry(parent))
                    .is_some_and(|parent| is_record(parent.tag))
            };
            declaration = declaration.or_else(|| is_member().then_some(die));
        } else if !(is_ifunc && here.iter().any(|(resolver, ..)| *resolver == die)) {
            return Match::Definition(die);
        }
    }
    // rustc merges functions whose code is the same although their types are not.
    let aliases = here.iter().map(|(die, ..)| *die);
    let aliases: Vec<Die> =
        aliases.filter(|&d| index.traits(d).language != Language::Rust).collect();
    match (aliases.first(), declaration) {
        (_, Some(die)) => Match::Declaration(die),
        (Some(&resolver), _) if is_ifunc => Match::Resolver(resolver),
        (Some(&alias), _) => {
            inherited_destructor(index, &symbol.name, alias).unwrap_or(Match::Aliases(aliases))
        }
        (None, None) => Match::None,
    }
}

/// A complete-object constructor or destructor is often an alias of the base-object one.
fn base_variant(name: &str) -> Option<String> {
    let at = mangling::parts_of(name)?.variant_at?;
    (name.as_bytes()[at] == b'1').then(|| mangling::with_variant(name, at, '2'))
}

/// clang makes a destructor that adds nothing an alias of its base class's, whose `this` has
/// another type. Only the class's own deleting destructor can stand in for it.
fn inherited_destructor(index: &Index, name: &str, alias: Die) -> Option<Match> {
    let name_of = |die| str::from_utf8(index.units.symbol_name(&index.units.chain(die))?).ok();
    let own = mangling::parts_of(name)?;
    let at = own.variant_at.filter(|at| name.as_bytes()[at - 1] == b'D')?;
    if mangling::parts_of(name_of(alias)?)?.scope == own.scope {
        return None;
    }
    let deleting = mangling::with_variant(name, at, '0');
    let found = index.symbols_named(&deleting).find(|&die| name_of(die) == Some(&deleting));
    Some(found.map_or(Match::None, Match::Definition))
}
