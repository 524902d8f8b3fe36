//! Exports that only the toolchain decides on: the linker's own symbols, and the weak copies of
//! inline functions and implicit instantiations of which every program has its own.
//!
//! Nothing in a binary marks an instantiation as explicit. But an implicit one exists only
//! because the library uses it, which leaves a relocation, so one without is explicit, and so
//! are the other members of its class. When in doubt, a symbol is kept.

use rustc_hash::FxHashSet;

use super::Headers;
use crate::model::{Library, Optionality, Symbol};
use crate::names::mangling::{self, MangledParts};

/// What the binary shows about an export beyond its table entry.
#[derive(Debug, Clone, Copy, Default)]
pub struct Placement {
    pub address: u64,
    /// A relocation in the library refers to it.
    pub referenced: bool,
    /// It is a vtable with a pure virtual function.
    pub is_abstract: bool,
}

/// Where the source defines a function or variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Header,
    Source,
    /// The compiler wrote it, or its class is one that no program can see.
    Unreachable,
}

#[derive(Clone, Copy)]
pub struct InlineEvidence<'a> {
    /// By symbol, as is `origins`.
    pub placements: &'a [Placement],
    /// Empty without debug info.
    pub origins: &'a [Option<Origin>],
    pub headers: Option<&'a Headers>,
}

/// Marks what the names and bindings alone give away.
pub fn mark_by_name(library: &mut Library) {
    let leaks_standard = !implements_standard_library(library);
    for symbol in &mut library.abi.symbols {
        let leaked = leaks_standard && symbol.is_weak() && mangling::is_standard(&symbol.name);
        // Only its own class's VTT refers to a construction vtable.
        if leaked || is_linker_symbol(&symbol.name) || symbol.name.starts_with("_ZTC") {
            symbol.optionality = Some(Optionality::ToolchainArtifact);
        }
    }
}

pub fn mark(library: &mut Library, evidence: InlineEvidence) {
    mark_by_name(library);
    if !library.abi.symbols.iter().any(|symbol| symbol.name.starts_with("_Z")) {
        return;
    }
    mark_unusable_constructors(library, evidence.placements);
    if weak_symbols_were_chosen(library) {
        return;
    }
    let verdicts = judge_functions_and_variables(library, evidence);
    apply(library, verdicts);
    let verdicts = judge_generated_symbols(library, evidence);
    apply(library, verdicts);
}

/// Whether the library is a C++ runtime, whose `std` names are its own interface.
pub fn implements_standard_library(library: &Library) -> bool {
    let is_plain = |o: MangledParts| !o.is_template && !o.scope_is_template;
    library.abi.symbols.iter().any(|symbol| {
        !symbol.is_weak()
            && mangling::is_standard(&symbol.name)
            && mangling::parts_of(&symbol.name).is_some_and(is_plain)
    })
}

fn is_linker_symbol(name: &str) -> bool {
    name.starts_with('_')
        && matches!(
            name,
            "_init"
                | "_fini"
                | "_end"
                | "_edata"
                | "_etext"
                | "__end__"
                | "__bss_start"
                | "__bss_start__"
                | "__bss_end__"
                | "_bss_end__"
                | "__data_start"
                | "_fbss"
                | "_fdata"
                | "_ftext"
                | "_gp"
                | "__gnu_local_gp"
                | "_DYNAMIC"
                | "_GLOBAL_OFFSET_TABLE_"
                | "_PROCEDURE_LINKAGE_TABLE_"
                | "__TMC_END__"
                | "__gmon_start__"
                | "__exidx_start"
                | "__exidx_end"
                | "_SDA_BASE_"
                | "_SDA2_BASE_"
                | "__global_pointer$"
                | "__gnu_lto_v1"
                | "__gnu_lto_slim"
        )
}

fn is_vague(symbol: &Symbol) -> bool {
    symbol.is_weak() && !symbol.is_toolchain_artifact() && symbol.name.starts_with("_Z")
}

/// A wildcard sweeps weak copies into one node. In several, someone listed them as interface.
fn weak_symbols_were_chosen(library: &Library) -> bool {
    let functions = library.abi.symbols.iter().filter(|s| is_vague(s) && !s.is_data());
    let mut nodes = functions.filter(|s| !s.name.starts_with("_ZT")).filter_map(Symbol::node);
    nodes.next().is_some_and(|first| nodes.any(|node| node != first))
}

fn apply(library: &mut Library, verdicts: Vec<(usize, Optionality)>) {
    for (index, verdict) in verdicts {
        library.abi.symbols[index].optionality = Some(verdict);
    }
}

/// No complete object of an abstract class can exist. gcc emits its constructor; clang does not.
fn mark_unusable_constructors(library: &mut Library, placements: &[Placement]) {
    let vtables = library.abi.symbols.iter().zip(placements).filter(|(_, place)| place.is_abstract);
    let classes: Vec<_> = vtables.filter_map(|(s, _)| mangling::described_class(&s.name)).collect();
    let mut verdicts = Vec::new();
    for class in classes {
        let constructors = starting_with(library, &format!("_ZN{class}C1"));
        verdicts.extend(constructors.map(|index| (index, Optionality::ToolchainArtifact)));
    }
    apply(library, verdicts);
}

