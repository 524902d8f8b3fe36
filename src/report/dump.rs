//! What an input exports, in the format that `dump` was asked for.

use serde_json::{Value, json};

use super::export;
use super::json::pretty;
use crate::baseline;
use crate::error::{Error, Result};
use crate::model::{Abi, Library, Symbol};
use crate::text::printable;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// A baseline
    #[default]
    Yaml,
    /// Every export as name@NODE, one on each line
    List,
    Json,
    /// A symbols file for dpkg-gensymbols
    Debian,
    /// An ABI list as glibc keeps them
    Abilist,
    /// A version script for the linker
    VersionScript,
}

pub fn render(libraries: &[&Library], format: Format) -> Result<String> {
    match format {
        Format::Yaml => Ok(baseline::write(libraries.iter().copied())),
        Format::List => Ok(list(libraries, export_lines)),
        Format::Json => {
            let libraries: Vec<Value> =
                libraries.iter().map(|library| library_json(&library.abi)).collect();
            Ok(pretty(&json!({"libraries": libraries})))
        }
        Format::Debian => libraries.iter().map(|library| export::debian(library)).collect(),
        Format::Abilist => export::abilist(only_library(libraries)?),
        Format::VersionScript => export::version_script(only_library(libraries)?),
    }
}

/// The local symbols, as JSON or else as a list.
pub fn locals(libraries: &[&Library], format: Format) -> String {
    if format != Format::Json {
        return list(libraries, local_lines);
    }
    let mut entries = Vec::new();
    for library in libraries {
        let mut entry = library_json(&library.abi);
        let locals = library.evidence.locals.iter();
        entry["locals"] =
            locals.map(|local| json!({"name": local.name, "kind": local.kind})).collect();
        entries.push(entry);
    }
    pretty(&json!({"libraries": entries}))
}

fn only_library<'a>(libraries: &[&'a Library]) -> Result<&'a Abi> {
    match libraries {
        [only] => Ok(&only.abi),
        _ => Err(Error::new("this format describes one library, and the input has several")
            .help("name one with --library")),
    }
}

fn list(libraries: &[&Library], lines_of: fn(&Library) -> Vec<String>) -> String {
    let mut out = String::new();
    for library in libraries {
        if libraries.len() > 1 {
            out += &format!("# {}\n", printable(library.abi.label()));
        }
        for line in lines_of(library) {
            out += printable(&line).trim_end();
            out += "\n";
        }
    }
    out
}

fn export_lines(library: &Library) -> Vec<String> {
    library.abi.symbols.iter().map(Symbol::spelled).collect()
}

fn local_lines(library: &Library) -> Vec<String> {
    library.evidence.locals.iter().map(|local| format!("{:8} {}", local.kind, local.name)).collect()
}

fn library_json(abi: &Abi) -> Value {
    let requires: Option<Vec<Value>> = abi.requires.as_ref().map(|requirements| {
        let all = requirements.iter();
        all.map(|needed| json!({"library": needed.library, "versions": needed.versions})).collect()
    });
    let nodes: Vec<Value> =
        abi.nodes.iter().map(|node| json!({"name": node.name, "parents": node.parents})).collect();
    let symbols: Vec<Value> = abi.symbols.iter().map(|symbol| symbol_json(abi, symbol)).collect();
    json!({
        "name": abi.name,
        "soname": abi.soname(),
        "target": abi.target.as_ref().map(|target| target.name()),
        "complete": abi.incomplete.is_none() && abi.patterns.iter().all(|pattern| pattern.local),
        "incomplete_because": abi.incomplete,
        "requires": requires,
        "nodes": nodes,
        "symbols": symbols,
    })
}

fn symbol_json(abi: &Abi, symbol: &Symbol) -> Value {
    json!({
        "name": symbol.name,
        "node": symbol.node(),
        "default": symbol.default_mark(),
        "kind": symbol.kind,
        "size": symbol.size,
        "binding": symbol.binding,
        "visibility": symbol.visibility,
        "writable": symbol.writable,
        "type": symbol.ty.as_ref().map(|ty| abi.types.show(ty)),
        "since": symbol.since,
        "ordinal": symbol.ordinal,
        "forward": symbol.forward,
        "noise": symbol.is_toolchain_artifact(),
    })
}
