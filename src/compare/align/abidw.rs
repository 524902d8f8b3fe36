//! What libabigail's XML leaves out is unknown, and so no change. Each such fact is taken from the
//! other side where the XML allows it, or else dropped from both.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{
    Abi, Adjustment, Body, CallFlags, Definition, Enum, Member, Omission, Privacy, Record,
    Signature, Symbol, Target, Type, TypeId, Types,
};
use crate::names::mangling::is_mangled;
use crate::target::layout::Layout;

/// At least one of the two comes from abidw.
pub fn align(old: &mut Abi, new: &mut Abi) {
    if old.omits.contains(&Omission::AbidwDetails) {
        complete(old, new);
    }
    if new.omits.contains(&Omission::AbidwDetails) {
        complete(new, old);
    }
    drop_details(old);
    drop_details(new);
}

fn complete(from_xml: &mut Abi, other: &mut Abi) {
    if from_xml.target.is_none() {
        from_xml.target.clone_from(&other.target);
    }
    for symbol in &mut from_xml.symbols {
        if let Some(namesake) = other.symbol(symbol.key()) {
            complete_symbol(symbol, &from_xml.types, namesake, &other.types);
        }
    }
    let has_locations = !from_xml.omits.contains(&Omission::Locations);
    let pairs = namesakes(from_xml, other);
    for &(own, others) in &pairs {
        complete_definition(&mut from_xml.types[own], &mut other.types[others], has_locations);
    }

    let layout = Layout::of(from_xml);
    for (own, others) in pairs {
        if let (Body::Record(own), Body::Record(others)) =
            (&from_xml.types[own].body, &mut other.types[others].body)
        {
            drop_unlisted_members(others, own, &layout);
        }
    }
}

/// The types that have one name on both sides.
fn namesakes(from_xml: &Abi, other: &Abi) -> Vec<(TypeId, TypeId)> {
    // Of several with one name, those that count come last and win.
    let ids = other.types.ids().chain(other.reached_types());
    let by_name: FxHashMap<&str, TypeId> = ids.map(|id| (&*other.types[id].name, id)).collect();
    let mut pairs = Vec::new();
    for id in from_xml.reached_types() {
        pairs.extend(by_name.get(&*from_xml.types[id].name).map(|&namesake| (id, namesake)));
    }
    pairs
}

fn complete_symbol(from_xml: &mut Symbol, types: &Types, other: &Symbol, other_types: &Types) {
    if !is_mangled(&from_xml.name) {
        return;
    }
    // Only relocations tell whether it is the copy of an inline function.
    if from_xml.is_weak() && other.is_weak() {
        from_xml.optionality = other.optionality;
    }
    // One mangled name has one list of parameters. abidw leaves out those of a kind that it does
    // not know, and may give a function the type of another with the same code.
    if let (Some(Type::Function(own)), Some(Type::Function(others))) = (&from_xml.ty, &other.ty)
        && (!have_same_parameters((own, types), (others, other_types))
            || others.values().any(|ty| matches!(ty, Type::MemberPointer(_))))
    {
        from_xml.ty = None;
    }
}

fn have_same_parameters(own: (&Signature, &Types), other: (&Signature, &Types)) -> bool {
    // The name does not tell whether a member function is static.
    let skips_this = has_this(own.0) != has_this(other.0);
    let [own, other] = [own, other].map(|(signature, types)| {
        let parameters =
            signature.parameters.iter().skip(usize::from(skips_this && has_this(signature)));
        Vec::from_iter(parameters.map(|parameter| types.show_bare(&parameter.ty)))
    });
    own == other
}

fn has_this(signature: &Signature) -> bool {
    signature.parameters.first().is_some_and(|first| first.name.as_deref() == Some("this"))
}

fn complete_definition(from_xml: &mut Definition, other: &mut Definition, has_locations: bool) {
    if from_xml.privacy.is_none() && (!has_locations || other.privacy == Some(Privacy::Libc)) {
        from_xml.privacy = other.privacy;
    }
    // A standard class is open only if it is trivial for calls.
    if from_xml.is_closed != other.is_closed {
        for definition in [&mut *from_xml, &mut *other] {
            definition.body = Body::Opaque { holds: definition.holds().to_vec() };
            definition.is_closed = true;
        }
    }
    match (&mut from_xml.body, &other.body) {
        (Body::Record(own), Body::Record(others)) => complete_record(own, others),
        (Body::Enum(own), Body::Enum(others)) => complete_signs(own, others),
        (Body::Scalar { size, .. }, Body::Scalar { size: other_size, .. })
            if size == other_size =>
        {
            from_xml.body = other.body.clone();
        }
        _ => {}
    }
}

fn complete_record(from_xml: &mut Record, other: &Record) {
    from_xml.by_reference = other.by_reference;
    from_xml.tail_reused |= other.tail_reused;

    let by_name: FxHashMap<&str, &Member> =
        other.members.iter().map(|member| (&*member.name, member)).collect();
    for member in &mut from_xml.members {
        if let Some(width) = by_name.get(&*member.name).and_then(|namesake| namesake.width)
            && member.width.is_none_or(|most| width <= most)
        {
            member.width = Some(width);
        }
    }
    // Version 3 leaves out an inline destructor, whose two slots then go unused.
    let last_slot = from_xml.virtuals.iter().filter_map(|method| method.slot).max();
    let has_all_slots = last_slot.is_some_and(|last| last < from_xml.virtuals.len() as u64);
    if !has_all_slots && from_xml.virtuals.iter().all(|method| method.slot.is_some()) {
        from_xml
            .virtuals
            .extend(other.virtuals.iter().find(|method| method.slot.is_none()).cloned());
    }
    // Version 3 writes the type in a conversion operator without its blanks.
    let operators = other.virtuals.iter().filter(|method| method.name.starts_with("operator "));
    let by_slot: FxHashMap<_, _> = operators.map(|method| (method.slot, &method.name)).collect();
    for method in from_xml.virtuals.iter_mut().filter(|method| method.name.starts_with("operator"))
    {
        if let Some(&name) = by_slot.get(&method.slot) {
            method.name.clone_from(name);
        }
    }
}

