//! Homogeneous aggregates, which Arm's and Power's psABIs pass with a register for each member.

use super::value::{Kind, Value};
use crate::model::{Class, Encoding};
use crate::target::layout::{Layout, Leaf};

/// A value that is made of floats of one format, or of vectors of one size, and has no padding. A
/// float or a vector by itself is one too.
pub(super) struct Homogeneous {
    pub member: Member,
    pub count: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Member {
    /// In bytes.
    pub size: u64,
    /// `None` for a vector.
    pub format: Option<(Class, Option<Encoding>)>,
}

impl Homogeneous {
    pub fn of(value: &Value) -> Option<Self> {
        let member = Member::of(value.layout, value.leaves.first()?)?;
        let are_alike =
            value.leaves.iter().all(|leaf| Member::of(value.layout, leaf) == Some(member));
        let has_padding = value.data().first() != Some(&(0..value.size));
        if !are_alike || value.has_empty_array || has_padding {
            return None;
        }
        // The members of a union overlap, so the size tells their number, and the leaves do not.
        Some(Self { member, count: value.size.checked_div(member.size)? })
    }

    /// As both of Arm's standards have it: up to four floats, or vectors of 8 or of 16 bytes.
    pub fn of_arm(value: &Value) -> Option<Self> {
        let found = Self::of(value)?;
        let fits_register = !found.member.is_vector() || matches!(found.member.size, 8 | 16);
        if fits_register && found.count <= 4 { Some(found) } else { None }
    }
}

impl Member {
    fn of(layout: &Layout, leaf: &Leaf) -> Option<Self> {
        let size = leaf.bits / 8;
        let encoding = layout.encoding(leaf.ty);
        match Kind::of(layout, leaf.ty) {
            Kind::Vector => Some(Self { size, format: None }),
            Kind::Float => Some(Self { size, format: Some((layout.class(leaf.ty)?, encoding)) }),
            // Only those of the widest floats are leaves.
            Kind::Complex => {
                let is_quadruple = encoding == Some(Encoding::Binary128)
                    || layout.target.convention().has_quadruple_long_double();
                let class = if is_quadruple || size < 32 { Class::Float } else { Class::Extended };
                Some(Self { size: size / 2, format: Some((class, None)) })
            }
            _ => None,
        }
    }

    pub fn is_vector(self) -> bool {
        self.format.is_none()
    }
}
