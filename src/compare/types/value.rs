//! Whether the bits that a program has for one type still mean the same as the other.

use rustc_hash::FxHashSet;

use super::signature::Caller;
use super::{Change, Comparer, Harm, passing, worst};
use crate::model::{Body, Class, Convention, Definition, Pointer, Type, TypeId};
use crate::target::layout::{Layout, Leaf};

/// Where a value is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// A variable or a member.
    Memory,
    Pointee,
    /// An argument, with the side that makes the call.
    Argument(Caller),
    Returned,
}

/// The harm, and where the two types do not show it, the reason.
pub type Verdict = Option<(Harm, Option<String>)>;

const BROKEN: Verdict = Some((Harm::Break, None));
const RESPELLED: Verdict = Some((Harm::Respelled, None));
const SOURCE_ONLY: Verdict = Some((Harm::Source, None));

fn worse(a: Verdict, b: Verdict) -> Verdict {
    std::cmp::max_by_key(a, b, |verdict| verdict.as_ref().map(|(harm, _)| *harm))
}

impl<'a> Comparer<'a> {
    /// A change of the form `label: old -> new`, if there is one.
    pub fn describe(
        &mut self,
        label: &str,
        old: &'a Type,
        new: &'a Type,
        place: Place,
    ) -> Option<Change> {
        let verdict = self.relate(old, new, place);
        self.explain(verdict, || label.to_owned(), old, new)
    }

    pub fn explain(
        &self,
        verdict: Verdict,
        label: impl FnOnce() -> String,
        old: &Type,
        new: &Type,
    ) -> Option<Change> {
        let (harm, reason) = verdict?;
        let reason = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
        let (old, new) = (self.old.types.show(old), self.new.types.show(new));
        Some(Change::new(harm, format!("{}: {old} -> {new}{reason}", label())))
    }

    /// Judges what the two types differ in themselves, and queues the named types within them.
    pub fn relate(&mut self, old: &'a Type, new: &'a Type, place: Place) -> Verdict {
        match (old, new) {
            (Type::Unknown, _) | (Type::Void, Type::Void) => None,
            (_, Type::Unknown) => Some((Harm::Unverified, None)),
            (Type::Pointer(old), Type::Pointer(new)) => self.pointers(old, new, place),
            (Type::Function(old), Type::Function(new)) => self.callback(old, new, Caller::Either),
            (Type::MemberPointer(old), Type::MemberPointer(new)) => {
                worse(self.pointees(&old.0, &new.0), self.pointees(&old.1, &new.1))
            }
            (Type::Array(was), Type::Array(is))
                if was.vector == is.vector && was.length.unwrap_or(1) == is.length.unwrap_or(1) =>
            {
                let respelled = if was.length == is.length { None } else { RESPELLED };
                worse(respelled, self.relate(&was.element, &is.element, Place::Memory))
            }
            (Type::Named(was), Type::Named(is)) if self.are_alike(*was, *is) => {
                self.named(*was, *is, place)
            }
            _ if is_primitive(&self.old, old) && is_primitive(&self.new, new) => {
                self.primitives(old, new)
            }
            _ => self.regrouped(old, new, place),
        }
    }

    fn is_in_old(&self, wanted: &Definition) -> bool {
        self.names[0].get_or_init(|| plain_names(&self.old)).contains(plain_name(wanted))
    }

    fn is_in_new(&self, wanted: &Definition) -> bool {
        self.names[1].get_or_init(|| plain_names(&self.new)).contains(plain_name(wanted))
    }

    fn are_alike(&self, old: TypeId, new: TypeId) -> bool {
        matches!(
            (&self.old.types[old].body, &self.new.types[new].body),
            (Body::Record(_) | Body::Opaque { .. }, Body::Record(_) | Body::Opaque { .. })
                | (Body::Enum(_) | Body::Opaque { .. }, Body::Enum(_) | Body::Opaque { .. })
        )
    }

