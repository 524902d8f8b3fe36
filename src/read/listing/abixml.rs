//! The symbols in the XML that libabigail's abidw(1) writes. Its types are not read.

use roxmltree::{Document, Node as Element};

use super::format::{Reader, Signature};
use crate::error::{Error, Result};
use crate::limits;
use crate::model::{
    Binding, Kind, Library, Naming, NoTypes, Omission, Symbol, Version, Visibility,
};
use crate::read::Context;
use crate::read::text_cleanup::Output;

pub const READER: Reader = Reader { signature: Signature::Heading(is_heading), read };

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let text = output.document(is_heading);
    let text = without_trailing_text(&text);
    check_depth(text)?;
    let document = Document::parse(text).map_err(|error| malformed(text, &error))?;
    let corpora = document.descendants().filter(|element| element.has_tag_name("abi-corpus"));
    corpora.map(read_corpus).collect()
}

/// The start of an `abi-corpus` or an `abi-corpus-group`.
fn is_heading(text: &str) -> bool {
    text.trim_start().starts_with("<abi-corpus")
}

fn without_trailing_text(text: &str) -> &str {
    if let Some(tag_start) = text.rfind("</abi-corpus")
        && let Some(tag_length) = text[tag_start..].find('>')
    {
        return &text[..=tag_start + tag_length];
    }
    text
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

fn malformed(text: &str, error: &roxmltree::Error) -> Error {
    // An error with no position, such as an early end, claims line 1.
    let line = match error.pos().row {
        0 | 1 => text.lines().count(),
        row => row as usize,
    };
    Error::new(format!("the XML is cut or malformed: {error}"))
        .at_line(line)
        .help("run abidw again")
}

fn read_corpus(corpus: Element) -> Result<Library> {
    let mut library = Library::default();
    library.evidence.untyped_because = Some(NoTypes::AbiXml);
    library.abi.omits.push(Omission::EmptyNodes);
    if let Some(soname) = corpus.attribute("soname") {
        library.abi.name = Some(soname.to_owned());
        library.abi.naming = Naming::Soname;
    }
    for element in corpus.descendants() {
        if element.has_tag_name("elf-symbol") && element.attribute("is-defined") != Some("no") {
            library.abi.symbols.push(read_symbol(element)?);
        }
    }
    Ok(library)
}

fn read_symbol(element: Element) -> Result<Symbol> {
    let Some(name) = element.attribute("name") else {
        let line = element.document().text_pos_at(element.range().start).row;
        return Err(Error::new("this <elf-symbol> has no name").at_line(line as usize));
    };
    let version = match element.attribute("version") {
        Some(node) => {
            let is_default = element.attribute("is-default-version") == Some("yes");
            Version::node(node, Some(is_default))
        }
        None => Version::Unversioned,
    };
    let mut symbol = Symbol::new(name, version);
    symbol.kind = match element.attribute("type") {
        Some("func-type") => Some(Kind::Function),
        Some("gnu-ifunc-type") => Some(Kind::Ifunc),
        Some("object-type" | "common-type") => Some(Kind::Object),
        Some("tls-type") => Some(Kind::Tls),
        _ => None,
    };
    if symbol.is_data() {
        symbol.size = element.attribute("size").and_then(|size| size.parse().ok());
    }
    symbol.binding = match element.attribute("binding") {
        Some("weak-binding") => Some(Binding::Weak),
        Some("gnu-unique-binding") => Some(Binding::Unique),
        Some(_) => Some(Binding::Global),
        None => None,
    };
    symbol.visibility = match element.attribute("visibility") {
        Some("protected-visibility") => Some(Visibility::Protected),
        Some(_) => Some(Visibility::Default),
        None => None,
    };
    Ok(symbol)
}
