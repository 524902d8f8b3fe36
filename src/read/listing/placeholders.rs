//! The `@NAME@` that `configure` or CMake fills in when it makes a file from its template.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::error::{Error, Result};

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("@[A-Za-z_][A-Za-z0-9_]*@").expect("it is valid"));

/// The first in a text.
pub fn find(text: &str) -> Option<&str> {
    // Nearly all names have no second `@`, and those that MSVC makes have many.
    if text.starts_with('?') || text.bytes().filter(|&byte| byte == b'@').count() < 2 {
        return None;
    }
    if is_fastcall_name(text) {
        return None;
    }
    PLACEHOLDER.find(text).map(|found| found.as_str())
}

/// As `@open@8`, whose number is the size of its arguments.
pub fn is_fastcall_name(text: &str) -> bool {
    let name = text.split('=').next().unwrap_or(text);
    let parts = name.strip_prefix('@').and_then(|rest| rest.split_once('@'));
    parts.is_some_and(|(_, bytes)| bytes.parse::<u32>().is_ok())
}

/// A wildcard for all that a name with placeholders may become.
pub fn as_wildcard(name: &str) -> Cow<'_, str> {
    PLACEHOLDER.replace_all(name, "*")
}

/// For a place in which nothing can stand in for one.
pub fn refuse(text: &str) -> Result<()> {
    let Some(placeholder) = find(text) else { return Ok(()) };
    Err(Error::new(format!("this is a template, and {placeholder} is not filled in"))
        .help("give the file that the build makes of it"))
}
