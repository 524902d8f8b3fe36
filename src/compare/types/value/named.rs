//! A use of a named type: whether NEW has the same type there, perhaps renamed, or another one.

use super::{BROKEN, Mismatch, RESPELLED, UNVERIFIED};
use crate::compare::types::context::{Context, TypeSide};
use crate::compare::types::queue::{Position, Site};
use crate::finding::change::Impact;
use crate::heuristics::template_arguments::{self, Arguments};
use crate::model::{Body, Definition, Type, TypeId};
use crate::names::posix_types::is_posix_struct;
use crate::names::standard_classes;
use crate::names::type_spelling::TemplateId;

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
    let has_same_name = old.source_name() == new.source_name();
    if !has_same_name && !old.is_private() && is_only_this_use_changed(context, old_id, new_id) {
        return BROKEN;
    }
    let has_both_layouts = !old.public_body().is_opaque() && !new.body.is_opaque();
    let mismatch = if has_same_name {
        None
    } else if has_both_layouts {
        by_hidden_arguments(context, old, new)
    } else {
        by_name(context, old, new, position)
    };
    // Two types that are known to be different ones have no changes worth listing.
    let is_another = mismatch.as_ref().is_some_and(|found| found.impact == Impact::Break);
    if !old.is_private() && !is_another {
        context.queue.push(old_id, new_id, site, position);
    }
    mismatch
}

/// Whether OLD's type is still there beside the one that NEW has in its place, which is then no new
/// name for it. Only a copy that is kept for an old version of a symbol is, while the type itself
/// has moved on.
fn is_only_this_use_changed(context: &Context, old_id: TypeId, new_id: TypeId) -> bool {
    let old = context.old.definition(old_id);
    let new = context.new.definition(new_id);
    // Whoever includes their headers has both.
    if is_posix_struct(old.source_name()) && is_posix_struct(new.source_name()) {
        return part_names(old) != part_names(new);
    }
    let Some(namesake) = context.new.type_named(old.source_name()) else { return false };
    let (Some(old_size), Some(new_size)) = (
        context.old.layout.size(&Type::Named(old_id)),
        context.new.layout.size(&Type::Named(new_id)),
    ) else {
        return false;
    };
    if old_size != new_size {
        return true;
    }
    let is_wrapped = context.new.leading_part(new_id, old.source_name()).is_some()
        || context.old.leading_part(old_id, new.source_name()).is_some();
    // Instances of a template go by their arguments, and an empty class has no bytes to misread.
    if is_wrapped || are_of_one_template(old, new) || part_names(old).is_empty() {
        return false;
    }
    let is_unchanged = part_names(old) == part_names(context.new.definition(namesake));
    context.old.has_type_named_like(new) || (is_unchanged && part_names(old) != part_names(new))
}

fn part_names(definition: &Definition) -> Vec<&str> {
    match &definition.body {
        Body::Record(record) => {
            let members = record.members.iter().map(|member| member.name.as_str());
            members.chain(record.virtuals.iter().map(|method| method.name.as_str())).collect()
        }
        Body::Enum(body) => body.enumerators.iter().map(|value| value.name.as_str()).collect(),
        Body::Opaque { .. } | Body::Scalar { .. } => Vec::new(),
    }
}

fn are_of_one_template(old: &Definition, new: &Definition) -> bool {
    match (old.name.split_once('<'), new.name.split_once('<')) {
        (Some((old, _)), Some((new, _))) => old == new,
        _ => false,
    }
}

/// An argument need not show in the members, as the unit of a `std::chrono::duration` does not.
fn by_hidden_arguments(context: &Context, old: &Definition, new: &Definition) -> Option<Mismatch> {
    if !are_of_one_template(old, new)
        || member_types(&context.old, old) != member_types(&context.new, new)
    {
        return None;
    }
    match compare_arguments(context, old, new) {
        // The template gained a parameter with a default.
        Arguments::OfAnotherShape if outer_arguments_agree(old, new) => None,
        Arguments::OfAnotherShape | Arguments::Different => BROKEN,
        Arguments::Alike { renamed } if names_another_type(context, &renamed) => BROKEN,
        Arguments::Alike { .. } => None,
    }
}

fn member_types(side: &TypeSide, definition: &Definition) -> Vec<String> {
    let Body::Record(record) = &definition.body else { return Vec::new() };
    record.subobjects().map(|ty| side.show(ty)).collect()
}

/// As far as both have arguments.
fn outer_arguments_agree(old: &Definition, new: &Definition) -> bool {
    let (Some(old), Some(new)) = (TemplateId::parse(&old.name), TemplateId::parse(&new.name))
    else {
        return false;
    };
    old.arguments.iter().zip(&new.arguments).all(|(old, new)| old == new)
}

/// With no layout to go by, only the names can tell a renamed type from another one.
fn by_name(
    context: &Context,
    old: &Definition,
    new: &Definition,
    position: Position,
) -> Option<Mismatch> {
    // The size of what holds it tells whether it added members.
    if standard_classes::derives_from(new.bare_name(), old.bare_name()) {
        return RESPELLED;
    }
    let is_another = if old.is_standard() || new.is_standard() {
        match compare_arguments(context, old, new) {
            Arguments::OfAnotherShape | Arguments::Different => true,
            Arguments::Alike { renamed } => names_another_type(context, &renamed),
        }
    } else {
        context.new.has_type_named_like(old) && context.old.has_type_named_like(new)
    };
    if is_another {
        BROKEN
    } else if position == Position::Pointee {
        RESPELLED
    } else {
        UNVERIFIED
    }
}

fn compare_arguments<'d>(
    context: &Context,
    old: &'d Definition,
    new: &'d Definition,
) -> Arguments<'d> {
    let pointer_size = context.old.layout.target.pointer_size();
    template_arguments::compare(old.bare_name(), new.bare_name(), pointer_size)
}

/// Whether one of the pairs of names is no rename, since both sides have both types.
fn names_another_type(context: &Context, renamed: &[(&str, &str)]) -> bool {
    renamed.iter().any(|&(old, new)| {
        context.new.type_named(old).is_some() && context.old.type_named(new).is_some()
    })
}
