//! Structs, classes and unions: size, alignment, and where each member lies.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::{Coverage, Field, fields, shape};
use super::value::Place;
use super::{Change, Comparer, Harm, enumeration, worst};
use crate::compare::{Fate, Shape};
use crate::model::{Base, Class, Record, Type, TypeId};
use crate::target::layout::{Layout, Leaf};

/// The most scalars of a record's new members in which lost members are looked for.
const REGROUPED_SCALARS: usize = 100_000;

/// Whether a type is an integer or another number, if it is a number at all.
fn kind(side: &Layout, ty: &Type) -> Option<bool> {
    side.class(ty).map(Class::is_integer)
}

impl<'a> Comparer<'a> {
    pub fn record(
        &mut self,
        old_id: TypeId,
        new_id: TypeId,
        old: &'a Record,
        new: &'a Record,
    ) -> (Vec<Change>, Option<Box<[Shape; 2]>>) {
        let mut olds = fields(&self.old, old, &self.new, new);
        let mut news = fields(&self.new, new, &self.old, old);
        let mut changes = Vec::new();
        if old.size != new.size {
            let harm = if new.size > old.size { Harm::Growth } else { Harm::Break };
            changes.push(Change::new(harm, format!("size {} -> {} bytes", old.size, new.size)));
        }
        changes.extend(self.alignment(old_id, new_id));
        self.virtual_bases(old, new, &mut changes);
        self.same_names(&mut olds, &mut news, &mut changes);
        self.lost_names(&mut olds, &mut news, &mut changes);
        self.new_names(old, &olds, &news, &mut changes);
        changes.extend(enumeration::values(&old.variants, &new.variants));

        let shapes = worst(&changes).is_some_and(|harm| harm > Harm::Respelled).then(|| {
            Box::new([
                shape(&self.old, old, &olds, Fate::Removed),
                shape(&self.new, new, &news, Fate::Added),
            ])
        });
        (changes, shapes)
    }

    fn alignment(&self, old: TypeId, new: TypeId) -> Option<Change> {
        let (was, is) = (self.old.alignment(old), self.new.alignment(new));
        // Only code for over-aligned types faults on an object that is aligned less.
        let harm = match is > was {
            true => Harm::Growth,
            false if was > self.old.target.pointer_size() => Harm::Break,
            false => Harm::Source,
        };
        (was != is).then(|| Change::new(harm, format!("alignment {was} -> {is}")))
    }

    fn virtual_bases(&mut self, old: &'a Record, new: &'a Record, changes: &mut Vec<Change>) {
        let of = |record: &'a Record| -> Vec<&'a Base> {
            record.bases.iter().filter(|b| b.offset.is_none()).collect()
        };
        let (olds, news) = (of(old), of(new));
        let names = |side: &Layout, bases: &[&Base]| -> Vec<String> {
            bases.iter().map(|b| side.types.show(&b.ty)).collect()
        };
        let (was, is) = (names(&self.old, &olds), names(&self.new, &news));
        let were_renamed = FxHashSet::from_iter(&was).is_disjoint(&FxHashSet::from_iter(&is));
        if was.len() != is.len() || (was != is && !were_renamed) {
            changes.push(Change::new(
                Harm::Break,
                format!("virtual bases: [{}] -> [{}]", was.join(", "), is.join(", ")),
            ));
            return;
        }
        self.current.1 = "a virtual base";
        for (was, is) in olds.into_iter().zip(news) {
            changes.extend(self.describe("virtual base", &was.ty, &is.ty, Place::Memory));
        }
    }

