//! The shape of a baseline file, from which its JSON Schema is also made. Doc comments here become
//! the schema's descriptions, so remarks about the code are plain comments.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shapes::{Entries, Literal, TextOr};
use crate::model::{
    Accepted, Binding, Class, Encoding, Internal, Kind, Loader, Naming, Omission, Release, Removed,
    Spelling, Visibility,
};

/// What one library exports, as symgate records it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "symgate baseline")]
pub struct Document {
    /// The version of this file format.
    pub format: u32,
    /// The soname, unless `named-by` says otherwise.
    pub library: Option<String>,
    pub named_by: Option<Naming>,
    /// The machine.
    pub target: Option<String>,
    /// A dylib's compatibility version.
    pub compatibility: Option<String>,
    /// The oldest system that a dylib loads on. Since format 2.
    pub minimum_system: Option<String>,
    /// The last version recorded as shipped.
    pub release: Option<String>,
    /// Every release, the first first. Since format 2.
    #[serde(default)]
    pub releases: Vec<Release>,
    /// Every soname that has shipped, unless that is only `library`. Since format 2.
    #[serde(default)]
    pub shipped_sonames: Vec<String>,
    /// The exports that shipped and are gone. Since format 2.
    #[serde(default)]
    pub removed: Vec<Removed>,
    /// Why symbols may be missing.
    pub incomplete: Option<String>,
    /// What the source did not say about any symbol.
    #[serde(default)]
    pub unknown: Vec<Fact>,
    /// What the source's format leaves out.
    #[serde(default)]
    pub omits: Vec<Omission>,
    #[serde(default)]
    pub accepted: Vec<Accepted>,
    /// Needed libraries, with the versions required of each.
    pub requires: Option<Entries<Vec<String>>>,
    /// What is unusual in how it is loaded. Since format 2.
    pub loader: Option<Loader>,
    #[serde(default)]
    pub reexports: Vec<String>,
    /// The exports of those re-exported dylibs that were found. Since format 2.
    pub reexported: Option<Entries<Vec<String>>>,
    pub nodes: Option<Entries<NodeEntry>>,
    /// By `name`, `name@NODE` or `name@@NODE`: a function's signature, `function`, or details.
    pub symbols: Entries<TextOr<SymbolEntry>>,
    #[serde(default)]
    pub patterns: Vec<PatternEntry>,
    /// The values of macros and other constants. It is there exactly if the headers were compiled.
    /// Since format 2.
    pub constants: Option<Entries<Literal>>,
    /// The typedefs of the headers for functions, and for pointers to them. Since format 2.
    pub callbacks: Option<Entries<String>>,
    /// By name: `opaque`, since format 2 also `undescribed` or `standard`, or a definition.
    pub types: Option<Entries<TextOr<TypeEntry>>>,
}

// Something about a symbol that a source may not say. A line leaves out the usual value of a fact,
// so a fact that is not known has to be listed under `unknown`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    Version,
    Default,
    Kind,
    Size,
    Binding,
    Visibility,
    Writable,
}

