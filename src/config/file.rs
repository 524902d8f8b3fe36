//! The text of `symgate.yaml`, and what must hold in it.

use std::path::Path;

use super::settings::{Config, Entry};
use crate::error::{Error, ErrorKind, Result};
use crate::yaml;

pub const CONFIG_FILE: &str = "symgate.yaml";
const FORMAT: u32 = 1;

pub fn parse(text: &str) -> Result<Config> {
    let parsed = yaml::from_str(text).and_then(|config| validate(config, text));
    parsed.map_err(|error| error.with_kind(ErrorKind::Settings))
}

/// The text with further entries, which are indented by two, under `libraries:`.
pub fn with_libraries(text: &str, entries: &str) -> Result<String> {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let start = lines.iter().position(|line| line.starts_with("libraries:")).unwrap_or_else(|| {
        lines.push("libraries:".to_owned());
        lines.len() - 1
    });
    let mut end = start + 1;
    let mut indent = None;
    for (index, line) in lines.iter().enumerate().skip(start + 1) {
        let content = line.trim_start();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        if content.len() == line.len() {
            break;
        }
        indent.get_or_insert(line.len() - content.len());
        end = index + 1;
    }
    let indent = " ".repeat(indent.unwrap_or(2));
    lines.splice(end..end, entries.lines().map(|line| line.replacen("  ", &indent, 1)));
    let extended = lines.join("\n") + "\n";
    match parse(&extended) {
        Ok(_) => Ok(extended),
        Err(_) => Err(Error::settings("`libraries` is not written so that it can be extended")
            .help("add the library by hand, and run `symgate accept`")),
    }
}

fn validate(config: Config, text: &str) -> Result<Config> {
    if let Some(format) = config.format
        && format != FORMAT
    {
        let message = format!("the config has format {format}, and this symgate reads {FORMAT}");
        return Err(Error::new(message).help("upgrade symgate"));
    }
    for (name, entry) in &config.libraries {
        validate_entry(name, entry)
            .map_err(|error| at_first_line_with(&format!("{name}:"), text, error))?;
    }
    for waiver in config.all_waivers() {
        waiver.validate().map_err(|error| at_first_line_with(&waiver.subject, text, error))?;
    }
    Ok(config)
}

fn validate_entry(name: &str, entry: &Entry) -> Result<()> {
    if entry.path.is_some() == entry.cargo.is_some() {
        return Err(Error::new(format!("the library `{name}` needs either `path` or `cargo`")));
    }
    let has_cargo_keys =
        !entry.features.is_empty() || entry.default_features.is_some() || entry.profile.is_some();
    if has_cargo_keys && entry.cargo.is_none() {
        let message = format!("the library `{name}` has features or a profile, which need `cargo`");
        return Err(Error::new(message));
    }
    let is_file_name = Path::new(name).file_name() == Some(name.as_ref());
    if entry.baseline.is_none() && !is_file_name {
        return Err(Error::new(format!(
            "the library `{name}` has a name that is no file name, so it needs `baseline`"
        )));
    }
    Ok(())
}

/// serde keeps no positions, so a fault that is found afterwards is located by its text.
fn at_first_line_with(needle: &str, text: &str, error: Error) -> Error {
    match text.lines().position(|line| line.contains(needle)) {
        Some(index) => error.at_line(index + 1),
        None => error,
    }
}
