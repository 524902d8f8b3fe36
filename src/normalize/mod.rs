//! Passes that turn what a reader found into the model that is compared and stored.

mod declared;
mod visibility;

pub use declared::{Declarations, apply_declarations};
pub use visibility::expose_by_value_types;
