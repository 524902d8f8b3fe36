//! The types behind symbols. Typedefs are resolved, and every cycle passes through a named type.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CallFlags, Class, Encoding, Location, Privacy, Scalar, Written, WrittenDefinition};
use crate::limits;
use crate::names::standard_classes::{self, Wrapper};

/// A type as a declaration uses it. Qualifiers are dropped, except `const` behind a pointer.
#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    Void,
    /// The debug info describes it in a way that symgate cannot follow.
    Unknown,
    Scalar(&'static Scalar),
    /// A struct, union, enum or unusual scalar, which `Types` defines.
    Named(TypeId),
    Pointer(Arc<Pointer>),
    Array(Arc<Array>),
    Function(Arc<Signature>),
    /// A C++ pointer to member: the class, then the member's type.
    MemberPointer(Arc<(Type, Type)>),
}

/// A pointer or a C++ reference.
#[derive(Debug, Clone, PartialEq)]
pub struct Pointer {
    pub kind: PointerKind,
    pub to_const: bool,
    pub to: Type,
    pub written: Written,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PointerKind {
    Pointer,
    Reference,
    RvalueReference,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Array {
    pub element: Type,
    pub written: Written,
    /// `None` for a flexible array.
    pub length: Option<u64>,
    /// A SIMD type, which is passed in a vector register.
    pub vector: bool,
}

/// The type of a function. That of a C++ method has `this` as its first parameter.
#[derive(Debug, Clone, PartialEq)]
pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub variadic: bool,
    /// C's `f()`, which says nothing about the parameters.
    pub unprototyped: bool,
    pub returns: Type,
    pub written_result: Written,
    /// A calling convention other than the target's own.
    pub convention: Option<String>,
    pub flags: CallFlags,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    pub name: Option<Box<str>>,
    /// As callers pass it.
    pub ty: Type,
    pub written: Written,
    /// Baselines do not store this.
    pub adjustment: Option<Adjustment>,
}

/// How the type that callers pass differs from the one that the source declares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Adjustment {
    /// Without a prototype, a `float` travels as a `double`.
    Promoted,
    /// Fortran passes a reference.
    ByReference,
}

/// The index of a definition in its library's `Types`. It means nothing in another library.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);

/// The named types of one library.
#[derive(Debug, Clone, Default)]
pub struct Types(Vec<Definition>);

/// A named type.
#[derive(Debug, Clone, PartialEq)]
pub struct Definition {
    /// With its keyword, as in `struct tide`. No two public definitions share a name.
    pub name: String,
    pub body: Body,
    /// Why programs cannot see inside. The body is kept to check a type that used to be public.
    pub privacy: Option<Privacy>,
    /// It is a class of the C++ standard library whose insides were dropped, as the runtime's ABI.
    pub is_closed: bool,
    /// Only the library allocates it, by the `library-allocated` setting, so it may grow at its
    /// end. Baselines do not store this.
    pub library_allocated: bool,
    /// It carries its own size or version, by the `size-prefixed` setting, so it may grow at its
    /// end too. Baselines do not store this.
    pub is_size_prefixed: bool,
    /// The compiled headers of the library define it, so it counts even if nothing reaches it.
    pub in_headers: bool,
    /// It counts although nothing reaches it, since the settings name it or lead to it.
    pub is_root: bool,
    pub location: Option<Location>,
    pub written: WrittenDefinition,
}

/// The word that starts the name of a definition. A C++ class is spelled `struct`, since the
/// choice between the two words is no part of the ABI.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TypeKeyword {
    Struct,
    Union,
    Enum,
}

/// What is inside a named type.
#[derive(Debug, Clone, PartialEq)]
pub enum Body {
    /// No layout is known. An instance of a template still `holds` the library's own types among
    /// its arguments.
    Opaque {
        holds: Vec<TypeId>,
    },
    /// A built-in type that `Scalar::named` does not know, such as `long double`.
    Scalar {
        class: Class,
        size: u64,
        encoding: Option<Encoding>,
    },
    Record(Record),
    Enum(Enum),
}

