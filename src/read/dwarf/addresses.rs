//! Where a global variable lies (2.6, "Location Descriptions").

use gimli::Operation;

use super::units::{Unit, Value};
use crate::model::Kind;
use crate::model::raw::Export;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Address {
    Memory(u64),
    /// An offset in the library's block of thread-local storage.
    ThreadLocal(u64),
}

impl Address {
    pub fn of(export: &Export) -> Self {
        match export.symbol.kind {
            Some(Kind::Tls) => Self::ThreadLocal(export.address),
            _ => Self::Memory(export.address),
        }
    }

    pub fn number(self) -> u64 {
        let (Self::Memory(number) | Self::ThreadLocal(number)) = self;
        number
    }
}

/// Evaluates the expressions that compilers give to global variables.
pub fn static_address<'a>(unit: &Unit<'a>, location: Value<'a>) -> Option<Address> {
    let Unit { dwarf, inner, .. } = unit;
    let mut operations = location.exprloc_value()?.operations(inner.encoding());
    let value = match operations.next().ok()?? {
        Operation::Address { address: value } | Operation::UnsignedConstant { value } => value,
        Operation::AddressIndex { index } | Operation::ConstantIndex { index } => {
            dwarf.address(inner, index).ok()?
        }
        _ => return None,
    };
    match operations.next().ok()? {
        None => Some(Address::Memory(value)),
        Some(Operation::TLS) => Some(Address::ThreadLocal(value)),
        // clang merges neighbouring globals on some machines.
        Some(Operation::PlusConstant { value: offset }) => {
            Some(Address::Memory(value.wrapping_add(offset)))
        }
        Some(_) => None,
    }
}
