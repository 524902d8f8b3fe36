//! LLVM's interface stubs, the YAML that llvm-ifs(1) writes.

use serde::Deserialize;

use super::format::{Reader, Signature};
use crate::error::Result;
use crate::heuristics::node_markers;
use crate::model::{Abi, Binding, Kind, Library, Naming, Node, Omission, Symbol, Version};
use crate::read::Context;
use crate::read::text_cleanup::Output;
use crate::yaml;

pub const READER: Reader = Reader { signature: Signature::Heading(is_heading), read };

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Stub {
    so_name: Option<String>,
    symbols: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Entry {
    name: String,
    r#type: String,
    size: Option<u64>,
    #[serde(default)]
    undefined: bool,
    #[serde(default)]
    weak: bool,
}

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let mut abi = Abi { omits: vec![Omission::Nodes, Omission::ExactKinds], ..Abi::default() };
    let mut document = output.document(is_heading);
    match document.find("\n...") {
        Some(end) => document.truncate(end),
        None => abi.incomplete = Some("it lacks the closing `...`".to_owned()),
    }
    // The heading has a tag that means nothing to the YAML reader.
    let heading = document.lines().find(|line| is_heading(line)).unwrap_or_default();
    let stub: Stub = yaml::from_str(&document.replacen(heading, "", 1))?;

    if stub.so_name.is_some() {
        abi.name = stub.so_name;
        abi.naming = Naming::Soname;
    }
    for entry in stub.symbols.into_iter().filter(|entry| !entry.undefined) {
        let symbol = symbol_of(entry);
        if node_markers::is_node_marker(&symbol) {
            abi.nodes.push(Node::new(symbol.name));
        } else {
            abi.symbols.push(symbol);
        }
    }
    Ok(vec![abi.into()])
}

/// `--- !ifs-v1`, or one of its experimental forerunners.
fn is_heading(text: &str) -> bool {
    text.trim_start().starts_with("--- !") && text.contains("ifs-v")
}

fn symbol_of(entry: Entry) -> Symbol {
    let mut symbol = Symbol::new(entry.name, Version::Unknown);
    symbol.kind = match entry.r#type.as_str() {
        "Func" => Some(Kind::Function),
        "Object" => Some(Kind::Object),
        "TLS" => Some(Kind::Tls),
        _ => None,
    };
    if symbol.is_data() {
        symbol.size = entry.size;
    }
    symbol.binding = Some(if entry.weak { Binding::Weak } else { Binding::Global });
    symbol
}
