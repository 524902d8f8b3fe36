//! What is kept of the XML: its types by their ids, and for each library its declarations.

use std::borrow::Cow;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::limits;
use crate::model::{Location, PointerKind, Symbol, TypeKeyword};

/// The newest major version of the format that is known. Another is incompatible by definition.
const NEWEST_VERSION: u32 = 3;

/// The libraries of a group share one table of types.
#[derive(Default)]
pub struct Document<'a> {
    pub text: &'a str,
    /// By `Id`.
    pub entries: Vec<Entry<'a>>,
    /// By `ScopeId`. A parent comes before its children.
    pub scopes: Vec<Scope<'a>>,
    /// Of the format: major and minor.
    pub version: (u32, u32),
    /// In bytes.
    pub pointer_size: u64,
    pub has_locations: bool,
    pub has_cxx: bool,
}

/// One `abi-corpus`.
#[derive(Default)]
pub struct Corpus<'a> {
    pub soname: Option<String>,
    pub architecture: Option<String>,
    pub symbols: Vec<Symbol>,
    /// The symbols that share an address, each spelled with its version.
    pub aliases: Vec<Vec<String>>,
    pub declarations: Vec<Declaration<'a>>,
    pub source_files: Vec<String>,
}

/// The index for a `type-id`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(pub usize);

#[derive(Debug, Clone, Copy)]
pub struct ScopeId(pub usize);

/// A namespace or a class.
pub struct Scope<'a> {
    pub parent: Option<ScopeId>,
    /// `None` for an anonymous class.
    pub name: Option<Cow<'a, str>>,
}

/// A function or variable that is exported.
pub struct Declaration<'a> {
    pub name: Cow<'a, str>,
    /// `name`, `name@NODE` or `name@@NODE`.
    pub symbol: Cow<'a, str>,
    pub ty: Id,
    pub location: Option<Location>,
    pub trust: Trust,
}

/// Of several declarations of one symbol, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// After link-time optimisation, abidw may repeat and reorder parameters.
    Optimised,
    /// Only its name ties it to the symbol.
    ByName,
    Definition,
}

pub enum Entry<'a> {
    /// It is only mentioned, first at this offset.
    Missing {
        mentioned_at: usize,
    },
    /// A kind of type that symgate does not know.
    Unknown,
    BuiltIn {
        name: Cow<'a, str>,
        bits: u64,
    },
    Qualified {
        of: Id,
        is_const: bool,
        is_volatile: bool,
    },
    Pointer {
        to: Id,
        kind: PointerKind,
    },
    MemberPointer {
        class: Id,
        member: Id,
    },
    /// The outermost length comes first.
    Array {
        element: Id,
        lengths: Vec<Option<u64>>,
    },
    Typedef {
        head: Head<'a>,
        of: Id,
    },
    Function(Function<'a>),
    Named(Box<NamedType<'a>>),
}

/// What names a type.
pub struct Head<'a> {
    /// `None` for an anonymous type.
    pub name: Option<Cow<'a, str>>,
    pub scope: Option<ScopeId>,
    pub location: Option<Location>,
}

#[derive(Default)]
pub struct Function<'a> {
    pub parameters: Vec<Parameter<'a>>,
    pub is_variadic: bool,
    pub returns: Option<Id>,
}

pub struct Parameter<'a> {
    pub name: Option<Cow<'a, str>>,
    pub ty: Id,
    pub is_artificial: bool,
}

/// A struct, class, union or enum.
pub struct NamedType<'a> {
    pub head: Head<'a>,
    pub keyword: TypeKeyword,
    pub is_class: bool,
    pub is_only_declared: bool,
    pub bits: u64,
    pub bases: Vec<Base>,
    /// In the order of the source.
    pub members: Vec<Member<'a>>,
    pub virtuals: Vec<Virtual<'a>>,
    pub has_destructor: bool,
    /// Those whose line is known.
    pub methods: Vec<Method<'a>>,
    /// Of an enum.
    pub underlying: Option<Id>,
    pub enumerators: Vec<(Cow<'a, str>, i128)>,
}

pub struct Base {
    pub ty: Id,
    /// `None` for a virtual base.
    pub bit_offset: Option<u64>,
}

pub struct Member<'a> {
    /// Empty for an anonymous struct or union.
    pub name: Cow<'a, str>,
    pub ty: Id,
    pub bit_offset: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Method<'a> {
    pub line: u32,
    pub name: Cow<'a, str>,
    pub mangled: Cow<'a, str>,
}

pub struct Virtual<'a> {
    pub name: Cow<'a, str>,
    pub mangled: Option<Cow<'a, str>>,
    /// `None` for a destructor.
    pub slot: Option<u64>,
    pub ty: Id,
}

impl Head<'_> {
    /// A location has lost the `./` that the XML may have had.
    pub fn paths(&self) -> Vec<Arc<str>> {
        match &self.location {
            Some(Location { file, .. }) if file.starts_with('/') => vec![file.clone()],
            Some(Location { file, .. }) => vec![file.clone(), format!("./{file}").into()],
            None => Vec::new(),
        }
    }
}

impl<'a> Document<'a> {
    pub fn entry(&self, id: Id) -> &Entry<'a> {
        &self.entries[id.0]
    }

    /// Without typedefs and qualifiers.
    pub fn peeled(&self, mut id: Id) -> &Entry<'a> {
        for _ in 0..limits::TYPE_DEPTH {
            match self.entry(id) {
                Entry::Qualified { of, .. } | Entry::Typedef { of, .. } => id = *of,
                other => return other,
            }
        }
        &Entry::Unknown
    }

    /// The size of a built-in type or an enum.
    pub fn scalar_bits(&self, id: Id) -> Option<u64> {
        match self.peeled(id) {
            Entry::BuiltIn { bits, .. } => Some(*bits),
            Entry::Named(named) => match self.peeled(named.underlying?) {
                Entry::BuiltIn { bits, .. } => Some(*bits),
                _ => None,
            },
            _ => None,
        }
    }

    /// Zero if it is not known.
    pub fn size_in_bits(&self, mut id: Id) -> u64 {
        let mut count = 1u64;
        for _ in 0..limits::TYPE_DEPTH {
            let bits = match self.peeled(id) {
                Entry::Array { element, lengths } => {
                    let lengths = lengths.iter().map(|length| length.unwrap_or(0));
                    (id, count) = (*element, lengths.fold(count, u64::saturating_mul));
                    continue;
                }
                Entry::Named(named) if named.underlying.is_none() => named.bits,
                Entry::Pointer { .. } | Entry::MemberPointer { .. } => self.pointer_size * 8,
                _ => self.scalar_bits(id).unwrap_or(0),
            };
            return count.saturating_mul(bits);
        }
        0
    }

    pub fn require_known_version(&self) -> Result<()> {
        if self.version.0 <= NEWEST_VERSION {
            return Ok(());
        }
        Err(Error::new(format!("version {} of libabigail's XML is not known", self.version.0))
            .help("upgrade symgate, or pass --symbols-only"))
    }

    /// An error about what stands at an offset of the text.
    pub fn error_at(&self, offset: usize, cause: impl std::fmt::Display) -> Error {
        let before = &self.text.as_bytes()[..offset.min(self.text.trim_end().len())];
        Error::new(cause).at_line(memchr::memchr_iter(b'\n', before).count() + 1)
    }
}
