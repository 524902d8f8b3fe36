//! What to do about a finding, in words: hints, repairs, and the next release.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::demangled;
use crate::finding::{Finding, NewNode, Note, Repair, Verdict};
use crate::release::advice::{Advice, Bump};
use crate::text::{list_truncated, pluralize};
use crate::yaml::scalar;

/// The most names that a suggested node spells out.
const NAMES_IN_NEW_NODE: usize = 30;

pub fn note(note: &Note, finding: &Finding) -> String {
    match note {
        Note::StillLocal => "it is still defined, but as a local symbol".to_owned(),
        Note::ListedAsLocal { symbols } => {
            let names: Vec<String> =
                symbols.iter().map(|symbol| demangled(symbol.name())).collect();
            let exports = pluralize(names.len(), "export");
            format!("NEW shows {exports} of OLD as local: {}", list_truncated(&names, 20))
        }
        Note::MaybeRenamed { new_name } => {
            format!("it may have been renamed to {}", demangled(new_name))
        }
        Note::MaybeInUnreadDependency { libraries } => {
            let libraries = list_truncated(libraries, 3);
            format!("if it moved to {libraries}, pass that library's folder with --lib-dir")
        }
        Note::ExportedUnderOtherVersion { symbols } => {
            format!("{symbols} of them are exported under another version")
        }
        Note::MovedWithinSet { from, to } => {
            format!(
                "it moved to {to}, which {from} does not need, or which gives it another version"
            )
        }
        Note::SymbolsMovedWithinSet { to } => format!("symbols of it moved to {to}"),
        Note::AllExportsListed => {
            "too many types changed to trace each, so all exports are listed".to_owned()
        }
        Note::HoldsResizedType { name } => format!("it holds {name}, whose size changed"),
        Note::AddedUndeclared => "no header under `api` declares it".to_owned(),
        Note::DefinedButHidden => "it is defined, but static or hidden".to_owned(),
        Note::InLibraries { libraries } => {
            format!("in {} libraries: {}", libraries.len(), list_truncated(libraries, 5))
        }
        Note::DidYouMean { name } => format!("did you mean {name}?"),
        Note::SuppressionLacksSizeChange { place } => {
            format!("the section at {place} would cover this with `has_size_change = yes`")
        }
        Note::WaiverIsForOtherChange => format!(
            "its waiver does not cover this change; for that it needs `change: {}`",
            scalar(&finding.change.key())
        ),
        Note::OtherChangeAccepted => "the baseline accepts another change to it; \
             restore the baseline from the base, and accept again"
            .to_owned(),
        Note::MergedAfterRelease => {
            "the baseline has it so, as after a merge with a branch that released the node"
                .to_owned()
        }
        Note::SonameHasShipped => {
            "that soname has shipped, so it announces nothing, and the breaks \
             that were accepted since it was given up count again; `accept` needs --reason"
                .to_owned()
        }
        Note::ShippedInTag { tag } => {
            format!("the baseline lacks it, but the tag {tag} has shipped it")
        }
        Note::DiffShowsHow => "`symgate check --format diff` shows how".to_owned(),
    }
}

