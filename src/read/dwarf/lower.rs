//! Turns type entries (chapter 5) into the model's types. A named type is only entered in
//! `NamedTypes`, and its body is lowered later, which ends cycles.

use std::sync::Arc;

use gimli::constants as dw;
use rustc_hash::FxHashMap;

use super::base_type::{self, Platform};
use super::entry::{Entry, is_record_or_enum, is_transparent};
use super::index::Index;
use super::named_types::NamedTypes;
use super::rust::{self, Equivalent};
use super::unit_traits::Language;
use super::units::Die;
use super::{fortran, function};
use crate::limits;
use crate::model::{Array, Body, Pointer, PointerKind, Target, Type};
use crate::read::built_in::BuiltIn;

/// Lowers types, each entry once. A `depth` counts the entries on the way to the present one.
pub struct Lowerer<'a> {
    pub index: &'a Index<'a>,
    pub named: NamedTypes<'a>,
    pub platform: Platform,
    /// How many references could not be followed.
    pub broken_references: usize,
    /// The members of an anonymous aggregate are copied into each owner, so nesting can multiply
    /// them.
    anonymous_members_left: usize,
    lowered: FxHashMap<Die, Type>,
}

/// What an anonymous type is named after, should one turn up.
#[derive(Clone, Copy)]
pub struct Hint<'h> {
    /// The typedef, record or symbol that uses it.
    owner: &'h str,
    /// The member or parameter of the owner.
    part: Option<&'h str>,
    /// The alignment on the typedef that names it.
    alignment: Option<u64>,
}

impl<'h> Hint<'h> {
    /// Gives the name `owner.part`, or `owner` alone.
    pub fn new(owner: &'h str, part: Option<&'h str>) -> Self {
        Self { owner, part, alignment: None }
    }

    fn name(self) -> String {
        match self.part {
            Some(part) => format!("{}.{part}", self.owner),
            None => self.owner.to_owned(),
        }
    }
}

impl<'a> Lowerer<'a> {
    pub fn new(index: &'a Index<'a>, named: NamedTypes<'a>, target: Option<&Target>) -> Self {
        Self {
            index,
            named,
            platform: Platform::of(index, target),
            broken_references: 0,
            anonymous_members_left: limits::FLATTENED_MEMBERS,
            lowered: FxHashMap::default(),
        }
    }

    /// The type that an entry's `DW_AT_type` names. Without that attribute, it is `void`.
    pub fn type_of(&mut self, entry: &Entry<'a>, hint: Hint, depth: usize) -> Type {
        match entry.ty {
            Some(die) => self.lower(die, hint, depth + 1),
            None if entry.has_dangling_type => self.broken(),
            None => Type::Void,
        }
    }

    /// The type that an entry is itself.
    pub fn entry(&mut self, entry: &Entry<'a>, hint: Hint) -> Type {
        self.lower(entry.die, hint, 0)
    }

