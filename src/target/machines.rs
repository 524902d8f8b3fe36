//! The table of machines: the facts of each, and what every source of input calls it.

use object::{Architecture, SubArchitecture, elf};

use crate::model::ByteOrder::{self, Big, Little};
use crate::model::{Convention, Machine, MaxAlignment};
use ElfClass::{Elf32, Elf64};

/// One machine.
pub struct Entry {
    /// Baselines store it, so it never changes. It has no `-`.
    pub name: &'static str,
    pub machine: Machine,
    pub elf: Option<ElfHeader>,
    /// What `objdump` prints after `file format`.
    pub bfd: Option<&'static str>,
    /// The `architecture` in libabigail's XML, which tells no byte order. Where both are common, it
    /// is left out.
    pub libabigail: Option<&'static str>,
    /// What the `object` crate makes of a Mach-O `cputype` or a PE `Machine`.
    pub architecture: Option<Architecture>,
    pub variant: Option<SubArchitecture>,
    /// Debian's architectures for it, the usual one first.
    pub debian: &'static [&'static str],
    /// The CPU in dpkg's `tupletable`, where that is not the architecture's own name.
    pub debian_cpu: Option<&'static str>,
    /// Rust's `target_arch`, where that is not Debian's name.
    pub rust: Option<&'static str>,
}

/// The fields by which an ELF header names a machine (gABI, "ELF Header").
#[derive(Clone, Copy)]
pub struct ElfHeader {
    e_machine: elf::Machine,
    /// `None` matches either.
    class: Option<ElfClass>,
    /// `None` matches either.
    byte_order: Option<ByteOrder>,
}

/// `EI_CLASS`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ElfClass {
    Elf32,
    Elf64,
}

impl ElfHeader {
    pub fn matches(self, e_machine: elf::Machine, class: ElfClass, byte_order: ByteOrder) -> bool {
        self.e_machine == e_machine
            && self.class.is_none_or(|wanted| wanted == class)
            && self.byte_order.is_none_or(|wanted| wanted == byte_order)
    }
}

/// Fills the fields that an entry leaves out. Every entry gives its own `name` and `machine`.
const BLANK: Entry = Entry {
    name: "",
    machine: Machine::new(8, Little),
    elf: None,
    bfd: None,
    libabigail: None,
    architecture: None,
    variant: None,
    debian: &[],
    debian_cpu: None,
    rust: None,
};

