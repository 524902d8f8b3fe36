//! The words that `readelf` and its kin print for a symbol's type and binding. They are the
//! `STT_*` and `STB_*` of the gABI's "Symbol Table", without the prefix.

use crate::model::{Binding, Kind};

/// The `Local::kind` of a symbol that stands for a section.
pub const SECTION: &str = "section";
/// The `Local::kind` of a symbol that names a source file.
pub const FILE: &str = "file";

#[derive(Clone, Copy)]
pub enum SymbolType {
    /// Code or data, which can be exported.
    Entity(Kind),
    Section,
    File,
}

#[derive(Clone, Copy)]
pub enum SymbolBinding {
    Local,
    External(Binding),
}

impl SymbolType {
    pub fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "FUNC" => Self::Entity(Kind::Function),
            "OBJECT" | "COMMON" => Self::Entity(Kind::Object),
            "NOTYPE" => Self::Entity(Kind::Notype),
            "IFUNC" | "GNU_IFUNC" | "LOOS+0" => Self::Entity(Kind::Ifunc),
            "TLS" => Self::Entity(Kind::Tls),
            "SECTION" => Self::Section,
            "FILE" => Self::File,
            _ => return None,
        })
    }

    /// `None` for what is neither code nor data.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Entity(kind) => Some(kind),
            Self::Section | Self::File => None,
        }
    }
}

impl SymbolBinding {
    pub fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "GLOBAL" => Self::External(Binding::Global),
            "WEAK" => Self::External(Binding::Weak),
            "UNIQUE" | "GNU_UNIQUE" | "LOOS+0" => Self::External(Binding::Unique),
            "LOCAL" => Self::Local,
            _ => return None,
        })
    }

    /// `None` for a local symbol.
    pub fn external(self) -> Option<Binding> {
        match self {
            Self::Local => None,
            Self::External(binding) => Some(binding),
        }
    }
}

/// The kind of code or data that a word such as `FUNC` names.
pub fn parse_kind(word: &str) -> Option<Kind> {
    SymbolType::parse(word)?.kind()
}
