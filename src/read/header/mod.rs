//! What public headers declare, from their text and from what a compiler makes of them.
//! `input::api` runs the compiler.
//!
//! 1. `text` finds the words and includes of a header as it is written, in every branch.
//! 2. `preprocessed` keeps the library's own tokens and macros from the preprocessor's output.
//! 3. `outline` finds the declarations in those tokens, without understanding any type.
//! 4. `questions` writes a line of C or C++ for each thing that only the compiler knows.
//! 5. `answers` reads the object that the compiler made of the headers and the questions.

mod answers;
pub mod diagnostics;
mod lexer;
mod macros;
mod outline;
mod overloads;
mod preprocessed;
mod questions;
mod text;

pub use answers::{Probe, read_answers};
pub use outline::Outline;
pub use preprocessed::Preprocessed;
pub use questions::{QUESTIONS_FILE, Questions};
pub use text::{HeaderText, Include};

/// The language that a header is compiled as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
}
