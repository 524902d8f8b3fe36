//! The signatures of functions (3.3) and of function types (5.10).

use std::sync::Arc;

use gimli::{DwTag, constants as dw};

use super::base_type::unusual_char_sign;
use super::entry::Entry;
use super::fortran;
use super::index::Index;
use super::unit_traits::Language;
use crate::model::{Adjustment, CallFlags, Convention, Parameter, Signature, Type, Written};
use crate::read::built_in;

/// The signature of a function or a function type, given with the entries that it completes.
///
/// `type_of` lowers the `DW_AT_type` of an entry, given the name of that part of the signature.
pub fn lower<'a>(
    index: &Index<'a>,
    chain: &[Entry<'a>],
    machine: Convention,
    mut type_of: impl FnMut(&Entry<'a>, Option<&str>) -> (Type, Written),
) -> Type {
    // An optimised instance may drop or reorder parameters, and a declaration lacks names.
    let definitions = chain.iter().take_while(|entry| !entry.is_declaration);
    let Some(function) = definitions.last().or(chain.first()) else { return Type::Unknown };

    let language = index.language(function.die);
    // Only C has functions without a prototype, so other languages leave the attribute out.
    let is_prototyped = chain.iter().any(|entry| entry.is_prototyped) || language != Language::C;
    let is_function_type = function.tag == dw::DW_TAG_subroutine_type;
    // A function type has no locations, and so does not tell.
    let mut fortran_ways = None;
    if language == Language::Fortran && !is_function_type {
        fortran_ways = Some(fortran::ways_of_passing(index.units, &chain[0]));
    }

    let listed = ParameterList::of(function);
    let mut signed_char = None;
    let mut parameters = Vec::with_capacity(listed.entries.len());
    for (position, entry) in listed.entries.iter().enumerate() {
        // Past `this` come the compiler's own parameters of constructors and destructors.
        if entry.is_artificial && position > 0 && language.is_like_c() {
            continue;
        }
        let is_this = entry.is_artificial && position == 0 && language != Language::Fortran;
        let name = if is_this { Some("this".into()) } else { parameter_name(entry) };
        let (ty, written) = type_of(entry, name.as_deref());
        signed_char = signed_char.or(unusual_char_sign(entry, &ty, machine));
        let mut parameter = Parameter { name, ty, written, adjustment: None };
        if let Some(ways) = &fortran_ways {
            fortran::adjust(&mut parameter, ways.get(&entry.die).copied());
        } else if !is_prototyped {
            promote(&mut parameter);
        }
        parameters.push(parameter);
    }
    // The nearest one counts: where the declaration says `auto`, the definition knows.
    let (returns, written_result) =
        match chain.iter().find(|entry| entry.ty.is_some() || entry.has_dangling_type) {
            Some(entry) => {
                let (ty, written) = type_of(entry, Some("return"));
                signed_char = signed_char.or(unusual_char_sign(entry, &ty, machine));
                (ty, written)
            }
            None => (Type::Void, Written::default()),
        };

    let mut flags = index.traits(function.die).switches.call_flags(machine);
    flags.signed_char = signed_char;
    let has_aggregate =
        is_aggregate(&returns) || parameters.iter().any(|found| is_aggregate(&found.ty));
    // This spares `normalize` a look at nearly every signature.
    if !has_aggregate {
        let CallFlags { signed_char, convention, .. } = flags;
        flags = CallFlags { signed_char, convention, ..CallFlags::default() };
    }

    Type::Function(Arc::new(Signature {
        flags,
        variadic: listed.has_ellipsis && is_prototyped,
        unprototyped: !is_prototyped && is_function_type && parameters.is_empty(),
        convention: chain.iter().find_map(|entry| entry.convention).and_then(convention_name),
        parameters,
        returns,
        written_result,
    }))
}

/// Or a vector, or another type with a definition.
fn is_aggregate(ty: &Type) -> bool {
    matches!(ty, Type::Named(_) | Type::Array(_))
}

/// The default argument promotions (C11 6.5.2.2). A narrow integer is in the same place either way.
fn promote(parameter: &mut Parameter) {
    if matches!(parameter.ty, Type::Scalar(scalar) if scalar.name == "float") {
        parameter.ty = Type::built_in("double");
        parameter.adjustment = Some(Adjustment::Promoted);
    }
}

/// The formal parameters of a function, with packs spread out.
pub struct ParameterList<'a> {
    pub entries: Vec<Entry<'a>>,
    /// `...` follows them, or the function has no prototype.
    has_ellipsis: bool,
}

impl<'a> ParameterList<'a> {
    pub fn of(function: &Entry<'a>) -> Self {
        const PARAMETER: DwTag = dw::DW_TAG_formal_parameter;
        const PACK: DwTag = dw::DW_TAG_GNU_formal_parameter_pack;
        const ELLIPSIS: DwTag = dw::DW_TAG_unspecified_parameters;

        let mut entries = Vec::new();
        let mut has_ellipsis = false;
        for child in function.children(&[PARAMETER, PACK, ELLIPSIS]) {
            match child.tag {
                ELLIPSIS => has_ellipsis = true,
                PACK => entries.extend(child.children(&[PARAMETER])),
                _ => entries.push(child),
            }
        }
        // The parameter of a concrete instance leaves its type to that of the abstract one.
        for entry in entries.iter_mut().filter(|entry| entry.ty.is_none()) {
            let chain = entry.clone().into_chain();
            if let Some(origin) = chain.into_iter().find(|origin| origin.ty.is_some()) {
                *entry = origin;
            }
        }
        Self { entries, has_ellipsis }
    }
}

fn parameter_name(parameter: &Entry) -> Option<Box<str>> {
    built_in::parameter_name(&parameter.name()?).map(Box::from)
}

/// The name for a `DW_AT_calling_convention`. The vendor codes are those that LLVM writes.
fn convention_name(code: u64) -> Option<String> {
    let known = match code {
        // The standard's own codes, below `DW_CC_lo_user`, all mean the platform's convention.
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
