//! What the compiler's flags change in how a function is called.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Convention;

/// The effects of the flags on one signature. After `normalize`, only those are left that change
/// where one of its values is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CallFlags {
    pub vector_registers: VectorRegisters,
    /// `None` is the machine's way.
    pub struct_results: Option<StructResults>,
    /// The sign of a plain `char`. `None` is the machine's.
    pub signed_char: Option<bool>,
    pub convention: Option<&'static ConventionFlag>,
}

/// A flag under which values travel by rules that symgate does not know.
#[derive(Debug, PartialEq, Eq)]
pub struct ConventionFlag {
    pub flag: &'static str,
    /// Other machines ignore it.
    pub machines: &'static [Convention],
    pub moves: Moved,
}

/// The values that a flag may move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moved {
    All,
    FloatsAndVectors,
    Vectors,
    Structs,
}

pub static CONVENTION_FLAGS: [ConventionFlag; 11] = {
    use Convention::{Aapcs32, Aapcs64, PowerElfV2, S390x, SystemVAmd64, SystemVI386};
    use Moved::{All, FloatsAndVectors, Structs, Vectors};
    [
        ConventionFlag::new("-mabi=ms", &[SystemVAmd64], All),
        ConventionFlag::new("-mrtd", &[SystemVI386], All),
        ConventionFlag::new("-mregparm=1", &[SystemVI386], All),
        ConventionFlag::new("-mregparm=2", &[SystemVI386], All),
        ConventionFlag::new("-mregparm=3", &[SystemVI386], All),
        ConventionFlag::new("-msseregparm", &[SystemVI386], FloatsAndVectors),
        ConventionFlag::new("-mno-fp-ret-in-387", &[SystemVI386], FloatsAndVectors),
        ConventionFlag::new("-msoft-float", &[SystemVI386, PowerElfV2, S390x], FloatsAndVectors),
        ConventionFlag::new("-mgeneral-regs-only", &[SystemVAmd64, SystemVI386], FloatsAndVectors),
        ConventionFlag::new("-mno-altivec", &[PowerElfV2], Vectors),
        ConventionFlag::new("-fpack-struct", &[Aapcs32, Aapcs64, PowerElfV2], Structs),
    ]
};

impl ConventionFlag {
    const fn new(flag: &'static str, machines: &'static [Convention], moves: Moved) -> Self {
        Self { flag, machines, moves }
    }

    /// The flag without its `-m` or `-f`.
    pub fn name(&self) -> &'static str {
        &self.flag[2..]
    }
}

/// Which vectors travel in registers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum VectorRegisters {
    #[default]
    Usual,
    /// Those of up to this many bytes.
    UpTo(u8),
    /// The compiler did not record its flags.
    Unrecorded,
}

/// Where a small struct is returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StructResults {
    Registers,
    Memory,
}

/// Which floats travel in floating-point registers. The ELF header says it for the whole file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FloatAbi {
    Soft,
    Single,
    /// Up to a `double`.
    #[default]
    Hard,
    Quad,
}

impl FloatAbi {
    /// As baselines spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Soft => "soft",
            Self::Single => "single",
            Self::Hard => "hard",
            Self::Quad => "quad",
        }
    }
}

impl CallFlags {
    /// As a signature spells them within `extern(…)`.
    pub fn words(self) -> Vec<String> {
        let mut words = Vec::from_iter(self.convention.map(|flag| flag.name().to_owned()));
        match self.vector_registers {
            VectorRegisters::Usual => {}
            VectorRegisters::UpTo(bytes) => words.push(format!("vectors={bytes}")),
            VectorRegisters::Unrecorded => words.push("vectors=?".to_owned()),
        }
        match self.struct_results {
            None => {}
            Some(StructResults::Registers) => words.push("reg-struct-return".to_owned()),
            Some(StructResults::Memory) => words.push("pcc-struct-return".to_owned()),
        }
        match self.signed_char {
            None => {}
            Some(true) => words.push("signed-char".to_owned()),
            Some(false) => words.push("unsigned-char".to_owned()),
        }
        words
    }

    /// Takes in one of `words`. Returns whether it is one.
    pub fn add_word(&mut self, word: &str) -> bool {
        match word {
            "reg-struct-return" => self.struct_results = Some(StructResults::Registers),
            "pcc-struct-return" => self.struct_results = Some(StructResults::Memory),
            "signed-char" => self.signed_char = Some(true),
            "unsigned-char" => self.signed_char = Some(false),
            "vectors=?" => self.vector_registers = VectorRegisters::Unrecorded,
            _ if let Some(Ok(bytes)) = word.strip_prefix("vectors=").map(str::parse) => {
                self.vector_registers = VectorRegisters::UpTo(bytes);
            }
            _ if let Some(known) = CONVENTION_FLAGS.iter().find(|known| known.name() == word) => {
                self.convention = Some(known);
            }
            _ => return false,
        }
        true
    }
}
