//! Virtual functions, which programs call by their slot (Itanium C++ ABI, "Virtual Table Layout").

use std::collections::BTreeMap;
use std::ptr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::{Context, TypeSide};
use super::queue::{PairId, Site};
use super::value::compare_methods;
use crate::finding::Through;
use crate::finding::change::{Difference, DifferenceKind, Impact, worst_impact};
use crate::limits;
use crate::model::{Record, Type, Virtual};

pub fn compare<'a>(
    context: &mut Context<'a>,
    pair: PairId,
    old: &'a Record,
    new: &'a Record,
) -> Vec<Difference> {
    let mut differences = Vec::new();
    if old.virtuals.is_empty() && new.virtuals.is_empty() {
        return differences;
    }
    let old_table = Vtable::of(&context.old, old);
    let new_table = Vtable::of(&context.new, new);
    let index = EntryIndex::new(&context.new, &old_table, &new_table);

    let mut paired_slots = FxHashSet::default();
    for old_entry in old_table.entries.values() {
        match index.counterpart(&context.old, old_entry) {
            Some(new_entry) if !paired_slots.contains(&new_entry.slot) => {
                paired_slots.insert(new_entry.slot);
                compare_entries(context, pair, old_entry, new_entry, &mut differences);
            }
            _ if old_entry.is_own => {
                let impact = if new_table.is_partial { Impact::Unverified } else { Impact::Break };
                let removed =
                    DifferenceKind::VirtualRemoved { name: old_entry.name(), slot: old_entry.slot };
                differences.push(Difference::new(impact, removed));
            }
            _ => {}
        }
    }
    for entry in new_table.entries.values() {
        if entry.is_own && !paired_slots.contains(&entry.slot) {
            // Over an undescribed base it may be an override, and only the vtable's size can tell.
            let impact = if old_table.is_partial { Impact::Unverified } else { Impact::Growth };
            let added = DifferenceKind::VirtualAdded { name: entry.name(), slot: entry.slot };
            differences.push(Difference::new(impact, added));
        }
    }
    if !old_table.is_partial && !new_table.is_partial {
        if declares_virtual_destructor(new) && !old_table.has_destructor {
            differences
                .push(Difference::new(Impact::Growth, DifferenceKind::VirtualDestructorAdded));
        }
        if declares_virtual_destructor(old) && !new_table.has_destructor {
            differences
                .push(Difference::new(Impact::Break, DifferenceKind::VirtualDestructorRemoved));
        }
    }
    differences
}

fn compare_entries<'a>(
    context: &mut Context<'a>,
    pair: PairId,
    old: &Entry<'a>,
    new: &Entry<'a>,
    differences: &mut Vec<Difference>,
) {
    // What both sides only inherit is the base's finding.
    if !old.is_own && !new.is_own {
        return;
    }
    if old.slot != new.slot {
        let moved = DifferenceKind::VirtualMoved { name: old.name(), old: old.slot, new: new.slot };
        differences.push(Difference::new(Impact::Break, moved));
    }
    if old.method.name != new.method.name {
        let renamed =
            DifferenceKind::VirtualRenamed { old: old.name(), new: new.name(), slot: old.slot };
        differences.push(Difference::new(Impact::Source, renamed));
    }
    if let (Some(Type::Function(old_signature)), Some(Type::Function(new_signature))) =
        (&old.method.ty, &new.method.ty)
    {
        let site = Site::in_pair(pair, Through::Member(&old.method.name));
        let inner = compare_methods(context, site, old_signature, new_signature);
        if let Some(impact) = worst_impact(&inner) {
            let changed = DifferenceKind::VirtualSignature { name: old.name(), differences: inner };
            differences.push(Difference::new(impact, changed));
        }
    }
}

/// An object that a program makes of the class gets the library's vtable, which now has no function
/// in that slot. Of a class that was abstract already, there are only derived ones.
pub fn newly_pure(old: &Record, new: &Record) -> Vec<Difference> {
    let was_abstract = old.virtuals.iter().any(|method| method.is_pure);
    let impact = if was_abstract { Impact::Source } else { Impact::Break };
    let implemented = old.virtuals.iter().filter(|method| !method.is_pure);
    let implemented: FxHashSet<_> = implemented.map(|method| (method.slot, &method.name)).collect();
    let mut differences = Vec::new();
    for method in new.virtuals.iter().filter(|method| method.is_pure) {
        if implemented.contains(&(method.slot, &method.name)) {
            let name = method.name.clone();
            differences.push(Difference::new(impact, DifferenceKind::VirtualBecamePure { name }));
        }
    }
    differences
}

fn declares_virtual_destructor(record: &Record) -> bool {
    record.virtuals.iter().any(|method| method.slot.is_none())
}

/// A class's primary vtable: its own virtual functions over those that it inherits.
struct Vtable<'a> {
    /// By slot.
    entries: BTreeMap<u64, Entry<'a>>,
    has_destructor: bool,
    /// A base is not described, so some slots are unknown.
    is_partial: bool,
}

