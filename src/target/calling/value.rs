//! All that the psABIs ask about the type of an argument or a result.

use std::ops::Range;

use super::Unplaced;
use crate::limits;
use crate::model::{Body, Class, Record, Type, TypeKeyword, Types};
use crate::target::layout::{Layout, Leaf, Part, push_bases_and_members};

/// In bytes: eight vector registers. The parts of a larger value do not decide its place.
const LARGEST_IN_REGISTERS: u64 = 128;

pub(super) struct Value<'a> {
    pub layout: &'a Layout<'a>,
    pub ty: &'a Type,
    pub kind: Kind,
    /// In bytes.
    pub size: u64,
    pub alignment: u64,
    /// The alignment without any that the type itself is declared with. Arm's standards call this
    /// its "natural alignment".
    pub member_alignment: u64,
    /// Empty if it is large, and has too many.
    pub leaves: Vec<Leaf<'a>>,
    /// It is a union, or has one at any depth.
    pub has_union: bool,
    /// It has a flexible array or one of length zero, at any depth.
    pub has_empty_array: bool,
    has_empty_array_within_word: bool,
    has_complex: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Void,
    /// Also an enum or a pointer.
    Integer,
    Float,
    Complex,
    Vector,
    Aggregate,
    /// A class that is "non-trivial for the purposes of calls", which the Itanium C++ ABI passes by
    /// address on every machine.
    NonTrivial,
}

impl<'a> Value<'a> {
    pub fn of(layout: &'a Layout, ty: &'a Type) -> Result<Self, Unplaced> {
        let mut value = Self {
            layout,
            ty,
            kind: Kind::of(layout, ty),
            size: 0,
            alignment: 1,
            member_alignment: 1,
            leaves: Vec::new(),
            has_union: false,
            has_empty_array: false,
            has_empty_array_within_word: false,
            has_complex: false,
        };
        if matches!(value.kind, Kind::Void | Kind::NonTrivial) {
            return Ok(value);
        }
        value.size = layout.size(ty).ok_or(Unplaced::UnknownLayout)?;
        match layout.leaves(ty, 0) {
            Some(leaves) => value.leaves = leaves,
            None if value.size > LARGEST_IN_REGISTERS => {}
            None => return Err(Unplaced::UnknownLayout),
        }
        value.alignment = layout.alignment_of(ty);
        value.member_alignment = match layout.types.record(ty) {
            Some(record) => layout.natural_alignment(record).max(record.member_align.unwrap_or(1)),
            None => value.alignment,
        };
        value.look_inside();
        Ok(value)
    }

    fn look_inside(&mut self) {
        let mut pending = vec![Part { ty: self.ty, bit_offset: 0, width: None }];
        let mut parts_left = limits::TYPE_PARTS;
        while let Some(Part { ty, bit_offset, .. }) = pending.pop() {
            if let Type::Array(array) = ty {
                self.has_empty_array |= array.length.is_none();
                self.has_empty_array_within_word |= array.length.is_none()
                    && bit_offset % 64 != 0
                    && Kind::of(self.layout, &array.element) != Kind::Float;
                pending.push(Part { ty: &array.element, bit_offset, width: None });
            }
            self.has_complex |= self.layout.class(ty) == Some(Class::Complex);
            let Some(record) = self.layout.types.record(ty) else { continue };
            let Some(left) = parts_left.checked_sub(record.bases.len() + record.members.len())
            else {
                return;
            };
            parts_left = left;
            self.has_union |= record.has_anonymous_union || is_union(self.layout.types, ty);
            // Only a virtual base has no place, and a class with one is not trivial.
            let _ = push_bases_and_members(record, bit_offset, &mut pending);
        }
        self.has_union |= self.leaves.windows(2).any(|pair| pair[0].end() > pair[1].bit_offset);
    }

    /// The bytes that are no padding.
    pub fn data(&self) -> Vec<Range<u64>> {
        let mut ranges: Vec<Range<u64>> = Vec::new();
        for leaf in &self.leaves {
            let bytes = bytes_of(leaf);
            match ranges.last_mut() {
                Some(last) if bytes.start <= last.end => last.end = last.end.max(bytes.end),
                _ => ranges.push(bytes),
            }
        }
        if ranges.is_empty() && (self.kind == Kind::Integer || self.size > LARGEST_IN_REGISTERS) {
            ranges.push(0..self.size);
        }
        ranges
    }

    /// Whether it is small, and has a float and an empty array of another kind in one eightbyte. If
    /// that is `[0]`, gcc on x86-64 counts its element in their class, and if it is `[]` it does
    /// not.
    pub fn has_empty_array_beside_float(&self) -> bool {
        self.has_empty_array_within_word
            && self.size <= 16
            && self.leaves.iter().any(|leaf| Kind::of(self.layout, leaf.ty) == Kind::Float)
    }

    /// Whether it is a struct of one float, complex number or vector, and of an empty array. If
    /// that is `[0]`, gcc passes the struct as the number on some machines, and if it is `[]` it
    /// does not.
    pub fn is_number_beside_empty_array(&self) -> bool {
        let bits: u64 = self.leaves.iter().map(|leaf| leaf.bits).fold(0, u64::saturating_add);
        self.has_empty_array
            && !self.has_union
            && (self.leaves.len() == 1 || (self.leaves.len() == 2 && self.has_complex))
            && bits / 8 == self.size
            && self.leaves.iter().all(|leaf| Kind::of(self.layout, leaf.ty) != Kind::Integer)
    }
}

impl Kind {
    pub fn of(layout: &Layout, ty: &Type) -> Self {
        if is_non_trivial(layout.types, ty) {
            return Self::NonTrivial;
        }
        match (ty, layout.class(ty)) {
            (Type::Void, _) => Self::Void,
            (_, Some(Class::Complex)) => Self::Complex,
            (_, Some(class)) if class.is_integer() => Self::Integer,
            (_, Some(_)) => Self::Float,
            (Type::Array(array), _) if array.vector => Self::Vector,
            (Type::Pointer(_), _) => Self::Integer,
            // One to a member function is a struct of two words.
            (Type::MemberPointer(parts), _) if !matches!(parts.1, Type::Function(_)) => {
                Self::Integer
            }
            _ if is_transparent_union(layout, ty) => Self::Integer,
            _ => Self::Aggregate,
        }
    }
}

/// The insides of a standard class are known only if it is trivial. One that holds a class which is
/// not, as `std::optional` may, is not either.
pub fn is_non_trivial(types: &Types, ty: &Type) -> bool {
    let Type::Named(id) = ty else { return false };
    match &types[*id].body {
        Body::Record(record) => record.by_reference,
        Body::Opaque { holds } => {
            let mut held = holds.iter().filter_map(|&held| types.record(&Type::Named(held)));
            types[*id].wrapper().is_some() || held.any(|record| record.by_reference)
        }
        Body::Scalar { .. } | Body::Enum(_) => false,
    }
}

pub(super) fn is_union(types: &Types, ty: &Type) -> bool {
    matches!(ty, Type::Named(id) if types[*id].keyword() == Some(TypeKeyword::Union))
}

/// gcc describes a transparent union without its members, if a typedef makes it one.
fn is_transparent_union(layout: &Layout, ty: &Type) -> bool {
    let Some(Record { members, size, .. }) = layout.types.record(ty) else { return false };
    is_union(layout.types, ty) && members.is_empty() && *size == layout.target.pointer_size()
}

pub(super) fn bytes_of(leaf: &Leaf) -> Range<u64> {
    leaf.bit_offset / 8..leaf.end().div_ceil(8)
}
