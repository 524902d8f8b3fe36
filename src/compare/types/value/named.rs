//! A use of a named type: whether NEW has the same type there, perhaps renamed, or another one.

use super::{BROKEN, Mismatch, RESPELLED, UNVERIFIED};
use crate::compare::types::context::{Context, source_name};
use crate::compare::types::queue::{Position, Site};
use crate::heuristics::standard_templates::significant_words;
use crate::model::{Body, Definition, Type, TypeId};

/// Whether both are records, or both enums. An opaque type may be either.
pub fn are_of_one_kind(context: &Context, old: TypeId, new: TypeId) -> bool {
    matches!(
        (&context.old.definition(old).body, &context.new.definition(new).body),
        (Body::Record(_) | Body::Opaque { .. }, Body::Record(_) | Body::Opaque { .. })
            | (Body::Enum(_) | Body::Opaque { .. }, Body::Enum(_) | Body::Opaque { .. })
    )
}

/// Queues the two types, unless programs cannot see inside or NEW has plainly put another here.
pub fn relate<'a>(
    context: &mut Context<'a>,
    site: Site<'a>,
    old_id: TypeId,
    new_id: TypeId,
    position: Position,
) -> Option<Mismatch> {
    let old = context.old.definition(old_id);
    let new = context.new.definition(new_id);
    let has_same_name = source_name(old) == source_name(new);
    // The type itself is still there, and only this use of it changed.
    if !has_same_name
        && !old.is_private()
        && differ_in_size(context, old_id, new_id)
        && context.new.has_type_named_like(old)
    {
        return BROKEN;
    }

    let old_is_opaque = matches!(old.public_body(), Body::Opaque { .. });
    if !old.is_private() {
        context.queue.push(old_id, new_id, site, position);
    }

    let has_both_layouts = !old_is_opaque && !matches!(new.body, Body::Opaque { .. });
    if has_same_name || has_both_layouts {
        None
    } else if is_another_by_name(context, old, new) {
        BROKEN
    } else if position == Position::Pointee {
        RESPELLED
    } else {
        UNVERIFIED
    }
}

fn differ_in_size(context: &Context, old: TypeId, new: TypeId) -> bool {
    let old_size = context.old.layout.size(&Type::Named(old));
    let new_size = context.new.layout.size(&Type::Named(new));
    old_size.is_some() && new_size.is_some() && old_size != new_size
}

/// With no layout to go by, only the names can tell a renamed type from another one.
fn is_another_by_name(context: &Context, old: &Definition, new: &Definition) -> bool {
    if old.is_standard() || new.is_standard() {
        return significant_words(old, context.old.layout.types)
            != significant_words(new, context.new.layout.types);
    }
    context.new.has_type_named_like(old) && context.old.has_type_named_like(new)
}