impl Fact {
    /// In the order in which they are written. Whether `Writable` applies depends on `Kind`, which
    /// comes before it.
    pub const ALL: [Self; 7] = [
        Self::Version,
        Self::Default,
        Self::Kind,
        Self::Size,
        Self::Binding,
        Self::Visibility,
        Self::Writable,
    ];
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NodeEntry {
    #[serde(default)]
    pub parents: Vec<String>,
    /// Unversioned references bind to this node. If no node says so, it is the lowest.
    pub first: Option<bool>,
    #[serde(default)]
    pub unreleased: bool,
    pub since: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct SymbolEntry {
    /// A function, if absent.
    pub kind: Option<Kind>,
    pub size: Option<u64>,
    /// The alignment of a variable, where its type does not imply it. Since format 2.
    pub align: Option<u64>,
    pub r#type: Option<String>,
    /// The class of a vtable or of type information. Since format 2.
    pub class: Option<String>,
    /// The slots of a vtable that hold no function. Since format 2.
    pub pure: Vec<u64>,
    /// For type information, that of each public base at any depth. Since format 2.
    pub bases: Option<Vec<String>>,
    /// A function that is declared never to return. Since format 2.
    pub noreturn: bool,
    /// A function that keeps vector registers for its callers. Since format 2.
    #[serde(rename = "variant-pcs")]
    pub variant_pcs: bool,
    /// The first of a writable variable's other names. Since format 2.
    #[serde(rename = "alias-of")]
    pub alias_of: Option<String>,
    /// A language whose way of passing values symgate does not know. Since format 2.
    pub language: Option<String>,
    pub writable: Option<bool>,
    pub binding: Option<Binding>,
    pub visibility: Option<Visibility>,
    pub ordinal: Option<u32>,
    /// What its `.def` file calls an export that has only an ordinal. Since format 2.
    #[serde(rename = "source-name")]
    pub source_name: Option<String>,
    pub forward: Option<String>,
    /// For an export of a Linux kernel. Since format 2.
    pub kernel: Option<KernelEntry>,
    /// Why it may vanish without a break.
    pub optional: Option<Optional>,
    /// Why no program that keeps to the headers can use it. Since format 2.
    pub internal: Option<Internal>,
    pub spelling: Spelling,
    /// Further rows of the listing that had the same name.
    pub repeats: u32,
    /// The first release that had it, unless that is the first of all.
    pub since: Option<String>,
    pub unknown: Vec<Fact>,
    pub unreleased: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct KernelEntry {
    pub crc: Option<u32>,
    /// Only modules under the GPL may use it.
    pub gpl: bool,
    pub namespace: Option<String>,
}

// The kinds of `Optionality` that are stored. Toolchain artifacts are left out of a baseline.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Optional {
    Tagged,
    MaybeInline,
    /// Since format 2.
    SharedState,
}

// It has exactly one of `name`, `glob`, `regex` and `node-regex`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct PatternEntry {
    pub name: Option<String>,
    pub glob: Option<String>,
    pub regex: Option<String>,
    pub node_regex: Option<String>,
    pub node: Option<String>,
    #[serde(default)]
    pub demangled: bool,
    #[serde(default)]
    pub optional: bool,
    #[serde(default)]
    pub local: bool,
}

// `scalar`, `libc` or `values` tells its kind. With none of them, it is a struct, class or union,
// whose insides are not known if it has `holds` and no `size`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
pub struct TypeEntry {
    /// The library's own types among its template arguments.
    pub holds: Option<Vec<String>>,
    /// It has no size, and is no class of the C++ standard library. Since format 2.
    pub undescribed: bool,
    /// It counts although no export leads to it. Since format 2.
    pub root: bool,
    /// For a built-in type whose size depends on the compiler.
    pub scalar: Option<Class>,
    /// Since format 2.
    pub encoding: Option<Encoding>,
    /// Only the C library looks inside it. Since format 2.
    pub libc: bool,
    pub size: Option<u64>,
    pub align: Option<u64>,
    /// The most that a member is aligned to by `alignas` or `_Atomic`, where that exceeds `align` or
    /// passing depends on it. Since format 2.
    pub member_align: Option<u64>,
    /// It has an anonymous union that the offsets do not show, and passing depends on that. Since
    /// format 2.
    pub anonymous_union: bool,
    /// Not trivial for calls.
    pub by_reference: bool,
    /// Derived classes may use its tail padding.
    pub tail_reused: bool,
    /// No class can derive from it. Since format 2.
    pub r#final: bool,
    /// Programs have a constructor of it compiled into them. Since format 2.
    pub inline_constructor: bool,
    /// It counts only where the interface uses it: it is another library's, an instance of a
    /// template, or has no name that programs can write. Since format 2.
    pub indirect: bool,
    /// It is an `enum class` of the compiled headers. Since format 2.
    pub scoped: bool,
    /// Whether an enum is signed, where its values do not tell and a bit-field or a call depends on
    /// it. Since format 2.
    pub signed: Option<bool>,
    pub bases: Vec<BaseEntry>,
    pub members: Vec<MemberEntry>,
    pub virtuals: Vec<VirtualEntry>,
    pub variants: Option<Entries<Number>>,
    pub values: Option<Entries<Number>>,
}

// It has either an offset in bytes, or `virtual: true`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BaseEntry {
    pub offset: Option<u64>,
    #[serde(default)]
    pub r#virtual: bool,
    pub r#type: String,
}

// It starts `offset` bytes and `bit` bits into its record. Only a bit-field has a `width`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MemberEntry {
    pub offset: u64,
    #[serde(default)]
    pub bit: u8,
    pub width: Option<u64>,
    pub name: String,
    pub r#type: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct VirtualEntry {
    pub slot: Option<u64>,
    /// Since format 2.
    #[serde(default)]
    pub pure: bool,
    pub name: String,
    pub r#type: Option<String>,
}

/// An integer, in quotes if it needs more than 64 bits.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(extend("type" = ["integer", "string"]))]
pub struct Number(pub String);
