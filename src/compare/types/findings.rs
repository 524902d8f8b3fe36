//! Turns recorded differences into findings: one for each changed export or type.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::causes::Explanations;
use super::context::Context;
use super::declared::{CallbackDifferences, Exposure, split_off_constants};
use super::definition::PairDifferences;
use super::passing::{self, Exchange};
use super::queue::{Owner, PairId, TypePair};
use super::reach::{Reach, path_to};
use crate::compare::constants::Constants;
use crate::compare::matching::SymbolPair;
use crate::compare::sides::Sides;
use crate::finding::change::{Difference, DifferenceKind, Impact, TypeChange, worst_impact};
use crate::finding::{Finding, Level, Note, Repair, Rule, Subject, SymbolName};
use crate::heuristics::size_prefixes::starts_with_its_size;
use crate::model::{Body, Definition, Type, TypeId};

/// What the walk found.
pub struct Results<'a> {
    /// By root.
    pub of_roots: Vec<Vec<Difference>>,
    /// By pair.
    pub of_pairs: Vec<PairDifferences>,
    pub of_callbacks: Vec<CallbackDifferences<'a>>,
}

pub fn report(
    sides: &Sides,
    context: &Context,
    roots: &[SymbolPair],
    results: Results,
    findings: &mut Vec<Finding>,
) -> Explanations {
    let mut explanations = Explanations::default();
    for (&root, differences) in roots.iter().zip(results.of_roots) {
        if let Some(finding) = export_finding(context, root, differences) {
            let finding = finding.with_exemption(sides.exemption(root.old));
            explanations.note_export_finding(&finding);
            findings.push(finding);
        }
    }

    findings.extend(results.of_callbacks.into_iter().filter_map(callback_finding));

    let new_constants = Constants::of(sides.new);
    let exposure = Exposure::of(sides.old);
    let exchange = Exchange::default();
    let mut reach = Reach::new(roots, results.of_pairs.len(), &context.queue.mentions);
    let resized = resized_types(context, &results.of_pairs);
    let mut distinct = DistinctFindings::default();
    for (index, mut differences) in results.of_pairs.into_iter().enumerate() {
        let id = PairId(index);
        let pair = &context.queue[id];
        findings.extend(split_off_constants(
            context,
            pair,
            &new_constants,
            &mut differences.in_layout,
        ));
        exposure.lower_impacts(context, pair, &mut differences);
        exchange.lower_impacts(context, pair, &mut differences.in_layout);
        for mut finding in type_findings(context, pair, differences) {
            match reach.exports_reaching(id) {
                Some(exports) => finding.symbols = exports,
                None => {
                    finding.symbols = reach.all_exports();
                    finding.notes.push(Note::AllExportsListed);
                }
            }
            if finding.rule == Rule::TypeLayoutChanged
                && let Some(part) = resized_part(context, pair, &resized)
            {
                finding.notes.push(Note::HoldsResizedType { name: part.name.clone() });
                finding.repair = None;
            }
            finding.path = path_to(context, roots, id);
            // The way starts at an export that counts if there is one.
            if let Owner::Root(start) = pair.start.owner {
                finding = finding.with_exemption(sides.exemption(roots[start.0].old));
            }
            explanations.note_type_finding(&finding, pair, context.old.definition(pair.old));
            distinct.add(finding);
        }
    }
    findings.extend(distinct.into_findings());
    explanations
}

/// Those of OLD.
fn resized_types(context: &Context, of_pairs: &[PairDifferences]) -> FxHashSet<TypeId> {
    let mut resized = FxHashSet::default();
    for (pair, found) in context.queue.pairs().iter().zip(of_pairs) {
        if found.in_layout.iter().any(|found| matches!(found.kind, DifferenceKind::Size { .. })) {
            resized.insert(pair.old);
        }
    }
    resized
}

/// The first base or member that has one of those types.
fn resized_part<'a>(
    context: &Context<'a>,
    pair: &TypePair,
    resized: &FxHashSet<TypeId>,
) -> Option<&'a Definition> {
    let record = context.old.abi.types.record(&Type::Named(pair.old))?;
    for part in record.subobjects() {
        if let Type::Named(id) = part.without_arrays()
            && resized.contains(id)
        {
            return Some(context.old.definition(*id));
        }
    }
    None
}

