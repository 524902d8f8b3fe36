//! The signature of an indirect function (`STT_GNU_IFUNC`) whose resolver alone is described.
//!
//! Assumes: the resolver is declared to return a pointer to the function's true type, unless
//! that type is `void (void)`, the usual placeholder.
//!
//! Can be wrong: any other placeholder is taken for the signature, and a function that really is
//! `void (void)` gets none.
//!
//! Overridden by: no setting.

use crate::model::Type;

/// The type of the function that a resolver of this type selects.
pub fn resolved_function(resolver: &Type) -> Option<Type> {
    let Type::Function(resolver) = resolver else { return None };
    let Type::Pointer(pointer) = &resolver.returns else { return None };
    let Type::Function(signature) = &pointer.to else { return None };
    if signature.parameters.is_empty() && signature.returns == Type::Void {
        return None;
    }
    Some(pointer.to.clone())
}
