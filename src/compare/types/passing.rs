//! How a value travels in a call, in words. `crate::target::calling` has the rules.

use std::fmt;

use crate::model::Type;
pub use crate::target::calling::Passing;
use crate::target::calling::{self, Register, Usage};
use crate::target::layout::Layout;

/// `None` if the type's layout is not known, or for a scalar on a machine whose rules are not.
pub fn of(layout: &Layout, ty: &Type, is_returned: bool) -> Option<Passing> {
    let usage = if is_returned { Usage::ReturnValue } else { Usage::Argument };
    calling::classify(layout, ty, usage).ok()
}

impl fmt::Display for Passing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Registers(registers) if registers.is_empty() => {
                formatter.write_str("in no register")
            }
            Self::Registers(registers) => {
                write!(formatter, "in registers ({})", list(registers.iter().copied()))
            }
            Self::X87 => formatter.write_str("on the x87 stack"),
            Self::Stack => formatter.write_str("on the stack"),
            Self::Address => formatter.write_str("by address"),
            Self::Unknown(runs) => {
                write!(formatter, "by value ({})", list(runs.iter().map(|run| run.kind)))
            }
        }
    }
}

fn list(registers: impl Iterator<Item = Register>) -> String {
    let names = registers.map(|register| match register {
        Register::Float => "floating-point",
        Register::Integer => "integer",
    });
    names.collect::<Vec<_>>().join(", ")
}