/// A struct, class or union.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Record {
    /// In bytes.
    pub size: u64,
    /// An alignment above that of its members.
    pub align: Option<u64>,
    /// The most that a member is aligned to by `alignas` or `_Atomic`. It is kept only where it
    /// exceeds `align`, or passing the record depends on it.
    pub member_align: Option<u64>,
    /// It is passed by address, being "non-trivial for the purposes of calls" (Itanium C++ ABI).
    pub by_reference: bool,
    /// Derived classes may put their members in its tail padding.
    pub tail_reused: bool,
    /// No class can derive from it. Only compiled headers tell.
    pub is_final: bool,
    /// Programs have a constructor of it compiled into them. Only compiled headers tell.
    pub inline_constructor: bool,
    /// Only the C library looks inside it, so that nothing but its size and alignment is kept.
    pub is_libc_storage: bool,
    pub bases: Vec<Base>,
    /// Members of anonymous structs and unions stand here too, with their whole offset.
    pub members: Vec<Member>,
    /// Some of them are in an anonymous union. It is kept only where passing the record depends on
    /// it, and their offsets do not show it.
    pub has_anonymous_union: bool,
    pub virtuals: Vec<Virtual>,
    /// The discriminants of a Rust enum with fields.
    pub variants: Vec<Enumerator>,
    /// The library's own types among its template arguments that no base or member mentions.
    pub holds: Vec<TypeId>,
}

/// A direct base class.
#[derive(Debug, Clone, PartialEq)]
pub struct Base {
    pub ty: Type,
    /// In bytes; `None` for a virtual base.
    pub offset: Option<u64>,
}

/// A non-static data member.
#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    pub name: String,
    pub bit_offset: u64,
    /// The bits of a bit-field.
    pub width: Option<u64>,
    pub ty: Type,
    pub written: Written,
}

