//! End-to-end tests: each drives the real binary in a scratch folder, on libraries that it builds.

mod bad_input;
mod debug_info;
mod differential;
mod formats;
mod frozen;
mod gate;
mod layers;
mod listings;
mod manual;
mod packages;
mod programs;
mod reports;
mod rules;
mod sandbox;
mod stability;
