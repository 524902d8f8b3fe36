//! The files of folders and packages that were not compared, in words.

use std::collections::BTreeMap;

use crate::model::{PassedOver, PassedOverAs};
use crate::text::{list_truncated, pluralize};

const NAMES_SHOWN: usize = 3;

/// One line that counts them, or with `is_whole`, one for each.
pub fn passed_over(files: &[PassedOver], is_whole: bool) -> Vec<String> {
    let mut by_reason: BTreeMap<PassedOverAs, Vec<&str>> = BTreeMap::new();
    for PassedOver { file, reason } in files {
        by_reason.entry(*reason).or_default().push(file);
    }
    let mut parts = Vec::new();
    for (reason, files) in by_reason {
        let (noun, rest) = describe(reason);
        let counted = format!("{}{rest}", pluralize(files.len(), noun));
        if is_whole {
            parts.extend(files.iter().map(|file| format!("{file} ({noun}{rest})")));
        } else if reason <= PassedOverAs::Copy {
            // A library may be behind these.
            parts.push(format!("{counted} ({})", list_truncated(&files, NAMES_SHOWN)));
        } else {
            parts.push(counted);
        }
    }
    if is_whole || parts.is_empty() { parts } else { vec![parts.join(", ")] }
}

/// A noun, and what follows it.
fn describe(reason: PassedOverAs) -> (&'static str, &'static str) {
    match reason {
        PassedOverAs::LinkOutside => ("link", " out of the folder"),
        PassedOverAs::PackageInPackage => ("archive", " inside a package"),
        PassedOverAs::Copy => ("copy", " that the loader does not open"),
        PassedOverAs::DebugPackage => ("debug package", ""),
        PassedOverAs::Program => ("program", ""),
        PassedOverAs::StaticLibrary => ("static library", ""),
        PassedOverAs::OtherBinary => ("other binary", ""),
        PassedOverAs::LinkerScript => ("linker script", ""),
        PassedOverAs::DanglingLink => ("link", " to no file beside it"),
        PassedOverAs::Other => ("other file", ""),
    }
}
