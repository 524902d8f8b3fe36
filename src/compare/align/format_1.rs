//! Takes from a library what a baseline of format 1 could not say of it, so that the two differ
//! only where the library does.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::model::{Abi, Adjustment, Body, Class, Definition, Parameter, Privacy};
use crate::model::{Optionality, Symbol, Type};

/// `baseline` is the other side.
pub fn reduce(abi: &mut Abi, baseline: &Abi) {
    for symbol in &mut abi.symbols {
        reduce_symbol(symbol);
    }
    let definitions = baseline.types.ids().map(|id| &baseline.types[id]);
    let described =
        definitions.filter(|definition| !matches!(definition.body, Body::Opaque { .. }));
    let described: FxHashSet<&str> = described.map(|definition| &*definition.name).collect();
    for id in abi.types.ids() {
        reduce_definition(&mut abi.types[id], &described);
    }
}

fn reduce_symbol(symbol: &mut Symbol) {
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
            parameter.ty = declared_type(parameter);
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
        Body::Record(_) | Body::Opaque { .. } => {}
    }
}
