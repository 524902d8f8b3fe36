//! Whether two types are built alike, so that no calling convention can tell them apart.

use super::value::{is_non_trivial, is_union};
use crate::limits;
use crate::model::{Body, Record, Type};
use crate::target::layout::Layout;

/// Names do not count, nor does what a pointer points to.
pub fn have_one_shape(old_layout: &Layout, old: &Type, new_layout: &Layout, new: &Type) -> bool {
    let mut pending = vec![(old, new)];
    // Past the bound, which also ends a circle, the comparison of their members has the last word.
    let mut parts_left = limits::TYPE_PARTS;
    while let Some((old, new)) = pending.pop()
        && pending.len() < parts_left
    {
        parts_left -= 1;
        if is_non_trivial(old_layout.types, old) != is_non_trivial(new_layout.types, new) {
            return false;
        }
        let (Some(old_size), Some(new_size)) = (old_layout.size(old), new_layout.size(new)) else {
            continue;
        };
        // Only its address is passed.
        if is_non_trivial(old_layout.types, old) {
            continue;
        }
        let records = (old_layout.types.record(old), new_layout.types.record(new));
        let are_alike = match (old, new, records) {
            (_, _, (Some(old_record), Some(new_record))) => {
                pending.extend(old_record.subobjects().zip(new_record.subobjects()));
                is_union(old_layout.types, old) == is_union(new_layout.types, new)
                    && old_layout.alignment_of(old) == new_layout.alignment_of(new)
                    && have_one_outline(old_record, new_record)
            }
            (_, _, (Some(_), None) | (None, Some(_))) => false,
            (Type::Array(old), Type::Array(new), _) => {
                pending.push((&old.element, &new.element));
                old.vector == new.vector
            }
            (Type::Array(_), _, _) | (_, Type::Array(_), _) => false,
            _ => {
                old_layout.class(old) == new_layout.class(new)
                    && old_layout.encoding(old) == new_layout.encoding(new)
                    && enum_sign(old_layout, old) == enum_sign(new_layout, new)
            }
        };
        if !are_alike || old_size != new_size {
            return false;
        }
    }
    true
}

fn have_one_outline(old: &Record, new: &Record) -> bool {
    let old_bases = old.bases.iter().map(|base| base.offset);
    let old_members = old.members.iter().map(|member| (member.bit_offset, member.width));
    old.has_anonymous_union == new.has_anonymous_union
        && old.member_align == new.member_align
        && old_bases.eq(new.bases.iter().map(|base| base.offset))
        && old_members.eq(new.members.iter().map(|member| (member.bit_offset, member.width)))
}

fn enum_sign(layout: &Layout, ty: &Type) -> Option<bool> {
    match ty {
        Type::Named(id) if let Body::Enum(body) = &layout.types[*id].body => Some(body.has_sign()),
        _ => None,
    }
}
