//! What the compiled headers declare beside the exports, and how much of that could be compared.
//! The insides of their types are for `types`.

use rustc_hash::FxHashSet;

use super::constants::{self, Constants, enumerators_of};
use super::sides::Sides;
use crate::finding::change::{ApiChange, LostEvidence};
use crate::finding::{Compared, Comparison, Finding, Gap, Observation, Rule, Side, Subject};
use crate::heuristics::bounds::{EnumValues, Family};
use crate::model::{Abi, Api, HeaderEvidence, InputKind, Symbol, TypeId, UnreadHeader};
use crate::names::file_name;

/// The coverage has the errors of all headers, and a report spells out this many for each side.
const ERRORS_SHOWN: usize = 3;

/// `paired` are the types of OLD that were compared with one of NEW.
pub fn compare(sides: &Sides, paired: &FxHashSet<TypeId>, comparison: &mut Comparison) {
    match (&sides.old.api, &sides.new.api) {
        (Some(old), Some(new)) => {
            let mut findings = compare_constants(sides, old, new, paired);
            compare_declarations(sides, paired, &mut findings);
            set_aside_unread(sides, &mut findings);
            comparison.findings.append(&mut findings);
            let types = sides.old.types.declared().count() + old.callbacks.len();
            let constants = old.constants.len();
            comparison.coverage.compared.push(Compared::Headers { types, constants });
        }
        // A listing never had headers to lose.
        (Some(_), None) if sides.new_evidence.input != InputKind::Listing => {
            comparison.findings.push(sides.lost_evidence(Rule::ApiLost, LostEvidence::ApiNotGiven));
        }
        (Some(_), None) => comparison.coverage.gaps.push(Gap::NoApi { side: Side::New }),
        (None, Some(_)) => comparison.coverage.gaps.push(Gap::NoApi { side: Side::Old }),
        (None, None) => {}
    }
}

fn compare_constants(
    sides: &Sides,
    old: &Api,
    new: &Api,
    paired: &FxHashSet<TypeId>,
) -> Vec<Finding> {
    let in_old = Constants::of(sides.old);
    let in_new = Constants::of(sides.new);
    let mut findings = in_new.compare_all(&old.constants);
    // The values of an enum that is gone may live on in another, or as macros.
    for id in sides.old.types.ids() {
        if sides.old.types[id].in_headers && !paired.contains(&id) {
            let enumerators = enumerators_of(&sides.old.types[id]);
            let values = EnumValues::of(&sides.old.types[id]);
            let family = Family::Enum(&values);
            findings.extend(enumerators.iter().filter_map(|old| in_new.compare(old, &family)));
        }
    }
    let added = new.constants.iter().filter(|constant| !in_old.contains(&constant.name));
    findings.extend(added.map(constants::added));
    findings
}

fn compare_declarations(sides: &Sides, paired: &FxHashSet<TypeId>, findings: &mut Vec<Finding>) {
    let mut old = declared_subjects(sides.old);
    let mut new = declared_subjects(sides.new);
    let old_names: FxHashSet<String> = old.iter().map(|subject| subject.key().to_owned()).collect();
    let mut kept: FxHashSet<String> = new.iter().map(|subject| subject.key().to_owned()).collect();
    kept.extend(paired.iter().map(|&id| sides.old.types[id].name.clone()));

    old.retain(|subject| !kept.contains(subject.key()));
    for subject in old {
        findings.push(Finding::new(
            Rule::DeclarationRemoved,
            subject,
            ApiChange::DeclarationRemoved,
        ));
    }
    new.retain(|subject| !old_names.contains(subject.key()));
    for subject in new {
        findings.push(Finding::new(Rule::DeclarationAdded, subject, ApiChange::DeclarationAdded));
    }
}

fn declared_subjects(abi: &Abi) -> Vec<Subject> {
    let mut subjects: Vec<Subject> =
        abi.types.declared().map(|id| Subject::of_type(&abi.types[id])).collect();
    subjects.extend(abi.callbacks().map(Subject::of_callback));
    subjects
}

