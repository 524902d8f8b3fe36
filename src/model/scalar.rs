//! The built-in types of C, C++ and Rust that need no definition in a baseline.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A built-in type whose size follows from its name and the target.
#[derive(Debug, PartialEq)]
pub struct Scalar {
    pub name: &'static str,
    pub class: Class,
    /// `None` is the size of a pointer.
    pub size: Option<u64>,
}

/// How the bits of a scalar are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    Signed,
    Unsigned,
    Char,
    Bool,
    Float,
    /// `long double`, which may share its size with a float of another format.
    Extended,
    Complex,
    Decimal,
}

/// What tells a scalar from the usual one of its class and size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    /// A complex number of two IEEE quadruples, and not of two `long double`.
    Binary128,
    Bfloat16,
    /// Its bytes are in the other order than the machine's, by `scalar_storage_order`.
    ByteSwapped,
}

impl Scalar {
    /// The built-in type of C, C++ or Rust with this name, in its one spelling.
    pub fn named(name: &str) -> Option<&'static Self> {
        SCALARS.iter().find(|scalar| scalar.name == name)
    }
}

impl Class {
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Signed | Self::Unsigned | Self::Char | Self::Bool)
    }
}

/// Each line is a class, a size, and the names that have both.
macro_rules! scalars {
    ($($class:ident $size:expr => $($name:literal),+;)+) => {
        &[$($(Scalar { name: $name, class: Class::$class, size: $size },)+)+]
    };
}

static SCALARS: &[Scalar] = scalars! {
    Signed Some(4) => "int", "i32";
    Char Some(1) => "char", "char8_t";
    Unsigned Some(4) => "unsigned int", "u32";
    Signed None => "long", "isize";
    Unsigned None => "unsigned long", "usize";
    Bool Some(1) => "bool";
    Float Some(8) => "double", "f64";
    Float Some(4) => "float", "f32";
    Signed Some(1) => "signed char", "i8";
    Unsigned Some(1) => "unsigned char", "u8";
    Signed Some(2) => "short", "i16";
    Unsigned Some(2) => "unsigned short", "u16";
    Signed Some(8) => "long long", "i64";
    Unsigned Some(8) => "unsigned long long", "u64";
    Signed Some(16) => "__int128", "i128";
    Unsigned Some(16) => "unsigned __int128", "u128";
    Char Some(2) => "char16_t";
    Char Some(4) => "wchar_t", "char32_t";
};
