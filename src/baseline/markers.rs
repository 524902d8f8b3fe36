//! The fixed words of a baseline, on which the reader and the writer agree.

/// The newest format that this version reads, and the one that it writes if headers were compiled.
pub const FORMAT: u32 = 2;
/// All else fits into this one, which older versions read too.
pub const FORMAT_WITHOUT_API: u32 = 1;

/// A file cut at the end of a line is still YAML, so one that opens with this comment must close
/// with `CLOSING`.
pub const OPENING: &str = "# symgate baseline.";
pub const CLOSING: &str = "# end of baseline";

/// Stands for "no version" in a key whose name has an `@` of its own.
pub const NO_NODE: &str = "Base";

/// The short form of a function whose type is not known.
pub const FUNCTION: &str = "function";

/// The short form of a type whose layout is not known.
pub const OPAQUE: &str = "opaque";
