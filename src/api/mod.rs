//! The public Rust API. It wraps the inner types, so that those stay free to change.

mod gate;

pub use gate::Gate;
