//! An ABI as the entries of its baseline. Entries refer to each other by name, so those of two
//! baselines can be compared and mixed as they are.

use std::collections::{BTreeMap, BTreeSet};

use super::markers::NO_NODE;
use super::write::symbol_key;
use super::{read, write};
use crate::error::Result;
use crate::model::{Abi, Library, Symbol};
use crate::yaml::scalar;

/// The top-level keys under which each entry stands for itself.
const SECTIONS: [&str; 6] = ["callbacks", "constants", "nodes", "requires", "symbols", "types"];

/// The lines of each entry, without what tells when it shipped.
#[derive(Default)]
pub struct Outline(BTreeMap<Place, String>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    section: String,
    /// As it is written. Empty for the section's own line.
    key: String,
}

impl Outline {
    pub fn of(abi: &Abi) -> Self {
        let mut abi = abi.clone();
        for symbol in &mut abi.symbols {
            (symbol.unreleased, symbol.since) = (false, None);
        }
        for node in &mut abi.nodes {
            (node.unreleased, node.since) = (false, None);
        }
        let mut entries: BTreeMap<Place, String> = BTreeMap::new();
        let mut place = Place::of("", "");
        for line in write([&Library::from(abi)]).lines().filter(|line| !line.starts_with('#')) {
            let starts_section = !line.starts_with(' ');
            if starts_section {
                place.section = line.split(':').next().unwrap_or_default().to_owned();
                place.key.clear();
            } else if place.has_entries()
                && let Some(key) = key_on(line)
            {
                place.key = key.to_owned();
            }
            let lines = entries.entry(place.clone()).or_default();
            if !(starts_section && place.has_entries()) {
                lines.extend([line, "\n"]);
            }
        }
        Self(entries)
    }

    /// `name` is the library's, which a baseline keeps only if it is a soname.
    pub fn to_abi(&self, name: Option<&str>) -> Result<Abi> {
        let mut text = String::new();
        let mut entries = self.0.iter().peekable();
        let mut section = "";
        while let Some((place, lines)) = entries.next() {
            if place.has_entries() && place.section != section {
                section = &place.section;
                let is_empty = place.key.is_empty()
                    && entries.peek().is_none_or(|(next, _)| next.section != section);
                text.extend([section, if is_empty { ": {}\n" } else { ":\n" }]);
            }
            text.push_str(lines);
        }
        let mut abi = read(&text)?.swap_remove(0).abi;
        abi.name = abi.name.or(name.map(str::to_owned));
        Ok(abi)
    }

    /// Takes in exports of `from`, with those of their nodes and types that it lacks.
    pub fn add_exports(&mut self, from: &Abi, exports: &[&Symbol]) {
        let mut places = Vec::new();
        for symbol in exports {
            places.push(Place::of("symbols", &symbol_key(symbol)));
            places.extend(symbol.node().map(|node| Place::of("nodes", node)));
        }
        for id in from.types.reachable(exports.iter().filter_map(|symbol| symbol.ty.as_ref())) {
            places.push(Place::of("types", &from.types[id].name));
        }
        let mut source = Self::of(from);
        for place in places {
            if let Some(lines) = source.0.remove(&place) {
                self.0.entry(place).or_insert(lines);
            }
        }
    }

    /// A checksum of what it says of a symbol, a type or a constant, in whatever order.
    pub fn checksum(&self, subject: &str) -> String {
        let mut places = Vec::from(SECTIONS.map(|section| Place::of(section, subject)));
        // The `@` may be part of a name that has no version.
        if subject.contains('@') {
            places.push(Place::of("symbols", &format!("{subject}@{NO_NODE}")));
        }
        let mut lines = Vec::new();
        for place in places {
            if let Some(entry) = self.0.get(&place) {
                lines.extend(entry.lines());
            }
        }
        lines.sort_unstable();
        format!("{:08x}", crc32fast::hash(lines.concat().as_bytes()))
    }

    /// Each entry as the side that changed it has it. The error names those that both changed.
    pub fn merge(base: &Self, ours: &Self, theirs: &Self) -> Result<Self, Vec<String>> {
        let mut merged = Self::default();
        let mut conflicts = Vec::new();
        for place in ours.0.keys().chain(theirs.0.keys()).collect::<BTreeSet<&Place>>() {
            let [base, ours, theirs] = [base, ours, theirs].map(|side| side.0.get(place));
            let lines = if ours == base {
                theirs
            } else if theirs == base || theirs == ours || place.section == "requires" {
                // What a library requires varies with the toolchain, and is not worth a conflict.
                ours
            } else {
                let name = if place.key.is_empty() { &place.section } else { &place.key };
                conflicts.push(name.trim_matches('"').to_owned());
                continue;
            };
            if let Some(lines) = lines {
                merged.0.insert(place.clone(), lines.clone());
            }
        }
        if conflicts.is_empty() { Ok(merged) } else { Err(conflicts) }
    }
}

impl Place {
    fn of(section: &str, name: &str) -> Self {
        Self { section: section.to_owned(), key: scalar(name).into_owned() }
    }

    fn has_entries(&self) -> bool {
        SECTIONS.contains(&self.section.as_str())
    }
}

/// The key of a line that starts an entry, with its quotes.
fn key_on(line: &str) -> Option<&str> {
    let entry = line.strip_prefix("  ").filter(|entry| !entry.starts_with([' ', ':']))?;
    if let Some(long_key) = entry.strip_prefix("? ") {
        return Some(long_key);
    }
    if !entry.starts_with('"') {
        return entry.split(':').next();
    }
    let mut is_escaped = false;
    for (index, byte) in entry.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return Some(&entry[..=index]);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn abi(symbols: &str) -> Abi {
        read(&format!("format: 2\nsymbols: {{{symbols}}}\n")).unwrap().swap_remove(0).abi
    }

    #[test]
    fn a_name_with_an_at_sign_is_found() {
        let whole = abi("_f@8@Base: function, g: function");
        let mut outline = Outline::of(&abi("g: function"));
        assert_ne!(outline.checksum("_f@8"), Outline::of(&whole).checksum("_f@8"));
        outline.add_exports(&whole, &[&whole.versions_of("_f@8")[0]]);
        assert_eq!(outline.to_abi(None).unwrap().versions_of("_f@8").len(), 1);
    }
}
