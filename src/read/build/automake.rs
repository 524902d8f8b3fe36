//! A makefile that Automake generated. See "The Uniform Naming Scheme" in its manual.

use std::path::{Path, PathBuf};

use super::Install;
use super::makefile::Makefile;
use crate::error::Result;

/// The kinds of file that may be a library, a header or a pkg-config file.
const PRIMARIES: [&str; 3] = ["LTLIBRARIES", "HEADERS", "DATA"];
const NOT_INSTALLED: [&str; 3] = ["noinst", "check", "EXTRA"];
const FLAG_VARIABLES: [&str; 5] = ["CPPFLAGS", "CFLAGS", "CXXFLAGS", "CXX", "INCLUDES"];

/// What one folder's makefile says. Paths start from that folder, or else from `source_folder`.
pub struct Folder {
    pub source_folder: PathBuf,
    pub subfolders: Vec<String>,
    pub installs: Vec<Install>,
    pub flags: Vec<String>,
}

pub fn read(text: &str) -> Result<Folder> {
    let makefile = Makefile::parse(text);
    let mut folder = Folder {
        source_folder: makefile.value("srcdir")?.into(),
        subfolders: makefile.value("SUBDIRS")?.split_whitespace().map(str::to_owned).collect(),
        installs: Vec::new(),
        flags: Vec::new(),
    };
    for name in makefile.variable_names() {
        let (start, end) = name.rsplit_once('_').unwrap_or(("", name));
        if FLAG_VARIABLES.contains(&end) {
            folder.flags.extend(shlex::split(&makefile.value(name)?).unwrap_or_default());
        }
        let mut prefix = start;
        for modifier in ["nobase_", "nodist_", "dist_"] {
            prefix = prefix.trim_start_matches(modifier);
        }
        if !PRIMARIES.contains(&end) || prefix.is_empty() || NOT_INSTALLED.contains(&prefix) {
            continue;
        }
        // Automake has variables of its own that end like a primary, and no folder for them.
        let destination = makefile.value(&format!("{prefix}dir"))?;
        if destination.is_empty() {
            continue;
        }
        for file in makefile.value(name)?.split_whitespace() {
            let source = built_file(Path::new(file));
            folder.installs.push(Install { source, destination: PathBuf::from(&destination) });
        }
    }
    Ok(folder)
}

/// libtool keeps the real library of `libtide.la` in a hidden folder beside it.
fn built_file(file: &Path) -> PathBuf {
    if file.extension().is_none_or(|extension| extension != "la") {
        return file.to_owned();
    }
    let library = file.with_extension(std::env::consts::DLL_EXTENSION);
    file.with_file_name(".libs").join(library.file_name().unwrap_or_default())
}

/// The arguments that `configure` was run with, from the text of `config.status`.
pub fn configure_arguments(status: &str) -> Vec<String> {
    let line = status.lines().find_map(|line| line.strip_prefix("ac_cs_config="));
    let quoted = shlex::split(line.unwrap_or_default()).unwrap_or_default();
    shlex::split(&quoted.concat()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_has_a_folder_is_installed() {
        let text = "includedir = /usr/include\nnobase_dist_include_HEADERS = t/t.h $(am__append_1)\n\
                    #am__append_1 = off.h\nnoinst_HEADERS = own.h\nHEADERS = $(noinst_HEADERS)\n\
                    am__include_HEADERS_DIST = off.h\n";
        let install = Install { source: "t/t.h".into(), destination: "/usr/include".into() };
        assert_eq!(read(text).unwrap().installs, [install]);
    }

    #[test]
    fn configure_quotes_its_arguments_twice() {
        let arguments = configure_arguments("ac_cs_config='--enable-x '\\''CFLAGS=-O2 -g'\\'''\n");
        assert_eq!(arguments, ["--enable-x", "CFLAGS=-O2 -g"]);
    }
}
