//! Splits C and C++ into tokens, as far as finding declarations needs. Any text gives tokens.

/// A token, and where it stands.
#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// Counted from 1.
    pub line: u32,
    /// The index of its file, for tokens that come from several.
    pub file: u32,
    /// Only space and comments are before it on its logical line.
    pub starts_line: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    Number,
    /// A string or a character, with its quotes.
    Quoted,
    /// `::`, `->`, or a single character.
    Punctuation,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }
}

pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::new();
    let mut line = 1;
    let mut starts_line = true;
    let mut at = 0;
    while at < bytes.len() {
        let (kind, length) = next_piece(&text[at..]);
        let piece = &text[at..at + length];
        if let Some(kind) = kind {
            tokens.push(Token { kind, text: piece, line, file: 0, starts_line });
            starts_line = false;
        }
        starts_line |= piece == "\n";
        line += piece.bytes().filter(|&byte| byte == b'\n').count() as u32;
        at += length;
    }
    tokens
}

/// The kind and the length of what `text` starts with. Space and comments have no kind.
fn next_piece(text: &str) -> (Option<TokenKind>, usize) {
    let bytes = text.as_bytes();
    match bytes {
        [b'\\', b'\n', ..] => (None, 2),
        [b'\\', b'\r', b'\n', ..] => (None, 3),
        [b'/', b'/', ..] => (None, text.find('\n').unwrap_or(text.len())),
        [b'/', b'*', ..] => (None, text[2..].find("*/").map_or(text.len(), |end| end + 4)),
        [first, ..] if first.is_ascii_whitespace() => (None, 1),
        [b'"' | b'\'', ..] => (Some(TokenKind::Quoted), quoted_length(bytes)),
        [b'0'..=b'9', ..] => (Some(TokenKind::Number), length_while(bytes, is_in_number)),
        [first, ..] if is_in_word(*first) => {
            (Some(TokenKind::Word), length_while(bytes, is_in_word))
        }
        [b':', b':', ..] | [b'-', b'>', ..] => (Some(TokenKind::Punctuation), 2),
        _ => (Some(TokenKind::Punctuation), 1),
    }
}

/// A quote that is not closed ends with its line, as the one in `#error don't` does.
fn quoted_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while at < bytes.len() && bytes[at] != b'\n' {
        if bytes[at] == bytes[0] {
            return at + 1;
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}

fn length_while(bytes: &[u8], belongs: fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| belongs(byte)).count()
}

/// All bytes of a character beyond ASCII count, so that no token ends inside one.
fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

fn is_in_number(byte: u8) -> bool {
    is_in_word(byte) || byte == b'.' || byte == b'\''
}

/// The position after the bracket that closes the one at `open`, or the end if none does.
pub fn after_brackets(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0usize;
    for (position, token) in tokens.iter().enumerate().skip(open) {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 {
            return position + 1;
        }
    }
    tokens.len()
}

/// As `after_brackets`, for the `<` of template arguments. A `;` shows that it was none.
pub fn after_template_arguments(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0usize;
    let mut at = open;
    while let Some(token) = tokens.get(at) {
        match token.text {
            "<" => depth += 1,
            ">" if depth <= 1 => return at + 1,
            ">" => depth -= 1,
            ";" | "}" => return at,
            _ => {}
        }
        at = after_brackets(tokens, at);
    }
    tokens.len()
}

/// The text of the token at a position, and nothing past the end.
pub fn text_at<'a>(tokens: &[Token<'a>], position: usize) -> &'a str {
    tokens.get(position).map_or("", |token| token.text)
}

pub fn is_scope_keyword(word: &str) -> bool {
    matches!(word, "namespace" | "class" | "struct" | "union" | "enum")
}

/// The keywords that can end a type, so that no name need follow.
pub fn is_type_keyword(word: &str) -> bool {
    matches!(
        word,
        "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned"
    ) || matches!(word, "bool" | "_Bool" | "_Complex" | "__int128")
        || is_qualifier(word)
}

pub fn is_qualifier(word: &str) -> bool {
    matches!(word, "const" | "volatile" | "restrict" | "__restrict" | "__restrict__" | "register")
        || matches!(
            word,
            "__const" | "_Nonnull" | "_Nullable" | "inline" | "__inline" | "__inline__"
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        tokenize(source).iter().map(|token| token.text).collect()
    }

    #[test]
    fn comments_and_continuations_are_space() {
        assert_eq!(
            texts("a/* b */::c // d\n1'000 \\\r\n'\\''"),
            ["a", "::", "c", "1'000", "'\\''"]
        );
        assert_eq!(texts("#error don't\nnext"), ["#", "error", "don", "'t", "next"]);
    }

    #[test]
    fn text_that_is_cut_anywhere_gives_tokens() {
        let source = "é \"a\\é\" /*/ x */ '\\é' 1é\\\n";
        for (end, _) in source.char_indices() {
            let length: usize = texts(&source[..end]).iter().map(|text| text.len()).sum();
            assert!(length <= end);
        }
    }
}
