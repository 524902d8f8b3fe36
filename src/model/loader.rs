//! What an ELF file asks of the loader, beyond its symbols and the libraries that it needs.

use schemars::JsonSchema;
use serde::Deserialize;

use super::FloatAbi;

/// Each fact has its default where it is as usual on the library's machine.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
pub struct Loader {
    pub float_abi: FloatAbi,
    /// What else the ELF header says of its ABI, such as `elfv1` or `abi-version=1`.
    pub variant: Vec<String>,
    /// It is an executable, which no other can load.
    pub program: bool,
    /// Its own references bind to its own definitions, as after `-Bsymbolic`.
    pub symbolic: bool,
    pub executable_stack: bool,
    /// Its thread-local variables have to lie in the block that is set aside when a program starts.
    pub static_tls: bool,
    /// `dlopen` refuses it.
    pub nodlopen: bool,
    /// The level of x86-64 that it is marked as needing, from 2 to 4.
    pub isa_level: Option<u8>,
    /// The largest pages that it loads with, in bytes, if the machine's kernels may have larger ones.
    pub page_size: Option<u64>,
    /// The entries of its `RUNPATH` or `RPATH`, without those into a build tree.
    pub search_path: Vec<String>,
    /// They are an `RPATH`, which also serves the libraries that it needs.
    pub rpath: bool,
    /// The libraries that it is a filter for, which have to be there.
    pub filters: Vec<String>,
    /// The same, where it does without them.
    pub auxiliaries: Vec<String>,
    /// The imports that no library which it needs defines, so that the program has to. Sorted.
    pub from_host: Vec<String>,
}

/// Whose dynamic loader a library is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LoaderRules {
    Glibc,
    Musl,
}
