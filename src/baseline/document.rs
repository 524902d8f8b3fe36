//! The shape of a baseline file, from which its JSON Schema is also made.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::model::{Accepted, Binding, Class, Kind, Naming, Omission, Spelling, Visibility};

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
    /// The last version recorded as shipped.
    pub release: Option<String>,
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
    #[serde(default)]
    pub reexports: Vec<String>,
    pub nodes: Option<Entries<NodeEntry>>,
    /// By `name`, `name@NODE` or `name@@NODE`: a function's signature, `function`, or details.
    pub symbols: Entries<TextOr<SymbolEntry>>,
    #[serde(default)]
    pub patterns: Vec<PatternEntry>,
    /// By name: `opaque`, or a definition.
    pub types: Option<Entries<TextOr<TypeEntry>>>,
}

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
    pub r#type: Option<String>,
    pub writable: Option<bool>,
    pub binding: Option<Binding>,
    pub visibility: Option<Visibility>,
    pub ordinal: Option<u32>,
    pub forward: Option<String>,
    /// Why it may vanish without a break.
    pub optional: Option<Optional>,
    pub spelling: Spelling,
    /// Further rows of the listing that had the same name.
    pub repeats: u32,
    /// The first package version that had it.
    pub since: Option<String>,
    pub unknown: Vec<Fact>,
    pub unreleased: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Optional {
    Tagged,
    MaybeInline,
}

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

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
pub struct TypeEntry {
    /// For an opaque standard-library type: the library's own types among its arguments.
    pub holds: Option<Vec<String>>,
    /// For a built-in type whose size depends on the compiler.
    pub scalar: Option<Class>,
    pub size: Option<u64>,
    pub align: Option<u64>,
    /// Not trivial for calls.
    pub by_reference: bool,
    /// Derived classes may use its tail padding.
    pub tail_reused: bool,
    pub bases: Vec<BaseEntry>,
    pub members: Vec<MemberEntry>,
    pub virtuals: Vec<VirtualEntry>,
    pub variants: Option<Entries<Number>>,
    pub values: Option<Entries<Number>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BaseEntry {
    pub offset: Option<u64>,
    #[serde(default)]
    pub r#virtual: bool,
    pub r#type: String,
}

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
    pub name: String,
    pub r#type: Option<String>,
}

/// An integer, in quotes if it needs more than 64 bits.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(extend("type" = ["integer", "string"]))]
pub struct Number(pub String);

/// A mapping in the order of the file.
pub struct Entries<T>(pub Vec<(String, T)>);

/// A short form as text, or a mapping with details.
pub enum TextOr<T> {
    Text(String),
    Details(Box<T>),
}

struct Expecting<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Expecting::<Self>(PhantomData))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Expecting<Entries<T>> {
    type Value = Entries<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a mapping")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Entries)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for TextOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Expecting::<Self>(PhantomData))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Expecting<TextOr<T>> {
    type Value = TextOr<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text or a mapping")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(TextOr::Text(text.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(|d| TextOr::Details(Box::new(d)))
    }
}

impl<T: JsonSchema> JsonSchema for Entries<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        BTreeMap::<String, T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        BTreeMap::<String, T>::json_schema(generator)
    }
}

impl<T: JsonSchema> JsonSchema for TextOr<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("TextOr{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "string"}, generator.subschema_for::<T>()]})
    }
}

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
