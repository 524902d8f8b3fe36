//! Puts what the user declared about a library into its model, so that no comparison needs the
//! settings.

use super::visibility;
use crate::model::Abi;
use crate::names::NameSet;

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
            declarations.library_allocated.contains_type(&definition.name);
    }
    visibility::hide_opaque(abi, &declarations.opaque);
}
