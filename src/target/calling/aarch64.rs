//! The Procedure Call Standard for the Arm 64-bit Architecture, "Parameter passing rules". A
//! result comes back where it would be passed as the only argument ("Result return").

use super::Request;
use super::homogeneous::Homogeneous;
use super::placement::{Bank, Call, MachineRegister, Placement, Registers, Stack};
use super::value::{Kind, Value};

const INTEGER: &[&str] = &["x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7"];
const FLOAT: &[&str] = &["v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7"];
/// It takes no register from the arguments.
const RESULT_ADDRESS: MachineRegister = MachineRegister { bank: Bank::Integer, name: "x8" };

pub(super) fn place(request: &Request) -> Call {
    let mut result = Allocator::new().argument(&request.result);
    if result.by_address {
        result = Placement::in_register(8, RESULT_ADDRESS).into_address();
    }
    let mut allocator = Allocator::new();
    let arguments = request.arguments.iter().map(|value| allocator.argument(value)).collect();
    Call { result, arguments }
}

struct Allocator {
    integer: Registers,
    float: Registers,
    stack: Stack,
}

impl Allocator {
    fn new() -> Self {
        Self {
            integer: Registers::new(Bank::Integer, INTEGER),
            float: Registers::new(Bank::Float, FLOAT),
            stack: Stack::new(8),
        }
    }

    fn argument(&mut self, value: &Value) -> Placement {
        let alignment = value.member_alignment.min(16);
        let placement = if let Some(homogeneous) = Homogeneous::of_arm(value) {
            self.in_float_registers(value.size, &homogeneous, alignment)
        } else if value.kind == Kind::NonTrivial || value.size > 16 {
            self.in_integer_registers(8, 8).into_address()
        } else {
            self.in_integer_registers(value.size, alignment)
        };
        // An aggregate is placed as if it were loaded from memory.
        if value.layout.target.is_big_endian() && value.kind == Kind::Integer {
            return placement.right_justified(8);
        }
        placement
    }

    fn in_float_registers(&mut self, size: u64, found: &Homogeneous, alignment: u64) -> Placement {
        if found.count > self.float.left() {
            self.float.give_up();
            return Placement::on_stack(size, self.stack.push(size, alignment));
        }
        let mut placement = Placement::default();
        self.float.fill(&mut placement, size, found.member.size);
        placement
    }

    fn in_integer_registers(&mut self, size: u64, alignment: u64) -> Placement {
        if alignment == 16 && size > 8 {
            self.integer.skip_to_even();
        }
        if size.div_ceil(8) > self.integer.left() {
            self.integer.give_up();
            return Placement::on_stack(size, self.stack.push(size, alignment));
        }
        let mut placement = Placement::default();
        self.integer.fill(&mut placement, size, 8);
        placement
    }
}
