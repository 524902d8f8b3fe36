//! Bounds on untrusted input, all far above real use. `symgate explain limits` lists them.

use crate::error::{Error, ErrorKind};

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// A listing, profile, baseline or config.
pub const TEXT_BYTES: u64 = 512 * MIB;
/// What is read from a pipe, which cannot be mapped.
pub const PIPE_BYTES: u64 = 2 * GIB;
/// Everything that one package unpacks to.
pub const UNPACKED_BYTES: u64 = 8 * GIB;
/// One decompressed debug section.
pub const SECTION_BYTES: u64 = 16 * GIB;
/// How many times larger than its packed form data may get, once past `RATIO_FLOOR_BYTES`.
const COMPRESSION_RATIO: u64 = 200;
const RATIO_FLOOR_BYTES: u64 = 64 * MIB;

/// Mappings and lists inside one another.
pub const YAML_DEPTH: usize = 32;
/// `#include`s inside one another, in a Debian symbols template.
pub const INCLUDE_DEPTH: usize = 16;
/// All files that one template includes.
pub const INCLUDED_FILES: usize = 1_000;
/// As many as Linux follows in one path.
pub const LINKS_FOLLOWED: usize = 40;
/// Pointers, arrays, typedefs, scopes and by-value members inside one another.
pub const TYPE_DEPTH: usize = 128;
/// The parts of one type as it is spelled out, such as a signature with its callbacks.
pub const TYPE_PARTS: usize = 10_000;
/// Members of anonymous structs and unions, over all types of a library.
pub const FLATTENED_MEMBERS: usize = 2_000_000;
/// Versions of one name, which are compared each with each.
pub const VERSIONS_OF_A_NAME: usize = 256;
/// Functions at one address, past which an export is matched with its debug info only by name.
pub const ENTRIES_AT_AN_ADDRESS: usize = 256;
/// Wildcards and regular expressions in one listing, each of which is tried on every name.
pub const PATTERNS: usize = 10_000;
/// One regular expression, compiled.
pub const REGEX_BYTES: usize = 4 * MIB as usize;
/// One that compiles to more is heavy: it takes long to compile and to match.
pub const LIGHT_REGEX_BYTES: usize = 64 * KIB as usize;
/// In one file.
pub const HEAVY_REGEXES: usize = 16;
/// Steps back that a Perl expression with look-around or back-references takes for one name.
pub const REGEX_STEPS: usize = 100_000;
/// A longer name stays mangled.
pub const MANGLED_BYTES: usize = 16 * KIB as usize;
/// A name that would demangle to more stays mangled.
pub const DEMANGLED_BYTES: usize = 64 * KIB as usize;
/// The headers that `api` names.
pub const HEADERS: usize = 20_000;
/// One run of the compiler.
pub const COMPILER_SECONDS: u64 = 120;
/// Runs to find out which headers compile together. Those that are left then count as not read.
pub const COMPILER_RUNS: usize = 200;
/// Sets of headers that exclude one another.
pub const HEADER_GROUPS: usize = 16;
/// Runs for one such set, each without the questions that failed in the last.
pub const ROUNDS_OF_QUESTIONS: usize = 50;
/// Macros inside one another, past which only the compiler looks into them; and make's variables.
pub const MACRO_DEPTH: usize = 256;
/// The files that `init` looks through.
pub const PROJECT_FILES: usize = 1_000_000;
/// All that the variables of one makefile expand to.
pub const MAKE_EXPANSION_BYTES: u64 = 64 * MIB;

/// The most that `packed` bytes may unpack to, given an absolute ceiling.
pub fn unpacked_allowance(packed: u64, ceiling: u64) -> u64 {
    packed.saturating_mul(COMPRESSION_RATIO).max(RATIO_FLOOR_BYTES).min(ceiling)
}

/// The names in one binary may overlap in its string table, but not without bound.
pub fn name_allowance(file_bytes: usize) -> usize {
    file_bytes.saturating_mul(8).saturating_add(MIB as usize)
}

/// The error for an input past a limit. `what` is the subject of its sentence.
pub fn exceeded(what: &str, limit: impl std::fmt::Display) -> Error {
    Error::new(format!("{what} is over the limit of {limit}"))
        .with_kind(ErrorKind::LimitExceeded)
        .help("real inputs stay far below it; `symgate explain limits` lists the limits")
}

/// As `exceeded`, for a limit in bytes.
pub fn exceeded_bytes(what: &str, limit: u64) -> Error {
    exceeded(what, format!("{} MiB", limit / MIB))
}
