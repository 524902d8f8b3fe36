//! What the symbol table says about an export that both sides have.

use super::matching::Matching;
use super::{Finding, Rule, Sides};
use crate::model::{Binding, Kind, Omission, Symbol, Version, Visibility};
use crate::text::pluralize;

pub fn compare(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) {
    let has_exact_kinds =
        [sides.old, sides.new].iter().all(|side| !side.abi.omits.contains(&Omission::ExactKinds));
    let moved = matching.moved.iter().map(|moved| (moved.old, moved.new));
    for (old, new) in matching.counterparts().chain(moved) {
        let changes = match kind(old, new, has_exact_kinds) {
            // Once the kind is another, the rest follows from that.
            Some(change) if change.0 == Rule::KindChanged => [Some(change), None, None, None, None],
            other => [
                other,
                size(old, new),
                visibility(old, new),
                writability(old, new),
                linkage(old, new),
            ],
        };
        for (rule, message, detail) in changes.into_iter().flatten() {
            let finding =
                Finding { location: new.location.clone(), ..Finding::about(rule, old, message) };
            findings.push(
                Finding { details: detail.into_iter().collect(), ..finding }
                    .excused(sides.excuse(old)),
            );
        }
    }
    for &(old, new) in &matching.bound {
        findings.extend(version(sides, old, new).map(|finding| finding.excused(sides.excuse(old))));
    }
    findings.extend(ordinals(sides, matching));
}

/// A rule, a message, and the exact change if the message does not settle it.
type Change = Option<(Rule, String, Option<String>)>;

fn known_and_different<T: PartialEq>(old: Option<T>, new: Option<T>) -> Option<(T, T)> {
    old.zip(new).filter(|(old, new)| old != new)
}

fn kind(old: &Symbol, new: &Symbol, has_exact_kinds: bool) -> Change {
    let (was, is) = known_and_different(old.kind, new.kind)?;
    let is_label = [was, is].contains(&Kind::Notype) && ![was, is].contains(&Kind::Tls);
    let rule = if is_label || (was.is_code() && is.is_code()) {
        Rule::LinkageChanged
    } else {
        Rule::KindChanged
    };
    let is_certain =
        has_exact_kinds || (rule == Rule::KindChanged && was.is_code() != is.is_code());
    is_certain.then(|| {
        (rule, "changed kind".to_owned(), Some(format!("{} -> {}", was.name(), is.name())))
    })
}

fn size(old: &Symbol, new: &Symbol) -> Change {
    let (was, is) = known_and_different(old.size, new.size)?;
    let rule = if new.kind == Some(Kind::Tls) && is > was {
        Rule::TlsGrown
    } else {
        Rule::ObjectSizeChanged
    };
    let message = if is > was { "grew" } else { "shrank" };
    Some((rule, message.to_owned(), Some(format!("size {was} -> {is} bytes"))))
}

fn visibility(old: &Symbol, new: &Symbol) -> Change {
    let (rule, message) = match (known_and_different(old.visibility, new.visibility)?.1, new.kind) {
        (Visibility::Default, _) => (Rule::LinkageChanged, "is no longer protected"),
        (Visibility::Protected, Some(Kind::Object)) => {
            (Rule::ObjectBecameProtected, "became protected")
        }
        // Programs never copy a thread-local variable.
        (Visibility::Protected, Some(Kind::Tls)) => (Rule::LinkageChanged, "became protected"),
        (Visibility::Protected, _) => (Rule::FunctionBecameProtected, "became protected"),
    };
    Some((rule, message.to_owned(), None))
}

fn writability(old: &Symbol, new: &Symbol) -> Change {
    // Nothing writes to vtables and type information, wherever the linker puts them.
    let (_, is_writable) =
        known_and_different(old.writable, new.writable).filter(|_| !old.name.starts_with("_ZT"))?;
    let message = if is_writable { "became writable" } else { "became read-only" };
    Some((Rule::WritabilityChanged, message.to_owned(), None))
}

fn linkage(old: &Symbol, new: &Symbol) -> Change {
    // Only what debug info showed to be more than a copy has a type.
    if new.is_toolchain_artifact() && new.is_weak() && old.ty.is_some() && old.optionality.is_none()
    {
        return Some((Rule::SymbolBecameInline, "is now inline".to_owned(), None));
    }
    let message =
        match (known_and_different(old.portable_binding(), new.portable_binding()), &new.forward) {
            (Some((_, Binding::Global)), _) => "is no longer weak".to_owned(),
            (Some(_), _) => "became weak".to_owned(),
            (None, Some(target))
                if old.forward != new.forward && (old.kind.is_some() || old.forward.is_some()) =>
            {
                format!("is now forwarded to {target}")
            }
            (None, _) => return None,
        };
    Some((Rule::LinkageChanged, message, None))
}

fn version(sides: &Sides, old: &Symbol, new: &Symbol) -> Option<Finding> {
    if let Some(node) = old.node().filter(|_| new.version == Version::Unversioned) {
        return Some(Finding::about(Rule::VersionLost, old, format!("is no longer in {node}")));
    }
    let was_linkable = old.version == Version::Unversioned || old.default_mark() == Some(true);
    match new.default_mark()? {
        false if was_linkable => {
            let versions = sides.new.abi.versions_of(&new.name);
            match versions.iter().find(|other| other.default_mark() != Some(false)) {
                None => Some(Finding::about(
                    Rule::DefaultRetired,
                    old,
                    "is no longer a default version",
                )),
                Some(_) => None,
            }
        }
        true if old.default_mark() == Some(false) => {
            Some(Finding::about(Rule::DefaultMoved, new, "is the default version again"))
        }
        _ => None,
    }
}

/// One inserted export renumbers all that follow it, so this is one finding.
fn ordinals(sides: &Sides, matching: &Matching) -> Option<Finding> {
    let change = |&(old, new): &(&Symbol, &Symbol)| {
        let (was, is) = known_and_different(old.ordinal, new.ordinal)?;
        Some(format!("{}: {was} -> {is}", old.name))
    };
    let details: Vec<String> = matching.bound.iter().filter_map(change).collect();
    let message = format!("renumbered {}", pluralize(details.len(), "export"));
    let renumbered =
        matching.bound.iter().filter(|pair| change(pair).is_some()).map(|(old, _)| *old);
    (!details.is_empty()).then(|| {
        Finding { details, ..Finding::new(Rule::OrdinalChanged, sides.new.abi.label(), message) }
            .over(renumbered)
    })
}