pub static MACHINES: &[Entry] = &[
    Entry {
        name: "x86_64",
        machine: Machine { convention: Convention::SystemVAmd64, ..Machine::new(8, Little) },
        elf: Some(ElfHeader { e_machine: elf::EM_X86_64, class: Some(Elf64), byte_order: None }),
        bfd: Some("elf64-x86-64"),
        architecture: Some(Architecture::X86_64),
        debian: &["amd64"],
        rust: Some("x86_64"),
        libabigail: Some("elf-amd-x86_64"),
        ..BLANK
    },
    Entry {
        name: "x32",
        machine: Machine { convention: Convention::SystemVAmd64, ..Machine::new(4, Little) },
        elf: Some(ElfHeader { e_machine: elf::EM_X86_64, class: Some(Elf32), byte_order: None }),
        debian: &["x32"],
        debian_cpu: Some("amd64"),
        libabigail: Some("elf-amd-x86_64"),
        ..BLANK
    },
    // `double` and `long long` are aligned to 4 bytes, but `__float128` to 16.
    Entry {
        name: "i386",
        machine: Machine {
            max_alignment: MaxAlignment { narrow: 4, wide: 16 },
            convention: Convention::SystemVI386,
            ..Machine::new(4, Little)
        },
        elf: Some(ElfHeader { e_machine: elf::EM_386, class: None, byte_order: None }),
        bfd: Some("elf32-i386"),
        architecture: Some(Architecture::I386),
        debian: &["i386"],
        rust: Some("x86"),
        libabigail: Some("elf-intel-80386"),
        ..BLANK
    },
    Entry {
        name: "aarch64",
        machine: Machine { convention: Convention::Aapcs64, ..Machine::new(8, Little) },
        elf: Some(ElfHeader {
            e_machine: elf::EM_AARCH64,
            class: Some(Elf64),
            byte_order: Some(Little),
        }),
        bfd: Some("elf64-littleaarch64"),
        architecture: Some(Architecture::Aarch64),
        debian: &["arm64"],
        rust: Some("aarch64"),
        libabigail: Some("elf-arm-aarch64"),
        ..BLANK
    },
    Entry {
        name: "aarch64_be",
        machine: Machine { convention: Convention::Aapcs64, ..Machine::new(8, Big) },
        elf: Some(ElfHeader {
            e_machine: elf::EM_AARCH64,
            class: Some(Elf64),
            byte_order: Some(Big),
        }),
        ..BLANK
    },
    Entry {
        name: "arm64e",
        machine: Machine::new(8, Little),
        architecture: Some(Architecture::Aarch64),
        variant: Some(SubArchitecture::Arm64E),
        ..BLANK
    },
    Entry {
        name: "arm64ec",
        machine: Machine::new(8, Little),
        architecture: Some(Architecture::Aarch64),
        variant: Some(SubArchitecture::Arm64EC),
        ..BLANK
    },
    // Apple's arm64_32. Its real pointers have 4 bytes, but no types are read from Mach-O files.
    Entry {
        name: "aarch64_ilp32",
        machine: Machine::new(8, Little),
        architecture: Some(Architecture::Aarch64_Ilp32),
        ..BLANK
    },
    Entry {
        name: "arm",
        machine: Machine {
            max_alignment: MaxAlignment::all(8),
            convention: Convention::Aapcs32,
            ..Machine::new(4, Little)
        },
        elf: Some(ElfHeader { e_machine: elf::EM_ARM, class: None, byte_order: Some(Little) }),
        bfd: Some("elf32-littlearm"),
        architecture: Some(Architecture::Arm),
        debian: &["armhf", "armel"],
        debian_cpu: Some("arm"),
        rust: Some("arm"),
        libabigail: Some("elf-arm"),
        ..BLANK
    },
    Entry {
        name: "armeb",
        machine: Machine { max_alignment: MaxAlignment::all(8), ..Machine::new(4, Big) },
        elf: Some(ElfHeader { e_machine: elf::EM_ARM, class: None, byte_order: Some(Big) }),
        ..BLANK
    },
    Entry {
        name: "ppc",
        machine: Machine::new(4, Big),
        elf: Some(ElfHeader { e_machine: elf::EM_PPC, class: None, byte_order: Some(Big) }),
        architecture: Some(Architecture::PowerPc),
        debian: &["powerpc"],
        libabigail: Some("elf-powerpc"),
        ..BLANK
    },
    Entry {
        name: "ppc64",
        machine: Machine::new(8, Big),
        elf: Some(ElfHeader { e_machine: elf::EM_PPC64, class: None, byte_order: Some(Big) }),
        architecture: Some(Architecture::PowerPc64),
        debian: &["ppc64"],
        rust: Some("powerpc64"),
        ..BLANK
    },
    Entry {
        name: "ppc64le",
        machine: Machine { convention: Convention::PowerElfV2, ..Machine::new(8, Little) },
        elf: Some(ElfHeader { e_machine: elf::EM_PPC64, class: None, byte_order: Some(Little) }),
        bfd: Some("elf64-powerpcle"),
        debian: &["ppc64el"],
        rust: Some("powerpc64"),
        ..BLANK
    },
    Entry {
        name: "s390",
        machine: Machine { max_alignment: MaxAlignment::all(8), ..Machine::new(4, Big) },
        elf: Some(ElfHeader { e_machine: elf::EM_S390, class: Some(Elf32), byte_order: None }),
        libabigail: Some("elf-ibm-s390"),
        ..BLANK
    },
    Entry {
        name: "s390x",
        machine: Machine {
            max_alignment: MaxAlignment::all(8),
            convention: Convention::S390x,
            ..Machine::new(8, Big)
        },
        elf: Some(ElfHeader { e_machine: elf::EM_S390, class: Some(Elf64), byte_order: None }),
        bfd: Some("elf64-s390"),
        debian: &["s390x"],
        libabigail: Some("elf-ibm-s390"),
        ..BLANK
    },
    Entry {
        name: "riscv32",
        machine: Machine::new(4, Little),
        elf: Some(ElfHeader {
            e_machine: elf::EM_RISCV,
            class: Some(Elf32),
            byte_order: Some(Little),
        }),
        libabigail: Some("elf-riscv"),
        ..BLANK
    },
    Entry {
        name: "riscv64",
        machine: Machine { convention: Convention::RiscV64, ..Machine::new(8, Little) },
        elf: Some(ElfHeader {
            e_machine: elf::EM_RISCV,
            class: Some(Elf64),
            byte_order: Some(Little),
        }),
        bfd: Some("elf64-littleriscv"),
        debian: &["riscv64"],
        libabigail: Some("elf-riscv"),
        ..BLANK
    },
    Entry {
        name: "loongarch64",
        machine: Machine::new(8, Little),
        elf: Some(ElfHeader { e_machine: elf::EM_LOONGARCH, class: Some(Elf64), byte_order: None }),
        debian: &["loong64"],
        rust: Some("loongarch64"),
        ..BLANK
    },
    Entry {
        name: "mips",
        machine: Machine::new(4, Big),
        elf: Some(ElfHeader { e_machine: elf::EM_MIPS, class: Some(Elf32), byte_order: Some(Big) }),
        architecture: Some(Architecture::Mips),
        debian: &["mips"],
        ..BLANK
    },
    Entry {
        name: "mipsel",
        machine: Machine::new(4, Little),
        elf: Some(ElfHeader {
            e_machine: elf::EM_MIPS,
            class: Some(Elf32),
            byte_order: Some(Little),
        }),
        debian: &["mipsel"],
        ..BLANK
    },
    Entry {
        name: "mips64",
        machine: Machine::new(8, Big),
        elf: Some(ElfHeader { e_machine: elf::EM_MIPS, class: Some(Elf64), byte_order: Some(Big) }),
        debian: &["mips64"],
        ..BLANK
    },
    Entry {
        name: "mips64el",
        machine: Machine::new(8, Little),
        elf: Some(ElfHeader {
            e_machine: elf::EM_MIPS,
            class: Some(Elf64),
            byte_order: Some(Little),
        }),
        debian: &["mips64el"],
        ..BLANK
    },
    Entry {
        name: "sparc64",
        machine: Machine::new(8, Big),
        elf: Some(ElfHeader { e_machine: elf::EM_SPARCV9, class: None, byte_order: None }),
        debian: &["sparc64"],
        libabigail: Some("elf-sun-sparc-v9-64"),
        ..BLANK
    },
    Entry {
        name: "m68k",
        machine: Machine { max_alignment: MaxAlignment::all(2), ..Machine::new(4, Big) },
        elf: Some(ElfHeader { e_machine: elf::EM_68K, class: None, byte_order: None }),
        debian: &["m68k"],
        ..BLANK
    },
    Entry {
        name: "hppa",
        machine: Machine::new(4, Big),
        elf: Some(ElfHeader { e_machine: elf::EM_PARISC, class: Some(Elf32), byte_order: None }),
        debian: &["hppa"],
        ..BLANK
    },
    Entry {
        name: "alpha",
        machine: Machine::new(8, Little),
        elf: Some(ElfHeader { e_machine: elf::EM_ALPHA, class: None, byte_order: None }),
        debian: &["alpha"],
        ..BLANK
    },
];