/// The rule for differences whose worst is `impact`. Each kind of break has a rule of its own.
fn rule_for(impact: Impact, breaking_rule: Rule) -> Rule {
    match impact {
        Impact::Respelled => Rule::TypeRespelled,
        Impact::Extended => Rule::TypeExtended,
        Impact::Source => Rule::SourceChanged,
        Impact::Unverified => Rule::TypeNotCompared,
        Impact::Reserved => Rule::ReservedMemberChanged,
        Impact::EndMarker => Rule::EndMarkerMoved,
        Impact::SpecialMember => Rule::SpecialMemberChanged,
        Impact::Noreturn => Rule::NoreturnLost,
        Impact::Padding => Rule::PaddingUsed,
        Impact::Extension => Rule::ExtensionUncertain,
        Impact::Growth | Impact::Break => breaking_rule,
    }
}

fn export_finding(
    context: &Context,
    root: SymbolPair,
    differences: Vec<Difference>,
) -> Option<Finding> {
    let breaking_rule = match root.old.ty {
        Some(Type::Function(_)) => Rule::SignatureChanged,
        _ => Rule::VariableTypeChanged,
    };
    let rule = rule_for(worst_impact(&differences)?, breaking_rule);
    let repair = if rule == Rule::SignatureChanged {
        flags_repair(context, root, &differences)
    } else {
        None
    };
    let finding = Finding::of_symbol(rule, root.old, TypeChange { differences });
    Some(Finding { location: root.new.location.clone(), repair, ..finding })
}

/// A flag shows in a signature, or in a built-in type that keeps its name and changes its format.
fn flags_repair(context: &Context, root: SymbolPair, differences: &[Difference]) -> Option<Repair> {
    let (Some(Type::Function(old)), Some(Type::Function(new))) = (&root.old.ty, &root.new.ty)
    else {
        return None;
    };
    let is_same_source = differences.iter().all(|difference| match &difference.kind {
        DifferenceKind::Retyped { old, new, .. } => old == new && !old.contains("fn("),
        DifferenceKind::ValueMoved { .. } => true,
        DifferenceKind::CallingConvention { .. } => old.convention == new.convention,
        _ => false,
    });
    let (old, new) = context.call_flags(old, new);
    let (mut old, mut new) = (old.words(), new.words());
    let common: Vec<String> = old.extract_if(.., |word| new.contains(word)).collect();
    new.retain(|word| !common.contains(word));
    if is_same_source { Some(Repair::RestoreFlags { old, new }) } else { None }
}

fn callback_finding(
    CallbackDifferences { new, differences }: CallbackDifferences,
) -> Option<Finding> {
    let rule = rule_for(worst_impact(&differences)?, Rule::SignatureChanged);
    let finding = Finding::new(rule, Subject::of_callback(new), TypeChange { differences });
    Some(Finding { location: new.location.clone(), ..finding })
}

/// One finding, or two if both the layout and the vtable break. Lesser differences are listed
/// with a break.
fn type_findings(context: &Context, pair: &TypePair, mut found: PairDifferences) -> Vec<Finding> {
    lower_impacts(context, pair, &mut found);
    let PairDifferences { mut in_layout, in_vtable, layouts } = found;
    // A broken layout says enough, and waivers store its key without these.
    if in_layout.iter().any(|found| found.impact >= Impact::Growth && !is_of_copying(found)) {
        in_layout.retain(|found| !is_of_copying(found));
    }
    let is_enum = matches!(context.old.definition(pair.old).body, Body::Enum(_));
    let mut layout_rule = if is_enum { Rule::EnumChanged } else { Rule::TypeLayoutChanged };
    if let Some(passing) = passing::difference(context, pair, breaks(&in_layout)) {
        if !breaks(&in_layout) {
            layout_rule = Rule::PassingChanged;
        }
        in_layout.retain(|difference| difference.kind != DifferenceKind::NoLongerTrivial);
        in_layout.push(Difference::new(Impact::Break, passing));
    }

    let mut findings = Vec::new();
    if breaks(&in_vtable) && !breaks(&in_layout) {
        findings.extend(type_finding(
            context,
            pair,
            Rule::VtableChanged,
            [in_vtable, in_layout].concat(),
        ));
        return findings;
    }
    let mut vtable_finding = None;
    if breaks(&in_vtable) {
        vtable_finding = type_finding(context, pair, Rule::VtableChanged, in_vtable);
    } else {
        in_layout.extend(in_vtable);
    }
    if let Some(finding) = type_finding(context, pair, layout_rule, in_layout) {
        findings.push(Finding { layouts, ..finding });
    }
    findings.extend(vtable_finding);
    findings
}

