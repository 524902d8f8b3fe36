//! Sizes, alignments and the scalars that a type is made of.

use std::cell::Cell;
use std::sync::LazyLock;

use super::lookup;
use crate::limits;
use crate::model::{
    Abi, Array, Body, Class, Encoding, FloatAbi, Member, Record, Scalar, Target, Type, TypeId,
    Types,
};
use crate::names::standard_classes::Wrapper;

/// Answers layout questions about one library's types. Sizes and alignments are in bytes.
pub struct Layout<'a> {
    pub types: &'a Types,
    pub target: Target,
    pub float_abi: FloatAbi,
    /// The alignments of the records that were asked about so far, by `TypeId`.
    alignments: Vec<Cell<Option<u64>>>,
}

/// One scalar, pointer or vector within a type.
#[derive(Debug, Clone, PartialEq)]
pub struct Leaf<'a> {
    pub bit_offset: u64,
    pub bits: u64,
    pub ty: &'a Type,
}

/// A whole value, or a base, member or element at any depth within it.
pub(super) struct Part<'a> {
    pub ty: &'a Type,
    /// From the start of the whole value.
    pub bit_offset: u64,
    /// The bits of a bit-field.
    pub width: Option<u64>,
}

impl<'a> Layout<'a> {
    /// Without a target, the machine is taken to be 64-bit and little-endian.
    pub fn new(types: &'a Types, target: Option<&Target>) -> Self {
        let target = target.cloned().unwrap_or_else(lookup::assumed);
        let alignments = vec![Cell::new(None); types.len()];
        Self { types, target, float_abi: FloatAbi::default(), alignments }
    }

    pub fn of(abi: &'a Abi) -> Self {
        let float_abi = abi.loader.as_ref().map(|loader| loader.float_abi).unwrap_or_default();
        Self { float_abi, ..Self::new(&abi.types, abi.target.as_ref()) }
    }

    /// `None` for a function, and for a type that is opaque or unknown.
    pub fn size(&self, ty: &Type) -> Option<u64> {
        let pointer = self.target.pointer_size();
        match ty {
            Type::Void => Some(0),
            Type::Unknown | Type::Function(_) => None,
            Type::Scalar(scalar) => Some(scalar.size.unwrap_or(pointer)),
            Type::Pointer(_) => Some(pointer),
            // Itanium C++ ABI, "Member Pointers": one to a function also adjusts `this`.
            Type::MemberPointer(parts) if matches!(parts.1, Type::Function(_)) => Some(2 * pointer),
            Type::MemberPointer(_) => Some(pointer),
            Type::Array(array) => self.size(&array.element)?.checked_mul(array.length.unwrap_or(0)),
            Type::Named(id) => match &self.types[*id].body {
                Body::Opaque { .. } => self.wrapper_size(*id),
                Body::Scalar { size, .. } => Some(*size),
                Body::Record(record) => Some(record.size),
                Body::Enum(definition) => Some(definition.size),
            },
        }
    }

    /// A wrapper is aligned to its size too.
    fn wrapper_size(&self, id: TypeId) -> Option<u64> {
        let definition = &self.types[id];
        let argument = match definition.wrapper()? {
            Wrapper::Atomic(argument) if !argument.ends_with('*') => argument,
            _ => return Some(self.target.pointer_size()),
        };
        if let Some(scalar) = Scalar::named(argument) {
            return self.size(&Type::Scalar(scalar));
        }
        match definition.holds() {
            &[held] if let Body::Enum(body) = &self.types[held].body => Some(body.size),
            _ => None,
        }
    }

    /// The width of a bit-field, or else the size of the member's type in bits.
    pub fn member_bits(&self, member: &Member) -> Option<u64> {
        member.width.or_else(|| self.bits(&member.ty))
    }

    fn bits(&self, ty: &Type) -> Option<u64> {
        self.size(ty)?.checked_mul(8)
    }

    /// The class of a built-in type or an enum.
    pub fn class(&self, ty: &Type) -> Option<Class> {
        match ty {
            Type::Scalar(scalar) => Some(scalar.class),
            Type::Named(id) => match self.types[*id].body {
                Body::Scalar { class: Class::Extended, .. } if self.has_one_wide_float() => {
                    Some(Class::Float)
                }
                Body::Scalar { class, .. } => Some(class),
                // An enum has no sign of its own that a comparison should mind.
                Body::Enum(_) => Some(Class::Char),
                _ => None,
            },
            _ => None,
        }
    }

