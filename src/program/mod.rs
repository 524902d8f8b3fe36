//! Programs: what one needs, whether it loads, and whom a change hurts.

mod load_check;
pub mod needs;
mod oldest_release;
mod profile_match;
mod users;

pub use load_check::{Absent, Module, Process};
pub use oldest_release::oldest_releases;
pub use profile_match::{ProfileMatch, SeenFunction, match_profile};
pub use users::{NamedProfile, Users, mark_users};
