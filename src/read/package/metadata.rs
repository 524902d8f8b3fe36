//! What a Debian or RPM package says of itself.

const DEBUG_ENDINGS: [&str; 4] = ["-dbg", "-dbgsym", "-debuginfo", "-debugsource"];

#[derive(Debug, Clone, Default)]
pub struct Metadata {
    pub name: String,
    pub architecture: String,
    /// The source package that it was built from.
    pub source: String,
    /// The names of the packages that it needs.
    pub depends: Vec<String>,
    /// Those of the debug files in it, in hexadecimal.
    pub build_ids: Vec<String>,
}

impl Metadata {
    pub fn is_debug(&self) -> bool {
        DEBUG_ENDINGS.iter().any(|ending| self.name.ends_with(ending))
    }

    /// Whether it goes with `other` in particular, as `libtide2-dbg` with `libtide2`.
    pub fn accompanies(&self, other: &Self) -> bool {
        let is_named_after = self.name.rsplit_once('-').is_some_and(|(name, _)| name == other.name);
        (is_named_after && self.architecture == other.architecture)
            || (self.is_of_same_build(other) && self.depends.contains(&other.name))
    }

    pub fn is_of_same_build(&self, other: &Self) -> bool {
        self.source == other.source && self.architecture == other.architecture
    }
}
