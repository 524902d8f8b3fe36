//! The types behind exports, from DWARF. The symbol table says what is exported; this only adds
//! types. Section numbers in this module are those of the DWARF 5 standard.
//!
//! 1. `locate` and `split` find the files, `sections` loads them, and `units` pools their units.
//! 2. `index` notes where things are, with a `scan` of each unit, in parallel.
//! 3. `matching` finds the entry for each export.
//! 4. `exports` lowers the type of each export that is wanted, through `lower`. A struct, union or
//!    enum on the way is only entered in `named_types`. `roots` enters those that count otherwise.
//! 5. `record`, `enumeration` and `template_arguments` read on in those, and may enter more.
//!
//! So only what the wanted exports reach is ever built. Debug info that cannot be used is no
//! error: it leaves a message among the library's `debug_faults`.

mod addresses;
mod base_type;
mod declarations;
mod definitions;
mod entry;
mod enumeration;
mod exports;
mod fortran;
mod function;
mod index;
mod locate;
mod locations;
mod lower;
mod matching;
mod members;
mod named_types;
mod names;
mod record;
mod roots;
mod rust;
mod scan;
mod sections;
mod special_members;
mod split;
mod switches;
mod table;
mod template_arguments;
mod unit_traits;
mod units;
mod vector_switches;

use std::collections::BTreeMap;

use gimli::constants as dw;

use super::{Binary, Context, NoFiles};
use crate::error::{Error, Result};
use crate::heuristics::cxx_runtime::is_cxx_runtime;
use crate::heuristics::header_owners::SourceTree;
use crate::model::raw::{Export, RawTypes};
use crate::model::{Body, Kind, NoTypes, Omission};
use crate::text::pluralize;
use crate::timings;
pub use declarations::{Declarations, Entity, Selection};
use index::Index;
use locate::DebugFiles;
use lower::Lowerer;
use named_types::{NamedTypes, Pending, StandardClasses};
pub use roots::NamedRoots;
use scan::Wanted;
pub use sections::SectionAddresses;
use split::SplitFiles;
use unit_traits::Language;
use units::Units;

/// Gives the exports their types and locations, and returns the named types that those refer to.
/// Returns `None` without debug info. If no export gets a type, the library's evidence says why.
///
/// `mark_artifacts` is called once, with or without debug info, when the exports have their
/// `origin`. Those that it marks as artifacts of the toolchain get no type.
pub fn read_types(
    binary: &mut Binary,
    context: &Context,
    roots: NamedRoots,
    mark_artifacts: impl FnOnce(&mut [Export]),
) -> Result<Option<RawTypes>> {
    let mut faults = Vec::new();
    let debug_files = DebugFiles::find(&binary.files, context.resolver, &mut faults);
    let sections = timings::time("load debug sections", || debug_files.load(&binary.files))?;
    let mut units = timings::time("index debug info", || Units::new(&sections, &mut faults));
    let split_files = SplitFiles::find(units.skeletons(), context.resolver, &mut faults);
    let split_sections = split_files.load()?;
    units.add_split(&split_sections, &mut faults);

    let types = if units.is_empty() {
        timings::time("find inline copies", || mark_artifacts(&mut binary.exports));
        None
    } else {
        let index = timings::time("index debug info", || {
            let wanted = Wanted::of(&binary.exports, !roots.is_empty());
            Index::build(&units, &wanted, &mut faults)
        });
        binary.library.evidence.is_built_by_gcc = index.is_all_gcc();
        binary.library.evidence.hides_conventions = index.is_all_gcc();
        if index.lacks_dwarf_5_attributes() {
            binary.library.abi.omits.push(Omission::Dwarf5Attributes);
        }
        Some(timings::time("lower types", || {
            lower(&index, binary, context, roots, mark_artifacts, &mut faults)
        }))
    };

    let evidence = &mut binary.library.evidence;
    if binary.exports.iter().all(|export| export.symbol.ty.is_none()) {
        evidence.untyped_because = Some(if !faults.is_empty() {
            NoTypes::UnusableDebugInfo
        } else if types.is_some() {
            NoTypes::DebugInfoWithoutTypes
        } else {
            debug_files.why_none()
        });
    }
    faults.sort();
    faults.dedup();
    evidence.debug_faults = faults;
    evidence.debug_files = [debug_files.paths(), split_files.paths()].concat();
    Ok(types)
}

