//! What the flags in a unit's `DW_AT_producer` say that its entries do not. gcc records them unless
//! it is told not to, and clang only with `-grecord-command-line`.

#[derive(Debug, Clone, Copy, Default)]
pub struct Switches {
    /// Debug info was asked for at a level that has types.
    pub asks_for_types: bool,
    pub is_strict_dwarf: bool,
    /// Some structs are described only in other units, even in C.
    pub leaves_out_structs: bool,
    /// `-mlong-double-128`, whose meaning depends on the machine.
    pub has_long_double_128: bool,
}

impl Switches {
    pub fn parse(producer: &str) -> Self {
        let mut switches = Self::default();
        let mut has_minimal_level = false;
        // Of two flags that contradict each other, the later counts.
        for flag in producer.split(' ') {
            match flag {
                "-g" | "-g2" | "-g3" | "-ggdb" | "-ggdb2" | "-ggdb3" => {
                    switches.asks_for_types = true;
                }
                "-g1" | "-ggdb1" | "-gmlt" | "-gline-tables-only" => has_minimal_level = true,
                "-gstrict-dwarf" => switches.is_strict_dwarf = true,
                "-gno-strict-dwarf" => switches.is_strict_dwarf = false,
                _ if flag.starts_with("-gdwarf") => switches.asks_for_types = true,
                _ if flag.starts_with("-femit-struct-debug") => switches.leaves_out_structs = true,
                _ if flag.starts_with("-mlong-double-") => {
                    switches.has_long_double_128 = flag == "-mlong-double-128";
                }
                _ => {}
            }
        }
        // Versions of gcc differ in whether a later `-g` raises the level again.
        switches.asks_for_types &= !has_minimal_level;
        switches
    }
}
