//! What a reader knows beside the ABI, for `normalize` to decide by. None of it depends on the
//! format that was read, and none of it outlives normalization.

use std::ops::{Index, IndexMut, Range};

use super::{Definition, Symbol, TypeId, Types};

/// A symbol, with what the binary shows about it beyond its entry in the symbol table.
/// Lists of exports are sorted by name.
#[derive(Debug, Clone)]
pub struct Export {
    pub symbol: Symbol,
    /// The address by which debug info knows it. Of a thread-local, the offset in its block.
    pub address: u64,
    /// For a variable, the alignment that the linker gives to a program's copy of it.
    pub copy_alignment: Option<u64>,
    /// A relocation in the library itself refers to it.
    pub is_referenced: bool,
    /// It is a vtable that leads only to functions which other files can replace, or to none. No
    /// hidden key function can then be the reason that it is there.
    pub has_only_visible_slots: bool,
    pub origin: Origin,
}

/// Where the source defines a function or variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// There is no debug info, or the symbol is not weak, so that its origin does not matter.
    NotExamined,
    /// There is debug info, and it does not say.
    Undescribed,
    Header,
    SourceFile,
    /// The compiler wrote it, or its class is one that no program can see.
    Unreachable,
}

/// The positions of the exports whose names start with a prefix.
pub fn exports_starting_with(exports: &[Export], prefix: &str) -> Range<usize> {
    let start = exports.partition_point(|export| export.symbol.name.as_str() < prefix);
    // Mostly there are few, and looking at a name far away costs a cache miss.
    let rest = &exports[start..];
    let mut reach = 1;
    while rest.get(reach - 1).is_some_and(|export| export.symbol.name.starts_with(prefix)) {
        reach *= 2;
    }
    let near = &rest[..rest.len().min(reach - 1)];
    let count = near.partition_point(|export| export.symbol.name.starts_with(prefix));
    start..start + count
}

/// Named types as their source describes them: all are public, several may share a name, and no
/// record has yet taken on anything from its members.
#[derive(Debug, Default)]
pub struct RawTypes {
    pub types: Types,
    pub facts: FactsByType,
}

impl RawTypes {
    /// Adds a type with its facts.
    pub fn push(&mut self, definition: Definition, facts: TypeFacts) -> TypeId {
        self.facts.0.push(facts);
        self.types.push(definition)
    }

    /// Each type with its facts, in the order of their ids.
    pub fn into_definitions(self) -> impl Iterator<Item = (Definition, TypeFacts)> {
        self.types.into_iter().zip(self.facts.0)
    }
}

/// The facts about each of a library's types.
#[derive(Debug, Default)]
pub struct FactsByType(Vec<TypeFacts>);

/// What a source says about a named type, beyond its `Definition`.
#[derive(Debug, Default)]
pub struct TypeFacts {
    /// Its name as it stands in its header, without scopes. `None` for an anonymous type.
    pub unqualified_name: Option<Box<str>>,
    pub discriminator: Discriminator,
    /// It is a class of the C++ standard library, and the library is not that one itself.
    pub is_standard: bool,
    /// The library's own types among its template arguments, at any depth.
    pub holds: Vec<TypeId>,
    /// The compiler said whether it is passed by reference, so its members have no say.
    pub passing_is_stated: bool,
    /// The compiler said whether its tail padding is reused.
    pub tail_reuse_is_stated: bool,
    /// `None` unless compiled headers settle it.
    pub sight: Option<Sight>,
    /// It has no definition, and in a language whose compilers describe each one that they see.
    pub is_incomplete: bool,
    pub owner: HeaderOwner,
    /// Set for a Rust struct, union, or enum with fields.
    pub rust_fields: Option<RustFields>,
}

/// Whether the compiler shows the definition of a type to a program that includes the headers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Shown,
    Hidden,
}

/// Whose file defines a type, going by its path.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum HeaderOwner {
    #[default]
    Unclear,
    /// It is in the `include` folder of the library's own sources.
    Library,
    /// It is installed, as the headers of libc and of other libraries are.
    Other,
}

/// What tells apart two types of one name. C, unlike C++, lets each source file reuse a name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Discriminator {
    /// The name of the defining file. `None` where the one-definition rule makes it irrelevant.
    pub file: Option<String>,
    pub size: Option<u64>,
    /// A hash of the members, or zero where `file` is irrelevant.
    pub fingerprint: u64,
}

/// What the fields of a Rust type show about whether it was meant for C.
#[derive(Debug, Clone, Copy)]
pub struct RustFields {
    /// It has fields, and none is `pub`.
    pub are_all_private: bool,
    /// Their order in memory is not that of the source.
    pub are_reordered: bool,
}

impl Index<TypeId> for FactsByType {
    type Output = TypeFacts;

    fn index(&self, id: TypeId) -> &TypeFacts {
        &self.0[id.index()]
    }
}

impl IndexMut<TypeId> for FactsByType {
    fn index_mut(&mut self, id: TypeId) -> &mut TypeFacts {
        &mut self.0[id.index()]
    }
}
