//! Turns recorded differences into findings: one for each changed export or type.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::Reach;
use super::{Change, Comparer, Harm, Pair, Root, Source, is_function, passing, worst};
use crate::compare::{Finding, Rule, Sides};
use crate::model::{Body, Type};
use crate::names::demangle::demangle;
use crate::names::without_version;

/// A longer path is shown by its two ends.
const PATH_STEPS: usize = 8;

pub fn findings(
    sides: &Sides,
    mut comparer: Comparer,
    roots: &[Root],
    of_roots: Vec<Vec<Change>>,
    findings: &mut Vec<Finding>,
) {
    let first = findings.len();
    for (&(old, new), changes) in roots.iter().zip(of_roots) {
        let broken =
            if is_function(old) { Rule::SignatureChanged } else { Rule::VariableTypeChanged };
        if let Some(finding) = finding(broken, &old.spelled(), changes) {
            let finding = Finding {
                node: old.shared_node().cloned(),
                location: new.location.clone(),
                ..finding
            };
            findings.push(finding.excused(sides.excuse(old)));
        }
    }

    let mut reach = Reach::new(comparer.pairs.len(), std::mem::take(&mut comparer.edges));
    let mut spelled: Vec<Option<Arc<str>>> = vec![None; roots.len()];
    let mut by_list: FxHashMap<*const [usize], Arc<[Arc<str>]>> = FxHashMap::default();
    let all_roots: Rc<[usize]> = (0..roots.len()).collect();
    let mut broken_pairs = FxHashSet::default();
    let mut reported: FxHashMap<_, usize> = FxHashMap::default();
    let mut twins: FxHashMap<usize, Vec<Arc<[Arc<str>]>>> = FxHashMap::default();
    for (index, pair) in comparer.pairs.iter().enumerate() {
        for mut finding in of_pair(sides, &comparer, pair) {
            let reaching = reach.roots(index).unwrap_or_else(|| {
                finding.notes.push(
                    "too many types changed to trace each, so all exports are listed".to_owned(),
                );
                all_roots.clone()
            });
            let name = |&root: &usize| {
                spelled[root].get_or_insert_with(|| roots[root].0.spelled().into()).clone()
            };
            let symbols = by_list.entry(Rc::as_ptr(&reaching));
            finding.symbols =
                symbols.or_insert_with(|| reaching.iter().map(name).collect()).clone();
            finding.path = path(&comparer, roots, index);
            // The way starts at an export that counts if there is one.
            if let (Source::Root(start), _) = pair.start {
                finding.excuse(sides.excuse(roots[start].0));
            }
            if finding.rule == Rule::TypeLayoutChanged && will_fail(sides, &finding) {
                broken_pairs.insert((pair.old, pair.new));
            }
            // Namesakes from several units may have changed in the same way.
            match reported.entry((finding.subject.clone(), finding.change(), finding.level)) {
                Entry::Occupied(twin) => {
                    twins.entry(*twin.get()).or_default().push(finding.symbols)
                }
                Entry::Vacant(place) => {
                    place.insert(findings.len());
                    findings.push(finding);
                }
            }
        }
    }
    for (twin, mut lists) in twins {
        lists.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let all: BTreeSet<_> =
            lists.iter().chain([&findings[twin].symbols]).flat_map(|list| list.iter()).collect();
        findings[twin].symbols = all.into_iter().cloned().collect();
    }
    let holds_broken_pair = |(old, new): &&Root| match (&old.ty, &new.ty) {
        (Some(Type::Named(was)), Some(Type::Named(is))) => broken_pairs.contains(&(*was, *is)),
        _ => false,
    };
    let holders = roots.iter().filter(holds_broken_pair).map(|(old, _)| old.spelled()).collect();
    absorb_size_changes(sides, findings, first, holders);
}

fn will_fail(sides: &Sides, finding: &Finding) -> bool {
    finding.level.fails() && !sides.options.relaxed_rules.contains(&finding.rule)
}

/// An object that changed size because its type or its class's vtable did is not a second cause.
fn absorb_size_changes(
    sides: &Sides,
    findings: &mut Vec<Finding>,
    first: usize,
    mut absorbed: FxHashSet<String>,
) {
    let mut vtables = FxHashSet::default();
    for finding in &findings[first..] {
        let stands_for_vtable = match finding.rule {
            Rule::VtableChanged => will_fail(sides, finding),
            // Only a program that constructs the class can hold a copy of its vtable.
            Rule::TypeExtended => sides.options.library_allocated.contains_type(&finding.subject),
            _ => false,
        };
        if stands_for_vtable {
            vtables.insert(finding.subject.replacen("struct", "vtable for", 1));
        } else if finding.rule == Rule::VariableTypeChanged && will_fail(sides, finding) {
            absorbed.insert(finding.subject.clone());
        }
    }
    findings.retain(|finding| {
        let name = without_version(&finding.subject);
        finding.rule != Rule::ObjectSizeChanged
            || !(absorbed.contains(&finding.subject)
                || demangle(name).is_some_and(|name| vtables.contains(&name)))
    });
}

