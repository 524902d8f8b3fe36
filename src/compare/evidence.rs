//! What was compared and what was not, and the findings for evidence that was lost.

use std::collections::BTreeSet;

use super::losses::{is_local, local_names};
use super::matching::Matching;
use super::{Comparison, Finding, Rule, Sides};
use crate::model::{Body, InputKind, Kind, Library, Symbol, Version};
use crate::names::mangling::is_generated;
use crate::text::{list_truncated, pluralize};

pub fn describe(sides: &Sides, matching: &Matching, comparison: &mut Comparison) {
    describe_symbols(sides, comparison);
    describe_gaps(sides, matching, comparison);
    if sides.options.symbols_only {
        comparison.not_compared.push("no types: only symbols were asked for".to_owned());
    } else {
        describe_types(sides, matching, comparison);
    }
    if sides.old.abi.interface().next().is_none() && sides.old.abi.incomplete.is_none() {
        comparison.notes.push("OLD exports nothing, so nothing could break".to_owned());
    }
    for (label, side) in labelled(sides) {
        comparison.notes.extend(
            side.evidence
                .remarks
                .iter()
                .map(crate::report::remark)
                .map(|note| format!("{label}: {note}")),
        );
    }
}

pub fn private_types(names: BTreeSet<&str>) -> Option<String> {
    let names = Vec::from_iter(names);
    let number = pluralize(names.len(), "private type");
    (!names.is_empty())
        .then(|| format!("not the insides of {number}: {}", list_truncated(&names, 3)))
}

fn labelled<'a>(sides: &Sides<'a>) -> [(&'static str, &'a Library); 2] {
    [("OLD", sides.old), ("NEW", sides.new)]
}

fn describe_symbols(sides: &Sides, comparison: &mut Comparison) {
    // Whether a symbol has the fact, or `None` where it does not apply.
    type Knows = fn(&Symbol) -> Option<bool>;
    let facts: [(&str, Knows); 4] = [
        ("versions", |symbol| Some(symbol.version != Version::Unknown)),
        ("defaults", |symbol| symbol.node().map(|_| symbol.default_mark().is_some())),
        ("kinds", |symbol| Some(symbol.kind.is_some())),
        ("sizes", |symbol| {
            (symbol.is_data() || symbol.kind.is_none()).then_some(symbol.size.is_some())
        }),
    ];
    comparison.compared.push("names".to_owned());
    let mut lacking: Vec<(&str, Vec<&str>)> = Vec::new();
    for (fact, knows) in facts {
        let lacks = |side: &Library| {
            let mut answers = side.abi.symbols.iter().filter_map(knows).peekable();
            answers.peek().is_some() && answers.all(|known| !known)
        };
        match labelled(sides).into_iter().find(|(_, side)| lacks(side)) {
            None if fact == "defaults" => {}
            None => comparison.compared.push(fact.to_owned()),
            Some((label, _)) => match lacking.iter_mut().find(|(other, _)| *other == label) {
                Some((_, facts)) => facts.push(fact),
                None => lacking.push((label, vec![fact])),
            },
        }
    }
    let sentence = |(label, facts): (&str, Vec<&str>)| {
        format!("no {}: {label} does not give them", facts.join(", "))
    };
    comparison.not_compared.extend(lacking.into_iter().map(sentence));

    let is_gone = |symbol: &&Symbol| {
        symbol.is_toolchain_artifact() && sides.new.abi.versions_of(&symbol.name).is_empty()
    };
    let vanished: Vec<&str> =
        sides.old.abi.symbols.iter().filter(is_gone).map(|s| &*s.name).collect();
    if !vanished.is_empty()
        && sides.new.abi.incomplete.is_none()
        && sides.new.evidence.input != InputKind::Baseline
    {
        comparison.notes.push(format!(
            "NEW lacks {} that only the toolchain decides on, such as inline copies: {}",
            pluralize(vanished.len(), "symbol"),
            list_truncated(&vanished, 2)
        ));
    }
}

fn describe_gaps(sides: &Sides, matching: &Matching, comparison: &mut Comparison) {
    let unseen = &matching.unseen;
    match &sides.new.abi.incomplete {
        Some(why) if !unseen.is_empty() => {
            let message = format!(
                "could not be checked for {}: NEW is incomplete, as {why}",
                pluralize(unseen.len(), "export")
            );
            let mut finding = Finding::new(Rule::ListingIncomplete, &comparison.library, message);
            let locals = local_names(sides.new);
            let hidden: Vec<_> =
                unseen.iter().filter(|s| is_local(&locals, s)).map(|s| s.readable_name()).collect();
            if !hidden.is_empty() {
                let shown = list_truncated(&hidden, 20);
                finding.notes.push(format!(
                    "NEW shows {} of OLD as local: {shown}",
                    pluralize(hidden.len(), "export")
                ));
            }
            comparison.findings.push(finding.over(unseen.iter().copied()));
        }
        Some(why) => comparison.notes.push(format!("NEW has all of OLD's exports, although {why}")),
        None if unseen.is_empty() => {}
        None => comparison.not_compared.push(format!(
            "not {} that NEW's format leaves out",
            pluralize(unseen.len(), "export")
        )),
    }
    match &sides.old.abi.incomplete {
        Some(why) if sides.old.abi.symbols.is_empty() => {
            let message = format!("could not be checked: OLD shows no exports, as {why}");
            comparison.findings.push(Finding::new(
                Rule::ListingIncomplete,
                &comparison.library,
                message,
            ));
        }
        Some(why) => {
            let others = pluralize(matching.unproven_additions, "export");
            comparison
                .not_compared
                .push(format!("not what OLD leaves out, among it {others} of NEW: {why}"));
        }
        None => {}
    }
}