    fn same_names(
        &mut self,
        olds: &mut [Field<'a>],
        news: &mut [Field<'a>],
        changes: &mut Vec<Change>,
    ) {
        let mut open: BTreeSet<_> =
            news.iter().enumerate().map(|(index, is)| (is.name, is.bits.start, index)).collect();
        for was in olds {
            let first_within =
                |from, to| open.range((was.name, from, 0)..=(was.name, to, usize::MAX)).next();
            let in_place = first_within(was.bits.start, was.bits.start);
            let Some(&key @ (.., index)) = in_place.or_else(|| first_within(0, u64::MAX)) else {
                continue;
            };
            let is = &mut news[index];
            if was.is_reserved() && is.is_reserved() && was.bits != is.bits {
                continue;
            }
            open.remove(&key);
            self.current.1 = was.name;
            let before = changes.len();
            changes.extend(self.contents(was, is));
            let mut fate = if worst(&changes[before..]) > Some(Harm::Source) {
                Fate::Changed
            } else {
                Fate::Kept
            };
            if was.bits.start != is.bits.start {
                fate = if fate == Fate::Kept { Fate::Moved } else { fate };
                changes.push(Change::new(
                    Harm::Break,
                    format!("{}: offset {} -> {}", was.name, was.place(), is.place()),
                ));
            }
            (was.fate, is.fate) = (Some(fate), Some(fate));
        }
    }

    /// Compares the widths and types of two fields that stand for each other.
    fn contents(&mut self, was: &Field<'a>, is: &Field<'a>) -> Option<Change> {
        if was.width.is_none() && is.width.is_none() {
            return self.describe(was.name, was.ty, is.ty, Place::Memory);
        }
        let (old_bits, new_bits) = (was.bits.end - was.bits.start, is.bits.end - is.bits.start);
        if old_bits != new_bits {
            return Some(Change::new(
                Harm::Break,
                format!("{}: width {old_bits} -> {new_bits} bits", was.name),
            ));
        }
        // A bit-field's own bits count, not the size of the type that it is declared with.
        let mut verdict = self.relate(was.ty, is.ty, Place::Memory);
        let classes = [self.old.class(was.ty), self.new.class(is.ty)];
        if let (Some((harm, _)), [Some(a), Some(b)]) = (&mut verdict, classes)
            && a.is_integer()
            && b.is_integer()
        {
            *harm = (*harm).min(Harm::Source);
        }
        self.explain(verdict, || was.name.to_owned(), was.ty, is.ty)
    }

    /// Members of OLD whose names are gone: renamed, regrouped, or removed.
    fn lost_names(
        &mut self,
        olds: &mut [Field<'a>],
        news: &mut [Field<'a>],
        changes: &mut Vec<Change>,
    ) {
        let is_lost = |field: &Field| field.fate.is_none() && !field.is_reserved();
        if !olds.iter().any(is_lost) {
            return;
        }
        let kept = Coverage::of(olds, |field| field.fate == Some(Fate::Kept));
        let reserved = Coverage::of(news, |field| field.is_reserved());
        let unpaired = || news.iter().enumerate().filter(|(_, field)| field.fate.is_none());
        let place = |side: &Layout, index, is: &Field| {
            (is.bits.start, is.bits.end, kind(side, is.ty), index)
        };
        let mut open: BTreeSet<_> =
            unpaired().map(|(index, is)| place(&self.new, index, is)).collect();
        // The scalars of the members that are new, by where they lie.
        let mut fresh: FxHashMap<(u64, u64), (usize, Leaf<'a>)> = FxHashMap::default();
        let leaves = unpaired().flat_map(|(index, is)| {
            is.leaves(&self.new).into_iter().flatten().map(move |leaf| (index, leaf))
        });
        for (index, leaf) in leaves.take(REGROUPED_SCALARS) {
            fresh.entry((leaf.bit_offset, leaf.bits)).or_insert((index, leaf));
        }
        for was in olds.iter_mut().filter(|field| is_lost(field)) {
            self.current.1 = was.name;
            let is_alternative = kept.overlaps(&was.bits);
            // One alternative of a union may go, and another of a different kind come.
            let may_pair = |old: &Type, new| !is_alternative || kind(&self.old, old) == new;
            let first_of_kind = |kind| {
                let key = |index| (was.bits.start, was.bits.end, kind, index);
                open.range(key(0)..=key(usize::MAX)).next().map(|&(.., index)| index)
            };
            let kinds = [None, Some(false), Some(true)].into_iter();
            let in_its_place =
                kinds.filter(|&kind| may_pair(was.ty, kind)).filter_map(first_of_kind).min();
            let is_aggregate = |side: &Layout, ty| side.types.record(ty).is_some();
            let regrouped =
                was.leaves(&self.old).filter(|leaves| !leaves.is_empty()).and_then(|leaves| {
                    let twin = |leaf: Leaf<'a>| {
                        let (index, twin) = fresh.get(&(leaf.bit_offset, leaf.bits))?;
                        may_pair(leaf.ty, kind(&self.new, twin.ty))
                            .then(|| (*index, leaf, twin.clone()))
                    };
                    leaves.into_iter().map(twin).collect::<Option<Vec<_>>>()
                });
            let (harm, text) = if let Some(index) = in_its_place {
                let is = &mut news[index];
                open.remove(&place(&self.new, index, is));
                is.fate = Some(Fate::Kept);
                let contents = self
                    .contents(was, is)
                    .filter(|_| !is.is_reserved() || is_aggregate(&self.old, was.ty));
                let harm =
                    contents.as_ref().map_or(Harm::Source, |change| change.harm.max(Harm::Source));
                let contents =
                    contents.map(|change| format!("; {}", change.text)).unwrap_or_default();
                (harm, format!("{} is now {}{contents}", was.name, is.name))
            } else if let Some(twins) = regrouped {
                let mut harm = Harm::Source;
                let mut text = format!("{} is now part of {}", was.name, news[twins[0].0].name);
                for (index, old, new) in &twins {
                    open.remove(&place(&self.new, *index, &news[*index]));
                    news[*index].fate = Some(Fate::Kept);
                    let change = self.describe(was.name, old.ty, new.ty, Place::Memory);
                    if let Some(change) = change.filter(|change| change.harm > harm) {
                        harm = change.harm;
                        text = format!("{text}; {}", change.text);
                    }
                }
                (harm, text)
            } else {
                let harm = if is_alternative || reserved.contains(&was.bits) {
                    Harm::Source
                } else {
                    Harm::Break
                };
                changes.push(Change::new(harm, format!("- {}", was.describe(&self.old))));
                continue;
            };
            was.fate = Some(if harm == Harm::Break { Fate::Changed } else { Fate::Kept });
            changes.push(Change::new(harm, text));
        }
    }

    fn new_names(&self, old: &Record, olds: &[Field], news: &[Field], changes: &mut Vec<Change>) {
        let has_broken = worst(changes) == Some(Harm::Break);
        let end = old.size.saturating_mul(8);
        let reserved = LazyCell::new(|| Coverage::of(olds, |field| field.is_reserved()));
        let used = LazyCell::new(|| Coverage::of(olds, |_| true));
        let tail = LazyCell::new(|| self.old.data_end(old).div_ceil(8).saturating_mul(8));
        for is in news.iter().filter(|field| field.fate.is_none() && !field.is_reserved()) {
            let (harm, remark) = match is.bits.start {
                _ if has_broken => (Harm::Extended, ""),
                // A flexible array at the end takes no room.
                start if start >= end && is.bits.is_empty() => (Harm::Extended, ""),
                _ if is.bits.end > end => (Harm::Growth, ""),
                _ if reserved.overlaps(&is.bits) => (Harm::Extended, ", in reserved space"),
                _ if used.overlaps(&is.bits) => (Harm::Extended, ""),
                start if old.tail_reused && start >= *tail => {
                    (Harm::Growth, ", in tail padding that derived classes use")
                }
                _ => (Harm::Padding, ", in padding"),
            };
            changes.push(Change::new(harm, format!("+ {}{remark}", is.describe(&self.new))));
        }
    }
}
