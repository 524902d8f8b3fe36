//! What a library asks of the loader. What fails every program is a break, and what fails only
//! `dlopen` or some systems is a warning.

use rustc_hash::FxHashSet;

use super::matching::Matching;
use super::sides::Sides;
use crate::finding::change::{LibraryChange, LoaderChange};
use crate::finding::{Finding, Rule, Subject};
use crate::heuristics::import_sources::is_named_like_a_plugin;
use crate::heuristics::search_paths::lasting_entry;
use crate::model::{Abi, Kind, Loader, LoaderRules, Symbol};

pub(super) fn compare(
    sides: &Sides,
    matching: &Matching,
    out_of_reach: &[String],
    findings: &mut Vec<Finding>,
) {
    if let (Some(old), Some(new)) = (c_library(sides.old), c_library(sides.new))
        && old != new
    {
        let change = LoaderChange::CLibrary { old, new };
        findings.push(Finding::new(Rule::MachineAbiChanged, sides.new_library(), change));
    }
    let (Some(old), Some(new)) = (&sides.old.loader, &sides.new.loader) else { return };
    let mut changes = new_demands(old, new);
    if old.float_abi != new.float_abi {
        let change = LoaderChange::FloatAbi { old: old.float_abi, new: new.float_abi };
        changes.push((Rule::MachineAbiChanged, change));
    }
    if old.variant != new.variant {
        let change = LoaderChange::Variant { old: old.variant.clone(), new: new.variant.clone() };
        changes.push((Rule::MachineAbiChanged, change));
    }
    if new.program && !old.program {
        changes.push((Rule::BecameExecutable, LoaderChange::BecameProgram));
    }
    changes.extend(lost_search_path(old, new, out_of_reach));
    // An auxiliary library comes before the filter's own definitions too.
    let libraries = only_in(&only_in(&old.filters, &new.filters), &new.auxiliaries);
    if !libraries.is_empty() {
        changes.push((Rule::FilterLost, LoaderChange::FilterLost { libraries }));
    }
    let imports = only_in(&new.from_host, &old.from_host);
    if !imports.is_empty() {
        let rule =
            if has_a_host(sides, old) { Rule::HostSymbolNeeded } else { Rule::ImportUnresolved };
        changes.push((rule, LoaderChange::ImportsUndefined { imports }));
    }
    for (rule, change) in changes {
        findings.push(Finding::new(rule, sides.new_library(), change));
    }

    let was_needed: Vec<String> =
        sides.old.needed().map(str::to_owned).chain(old.filters.clone()).collect();
    for library in only_in(&new.filters, &was_needed) {
        let subject = Subject::library(&library);
        findings.push(Finding::new(
            Rule::RequirementRaised,
            subject,
            LibraryChange::DependencyAdded,
        ));
    }
    let needed: Vec<String> = sides.new.needed().map(str::to_owned).collect();
    findings.extend(only_in(&needed, &was_needed).iter().filter_map(|name| needed_by_path(name)));
    if new.symbolic && !old.symbolic {
        findings.push(became_symbolic(sides, matching));
    }
}

/// All that keeps one library from loading somewhere, or from working once it has.
pub fn lint(abi: &Abi) -> Vec<Finding> {
    let Some(loader) = &abi.loader else { return Vec::new() };
    let subject = Subject::library(abi.label());
    let mut changes = new_demands(&Loader::default(), loader);
    if !loader.from_host.is_empty() {
        let imports = loader.from_host.clone();
        changes.push((Rule::HostSymbolNeeded, LoaderChange::ImportsUndefined { imports }));
    }
    let mut findings = Vec::new();
    for (rule, change) in changes {
        findings.push(Finding::new(rule, subject.clone(), change));
    }
    findings.extend(abi.needed().filter_map(needed_by_path));
    let variables: Vec<&Symbol> = abi.interface().filter(|symbol| is_copied(symbol)).collect();
    if loader.symbolic && !variables.is_empty() {
        let finding = Finding::new(Rule::SymbolicVariables, subject, LoaderChange::Symbolic);
        findings.push(finding.with_symbols(variables));
    }
    findings
}

