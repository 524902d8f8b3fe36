//! The files in docs/ that are made from the code.

use std::fs;

use anyhow::{Result, ensure};

use crate::{cargo, root};

const FILES: [(&str, &[&str]); 4] = [
    ("docs/rules.md", &["rules"]),
    ("docs/schemas/config.json", &["schema", "config"]),
    ("docs/schemas/baseline.json", &["schema", "baseline"]),
    ("docs/schemas/report.json", &["schema", "report"]),
];

pub fn run(check: bool) -> Result<()> {
    fs::create_dir_all(root().join("docs/schemas"))?;
    for (file, arguments) in FILES {
        let text = crate::run(cargo().args(["run", "--quiet", "--", "generate"]).args(arguments))?;
        let path = root().join(file);
        if check {
            let is_current = fs::read_to_string(path).is_ok_and(|committed| committed == text);
            ensure!(is_current, "{file} is out of date: run `cargo xtask codegen`");
        } else {
            fs::write(path, text)?;
        }
    }
    Ok(())
}
