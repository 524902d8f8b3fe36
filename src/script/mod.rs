//! Version scripts: checking a library against one, repairing one, and writing one. They are parsed
//! in `read::listing`, since a script is also a listing.

mod edits;
pub mod fix;
pub mod lint;
mod moving;
pub mod saved_text;
pub mod write;

use crate::model::Abi;
use crate::read::listing::script::Block;

/// A version script, with the text that its blocks point into.
pub struct Script {
    pub text: String,
    pub blocks: Vec<Block>,
    /// The exports that it promises.
    pub abi: Abi,
}
