//! A value that NEW wraps in something of the same bytes, or no longer wraps: a union, a
//! `std::atomic` or a `std::unique_ptr`.

use super::{BROKEN, Mismatch, SOURCE_ONLY, relate, travel_differently, worse};
use crate::compare::types::context::{Context, TypeSide};
use crate::compare::types::queue::{Position, Site};
use crate::finding::change::Impact;
use crate::model::{Class, Definition, Record, Scalar, Type, TypeId, TypeKeyword};
use crate::names::standard_classes::Wrapper;

/// `None` unless exactly one of the two types wraps the other.
pub fn relate_wrapped<'a>(
    context: &mut Context<'a>,
    site: Site<'a>,
    old: &'a Type,
    new: &'a Type,
    position: Position,
) -> Option<Mismatch> {
    let size = context.old.layout.size(old)?;
    if context.new.layout.size(new) != Some(size) {
        return None;
    }
    match (wrapper_of(&context.old, old), wrapper_of(&context.new, new)) {
        (None, Some(wrapper)) if is_wrapped_by(&context.old, old, wrapper) => {
            if let (Some(old), &[new]) = (named_in(old), wrapper.holds()) {
                queue_if_public(context, site, old, new);
            }
            return in_memory_only(position);
        }
        (Some(wrapper), None) if is_wrapped_by(&context.new, new, wrapper) => {
            if let (&[old], Some(new)) = (wrapper.holds(), named_in(new)) {
                queue_if_public(context, site, old, new);
            }
            return in_memory_only(position);
        }
        _ => {}
    }
    let (old_inner, new_inner) = match (union_of(&context.old, old), union_of(&context.new, new)) {
        // gcc describes a transparent union without its members, if a typedef makes it one.
        (None, Some(union)) if union.members.is_empty() => return pointer_only(old),
        (Some(union), None) if union.members.is_empty() => return pointer_only(new),
        (None, Some(union)) => (old, alternative(&context.new, union, &context.old, old)?),
        // The two that are left have one name, so this happens only once.
        (Some(old_union), Some(new_union)) if context.old.show(old) != context.new.show(new) => {
            match member_spelled(&context.new, new_union, &context.old.show(old)) {
                Some(inner) => (old, inner),
                None => (member_spelled(&context.old, old_union, &context.new.show(new))?, new),
            }
        }
        (Some(union), None) => (alternative(&context.old, union, &context.new, new)?, new),
        _ => return None,
    };
    if let Some(because) = travel_differently(context, old, new, position) {
        return Some(Mismatch { impact: Impact::Break, because: Some(because) });
    }
    worse(SOURCE_ONLY, relate(context, site, old_inner, new_inner, Position::Memory))
}

fn wrapper_of<'a>(side: &TypeSide<'a>, ty: &Type) -> Option<&'a Definition> {
    let Type::Named(id) = ty else { return None };
    Some(side.definition(*id)).filter(|definition| definition.wrapper().is_some())
}

/// They are known to have one size.
fn is_wrapped_by(side: &TypeSide, plain: &Type, wrapper: &Definition) -> bool {
    match (wrapper.wrapper(), plain) {
        (Some(Wrapper::UniquePointer(argument)), Type::Pointer(pointer)) => {
            is_called(side, &pointer.to, argument.trim_end_matches("[]"))
        }
        (Some(Wrapper::Atomic(argument)), Type::Pointer(pointer)) => {
            argument.strip_suffix('*').is_some_and(|pointee| is_called(side, &pointer.to, pointee))
        }
        (Some(Wrapper::Atomic(argument)), _) => {
            let classes =
                Scalar::named(argument).map(|scalar| scalar.class).zip(side.layout.class(plain));
            is_called(side, plain, argument)
                || classes.is_some_and(|(inner, plain)| inner.is_integer() && plain.is_integer())
        }
        _ => false,
    }
}

/// `void` may stand for anything.
fn is_called(side: &TypeSide, ty: &Type, name: &str) -> bool {
    let name = name.trim_start_matches("const ");
    match ty {
        Type::Void => true,
        Type::Scalar(scalar) => scalar.name == name,
        Type::Named(id) => side.definition(*id).source_name() == name,
        _ => false,
    }
}

/// The type itself, or what it points to.
fn named_in(ty: &Type) -> Option<TypeId> {
    match ty {
        Type::Named(id) => Some(*id),
        Type::Pointer(pointer) => named_in(&pointer.to),
        _ => None,
    }
}

fn queue_if_public<'a>(context: &mut Context<'a>, site: Site<'a>, old: TypeId, new: TypeId) {
    if !context.old.definition(old).is_private() {
        context.queue.push(old, new, site, Position::Pointee);
    }
}

/// A standard wrapper is not trivial for calls, so it is passed by its address.
fn in_memory_only(position: Position) -> Option<Mismatch> {
    match position {
        Position::Memory | Position::Pointee => SOURCE_ONLY,
        Position::Argument(_) | Position::ReturnValue => BROKEN,
    }
}

fn pointer_only(ty: &Type) -> Option<Mismatch> {
    if matches!(ty, Type::Pointer(_)) { SOURCE_ONLY } else { None }
}

fn union_of<'a>(side: &TypeSide<'a>, ty: &Type) -> Option<&'a Record> {
    let Type::Named(id) = ty else { return None };
    if side.definition(*id).keyword() != Some(TypeKeyword::Union) {
        return None;
    }
    side.layout.types.record(ty)
}

fn member_spelled<'a>(side: &TypeSide<'a>, union: &'a Record, spelling: &str) -> Option<&'a Type> {
    let mut types = union.members.iter().map(|member| &member.ty);
    types.find(|ty| matches!(ty, Type::Named(_)) && side.show(ty) == spelling)
}

/// The member that fills a union and stands for a type of the other side: one that is spelled the
/// same, or else a scalar or an array of its kind.
fn alternative<'a>(
    side: &TypeSide<'a>,
    union: &'a Record,
    other_side: &TypeSide,
    other: &Type,
) -> Option<&'a Type> {
    let mut candidates = Vec::new();
    for member in union.members.iter().filter(|member| member.width.is_none()) {
        if side.layout.size(&member.ty) == Some(union.size) && union_of(side, &member.ty).is_none()
        {
            candidates.push(&member.ty);
        }
    }
    let spelling = other_side.show(other);
    let kind = Kind::of(other_side, other);
    let spelled_alike = candidates.iter().find(|ty| side.show(ty) == spelling);
    let of_its_kind = candidates.iter().find(|ty| kind.is_some() && Kind::of(side, ty) == kind);
    spelled_alike.or(of_its_kind).copied()
}

#[derive(PartialEq)]
enum Kind {
    Pointer,
    Integer,
    Number(Class),
}

impl Kind {
    fn of(side: &TypeSide, ty: &Type) -> Option<Self> {
        match ty {
            Type::Pointer(_) => Some(Self::Pointer),
            Type::Array(array) => Self::of(side, &array.element),
            _ => {
                let class = side.layout.class(ty)?;
                Some(if class.is_integer() { Self::Integer } else { Self::Number(class) })
            }
        }
    }
}
