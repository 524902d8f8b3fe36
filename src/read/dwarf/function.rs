//! The signatures of functions and function types.

use std::sync::Arc;

use gimli::constants as dw;

use super::entry::Entry;
use super::index::Language;
use super::lower::{Hint, Lowerer};
use crate::model::{Parameter, Signature, Type};

impl<'a> Lowerer<'a> {
    /// The signature of a function or a function type, given with the entries that it completes.
    pub fn function(&mut self, chain: &[Entry<'a>], owner: &str, depth: usize) -> Type {
        // An optimised instance may drop or reorder parameters, and a declaration lacks names.
        let definitions = chain.iter().take_while(|entry| !entry.is_declaration);
        let Some(described) = definitions.last().or(chain.first()) else { return Type::Unknown };
        let (listed, has_ellipsis) = self.parameters(described);
        let mut parameters = Vec::with_capacity(listed.len());
        for (position, entry) in listed.into_iter().enumerate() {
            // Past `this` come the compiler's own parameters of constructors and destructors.
            let language = self.index.traits(entry.die).language;
            if entry.is_artificial && position > 0 && language != Language::Other {
                continue;
            }
            let name = self.units.name(&entry);
            let name = name.as_deref().map(|name| name.split('#').next().unwrap_or_default());
            let name = name.filter(|name| is_identifier(name));
            let name = if entry.is_artificial && position == 0 { Some("this") } else { name };
            let ty = self.type_of(&entry, Hint::new(owner, name), depth);
            parameters.push(Parameter { name: name.map(Box::from), ty });
        }
        let is_prototyped = chain.iter().any(|entry| entry.is_prototyped)
            || self.index.traits(described.die).language != Language::C;
        // The nearest one counts: where the declaration says `auto`, the definition knows.
        let returns = match chain.iter().find(|entry| entry.ty.is_some() || entry.dangling) {
            Some(entry) => self.type_of(entry, Hint::new(owner, Some("return")), depth),
            None => Type::Void,
        };
        let is_function_type = described.tag == dw::DW_TAG_subroutine_type;
        Type::Function(Arc::new(Signature {
            variadic: has_ellipsis && is_prototyped,
            unprototyped: !is_prototyped && is_function_type && parameters.is_empty(),
            convention: chain.iter().find_map(|entry| entry.convention).and_then(convention_name),
            parameters,
            returns,
        }))
    }

    /// The formal parameters with packs spread out, and whether `...` follows them.
    pub fn parameters(&self, function: &Entry<'a>) -> (Vec<Entry<'a>>, bool) {
        let is_parameter = |tag| tag == dw::DW_TAG_formal_parameter;
        let is_listed = |tag| {
            is_parameter(tag)
                || matches!(
                    tag,
                    dw::DW_TAG_GNU_formal_parameter_pack | dw::DW_TAG_unspecified_parameters
                )
        };
        let (mut parameters, mut has_ellipsis) = (Vec::new(), false);
        for child in self.units.children(function, is_listed) {
            match child.tag {
                dw::DW_TAG_unspecified_parameters => has_ellipsis = true,
                dw::DW_TAG_formal_parameter => parameters.push(child),
                _ => parameters.extend(self.units.children(&child, is_parameter)),
            }
        }
        for parameter in parameters.iter_mut().filter(|parameter| parameter.ty.is_none()) {
            if let Some(origin) =
                self.units.chain(parameter.die).into_iter().find(|e| e.ty.is_some())
            {
                *parameter = origin;
            }
        }
        (parameters, has_ellipsis)
    }
}

fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
}

fn convention_name(code: u64) -> Option<String> {
    let known = match code {
        // The standard's own codes all mean the platform's convention.
        0..0x40 => return None,
        0xb1 => "stdcall",
        0xb3 => "fastcall",
        0xb5 => "thiscall",
        0xc0 => "vectorcall",
        0xc1 => "ms_abi",
        0xc2 => "sysv_abi",
        0xc8 => "swift",
        0xc9 => "preserve_most",
        0xca => "preserve_all",
        0xcb => "regcall",
        other => return Some(format!("convention_{other}")),
    };
    Some(known.to_owned())
}
