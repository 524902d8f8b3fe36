//! `has_data_member_inserted_at` and `…_between`: whether a struct only gained members there.

use crate::finding::{LayoutRow, LayoutView, Layouts, MemberStatus};
use crate::heuristics::reserved_members::is_named_reserved;

/// With both ends included.
pub struct OffsetRange {
    pub from: Offset,
    pub to: Offset,
}

/// A place in the old struct.
#[derive(Clone)]
pub enum Offset {
    Bits(u64),
    End,
    OfMember(String),
    AfterMember(String),
}

pub fn has_only_insertions(Layouts { old, new }: &Layouts, ranges: &[OffsetRange]) -> bool {
    let inserted = offsets_of_added(new);
    let Some(&first_inserted) = inserted.first() else { return false };
    // As the start of a range, `end` is anywhere after the last member's first bit.
    let after_last = old.rows.iter().map(|row| row.bit_offset.saturating_add(1)).max().unwrap_or(0);
    let mut allowed = Vec::new();
    for OffsetRange { from, to } in ranges {
        if let (Some(from), Some(to)) = (from.in_bits(old, after_last), to.in_bits(old, u64::MAX)) {
            allowed.push(from..=to);
        }
    }
    new.size >= old.size
        // What follows an insertion may move, but not change places.
        && names_of_moved(old) == names_of_moved(new)
        && old.rows.iter().all(|row| is_undisturbed(row, first_inserted))
        && inserted.iter().all(|offset| allowed.iter().any(|range| range.contains(offset)))
}

impl Offset {
    /// `None` if it names a member that the struct does not have.
    fn in_bits(&self, layout: &LayoutView, end: u64) -> Option<u64> {
        match self {
            Self::Bits(bits) => Some(*bits),
            Self::End => Some(end),
            Self::OfMember(name) => Some(member(layout, name)?.bit_offset),
            Self::AfterMember(name) => Some(member(layout, name)?.end()),
        }
    }
}

fn member<'a>(layout: &'a LayoutView, name: &str) -> Option<&'a LayoutRow> {
    layout.rows.iter().find(|row| row.name == name)
}

fn offsets_of_added(layout: &LayoutView) -> Vec<u64> {
    let added = layout.rows.iter().filter(|row| row.status == MemberStatus::Added);
    added.map(|row| row.bit_offset).collect()
}

fn names_of_moved(layout: &LayoutView) -> Vec<&str> {
    let moved = layout.rows.iter().filter(|row| row.status == MemberStatus::Moved);
    moved.map(|row| row.name.as_str()).collect()
}

/// Whether all that happened to an old member follows from the insertions.
fn is_undisturbed(row: &LayoutRow, first_inserted: u64) -> bool {
    match row.status {
        MemberStatus::Kept => true,
        MemberStatus::Moved => row.end() > first_inserted,
        MemberStatus::Removed => is_named_reserved(&row.name),
        MemberStatus::Changed | MemberStatus::Added => false,
    }
}
