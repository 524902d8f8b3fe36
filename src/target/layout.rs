//! Sizes, alignments and the scalars that a type is made of.

use std::cell::RefCell;

use super::lookup;
use crate::limits;
use crate::model::{Body, Class, Member, Record, Target, Type, TypeId, Types};

/// Answers layout questions about one library's types.
pub struct Layout<'a> {
    pub types: &'a Types,
    pub target: Target,
    alignments: RefCell<Vec<Option<u64>>>,
}

/// One scalar within a type.
#[derive(Debug, Clone, PartialEq)]
pub struct Leaf<'a> {
    pub bit_offset: u64,
    pub bits: u64,
    pub ty: &'a Type,
}

impl<'a> Layout<'a> {
    pub fn new(types: &'a Types, target: Option<&Target>) -> Self {
        let target = target.cloned().unwrap_or_else(lookup::assumed);
        Self { types, target, alignments: RefCell::new(vec![None; types.len()]) }
    }

    pub fn size(&self, ty: &Type) -> Option<u64> {
        let pointer = self.target.pointer_size();
        match ty {
            Type::Void => Some(0),
            Type::Unknown | Type::Function(_) => None,
            Type::Scalar(scalar) => Some(scalar.size.unwrap_or(pointer)),
            Type::Pointer(_) => Some(pointer),
            Type::MemberPointer(parts) if matches!(parts.1, Type::Function(_)) => Some(2 * pointer),
            Type::MemberPointer(_) => Some(pointer),
            Type::Array(array) => self.size(&array.element)?.checked_mul(array.length.unwrap_or(0)),
            Type::Named(id) => match &self.types[*id].body {
                Body::Opaque { .. } => None,
                Body::Scalar { size, .. } => Some(*size),
                Body::Record(record) => Some(record.size),
                Body::Enum(definition) => Some(definition.size),
            },
        }
    }

    pub fn member_bits(&self, member: &Member) -> Option<u64> {
        member.width.or_else(|| self.size(&member.ty)?.checked_mul(8))
    }

    /// The class of a built-in type or an enum.
    pub fn class(&self, ty: &Type) -> Option<Class> {
        match ty {
            Type::Scalar(scalar) => Some(scalar.class),
            Type::Named(id) => match self.types[*id].body {
                Body::Scalar { class, .. } => Some(class),
                // An enum has no sign of its own that a comparison should mind.
                Body::Enum(_) => Some(Class::Char),
                _ => None,
            },
            _ => None,
        }
    }

    /// The first bit after the last member, where tail padding starts.
    pub fn data_end(&self, record: &Record) -> u64 {
        let last = record.members.iter().map(|member| member.bit_offset).max();
        let members = record.members.iter().map(|member| match self.member_bits(member) {
            Some(bits) => member.bit_offset.saturating_add(bits),
            None if Some(member.bit_offset) == last => record.size.saturating_mul(8),
            None => member.bit_offset,
        });
        let bases = record.bases.iter().filter_map(|base| {
            let leaves = self.leaves(&base.ty, base.offset?.saturating_mul(8));
            let ends = leaves.map(|all| all.iter().map(Leaf::end).max().unwrap_or(0));
            ends.or(last.is_none().then_some(record.size.saturating_mul(8)))
        });
        members.chain(bases).max().unwrap_or(0)
    }

    pub fn alignment(&self, id: TypeId) -> u64 {
        self.alignment_within(&Type::Named(id), 0)
    }

    /// The alignment that a record's members give it. Packing is never recorded, and shows only
    /// as offsets or a size that the members' alignments do not divide.
    pub fn natural_alignment(&self, record: &Record) -> u64 {
        self.natural_within(record, 0)
    }

