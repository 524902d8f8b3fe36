//! Structs, classes and unions: size, alignment, and where each member lies.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::value::Place;
use super::{Change, Comparer, Harm, enumeration, worst};
use crate::compare::{Fate, Part, Shape};
use crate::limits;
use crate::model::layout::{Layout, Leaf};
use crate::model::text::words;
use crate::model::{Base, Class, Record, Type, TypeId};

/// A member, or a base that both sides have. The members of other bases stand for themselves, so
/// that moving members into a base is no change.
struct Field<'a> {
    name: &'a str,
    bits: Range<u64>,
    width: Option<u64>,
    ty: &'a Type,
    /// `None` until it is accounted for.
    fate: Option<Fate>,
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
        self.new_names(old, &olds, &mut news, &mut changes);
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
        if was.len() != is.len() || (was != is && was.iter().any(|name| is.contains(name))) {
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
        let mut by_name: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        news.iter()
            .enumerate()
            .for_each(|(index, field)| by_name.entry(field.name).or_default().push(index));
        for was in olds {
            let open = by_name
                .get(was.name)
                .into_iter()
                .flatten()
                .filter(|&&index| news[index].fate.is_none());
            let Some(&index) = open.min_by_key(|&&index| news[index].bits.start != was.bits.start)
            else {
                continue;
            };
            let is = &mut news[index];
            if was.is_reserved() && is.is_reserved() && was.bits != is.bits {
                continue;
            }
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
        let kept: Vec<Range<u64>> =
            olds.iter().filter(|f| f.fate == Some(Fate::Kept)).map(|f| f.bits.clone()).collect();
        // The scalars of the members that are new, by where they lie.
        let mut fresh: FxHashMap<(u64, u64), (usize, Leaf<'a>)> = FxHashMap::default();
        for (index, field) in news.iter().enumerate().filter(|(_, field)| field.fate.is_none()) {
            for leaf in field.leaves(&self.new).into_iter().flatten() {
                fresh.entry((leaf.bit_offset, leaf.bits)).or_insert((index, leaf));
            }
        }
        for was in olds.iter_mut().filter(|field| is_lost(field)) {
            self.current.1 = was.name;
            let is_alternative = kept.iter().any(|bits| overlap(bits, &was.bits));
            // One alternative of a union may go, and another of a different kind come.
            let may_pair = |old: &Type, new: &Type| {
                !is_alternative
                    || self.old.class(old).map(Class::is_integer)
                        == self.new.class(new).map(Class::is_integer)
            };
            let in_its_place = |is: &&mut Field| {
                is.fate.is_none() && is.bits == was.bits && may_pair(was.ty, is.ty)
            };
            let is_aggregate = |side: &Layout, ty| side.types.record(ty).is_some();
            let regrouped =
                was.leaves(&self.old).filter(|leaves| !leaves.is_empty()).and_then(|leaves| {
                    let twin = |leaf: Leaf<'a>| {
                        let (index, twin) = fresh.get(&(leaf.bit_offset, leaf.bits))?;
                        may_pair(leaf.ty, twin.ty).then(|| (*index, leaf, twin.clone()))
                    };
                    leaves.into_iter().map(twin).collect::<Option<Vec<_>>>()
                });
            let (harm, text) = if let Some(is) = news.iter_mut().find(in_its_place) {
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
                    news[*index].fate = Some(Fate::Kept);
                    let change = self.describe(was.name, old.ty, new.ty, Place::Memory);
                    if let Some(change) = change.filter(|change| change.harm > harm) {
                        harm = change.harm;
                        text = format!("{text}; {}", change.text);
                    }
                }
                (harm, text)
            } else {
                let is_retired =
                    news.iter().any(|is| is.is_reserved() && contains(&is.bits, &was.bits));
                let harm = if is_alternative || is_retired { Harm::Source } else { Harm::Break };
                changes.push(Change::new(harm, format!("- {}", was.describe(&self.old))));
                continue;
            };
            was.fate = Some(if harm == Harm::Break { Fate::Changed } else { Fate::Kept });
            changes.push(Change::new(harm, text));
        }
    }

    fn new_names(
        &self,
        old: &Record,
        olds: &[Field],
        news: &mut [Field],
        changes: &mut Vec<Change>,
    ) {
        let has_broken = worst(changes) == Some(Harm::Break);
        let end = old.size.saturating_mul(8);
        for is in news.iter().filter(|field| field.fate.is_none() && !field.is_reserved()) {
            let overlapped = || olds.iter().filter(|was| overlap(&was.bits, &is.bits));
            let (harm, remark) = match is.bits.start {
                _ if has_broken => (Harm::Extended, ""),
                // A flexible array at the end takes no room.
                start if start >= end && is.bits.is_empty() => (Harm::Extended, ""),
                _ if is.bits.end > end => (Harm::Growth, ""),
                _ if overlapped().any(Field::is_reserved) => {
                    (Harm::Extended, ", in reserved space")
                }
                _ if overlapped().next().is_some() => (Harm::Extended, ""),
                start if old.tail_reused && start >= self.old.data_end(old).next_multiple_of(8) => {
                    (Harm::Growth, ", in tail padding that derived classes use")
                }
                _ => (Harm::Padding, ", in padding"),
            };
            changes.push(Change::new(harm, format!("+ {}{remark}", is.describe(&self.new))));
        }
    }
}

fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

fn contains(outer: &Range<u64>, inner: &Range<u64>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

fn fields<'a>(
    side: &Layout<'a>,
    record: &'a Record,
    other_side: &Layout,
    other: &Record,
) -> Vec<Field<'a>> {
    let name_of = |side: &Layout<'_>, ty: &Type| side.types.show(ty);
    let shared: Vec<String> = other
        .bases
        .iter()
        .filter(|b| b.offset.is_some())
        .map(|b| name_of(other_side, &b.ty))
        .collect();
    let mut fields = Vec::new();
    let mut add = |name, start: u64, width: Option<u64>, ty: &'a Type| {
        let bits = width.or_else(|| side.size(ty)?.checked_mul(8)).unwrap_or(8);
        fields.push(Field { name, bits: start..start.saturating_add(bits), width, ty, fate: None });
    };
    let mut pending = vec![(record, 0u64)];
    for _ in 0..limits::TYPE_PARTS {
        let Some((current, start)) = pending.pop() else { break };
        for base in &current.bases {
            let (Some(offset), Type::Named(id)) = (base.offset, &base.ty) else { continue };
            let start = start.saturating_add(offset.saturating_mul(8));
            match side.types.record(&base.ty) {
                Some(inner) if !shared.contains(&name_of(side, &base.ty)) => {
                    pending.push((inner, start))
                }
                _ => add(side.types[*id].bare_name(), start, None, &base.ty),
            }
        }
        for member in current.members.iter().filter(|member| member.ty != Type::Void) {
            add(&member.name, start.saturating_add(member.bit_offset), member.width, &member.ty);
        }
    }
    fields.sort_by_key(|field| field.bits.start);
    fields
}

impl<'a> Field<'a> {
    /// Whether its name and type say that it only holds a place.
    fn is_reserved(&self) -> bool {
        const WORDS: [&str; 12] = [
            "reserved", "rsvd", "resv", "rsv", "unused", "spare", "pad", "padding", "filler",
            "dummy", "future", "mbz",
        ];
        let is_filler = match self.ty {
            Type::Pointer(pointer) => matches!(pointer.to, Type::Void | Type::Function(_)),
            Type::Scalar(scalar) => scalar.class.is_integer(),
            other => matches!(other, Type::Array(_)),
        };
        // In `padding_left` the word names a quantity; a placeholder ends with it.
        is_filler && {
            let words = words(self.name);
            words.last().is_some_and(|word| WORDS.contains(&word.as_str()))
                || words.iter().any(|word| word == "reserved")
        }
    }

    fn leaves(&self, side: &Layout<'a>) -> Option<Vec<Leaf<'a>>> {
        match self.width {
            Some(bits) => Some(vec![Leaf { bit_offset: self.bits.start, bits, ty: self.ty }]),
            None => side.leaves(self.ty, self.bits.start),
        }
    }

    fn place(&self) -> String {
        match (self.bits.start / 8, self.bits.start % 8) {
            (byte, 0) if self.width.is_none() => byte.to_string(),
            (byte, bit) => format!("{byte} bit {bit}"),
        }
    }

    fn describe(&self, side: &Layout) -> String {
        format!("{}: {} at offset {}", self.name, side.types.show(self.ty), self.place())
    }
}

fn shape(side: &Layout, record: &Record, fields: &[Field], otherwise: Fate) -> Shape {
    let part = |field: &Field| Part {
        name: field.name.to_owned(),
        text: side.types.show(field.ty),
        bit_offset: field.bits.start,
        bits: field.bits.end - field.bits.start,
        fate: field.fate.unwrap_or(otherwise),
    };
    Shape { size: record.size, parts: fields.iter().map(part).collect() }
}