    /// The signature of a function or a function type, given with the entries that it completes.
    pub fn function(&mut self, chain: &[Entry<'a>], owner: &str, depth: usize) -> Type {
        function::lower(self.index, chain, self.platform.convention, |entry, part| {
            (self.type_of(entry, Hint::new(owner, part), depth), self.named.written(entry))
        })
    }

    /// Counts one member of an anonymous aggregate. Returns whether that is within the limit.
    pub fn count_anonymous_member(&mut self) -> bool {
        if self.anonymous_members_left == 0 {
            self.broken_references += 1;
            return false;
        }
        self.anonymous_members_left -= 1;
        self.anonymous_members_left > 0
    }

    fn lower(&mut self, die: Die, hint: Hint, depth: usize) -> Type {
        if let Some(known) = self.lowered.get(&die) {
            return known.clone();
        }
        if depth > limits::TYPE_DEPTH {
            return self.broken();
        }
        let Some(entry) = self.index.entry(die) else { return self.broken() };
        if let Some(definition) = entry.signature {
            return self.lower(definition, hint, depth + 1);
        }
        // These may be or lead to an anonymous type, whose name depends on the way there. So they
        // are lowered anew each time.
        match entry.tag {
            dw::DW_TAG_pointer_type => self.pointer(&entry, PointerKind::Pointer, hint, depth),
            dw::DW_TAG_array_type => self.array(&entry, hint, depth),
            tag if is_transparent(tag) && entry.name_bytes().is_none() => {
                self.type_of(&entry, hint, depth)
            }
            tag if is_record_or_enum(tag) && self.named.names.qualified(&entry).is_none() => {
                self.anonymous(entry, hint)
            }
            _ => self.lower_and_remember(&entry, hint, depth),
        }
    }

    fn lower_and_remember(&mut self, entry: &Entry<'a>, hint: Hint, depth: usize) -> Type {
        // Entered first, so that a type which contains itself ends the walk.
        self.lowered.insert(entry.die, Type::Unknown);
        let ty = match entry.tag {
            dw::DW_TAG_base_type => self.base_type(entry),
            dw::DW_TAG_reference_type => self.pointer(entry, PointerKind::Reference, hint, depth),
            dw::DW_TAG_rvalue_reference_type => {
                self.pointer(entry, PointerKind::RvalueReference, hint, depth)
            }
            dw::DW_TAG_subroutine_type => {
                self.function(std::slice::from_ref(entry), hint.owner, depth)
            }
            dw::DW_TAG_ptr_to_member_type => self.member_pointer(entry, hint, depth),
            dw::DW_TAG_string_type => fortran::string(entry),
            dw::DW_TAG_unspecified_type => unspecified_type(entry),
            tag if is_transparent(tag) => self.typedef(entry, hint, depth),
            tag if is_record_or_enum(tag) => self.record_or_enum(entry, depth),
            _ => Type::Unknown,
        };
        let ty = self.within_limits(ty);
        self.lowered.insert(entry.die, ty.clone());
        ty
    }

    fn base_type(&mut self, entry: &Entry<'a>) -> Type {
        match base_type::identify(entry, self.platform) {
            BuiltIn::Void => Type::Void,
            BuiltIn::Known(scalar) => Type::Scalar(scalar),
            BuiltIn::Other { name, class, size, encoding } => {
                Type::Named(self.named.define(name, size, Body::Scalar { class, size, encoding }))
            }
        }
    }

    /// A typedef leaves no trace, except that it names an anonymous type.
    fn typedef(&mut self, entry: &Entry<'a>, hint: Hint, depth: usize) -> Type {
        let name = self.named.names.qualified(entry);
        let owner = name.as_deref().unwrap_or(hint.owner);
        self.type_of(entry, Hint { owner, part: None, alignment: entry.alignment }, depth)
    }

    fn record_or_enum(&mut self, entry: &Entry<'a>, depth: usize) -> Type {
        let name = self.named.names.qualified(entry).unwrap_or_default();
        if self.index.language(entry.die) == Language::Rust {
            match rust::equivalent(entry, &name) {
                Some(Equivalent::Void) => return Type::Void,
                Some(Equivalent::TypeOfField(field)) => {
                    return self.type_of(&field, Hint::new(&name, None), depth);
                }
                None => {}
            }
        }
        Type::Named(self.named.record_or_enum(entry, &name))
    }

    fn anonymous(&mut self, mut entry: Entry<'a>, hint: Hint) -> Type {
        entry.alignment = entry.alignment.max(hint.alignment);
        match self.named.anonymous(&entry, &hint.name()) {
            Some(id) => Type::Named(id),
            None => self.broken(),
        }
    }

    fn pointer(&mut self, entry: &Entry<'a>, kind: PointerKind, hint: Hint, depth: usize) -> Type {
        let to = self.type_of(entry, hint, depth);
        let to_const = match entry.name() {
            Some(name) if self.index.language(entry.die) == Language::Rust => {
                rust::points_to_const(&name)
            }
            _ => points_to_const(entry),
        };
        Type::Pointer(Arc::new(Pointer { kind, to_const, to, written: self.named.written(entry) }))
    }

    fn member_pointer(&mut self, entry: &Entry<'a>, hint: Hint, depth: usize) -> Type {
        let class = match entry.containing_type {
            Some(class) => self.lower(class, hint, depth + 1),
            None => Type::Unknown,
        };
        let member = self.type_of(entry, hint, depth);
        Type::MemberPointer(Arc::new((class, member)))
    }

    /// An array has a child for each dimension, the outermost first (5.5).
    fn array(&mut self, entry: &Entry<'a>, hint: Hint, depth: usize) -> Type {
        let mut ty = self.type_of(entry, hint, depth);
        let language = self.index.language(entry.die);
        if language == Language::Fortran && entry.has_data_location {
            return fortran::descriptor(&mut self.named, entry, ty, self.platform.pointer_size);
        }
        let default_lower_bound = if language.is_like_c() { 0 } else { 1 };
        let dimensions = entry.children(&[dw::DW_TAG_subrange_type]);
        let mut of_element = self.named.written(entry);
        for dimension in dimensions.iter().take(limits::TYPE_DEPTH).rev() {
            let length = length_of(dimension, default_lower_bound);
            // It may be passed as a descriptor, in a way of that language's own.
            if matches!(language, Language::Other(_)) && length.is_none() {
                return Type::Unknown;
            }
            let written = std::mem::take(&mut of_element);
            ty = Type::Array(Arc::new(Array {
                element: ty,
                written,
                length,
                vector: entry.is_vector,
            }));
        }
        self.within_limits(ty)
    }

    fn within_limits(&mut self, ty: Type) -> Type {
        if ty.is_within_limits() { ty } else { self.broken() }
    }

    /// Counts a reference that cannot be followed, and gives the type that stands for it.
    fn broken(&mut self) -> Type {
        self.broken_references += 1;
        Type::Unknown
    }
}

/// Of the unspecified types (5.2), only `decltype(nullptr)` has a known layout.
fn unspecified_type(entry: &Entry) -> Type {
    match entry.name() {
        Some(name) if name.contains("nullptr") => Type::pointer_to(Type::Void),
        _ => Type::Unknown,
    }
}

/// Whether a pointer's target is `const`, which an array is if its elements are.
fn points_to_const(pointer: &Entry) -> bool {
    let mut next = pointer.type_entry();
    for _ in 0..limits::TYPE_DEPTH {
        let Some(entry) = next else { break };
        if entry.tag == dw::DW_TAG_const_type {
            return true;
        }
        if !is_transparent(entry.tag) && entry.tag != dw::DW_TAG_array_type {
            break;
        }
        next = entry.type_entry();
    }
    false
}

/// The number of elements in one dimension (5.13). `None` if it is not a constant.
fn length_of(dimension: &Entry, default_lower_bound: u64) -> Option<u64> {
    // Compilers disagree on how to write `[0]`, which is used as `[]` is.
    const FORMS_OF_ZERO: [u64; 3] = [0, 1 << 32, u64::MAX];

    let length = match dimension.count {
        Some(count) => count,
        None => {
            let first = dimension.lower_bound.unwrap_or(default_lower_bound);
            dimension.upper_bound?.wrapping_sub(first).wrapping_add(1)
        }
    };
    if FORMS_OF_ZERO.contains(&length) { None } else { Some(length) }
}
