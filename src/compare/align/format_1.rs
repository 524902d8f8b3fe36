//! Takes from a library what a baseline of format 1 could not say of it, so that the two differ
//! only where the library does.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Abi, Adjustment, Body, Class, Definition, Parameter, Privacy};
use crate::model::{Optionality, Symbol, Type, TypeId};
use crate::target::layout::Layout;

/// `baseline` is the other side.
pub fn reduce(abi: &mut Abi, baseline: &Abi) {
    let descriptors = fortran_descriptors(abi);
    for symbol in &mut abi.symbols {
        reduce_symbol(symbol, &descriptors);
    }
    let described = baseline.types.definitions().filter(|definition| !definition.body.is_opaque());
    let described: FxHashSet<&str> = described.map(|definition| &*definition.name).collect();
    drop_alignments_of_vectors(abi);
    for id in abi.types.ids() {
        reduce_definition(&mut abi.types[id], &described);
        if let Body::Record(record) = &mut abi.types[id].body {
            for member in &mut record.members {
                member.ty = without_descriptor(&member.ty, &descriptors);
            }
        }
    }
}

/// Format 1 took a vector to be aligned to its size on every machine, and so left that much out.
fn drop_alignments_of_vectors(abi: &mut Abi) {
    let layout = Layout::of(abi);
    let mut implied = Vec::new();
    for id in abi.types.ids() {
        let ty = Type::Named(id);
        let Some(align) = abi.types.record(&ty).and_then(|record| record.align) else { continue };
        let leaves = layout.leaves(&ty, 0).unwrap_or_default();
        if leaves.iter().any(|leaf| leaf.is_vector() && (leaf.bits / 8).min(16) >= align) {
            implied.push(id);
        }
    }
    for id in implied {
        if let Body::Record(record) = &mut abi.types[id].body {
            record.align = None;
        }
    }
}

/// With what format 1 has for each: the element of an array of assumed rank, and otherwise `?`.
fn fortran_descriptors(abi: &Abi) -> FxHashMap<TypeId, Type> {
    let mut descriptors = FxHashMap::default();
    for id in abi.types.ids() {
        let Some(shape) = abi.types[id].name.strip_prefix("struct descriptor(") else { continue };
        let data = abi.types.record(&Type::Named(id)).and_then(|record| record.members.first());
        let former = match data.map(|member| &member.ty) {
            Some(Type::Pointer(pointer)) if shape.starts_with("..") => pointer.to.clone(),
            _ => Type::Unknown,
        };
        descriptors.insert(id, former);
    }
    descriptors
}

fn without_descriptor(ty: &Type, descriptors: &FxHashMap<TypeId, Type>) -> Type {
    match ty {
        Type::Named(id) => descriptors.get(id).unwrap_or(ty).clone(),
        _ => ty.clone(),
    }
}

fn reduce_symbol(symbol: &mut Symbol, descriptors: &FxHashMap<TypeId, Type>) {
    symbol.align = None;
    symbol.noreturn = None;
    if symbol.is_shared_state() {
        symbol.optionality = Some(Optionality::ToolchainArtifact);
    }
    if symbol.is_toolchain_artifact() || symbol.described_class().is_some() {
        symbol.ty = None;
    }
    if let Some(Type::Function(signature)) = &mut symbol.ty
        && signature.parameters.iter().any(|parameter| parameter.adjustment.is_some())
    {
        for parameter in &mut Arc::make_mut(signature).parameters {
            parameter.ty = without_descriptor(&declared_type(parameter), descriptors);
        }
    }
}

fn declared_type(parameter: &Parameter) -> Type {
    match (parameter.adjustment, &parameter.ty) {
        (Some(Adjustment::Promoted), _) => Type::built_in("float"),
        (Some(Adjustment::ByReference), Type::Pointer(reference)) => reference.to.clone(),
        (_, ty) => ty.clone(),
    }
}

/// `described` are the types whose insides the baseline has.
fn reduce_definition(definition: &mut Definition, described: &FxHashSet<&str>) {
    definition.is_root = false;
    // Fewer Rust types were taken for handles.
    if definition.privacy == Some(Privacy::RustHandle) && described.contains(&*definition.name) {
        definition.privacy = None;
    }
    match &mut definition.body {
        Body::Enum(body) => body.is_signed = None,
        Body::Scalar { class, size, encoding } => {
            *encoding = None;
            // The compiler's flags were not read.
            if definition.name == "long double" && *size > 8 {
                *class = Class::Extended;
            }
        }
        Body::Record(record) => {
            record.member_align = None;
            record.has_anonymous_union = false;
        }
        Body::Opaque { .. } => {}
    }
}