    /// `None` for any type but an integer or an enum, and for a `char` on an unknown machine.
    pub fn is_signed(&self, ty: &Type) -> Option<bool> {
        match (ty, self.class(ty)?) {
            (Type::Named(id), _) if let Body::Enum(body) = &self.types[*id].body => {
                Some(body.has_sign())
            }
            // Arm's `wchar_t` is unsigned, but is never extended.
            (Type::Scalar(scalar), Class::Char) => match scalar.name {
                "char" => self.target.convention().has_signed_char(),
                name => Some(name == "wchar_t"),
            },
            (_, Class::Signed) => Some(true),
            (_, Class::Unsigned | Class::Bool) => Some(false),
            _ => None,
        }
    }

    /// `None` for any type but an unusual scalar.
    pub fn encoding(&self, ty: &Type) -> Option<Encoding> {
        let Type::Named(id) = ty else { return None };
        match self.types[*id].body {
            Body::Scalar { encoding: Some(Encoding::Binary128), .. }
                if self.has_one_wide_float() =>
            {
                None
            }
            Body::Scalar { encoding, .. } => encoding,
            _ => None,
        }
    }

    fn has_one_wide_float(&self) -> bool {
        self.target.convention().has_quadruple_long_double()
    }

    /// The alignment of a variable that is declared with none of its own.
    pub fn variable_alignment(&self, ty: &Type) -> u64 {
        let of_type = self.alignment_of(ty);
        let is_large_array = matches!(ty, Type::Array(_)) && self.size(ty) >= Some(16);
        if is_large_array && self.target.aligns_large_arrays() {
            return of_type.max(16);
        }
        of_type
    }

    /// The first bit after the last member, where tail padding starts. A last member or base of
    /// unknown size is taken to fill the record.
    pub fn data_end(&self, record: &Record) -> u64 {
        let record_end = record.size.saturating_mul(8);
        let last_member_offset = record.members.iter().map(|member| member.bit_offset).max();
        let mut end = 0;
        for member in &record.members {
            let member_end = match self.member_bits(member) {
                Some(bits) => member.bit_offset.saturating_add(bits),
                None if Some(member.bit_offset) == last_member_offset => record_end,
                None => member.bit_offset,
            };
            end = end.max(member_end);
        }
        for base in &record.bases {
            // A virtual base has no fixed place.
            let Some(offset) = base.offset else { continue };
            let base_end = match self.leaves(&base.ty, offset.saturating_mul(8)) {
                Some(leaves) => leaves.iter().map(Leaf::end).max().unwrap_or(0),
                None if record.members.is_empty() => record_end,
                None => continue,
            };
            end = end.max(base_end);
        }
        end
    }

    /// The alignment of a named type, with any that it states itself.
    pub fn alignment(&self, id: TypeId) -> u64 {
        self.alignment_of(&Type::Named(id))
    }

    pub fn alignment_of(&self, ty: &Type) -> u64 {
        self.alignment_at_depth(ty, 0)
    }

    /// The alignment that a record's members give it. Packing is never recorded, and shows only
    /// as offsets or a size that the members' alignments do not divide.
    pub fn natural_alignment(&self, record: &Record) -> u64 {
        self.natural_alignment_at_depth(record, 0)
    }

    fn natural_alignment_at_depth(&self, record: &Record, depth: usize) -> u64 {
        let bases = record.bases.iter().map(|base| (&base.ty, base.offset.unwrap_or(0)));
        let members = record.members.iter().map(|member| (&member.ty, aligned_offset(member)));
        let mut strictest = 1;
        let mut packing = alignment_of_offset(record.size);
        for (ty, offset) in bases.chain(members) {
            let wanted = self.alignment_at_depth(ty, depth + 1);
            let given = alignment_of_offset(offset);
            strictest = strictest.max(wanted);
            if given < wanted {
                packing = packing.min(given);
            }
        }
        strictest.min(packing)
    }

    /// `depth` counts the records and arrays around the type.
    fn alignment_at_depth(&self, ty: &Type, depth: usize) -> u64 {
        if depth > limits::TYPE_DEPTH {
            return 1;
        }
        match ty {
            Type::Array(array) if array.vector => {
                self.target.vector_alignment(self.size(ty).unwrap_or(1))
            }
            Type::Array(array) => self.alignment_at_depth(&array.element, depth + 1),
            Type::MemberPointer(_) => self.target.pointer_size(),
            Type::Named(id) => match &self.types[*id].body {
                Body::Opaque { .. } => self.wrapper_size(*id).unwrap_or(self.target.pointer_size()),
                Body::Record(record) => self.record_alignment(*id, record, depth),
                // A complex number is aligned as its two halves are.
                Body::Scalar { class: Class::Complex, size, .. } => {
                    self.target.scalar_alignment(size / 2)
                }
                Body::Scalar { size, .. } => self.target.scalar_alignment(*size),
                Body::Enum(definition) => self.target.scalar_alignment(definition.size),
            },
            _ => self.target.scalar_alignment(self.size(ty).unwrap_or(1)),
        }
    }