    fn natural_within(&self, record: &Record, depth: usize) -> u64 {
        let fits = |offset: u64| 1u64 << offset.trailing_zeros().min(32);
        let bases = record.bases.iter().map(|base| (&base.ty, base.offset.unwrap_or(0)));
        let members = record.members.iter().map(|member| {
            (&member.ty, if member.width.is_some() { 0 } else { member.bit_offset / 8 })
        });
        let (mut widest, mut ceiling) = (1, fits(record.size));
        for (ty, offset) in bases.chain(members) {
            let alignment = self.alignment_within(ty, depth + 1);
            widest = widest.max(alignment);
            if alignment > fits(offset) {
                ceiling = ceiling.min(fits(offset));
            }
        }
        widest.min(ceiling)
    }

    fn alignment_within(&self, ty: &Type, depth: usize) -> u64 {
        let scalar = |size: Option<u64>| self.target.scalar_alignment(size.unwrap_or(1));
        match ty {
            _ if depth > limits::TYPE_DEPTH => 1,
            Type::Array(array) if array.vector => self.size(ty).unwrap_or(1).clamp(1, 16),
            Type::Array(array) => self.alignment_within(&array.element, depth + 1),
            Type::MemberPointer(_) => self.target.pointer_size(),
            Type::Named(id) => match &self.types[*id].body {
                Body::Opaque { .. } => self.target.pointer_size(),
                Body::Scalar { class: Class::Complex, size } => scalar(Some(size / 2)),
                Body::Record(record) => {
                    // Filled in first, so that a record that holds itself ends the walk.
                    if let Some(known) = self.alignments.borrow()[id.index()] {
                        return known;
                    }
                    self.alignments.borrow_mut()[id.index()] = Some(1);
                    let found = self.natural_within(record, depth).max(record.align.unwrap_or(1));
                    self.alignments.borrow_mut()[id.index()] = Some(found);
                    found
                }
                _ => scalar(self.size(ty)),
            },
            _ => scalar(self.size(ty)),
        }
    }

    /// The scalars in a type that starts at `bit_offset`; `None` if unknown or too many.
    pub fn leaves<'t>(&self, ty: &'t Type, bit_offset: u64) -> Option<Vec<Leaf<'t>>>
    where
        'a: 't,
    {
        let mut leaves = Vec::new();
        let mut pending = vec![(ty, bit_offset, None)];
        let mut budget = limits::TYPE_PARTS;
        while let Some((ty, bit_offset, width)) = pending.pop() {
            let before = pending.len();
            match (ty, self.types.record(ty)) {
                (Type::Array(array), _) if !array.vector => {
                    let stride = self.size(&array.element)?.checked_mul(8)?;
                    let length = array.length.unwrap_or(0);
                    for index in 0..Some(length).filter(|&n| n <= budget as u64)? {
                        let at = bit_offset.checked_add(stride.checked_mul(index)?)?;
                        pending.push((&array.element, at, None));
                    }
                }
                (_, Some(record)) => {
                    for base in &record.bases {
                        let at = bit_offset.checked_add(base.offset?.checked_mul(8)?)?;
                        pending.push((&base.ty, at, None));
                    }
                    for member in &record.members {
                        let at = bit_offset.checked_add(member.bit_offset)?;
                        pending.push((&member.ty, at, member.width));
                    }
                }
                (Type::Void, _) => {}
                _ => {
                    let bits = width.or_else(|| self.size(ty)?.checked_mul(8))?;
                    leaves.push(Leaf { bit_offset, bits, ty });
                }
            }
            budget = budget.checked_sub(pending.len() - before)?;
        }
        leaves.reverse();
        leaves.sort_by_key(|leaf| (leaf.bit_offset, leaf.bits));
        Some(leaves)
    }
}

impl Leaf<'_> {
    /// The only arrays that are leaves are SIMD vectors.
    pub fn is_vector(&self) -> bool {
        matches!(self.ty, Type::Array(_))
    }

    pub fn end(&self) -> u64 {
        self.bit_offset.saturating_add(self.bits)
    }
}
