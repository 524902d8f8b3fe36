//! The entries of a `RUNPATH` that an installed library still has.
//!
//! Assumes: an entry which starts with `$ORIGIN` or lies below `/usr`, `/opt` or `/lib` is meant.
//! Any other is the build system's, and differs from machine to machine.
//!
//! Can be wrong: for a library that is installed elsewhere, whose loss of such an entry goes
//! unseen.
//!
//! Overridden by: no setting.

use crate::names::without_conda_prefix;

const LASTING_STARTS: [&str; 4] = ["$ORIGIN", "/usr/", "/opt/", "/lib"];

/// The entry in its one spelling, or `None` for one into a build tree.
pub fn lasting_entry(entry: &str) -> Option<String> {
    let entry = entry.replace("${ORIGIN}", "$ORIGIN").replace("${LIB}", "$LIB");
    let is_lasting = LASTING_STARTS.iter().any(|start| entry.starts_with(start));
    if !is_lasting || entry.starts_with("/usr/src/") || without_conda_prefix(&entry) != entry {
        return None;
    }
    let parts = entry.split('/').enumerate();
    let kept = parts.filter(|&(index, part)| index == 0 || !matches!(part, "" | "."));
    Some(kept.map(|(_, part)| part).collect::<Vec<&str>>().join("/"))
}
