//! Which types programs can see.

use crate::model::Abi;

/// Marks as public each private type that the interface holds by value.
pub fn expose_by_value_types(abi: &mut Abi) {
    let interface = abi.symbols.iter().filter(|symbol| !symbol.is_toolchain_artifact());
    abi.types.expose(interface.filter_map(|symbol| symbol.ty.as_ref()));
}