fn finding(broken: Rule, subject: &str, changes: Vec<Change>) -> Option<Finding> {
    let (rule, message) = match (worst(&changes)?, broken) {
        (Harm::Respelled, _) => (Rule::TypeRespelled, "is spelled differently"),
        (Harm::Extended, _) => (Rule::TypeExtended, "was extended"),
        (Harm::Source, _) => (Rule::SourceChanged, "changed for source code only"),
        (Harm::Unverified, _) => (Rule::TypeNotCompared, "could not be compared in full"),
        (Harm::Padding, _) => (Rule::PaddingUsed, "uses its padding"),
        (_, Rule::SignatureChanged) => (broken, "changed signature"),
        (_, Rule::VariableTypeChanged) => (broken, "changed type"),
        (_, Rule::VtableChanged) => (broken, "changed its virtual functions"),
        (_, Rule::PassingChanged) => (broken, "is passed differently"),
        (_, Rule::EnumChanged) => (broken, "changed"),
        _ => (broken, "changed layout"),
    };
    let details = changes.into_iter().map(|change| change.text).collect();
    Some(Finding { details, ..Finding::new(rule, subject, message) })
}

fn of_pair(sides: &Sides, comparer: &Comparer, pair: &Pair) -> Vec<Finding> {
    let (old, new) = (&comparer.old.types[pair.old], &comparer.new.types[pair.new]);
    let (mut changes, mut of_vtable) = (pair.changes.clone(), pair.vtable_changes.clone());
    let mut passing = changed_passing(comparer, pair);
    if changes.is_empty() && of_vtable.is_empty() && passing.is_none() {
        return Vec::new();
    }
    let may_grow = !pair.is_held && sides.options.library_allocated.contains_type(&old.name);
    for change in changes.iter_mut().chain(&mut of_vtable) {
        if may_grow && matches!(change.harm, Harm::Growth | Harm::Padding) {
            change.harm = Harm::Extended;
        }
    }
    if is_system_storage(comparer, pair) {
        changes.iter_mut().for_each(|change| change.harm = change.harm.min(Harm::Source));
    }
    let is_broken = |changes: &[Change]| worst(changes) >= Some(Harm::Growth);
    // Each kind of break has its own rule, and lesser changes are listed with a break.
    let mut groups = Vec::new();
    let layout_rule =
        if matches!(old.body, Body::Enum(_)) { Rule::EnumChanged } else { Rule::TypeLayoutChanged };
    let rule =
        if passing.is_some() && !is_broken(&changes) { Rule::PassingChanged } else { layout_rule };
    changes.extend(passing.take());
    match (is_broken(&changes), is_broken(&of_vtable)) {
        (true, true) => groups.extend([(rule, changes), (Rule::VtableChanged, of_vtable)]),
        (false, true) => groups.push((Rule::VtableChanged, [of_vtable, changes].concat())),
        (_, false) => groups.push((rule, [changes, of_vtable].concat())),
    }

    let describe = |(rule, changes): (Rule, Vec<Change>)| {
        let only_grew = worst(&changes) == Some(Harm::Growth);
        let mut finding = finding(rule, &old.name, changes)?;
        finding.location = new.location.clone().or_else(|| old.location.clone());
        finding.shapes = pair.shapes.clone().filter(|_| rule != Rule::VtableChanged);
        if finding.level.fails() && !pair.is_held && !matches!(old.body, Body::Enum(_)) {
            let name = crate::yaml::scalar(old.bare_name());
            let mut repair = rule.describe().repair.to_owned();
            if rule != Rule::VtableChanged {
                repair += &format!(
                    "\nIf programs never look inside it, put `opaque: [{name}]` in symgate.yaml, or define it outside the public `headers`."
                );
            }
            if only_grew {
                repair += &format!(
                    "\nIf no program allocates it or derives from it, put `library-allocated: [{name}]` in symgate.yaml."
                );
            }
            finding.repair = Some(repair.into());
        }
        Some(finding)
    };
    groups.into_iter().filter_map(describe).collect()
}

/// The C library rearranges the insides of types such as `pthread_mutex_t`, which no other code
/// touches, and keeps their size.
fn is_system_storage(comparer: &Comparer, pair: &Pair) -> bool {
    let new = &comparer.new.types[pair.new];
    new.bare_name().starts_with("__")
        && !new.bare_name().contains("::")
        && new.location.as_ref().is_some_and(|place| {
            place.file.contains("/usr/include/") && place.file.contains("/bits/")
        })
        && comparer.old.size(&Type::Named(pair.old)) == comparer.new.size(&Type::Named(pair.new))
}

fn changed_passing(comparer: &Comparer, pair: &Pair) -> Option<Change> {
    let ways = [(pair.is_argument, false, "passed"), (pair.is_returned, true, "returned")];
    ways.into_iter().filter(|(is_used, ..)| *is_used).find_map(|(_, is_returned, verb)| {
        let was = passing::of(&comparer.old, &Type::Named(pair.old), is_returned)?;
        let is = passing::of(&comparer.new, &Type::Named(pair.new), is_returned)?;
        (was != is).then(|| Change::new(Harm::Break, format!("{verb} {was}, now {is}")))
    })
}

fn path(comparer: &Comparer, roots: &[Root], pair: usize) -> Vec<String> {
    let mut steps = vec![comparer.old.types[comparer.pairs[pair].old].name.clone()];
    let (mut source, mut through) = comparer.pairs[pair].parent;
    let labelled = |name: &str, through: &str| {
        if through.is_empty() { name.to_owned() } else { format!("{name} ({through})") }
    };
    loop {
        match source {
            Source::Root(root) => {
                steps.push(labelled(&roots[root].0.readable_name(), through));
                steps.reverse();
                return steps;
            }
            Source::Pair(parent) if steps.len() == PATH_STEPS => {
                steps.push("…".to_owned());
                (source, through) = comparer.pairs[parent].start;
            }
            Source::Pair(parent) => {
                steps.push(labelled(&comparer.old.types[comparer.pairs[parent].old].name, through));
                (source, through) = comparer.pairs[parent].parent;
            }
        }
    }
}