/// The XML has each value as a signed number.
fn complete_signs(from_xml: &mut Enum, other: &Enum) {
    let modulus = 1i128 << (8 * other.size.clamp(1, 8));
    let by_name: FxHashMap<&str, i128> =
        other.enumerators.iter().map(|found| (&*found.name, found.value)).collect();
    for enumerator in &mut from_xml.enumerators {
        if let Some(&value) = by_name.get(&*enumerator.name)
            && value.rem_euclid(modulus) == enumerator.value.rem_euclid(modulus)
        {
            enumerator.value = value;
        }
    }
}

/// abidw leaves out a member whose type it does not know, as an atomic's. That shows as a hole.
fn drop_unlisted_members(other: &mut Record, from_xml: &Record, layout: &Layout) {
    let listed: FxHashSet<&str> = from_xml.members.iter().map(|member| &*member.name).collect();
    if other.members.iter().all(|member| listed.contains(&*member.name)) {
        return;
    }
    let is_union = other.members.iter().all(|member| member.bit_offset == 0);
    let holes = unexplained_holes(from_xml, layout);
    other.members.retain(|member| {
        let first_later = holes.partition_point(|hole| hole.end <= member.bit_offset);
        // An alternative of a union starts with the others.
        let is_in_hole = holes.get(first_later).is_some_and(|hole| {
            hole.start <= member.bit_offset || (member.bit_offset == 0 && is_union)
        });
        listed.contains(&*member.name) || !is_in_hole
    });
}

/// The bits that no member has, and that are more than the padding before the next. In order.
fn unexplained_holes(record: &Record, layout: &Layout) -> Vec<Range<u64>> {
    let bases = Record { bases: record.bases.clone(), ..Record::default() };
    let mut end = layout.data_end(&bases);
    let mut holes = Vec::new();
    for member in &record.members {
        if member.bit_offset.saturating_sub(end) / 8 >= layout.alignment_of(&member.ty) {
            holes.push(end..member.bit_offset);
        }
        // One of unknown size may reach anywhere.
        let Some(bits) = layout.member_bits(member) else { return holes };
        end = end.max(member.bit_offset.saturating_add(bits));
    }
    let record_end = record.size.saturating_mul(8);
    if record_end.saturating_sub(end) / 8 >= layout.natural_alignment(record) {
        holes.push(end..record_end);
    }
    holes
}

fn drop_details(abi: &mut Abi) {
    let pointer_size = abi.target.as_ref().map_or(8, Target::pointer_size);
    for symbol in &mut abi.symbols {
        (symbol.align, symbol.noreturn) = (None, None);
        if let Some(ty) = &mut symbol.ty {
            drop_from_type(ty);
        }
    }
    for id in abi.types.ids() {
        match &mut abi.types[id].body {
            Body::Enum(body) => body.is_signed = None,
            Body::Record(record) => drop_from_record(record, pointer_size),
            Body::Opaque { .. } | Body::Scalar { .. } => {}
        }
    }
}

fn drop_from_record(record: &mut Record, pointer_size: u64) {
    // Of the C library's storage, nothing else tells the alignment.
    if !record.is_libc_storage {
        let has_vtable_pointer =
            !record.virtuals.is_empty() || record.bases.iter().any(|base| base.offset.is_none());
        record.align = if has_vtable_pointer { Some(pointer_size) } else { None };
    }
    record.member_align = None;
    record.has_anonymous_union = false;
    // Pointers to members are only in newer files.
    record
        .members
        .retain(|member| member.name != "_vptr" && !matches!(member.ty, Type::MemberPointer(_)));
    for member in &mut record.members {
        drop_from_type(&mut member.ty);
    }
    for ty in record.virtuals.iter_mut().flat_map(|method| &mut method.ty) {
        drop_from_type(ty);
    }
}

fn drop_from_type(ty: &mut Type) {
    match ty {
        Type::Void | Type::Unknown | Type::Scalar(_) | Type::Named(_) => {}
        Type::Pointer(pointer) => {
            let pointer = Arc::make_mut(pointer);
            // `const void` is written as `void`.
            pointer.to_const &= pointer.to != Type::Void;
            drop_from_type(&mut pointer.to);
        }
        Type::Array(array) => {
            let array = Arc::make_mut(array);
            array.vector = false;
            drop_from_type(&mut array.element);
        }
        Type::MemberPointer(parts) => drop_from_type(&mut Arc::make_mut(parts).1),
        Type::Function(signature) => drop_from_signature(Arc::make_mut(signature)),
    }
}

fn drop_from_signature(signature: &mut Signature) {
    signature.convention = None;
    signature.flags = CallFlags::default();
    if signature.variadic && signature.parameters.is_empty() {
        (signature.variadic, signature.unprototyped) = (false, true);
    }
    for parameter in &mut signature.parameters {
        if parameter.adjustment == Some(Adjustment::Promoted) {
            parameter.ty = Type::built_in("float");
        }
    }
    let parameters = signature.parameters.iter_mut().map(|parameter| &mut parameter.ty);
    // An array that is passed by value is known to be a vector.
    for value in parameters.chain([&mut signature.returns]) {
        if !matches!(value, Type::Array(_)) {
            drop_from_type(value);
        }
    }
}
