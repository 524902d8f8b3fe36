//! Whether a header is the library's own or another's, going by its path in the debug info.
//!
//! Assumes: installed headers lie below a folder named `include`, and those of the library itself
//! beside or above its sources.
//!
//! Can be wrong: a header that is generated into `build/include` is taken for another library's,
//! and its types are then compared. Another library's header that lies among the sources is taken
//! for a private one, unless a public header includes it by name.
//!
//! Overridden by: `opaque` and `public`.

use rustc_hash::FxHashSet;

use crate::model::raw::{HeaderOwner, RawTypes};

/// The folders that hold a library's source files, at any depth.
#[derive(Default)]
pub struct SourceTree(FxHashSet<String>);

impl SourceTree {
    pub fn add_source(&mut self, path: &str) {
        let mut rest = without_leading_dots(path);
        while let Some((folder, _)) = rest.rsplit_once('/')
            && self.0.insert(folder.to_owned())
        {
            rest = folder;
        }
    }

    /// Gives each type with a location the owner of its file.
    pub fn note_owners(&self, raw: &mut RawTypes) {
        for id in raw.types.ids() {
            if let Some(location) = &raw.types[id].location {
                raw.facts[id].owner = self.owner_of(&location.file);
            }
        }
    }

    fn owner_of(&self, header: &str) -> HeaderOwner {
        let header = without_leading_dots(header);
        if header.starts_with("include/") {
            return HeaderOwner::Library;
        }
        let Some((prefix, _)) = header.split_once("/include/") else { return HeaderOwner::Unclear };
        // Distributions record their sources as lying in `/usr/src`.
        let is_system = prefix.is_empty() || prefix.ends_with("/usr") || prefix == "/usr/local";
        if !is_system && self.0.contains(prefix) {
            HeaderOwner::Library
        } else if is_system || header.starts_with('/') {
            HeaderOwner::Other
        } else {
            HeaderOwner::Unclear
        }
    }
}

fn without_leading_dots(path: &str) -> &str {
    path.trim_start_matches("./").trim_start_matches("../")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_include_folder_above_or_beside_the_sources_is_the_librarys() {
        let mut tree = SourceTree::default();
        tree.add_source("/usr/src/debug/tide/src/a.c");
        for (header, owner) in [
            ("/usr/src/debug/tide/include/a.h", HeaderOwner::Library),
            ("../include/a.h", HeaderOwner::Library),
            ("/usr/src/debug/tide/src/a.h", HeaderOwner::Unclear),
            ("/usr/include/time.h", HeaderOwner::Other),
            ("/opt/zlib/include/zlib.h", HeaderOwner::Other),
        ] {
            assert_eq!(tree.owner_of(header), owner, "{header}");
        }
    }
}
