//! Numbers, enums and pointers against each other, other than a pointer against a pointer.

use super::{BROKEN, Mismatch, RESPELLED, SOURCE_ONLY};
use crate::compare::types::context::{Context, TypeSide};
use crate::model::{Class, Type};

pub fn is_primitive(side: &TypeSide, ty: &Type) -> bool {
    matches!(ty, Type::Pointer(_)) || side.layout.class(ty).is_some()
}

pub fn relate(context: &Context, old: &Type, new: &Type) -> Option<Mismatch> {
    if context.old.layout.size(old) != context.new.layout.size(new)
        || context.old.layout.encoding(old) != context.new.layout.encoding(new)
    {
        return BROKEN;
    }
    // A pointer has no class.
    match (context.old.layout.class(old), context.new.layout.class(new)) {
        // A token that nobody looks behind may be a `void *` or an integer alike.
        (None, Some(class)) | (Some(class), None)
            if class.is_integer() && (is_void_pointer(old) || is_void_pointer(new)) =>
        {
            SOURCE_ONLY
        }
        (Some(old_class), Some(new_class)) if old_class == new_class => {
            if are_spelled_alike(context, old, new) { None } else { RESPELLED }
        }
        // In memory, characters and enums have no sign that a program may rely on.
        (Some(Class::Char), Some(other)) | (Some(other), Some(Class::Char))
            if other.is_integer() && other != Class::Bool =>
        {
            RESPELLED
        }
        (Some(old_class), Some(new_class)) if old_class.is_integer() && new_class.is_integer() => {
            SOURCE_ONLY
        }
        _ => BROKEN,
    }
}

fn is_void_pointer(ty: &Type) -> bool {
    matches!(ty, Type::Pointer(pointer) if pointer.to == Type::Void)
}

fn are_spelled_alike(context: &Context, old: &Type, new: &Type) -> bool {
    match (old, new) {
        // Nearly all are, and this spares spelling them out.
        (Type::Scalar(old), Type::Scalar(new)) => old == new,
        _ => context.old.show(old) == context.new.show(new),
    }
}
