//! What a program requires, before the findings about it.

use super::json::{Document, pretty};
use super::{Format, Report, Style, render};
use crate::names::demangle::readable;
use crate::program::needs::{NewestVersion, ProgramNeeds};
use crate::text::{list_truncated, printable};

/// How many of the symbols that cause a requirement are shown without `--all`.
const SYMBOLS_SHOWN: usize = 5;

pub struct NeedsReport {
    pub programs: Vec<ProgramNeeds>,
    /// Ceilings or libraries were given, so that there is a verdict to show.
    pub has_checks: bool,
    pub report: Report,
}

impl NeedsReport {
    pub fn render(&self, format: Format, style: Style) -> String {
        match format {
            Format::Json => {
                let mut document = Document::of(&self.report, style);
                if let [only] = &self.programs[..] {
                    document.needs = Some(&only.needs);
                }
                document.programs = &self.programs;
                pretty(&document)
            }
            Format::Text if self.has_checks => {
                self.needs_text(style) + "\n" + &render(&self.report, format, style)
            }
            Format::Text => self.needs_text(style),
            _ => render(&self.report, format, style),
        }
    }

    fn needs_text(&self, style: Style) -> String {
        self.programs.iter().map(|program| needs_of(program, style)).collect()
    }
}

fn needs_of(ProgramNeeds { program, needs }: &ProgramNeeds, style: Style) -> String {
    let program = printable(program);
    if needs.is_empty() {
        return format!("{program} needs no library\n");
    }
    let mut out = format!("{program} needs:\n");
    for need in needs {
        out += &format!("  {}\n", printable(&need.library));
        for newest in &need.newest {
            out += &format!("    {}\n", printable(&version_with_cause(newest, style)));
        }
        let mut older: Vec<&String> = need.versions.iter().collect();
        older.retain(|version| need.newest.iter().all(|newest| newest.version != **version));
        if !older.is_empty() {
            out += &format!("    also {}\n", printable(&list_truncated(&older, usize::MAX)));
        }
    }
    out
}

fn version_with_cause(NewestVersion { version, symbols }: &NewestVersion, style: Style) -> String {
    if symbols.is_empty() {
        return format!("{version}, which no symbol accounts for");
    }
    let names: Vec<String> = symbols.iter().map(|symbol| readable(symbol)).collect();
    format!("{version}, because of {}", list_truncated(&names, style.limit(SYMBOLS_SHOWN)))
}
