//! What CMake writes into a build folder: install scripts, exported targets and its cache.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::error::{Error, Result};

/// A command at the start of a line, and its arguments. Quotes may hold brackets.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^[ \t]*(\w+)\(((?:"(?:[^"\\]|\\.)*"|[^"()])*)\)"#).expect("a valid pattern")
});

/// `$<$<BOOL:ON>:ITEM>`
static IF_TRUE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^\$<\$<BOOL:(?:1|on|yes|true|y)>:(.*)>$").expect("a valid pattern")
});

/// A `cmake_install.cmake`.
#[derive(Default)]
pub struct InstallScript {
    /// The scripts of the subfolders.
    pub includes: Vec<PathBuf>,
    pub rules: Vec<InstallRule>,
}

/// One `file(INSTALL …)`.
#[derive(Default)]
pub struct InstallRule {
    /// Files, or folders that are installed with what is in them.
    pub sources: Vec<PathBuf>,
    pub destination: PathBuf,
    /// Under `FILES_MATCHING`, a folder's files have to match one of these.
    wanted: Option<Vec<Regex>>,
    excluded: Vec<Regex>,
}

impl InstallRule {
    /// For a file in one of its folders. A folder that is excluded takes its files with it.
    pub fn takes(&self, file: &Path, folder: &Path) -> bool {
        for path in file.ancestors().take_while(|path| *path != folder) {
            if self.excluded.iter().any(|regex| regex.is_match(&path.to_string_lossy())) {
                return false;
            }
        }
        let Some(wanted) = &self.wanted else { return true };
        wanted.iter().any(|regex| regex.is_match(&file.to_string_lossy()))
    }
}

pub fn install_script(text: &str) -> Result<InstallScript> {
    let mut script = InstallScript::default();
    for (name, arguments) in commands(text) {
        match (name, arguments.split_first()) {
            ("include", Some((path, _))) if path.ends_with("cmake_install.cmake") => {
                script.includes.push(path.into());
            }
            ("file", Some((mode, rest))) if mode == "INSTALL" => script.rules.push(rule(rest)?),
            _ => {}
        }
    }
    Ok(script)
}

fn commands(text: &str) -> impl Iterator<Item = (&str, Vec<String>)> {
    COMMAND.captures_iter(text).map(|found| {
        let (_, [name, arguments]) = found.extract();
        (name, shlex::split(&arguments.replace('\r', "")).unwrap_or_default())
    })
}

fn rule(arguments: &[String]) -> Result<InstallRule> {
    let mut rule = InstallRule::default();
    let mut keyword = "";
    for (position, argument) in arguments.iter().enumerate() {
        if argument == "FILES_MATCHING" {
            rule.wanted = Some(Vec::new());
        }
        if argument.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_') {
            keyword = argument;
            continue;
        }
        match keyword {
            "DESTINATION" => rule.destination = argument.into(),
            "FILES" => rule.sources.push(argument.into()),
            "REGEX" => {
                let regex = Regex::new(argument).map_err(|_| {
                    Error::new(format!("cannot read the regular expression `{argument}`"))
                })?;
                if arguments.get(position + 1).is_some_and(|next| next == "EXCLUDE") {
                    rule.excluded.push(regex);
                } else if let Some(wanted) = &mut rule.wanted {
                    wanted.push(regex);
                }
            }
            _ => {}
        }
    }
    Ok(rule)
}

/// The `-D` flags that the shared libraries of an `install(EXPORT)` file give to their users.
/// `None` if it describes no shared library.
pub fn exported_definitions(text: &str) -> Option<Vec<String>> {
    let mut pending = Vec::new();
    let mut properties: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (name, arguments) in commands(text) {
        let Some(target) = arguments.first().cloned() else { continue };
        if name == "add_library" && arguments.iter().any(|argument| argument == "SHARED") {
            pending.push(target);
        } else if name == "set_target_properties" {
            properties.entry(target).or_default().extend(arguments);
        }
    }
    if pending.is_empty() {
        return None;
    }
    let mut flags = Vec::new();
    while let Some(target) = pending.pop() {
        let Some(own) = properties.remove(&target) else { continue };
        let definitions = list_in(&own, "INTERFACE_COMPILE_DEFINITIONS");
        flags.extend(definitions.map(|definition| format!("-D{definition}")));
        pending.extend(list_in(&own, "INTERFACE_LINK_LIBRARIES").map(str::to_owned));
    }
    Some(flags)
}

/// Of generator expressions it takes only a true constant, since others depend on the user's build.
fn list_in<'a>(properties: &'a [String], name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let pair = properties.windows(2).rfind(|pair| pair[0] == name);
    let items = pair.into_iter().flat_map(|pair| pair[1].split(';'));
    let items =
        items.map(|item| IF_TRUE.captures(item).map_or(item, |found| found.extract::<1>().1[0]));
    items.filter(|item| !item.contains(['<', '>']))
}

/// The value of an entry of `CMakeCache.txt`, where it is written `NAME:TYPE=VALUE`.
pub fn cache_value<'a>(cache: &'a str, name: &str) -> Option<&'a str> {
    let entry = cache.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    entry.split_once('=').map(|(_, value)| value).filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_installed_by_its_patterns() {
        let script = install_script(
            r#"  file(INSTALL DESTINATION "${CMAKE_INSTALL_PREFIX}/include" TYPE DIRECTORY FILES
    "/t (1)/include/" FILES_MATCHING REGEX "/[^/]*\\.h$" REGEX "/detail$" EXCLUDE)
  include("/t/build/sub/cmake_install.cmake")"#,
        )
        .unwrap();
        assert_eq!(script.includes, [Path::new("/t/build/sub/cmake_install.cmake")]);
        let [rule] = &script.rules[..] else { panic!() };
        let folder = &rule.sources[0];
        assert_eq!(folder, Path::new("/t (1)/include"));
        assert!(rule.takes(&folder.join("t/t.h"), folder));
        assert!(!rule.takes(&folder.join("t/t.hpp"), folder));
        assert!(!rule.takes(&folder.join("detail/t.h"), folder));
    }

    #[test]
    fn only_shared_targets_give_definitions() {
        let target = "add_library(t KIND IMPORTED)\nset_target_properties(t PROPERTIES\n  \
                      INTERFACE_COMPILE_DEFINITIONS \"A=1;\\$<\\$<CONFIG:Debug>:B>\"\n)\n";
        assert_eq!(exported_definitions(&target.replace("KIND", "SHARED")).unwrap(), ["-DA=1"]);
        assert_eq!(exported_definitions(&target.replace("KIND", "STATIC")), None);
    }

    #[test]
    fn a_linked_target_and_a_true_constant_give_definitions() {
        let text = r#"add_library(options INTERFACE IMPORTED)
set_target_properties(options PROPERTIES
  INTERFACE_COMPILE_DEFINITIONS "\$<\$<BOOL:ON>:A>;\$<\$<BOOL:OFF>:B>")
add_library(t SHARED IMPORTED)
set_target_properties(t PROPERTIES INTERFACE_LINK_LIBRARIES "m;options;t")
set_target_properties(t PROPERTIES IMPORTED_LOCATION libt.so)"#;
        assert_eq!(exported_definitions(text).unwrap(), ["-DA"]);
    }
}
