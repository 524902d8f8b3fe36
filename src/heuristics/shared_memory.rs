//! Whether a struct that no export mentions can pass between a program and the library at all.
//!
//! Assumes: it cannot if the interface is C, and takes and returns nothing that could hold an
//! address. Any pointer may be cast, and C++ also shares objects by throwing them and through the
//! copies of inline functions.
//!
//! Can be wrong: the two may share the struct through a file or a socket. Its change then only
//! warns.
//!
//! Overridden by: `--deny source-changed`.

use crate::model::{Abi, Type};
use crate::names::mangling::is_mangled;
use crate::target::layout::Layout;

pub fn may_share_memory(abi: &Abi) -> bool {
    let layout = Layout::new(&abi.types, abi.target.as_ref());
    for symbol in abi.interface().filter(|symbol| symbol.internal.is_none()) {
        let Some(Type::Function(signature)) = &symbol.ty else { return true };
        let parameters = signature.parameters.iter().map(|parameter| &parameter.ty);
        let mut values = parameters.chain([&signature.returns]);
        if is_mangled(&symbol.name)
            || signature.variadic
            || signature.unprototyped
            || values.any(|ty| may_hold_address(ty, &layout))
        {
            return true;
        }
    }
    false
}

fn may_hold_address(ty: &Type, layout: &Layout) -> bool {
    *ty != Type::Void && layout.size(ty).is_none_or(|size| size >= layout.target.pointer_size())
}