/// The finding's own repair, or else its rule's. Lines after the first may be code.
pub fn repair(finding: &Finding) -> Cow<'static, str> {
    let Some(repair) = &finding.repair else {
        return finding.rule.describe().repair.into();
    };
    let name = finding.subject.bare_name();
    Cow::Owned(match repair {
        Repair::ExportAgain { node } => {
            let place = match node {
                Some(node) => format!("in {node}"),
                None => "if there is a version script".to_owned(),
            };
            format!(
                "Export it again: give it default visibility, and list it under `global:` {place}."
            )
        }
        Repair::MoveBack { old_node, new_node } => {
            format!("In the version script, move it from {new_node} back to {old_node}.")
        }
        Repair::KeepBothVersions { old_node, new_node } => format!(
            "List it in {old_node} again. To keep both versions, list it in both nodes, define \
             {name}_old and {name}_new in its place, and write:\n\
             __asm__(\".symver {name}_old, {name}@{old_node}\");\n\
             __asm__(\".symver {name}_new, {name}@@{new_node}\");"
        ),
        Repair::GiveDefaultVersion => {
            "Give it a default version (@@), or a version in the first node.".to_owned()
        }
        Repair::RestoreChecksum => {
            "Undo the change to its type, or to a type that it reaches; or rebuild the modules."
                .to_owned()
        }
        Repair::AnnounceOrGiveReason => {
            "Give the library a new soname, or run `symgate accept --reason TEXT`.".to_owned()
        }
        Repair::Alias { new_name, node } => {
            let listed =
                node.as_ref().map(|node| format!(", listed in {node}")).unwrap_or_default();
            format!(
                "If so, keep the old name as an alias{listed}:\n\
                 extern __typeof__({new_name}) {name} __attribute__((alias(\"{new_name}\")));"
            )
        }
        Repair::RenameNodeBack { new_node } => {
            format!("In the version script, rename {new_node} back to {name}.")
        }
        Repair::MoveToNewNode(node) => format!(
            "In the version script, move it to a node that has not shipped:\n{}",
            node_block(node)
        ),
        Repair::RestoreFlags { old, new } => {
            let mut text =
                "The compiler's flags have changed how it is called: build with OLD's.".to_owned();
            for (side, words) in [("OLD", old), ("NEW", new)] {
                if !words.is_empty() {
                    text += &format!(" Only {side} has {}.", words.join(" and "));
                }
            }
            text
        }
        Repair::BuildWithDebugInfo => "None is needed for functions that became indirect or moved \
             to assembly; otherwise build their files with -g."
            .to_owned(),
        Repair::DeclareType { opaque, library_allocated, size_prefixed } => {
            let name = scalar(name);
            let mut text = finding.rule.describe().repair.to_owned();
            if *size_prefixed {
                text += &format!(
                    "\nIf the library reads only as much of it as its first member allows, \
                     put `size-prefixed: [{name}]` in symgate.yaml."
                );
            }
            if *opaque {
                text += &format!(
                    "\nIf programs only hold pointers to it, and never allocate it or look inside, \
                     put `opaque: [{name}]` in symgate.yaml, \
                     or define it outside the public headers."
                );
            }
            if *library_allocated {
                text += &format!(
                    "\nIf no program allocates it or derives from it, \
                     put `library-allocated: [{name}]` in symgate.yaml."
                );
            }
            text
        }
    })
}

fn node_block(node: &NewNode) -> String {
    let mut block = format!("{} {{\n  global:\n", node.name);
    for name in node.symbols.iter().take(NAMES_IN_NEW_NODE) {
        block += &format!("    {name};\n");
    }
    if node.symbols.len() > NAMES_IN_NEW_NODE {
        block += "    /* and the others */\n";
    }
    match &node.parent {
        Some(parent) => block + &format!("}} {parent};"),
        None => block + "};",
    }
}

/// The first few of the different repairs of some findings. One that another only adds to is
/// left out.
pub fn repairs(findings: &[Finding], shown: usize) -> Vec<String> {
    let mut first_position = BTreeMap::new();
    for (position, finding) in findings.iter().flat_map(Finding::with_repeats).enumerate() {
        first_position.entry(repair(finding)).or_insert(position);
    }
    // In the order of their texts, one that adds to another comes right after it.
    let mut by_position = BTreeMap::new();
    let mut sorted = first_position.into_iter().peekable();
    while let Some((text, position)) = sorted.next() {
        if !sorted.peek().is_some_and(|(next, _)| next.starts_with(&*text)) {
            by_position.insert(position, text.into_owned());
        }
    }
    by_position.into_values().take(shown).collect()
}

pub fn next_release(advice: &Advice) -> String {
    let bump = advice.bump.name();
    match &advice.next_version {
        Some(version) => format!("{version} or later ({bump})"),
        None => format!("a {bump} release"),
    }
}

pub fn next_step(advice: &Advice, verdict: Verdict) -> String {
    let release = next_release(advice);
    let is_major = advice.bump == Bump::Major;
    let release = match verdict {
        Verdict::Breaking if is_major => release,
        Verdict::Breaking | Verdict::Violation => format!("once what fails is mended, {release}"),
        _ if is_major => format!("{release}, for the breaks that were let pass"),
        _ => release,
    };
    let soname = if advice.soname_must_change {
        "the soname must change"
    } else if is_major {
        "no further change of soname is needed"
    } else {
        "the soname can stay"
    };
    let mut text = format!("{release}; {soname}; libtool {}", advice.libtool);
    if let Some((last, others)) = advice.next_nodes.split_last() {
        let others = if others.is_empty() { String::new() } else { others.join(", ") + " or " };
        text += &format!("; new symbols go in {others}{last}");
    }
    text
}
