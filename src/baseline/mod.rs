//! A library's ABI and history as a YAML file that people review. The manual describes the
//! format.
//!
//! Reading goes through serde, by the types in `document.rs`. Writing is done by hand, because the
//! look of each line is part of the format.

mod document;
mod line_index;
mod markers;
mod outline;
mod read;
mod shapes;
mod type_syntax;
mod validate;
mod write;

pub use document::Document;
pub use line_index::LineIndex;
pub use outline::Outline;
pub use read::{is_baseline, read};
pub use validate::{refuse_incomplete, require_sound};
pub use write::{leading_comment, write, write_over};