/// What a header that no longer compiles mentions may well be there still, and changed.
fn set_aside_unread(sides: &Sides, findings: &mut Vec<Finding>) {
    let Some(evidence) = &sides.new_evidence.headers else { return };
    let mut names = untyped_exports(sides, evidence);
    // If it mentions one, the rest may be in headers that only it includes.
    if findings.iter().any(|finding| is_removal(finding) && is_mentioned(finding, evidence)) {
        let removals = findings.extract_if(.., |finding| is_removal(finding));
        names.extend(removals.map(|finding| finding.subject.key().to_owned()));
    }
    if names.is_empty() {
        return;
    }
    names.sort();
    findings.push(sides.lost_evidence(Rule::ApiLost, LostEvidence::DeclarationsUnread { names }));
}

/// The exports that have lost their types, and that such a header mentions.
fn untyped_exports(sides: &Sides, evidence: &HeaderEvidence) -> Vec<String> {
    let mut names = Vec::new();
    for new in sides.new.interface().filter(|new| new.ty.is_none()) {
        if sides.old.symbol(new.key()).is_some_and(|old| old.ty.is_some())
            && new.source_path().last().is_some_and(|name| evidence.unread_words.contains(name))
        {
            names.push(new.spelled());
        }
    }
    names
}

fn is_removal(finding: &Finding) -> bool {
    matches!(finding.rule, Rule::ConstantRemoved | Rule::DeclarationRemoved)
}

fn is_mentioned(finding: &Finding, evidence: &HeaderEvidence) -> bool {
    let name = finding.subject.bare_name().rsplit("::").next().unwrap_or_default();
    evidence.unread_words.contains(name)
}

/// Says which headers and constants were left out, on either side.
pub fn describe_gaps(sides: &Sides, comparison: &mut Comparison) {
    let gaps = &mut comparison.coverage.gaps;
    let internal = sides.old.interface().filter(|symbol| symbol.internal.is_some());
    let exports: Vec<String> = internal.map(Symbol::spelled).collect();
    if !exports.is_empty() {
        gaps.push(Gap::InternalExports { exports });
    }
    for side in [Side::Old, Side::New] {
        let Some(evidence) = &sides.evidence(side).headers else { continue };
        if !evidence.unread.is_empty() {
            gaps.push(Gap::UnreadHeaders { side, headers: evidence.unread.clone() });
        }
        let unread = evidence
            .unread
            .iter()
            .filter(|header| side == Side::New || !fails_in_new_too(sides, header));
        for header in unread.take(ERRORS_SHOWN).cloned() {
            comparison.observations.push(Observation::HeaderNotRead { side, header });
        }
        if evidence.read == 0 {
            let change = LostEvidence::NoHeaderCompiles { side };
            comparison.findings.push(sides.lost_evidence(Rule::ApiLost, change));
        }
    }
    // These are much the same on both sides.
    let Some(evidence) =
        sides.new_evidence.headers.as_ref().or(sides.old_evidence.headers.as_ref())
    else {
        return;
    };
    if !evidence.taken_for_private.is_empty() {
        gaps.push(Gap::PrivateHeaders { headers: evidence.taken_for_private.clone() });
    }
    if !evidence.of_other_libraries.is_empty() {
        gaps.push(Gap::OtherLibrariesHeaders { headers: evidence.of_other_libraries.clone() });
    }
    if !evidence.constants_left_out.is_empty() {
        gaps.push(Gap::BuildConstants { constants: evidence.constants_left_out.clone() });
    }
}

fn fails_in_new_too(sides: &Sides, old: &UnreadHeader) -> bool {
    let mut in_new = sides.new_evidence.headers.iter().flat_map(|evidence| &evidence.unread);
    in_new.any(|new| file_name(&new.header) == file_name(&old.header))
}
