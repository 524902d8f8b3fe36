//! What an entry of a symbol table means (gABI, "Symbol Table"), in shared and relocatable objects
//! alike.

use object::{Object, ObjectSymbol, SymbolKind, elf};

use super::name_allowance::NameAllowance;
use crate::model::{Binding, Kind, Local, Symbol, Version, Visibility};
use crate::names::name_from_bytes;

/// The fields of an entry that say what its symbol is.
#[derive(Clone, Copy)]
pub struct Attributes {
    pub info: elf::SymbolInfo,
    pub other: elf::SymbolOther,
    pub size: u64,
}

impl Attributes {
    pub fn kind(self) -> Kind {
        match self.info.st_type() {
            elf::STT_FUNC => Kind::Function,
            elf::STT_GNU_IFUNC => Kind::Ifunc,
            elf::STT_OBJECT | elf::STT_COMMON => Kind::Object,
            elf::STT_TLS => Kind::Tls,
            _ => Kind::Notype,
        }
    }

    /// Whether other modules can bind to the symbol, if it is defined.
    pub fn is_visible(self) -> bool {
        self.info.st_bind() != elf::STB_LOCAL
            && matches!(self.other.visibility(), elf::STV_DEFAULT | elf::STV_PROTECTED)
    }

    /// The symbol in the model. `is_writable` is asked only about plain objects.
    pub fn to_symbol(
        self,
        name: &[u8],
        version: Version,
        is_writable: impl FnOnce() -> bool,
    ) -> Symbol {
        let mut symbol = Symbol::new(name_from_bytes(name), version);
        symbol.kind = Some(self.kind());
        if symbol.is_data() {
            symbol.size = Some(self.size);
        }
        if symbol.kind == Some(Kind::Object) {
            symbol.writable = Some(is_writable());
        }
        symbol.binding = Some(match self.info.st_bind() {
            elf::STB_WEAK => Binding::Weak,
            elf::STB_GNU_UNIQUE => Binding::Unique,
            _ => Binding::Global,
        });
        symbol.visibility = Some(match self.other.visibility() {
            elf::STV_PROTECTED => Visibility::Protected,
            _ => Visibility::Default,
        });
        symbol
    }
}

/// The functions and variables that a file defines and does not export. They only serve hints, so
/// the list just ends where their names become too much.
pub fn locals(file: &object::File, file_bytes: usize) -> Vec<Local> {
    let mut allowance = NameAllowance::for_file(file_bytes);
    let mut locals = Vec::new();
    for symbol in file.symbols().filter(|symbol| symbol.is_local() && !symbol.is_undefined()) {
        let kind = match symbol.kind() {
            SymbolKind::Text => "function",
            SymbolKind::Data => "object",
            SymbolKind::Tls => "tls",
            _ => continue,
        };
        let Ok(name) = symbol.name_bytes() else { continue };
        if allowance.spend(name.len()).is_err() {
            break;
        }
        locals.push(Local { name: name_from_bytes(name), kind });
    }
    locals
}
