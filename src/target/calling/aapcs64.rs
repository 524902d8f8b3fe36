//! The Procedure Call Standard for the Arm 64-bit Architecture, "Parameter passing rules". A
//! result comes back where it would be passed as an argument ("Result return").

use super::{Passing, Register, Unclassified, Value, register_for};
use crate::model::Class;
use crate::target::layout::{Layout, Leaf};

/// The most members that a homogeneous aggregate has.
const MAX_MEMBERS: u64 = 4;
/// In bytes: the largest homogeneous aggregate, which fills four vector registers.
const MAX_HOMOGENEOUS_SIZE: u64 = MAX_MEMBERS * 16;
/// In bytes: any other value that is larger is copied, and passed by address.
const MAX_INTEGER_SIZE: u64 = 16;

pub(super) fn classify(value: &Value) -> Result<Passing, Unclassified> {
    if value.size > MAX_HOMOGENEOUS_SIZE {
        return Ok(Passing::Address);
    }
    if let Some(members) = homogeneous_members(value, &value.leaves()?) {
        return Ok(Passing::Registers(vec![Register::Float; members]));
    }
    if value.size > MAX_INTEGER_SIZE {
        return Ok(Passing::Address);
    }
    Ok(Passing::Registers(vec![Register::Integer; value.size.div_ceil(8) as usize]))
}

/// How many members the value has if it is made of up to four floats, or short vectors, of one
/// size and with no padding ("Homogeneous Aggregates"). Each of them gets a register.
fn homogeneous_members(value: &Value, leaves: &[Leaf]) -> Option<usize> {
    let layout = value.layout;
    let first = leaves.first()?;
    let bits = member_bits(layout, first);
    let fits_register = if first.is_vector() { matches!(bits, 64 | 128) } else { bits > 0 };
    if !fits_register {
        return None;
    }
    let is_homogeneous = leaves.iter().all(|leaf| {
        register_for(layout, leaf) == Register::Float
            && member_bits(layout, leaf) == bits
            && leaf.is_vector() == first.is_vector()
    });
    // The members of a union overlap, so the size tells their number, and the leaves do not.
    let members = value.size * 8 / bits;
    if !is_homogeneous || members > MAX_MEMBERS {
        return None;
    }
    if (0..members).any(|index| is_padding(leaves, index * bits)) {
        return None;
    }
    Some(members as usize)
}

/// A complex number counts as two members.
fn member_bits(layout: &Layout, leaf: &Leaf) -> u64 {
    if layout.class(leaf.ty) == Some(Class::Complex) { leaf.bits / 2 } else { leaf.bits }
}

fn is_padding(leaves: &[Leaf], bit: u64) -> bool {
    !leaves.iter().any(|leaf| (leaf.bit_offset..leaf.end()).contains(&bit))
}