    fn named(&mut self, old: TypeId, new: TypeId, place: Place) -> Verdict {
        let (was, is) = (&self.old.types[old], &self.new.types[new]);
        let is_opaque =
            |definition: &Definition| matches!(definition.public_body(), Body::Opaque { .. });
        // The type itself is still there, and only this use of it changed.
        let sizes = [self.old.size(&Type::Named(old)), self.new.size(&Type::Named(new))];
        if matches!(sizes, [Some(a), Some(b)] if a != b)
            && !was.private
            && plain_name(was) != plain_name(is)
            && self.is_in_new(was)
        {
            return BROKEN;
        }
        if is_opaque(was) && matches!(is.body, Body::Record(_)) && !is.is_standard() {
            self.private.insert(new);
        }
        if !was.private {
            self.enqueue(old, new, place);
        }
        if plain_name(was) == plain_name(is)
            || !(is_opaque(was) || matches!(is.body, Body::Opaque { .. }))
        {
            return None;
        }
        // With no layout to go by, only the names can tell a renamed type from another one.
        let is_another = if was.is_standard() || is.is_standard() {
            self.template_outline(was, &self.old) != self.template_outline(is, &self.new)
        } else {
            self.is_in_new(was) && self.is_in_old(is)
        };
        match (is_another, place) {
            (true, _) => BROKEN,
            (false, Place::Pointee) => RESPELLED,
            (false, _) => Some((Harm::Unverified, None)),
        }
    }

    /// A standard type's name without the library's own types, which are compared by layout, and
    /// without the enum values that compilers spell differently.
    fn template_outline(&self, definition: &Definition, side: &Layout) -> String {
        let mut name = definition.bare_name().to_owned();
        if let Body::Opaque { holds } = &definition.body {
            holds.iter().for_each(|&held| name = name.replace(side.types[held].bare_name(), "_"));
        }
        // Which of the library's types are described depends on the compiler too.
        let is_built_in = |word: &str| {
            word.starts_with("std::")
                || word.parse::<i128>().is_ok()
                || crate::model::Scalar::named(word).is_some()
                || ["unsigned", "signed", "*", "&"].contains(&word)
        };
        let arguments = name.replace('*', " * ").replace('&', " & ");
        let parts = arguments
            .split(['<', '>', ','])
            .filter(|argument| !argument.trim_start().starts_with('('));
        parts
            .flat_map(str::split_whitespace)
            .filter(|word| is_built_in(word))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn pointers(&mut self, old: &'a Pointer, new: &'a Pointer, place: Place) -> Verdict {
        let target = match (&old.to, &new.to, place) {
            (Type::Function(was), Type::Function(is), Place::Argument(caller)) => {
                self.callback(was, is, caller.flipped())
            }
            _ => self.pointees(&old.to, &new.to),
        };
        let stops_compiling = match place {
            Place::Argument(Caller::Program) => old.to_const,
            _ => new.to_const,
        };
        let qualifier = match (old.to_const != new.to_const, stops_compiling) {
            (true, true) => SOURCE_ONLY,
            (true, false) => RESPELLED,
            (false, _) => (old.kind != new.kind).then_some((Harm::Source, None)),
        };
        worse(qualifier, target)
    }

    fn pointees(&mut self, old: &'a Type, new: &'a Type) -> Verdict {
        let is_handle =
            |id: &TypeId| matches!(self.old.types[*id].public_body(), Body::Opaque { .. });
        let element = |ty: &'a Type| match ty {
            Type::Array(array) if !array.vector => Some(&array.element),
            _ => None,
        };
        match (old, new) {
            (Type::Void, Type::Void) => None,
            (Type::Void, _) | (_, Type::Void) => RESPELLED,
            (Type::Named(was), Type::Named(is)) if self.are_alike(*was, *is) => {
                self.named(*was, *is, Place::Pointee)
            }
            // Programs only hand a handle back, so what it points to is the library's business.
            (Type::Named(was), _) if is_handle(was) => {
                let definition = &self.old.types[*was];
                if definition.is_standard() || self.is_in_new(definition) {
                    BROKEN
                } else {
                    RESPELLED
                }
            }
            // A pointer to an array also points to its first element.
            _ => match (element(old), element(new)) {
                (Some(first), None) if self.old.size(first) == self.new.size(new) => {
                    worse(SOURCE_ONLY, self.relate(first, new, Place::Pointee))
                }
                (None, Some(first)) if self.old.size(old) == self.new.size(first) => {
                    worse(SOURCE_ONLY, self.relate(old, first, Place::Pointee))
                }
                _ => self.relate(old, new, Place::Pointee),
            },
        }
    }

