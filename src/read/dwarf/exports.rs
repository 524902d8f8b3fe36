//! Gives exports what the debug info says of them: their origin, type and location.

use std::sync::Arc;

use gimli::constants as dw;

use super::entry::{Entry, is_record};
use super::fortran;
use super::index::Index;
use super::locations::Locations;
use super::lower::{Hint, Lowerer};
use super::matching::{self, Match};
use super::unit_traits::Language;
use crate::heuristics::ifunc_signatures::resolved_function;
use crate::heuristics::source_files::is_source_file;
use crate::model::raw::{Export, Origin};
use crate::model::{Body, Kind, Member, Record, Symbol, Type};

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
            export.symbol.align = export.symbol.align.or(lowered_alignment(lowerer, export));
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
    let mut ty = match chain.first() {
        Some(block) if block.tag == dw::DW_TAG_common_block => common_block(lowerer, block, symbol),
        _ => symbol_type(lowerer, &chain, &symbol.name),
    };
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
    if symbol.ty.is_none() {
        return;
    }
    if symbol.is_data()
        && let Some(typed) = chain.iter().find(|entry| entry.ty.is_some())
    {
        symbol.written = lowerer.named.written(typed);
    }
    // Programs never hold a copy of a thread-local, and so have no say in where it lies.
    if symbol.kind == Some(Kind::Object) {
        symbol.align = chain.iter().find_map(|entry| entry.alignment.or(entry.typedef_alignment()));
    }
    if symbol.kind == Some(Kind::Function) {
        symbol.noreturn = Some(chain.iter().any(|entry| entry.is_noreturn));
    }
    if let Some(Language::Other(name)) = chain.last().map(|last| lowerer.index.language(last.die)) {
        symbol.language = Some(name.into());
    }
}

/// gcc records no alignment for a variable that was first declared without it. But the x86-64 psABI
/// aligns a large array to 16 bytes, so one that lies elsewhere was told to keep to its elements.
fn lowered_alignment(lowerer: &Lowerer, export: &Export) -> Option<u64> {
    let Some(Type::Array(array)) = &export.symbol.ty else { return None };
    let Type::Scalar(element) = array.element else { return None };
    if !lowerer.platform.aligns_large_arrays
        || export.symbol.size? < 16
        || export.copy_alignment? >= 16
    {
        return None;
    }
    Some(element.size.unwrap_or(lowerer.platform.pointer_size))
}

/// A struct with the block's variables as its members.
fn common_block<'a>(lowerer: &mut Lowerer<'a>, block: &Entry<'a>, symbol: &Symbol) -> Option<Type> {
    let mut record = Record { size: symbol.size?, ..Record::default() };
    for variable in fortran::common_variables(lowerer.index.units, block)? {
        let name = variable.entry.name()?.into_owned();
        let ty = lowerer.type_of(&variable.entry, Hint::new(&symbol.name, Some(&name)), 0);
        let bit_offset = variable.offset.wrapping_mul(8);
        record.members.push(Member::new(name, bit_offset, ty));
    }
    let name = format!("struct common /{}/", block.name().unwrap_or_default());
    Some(Type::Named(lowerer.named.define(name, record.size, Body::Record(record))))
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
