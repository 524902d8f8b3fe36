//! Which exports the linker or the C runtime's start files defined, and not the library.
//!
//! Assumes: a symbol with one of the names below is theirs. C reserves these names.
//!
//! Can be wrong: if a library gives such a name to something of its own, that is not compared.
//! A linker symbol that is missing here is compared like any export.
//!
//! Overridden by: no setting.

/// Whether the toolchain defines a symbol of this name, on any machine.
pub fn is_linker_symbol(name: &str) -> bool {
    name.starts_with('_')
        && matches!(
            name,
            "_init"
                | "_fini"
                | "_end"
                | "_edata"
                | "_etext"
                | "__end__"
                | "__bss_start"
                | "__bss_start__"
                | "__bss_end__"
                | "_bss_end__"
                | "__data_start"
                | "_fbss"
                | "_fdata"
                | "_ftext"
                | "_gp"
                | "__gnu_local_gp"
                | "_DYNAMIC"
                | "_GLOBAL_OFFSET_TABLE_"
                | "_PROCEDURE_LINKAGE_TABLE_"
                | "__TMC_END__"
                | "__gmon_start__"
                | "__exidx_start"
                | "__exidx_end"
                | "_SDA_BASE_"
                | "_SDA2_BASE_"
                | "__global_pointer$"
                | "__gnu_lto_v1"
                | "__gnu_lto_slim"
        )
}
