//! The symbols in libabigail's XML. Its types are not read.

use crate::error::{Error, Result};
use crate::limits;
use crate::model::{
    Abi, Binding, Evidence, Kind, Library, Naming, NoTypes, Omission, Symbol, Version, Visibility,
};
use crate::read::text_cleanup::Output;

pub fn is_heading(text: &str) -> bool {
    text.trim_start().starts_with("<abi-corpus")
}

pub fn read(output: &Output) -> Result<Vec<Library>> {
    let mut text = output.document(is_heading);
    if let Some(end) = text.rfind("</abi-corpus").and_then(|at| Some(at + text[at..].find('>')?)) {
        text.truncate(end + 1);
    }
    check_depth(&text)?;
    let document = roxmltree::Document::parse(&text).map_err(|error| {
        let line =
            if error.pos().row > 1 { error.pos().row as usize } else { text.lines().count() };
        Error::new(format!("the XML is cut or malformed: {error}"))
            .at_line(line)
            .help("run abidw again")
    })?;
    let corpora = document.descendants().filter(|node| node.has_tag_name("abi-corpus"));
    corpora.map(library).collect()
}

/// The parser recurses into elements, so their depth is bounded first.
fn check_depth(text: &str) -> Result<()> {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.trim_end().ends_with("/>") && !tag.starts_with(['!', '?']) {
            depth += 1;
        }
        if depth > limits::TYPE_DEPTH {
            return Err(limits::exceeded("the nesting of its elements", limits::TYPE_DEPTH));
        }
    }
    Ok(())
}

fn library(corpus: roxmltree::Node) -> Result<Library> {
    let soname = corpus.attribute("soname");
    let elements = corpus.descendants().filter(|node| node.has_tag_name("elf-symbol"));
    let defined = elements.filter(|element| element.attribute("is-defined") != Some("no"));
    Ok(Library {
        abi: Abi {
            name: soname.map(str::to_owned),
            naming: if soname.is_some() { Naming::Soname } else { Naming::Unknown },
            symbols: defined.map(symbol).collect::<Result<_>>()?,
            omits: vec![Omission::EmptyNodes],
            ..Abi::default()
        },
        evidence: Evidence { untyped_because: Some(NoTypes::AbiXml), ..Evidence::default() },
        ..Library::default()
    })
}

fn symbol(element: roxmltree::Node) -> Result<Symbol> {
    let get = |name| element.attribute(name);
    let name = get("name").ok_or_else(|| {
        let line = element.document().text_pos_at(element.range().start).row;
        Error::new("this <elf-symbol> has no name").at_line(line as usize)
    })?;
    let version = get("version").map_or(Version::Unversioned, |node| {
        Version::node(node, Some(get("is-default-version") == Some("yes")))
    });
    let mut symbol = Symbol::new(name, version);
    symbol.kind = get("type").and_then(|kind| match kind {
        "func-type" => Some(Kind::Function),
        "gnu-ifunc-type" => Some(Kind::Ifunc),
        "object-type" | "common-type" => Some(Kind::Object),
        "tls-type" => Some(Kind::Tls),
        _ => None,
    });
    symbol.size = get("size").and_then(|size| size.parse().ok()).filter(|_| symbol.is_data());
    symbol.binding = get("binding").map(|binding| match binding {
        "weak-binding" => Binding::Weak,
        "gnu-unique-binding" => Binding::Unique,
        _ => Binding::Global,
    });
    symbol.visibility = get("visibility").map(|visibility| match visibility {
        "protected-visibility" => Visibility::Protected,
        _ => Visibility::Default,
    });
    Ok(symbol)
}
