//! What the compiler's flags change in how a function is called.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The effects of the flags on one signature. After `normalize`, only those are left that change
/// where one of its values is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CallFlags {
    pub vector_registers: VectorRegisters,
    /// `None` is the machine's way.
    pub struct_results: Option<StructResults>,
    /// The sign of a plain `char`. `None` is the machine's.
    pub signed_char: Option<bool>,
    /// One of `CONVENTIONS`.
    pub convention: Option<&'static str>,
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
    /// Flags, without their `-m`, that give every function of a unit another convention.
    pub const CONVENTIONS: [&str; 5] = ["abi=ms", "rtd", "regparm=1", "regparm=2", "regparm=3"];

    /// As a signature spells them within `extern(…)`.
    pub fn words(self) -> Vec<String> {
        let mut words = Vec::from_iter(self.convention.map(str::to_owned));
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
            _ if let Some(&known) = Self::CONVENTIONS.iter().find(|known| **known == word) => {
                self.convention = Some(known);
            }
            _ => return false,
        }
        true
    }
}
