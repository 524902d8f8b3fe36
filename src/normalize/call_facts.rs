//! Drops the facts that matter only to calls, wherever no call depends on them. Most baselines then
//! have none, and stay the same under any flags.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::model::{Abi, Body, CallFlags, Convention, Record, Signature, Type, TypeId};
use crate::model::{Moved, Uses, VectorRegisters};
use crate::target::calling::{self, Usage};
use crate::target::layout::{Layout, Leaf};

pub fn drop_what_no_call_depends_on(abi: &mut Abi) {
    let passed = Uses::of(abi).passed();
    drop_signs(abi, &passed);
    drop_record_facts(abi, &abi.with_parts(passed));
    drop_flags(abi);
}

/// Keeps the sign of an enum only where its values do not imply it, and a bit-field or the
/// extension of an argument depends on it.
fn drop_signs(abi: &mut Abi, passed: &FxHashSet<TypeId>) {
    let machine = Layout::of(abi).target.convention();
    let mut in_bit_fields = FxHashSet::default();
    for id in abi.reached_types() {
        let Body::Record(record) = abi.types[id].public_body() else { continue };
        for member in record.members.iter().filter(|member| member.width.is_some()) {
            if let Type::Named(id) = member.ty {
                in_bit_fields.insert(id);
            }
        }
    }
    for id in abi.types.ids() {
        let Body::Enum(body) = &mut abi.types[id].body else { continue };
        let matters = in_bit_fields.contains(&id)
            || (passed.contains(&id) && sign_matters(machine, body.size));
        if !matters || body.is_signed == Some(body.has_negative_value()) {
            body.is_signed = None;
        }
    }
}

fn sign_matters(machine: Convention, size: u64) -> bool {
    machine == Convention::Unknown
        || calling::extension(machine, size, true, Usage::Argument)
            != calling::extension(machine, size, false, Usage::Argument)
}

fn drop_record_facts(abi: &mut Abi, passed: &FxHashSet<TypeId>) {
    let layout = Layout::of(abi);
    let mut with_alignment = FxHashSet::default();
    let mut with_union = FxHashSet::default();
    for id in abi.types.ids() {
        let Body::Record(record) = &abi.types[id].body else { continue };
        let is_passed = passed.contains(&id) && !record.by_reference;
        if member_alignment_matters(&layout, record, is_passed) {
            with_alignment.insert(id);
        }
        if is_passed && anonymous_union_matters(&layout, record) {
            with_union.insert(id);
        }
    }
    for id in abi.types.ids() {
        let Body::Record(record) = &mut abi.types[id].body else { continue };
        record.has_anonymous_union &= with_union.contains(&id);
        if !with_alignment.contains(&id) {
            record.member_align = None;
        }
    }
}

/// Only Arm's standards tell the alignment of the members from that of the whole. Elsewhere it
/// counts if it is an atomic's, which compilers do not add to that of the record.
fn member_alignment_matters(layout: &Layout, record: &Record, is_passed: bool) -> bool {
    if record.member_align.is_none() {
        return false;
    }
    let is_told_apart = matches!(
        layout.target.convention(),
        Convention::Aapcs32 | Convention::Aapcs64 | Convention::Unknown
    );
    record.member_align > Some(layout.natural_alignment(record))
        && ((is_passed && is_told_apart) || record.member_align > record.align)
}

/// A union keeps a struct of one or two members out of the floating-point registers of two
/// machines.
fn anonymous_union_matters(layout: &Layout, record: &Record) -> bool {
    match (layout.target.convention(), &record.members[..]) {
        (Convention::Unknown, _) | (Convention::RiscV64 | Convention::S390x, [_]) => true,
        (Convention::RiscV64, [first, second]) => first.bit_offset != second.bit_offset,
        _ => false,
    }
}

fn drop_flags(abi: &mut Abi) {
    let layout = Layout::of(abi);
    let mut symbols = Vec::new();
    for (index, symbol) in abi.symbols.iter().enumerate() {
        if let Some(ty) = symbol.ty.as_ref().filter(|ty| has_flags(ty)) {
            symbols.push((index, with_needed_flags(&layout, ty)));
        }
    }
    let mut records = Vec::new();
    for id in abi.types.ids() {
        if let Body::Record(record) = &abi.types[id].body
            && record.parts().any(has_flags)
        {
            let mut record = record.clone();
            let members = record.members.iter_mut().map(|member| &mut member.ty);
            for ty in members.chain(record.virtuals.iter_mut().flat_map(|method| &mut method.ty)) {
                *ty = with_needed_flags(&layout, ty);
            }
            records.push((id, record));
        }
    }
    let callbacks: Vec<Type> =
        abi.callbacks().map(|found| with_needed_flags(&layout, &found.ty)).collect();

    for (callback, ty) in abi.api.iter_mut().flat_map(|api| &mut api.callbacks).zip(callbacks) {
        callback.ty = ty;
    }
    for (index, ty) in symbols {
        abi.symbols[index].ty = Some(ty);
    }
    for (id, record) in records {
        abi.types[id].body = Body::Record(record);
    }
}

