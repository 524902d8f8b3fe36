//! What a library asks of the loader, in words.

use crate::finding::change::LoaderChange;
use crate::text::{list_truncated, pluralize};

/// The rest of a sentence that starts with the library.
pub fn predicate(change: &LoaderChange) -> String {
    match change {
        LoaderChange::FloatAbi { old, new } => {
            format!("is built for the {}-float ABI, and was for {}-float", new.name(), old.name())
        }
        LoaderChange::Variant { old, new } => {
            format!("is built for {}, and was for {}", variant(new), variant(old))
        }
        LoaderChange::ImportsUndefined { imports } => {
            format!(
                "imports {} that no library it needs defines",
                pluralize(imports.len(), "symbol")
            )
        }
        LoaderChange::SearchPathLost { entries, libraries } if libraries.is_empty() => {
            format!("no longer searches {}", list_truncated(entries, 3))
        }
        LoaderChange::SearchPathLost { entries, libraries } => format!(
            "no longer searches {}, which has {}",
            list_truncated(entries, 3),
            list_truncated(libraries, 3)
        ),
        LoaderChange::SearchPathNotInherited { libraries } => {
            let of_whom = if libraries.is_empty() {
                "what its dependencies need".to_owned()
            } else {
                list_truncated(libraries, 3)
            };
            format!("has a RUNPATH in place of its RPATH, which does not find {of_whom}")
        }
        LoaderChange::FilterLost { libraries } => {
            format!("is no longer a filter for {}", list_truncated(libraries, 3))
        }
        LoaderChange::CLibrary { old, new } => format!("is built for {new}, and was for {old}"),
        LoaderChange::BecameProgram => "is now an executable".to_owned(),
        LoaderChange::NeededByPath => "is needed by its path".to_owned(),
        LoaderChange::Symbolic => "is linked with -Bsymbolic".to_owned(),
        LoaderChange::ExecutableStack => "needs an executable stack".to_owned(),
        LoaderChange::StaticTls => "needs static TLS".to_owned(),
        LoaderChange::Nodlopen => "is linked with -z nodlopen".to_owned(),
        LoaderChange::IsaLevel { level } => format!("needs x86-64-v{level}"),
        LoaderChange::PageSize { bytes } => format!("needs pages of at most {bytes} bytes"),
        LoaderChange::MinimumSystem { old, new } => format!("needs {new} (was {old})"),
    }
}

fn variant(words: &[String]) -> String {
    if words.is_empty() { "the machine's usual ABI".to_owned() } else { words.join(" and ") }
}
