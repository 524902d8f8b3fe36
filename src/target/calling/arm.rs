//! The Procedure Call Standard for the Arm Architecture: "The Base Procedure Call Standard" for
//! soft float, and "VFP and SIMD vector Register Arguments" for hard float.

use super::homogeneous::Homogeneous;
use super::placement::{Bank, Call, MachineRegister, Placement, Registers, Stack};
use super::value::{Kind, Value};
use super::{Extension, Request, Trust};
use crate::model::FloatAbi;

const CORE: &[&str] = &["r0", "r1", "r2", "r3"];
/// The wider registers are made of these: `d0` is `s0` and `s1`.
const VFP: [&str; 16] = [
    "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "s12", "s13", "s14",
    "s15",
];

pub(super) fn place(request: &Request) -> Call {
    // A variadic function keeps to the base standard, even for its named arguments and its result.
    let uses_vfp = request.float_abi != FloatAbi::Soft && !request.is_variadic;
    let mut allocator = Allocator::new(uses_vfp);
    let result = if allocator.returns_in_memory(&request.result) {
        allocator.address()
    } else {
        Allocator::new(uses_vfp).argument(&request.result)
    };
    let arguments = request.arguments.iter().map(|value| allocator.argument(value)).collect();
    Call { result, arguments }
}

pub(super) fn extension(is_signed: bool) -> Extension {
    Extension { bytes: 4, is_signed, trusted_by: Trust::Everybody }
}

struct Allocator {
    uses_vfp: bool,
    core: Registers,
    is_vfp_free: [bool; VFP.len()],
    stack: Stack,
}

impl Allocator {
    fn new(uses_vfp: bool) -> Self {
        let core = Registers::new(Bank::Integer, CORE);
        Self { uses_vfp, core, is_vfp_free: [true; VFP.len()], stack: Stack::new(4) }
    }

    fn vfp_candidate(&self, value: &Value) -> Option<Homogeneous> {
        if self.uses_vfp { Homogeneous::of_arm(value) } else { None }
    }

    fn returns_in_memory(&self, value: &Value) -> bool {
        match value.kind {
            _ if self.vfp_candidate(value).is_some() => false,
            Kind::NonTrivial => true,
            Kind::Aggregate | Kind::Complex => value.size > 4,
            Kind::Void | Kind::Integer | Kind::Float | Kind::Vector => value.size > 16,
        }
    }

    fn argument(&mut self, value: &Value) -> Placement {
        let alignment = value.member_alignment.min(8);
        if value.kind == Kind::NonTrivial {
            return self.address();
        }
        let Some(homogeneous) = self.vfp_candidate(value) else {
            return self.in_core_registers(value.size, alignment);
        };
        if let Some(placement) = self.in_vfp_registers(&homogeneous) {
            return placement;
        }
        self.is_vfp_free.fill(false);
        Placement::on_stack(value.size, self.stack.push(value.size, alignment))
    }

    fn address(&mut self) -> Placement {
        self.in_core_registers(4, 4).into_address()
    }

    /// A value takes the lowest free registers that suit it, so a float may fill a gap that a
    /// double has left.
    fn in_vfp_registers(&mut self, found: &Homogeneous) -> Option<Placement> {
        let per_member = found.member.size.div_ceil(4) as usize;
        let needed = per_member * found.count as usize;
        let mut starts = (0..=VFP.len().checked_sub(needed)?).step_by(per_member);
        let first = starts.find(|&first| !self.is_vfp_free[first..][..needed].contains(&false))?;
        self.is_vfp_free[first..][..needed].fill(false);

        let width = found.member.size.min(4);
        let mut placement = Placement::default();
        for (index, name) in (0..).zip(&VFP[first..][..needed]) {
            let register = MachineRegister { bank: Bank::Float, name };
            placement.add(index * width..(index + 1) * width, register);
        }
        Some(placement)
    }

    fn in_core_registers(&mut self, size: u64, alignment: u64) -> Placement {
        if alignment == 8 {
            self.core.skip_to_even();
        }
        // Only the first argument on the stack can have a part in registers.
        if size.div_ceil(4) > self.core.left() && !self.stack.is_empty() {
            self.core.give_up();
        }
        let mut placement = Placement::default();
        let placed = self.core.fill(&mut placement, size, 4);
        if placed < size {
            placement.add_on_stack(placed..size, self.stack.push(size - placed, alignment));
        }
        placement
    }
}
