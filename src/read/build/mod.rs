//! The files that a build system generates, for `init`: what the build installs, and with which
//! flags it compiles.

pub mod automake;
pub mod cmake;
pub mod makefile;
pub mod meson;

use std::path::PathBuf;

use makefile::Makefile;

use crate::error::Result;

/// A file that the build installs.
#[derive(Debug, PartialEq)]
pub struct Install {
    pub source: PathBuf,
    /// The folder that it goes to.
    pub destination: PathBuf,
}

/// The flags of all that is compiled, from a `build.ninja` of CMake or Meson or from a `flags.make`
/// of CMake.
pub fn compiler_flags(text: &str) -> Vec<String> {
    const VARIABLES: [&str; 4] = ["ARGS", "FLAGS", "DEFINES", "INCLUDES"];
    let mut seen = rustc_hash::FxHashSet::default();
    let mut flags = Vec::new();
    for line in text.lines() {
        let Some((name, value)) = line.trim_start().split_once(" = ") else { continue };
        let name = name.trim_start_matches("CXX_").trim_start_matches("C_");
        if VARIABLES.contains(&name) && seen.insert(value) {
            // Ninja writes `$` before a blank, a colon and itself.
            let value = value.replace("$ ", " ").replace("$:", ":").replace("$$", "$");
            flags.extend(shlex::split(&value).unwrap_or_default());
        }
    }
    flags
}

/// The `Cflags` of a pkg-config file, whose variables are written as make's are.
pub fn pkg_config_flags(text: &str) -> Result<Vec<String>> {
    let line = text.lines().find_map(|line| line.strip_prefix("Cflags:"));
    let flags = Makefile::parse(text).expand(line.unwrap_or_default())?;
    Ok(shlex::split(&flags).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_are_those_of_compiling_and_not_of_linking() {
        let ninja = "build a.o: C a.c\n ARGS = '-I../my$ tide' -DA=1\n LINK_ARGS = -shared\n";
        assert_eq!(compiler_flags(ninja), ["-I../my tide", "-DA=1"]);
        assert_eq!(compiler_flags("CXX_FLAGS = -std=gnu++20\r\n"), ["-std=gnu++20"]);
    }

    #[test]
    fn pkg_config_variables_are_expanded() {
        let text = "wide=-DWIDE=1\nName: t\nCflags: ${wide} -DB\nCflags.private: -DSTATIC\n";
        assert_eq!(pkg_config_flags(text).unwrap(), ["-DWIDE=1", "-DB"]);
    }
}
