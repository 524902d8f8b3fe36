//! `has_data_member_inserted_at` and `…_between`: whether a struct gained members only there.

use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::model::{Member, Record, Type};
use crate::names::{Regex, RegexBudget};
use crate::target::layout::Layout;

/// With both ends included.
pub struct OffsetRange {
    pub from: Offset,
    pub to: Offset,
}

/// A place in the old struct.
pub enum Offset {
    Bits(u64),
    End,
    OfMember(String),
    AfterMember(String),
    OfFirstMatch(Regex),
    OfLastMatch(Regex),
    OfFlexibleArray,
}

/// Other changes to the struct do not count. `layout` is that of `old`.
pub fn are_all_within(ranges: &[OffsetRange], old: &Record, new: &Record, layout: &Layout) -> bool {
    let old_names: FxHashSet<&str> = old.members.iter().map(|member| &*member.name).collect();
    // abidw's XML does not list the pointer to the vtable.
    let declared = new.members.iter().filter(|new| new.name != "_vptr");
    let inserted = Vec::from_iter(declared.filter(|new| !old_names.contains(&*new.name)));
    let mut allowed = Vec::new();
    for OffsetRange { from, to } in ranges {
        let from = match from {
            // As the start of a range, it is anywhere after the last member's first bit.
            Offset::End => {
                Some(old.members.last().map_or(0, |last| last.bit_offset.saturating_add(1)))
            }
            _ => from.in_bits(old, layout),
        };
        allowed.extend(from.zip(to.in_bits(old, layout)).map(|(from, to)| from..=to));
    }
    !inserted.is_empty()
        && inserted
            .iter()
            .all(|member| allowed.iter().any(|range| range.contains(&member.bit_offset)))
}

impl Offset {
    pub fn parse(text: &str, budget: &mut RegexBudget) -> Result<Self> {
        let call = text.strip_suffix(')').and_then(|call| call.split_once('('));
        Ok(match call.map(|(function, argument)| (function.trim(), argument.trim())) {
            Some(("offset_of", member)) => Self::OfMember(member.to_owned()),
            Some(("offset_after", member)) => Self::AfterMember(member.to_owned()),
            Some(("offset_of_first_data_member_regexp", text)) => {
                Self::OfFirstMatch(Regex::new(text, budget)?)
            }
            Some(("offset_of_last_data_member_regexp", text)) => {
                Self::OfLastMatch(Regex::new(text, budget)?)
            }
            _ if text == "end" => Self::End,
            _ if text == "offset_of_flexible_array_data_member" => Self::OfFlexibleArray,
            _ => Self::Bits(text.parse().map_err(|_| {
                Error::new(format!(
                    "`{text}` is not a number, end, or a function such as offset_of(…)"
                ))
            })?),
        })
    }

    /// `None` if it names a member that the struct does not have.
    fn in_bits(&self, record: &Record, layout: &Layout) -> Option<u64> {
        let mut members = record.members.iter();
        let member = match self {
            Self::Bits(bits) => return Some(*bits),
            Self::End => return Some(u64::MAX),
            Self::OfMember(name) => members.find(|member| member.name == *name),
            Self::AfterMember(name) => {
                let member = members.find(|member| member.name == *name)?;
                let Some(next) = members.find(|next| next.bit_offset > member.bit_offset) else {
                    return member.bit_offset.checked_add(layout.size(&member.ty)?.checked_mul(8)?);
                };
                Some(next)
            }
            Self::OfFirstMatch(regex) => members.find(|member| regex.is_match(&member.name)),
            Self::OfLastMatch(regex) => members.rfind(|member| regex.is_match(&member.name)),
            Self::OfFlexibleArray => {
                members.next_back().filter(|last| array_length(last) == Some(None))
            }
        };
        Some(member?.bit_offset)
    }
}

/// Whether a last member `data[1]` has become `data[]`.
pub fn has_become_flexible(old: &Record, new: &Record) -> bool {
    let (Some(old), Some(new)) = (old.members.last(), new.members.last()) else { return false };
    old.name == new.name && array_length(old) == Some(Some(1)) && array_length(new) == Some(None)
}

/// `None` if it is no array.
fn array_length(member: &Member) -> Option<Option<u64>> {
    match &member.ty {
        Type::Array(array) => Some(array.length),
        _ => None,
    }
}
