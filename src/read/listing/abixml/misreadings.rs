//! Where the XML contradicts itself. abidw takes C++ types and typedefs of one name for the same,
//! although a library that serves two ABIs has them twice. What it mixed up is unknown.

use super::document::{Document, NamedType};
use crate::model::{Signature, TypeKeyword, Types};
use crate::names::demangle::demangle;
use crate::names::mangling;

/// Whether a struct has two anonymous aggregates in one place, one from each definition.
pub fn has_two_layouts(document: &Document, record: &NamedType) -> bool {
    let anonymous = record.members.iter().filter(|member| member.name.is_empty());
    let sized = anonymous.filter(|member| document.size_in_bits(member.ty) > 0);
    let offsets: Vec<u64> = sized.map(|member| member.bit_offset).collect();
    record.keyword == TypeKeyword::Struct && !offsets.is_sorted_by(|a, b| a < b)
}

/// Whether one line of a class's source has become two different functions.
pub fn has_two_definitions(class: &NamedType) -> bool {
    let first_line = class.head.location.as_ref().map(|location| location.line);
    let mut methods = Vec::from_iter(&class.methods);
    // A class that is written on one line may have overloads there.
    methods.retain(|method| Some(method.line) != first_line);
    methods.sort();
    methods.windows(2).any(|pair| {
        (pair[0].line, &pair[0].name) == (pair[1].line, &pair[1].name)
            && !pair[0].name.contains('<')
            && without_variant(&pair[0].mangled) != without_variant(&pair[1].mangled)
    })
}

/// The same for all variants of a constructor or destructor. `None` for instances of templates.
fn without_variant(mangled: &str) -> Option<String> {
    let parts = mangling::parts_of(mangled).filter(|parts| !parts.is_template)?;
    Some(parts.variant_at.map_or(mangled.to_owned(), |at| mangling::with_variant(mangled, at, '_')))
}

/// Whether a parameter is an instance of a template that the mangled name does not have.
pub fn contradicts_name(signature: &Signature, mangled: &str, types: &Types) -> bool {
    let mut templates = Vec::new();
    for parameter in signature.parameters.iter().skip(1) {
        parameter.ty.for_each_named(true, &mut |id, _| {
            templates.extend(types[id].bare_name().split_once('<').map(|(template, _)| template));
        });
    }
    !templates.is_empty()
        && demangle(mangled).is_some_and(|name| templates.iter().any(|part| !name.contains(part)))
}
