//! The types behind exports, from DWARF. The symbol table says what is exported; this only adds
//! types. All units are indexed in parallel, and then only what the exports reach is lowered.

mod entry;
mod finish;
mod function;
mod identity;
mod index;
mod locate;
mod lower;
mod matching;
mod names;
mod record;
mod rust;
mod scan;
mod sections;
mod spelling;
mod units;

use super::Context;
use super::noise::{self, InlineEvidence};
use crate::error::Result;
use crate::model::{Library, NoTypes, Symbol};
use crate::timings;
use index::Index;
use lower::Lowerer;
pub use sections::SectionAddresses;
use units::Units;

/// Gives the library's symbols their types and marks its noise. Returns whether there was debug
/// info to do so with; if not, the library says why.
pub fn add_types(
    library: &mut Library,
    evidence: InlineEvidence,
    files: &[object::File],
    context: &Context,
) -> Result<bool> {
    let mut faults = Vec::new();
    let found = locate::debug_files(files, context, &mut faults);
    let sections = timings::time("load debug sections", || found.sections(files))?;
    let mut units = timings::time("index debug info", || Units::new(&sections, &mut faults));
    let split_files = locate::split_files(&units, context, &mut faults);
    let split_sections = split_files.sections()?;
    units.add_split(&split_sections, &mut faults);

    let has_units = !units.is_empty();
    if has_units {
        let index = timings::time("index debug info", || {
            Index::build(&units, &library.abi.symbols, evidence.placements, &mut faults)
        });
        timings::time("lower types", || {
            lower_exports(library, &index, evidence, context, &mut faults)
        });
    }
    if !library.abi.has_types() {
        library.evidence.untyped_because = Some(match (has_units, faults.is_empty()) {
            (_, false) => NoTypes::UnusableDebugInfo,
            (true, _) => NoTypes::DebugInfoWithoutTypes,
            (false, _) => found.absence.unwrap_or(NoTypes::NoDebugInfo),
        });
    }
    faults.sort();
    faults.dedup();
    library.evidence.debug_faults = faults;
    Ok(has_units)
}

fn lower_exports(
    library: &mut Library,
    index: &Index,
    evidence: InlineEvidence,
    context: &Context,
    faults: &mut Vec<String>,
) {
    let mut lowerer = Lowerer::new(index, library, context);
    let matches = matching::match_all(index, &library.abi.symbols, evidence.placements);
    // Only weak symbols can be inline copies.
    let origin = |(symbol, found): (&Symbol, &matching::Match)| {
        symbol.is_weak().then(|| lowerer.origin(found)).flatten()
    };
    let origins: Vec<_> = library.abi.symbols.iter().zip(&matches).map(origin).collect();
    noise::mark(library, InlineEvidence { origins: &origins, ..evidence });

    for (symbol, found) in library.abi.symbols.iter_mut().zip(&matches) {
        if !symbol.is_toolchain_artifact() {
            lowerer.describe(symbol, found);
        }
    }
    library.evidence.hides_conventions = index.is_all_gcc();
    faults.extend(lowerer.finish(library));
}
