//! One export. `None` always means that the source did not say.

use std::borrow::Cow;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::location::Location;
use super::{Internal, Type, TypeId, Written};
use crate::names::NameSet;
use crate::names::demangle::{demangle, source_path};
use crate::names::mangling::{is_generated, is_mangled};

/// One version of one exported name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Symbol {
    /// Without its version. It is mangled, unless `spelling` says otherwise.
    pub name: String,
    pub spelling: Spelling,
    /// How many further rows of a listing had this very name, as constructors do once demangled.
    pub repeats: u32,
    pub version: Version,
    pub kind: Option<Kind>,
    /// In bytes. Of data only.
    pub size: Option<u64>,
    pub binding: Option<Binding>,
    pub visibility: Option<Visibility>,
    /// Of plain objects only.
    pub writable: Option<bool>,
    /// A function's signature, or a variable's type. For a vtable or type information, a pointer to
    /// the class.
    pub ty: Option<Type>,
    /// That of a variable.
    pub written: Written,
    /// The alignment that a variable is declared with, if its type does not imply that.
    pub align: Option<u64>,
    /// Whether a function is declared never to return. Baselines store only that it is.
    pub noreturn: Option<bool>,
    /// The function keeps vector registers for its callers, as after `aarch64_vector_pcs`. Known
    /// wherever `Abi::loader` is.
    pub has_variant_pcs: bool,
    /// For a writable variable, the first of its other names. Known wherever `Abi::loader` is.
    pub alias_of: Option<Box<str>>,
    /// The language of its definition, if symgate does not know how that passes values. Its type
    /// is then compared as if it were C's.
    pub language: Option<Box<str>>,
    /// For a vtable, the slots that hold no function. Known wherever `Abi::loader` is.
    pub pure_slots: Vec<u64>,
    /// For type information, that of each public base at any depth, by its symbol. Sorted.
    pub bases: Option<Vec<String>>,
    /// `None` for a symbol that has to stay.
    pub optionality: Option<Optionality>,
    /// Only some configurations build it, by the `optional` setting. Baselines do not store this.
    pub is_optional: bool,
    /// `None` for a symbol that programs may use, as all may unless the headers were compiled.
    pub internal: Option<Internal>,
    /// Added since the last release, so nothing that shipped can use it.
    pub unreleased: bool,
    /// The first release that had it, unless that is the first of all.
    pub since: Option<Arc<str>>,
    /// Its number in a DLL.
    pub ordinal: Option<u32>,
    /// What a module definition file calls an export that has only its ordinal.
    pub name_in_source: Option<Box<str>>,
    /// Where a DLL or dylib sends the lookup on to.
    pub forward: Option<Box<str>>,
    /// `None` unless a Linux kernel exports it.
    pub kernel: Option<Box<KernelExport>>,
    /// Where the source code declares it. Baselines do not store this.
    pub location: Option<Location>,
}

/// What the kernel checks before a module may use a symbol.
#[derive(Debug, Clone, PartialEq)]
pub struct KernelExport {
    /// Of its type. `None` if the kernel was built without them.
    pub checksum: Option<u32>,
    pub is_gpl_only: bool,
    pub namespace: Option<String>,
}

/// How faithfully `Symbol::name` gives the name that the loader sees.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Spelling {
    #[default]
    Exact,
    Demangled,
    /// Only the start of the name; it may also be all of it.
    Prefix,
}

/// The version node that a symbol is in.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    /// The source does not show versions.
    #[default]
    Unknown,
    Unversioned,
    Node {
        name: Arc<str>,
        /// Whether new programs link to this version: `name@@NODE`, and not `name@NODE`.
        default: Option<bool>,
    },
}

// The next three follow the gABI's "Symbol Table": the type and the binding in `st_info`, and the
// visibility in `st_other`. Their doc comments are part of the baseline's schema.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Function,
    Ifunc,
    Object,
    Tls,
    /// A label that is marked as neither code nor data.
    Notype,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Binding {
    Global,
    Weak,
    Unique,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    Default,
    Protected,
}

/// Why an export may come and go without harm.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Optionality {
    /// Only the toolchain decides whether it is there, and no program imports it.
    ToolchainArtifact,
    /// It looks like a copy of an inline function, but there is no debug info to prove it.
    MaybeInline,
    /// Each program that uses it has its own copy, and the loader makes all use one: a static
    /// variable of an inline function or a template, or the type information of a class that a
    /// header defines whole. It may go once the library no longer uses it.
    SharedState,
    /// A Debian symbols file tags it `optional`.
    Tagged,
}

impl Symbol {
    /// Such an export of a DLL is called `#` and its ordinal.
    pub fn has_only_ordinal(&self) -> bool {
        self.ordinal.is_some() && self.name.starts_with('#')
    }

