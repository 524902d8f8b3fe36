//! What an input exports, in the format that `dump` was asked for.

use std::fmt::Write;

use clap::ValueEnum;
use serde_json::json;

use super::export::{abilist, debian, version_script};
use super::json::pretty;
use crate::baseline;
use crate::error::{Error, Result};
use crate::model::{Library, Symbol};
use crate::text::printable;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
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
    let only_one = || match libraries {
        [only] => Ok(*only),
        _ => Err(Error::new("this format describes one library, and the input has several")
            .help("name one with --library")),
    };
    match format {
        Format::Yaml => Ok(baseline::write(libraries.iter().copied())),
        Format::List => Ok(lines(libraries, |library| {
            library.abi.symbols.iter().map(Symbol::spelled).collect()
        })),
        Format::Json => Ok(pretty(
            &json!({"libraries": libraries.iter().map(|l| library_json(l)).collect::<Vec<_>>()}),
        )),
        Format::Debian => libraries.iter().map(|library| debian(library)).collect(),
        Format::Abilist => abilist(only_one()?),
        Format::VersionScript => version_script(only_one()?),
    }
}

pub fn locals(libraries: &[&Library], format: Format) -> String {
    if format != Format::Json {
        return lines(libraries, |library| {
            library.evidence.locals.iter().map(|l| format!("{:8} {}", l.kind, l.name)).collect()
        });
    }
    let with_locals = |library: &&Library| {
        let mut entry = library_json(library);
        entry["locals"] = library
            .evidence
            .locals
            .iter()
            .map(|local| json!({"name": local.name, "kind": local.kind}))
            .collect();
        entry
    };
    pretty(&json!({"libraries": libraries.iter().map(with_locals).collect::<Vec<_>>()}))
}

fn lines(libraries: &[&Library], of_library: impl Fn(&Library) -> Vec<String>) -> String {
    let mut out = String::new();
    for library in libraries {
        if libraries.len() > 1 {
            let _ = writeln!(out, "# {}", printable(library.abi.label()));
        }
        of_library(library).iter().for_each(|line| out.extend([printable(line).trim_end(), "\n"]));
    }
    out
}

fn library_json(library: &Library) -> serde_json::Value {
    let symbol = |symbol: &Symbol| {
        json!({
            "name": symbol.name,
            "node": symbol.node(),
            "default": symbol.default_mark(),
            "kind": symbol.kind,
            "size": symbol.size,
            "binding": symbol.binding,
            "visibility": symbol.visibility,
            "writable": symbol.writable,
            "type": symbol.ty.as_ref().map(|ty| library.abi.types.show(ty)),
            "since": symbol.since,
            "ordinal": symbol.ordinal,
            "forward": symbol.forward,
            "noise": symbol.is_toolchain_artifact(),
        })
    };
    let requirement =
        |r: &crate::model::Requirement| json!({"library": r.library, "versions": r.versions});
    json!({
        "name": library.abi.name,
        "soname": library.abi.soname(),
        "target": library.abi.target.as_ref().map(|target| target.name()),
        "complete": library.abi.incomplete.is_none() && library.abi.patterns.iter().all(|pattern| pattern.local),
        "incomplete_because": library.abi.incomplete,
        "requires": library.abi.requires.as_ref().map(|all| all.iter().map(requirement).collect::<Vec<_>>()),
        "nodes": library.abi.nodes.iter().map(|node| json!({"name": node.name, "parents": node.parents})).collect::<Vec<_>>(),
        "symbols": library.abi.symbols.iter().map(symbol).collect::<Vec<_>>(),
    })
}
