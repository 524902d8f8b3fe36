//! Settings, from the config and the command line.

use std::path::PathBuf;

use crate::normalize::Declarations;
use crate::read::Detail;
use crate::read::listing::Format;

/// How the inputs on one side are read.
#[derive(Debug, Clone)]
pub struct ReadOptions {
    pub detail: Detail,
    pub headers: Vec<PathBuf>,
    pub debug: Vec<PathBuf>,
    pub lib_dir: Vec<PathBuf>,
    pub input_format: Option<Format>,
    pub arch: Option<String>,
    pub declarations: Declarations,
}
