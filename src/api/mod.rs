//! The public Rust API. It wraps the inner types, so that those stay free to change.

mod finding;
mod gate;
mod input;
mod report;

pub use finding::{Finding, Level, SubjectKind};
pub use gate::Gate;
pub use input::{Input, Options, build_cdylib, compare, load};
pub use report::{Format, Report, render};
