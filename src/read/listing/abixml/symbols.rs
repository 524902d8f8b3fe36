//! An `elf-symbol`.

use super::element::{Cause, Element};
use crate::model::{Binding, Kind, Symbol, Version, Visibility};

pub fn read(element: &Element) -> Result<Symbol, Cause> {
    let version = match element.text("version") {
        Some(node) if !node.is_empty() => {
            Version::node(node, Some(element.is("is-default-version")))
        }
        _ => Version::Unversioned,
    };
    let mut symbol = Symbol::new(element.required("name")?, version);
    symbol.kind = match element.text("type") {
        Some("func-type") => Some(Kind::Function),
        Some("gnu-ifunc-type") => Some(Kind::Ifunc),
        Some("object-type" | "common-type") => Some(Kind::Object),
        Some("tls-type") => Some(Kind::Tls),
        _ => None,
    };
    if symbol.is_data() {
        symbol.size = element.number("size")?;
    }
    symbol.binding = match element.text("binding") {
        Some("weak-binding") => Some(Binding::Weak),
        Some("gnu-unique-binding") => Some(Binding::Unique),
        Some(_) => Some(Binding::Global),
        None => None,
    };
    symbol.visibility = match element.text("visibility") {
        Some("protected-visibility") => Some(Visibility::Protected),
        Some(_) => Some(Visibility::Default),
        None => None,
    };
    Ok(symbol)
}
