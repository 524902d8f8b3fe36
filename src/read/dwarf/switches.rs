//! What the flags in a unit's `DW_AT_producer` say that its entries do not. gcc records them unless
//! it is told not to, and clang only with `-grecord-command-line`.

use super::vector_switches::VectorSwitches;
use crate::model::{
    CONVENTION_FLAGS, CallFlags, Convention, ConventionFlag, StructResults, VectorRegisters,
};

#[derive(Debug, Clone, Copy, Default)]
pub struct Switches {
    /// Debug info was asked for at a level that has types.
    pub asks_for_types: bool,
    pub is_strict_dwarf: bool,
    /// Some structs are described only in other units, even in C.
    pub leaves_out_structs: bool,
    /// `-mlong-double-128`, whose meaning depends on the machine.
    has_long_double_128: bool,
    /// `-mabi=ieeelongdouble`.
    has_ieee_long_double: bool,
    /// There is at least one flag, so that the absence of another means something.
    are_recorded: bool,
    vectors: VectorSwitches,
    struct_results: Option<StructResults>,
    convention: Option<&'static ConventionFlag>,
}

impl Switches {
    pub fn parse(producer: &str) -> Self {
        let mut switches = Self::default();
        let mut has_minimal_level = false;
        // Of two flags that contradict each other, the later counts.
        for flag in producer.split(' ') {
            switches.are_recorded |= flag.starts_with("-g") || flag.starts_with("-m");
            if let Some(option) = flag.strip_prefix("-m") {
                switches.add_machine_option(option);
            }
            match flag {
                "-g" | "-g2" | "-g3" | "-ggdb" | "-ggdb2" | "-ggdb3" => {
                    switches.asks_for_types = true;
                }
                "-g1" | "-ggdb1" | "-gmlt" | "-gline-tables-only" => has_minimal_level = true,
                "-gstrict-dwarf" => switches.is_strict_dwarf = true,
                "-gno-strict-dwarf" => switches.is_strict_dwarf = false,
                _ if flag.starts_with("-gdwarf") => switches.asks_for_types = true,
                _ if flag.starts_with("-femit-struct-debug") => switches.leaves_out_structs = true,
                "-mabi=sysv" | "-mno-rtd" | "-mregparm=0" => switches.convention = None,
                _ if let Some(known) = CONVENTION_FLAGS.iter().find(|known| known.flag == flag) => {
                    switches.convention = Some(known);
                }
                "-freg-struct-return" => switches.struct_results = Some(StructResults::Registers),
                "-fpcc-struct-return" => switches.struct_results = Some(StructResults::Memory),
                _ => {}
            }
        }
        // Versions of gcc differ in whether a later `-g` raises the level again.
        switches.asks_for_types &= !has_minimal_level;
        switches
    }

    /// `option` is what follows `-m`.
    fn add_machine_option(&mut self, option: &str) {
        if let Some(bits) = option.strip_prefix("long-double-") {
            self.has_long_double_128 = bits == "128";
        } else if matches!(option, "abi=ieeelongdouble" | "abi=ibmlongdouble") {
            self.has_ieee_long_double = option == "abi=ieeelongdouble";
        } else {
            self.vectors.add(option);
        }
    }

    /// Whether `long double` is an IEEE quadruple, on a machine where it is usually not.
    pub fn asks_for_quadruple(self, machine: Convention) -> bool {
        (machine.is_x86() && self.has_long_double_128)
            || (machine == Convention::PowerElfV2 && self.has_ieee_long_double)
    }

    /// What they change in the calls of a unit, against the machine's usual way.
    pub fn call_flags(self, machine: Convention) -> CallFlags {
        let mut flags = CallFlags::default();
        if machine.passes_vectors_by_flags() {
            flags.vector_registers = match self.vectors.widest(machine) {
                Some(_) if !self.are_recorded => VectorRegisters::Unrecorded,
                Some(bytes) if u64::from(bytes) <= machine.widest_vector() => {
                    VectorRegisters::Usual
                }
                Some(bytes) => VectorRegisters::UpTo(bytes),
                None => VectorRegisters::Unrecorded,
            };
        }
        flags.struct_results = self.struct_results;
        flags.convention = self.convention.filter(|flag| flag.machines.contains(&machine));
        flags
    }
}
