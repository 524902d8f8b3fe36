//! What is known about one input beyond its ABI: how it was read, and what could not be.

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{Word, read_word};

/// It stays out of baselines.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub input: InputKind,
    /// Why it has no types, should it have none.
    pub untyped_because: Option<NoTypes>,
    /// Debug info that should be there and could not be used: the reader's message, with its cure.
    pub debug_faults: Vec<String>,
    /// The separate files that its debug info was read from, or that were its own and held none.
    pub debug_files: Vec<String>,
    /// The types that a header of `headers` defines, and that the debug info only declares.
    pub undescribed_in_headers: Vec<String>,
    /// What each setting that names things came to in this input.
    pub settings: Vec<SettingUse>,
    /// The compiler does not record calling conventions, as gcc does not.
    pub hides_conventions: bool,
    /// Its debug info names no other compiler.
    pub is_built_by_gcc: bool,
    /// `None` unless the public headers were compiled in this run.
    pub headers: Option<HeaderEvidence>,
    /// Its types say how the source writes them.
    pub has_written_types: bool,
    /// Each set of names that one function has. Known with `has_written_types`.
    pub aliases: Vec<Vec<String>>,
    pub remarks: Vec<Remark>,
    pub locals: Vec<Local>,
    /// Whether it has a `DT_VERSYM` table, without which the loader cannot check any version.
    pub has_version_table: bool,
    /// GNU ld and gold define an absolute symbol named after each node. lld and mold do not.
    pub lacks_node_symbols: bool,
    /// `None` if it is known of each import whether a needed library defines it.
    pub undecided_imports: Option<UndecidedImports>,
}

/// Imports that no library at hand defines.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UndecidedImports {
    pub imports: Vec<String>,
    /// The needed libraries that were not found, or only in a copy that may be too old.
    pub libraries: Vec<String>,
}

/// One item of a setting, such as a pattern under `opaque`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SettingUse {
    #[serde(deserialize_with = "read_word")]
    pub key: Word,
    pub item: String,
    pub outcome: SettingOutcome,
}

/// Over several inputs, the greatest counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SettingOutcome {
    Unmatched,
    /// It was to supply the debug info that the input lacks, and did not.
    Insufficient,
    Matched,
}

impl SettingUse {
    pub fn new(key: &'static str, item: impl Into<String>, has_matched: bool) -> Self {
        let outcome = if has_matched { SettingOutcome::Matched } else { SettingOutcome::Unmatched };
        Self { key, item: item.into(), outcome }
    }
}

/// How far the public headers could be compiled.
#[derive(Debug, Clone, Default)]
pub struct HeaderEvidence {
    /// How many compiled.
    pub read: usize,
    pub unread: Vec<UnreadHeader>,
    /// All that those mention.
    pub unread_words: FxHashSet<String>,
    /// The headers that were left out for a path such as `internal/`.
    pub taken_for_private: Vec<String>,
    /// The headers that their package was taken to have for its other libraries.
    pub of_other_libraries: Vec<String>,
    pub declared_exports: usize,
    /// The constants that were taken to number the release or to describe the build.
    pub constants_left_out: Vec<String>,
}

/// A header that does not compile.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct UnreadHeader {
    pub header: String,
    /// The compiler's first.
    pub error: String,
    /// The file that the error says was not found.
    pub missing_include: Option<String>,
}

/// What a library was read from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum InputKind {
    #[default]
    Binary,
    /// Text that lists exports: a tool's output, a version script, a symbols file.
    Listing,
    Baseline,
}

/// Why an input has no types.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", content = "file", rename_all = "kebab-case")]
pub enum NoTypes {
    Listing,
    AbiXml,
    MachO,
    Dll,
    /// The baseline was made without them.
    Baseline,
    NoDebugInfo,
    /// The file that `.gnu_debuglink` names was not found.
    DebugFileMissing(String),
    /// Its separate debug file has symbols, and no DWARF.
    DebugFileWithoutDwarf,
    UnusableDebugInfo,
    /// It was built with `-g1`, or from assembly.
    DebugInfoWithoutTypes,
}

/// Something that a reader noticed and that changes no verdict.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remark {
    /// A table announces this many rows, and has one fewer.
    OneRowMissing {
        expected: usize,
    },
    /// A list of names goes on with other text from this line.
    TrailingText {
        line: usize,
    },
    /// From this line on, names have a `@NAME@`, which was taken for a wildcard.
    Placeholders {
        line: usize,
    },
    /// From this line on, Android's tags limit names to some machines, and none was named.
    MachineTags {
        line: usize,
    },
    HeadersDefineNoType,
    /// The debug info has these types and exports otherwise than the compiled headers.
    HeadersDisagree {
        names: Vec<String>,
    },
    /// The compiled headers may be those of another library.
    HeadersDeclareNoExport,
    /// `api` is set, and the input is no ELF binary.
    ApiNotApplied,
    /// Headers were given as a folder of packages, none of which is for this library.
    NoDevelopmentPackage,
}

/// A symbol that is defined but not exported.
#[derive(Debug, Clone, PartialEq)]
pub struct Local {
    pub name: String,
    /// A word for reports, such as `function` or `section`.
    pub kind: &'static str,
}
