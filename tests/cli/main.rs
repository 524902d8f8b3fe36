//! End-to-end tests: each drives the real binary in a scratch folder, on libraries that it builds.

mod abidiff;
mod abixml;
mod api;
mod bad_input;
mod debug_info;
mod fixtures;
mod formats;
mod frozen;
mod gate;
mod headers;
mod ledger;
mod listings;
mod manual;
mod packages;
mod profiles;
mod programs;
mod registers;
mod reports;
mod sequences;
mod settings;
mod stability;
#[path = "../support/mod.rs"]
pub mod support;
mod suppressions;