/// As `read_types`, for objects that were compiled from headers, and with all that those declare.
pub fn read_declarations(
    binary: &mut Binary,
    selection: &dyn Selection,
    is_cxx_runtime: bool,
) -> Result<(RawTypes, Declarations)> {
    let mut faults = Vec::new();
    let debug_files = DebugFiles::find(&binary.files, &NoFiles, &mut faults);
    let sections = debug_files.load(&binary.files)?;
    let units = Units::new(&sections, &mut faults);
    if units.is_empty() && !binary.files.is_empty() {
        faults.push("it has no debug info".to_owned());
    }
    let index = Index::build(&units, &Wanted::of(&binary.exports, false), &mut faults);
    if let Some(fault) = faults.first() {
        return Err(Error::tool(format!(
            "cannot read what the compiler made of the headers: {fault}"
        ))
        .help("leave flags for debug info out of --cflags"));
    }
    let named_types = NamedTypes::new(&index, StandardClasses::of_library(is_cxx_runtime));
    let mut lowerer = Lowerer::new(&index, named_types, binary.library.abi.target.as_ref());
    let declarations = declarations::Walker::run(&mut lowerer, selection);
    exports::lower_wanted(&mut lowerer, &mut binary.exports, |_| {});
    lower_pending(&mut lowerer);
    Ok((lowerer.named.raw, declarations))
}

fn lower<'a>(
    index: &'a Index<'a>,
    binary: &mut Binary,
    context: &Context,
    roots: NamedRoots,
    mark_artifacts: impl FnOnce(&mut [Export]),
    faults: &mut Vec<String>,
) -> RawTypes {
    let symbols = binary.exports.iter().map(|export| &export.symbol);
    let mut named_types =
        NamedTypes::new(index, StandardClasses::of_library(is_cxx_runtime(symbols)));
    if context.keeps_written_types {
        named_types.keeps_written_types = true;
        binary.library.evidence.has_written_types = true;
        binary.library.evidence.aliases = function_aliases(&binary.exports);
    }
    let mut lowerer = Lowerer::new(index, named_types, binary.library.abi.target.as_ref());

    exports::lower_wanted(&mut lowerer, &mut binary.exports, mark_artifacts);
    if binary.exports.iter().any(|export| export.symbol.ty.is_some()) {
        roots::add_classes(&mut lowerer, &mut binary.exports);
        if !roots.is_empty() {
            roots::add_named(&mut lowerer, roots);
        }
    }
    lower_pending(&mut lowerer);

    if lowerer.broken_references > 0 {
        let references = pluralize(lowerer.broken_references, "type reference");
        faults.push(format!(
            "its debug info has {references} that lead nowhere or in a circle: build it again"
        ));
    }
    note_owners(&mut lowerer.named.raw, index.units);
    lowerer.named.raw
}

fn function_aliases(exports: &[Export]) -> Vec<Vec<String>> {
    let mut by_address: BTreeMap<u64, Vec<String>> = BTreeMap::new();
    for export in exports.iter().filter(|export| export.symbol.kind == Some(Kind::Function)) {
        by_address.entry(export.address).or_default().push(export.symbol.name.clone());
    }
    by_address.into_values().filter(|names| names.len() > 1).collect()
}

fn note_owners(raw: &mut RawTypes, units: &Units) {
    let mut tree = SourceTree::default();
    for path in units.source_paths() {
        tree.add_source(&path);
    }
    tree.note_owners(raw);
}

/// Lowers the bodies of the named types that were reached, and of those that they reach.
fn lower_pending(lowerer: &mut Lowerer) {
    loop {
        if let Some(Pending { id, entry }) = lowerer.named.next_pending() {
            lowerer.named.raw.types[id].body = match entry.tag {
                dw::DW_TAG_enumeration_type => Body::Enum(enumeration::lower(lowerer, &entry)),
                _ => Body::Record(record::lower(lowerer, id, &entry)),
            };
        } else if let Some(Pending { id, entry }) = lowerer.named.next_instance() {
            let holds = template_arguments::own_types(lowerer.index, &mut lowerer.named, &entry);
            lowerer.named.raw.facts[id].holds = holds;
        } else {
            return;
        }
    }
}