    /// A symbol of which nothing else is known.
    pub fn new(name: impl Into<String>, version: Version) -> Self {
        Self { name: name.into(), version, ..Self::default() }
    }

    /// The name of its version node, if it is known to have one.
    pub fn node(&self) -> Option<&str> {
        self.shared_node().map(|name| &**name)
    }

    /// As `node`, in the form that can be kept without copying it.
    pub fn shared_node(&self) -> Option<&Arc<str>> {
        match &self.version {
            Version::Node { name, .. } => Some(name),
            _ => None,
        }
    }

    /// Whether it is the default version. `None` if it has no node, or the source does not say.
    pub fn default_mark(&self) -> Option<bool> {
        match self.version {
            Version::Node { default, .. } => default,
            _ => None,
        }
    }

    pub fn is_toolchain_artifact(&self) -> bool {
        self.optionality == Some(Optionality::ToolchainArtifact)
    }

    pub fn is_shared_state(&self) -> bool {
        self.optionality == Some(Optionality::SharedState)
    }

    /// Whether it is a function or a variable whose type is known.
    pub fn has_own_type(&self) -> bool {
        self.ty.is_some() && !is_generated(&self.name)
    }

    /// The class of a vtable or of type information.
    pub fn described_class(&self) -> Option<TypeId> {
        match &self.ty {
            Some(Type::Pointer(pointer)) if is_generated(&self.name) => match pointer.to {
                Type::Named(id) => Some(id),
                _ => None,
            },
            _ => None,
        }
    }

    /// `STB_GNU_UNIQUE` counts, since gcc gives it to what would otherwise be weak.
    pub fn is_weak(&self) -> bool {
        matches!(self.binding, Some(Binding::Weak | Binding::Unique))
    }

    /// Whether it is known to be a variable, thread-local or not.
    pub fn is_data(&self) -> bool {
        self.kind.is_some_and(Kind::is_data)
    }

    /// The binding without what toolchains disagree on: which C++ symbols are weak or unique
    /// depends on the compiler, and on link-time optimisation.
    pub fn portable_binding(&self) -> Option<Binding> {
        let may_be_cxx = is_mangled(&self.name) || self.spelling != Spelling::Exact;
        match self.binding? {
            Binding::Weak | Binding::Unique if !may_be_cxx => Some(Binding::Weak),
            _ => Some(Binding::Global),
        }
    }

    /// Whether a build may lack it, by what it is or by the `optional` setting.
    pub fn may_be_absent(&self) -> bool {
        self.optionality.is_some() || self.is_optional
    }

    /// Whether a program that is built now may need the library to have it. Programs have their own
    /// copy of what may be inline, and cannot link to a version that is not the default.
    pub fn can_be_missed(&self) -> bool {
        !self.may_be_absent() && self.default_mark() != Some(false)
    }

    /// What identifies it within a library, in the order in which libraries keep symbols.
    pub fn key(&self) -> (&str, Option<&str>) {
        (&self.name, self.node())
    }

    /// `name`, `name@NODE` or `name@@NODE`.
    pub fn spelled(&self) -> String {
        let name = self.name.as_str();
        match &self.version {
            Version::Node { name: node, default: Some(true) } => [name, "@@", node].concat(),
            Version::Node { name: node, .. } => [name, "@", node].concat(),
            _ => name.to_owned(),
        }
    }

    /// The scopes and the name that source code has for it. A name that is not mangled is its own.
    pub fn source_path(&self) -> Vec<String> {
        source_path(&self.name).unwrap_or_else(|| vec![self.name.clone()])
    }

    /// Whether a setting names it, as it is or demangled.
    pub fn is_named_in(&self, names: &NameSet) -> bool {
        !names.is_empty() && (names.contains(&self.name) || names.contains(&self.readable_name()))
    }

    /// The name, demangled if it can be.
    pub fn readable_name(&self) -> Cow<'_, str> {
        match demangle(&self.name) {
            Some(demangled) => Cow::Owned(demangled),
            None => Cow::Borrowed(&self.name),
        }
    }
}

impl Version {
    /// `default` says whether it is the default version, if that is known.
    pub fn node(name: impl Into<Arc<str>>, default: Option<bool>) -> Self {
        Self::Node { name: name.into(), default }
    }
}

impl Kind {
    /// As baselines and reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Ifunc => "ifunc",
            Self::Object => "object",
            Self::Tls => "tls",
            Self::Notype => "notype",
        }
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Function | Self::Ifunc)
    }

    pub fn is_data(self) -> bool {
        matches!(self, Self::Object | Self::Tls)
    }
}
