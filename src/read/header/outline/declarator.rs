//! The names within one declaration: "Declarators" in the C and C++ standards.

use crate::read::header::lexer::{
    Token, TokenKind, after_brackets, after_template_arguments, is_qualifier, is_type_keyword,
    text_at,
};

/// The function that a declaration declares.
pub struct Function<'t, 'a> {
    /// As DWARF has it: `read`, `~Box` or `operator<<`.
    pub name: String,
    /// The last scope before the name, as in `Box::read`.
    pub qualifier: Option<&'a str>,
    pub line: u32,
    parameters: &'t [Token<'a>],
    /// All that follows the parameters.
    trailer: &'t [Token<'a>],
}

impl<'t, 'a> Function<'t, 'a> {
    /// `None` if the tokens declare something else, such as a pointer to a function.
    pub fn find(tokens: &'t [Token<'a>]) -> Option<Self> {
        let mut at = 0;
        while at < tokens.len() {
            match tokens[at].text {
                "operator" => return Self::operator(tokens, at),
                "(" => return Self::at_parenthesis(tokens, at),
                "=" | "[" | "{" => return None,
                "<" => at = after_template_arguments(tokens, at).max(at + 1),
                _ => at += 1,
            }
        }
        None
    }

    fn operator(tokens: &'t [Token<'a>], keyword: usize) -> Option<Self> {
        // The name has at least one token, which for `operator()` is a parenthesis too.
        let open = (keyword + 2..tokens.len()).find(|&at| tokens[at].text == "(")?;
        let mut name = "operator".to_owned();
        for token in &tokens[keyword + 1..open] {
            if token.is_word() {
                name.push(' ');
            }
            name.push_str(token.text);
        }
        Some(Self { name, ..Self::new(tokens, keyword, open) })
    }

    fn at_parenthesis(tokens: &'t [Token<'a>], open: usize) -> Option<Self> {
        // `int (name)(int)` keeps a macro of that name from expanding.
        if text_at(tokens, open + 2) == ")" && text_at(tokens, open + 3) == "(" {
            return Some(Self::new(tokens, open + 1, open + 3));
        }
        // `void (*name(int))(int)` returns a pointer to a function.
        if matches!(text_at(tokens, open + 1), "*" | "&") {
            if text_at(tokens, open + 3) != "(" {
                return None;
            }
            return Some(Self::new(tokens, open + 2, open + 3));
        }
        let name = open.checked_sub(1)?;
        if !tokens[name].is_word() || is_type_keyword(tokens[name].text) {
            return None;
        }
        Some(Self::new(tokens, name, open))
    }

    fn new(tokens: &'t [Token<'a>], name_at: usize, open: usize) -> Self {
        let mut name = tokens[name_at].text.to_owned();
        let mut before = &tokens[..name_at];
        if let [rest @ .., tilde] = before
            && tilde.text == "~"
        {
            name.insert(0, '~');
            before = rest;
        }
        let end = after_brackets(tokens, open);
        Self {
            name,
            qualifier: qualifier(before),
            line: tokens[name_at].line,
            parameters: &tokens[open + 1..(end - 1).max(open + 1)],
            trailer: &tokens[end..],
        }
    }

    /// Whether it ends in `= word`, for `0`, `default` or `delete`.
    pub fn is_assigned(&self, word: &str) -> bool {
        matches!(self.trailer, [.., equals, last] if equals.text == "=" && last.text == word)
    }

    /// The parameters as source code on one line, without default arguments.
    pub fn parameter_source(&self) -> String {
        let mut source = String::new();
        for parameter in split_at_commas(self.parameters) {
            for token in parameter.iter().take_while(|token| token.text != "=") {
                let space = if token.kind == TokenKind::Punctuation { "" } else { " " };
                source.extend([space, token.text]);
            }
            source.push(',');
        }
        source.trim_end_matches(',').to_owned()
    }

    pub fn parameter_names(&self) -> Vec<Option<Box<str>>> {
        let mut names = Vec::new();
        for parameter in split_at_commas(self.parameters) {
            let is_no_parameter = parameter.iter().all(|token| matches!(token.text, "void" | "."));
            if !is_no_parameter {
                names.push(parameter_name(parameter).map(Box::from));
            }
        }
        names
    }
}

/// `Box` for tokens that end in `Box::` or `Box<T>::`.
fn qualifier<'a>(before_name: &[Token<'a>]) -> Option<&'a str> {
    let (separator, scope) = before_name.split_last()?;
    if separator.text != "::" {
        return None;
    }
    let mut depth = 0usize;
    for token in scope.iter().rev() {
        match token.text {
            ">" => depth += 1,
            "<" => depth = depth.saturating_sub(1),
            name if depth == 0 => return Some(name),
            _ => {}
        }
    }
    None
}

fn split_at_commas<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut at = 0;
    while at < tokens.len() {
        if tokens[at].text == "," {
            parts.push(&tokens[start..at]);
            start = at + 1;
        }
        at = after_part(tokens, at);
    }
    parts.push(&tokens[start..]);
    parts
}

/// The position after one token, or after all that it encloses.
fn after_part(tokens: &[Token], at: usize) -> usize {
    let opens_arguments = tokens[at].text == "<" && at > 0 && tokens[at - 1].is_word();
    if opens_arguments && text_at(tokens, at + 1) != "<" {
        return after_template_arguments(tokens, at).max(at + 1);
    }
    after_brackets(tokens, at)
}

/// The first word that follows a complete type.
fn parameter_name<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    let mut has_type = false;
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let is_in_qualified_name =
            text_at(tokens, at + 1) == "::" || (at > 0 && tokens[at - 1].text == "::");
        match token.text {
            "=" | "[" | ")" => return None,
            // The name of a pointer to a function is inside the parenthesis.
            "(" if matches!(text_at(tokens, at + 1), "*" | "&") => {
                at += 1;
                continue;
            }
            "struct" | "union" | "enum" | "class" | "typename" => {}
            word if is_qualifier(word) || !token.is_word() => {}
            word if has_type && !is_type_keyword(word) && !is_in_qualified_name => {
                return Some(word);
            }
            _ => has_type = true,
        }
        at = after_part(tokens, at);
    }
    None
}

/// The words that may be the names that a declaration declares, as `v` and `f` in
/// `int v[2], (*f)(int n)`.
pub fn declared_names<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t Token<'a>> {
    let mut names = Vec::new();
    for declarator in split_at_commas(tokens) {
        let mut at = 0;
        while let Some(token) = declarator.get(at) {
            let next = text_at(declarator, at + 1);
            let ends_name = matches!(next, "" | "(" | ")" | "[" | "=" | "{" | "__asm__");
            if token.is_word() && ends_name && !is_type_keyword(token.text) {
                names.push(token);
            }
            let encloses_name = matches!(next, "*" | "&") || text_at(declarator, at + 3) == "(";
            match token.text {
                "=" => break,
                "(" if encloses_name => at += 1,
                _ => at = after_part(declarator, at),
            }
        }
    }
    names
}