    fn record_alignment(&self, id: TypeId, record: &Record, depth: usize) -> u64 {
        let cached = &self.alignments[id.index()];
        if let Some(alignment) = cached.get() {
            return alignment;
        }
        // Filled in first, so that a record that holds itself ends the walk.
        cached.set(Some(1));
        let natural = self.natural_alignment_at_depth(record, depth);
        let alignment = natural.max(record.align.max(record.member_align).unwrap_or(1));
        cached.set(Some(alignment));
        alignment
    }

    /// The scalars in a type that starts at `bit_offset`, by offset and then by size; `None` if
    /// unknown or too many.
    pub fn leaves<'t>(&self, ty: &'t Type, bit_offset: u64) -> Option<Vec<Leaf<'t>>>
    where
        'a: 't,
    {
        let mut leaves = Vec::new();
        let mut pending = vec![Part { ty, bit_offset, width: None }];
        let mut parts_left = limits::TYPE_PARTS;
        while let Some(Part { ty, bit_offset, width }) = pending.pop() {
            if let Type::Array(array) = ty
                && !array.vector
            {
                let length = usize::try_from(array.length.unwrap_or(0)).ok()?;
                parts_left = parts_left.checked_sub(length)?;
                self.push_elements(array, bit_offset, &mut pending)?;
            } else if let Some(record) = self.types.record(ty) {
                parts_left = parts_left.checked_sub(record.bases.len() + record.members.len())?;
                push_bases_and_members(record, bit_offset, &mut pending)?;
            } else if let Some(half) = self.half_of_complex(ty) {
                let bits = self.bits(half)?;
                leaves.push(Leaf { bit_offset: bit_offset.checked_add(bits)?, bits, ty: half });
                leaves.push(Leaf { bit_offset, bits, ty: half });
            } else if !matches!(ty, Type::Void) {
                let bits = width.or_else(|| self.bits(ty))?;
                leaves.push(Leaf { bit_offset, bits, ty });
            }
        }
        // The stack gave the last member first. Those of a union stay in their declared order.
        leaves.reverse();
        leaves.sort_by_key(|leaf| (leaf.bit_offset, leaf.bits));
        Some(leaves)
    }

    /// A complex number is laid out as an array of its two parts (C11 6.2.5).
    fn half_of_complex(&self, ty: &Type) -> Option<&'static Type> {
        static FLOAT: LazyLock<Type> = LazyLock::new(|| Type::built_in("float"));
        static DOUBLE: LazyLock<Type> = LazyLock::new(|| Type::built_in("double"));

        if self.class(ty) != Some(Class::Complex) || self.encoding(ty).is_some() {
            return None;
        }
        match self.size(ty)? {
            8 => Some(&FLOAT),
            16 => Some(&DOUBLE),
            _ => None,
        }
    }

    /// `None` if the place of an element is not known.
    fn push_elements<'t>(
        &self,
        array: &'t Array,
        start: u64,
        parts: &mut Vec<Part<'t>>,
    ) -> Option<()> {
        let stride = self.bits(&array.element)?;
        for index in 0..array.length.unwrap_or(0) {
            let bit_offset = start.checked_add(stride.checked_mul(index)?)?;
            parts.push(Part { ty: &array.element, bit_offset, width: None });
        }
        Some(())
    }
}

/// Adds the parts of a record that starts at the bit `start`, in the order of their declaration.
/// `None` if the place of one is not known, as that of a virtual base is not.
pub(super) fn push_bases_and_members<'t>(
    record: &'t Record,
    start: u64,
    parts: &mut Vec<Part<'t>>,
) -> Option<()> {
    for base in &record.bases {
        let bit_offset = start.checked_add(base.offset?.checked_mul(8)?)?;
        parts.push(Part { ty: &base.ty, bit_offset, width: None });
    }
    for member in &record.members {
        let bit_offset = start.checked_add(member.bit_offset)?;
        parts.push(Part { ty: &member.ty, bit_offset, width: member.width });
    }
    Some(())
}

/// The offset that the member's alignment has to divide. A bit-field may start anywhere, so it
/// tells nothing about packing.
fn aligned_offset(member: &Member) -> u64 {
    if member.width.is_some() { 0 } else { member.bit_offset / 8 }
}

/// The largest power of two that divides the offset. For 0, one above any real alignment.
fn alignment_of_offset(offset: u64) -> u64 {
    1 << offset.trailing_zeros().min(32)
}

impl Leaf<'_> {
    /// The only arrays that are leaves are SIMD vectors.
    pub fn is_vector(&self) -> bool {
        matches!(self.ty, Type::Array(_))
    }

    /// The first bit after it.
    pub fn end(&self) -> u64 {
        self.bit_offset.saturating_add(self.bits)
    }
}
