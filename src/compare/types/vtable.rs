//! Virtual functions, which programs call by their slot.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Comparer, Harm, worst};
use crate::limits;
use crate::model::{Record, Type, Virtual};
use crate::target::layout::Layout;

/// A class's primary vtable: its own virtual functions over those that it inherits.
struct Table<'a> {
    /// Each with whether the class declares it itself.
    slots: BTreeMap<u64, (&'a Virtual, bool)>,
    has_destructor: bool,
    /// A base is not described, so some slots are unknown.
    is_partial: bool,
}

impl<'a> Comparer<'a> {
    pub fn vtable(&mut self, old: &'a Record, new: &'a Record) -> Vec<Change> {
        if old.virtuals.is_empty() && new.virtuals.is_empty() {
            return Vec::new();
        }
        let (was, is) = (table(&self.old, old), table(&self.new, new));
        let is_partial = was.is_partial || is.is_partial;
        let mut changes = Vec::new();
        let old_names: FxHashSet<&str> =
            was.slots.values().map(|(method, _)| &*method.name).collect();
        // Overloads share a name, and their parameters tell them apart. The lowest slot wins.
        let (mut by_name, mut by_overload) = (FxHashMap::default(), FxHashMap::default());
        for entry @ (_, (method, _)) in is.slots.iter().rev() {
            by_name.insert(&method.name, entry);
            by_overload.insert((&method.name, parameters(&self.new, method)), entry);
        }
        let mut accounted = FxHashSet::default();
        for (&slot, &(method, is_own)) in &was.slots {
            let in_place = is.slots.get_key_value(&slot);
            let same_overload = by_overload.get(&(&method.name, parameters(&self.old, method)));
            let found = same_overload
                .copied()
                .or(in_place.filter(|(_, (other, _))| other.name == method.name))
                .or(by_name.get(&method.name).copied())
                .or(in_place.filter(|(_, (other, _))| !old_names.contains(&*other.name)));
            let name = &method.name;
            let Some((&now, &(other, is_own_now))) =
                found.filter(|(now, _)| !accounted.contains(*now))
            else {
                let harm = if is.is_partial { Harm::Unverified } else { Harm::Break };
                changes
                    .extend(is_own.then(|| Change::new(harm, format!("- {name} in slot {slot}"))));
                continue;
            };
            accounted.insert(now);
            // What both sides only inherit is the base's finding.
            if !is_own && !is_own_now {
                continue;
            }
            if now != slot {
                changes.push(Change::new(Harm::Break, format!("{name}: slot {slot} -> {now}")));
            }
            if other.name != *name {
                changes.push(Change::new(
                    Harm::Source,
                    format!("{name} in slot {slot} is now {}", other.name),
                ));
            }
            changes.extend(self.method(method, other));
        }
        let added =
            is.slots.iter().filter(|(slot, (_, is_own))| *is_own && !accounted.contains(*slot));
        for (slot, (method, _)) in added {
            // Over an undescribed base it may be an override, and only the vtable's size can tell.
            let harm = if was.is_partial { Harm::Unverified } else { Harm::Growth };
            changes.push(Change::new(harm, format!("+ {} in slot {slot}", method.name)));
        }
        let declares_destructor =
            |record: &Record| record.virtuals.iter().any(|method| method.slot.is_none());
        match (was.has_destructor, is.has_destructor) {
            _ if is_partial => {}
            (false, true) if declares_destructor(new) => {
                changes.push(Change::new(Harm::Growth, "+ a virtual destructor"))
            }
            (true, false) if declares_destructor(old) => {
                changes.push(Change::new(Harm::Break, "- the virtual destructor"))
            }
            _ => {}
        }
        changes
    }

    fn method(&mut self, old: &'a Virtual, new: &'a Virtual) -> Option<Change> {
        let (Some(Type::Function(was)), Some(Type::Function(is))) = (&old.ty, &new.ty) else {
            return None;
        };
        self.current.1 = &old.name;
        let changes = self.method_signature(was, is);
        let texts: Vec<&str> = changes.iter().map(|change| &*change.text).collect();
        worst(&changes).map(|harm| Change::new(harm, format!("{}: {}", old.name, texts.join(", "))))
    }
}

/// The parameters after `this`, and whether that is const.
fn parameters(side: &Layout, method: &Virtual) -> Option<(bool, Vec<String>)> {
    let Some(Type::Function(signature)) = &method.ty else { return None };
    let (this, rest) = signature.parameters.split_first()?;
    let is_const = matches!(&this.ty, Type::Pointer(pointer) if pointer.to_const);
    Some((is_const, rest.iter().map(|parameter| side.types.show(&parameter.ty)).collect()))
}

fn table<'a>(side: &Layout<'a>, class: &'a Record) -> Table<'a> {
    let mut table = Table { slots: BTreeMap::new(), has_destructor: false, is_partial: false };
    // Only bases at offset 0 can share the class's vtable; a virtual base may, if it has no data.
    let mut pending = vec![(class, true)];
    for _ in 0..limits::TYPE_PARTS {
        let Some((record, is_primary)) = pending.pop() else { break };
        for method in &record.virtuals {
            match method.slot {
                None => table.has_destructor = true,
                Some(slot) if is_primary => {
                    table.slots.entry(slot).or_insert((method, std::ptr::eq(record, class)));
                }
                Some(_) => {}
            }
        }
        let has_own_pointer = record.members.iter().any(|member| member.name == "_vptr");
        for base in &record.bases {
            let inner = side.types.record(&base.ty);
            let is_nearly_empty =
                inner.is_some_and(|inner| inner.size == side.target.pointer_size());
            let is_primary = is_primary
                && !has_own_pointer
                && base.offset.map_or(is_nearly_empty, |offset| offset == 0);
            match inner {
                Some(inner) => pending.push((inner, is_primary)),
                None => table.is_partial |= !has_own_pointer,
            }
        }
    }
    table
}