fn breaks(differences: &[Difference]) -> bool {
    worst_impact(differences) >= Some(Impact::Growth)
}

fn is_of_copying(difference: &Difference) -> bool {
    matches!(
        difference.kind,
        DifferenceKind::TailNoLongerReusable | DifferenceKind::NoLongerTrivial
    )
}

/// Takes into account how the type is used, which is known only once the walk has ended.
fn lower_impacts(context: &Context, pair: &TypePair, found: &mut PairDifferences) {
    if context.old.definition(pair.old).library_allocated && !pair.is_held {
        for difference in found.in_layout.iter_mut().chain(&mut found.in_vtable) {
            if matches!(difference.impact, Impact::Growth | Impact::Padding | Impact::SpecialMember)
            {
                difference.impact = Impact::Extended;
            }
        }
    }
    // Its size cannot tell the library of a member in what was padding, or of a new alignment.
    if context.old.definition(pair.old).is_size_prefixed && !pair.is_held {
        for difference in &mut found.in_layout {
            let is_at_end = matches!(
                difference.kind,
                DifferenceKind::Size { .. } | DifferenceKind::MemberAdded { space: None, .. }
            );
            if is_at_end && difference.impact == Impact::Growth {
                difference.impact = Impact::Extended;
            }
        }
    }
    if context.old.definition(pair.old).has_only_the_librarys_vtable() {
        for difference in &mut found.in_vtable {
            if matches!(difference.kind, DifferenceKind::VirtualAdded { .. }) {
                difference.impact = Impact::Extended;
            }
        }
    }
}

fn type_finding(
    context: &Context,
    pair: &TypePair,
    breaking_rule: Rule,
    differences: Vec<Difference>,
) -> Option<Finding> {
    let old = context.old.definition(pair.old);
    let new = context.new.definition(pair.new);
    let impact = worst_impact(&differences)?;
    let rule = rule_for(impact, breaking_rule);
    let mut finding = Finding::new(rule, Subject::of_type(old), TypeChange { differences });
    finding.location = new.location.clone().or_else(|| old.location.clone());
    // A struct that programs only point to may be one that they never look inside or allocate.
    if finding.level.fails() && !pair.is_held && !matches!(old.body, Body::Enum(_)) {
        finding.repair = Some(Repair::DeclareType {
            opaque: rule != Rule::VtableChanged,
            library_allocated: impact == Impact::Growth,
            size_prefixed: impact == Impact::Growth
                && !old.is_size_prefixed
                && starts_with_its_size(old),
        });
    }
    Some(finding)
}

/// Types of one name from several units may have changed in the same way, and are one finding.
#[derive(Default)]
struct DistinctFindings {
    entries: Vec<MergedFinding>,
    /// Indexes into `entries`.
    indexes: FxHashMap<FindingKey, usize>,
}

#[derive(PartialEq, Eq, Hash)]
struct FindingKey {
    subject: String,
    change: String,
    level: Level,
}

struct MergedFinding {
    finding: Finding,
    /// The exports that reach each of its duplicates.
    more_exports: Vec<Arc<[SymbolName]>>,
}

impl DistinctFindings {
    fn add(&mut self, finding: Finding) {
        let key = FindingKey {
            subject: finding.subject.key().to_owned(),
            change: finding.change.key(),
            level: finding.level,
        };
        match self.indexes.get(&key) {
            Some(&index) => self.entries[index].more_exports.push(finding.symbols),
            None => {
                self.indexes.insert(key, self.entries.len());
                self.entries.push(MergedFinding { finding, more_exports: Vec::new() });
            }
        }
    }

    fn into_findings(self) -> impl Iterator<Item = Finding> {
        self.entries.into_iter().map(MergedFinding::into_finding)
    }
}

impl MergedFinding {
    fn into_finding(mut self) -> Finding {
        if self.more_exports.is_empty() {
            return self.finding;
        }
        // Types in one cycle share one list.
        self.more_exports.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let mut exports: BTreeSet<&SymbolName> = self.finding.symbols.iter().collect();
        for list in &self.more_exports {
            exports.extend(list.iter());
        }
        self.finding.symbols = exports.into_iter().cloned().collect();
        self.finding
    }
}
