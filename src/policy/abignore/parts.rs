//! A function or a struct that has changed only through the types of its parts, which sections
//! name.

use std::mem;

use rustc_hash::FxHashMap;

use super::spelling::TypeUse;
use super::symbols::value_of;
use super::types::{Matches, TypeSections};
use crate::finding::change::{Difference, DifferenceKind, Impact, TypedPart};
use crate::finding::{Subject, SymbolName};
use crate::model::{Body, Library, Member, PointerKind, Record, Symbol, Type};
use crate::target::layout::Layout;

type MembersByName<'a> = FxHashMap<&'a str, &'a Member>;

pub struct Parts<'p, 'a> {
    pub sections: &'p TypeSections<'a>,
    /// OLD and NEW.
    pub libraries: [&'a Library; 2],
    pub layouts: [Layout<'a>; 2],
}

impl<'a> Parts<'_, 'a> {
    /// It is suppressed if each difference is, and allowed if any is.
    pub fn matching(&self, subject: &Subject, differences: &[Difference]) -> Matches<'a> {
        let members = self.records(subject).map(|sides| sides.map(members_by_name));
        let mut of_parts = Vec::new();
        let mut has_own_change = false;
        for difference in differences.iter().filter(|found| found.impact > Impact::Respelled) {
            match &difference.kind {
                DifferenceKind::Retyped { part, .. } => {
                    match self.part_of(subject, part, members.as_ref()) {
                        Some(sides) => of_parts.push(self.matching_part(sides, None)),
                        None => has_own_change = true,
                    }
                }
                // These follow from the parts, as long as none of them has moved.
                DifferenceKind::Size { .. }
                | DifferenceKind::Alignment { .. }
                | DifferenceKind::PassedDifferently { .. }
                | DifferenceKind::ReturnedDifferently { .. }
                | DifferenceKind::MovesInCall { .. } => {}
                _ => has_own_change = true,
            }
        }
        of_parts.extend(self.resized_member(subject).map(|sides| self.matching_part(sides, None)));
        let is_explained =
            !has_own_change && of_parts.iter().all(|part| part.suppressing.is_some());
        Matches {
            suppressing: match of_parts.first() {
                Some(first) if is_explained => first.suppressing,
                _ => None,
            },
            is_allowed: of_parts.iter().any(|part| part.is_allowed),
        }
    }

    fn part_of(
        &self,
        subject: &Subject,
        part: &TypedPart,
        members: Option<&[MembersByName<'a>; 2]>,
    ) -> Option<[TypeUse<'a>; 2]> {
        let [old, new] = match (subject, part) {
            (Subject::Symbol(name), TypedPart::Parameter { number, .. }) => {
                self.symbols(name)?.map(|symbol| {
                    let Some(Type::Function(signature)) = &symbol.ty else { return None };
                    let parameter = signature.parameters.get(number.checked_sub(1)?)?;
                    Some(TypeUse::new(&parameter.ty, &parameter.written))
                })
            }
            // The size of a variable is its own.
            (Subject::Symbol(name), _) => {
                self.symbols(name).filter(|[old, new]| old.size == new.size)?.map(value_of)
            }
            (_, TypedPart::Member { name }) => members?
                .each_ref()
                .map(|side| side.get(name.as_str()).copied().map(TypeUse::of_member)),
            _ => return None,
        };
        Some([old?, new?])
    }

    fn symbols(&self, name: &SymbolName) -> Option<[&'a Symbol; 2]> {
        let [old, new] =
            self.libraries.map(|library| library.abi.symbol((name.name(), name.node())));
        Some([old?, new?])
    }

    fn records(&self, subject: &Subject) -> Option<[&'a Record; 2]> {
        let (old, new) = self.sections.namesakes(subject.key())?;
        match (&old.body, &new.body) {
            (Body::Record(old), Body::Record(new)) => Some([old, new]),
            _ => None,
        }
    }

    /// Only the last member can change its size and move no other.
    fn resized_member(&self, subject: &Subject) -> Option<[TypeUse<'a>; 2]> {
        let [old, new] = self.records(subject)?.map(|record| record.members.last());
        let (old, new) = (old?, new?);
        if self.layouts[0].size(&old.ty) == self.layouts[1].size(&new.ty) {
            return None;
        }
        Some([old, new].map(TypeUse::of_member))
    }

    /// Goes into both types for as long as they are built alike.
    fn matching_part(&self, sides: [TypeUse; 2], through: Option<PointerKind>) -> Matches<'a> {
        let [old, new] = sides;
        let has_typedefs = sides.map(|side| !side.written.typedefs().is_empty());
        let is_known = self.libraries.map(|library| library.evidence.has_written_types);
        let are_typedefs = (0..2).all(|side| has_typedefs[side] || !is_known[side])
            && has_typedefs.contains(&true);
        let is_built_alike = match (old.ty, new.ty) {
            (Type::Array(old), Type::Array(new)) => old.length == new.length,
            (Type::Named(old), Type::Named(new)) => {
                let [old_types, new_types] = self.libraries.map(|library| &library.abi.types);
                old_types[*old].keyword() == new_types[*new].keyword()
            }
            (old, new) => mem::discriminant(old) == mem::discriminant(new),
        };
        let mut matches = Matches::default();
        if !are_typedefs && !is_built_alike {
            return matches;
        }
        for (library, side) in self.libraries.iter().zip(sides) {
            matches = matches.or(self.sections.matching(&library.abi, side, through));
        }
        match (old.inner(), new.inner(), old.ty) {
            (Some(old), Some(new), outer) if is_built_alike => {
                let through =
                    if let Type::Pointer(pointer) = outer { Some(pointer.kind) } else { None };
                matches.or(self.matching_part([old, new], through))
            }
            _ => matches,
        }
    }
}

/// Of several with one name, the first.
fn members_by_name(record: &Record) -> MembersByName<'_> {
    record.members.iter().rev().map(|member| (member.name.as_str(), member)).collect()
}
