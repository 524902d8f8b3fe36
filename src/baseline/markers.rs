//! The fixed words of a baseline, on which the reader and the writer agree.

/// The format that this version writes, and the newest that it reads.
pub const FORMAT: u32 = 2;
/// A baseline that was read in this format is written back in it.
pub const FIRST_FORMAT: u32 = 1;

/// A file cut at the end of a line is still YAML, so one that opens with this comment must close
/// with `CLOSING`.
pub const OPENING: &str = "# symgate baseline.";
pub const CLOSING: &str = "# end of baseline";

/// Stands for "no version" in a key whose name has an `@` of its own.
pub const NO_NODE: &str = "Base";

/// The short form of a function whose type is not known.
pub const FUNCTION: &str = "function";

/// A type that programs cannot see inside. Format 1 has this word for the next two as well.
pub const OPAQUE: &str = "opaque";

/// A type that programs may see inside, and that the source did not describe.
pub const UNDESCRIBED: &str = "undescribed";

/// A class of the C++ standard library that holds none of the library's own types.
pub const STANDARD: &str = "standard";
