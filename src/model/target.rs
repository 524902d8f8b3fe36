//! The machine that a library was built for. `crate::target` has the table that fills these in.

use std::fmt;

/// A machine and an object format, under the name that baselines store, such as `x86_64`,
/// `ppc64le` or `aarch64-apple`. The name settles everything else.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    name: String,
    machine: Machine,
    format: ObjectFormat,
}

/// What the layout of types and the passing of values depend on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Machine {
    /// In bytes.
    pub pointer_size: u64,
    pub byte_order: ByteOrder,
    pub max_alignment: MaxAlignment,
    pub convention: Convention,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ByteOrder {
    Little,
    Big,
}

/// The most that a scalar is aligned to inside a struct, in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MaxAlignment {
    /// For scalars of fewer than 16 bytes.
    pub narrow: u64,
    /// For scalars of 16 bytes or more.
    pub wide: u64,
}

/// The rules by which a machine passes values, where symgate knows them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    SystemVAmd64,
    SystemVI386,
    Aapcs64,
    Aapcs32,
    RiscV64,
    PowerElfV2,
    S390x,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ObjectFormat {
    Elf,
    MachO,
    Pe,
}

impl Target {
    /// For `crate::target`, which derives the machine and the format from the name.
    pub fn new(name: String, machine: Machine, format: ObjectFormat) -> Self {
        Self { name, machine, format }
    }

    /// As baselines and reports spell it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A side that names no target may be for any.
    pub fn may_be_same(a: Option<&Self>, b: Option<&Self>) -> bool {
        a.is_none() || b.is_none() || a == b
    }

    pub fn is_elf(&self) -> bool {
        self.format == ObjectFormat::Elf
    }

    pub fn is_mach_o(&self) -> bool {
        self.format == ObjectFormat::MachO
    }

    /// In bytes.
    pub fn pointer_size(&self) -> u64 {
        self.machine.pointer_size
    }

    pub fn is_big_endian(&self) -> bool {
        self.machine.byte_order == ByteOrder::Big
    }

    pub fn convention(&self) -> Convention {
        self.machine.convention
    }

    /// Whether a variable that is an array of 16 bytes or more is aligned to 16, as "Aggregates and
    /// Unions" in the System V x86-64 psABI has it.
    pub fn aligns_large_arrays(&self) -> bool {
        self.convention() == Convention::SystemVAmd64
    }

    /// The alignment of a vector of this size inside a struct, under the machine's usual flags.
    pub fn vector_alignment(&self, size: u64) -> u64 {
        match self.convention() {
            Convention::SystemVI386 | Convention::Aapcs32 => self.scalar_alignment(size),
            _ => size.clamp(1, 16),
        }
    }

    /// The alignment of a scalar of this size inside a struct: the largest power of two that
    /// divides its size, up to the machine's limit.
    pub fn scalar_alignment(&self, size: u64) -> u64 {
        let natural = 1 << size.max(1).trailing_zeros();
        let MaxAlignment { narrow, wide } = self.machine.max_alignment;
        natural.min(if size < 16 { narrow } else { wide })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}

impl Machine {
    /// A machine that aligns scalars to their size, up to 16 bytes, and whose calling convention
    /// symgate does not know.
    pub const fn new(pointer_size: u64, byte_order: ByteOrder) -> Self {
        Self {
            pointer_size,
            byte_order,
            max_alignment: MaxAlignment::all(16),
            convention: Convention::Unknown,
        }
    }
}

impl MaxAlignment {
    /// One limit for scalars of every size.
    pub const fn all(bytes: u64) -> Self {
        Self { narrow: bytes, wide: bytes }
    }
}

impl Convention {
    pub fn is_x86(self) -> bool {
        matches!(self, Self::SystemVAmd64 | Self::SystemVI386)
    }

    /// Whether a plain `char` is signed, unless a flag says otherwise.
    pub fn has_signed_char(self) -> Option<bool> {
        if self == Self::Unknown { None } else { Some(self.is_x86()) }
    }

    /// Whether `long double` and `_Float128` are one format.
    pub fn has_quadruple_long_double(self) -> bool {
        matches!(self, Self::Aapcs64 | Self::RiscV64 | Self::S390x)
    }

    /// Whether the instructions that the compiler may use decide how vectors are passed.
    pub fn passes_vectors_by_flags(self) -> bool {
        self.is_x86() || self == Self::S390x
    }

    /// In bytes: the widest vector that such a machine has in a register without any flag.
    pub fn widest_vector(self) -> u64 {
        if self == Self::SystemVAmd64 { 16 } else { 0 }
    }
}
