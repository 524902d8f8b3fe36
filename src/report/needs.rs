//! What a program requires, as text.

use std::fmt::Write;

use crate::compare::needs::Need;
use crate::names::demangle::readable;
use crate::text::{list_truncated, printable};

pub fn render(program: &str, needs: &[Need], all: bool) -> String {
    let mut out = format!(
        "{} needs{}\n",
        printable(program),
        if needs.is_empty() { " no library" } else { ":" }
    );
    for Need { library, versions, newest } in needs {
        let _ = writeln!(out, "  {}", printable(library));
        for cause in newest {
            let names: Vec<String> = cause.symbols.iter().map(|symbol| readable(symbol)).collect();
            let because = match &names[..] {
                [] => "which no symbol accounts for".to_owned(),
                _ => format!(
                    "because of {}",
                    list_truncated(&names, if all { usize::MAX } else { 5 })
                ),
            };
            let _ = writeln!(out, "    {}", printable(&format!("{}, {because}", cause.version)));
        }
        let older: Vec<&String> =
            versions.iter().filter(|v| newest.iter().all(|cause| cause.version != **v)).collect();
        if !older.is_empty() {
            let _ = writeln!(out, "    also {}", printable(&list_truncated(&older, usize::MAX)));
        }
    }
    out
}
