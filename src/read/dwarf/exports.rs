//! Gives exports what the debug info says of them: their origin, type and location.

use std::sync::Arc;

use gimli::constants as dw;

use super::entry::{Entry, is_record};
use super::index::Index;
use super::locations::Locations;
use super::lower::{Hint, Lowerer};
use super::matching::{self, Match};
use crate::heuristics::ifunc_signatures::resolved_function;
use crate::heuristics::source_files::is_source_file;
use crate::model::raw::{Export, Origin};
use crate::model::{Symbol, Type};

/// Finds the origins of the exports, calls `mark_artifacts`, and lowers the types of the others.
pub fn lower_wanted(
    lowerer: &mut Lowerer,
    exports: &mut [Export],
    mark_artifacts: impl FnOnce(&mut [Export]),
) {
    let matches = matching::match_all(lowerer.index, exports);
    for (export, found) in exports.iter_mut().zip(&matches) {
        // Only weak symbols can be inline copies.
        if export.symbol.is_weak() {
            let origin = origin(lowerer.index, &mut lowerer.named.locations, found);
            export.origin = origin.unwrap_or(Origin::Undescribed);
        }
    }
    mark_artifacts(exports);
    for (export, found) in exports.iter_mut().zip(&matches) {
        if !export.symbol.is_toolchain_artifact() {
            describe(lowerer, &mut export.symbol, found);
        }
    }
}

fn origin<'a>(index: &Index<'a>, locations: &mut Locations<'a>, found: &Match) -> Option<Origin> {
    let (Match::Definition(die) | Match::Aliases { first: die, .. }) = found else { return None };
    let chain = index.chain(*die);
    if chain.iter().any(|entry| entry.is_artificial) {
        return Some(Origin::Unreachable);
    }
    if let Some(class) = index.parent(chain.last()?.die).and_then(Entry::peeled)
        && is_record(class.tag)
        && locations.file(&class).is_some_and(|file| is_source_file(&file))
    {
        return Some(Origin::Unreachable);
    }
    let file = locations.file_of_chain(&chain)?;
    Some(if is_source_file(&file) { Origin::SourceFile } else { Origin::Header })
}

/// Gives a symbol its type and location.
fn describe(lowerer: &mut Lowerer, symbol: &mut Symbol, found: &Match) {
    let die = match found {
        Match::None => return,
        Match::Definition(die)
        | Match::Declaration(die)
        | Match::Resolver(die)
        | Match::Aliases { first: die, .. } => *die,
    };
    let chain = lowerer.index.chain(die);
    let mut ty = symbol_type(lowerer, &chain, &symbol.name);
    match found {
        Match::Aliases { others, .. } => {
            for &other in others {
                let other = lowerer.index.chain(other);
                let other = symbol_type(lowerer, &other, &symbol.name);
                if other.map(without_parameter_names) != ty.clone().map(without_parameter_names) {
                    return;
                }
            }
        }
        Match::Resolver(_) => ty = ty.as_ref().and_then(resolved_function),
        _ => {}
    }
    symbol.ty = ty.filter(|ty| *ty != Type::Unknown && ty.is_within_limits());
    symbol.location = lowerer.named.locations.location(&chain);
}

fn symbol_type<'a>(lowerer: &mut Lowerer<'a>, chain: &[Entry<'a>], name: &str) -> Option<Type> {
    if chain.first()?.tag == dw::DW_TAG_subprogram {
        return Some(lowerer.function(chain, name, 0));
    }
    let typed = chain.iter().find(|entry| entry.ty.is_some())?;
    Some(lowerer.type_of(typed, Hint::new(name, None), 0))
}

fn without_parameter_names(ty: Type) -> Type {
    let Type::Function(mut signature) = ty else { return ty };
    for parameter in &mut Arc::make_mut(&mut signature).parameters {
        parameter.name = None;
    }
    Type::Function(signature)
}
