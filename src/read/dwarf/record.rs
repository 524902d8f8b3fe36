//! The bodies of structs, classes, unions and enums.

use gimli::constants as dw;

use super::entry::{Entry, is_record};
use super::index::Language;
use super::lower::{Hint, Lowerer};
use crate::limits;
use crate::model::{Base, Body, Enum, Enumerator, Member, Record, Type, TypeId, Types, Virtual};
use crate::target::layout::Layout;

/// What a class's constructors, destructor and assignments say about how it is passed.
#[derive(Default)]
struct Specials {
    any_declared: bool,
    any_user_provided: bool,
    usable_copies: usize,
    deleted_copies: usize,
    has_move_assignment: bool,
}

impl<'a> Lowerer<'a> {
    pub fn lower_body(&mut self, id: TypeId, entry: &Entry<'a>) {
        self.types[id].body = if entry.tag == dw::DW_TAG_enumeration_type {
            Body::Enum(self.enumeration(entry))
        } else {
            Body::Record(self.record(id, entry))
        };
    }

    fn enumeration(&self, entry: &Entry<'a>) -> Enum {
        let underlying = self.units.peeled(entry.ty);
        let size = entry.byte_size.or(underlying.as_ref().and_then(|u| u.byte_size)).unwrap_or(4);
        let listed = self.units.children(entry, |tag| tag == dw::DW_TAG_enumerator);
        let signed = [dw::DW_ATE_signed, dw::DW_ATE_signed_char].map(|code| u64::from(code.0));
        let is_signed = match underlying.and_then(|u| u.encoding).or(entry.encoding) {
            Some(encoding) => signed.contains(&encoding),
            None => {
                listed.iter().any(|e| e.constant_value(16, true).is_some_and(i128::is_negative))
            }
        };
        let enumerator = |entry: &Entry<'a>| {
            let name = self.units.name(entry)?.into_owned();
            Some(Enumerator { name, value: entry.constant_value(size, is_signed)? })
        };
        Enum { size, enumerators: listed.iter().filter_map(enumerator).collect() }
    }

    fn record(&mut self, id: TypeId, entry: &Entry<'a>) -> Record {
        let owner = self.types[id].bare_name().to_owned();
        let language = self.index.traits(entry.die).language;
        let size = entry.byte_size.unwrap_or(0);
        let mut record = Record { size, align: entry.alignment, ..Record::default() };
        let mut specials = Specials::default();
        let mut has_hidden_member = false;
        let is_part = |tag| {
            matches!(
                tag,
                dw::DW_TAG_member
                    | dw::DW_TAG_inheritance
                    | dw::DW_TAG_subprogram
                    | dw::DW_TAG_variant_part
            )
        };
        let parts = self.units.children(entry, is_part);
        for part in &parts {
            match part.tag {
                dw::DW_TAG_member if is_static(part) => {}
                dw::DW_TAG_member => {
                    has_hidden_member |= !is_public(part, entry) && !part.is_artificial;
                    self.add_member(&mut record, part, &owner, 0, 0);
                }
                dw::DW_TAG_inheritance => {
                    let ty = self.type_of(part, Hint::new(&owner, None), 0);
                    let offset = (!part.is_virtual).then(|| part.member_offset.unwrap_or(0));
                    record.bases.push(Base { ty, offset });
                }
                dw::DW_TAG_variant_part => self.add_variants(&mut record, part, &owner),
                _ if part.is_artificial || language == Language::Rust => {}
                _ => {
                    self.note_special(part, entry, &mut specials);
                    record.virtuals.extend(part.is_virtual.then(|| self.method(part, &owner)));
                }
            }
        }
        record.virtuals.sort_by_key(|method| method.slot);
        // Stable, so that the alternatives of a union stay in the order of the source.
        record.members.sort_by_key(|member| member.bit_offset);

        let is_dynamic =
            !record.virtuals.is_empty() || record.bases.iter().any(|b| b.offset.is_none());
        let cannot_be_copied = specials.usable_copies == 0
            && (specials.deleted_copies > 0 || specials.has_move_assignment);
        let facts = &mut self.facts[id.index()];
        facts.passing_is_stated = entry.convention.is_some();
        record.by_reference = match entry.convention {
            Some(stated) => stated == u64::from(dw::DW_CC_pass_by_reference.0),
            None => is_dynamic || specials.any_user_provided || cannot_be_copied,
        };
        facts.is_not_pod = language == Language::Cxx
            && (is_dynamic
                || specials.any_declared
                || has_hidden_member
                || !record.bases.is_empty());
        if language == Language::Rust {
            self.types[id].private = self.is_rust_handle(id, &parts);
        }
        record
    }

    /// Adds a member that lies `base` bits further on, or the members of an anonymous one.
    pub fn add_member(
        &mut self,
        record: &mut Record,
        entry: &Entry<'a>,
        owner: &str,
        base: u64,
        depth: usize,
    ) {
        let name = self.units.name(entry);
        let peeled = self.units.peeled(entry.ty);
        let storage = entry.byte_size.or(peeled.as_ref().and_then(|ty| ty.byte_size));
        let bit_offset = base.wrapping_add(self.bit_offset(entry, storage));
        record.align = record.align.max(entry.alignment).max(self.typedef_alignment(entry));
        let Some(name) = name else {
            // An unnamed member that is not a record is a bit-field of padding.
            let inner = peeled.filter(|ty| is_record(ty.tag) && depth < limits::TYPE_DEPTH);
            let Some(inner) = inner else { return };
            record.align = record.align.max(inner.alignment);
            for member in self.units.children(&inner, |tag| tag == dw::DW_TAG_member) {
                if !is_static(&member) && self.spend_anonymous_member() {
                    self.add_member(record, &member, owner, bit_offset, depth + 1);
                }
            }
            return;
        };
        // gcc and clang name and type the vtable pointer differently.
        let (name, ty) = if name.starts_with("_vptr") && entry.is_artificial {
            ("_vptr".to_owned(), Type::pointer_to(Type::Void))
        } else {
            (name.to_string(), self.type_of(entry, Hint::new(owner, Some(&name)), 0))
        };
        // clang describes a bit-field that fills its type as a plain member.
        let is_whole = |width: &u64| {
            Some(*width) == storage.map(|s| s.wrapping_mul(8)) && bit_offset.is_multiple_of(8)
        };
        let width = entry.bit_size.filter(|width| !is_whole(width));
        record.members.push(Member { name, bit_offset, width, ty });
    }

    fn typedef_alignment(&self, member: &Entry<'a>) -> Option<u64> {
        let inner = |entry: &Entry<'a>| {
            self.units.entry(entry.ty?).filter(|ty| super::entry::is_transparent(ty.tag))
        };
        let layers = std::iter::successors(inner(member), inner);
        layers.take(limits::TYPE_DEPTH).find_map(|layer| layer.alignment)
    }

    fn bit_offset(&self, entry: &Entry<'a>, storage: Option<u64>) -> u64 {
        let start = entry.member_offset.unwrap_or(0).wrapping_mul(8);
        match (entry.data_bit_offset, entry.bit_offset) {
            (Some(offset), _) => offset,
            (None, None) => start,
            // The older form counts from the most significant bit of the storage unit.
            (None, Some(offset)) if self.target.as_ref().is_some_and(|t| t.is_big_endian()) => {
                start.wrapping_add_signed(offset)
            }
            (None, Some(offset)) => start
                .wrapping_add(storage.unwrap_or(0).wrapping_mul(8))
                .wrapping_sub(offset as u64)
                .wrapping_sub(entry.bit_size.unwrap_or(0)),
        }
    }

    fn method(&mut self, entry: &Entry<'a>, owner: &str) -> Virtual {
        let name = self.units.name(entry).unwrap_or_default().into_owned();
        if name.starts_with('~') {
            return Virtual { name, slot: None, ty: None };
        }
        let ty = self.function(std::slice::from_ref(entry), owner, 0);
        let name = match name.strip_prefix("operator ") {
            Some(target) => format!("operator {}", super::spelling::base_type(target)),
            None => name,
        };
        Virtual { name, slot: entry.slot, ty: Some(ty).filter(Type::is_within_limits) }
    }

    fn note_special(&mut self, method: &Entry<'a>, class: &Entry<'a>, specials: &mut Specials) {
        let (Some(name), Some(class_name)) =
            (self.units.name_bytes(method), self.units.name_bytes(class))
        else {
            return;
        };
        let is_constructor = class_name.split(|&byte| byte == b'<').next() == Some(name);
        let is_user_provided = !method.is_deleted && !method.is_defaulted_in_class;
        if name.starts_with(b"~") {
            specials.any_declared = true;
            specials.any_user_provided |= is_user_provided;
        }
        if !is_constructor && name != b"operator=" {
            return;
        }
        match (is_constructor, self.reference_to_own_class(method, class)) {
            (true, None) => {}
            (false, None) => return,
            (false, Some(tag)) => {
                specials.has_move_assignment |= tag == dw::DW_TAG_rvalue_reference_type
            }
            (true, Some(_)) if method.is_deleted => specials.deleted_copies += 1,
            (true, Some(_)) => {
                specials.usable_copies += 1;
                specials.any_user_provided |= is_user_provided;
            }
        }
        specials.any_declared = true;
    }

    /// The kind of reference, if the method's only parameter is one to its own class.
    fn reference_to_own_class(
        &mut self,
        method: &Entry<'a>,
        class: &Entry<'a>,
    ) -> Option<gimli::DwTag> {
        let (mut parameters, _) = self.parameters(method);
        parameters.retain(|parameter| !parameter.is_artificial);
        let [only] = &parameters[..] else { return None };
        let reference = self.units.peeled(only.ty)?;
        let is_reference =
            matches!(reference.tag, dw::DW_TAG_reference_type | dw::DW_TAG_rvalue_reference_type);
        let target = self.units.peeled(reference.ty).filter(|_| is_reference)?;
        let is_own =
            target.die == class.die || self.names.qualified(&target) == self.names.qualified(class);
        is_own.then_some(reference.tag)
    }
}

/// Drops an alignment that the members imply anyway, since compilers differ in stating it, and
/// keeps the note on tail padding only where there is some.
pub fn keep_only_telling_facts(types: &mut Types, target: Option<&crate::model::Target>) {
    let layout = Layout::new(types, target);
    let mut settled = Vec::new();
    for id in types.ids() {
        if let Body::Record(record) = &types[id].body {
            let align = record.align.filter(|&align| align > layout.natural_alignment(record));
            let has_tail = || (1..record.size).contains(&layout.data_end(record).div_ceil(8));
            settled.push((id, align, record.tail_reused && has_tail()));
        }
    }
    for (id, align, tail_reused) in settled {
        if let Body::Record(record) = &mut types[id].body {
            (record.align, record.tail_reused) = (align, tail_reused);
        }
    }
}

fn is_static(member: &Entry) -> bool {
    member.is_declaration || member.is_external
}

fn is_public(member: &Entry, record: &Entry) -> bool {
    match member.accessibility {
        Some(access) => access == u64::from(dw::DW_ACCESS_public.0),
        None => record.tag != dw::DW_TAG_class_type,
    }
}