/// A virtual function that a class declares or overrides.
#[derive(Debug, Clone, PartialEq)]
pub struct Virtual {
    pub name: String,
    /// `None` for a destructor, whose two slots compilers do not record.
    pub slot: Option<u64>,
    /// Only compiled headers tell.
    pub is_pure: bool,
    pub ty: Option<Type>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Enum {
    pub size: u64,
    /// It is an `enum class`, whose enumerators are in its own scope. Baselines store this only of
    /// the enums of compiled headers.
    pub is_scoped: bool,
    /// Whether its underlying type is signed. `None` if that follows from its values, or if
    /// neither a bit-field nor a call depends on it.
    pub is_signed: Option<bool>,
    pub enumerators: Vec<Enumerator>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Enumerator {
    pub name: String,
    pub value: i128,
}

impl Type {
    /// For a name that `Scalar::named` knows.
    pub fn built_in(name: &str) -> Self {
        Scalar::named(name).map_or(Self::Unknown, Self::Scalar)
    }

    pub fn pointer_to(to: Self) -> Self {
        Self::Pointer(Arc::new(Pointer::new(PointerKind::Pointer, false, to)))
    }

    /// The innermost element of an array, and any other type itself.
    pub fn without_arrays(&self) -> &Self {
        let mut ty = self;
        while let Self::Array(array) = ty {
            ty = &array.element;
        }
        ty
    }

    /// Whether it is small and shallow enough to spell out. Shared parts can make a type that
    /// takes a few bytes of debug info exponentially large.
    pub fn is_within_limits(&self) -> bool {
        let mut parts_left = limits::TYPE_PARTS - 1;
        self.fits(0, &mut parts_left)
    }

    fn fits(&self, depth: usize, parts_left: &mut usize) -> bool {
        if depth > limits::TYPE_DEPTH || *parts_left == 0 {
            return false;
        }
        *parts_left -= 1;
        let depth = depth + 1;
        match self {
            Self::Void | Self::Unknown | Self::Scalar(_) | Self::Named(_) => true,
            Self::Pointer(pointer) => pointer.to.fits(depth, parts_left),
            Self::Array(array) => array.element.fits(depth, parts_left),
            Self::Function(signature) => {
                signature.returns.fits(depth, parts_left)
                    && signature.parameters.iter().all(|p| p.ty.fits(depth, parts_left))
            }
            Self::MemberPointer(parts) => {
                let (class, member) = &**parts;
                class.fits(depth, parts_left) && member.fits(depth, parts_left)
            }
        }
    }

    /// Calls `visit` with each named type that this one mentions, and whether that is held by
    /// value. `by_value` says whether this type itself is.
    pub fn for_each_named(&self, by_value: bool, visit: &mut impl FnMut(TypeId, bool)) {
        match self {
            Self::Void | Self::Unknown | Self::Scalar(_) => {}
            Self::Named(id) => visit(*id, by_value),
            Self::Pointer(pointer) => pointer.to.for_each_named(false, visit),
            Self::Array(array) => array.element.for_each_named(by_value, visit),
            Self::Function(signature) => {
                signature.returns.for_each_named(true, visit);
                for parameter in &signature.parameters {
                    parameter.ty.for_each_named(true, visit);
                }
            }
            Self::MemberPointer(parts) => {
                let (class, member) = &**parts;
                class.for_each_named(false, visit);
                member.for_each_named(false, visit);
            }
        }
    }
}

impl Pointer {
    pub fn new(kind: PointerKind, to_const: bool, to: Type) -> Self {
        Self { kind, to_const, to, written: Written::default() }
    }
}

impl Array {
    pub fn new(element: Type, length: Option<u64>) -> Self {
        Self { element, written: Written::default(), length, vector: false }
    }
}

impl Parameter {
    pub fn new(name: Option<Box<str>>, ty: Type) -> Self {
        Self { name, ty, written: Written::default(), adjustment: None }
    }
}

impl Member {
    /// One that is no bit-field.
    pub fn new(name: impl Into<String>, bit_offset: u64, ty: Type) -> Self {
        Self { name: name.into(), bit_offset, width: None, ty, written: Written::default() }
    }
}

impl Signature {
    /// The types of its result and its parameters.
    pub fn values(&self) -> impl Iterator<Item = &Type> {
        [&self.returns].into_iter().chain(self.parameters.iter().map(|parameter| &parameter.ty))
    }
}

impl Body {
    pub const OPAQUE: Self = Self::Opaque { holds: Vec::new() };

    pub fn is_opaque(&self) -> bool {
        matches!(self, Self::Opaque { .. })
    }

    /// Calls `visit` with each named type that it mentions, and whether that is held by value.
    pub fn for_each_named(&self, visit: &mut impl FnMut(TypeId, bool)) {
        match self {
            Self::Scalar { .. } | Self::Enum(_) => {}
            Self::Opaque { holds } => {
                for &id in holds {
                    visit(id, false);
                }
            }
            Self::Record(record) => {
                for &id in &record.holds {
                    visit(id, false);
                }
                for part in record.parts() {
                    part.for_each_named(true, visit);
                }
            }
        }
    }
}

impl Enum {
    pub fn has_negative_value(&self) -> bool {
        self.enumerators.iter().any(|enumerator| enumerator.value < 0)
    }

    pub fn has_sign(&self) -> bool {
        self.is_signed.unwrap_or_else(|| self.has_negative_value())
    }
}

impl Record {
    /// The types of its bases and members.
    pub fn subobjects(&self) -> impl Iterator<Item = &Type> {
        let bases = self.bases.iter().map(|base| &base.ty);
        bases.chain(self.members.iter().map(|member| &member.ty))
    }

    /// The types of its bases, members and virtual functions.
    pub fn parts(&self) -> impl Iterator<Item = &Type> {
        self.subobjects().chain(self.virtuals.iter().filter_map(|method| method.ty.as_ref()))
    }

    /// Its one member lets it be laid out and passed like the integers that libc keeps in it.
    pub fn libc_storage(size: u64, align: Option<u64>) -> Self {
        let element = Type::built_in("unsigned char");
        let ty = Type::Array(Arc::new(Array::new(element, Some(size))));
        let members = vec![Member::new("__storage", 0, ty)];
        Self { size, align, is_libc_storage: true, members, ..Self::default() }
    }
}

impl TypeKeyword {
    /// The keyword that a type's name starts with.
    pub fn of_name(name: &str) -> Option<Self> {
        match name.split_once(' ')?.0 {
            "struct" => Some(Self::Struct),
            "union" => Some(Self::Union),
            "enum" => Some(Self::Enum),
            _ => None,
        }
    }

    /// As C spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Struct => "struct",
            Self::Union => "union",
            Self::Enum => "enum",
        }
    }
}

impl Definition {
    /// A public type of which only the name is known.
    pub fn opaque(name: String) -> Self {
        Self {
            name,
            body: Body::OPAQUE,
            privacy: None,
            is_closed: false,
            library_allocated: false,
            is_size_prefixed: false,
            in_headers: false,
            is_root: false,
            location: None,
            written: WrittenDefinition::default(),
        }
    }

    /// `None` for a built-in type.
    pub fn keyword(&self) -> Option<TypeKeyword> {
        TypeKeyword::of_name(&self.name)
    }

