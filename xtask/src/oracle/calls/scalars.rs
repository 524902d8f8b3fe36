//! The built-in types of generated interfaces.

use crate::oracle::setup::Setup;

#[derive(Clone, Copy, PartialEq)]
pub struct Scalar {
    pub name: &'static str,
    pub kind: Kind,
    /// In bytes, or 0 if that depends on the machine.
    pub size: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Integer,
    /// A program uses only this enumerator.
    Enum(&'static str),
    Pointer,
    Int128,
    Float,
}

const fn scalar(name: &'static str, kind: Kind, size: u8) -> Scalar {
    Scalar { name, kind, size }
}

pub const BOOL: Scalar = scalar("_Bool", Kind::Integer, 1);
pub const CHAR: Scalar = scalar("char", Kind::Integer, 1);
pub const SHORT: Scalar = scalar("short", Kind::Integer, 2);
pub const INT: Scalar = scalar("int", Kind::Integer, 4);
const UNSIGNED: Scalar = scalar("unsigned", Kind::Integer, 4);
pub const LONG: Scalar = scalar("long", Kind::Integer, 0);
pub const FLOAT: Scalar = scalar("float", Kind::Float, 4);
pub const DOUBLE: Scalar = scalar("double", Kind::Float, 8);

const ON_EVERY_MACHINE: [Scalar; 18] = [
    BOOL,
    CHAR,
    scalar("signed char", Kind::Integer, 1),
    scalar("unsigned char", Kind::Integer, 1),
    SHORT,
    scalar("unsigned short", Kind::Integer, 2),
    INT,
    UNSIGNED,
    scalar("enum level", Kind::Enum("HIGH"), 4),
    scalar("enum step", Kind::Enum("DOWN"), 4),
    LONG,
    scalar("unsigned long", Kind::Integer, 0),
    scalar("void *", Kind::Pointer, 0),
    scalar("long long", Kind::Integer, 8),
    scalar("unsigned long long", Kind::Integer, 8),
    FLOAT,
    DOUBLE,
    scalar("long double", Kind::Float, 0),
];

/// All that the compiler has for the machine.
pub fn available(setup: &Setup) -> Vec<Scalar> {
    let mut scalars = ON_EVERY_MACHINE.to_vec();
    if setup.is_64_bit() {
        scalars.push(scalar("__int128", Kind::Int128, 16));
    }
    if !setup.is_cxx && setup.machine.name != "armhf" {
        scalars.push(scalar("_Float128", Kind::Float, 16));
    }
    if !setup.is_cxx && matches!(setup.machine.name, "x86_64" | "aarch64") {
        scalars.push(scalar("_Float16", Kind::Float, 2));
    }
    scalars
}

impl Scalar {
    pub fn is_float(self) -> bool {
        self.kind == Kind::Float
    }

    /// The edge value that is sent in a slot, as a constant that still has to be converted to this
    /// type. An integer has the top bit of every byte set, and a float needs all its precision.
    pub fn constant(self, slot: u32) -> String {
        let seed =
            self.name.bytes().fold(u64::from(slot), |sum, byte| sum * 7 % 65521 + u64::from(byte));
        let bits = fastrand::Rng::with_seed(seed).u64(..) | 0x8080_8080_8080_8080;
        match self.kind {
            Kind::Enum(enumerator) => enumerator.to_owned(),
            Kind::Float => format!("(-{} - ({})1 / 3)", 2 + bits % 500, self.name),
            Kind::Int128 => format!("((__int128){bits:#x}ull << 64 | {}u)", bits >> 33),
            Kind::Integer | Kind::Pointer => format!("{bits:#x}ull"),
        }
    }

    /// An expression of this type.
    pub fn convert(self, expression: &str) -> String {
        match self.kind {
            Kind::Pointer => format!("(void *)(unsigned long){expression}"),
            _ => format!("({}){expression}", self.name),
        }
    }

    /// An expression of this type as a number that can be converted to any other.
    pub fn as_number(self, expression: &str) -> String {
        match self.kind {
            Kind::Pointer => format!("(unsigned long){expression}"),
            _ => expression.to_owned(),
        }
    }
}
