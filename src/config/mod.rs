//! Settings, from `symgate.yaml` and the command line. They are gathered and merged as raw
//! `Settings`, and then validated once, into `Options`.

mod file;
mod loosened;
mod options;
mod settings;
mod value;

pub use file::{CONFIG_FILE, parse, with_libraries};
pub use loosened::loosened;
pub use options::{ApiOptions, Options, ReadOptions, is_ceiling};
pub use settings::{Config, Entry, Settings};
#[cfg(feature = "cli")]
pub use settings::{JudgingFlags, ReadingFlags};
pub use value::CompilerFlags;
