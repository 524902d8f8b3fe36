//! The files in docs/ that are made from the code.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::workspace::{self, root};

/// Each file, with the arguments of `symgate generate` that print it.
const FILES: [(&str, &[&str]); 5] = [
    ("docs/reference/rules.md", &["rules"]),
    ("docs/schemas/config.json", &["schema", "config"]),
    ("docs/schemas/baseline.json", &["schema", "baseline"]),
    ("docs/schemas/report.json", &["schema", "report"]),
    ("docs/schemas/history.json", &["schema", "history"]),
];

struct GeneratedFile {
    name: &'static str,
    text: String,
}

pub fn write() -> Result<()> {
    fs::create_dir_all(root().join("docs/schemas"))?;
    for file in generate()? {
        fs::write(root().join(file.name), file.text)?;
    }
    Ok(())
}

/// Fails if a committed file is not what the code would generate.
pub fn check() -> Result<()> {
    for file in generate()? {
        let committed = fs::read_to_string(root().join(file.name)).unwrap_or_default();
        ensure!(committed == file.text, "{} is out of date: run `cargo xtask codegen`", file.name);
    }
    Ok(())
}

fn generate() -> Result<Vec<GeneratedFile>> {
    let symgate = workspace::debug_symgate()?;
    let mut files = Vec::new();
    for (name, arguments) in FILES {
        let text = workspace::output_of(Command::new(&symgate).arg("generate").args(arguments))?;
        files.push(GeneratedFile { name, text });
    }
    Ok(files)
}
