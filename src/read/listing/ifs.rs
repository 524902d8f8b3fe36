//! LLVM interface stubs.

use serde::Deserialize;

use crate::error::Result;
use crate::model::{Abi, Binding, Kind, Library, Naming, Node, Omission, Symbol, Version};
use crate::read::text_cleanup::Output;
use crate::yaml;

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

pub fn is_heading(text: &str) -> bool {
    text.trim_start().starts_with("--- !") && text.contains("ifs-v")
}

pub fn read(output: &Output) -> Result<Library> {
    let document = output.document(is_heading);
    let end = document.find("\n...");
    let heading = document.lines().find(|line| is_heading(line)).unwrap_or_default();
    let stub: Stub =
        yaml::from_str(&document[..end.unwrap_or(document.len())].replacen(heading, "", 1))?;
    let mut library = Library::from(Abi {
        naming: if stub.so_name.is_some() { Naming::Soname } else { Naming::Unknown },
        name: stub.so_name,
        incomplete: end.is_none().then(|| "it lacks the closing `...`".to_owned()),
        omits: vec![Omission::Nodes, Omission::ExactKinds],
        ..Abi::default()
    });
    for entry in stub.symbols.into_iter().filter(|entry| !entry.undefined) {
        let kind = match entry.r#type.as_str() {
            "Func" => Some(Kind::Function),
            "Object" => Some(Kind::Object),
            "TLS" => Some(Kind::Tls),
            _ => None,
        };
        // A marker is kept as an empty object, and only its name gives it away.
        let is_node_name = entry.name.contains('.') || !entry.name.contains(char::is_lowercase);
        if kind == Some(Kind::Object) && entry.size == Some(0) && is_node_name {
            library.abi.nodes.push(Node::new(entry.name));
            continue;
        }
        let mut symbol = Symbol { kind, ..Symbol::new(entry.name, Version::Unknown) };
        symbol.size = entry.size.filter(|_| symbol.is_data());
        symbol.binding = Some(if entry.weak { Binding::Weak } else { Binding::Global });
        library.abi.symbols.push(symbol);
    }
    Ok(library)
}
