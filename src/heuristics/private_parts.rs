//! The protected functions that only the library's own derived classes can call.
//!
//! Assumes: a program cannot make an object of a class such as `GaugePrivate` that the headers only
//! declare, and so cannot call the constructor that takes it, as the "d-pointer" idiom has one.
//!
//! Can be wrong: a sister library that is built with the private headers does call it.
//!
//! Overridden by: `interface`, and `used-by`.

use crate::model::{Body, Type, Types};

pub fn takes_private_part(function: &Type, types: &Types) -> bool {
    let Type::Function(signature) = function else { return false };
    for parameter in &signature.parameters {
        if let Type::Pointer(pointer) = &parameter.ty
            && let Type::Named(id) = pointer.to
            && types[id].body == Body::OPAQUE
            && ["Private", "Impl"].iter().any(|ending| types[id].name.ends_with(ending))
        {
            return true;
        }
    }
    false
}