    fn callback(
        &mut self,
        old: &'a crate::model::Signature,
        new: &'a crate::model::Signature,
        caller: Caller,
    ) -> Verdict {
        let label = self.current.1;
        let changes = self.signature(old, new, caller);
        self.current.1 = label;
        worst(&changes).map(|harm| (harm, None))
    }

    /// Numbers, enums and pointers.
    fn primitives(&self, old: &Type, new: &Type) -> Verdict {
        if self.old.size(old) != self.new.size(new) {
            return BROKEN;
        }
        match (self.old.class(old), self.new.class(new)) {
            // A token that nobody looks behind may be a `void *` or an integer alike.
            (None, Some(other)) | (Some(other), None) => {
                let is_token =
                    |ty: &Type| matches!(ty, Type::Pointer(pointer) if pointer.to == Type::Void);
                if other.is_integer() && (is_token(old) || is_token(new)) {
                    SOURCE_ONLY
                } else {
                    BROKEN
                }
            }
            (Some(was), Some(is)) if was == is => {
                let is_same = matches!((old, new), (Type::Scalar(a), Type::Scalar(b)) if a == b)
                    || self.old.types.show(old) == self.new.types.show(new);
                if is_same { None } else { RESPELLED }
            }
            (Some(Class::Char), Some(other)) | (Some(other), Some(Class::Char))
                if other.is_integer() && other != Class::Bool =>
            {
                RESPELLED
            }
            (Some(was), Some(is)) if was.is_integer() && is.is_integer() => SOURCE_ONLY,
            _ => BROKEN,
        }
    }

    /// Types of different build, such as a number and a struct that wraps it, agree if they are
    /// made of the same scalars and travel the same way.
    fn regrouped(&mut self, old: &'a Type, new: &'a Type, place: Place) -> Verdict {
        let (Some(was), Some(is)) = (self.old.leaves(old, 0), self.new.leaves(new, 0)) else {
            return BROKEN;
        };
        // Two types that are their own only scalars would be related again and again.
        let is_itself = |leaves: &[Leaf], ty| matches!(leaves, [only] if std::ptr::eq(only.ty, ty));
        if (is_itself(&was, old) && is_itself(&is, new))
            || self.old.size(old) != self.new.size(new)
            || was.len() != is.len()
        {
            return BROKEN;
        }
        if matches!(place, Place::Argument(_) | Place::Returned) {
            let ways = [(&self.old, old), (&self.new, new)]
                .map(|(side, ty)| passing::of(side, ty, place == Place::Returned));
            if self.old.target.convention() == Convention::Unknown {
                return Some((
                    Harm::Break,
                    Some("symgate does not know that this machine passes them alike".to_owned()),
                ));
            } else if let [Some(was), Some(is)] = &ways
                && was != is
            {
                return Some((Harm::Break, Some(format!("passed {was}, now {is}"))));
            }
        }
        was.iter()
            .zip(&is)
            .fold(RESPELLED, |verdict, (was, is)| worse(verdict, self.leaves(was, is)))
    }

    fn leaves(&mut self, old: &Leaf<'a>, new: &Leaf<'a>) -> Verdict {
        if (old.bit_offset, old.bits) == (new.bit_offset, new.bits) {
            self.relate(old.ty, new.ty, Place::Memory)
        } else {
            BROKEN
        }
    }
}

fn is_primitive(side: &Layout, ty: &Type) -> bool {
    matches!(ty, Type::Pointer(_)) || side.class(ty).is_some()
}

/// The name without the file that tells it from a namesake.
fn plain_name(definition: &Definition) -> &str {
    let name = definition.bare_name();
    name.rsplit_once(" (").filter(|_| name.ends_with(')')).map_or(name, |(plain, _)| plain)
}

fn plain_names<'a>(side: &Layout<'a>) -> FxHashSet<&'a str> {
    side.types.ids().map(|id| plain_name(&side.types[id])).collect()
}