    /// The name without its keyword.
    pub fn bare_name(&self) -> &str {
        match self.keyword() {
            Some(keyword) => &self.name[keyword.as_str().len() + 1..],
            None => &self.name,
        }
    }

    /// The name as the source has it: `node` for `struct node (list.c)`, which is how a baseline
    /// tells two types of one name apart.
    pub fn source_name(&self) -> &str {
        let name = self.bare_name();
        match name.rsplit_once(" (") {
            Some((without_file, _)) if name.ends_with(')') => without_file,
            _ => name,
        }
    }

    /// Whether it belongs to the C++ standard library.
    pub fn is_standard(&self) -> bool {
        is_in_standard_namespace(self.bare_name())
    }

    /// Whether programs can neither derive from the class nor construct it with code of their own.
    pub fn has_only_the_librarys_vtable(&self) -> bool {
        matches!(&self.body, Body::Record(record) if record.is_final && !record.inline_constructor)
    }

    /// `None` unless it is a standard wrapper whose insides are not known.
    pub fn wrapper(&self) -> Option<Wrapper<'_>> {
        if !self.body.is_opaque() {
            return None;
        }
        standard_classes::wrapper(self.bare_name())
    }

    /// The library's own types among its template arguments.
    pub fn holds(&self) -> &[TypeId] {
        match &self.body {
            Body::Opaque { holds } => holds,
            Body::Record(record) => &record.holds,
            Body::Scalar { .. } | Body::Enum(_) => &[],
        }
    }

    pub fn is_private(&self) -> bool {
        self.privacy.is_some()
    }

    /// Whether programs may see inside it, and the source did not say what is there.
    pub fn is_undescribed(&self) -> bool {
        self.body.is_opaque() && !self.is_private() && !self.is_closed
    }

    pub fn is_libc_storage(&self) -> bool {
        matches!(&self.body, Body::Record(record) if record.is_libc_storage)
    }

    /// What programs can know of it.
    pub fn public_body(&self) -> &Body {
        static OPAQUE: Body = Body::OPAQUE;
        if self.is_private() { &OPAQUE } else { &self.body }
    }
}

/// Whether a qualified C++ name is in a namespace of the standard library.
pub fn is_in_standard_namespace(name: &str) -> bool {
    name.starts_with("std::") || name.starts_with("__gnu_cxx::")
}

impl Types {
    pub fn push(&mut self, definition: Definition) -> TypeId {
        self.0.push(definition);
        TypeId(self.0.len() as u32 - 1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.0.len() as u32).map(TypeId)
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.0.iter()
    }

    /// Those that the compiled headers define, and that no setting hides.
    pub fn declared(&self) -> impl Iterator<Item = TypeId> {
        self.ids().filter(|&id| self[id].in_headers && !self[id].is_private())
    }

    /// Those that count by the settings alone, and that none hides.
    pub fn roots(&self) -> impl Iterator<Item = TypeId> {
        self.ids().filter(|&id| self[id].is_root && !self[id].is_private())
    }

    /// The layout of a type, if it is a struct, class or union whose layout is known.
    pub fn record(&self, ty: &Type) -> Option<&Record> {
        let Type::Named(id) = ty else { return None };
        match &self[*id].body {
            Body::Record(record) => Some(record),
            _ => None,
        }
    }

    /// The types that `roots` lead to without looking inside a private one.
    pub fn reachable<'a>(&self, roots: impl Iterator<Item = &'a Type>) -> Vec<TypeId> {
        let mut pending = Vec::new();
        for root in roots {
            root.for_each_named(true, &mut |id, _| pending.push(id));
        }
        let mut seen = vec![false; self.len()];
        while let Some(id) = pending.pop() {
            if !seen[id.index()] {
                seen[id.index()] = true;
                self[id].public_body().for_each_named(&mut |id, _| pending.push(id));
            }
        }
        self.ids().filter(|id| seen[id.index()]).collect()
    }
}

impl TypeId {
    /// For tables that have an entry for each type.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl IntoIterator for Types {
    type Item = Definition;
    type IntoIter = std::vec::IntoIter<Definition>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl Index<TypeId> for Types {
    type Output = Definition;

    fn index(&self, id: TypeId) -> &Definition {
        &self.0[id.index()]
    }
}

impl IndexMut<TypeId> for Types {
    fn index_mut(&mut self, id: TypeId) -> &mut Definition {
        &mut self.0[id.index()]
    }
}