fn has_flags(ty: &Type) -> bool {
    match ty {
        Type::Void | Type::Unknown | Type::Scalar(_) | Type::Named(_) => false,
        Type::Pointer(pointer) => has_flags(&pointer.to),
        Type::Array(array) => has_flags(&array.element),
        Type::MemberPointer(parts) => has_flags(&parts.1),
        Type::Function(signature) => {
            signature.flags != CallFlags::default() || signature.values().any(has_flags)
        }
    }
}

fn with_needed_flags(layout: &Layout, ty: &Type) -> Type {
    let mut ty = ty.clone();
    if !has_flags(&ty) {
        return ty;
    }
    match &mut ty {
        Type::Void | Type::Unknown | Type::Scalar(_) | Type::Named(_) => {}
        Type::Pointer(pointer) => {
            Arc::make_mut(pointer).to = with_needed_flags(layout, &pointer.to)
        }
        Type::Array(array) => {
            Arc::make_mut(array).element = with_needed_flags(layout, &array.element);
        }
        Type::MemberPointer(parts) => Arc::make_mut(parts).1 = with_needed_flags(layout, &parts.1),
        Type::Function(signature) => {
            let signature = Arc::make_mut(signature);
            signature.flags = needed_flags(layout, signature);
            signature.returns = with_needed_flags(layout, &signature.returns);
            for parameter in &mut signature.parameters {
                parameter.ty = with_needed_flags(layout, &parameter.ty);
            }
        }
    }
    ty
}

/// The least flags under which every value of the signature is where its own put it.
fn needed_flags(layout: &Layout, signature: &Signature) -> CallFlags {
    let mut flags = signature.flags;
    flags.convention.take_if(|flag| !signature.values().any(|ty| may_move(layout, flag.moves, ty)));
    if !sign_matters(layout.target.convention(), 1) {
        flags.signed_char = None;
    }
    if are_placed_alike(layout, signature, flags, CallFlags { struct_results: None, ..flags }) {
        flags.struct_results = None;
    }
    let (actual, narrower): (VectorRegisters, &[u8]) = match flags.vector_registers {
        VectorRegisters::Usual => return flags,
        VectorRegisters::Unrecorded => (VectorRegisters::UpTo(64), &[]),
        stated @ VectorRegisters::UpTo(_) => (stated, &[8, 16, 32]),
    };
    let actual = CallFlags { vector_registers: actual, ..flags };
    let narrower = narrower.iter().map(|&bytes| VectorRegisters::UpTo(bytes));
    for vector_registers in [VectorRegisters::Usual].into_iter().chain(narrower) {
        let candidate = CallFlags { vector_registers, ..flags };
        if are_placed_alike(layout, signature, actual, candidate) {
            return candidate;
        }
    }
    flags
}

fn may_move(layout: &Layout, moved: Moved, ty: &Type) -> bool {
    let leaves = layout.leaves(ty, 0).unwrap_or_default();
    let has_vector = leaves.iter().any(Leaf::is_vector);
    match moved {
        Moved::All => true,
        Moved::FloatsAndVectors => {
            let mut classes = leaves.iter().filter_map(|leaf| layout.class(leaf.ty));
            has_vector || classes.any(|class| !class.is_integer())
        }
        Moved::Vectors => has_vector,
        Moved::Structs => layout.types.record(ty).is_some(),
    }
}

fn are_placed_alike(layout: &Layout, signature: &Signature, a: CallFlags, b: CallFlags) -> bool {
    if a == b {
        return true;
    }
    if let Ok(call) = calling::place(layout, signature, a) {
        return calling::place(layout, signature, b) == Ok(call);
    }
    // What is not known of one value says nothing of the others.
    let usages = [Usage::ReturnValue].into_iter().chain(std::iter::repeat(Usage::Argument));
    signature.values().zip(usages).all(|(ty, usage)| {
        calling::place_alone(layout, ty, usage, a) == calling::place_alone(layout, ty, usage, b)
    })
}