fn starting_with(library: &Library, prefix: &str) -> std::ops::Range<usize> {
    let start = library.abi.symbols.partition_point(|symbol| symbol.name.as_str() < prefix);
    start..start + library.abi.symbols[start..].partition_point(|s| s.name.starts_with(prefix))
}

fn judge_functions_and_variables(
    library: &Library,
    evidence: InlineEvidence,
) -> Vec<(usize, Optionality)> {
    let vague = || library.abi.symbols.iter().enumerate().filter(|(_, symbol)| is_vague(symbol));
    let outlined: Vec<(usize, &Symbol, MangledParts)> = vague()
        .filter_map(|(i, symbol)| Some((i, symbol, mangling::parts_of(&symbol.name)?)))
        .collect();

    // Compilers emit all variants of a constructor or destructor when one is used.
    let family = |symbol: &Symbol, outline: &MangledParts| {
        outline.variant_at.map(|at| mangling::with_variant(&symbol.name, at, '_'))
    };
    let used_families: FxHashSet<String> = outlined
        .iter()
        .filter(|(index, ..)| evidence.placements[*index].referenced)
        .filter_map(|(_, symbol, outline)| family(symbol, outline))
        .collect();
    let is_used = |index: usize, symbol: &Symbol, outline: &MangledParts| {
        evidence.placements[index].referenced
            || family(symbol, outline).is_some_and(|name| used_families.contains(&name))
    };
    let explicit_classes: FxHashSet<&str> = outlined
        .iter()
        .filter(|(_, _, outline)| outline.scope_is_template && !outline.is_template)
        .filter(|(index, symbol, outline)| !is_used(*index, symbol, outline))
        .map(|(_, _, outline)| outline.scope)
        .collect();

    let mut verdicts = Vec::new();
    for (index, symbol, outline) in &outlined {
        let explicit =
            match (outline.is_template, outline.scope_is_template) {
                (true, _) => !is_used(*index, symbol, outline),
                (false, true) => explicit_classes.contains(outline.scope),
                (false, false) => false,
            } || evidence.headers.is_some_and(|headers| headers.declare_instance(&symbol.name));
        match evidence.origins.get(*index).copied().flatten() {
            Some(Origin::Unreachable) if !explicit => {
                verdicts.push((*index, Optionality::ToolchainArtifact))
            }
            _ if explicit => {}
            Some(Origin::Header) => verdicts.push((*index, Optionality::ToolchainArtifact)),
            None => verdicts.push((*index, Optionality::MaybeInline)),
            Some(_) => {}
        }
    }
    // What lives inside an inline function is copied along with it.
    let is_local =
        |s: &Symbol| ["_ZZ", "_ZGVZ", "_ZTIZ", "_ZTSZ"].iter().any(|p| s.name.starts_with(p));
    verdicts.extend(
        vague().filter(|(_, s)| is_local(s)).map(|(i, _)| (i, Optionality::ToolchainArtifact)),
    );
    verdicts
}

/// Thunks and guards follow what they serve; vtables and type information follow their class.
fn judge_generated_symbols(
    library: &Library,
    evidence: InlineEvidence,
) -> Vec<(usize, Optionality)> {
    let unproven = if evidence.origins.is_empty() {
        Optionality::MaybeInline
    } else {
        Optionality::ToolchainArtifact
    };
    let has_lasting_member = |class: &str| {
        let members = ["_ZN", "_ZNK"].map(|p| starting_with(library, &format!("{p}{class}")));
        members.into_iter().flatten().any(|index| library.abi.symbols[index].optionality.is_none())
    };
    let has_unused_vtable = |class: &str| {
        let names = [format!("_ZTV{class}"), format!("_ZTVN{class}E")];
        let mut tables = names.iter().flat_map(|name| starting_with(library, name).take(1));
        tables.any(|index| !evidence.placements[index].referenced)
    };
    let judge = |symbol: &Symbol| {
        let guarded = symbol.name.strip_prefix("_ZGV").map(|rest| format!("_Z{rest}"));
        if let Some(owner) = mangling::thunk_target(&symbol.name).or(guarded) {
            return library
                .abi
                .versions_of(&owner)
                .first()
                .map_or(Some(unproven), |s| s.optionality);
        }
        let class = mangling::described_class(&symbol.name)?;
        (!has_lasting_member(class) && !has_unused_vtable(class)).then_some(unproven)
    };
    let vague = library.abi.symbols.iter().enumerate().filter(|(_, symbol)| is_vague(symbol));
    vague.filter_map(|(index, symbol)| Some((index, judge(symbol)?))).collect()
}