struct Entry<'a> {
    slot: u64,
    method: &'a Virtual,
    /// The class declares it itself.
    is_own: bool,
}

/// A class or one of its bases.
struct Subobject<'a> {
    record: &'a Record,
    shares_primary_vtable: bool,
}

impl Entry<'_> {
    fn name(&self) -> String {
        self.method.name.clone()
    }
}

impl<'a> Vtable<'a> {
    fn of(side: &TypeSide<'a>, class: &'a Record) -> Self {
        let mut table = Self { entries: BTreeMap::new(), has_destructor: false, is_partial: false };
        let mut pending = vec![Subobject { record: class, shares_primary_vtable: true }];
        // The bound ends a circle of bases, which only a damaged input has.
        for _ in 0..limits::TYPE_PARTS {
            let Some(Subobject { record, shares_primary_vtable }) = pending.pop() else { break };
            table.has_destructor |= declares_virtual_destructor(record);
            for method in &record.virtuals {
                if shares_primary_vtable && let Some(slot) = method.slot {
                    let is_own = ptr::eq(record, class);
                    table.entries.entry(slot).or_insert(Entry { slot, method, is_own });
                }
            }
            // A class with a vtable pointer of its own has no primary base.
            let has_own_pointer = record.members.iter().any(|member| member.name == "_vptr");
            for base in &record.bases {
                let Some(record) = side.layout.types.record(&base.ty) else {
                    table.is_partial |= !has_own_pointer;
                    continue;
                };
                let may_be_primary = match base.offset {
                    Some(offset) => offset == 0,
                    // A virtual base may be, if it is "nearly empty": all that it has is the
                    // pointer.
                    None => record.size == side.layout.target.pointer_size(),
                };
                let shares_primary_vtable =
                    shares_primary_vtable && !has_own_pointer && may_be_primary;
                pending.push(Subobject { record, shares_primary_vtable });
            }
        }
        table
    }
}

/// Finds in NEW's vtable the entry that stands for one of OLD's. The lowest slot wins.
struct EntryIndex<'t, 'a> {
    new_table: &'t Vtable<'a>,
    by_name: FxHashMap<&'a str, &'t Entry<'a>>,
    by_overload: FxHashMap<Overload<'a>, &'t Entry<'a>>,
    /// For each slot whose overload has a lower one too, that one.
    slots_of_repeats: FxHashMap<u64, u64>,
    old_names: FxHashSet<&'a str>,
}

/// What tells apart the virtual functions of one name.
#[derive(PartialEq, Eq, Hash)]
struct Overload<'a> {
    name: &'a str,
    is_const: bool,
    /// The types after `this`; `None` if the signature is not known.
    parameters: Option<Vec<String>>,
}

impl<'t, 'a> EntryIndex<'t, 'a> {
    fn new(new_side: &TypeSide, old_table: &Vtable<'a>, new_table: &'t Vtable<'a>) -> Self {
        let mut by_name = FxHashMap::default();
        let mut by_overload = FxHashMap::default();
        let mut slots_of_repeats = FxHashMap::default();
        for entry in new_table.entries.values() {
            by_name.entry(entry.method.name.as_str()).or_insert(entry);
            let first = by_overload.entry(Overload::of(new_side, entry.method)).or_insert(entry);
            if first.slot != entry.slot {
                slots_of_repeats.insert(entry.slot, first.slot);
            }
        }
        let old_names =
            old_table.entries.values().map(|entry| entry.method.name.as_str()).collect();
        Self { new_table, by_name, by_overload, slots_of_repeats, old_names }
    }

    fn counterpart(&self, old_side: &TypeSide, old: &Entry<'a>) -> Option<&'t Entry<'a>> {
        let in_same_slot = self.new_table.entries.get(&old.slot);
        if let Some(same_overload) = self.by_overload.get(&Overload::of(old_side, old.method)) {
            // An override with a covariant result has a second slot.
            let has_kept_its_slot = in_same_slot.is_some_and(|new| {
                self.slots_of_repeats.get(&new.slot) == Some(&same_overload.slot)
            });
            return if has_kept_its_slot { in_same_slot } else { Some(same_overload) };
        }
        if in_same_slot.is_some_and(|new| new.method.name == old.method.name) {
            return in_same_slot;
        }
        if let Some(same_name) = self.by_name.get(old.method.name.as_str()) {
            return Some(same_name);
        }
        // A new name in its slot is a rename.
        in_same_slot.filter(|new| !self.old_names.contains(new.method.name.as_str()))
    }
}

impl<'a> Overload<'a> {
    fn of(side: &TypeSide, method: &'a Virtual) -> Self {
        let mut overload = Self { name: &method.name, is_const: false, parameters: None };
        if let Some(Type::Function(signature)) = &method.ty
            && let Some((this, others)) = signature.parameters.split_first()
        {
            overload.is_const = matches!(&this.ty, Type::Pointer(pointer) if pointer.to_const);
            overload.parameters =
                Some(others.iter().map(|parameter| side.show(&parameter.ty)).collect());
        }
        overload
    }
}