/// `None` if it needs neither.
fn c_library(abi: &Abi) -> Option<&'static str> {
    match abi.loader_rules() {
        LoaderRules::Musl => Some("musl"),
        LoaderRules::Glibc if abi.needed().any(|library| library == "libc.so.6") => Some("glibc"),
        LoaderRules::Glibc => None,
    }
}

fn lost_search_path(
    old: &Loader,
    new: &Loader,
    out_of_reach: &[String],
) -> Option<(Rule, LoaderChange)> {
    let entries = only_in(&old.search_path, &new.search_path);
    let libraries = out_of_reach.to_vec();
    let rule = if libraries.is_empty() { Rule::SearchPathLost } else { Rule::DependencyOutOfReach };
    if !entries.is_empty() {
        Some((rule, LoaderChange::SearchPathLost { entries, libraries }))
    } else if old.rpath && !new.rpath {
        Some((rule, LoaderChange::SearchPathNotInherited { libraries }))
    } else {
        None
    }
}

/// The linker records the path that it was given for a library without a soname.
fn needed_by_path(name: &str) -> Option<Finding> {
    if !name.contains('/') || lasting_entry(name).is_some() {
        return None;
    }
    Some(Finding::new(Rule::NeededByPath, Subject::library(name), LoaderChange::NeededByPath))
}

fn new_demands(old: &Loader, new: &Loader) -> Vec<(Rule, LoaderChange)> {
    let mut changes = Vec::new();
    if new.executable_stack && !old.executable_stack {
        changes.push((Rule::ExecutableStack, LoaderChange::ExecutableStack));
    }
    if new.static_tls && !old.static_tls {
        changes.push((Rule::StaticTls, LoaderChange::StaticTls));
    }
    if new.nodlopen && !old.nodlopen {
        changes.push((Rule::DlopenForbidden, LoaderChange::Nodlopen));
    }
    if let Some(level) = new.isa_level.filter(|&level| Some(level) > old.isa_level) {
        changes.push((Rule::IsaLevelRaised, LoaderChange::IsaLevel { level }));
    }
    if let Some(bytes) = new.page_size.filter(|&bytes| old.page_size.is_none_or(|old| bytes < old))
    {
        changes.push((Rule::PageSizeLowered, LoaderChange::PageSize { bytes }));
    }
    changes
}

/// A library that took symbols from the program before may take more, unless it has just lost one
/// of its own dependencies.
fn has_a_host(sides: &Sides, old: &Loader) -> bool {
    let needed: FxHashSet<&str> = sides.new.needed().collect();
    let keeps_dependencies = sides.old.needed().all(|library| needed.contains(library));
    is_named_like_a_plugin(sides.new) || (!old.from_host.is_empty() && keeps_dependencies)
}

fn only_in(items: &[String], others: &[String]) -> Vec<String> {
    let others: FxHashSet<&String> = others.iter().collect();
    items.iter().filter(|item| !others.contains(item)).cloned().collect()
}

/// A program that uses a variable has its own copy of it, which the library no longer looks at.
fn became_symbolic(sides: &Sides, matching: &Matching) -> Finding {
    let mut variables: Vec<&Symbol> = matching.bound.iter().map(|pair| pair.old).collect();
    variables.retain(|old| is_copied(old));
    let rule = if variables.is_empty() { Rule::LinkageChanged } else { Rule::BecameSymbolic };
    Finding::new(rule, sides.new_library(), LibraryChange::BecameSymbolic)
        .with_exemption(sides.exemption_of_all(&variables))
        .with_symbols(variables)
}

fn is_copied(symbol: &Symbol) -> bool {
    symbol.kind == Some(Kind::Object) && symbol.writable == Some(true)
}