fn describe_types(sides: &Sides, matching: &Matching, comparison: &mut Comparison) {
    let library = &comparison.library;
    for (label, side) in labelled(sides) {
        let finding = |fault| {
            Finding::new(
                Rule::DebugInfoUnusable,
                library,
                format!("has no full types in {label}: {fault}"),
            )
        };
        comparison.findings.extend(side.evidence.debug_faults.iter().map(finding));
    }
    let typed: Vec<_> = matching.counterparts().filter(|(old, _)| old.ty.is_some()).collect();
    let lost: Vec<_> =
        typed.iter().filter(|(_, new)| new.ty.is_none() && !new.is_toolchain_artifact()).collect();
    let why = |side: &Library| {
        side.evidence
            .untyped_because
            .as_ref()
            .map(crate::report::no_types)
            .unwrap_or("has no types".to_owned())
    };
    // A listing never had types to lose; a binary or its baseline could have had them.
    if !lost.is_empty() && sides.new.evidence.input != InputKind::Listing {
        comparison.findings.extend(lost_types(sides, library, &lost, typed.len()));
    }

    let compared = typed.len() - lost.len();
    let untyped = labelled(sides).into_iter().rev().find(|(_, side)| !side.abi.has_types());
    if let Some((label, side)) = untyped.filter(|_| compared == 0) {
        let is_both = !sides.old.abi.has_types() && why(sides.old) == why(side) && label == "NEW";
        comparison.not_compared.push(format!(
            "no types: {} {}",
            if is_both { "each side" } else { label },
            why(side)
        ));
        if sides.old.evidence.input == InputKind::Baseline
            && !sides.old.abi.has_types()
            && sides.new.abi.has_types()
        {
            comparison.notes.push("NEW has types, which `symgate accept` would record".to_owned());
        }
        return;
    }
    let total = matching.counterparts().filter(|(old, _)| !is_generated(&old.name)).count();
    comparison.compared.push(format!("types of {compared} of {}", pluralize(total, "export")));
    let undefined = undefined_by_value(sides.old);
    if !undefined.is_empty() {
        comparison.not_compared.push(format!(
            "not the layout of {}, which OLD holds by value and does not describe",
            list_truncated(&undefined, 3)
        ));
    }
}

fn lost_types(
    sides: &Sides,
    library: &str,
    lost: &[&(&Symbol, &Symbol)],
    typed: usize,
) -> Option<Finding> {
    let symbols = || lost.iter().map(|(old, _)| *old);
    // An indirect function rarely has debug info of its own, however it is built.
    let by_build = lost.iter().filter(|(_, new)| new.kind != Some(Kind::Ifunc)).count();
    let amount = format!("{} of {}", lost.len(), pluralize(typed, "typed export"));
    if by_build * 10 <= typed {
        let finding =
            Finding::new(Rule::TypeNotCompared, library, format!("no longer describes {amount}"));
        let repair = "None is needed for functions that became indirect or moved to assembly; otherwise build their files with -g.";
        return Some(finding.over(symbols()).repair(repair).excused(sides.excuse_all(symbols())));
    }
    let cause = match sides.new.evidence.untyped_because.as_ref().map(crate::report::no_types) {
        _ if !sides.new.evidence.debug_faults.is_empty() => return None,
        Some(why) => why,
        None => "has files that were built without -g or with -g1".to_owned(),
    };
    Some(
        Finding::new(Rule::TypesLost, library, format!("lost the types of {amount}: NEW {cause}"))
            .over(symbols()),
    )
}

/// The library's own classes that matter by value and that the compiler only declared.
fn undefined_by_value(library: &Library) -> Vec<&str> {
    let types = &library.abi.types;
    let mut names = Vec::new();
    let mut note = |id, by_value: bool| {
        let definition: &crate::model::Definition = &types[id];
        if by_value && matches!(definition.body, Body::Opaque { .. }) && !definition.is_standard() {
            names.push(definition.name.as_str());
        }
    };
    let roots = library.abi.interface().filter_map(|symbol| symbol.ty.as_ref());
    roots.for_each(|root| root.for_each_named(true, &mut note));
    library
        .abi
        .reached_types()
        .into_iter()
        .for_each(|id| types[id].public_body().for_each_named(&mut note));
    names.sort_unstable();
    names.dedup();
    names
}
