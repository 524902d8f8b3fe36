//! Whether a struct that no export mentions can pass between a program and the library at all.
//!
//! Assumes: through a C interface it can only if something there could hold an address, since any
//! pointer may be cast, and a class in a C++ scope is then a mere wrapper. A C++ interface also
//! shares objects by throwing them, and through the copies of inline functions.
//!
//! Can be wrong: the two may share the struct through a file or a socket. Its change then only
//! warns.
//!
//! Overridden by: `--deny source-changed`.

use crate::model::{Abi, Body, Definition, Symbol, Type};
use crate::names::mangling::is_mangled;
use crate::target::layout::Layout;

/// The ways that a library's interface has.
pub struct SharedMemory {
    is_cxx: bool,
    passes_addresses: bool,
}

impl SharedMemory {
    pub fn of(abi: &Abi) -> Self {
        let layout = Layout::new(&abi.types, abi.target.as_ref());
        let usable: Vec<&Symbol> = abi.offered().collect();
        Self {
            is_cxx: usable.iter().any(|symbol| is_mangled(&symbol.name)),
            passes_addresses: usable.iter().any(|symbol| may_pass_address(symbol, &layout)),
        }
    }

    /// The values of an enum can pass as any integer.
    pub fn may_hold(&self, definition: &Definition) -> bool {
        self.is_cxx
            || !matches!(definition.body, Body::Record(_))
            || (self.passes_addresses && !definition.name.contains("::"))
    }
}

fn may_pass_address(symbol: &Symbol, layout: &Layout) -> bool {
    let Some(Type::Function(signature)) = &symbol.ty else { return true };
    let mut values =
        signature.parameters.iter().map(|parameter| &parameter.ty).chain([&signature.returns]);
    signature.variadic || signature.unprototyped || values.any(|ty| may_hold_address(ty, layout))
}

fn may_hold_address(ty: &Type, layout: &Layout) -> bool {
    *ty != Type::Void && layout.size(ty).is_none_or(|size| size >= layout.target.pointer_size())
}
