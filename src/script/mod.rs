//! Version scripts: checking a library against one, repairing one, and writing one. They are parsed
//! in `read::listing`, since a script is also a listing.

pub mod fix;
pub mod lint;
pub mod write;

pub use crate::input::script::Script;
