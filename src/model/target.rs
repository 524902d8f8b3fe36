//! The machine that a library was built for.

use std::fmt;

/// A name such as `x86_64`, `ppc64le` or `aarch64-apple`, which settles word size and byte order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target(pub String);

/// The rules by which a machine passes values, where symgate knows them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    SystemVAmd64,
    Aapcs64,
    Unknown,
}

impl Target {
    /// As baselines and reports spell it.
    pub fn name(&self) -> &str {
        &self.0
    }

    /// The processor, without the operating system.
    pub fn machine(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    pub fn is_elf(&self) -> bool {
        !self.0.ends_with("-apple") && !self.0.ends_with("-windows")
    }

    pub fn pointer_size(&self) -> u64 {
        let machine = self.machine();
        if machine.contains("64") || matches!(machine, "s390x" | "alpha") { 8 } else { 4 }
    }

    pub fn is_big_endian(&self) -> bool {
        let machine = self.machine();
        let always = ["ppc", "ppc64", "s390", "s390x", "mips", "mips64", "m68k", "hppa"];
        always.contains(&machine)
            || machine.starts_with("sparc")
            || machine.ends_with("be")
            || machine.ends_with("eb")
    }

    pub fn convention(&self) -> Convention {
        match self.0.as_str() {
            "x86_64" | "x32" => Convention::SystemVAmd64,
            "aarch64" | "aarch64_be" => Convention::Aapcs64,
            _ => Convention::Unknown,
        }
    }

    /// The most that a scalar of this size is aligned to inside a struct.
    pub fn scalar_alignment(&self, size: u64) -> u64 {
        let natural = 1 << size.max(1).trailing_zeros();
        match self.machine() {
            "i386" if size < 16 => natural.min(4),
            "m68k" => natural.min(2),
            "s390" | "s390x" | "arm" | "armeb" => natural.min(8),
            _ => natural.min(16),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
