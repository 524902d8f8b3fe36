//! Generated lists of names, with as many waivers, sections or wildcards as they have names.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Result;

#[derive(Clone, Copy)]
pub enum Load {
    Waivers,
    Sections,
    ScriptWildcards,
    OptionalWildcards,
    HeavyRegexes,
    Sarif,
}

impl Load {
    /// Those whose cost is to grow in step with their number.
    pub const GROWING: [Self; 4] =
        [Self::Waivers, Self::Sections, Self::ScriptWildcards, Self::OptionalWildcards];

    pub fn label(self, size: usize) -> String {
        let what = match self {
            Self::Waivers => "waivers",
            Self::Sections => "suppression sections with expressions",
            Self::ScriptWildcards => "wildcards in a version script",
            Self::OptionalWildcards => "wildcards under `optional`",
            Self::HeavyRegexes => "expressions such as `\\w{60}` in a template",
            Self::Sarif => "findings as SARIF",
        };
        format!("{size} {what}")
    }

    /// Writes the files into `folder`, and returns the arguments of `diff`.
    pub fn arguments(self, size: usize, folder: &Path) -> Result<Vec<OsString>> {
        let [names, few, file] = ["names", "few", "file"].map(|name| folder.join(name));
        fs::write(&names, lines("tide_N_call", size) + "tide_kept\n")?;
        fs::write(&few, "tide_kept\n")?;
        let (text, flag) = match self {
            Self::Waivers => {
                let waiver = "  - {rule: symbol-removed, subject: tide_N_*, reason: unused}";
                (format!("waivers:\n{}", lines(waiver, size)), "--config")
            }
            Self::Sections => {
                (lines("[suppress_function]\nname_regexp = ^tide_N_.*$", size), "--suppressions")
            }
            Self::OptionalWildcards => {
                (format!("optional:\n{}", lines("  - tide_N_*", size)), "--config")
            }
            Self::ScriptWildcards => {
                fs::write(&file, format!("{{ global:\n{}}};\n", lines("tide_N_*;", size)))?;
                return Ok(vec![file.into(), names.into()]);
            }
            Self::HeavyRegexes => {
                let rows = lines(r#" (regex|optional)"^\w{60}xN@Base$" 1"#, size);
                fs::write(&file, format!("libtide.so.1 tide #MINVER#\n{rows}"))?;
                return Ok(vec![file.into(), names.into()]);
            }
            Self::Sarif => return Ok(vec![names.into(), few.into(), "--format=sarif".into()]),
        };
        fs::write(&file, text)?;
        Ok(vec![names.into(), few.into(), flag.into(), file.into()])
    }
}

/// The template with each number in place of its `N`.
fn lines(template: &str, size: usize) -> String {
    (0..size).map(|number| template.replace('N', &number.to_string()) + "\n").collect()
}
