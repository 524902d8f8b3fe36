//! Steps over the productions of a mangled name without building anything.

/// A position in a mangled name. Each `skip_` method returns `None` if the name ends too soon or is
/// malformed, after which the position means nothing.
pub struct Cursor<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(name: &'a str) -> Self {
        Self { bytes: name.as_bytes(), position: 0 }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// The bytes from here on.
    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }

    pub fn advance(&mut self, bytes: usize) {
        self.position += bytes;
    }

    /// `<source-name>`: a length, and an identifier of that length.
    pub fn skip_source_name(&mut self) -> Option<()> {
        let rest = self.rest();
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let length: usize = str::from_utf8(&rest[..digits]).ok()?.parse().ok()?;
        if length > rest.len() - digits {
            return None;
        }
        self.advance(digits + length);
        Some(())
    }

    /// `<template-args>`, from its `I` to its `E`. The arguments are not parsed: it is enough to
    /// count what an `E` closes, and to step over whatever holds letters or digits of its own.
    pub fn skip_template_args(&mut self) -> Option<()> {
        self.advance(1);
        let mut depth = 1usize;
        while depth > 0 {
            match self.rest() {
                [] => return None,
                [b'E', ..] => {
                    depth -= 1;
                    self.advance(1);
                }
                // <template-args>, <nested-name>, an expression, <function-type>, an argument
                // pack, <local-name>.
                [b'I' | b'N' | b'X' | b'F' | b'J' | b'Z', ..] => {
                    depth += 1;
                    self.advance(1);
                }
                // <decltype>.
                [b'D', b't' | b'T', ..] => {
                    depth += 1;
                    self.advance(2);
                }
                // An <expr-primary> that names a symbol: `L_Z <encoding> E`.
                [b'L', b'_', ..] => {
                    depth += 1;
                    self.advance(3);
                }
                [b'L', ..] => self.skip_literal()?,
                [b'0'..=b'9', ..] => self.skip_source_name()?,
                // A vector's length.
                [b'D', b'v', ..] => self.skip_past(b'_')?,
                // An abbreviation such as `Ss`, or a <builtin-type> such as `Dn`.
                [b'S' | b'D', b'a'..=b'z', ..] => self.advance(2),
                // The number in a <substitution>, <template-param> or <array-type>.
                [b'S' | b'T' | b'A', ..] => self.skip_past(b'_')?,
                _ => self.advance(1),
            }
        }
        Some(())
    }

    /// `L <type> <value> E`, in which the digits of the value are no length.
    fn skip_literal(&mut self) -> Option<()> {
        self.advance(1);
        match self.rest() {
            [b'N', ..] => self.skip_nested_enum_name()?,
            [b'0'..=b'9', ..] => self.skip_source_name()?,
            [b'S', b't', ..] => {
                self.advance(2);
                self.skip_source_name()?;
            }
            [b'S', ..] => self.skip_past(b'_')?,
            // A <builtin-type> has no `E` in it.
            _ => {}
        }
        self.skip_past(b'E')
    }

    /// The `<nested-name>` of a literal's enum type, from its `N`. It holds no literals of its own.
    fn skip_nested_enum_name(&mut self) -> Option<()> {
        self.advance(1);
        let mut depth = 1usize;
        while depth > 0 {
            match self.rest() {
                [] => return None,
                [b'E', ..] => {
                    depth -= 1;
                    self.advance(1);
                }
                [b'N' | b'I', ..] => {
                    depth += 1;
                    self.advance(1);
                }
                [b'0'..=b'9', ..] => self.skip_source_name()?,
                [b'S', b'a'..=b'z', ..] => self.advance(2),
                [b'S', ..] => self.skip_past(b'_')?,
                _ => self.advance(1),
            }
        }
        Some(())
    }

    fn skip_past(&mut self, end: u8) -> Option<()> {
        let distance = self.rest().iter().position(|&byte| byte == end)?;
        self.advance(distance + 1);
        Some(())
    }
}
