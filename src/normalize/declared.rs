//! Puts what the user declared about a library into its model, so that no comparison needs the
//! settings.

use super::visibility;
use crate::model::{Abi, Body};
use crate::names::{NameSet, Overrides};

/// What the settings say that no binary can.
#[derive(Debug, Clone, Default)]
pub struct Declarations {
    /// Types that programs can see although no public header seems to define them.
    pub public: NameSet,
    /// Types that programs only hold pointers to.
    pub opaque: NameSet,
    /// Types that only the library allocates.
    pub library_allocated: NameSet,
    /// Nodes that promise nothing.
    pub private_nodes: NameSet,
    /// Exports that count although no header declares them.
    pub interface: NameSet,
    /// Exports that only some configurations build.
    pub optional: NameSet,
    /// Constants that are no ABI, and those that are whatever their names suggest.
    pub ignored_constants: Overrides,
    /// Structs that carry their own size or version.
    pub size_prefixed: NameSet,
    pub reserved: Overrides,
    pub end_markers: Overrides,
}

impl Declarations {
    fn ignores_constant(&self, name: &str) -> bool {
        self.ignored_constants.decide(name) == Some(true)
    }
}

/// Applies the declarations that hold for any input, a baseline too. `public` is not among them:
/// a baseline no longer has the insides of a private type.
pub fn apply_declarations(abi: &mut Abi, declarations: &Declarations) {
    for node in &mut abi.nodes {
        node.private = declarations.private_nodes.contains(&node.name);
    }
    for id in abi.types.ids() {
        let definition = &mut abi.types[id];
        definition.library_allocated =
            declarations.library_allocated.contains_type_in_any_scope(&definition.name);
        definition.is_size_prefixed =
            declarations.size_prefixed.contains_type_in_any_scope(&definition.name);
    }
    abi.reserved = declarations.reserved.clone();
    abi.end_markers = declarations.end_markers.clone();
    for symbol in abi.symbols.iter_mut().filter(|symbol| symbol.internal.is_some()) {
        if symbol.is_named_in(&declarations.interface) {
            symbol.internal = None;
        }
    }
    for symbol in &mut abi.symbols {
        symbol.is_optional = symbol.is_named_in(&declarations.optional);
    }
    drop_ignored_constants(abi, declarations);
    visibility::hide_opaque(abi, &declarations.opaque);
}

fn drop_ignored_constants(abi: &mut Abi, declarations: &Declarations) {
    if declarations.ignored_constants.included.is_empty() {
        return;
    }
    if let Some(api) = &mut abi.api {
        api.constants.retain(|constant| !declarations.ignores_constant(&constant.name));
    }
    for id in abi.types.ids() {
        if let Body::Enum(body) = &mut abi.types[id].body {
            body.enumerators.retain(|enumerator| !declarations.ignores_constant(&enumerator.name));
        }
    }
}
