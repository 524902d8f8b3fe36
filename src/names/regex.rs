//! Users' regular expressions, within limits on their cost. As in Perl and in C's `regcomp`, they
//! match bytes, so a class such as `\w` has only ASCII in it and stays small.

use fancy_regex::{BytesMode, Expr};

use crate::error::{Error, Result};
use crate::limits;

/// One of a suppression file.
pub struct Regex(regex::bytes::Regex);

/// One of a Debian template, which dpkg hands to Perl.
pub struct PerlRegex(fancy_regex::Regex);

/// Counts the expressions of one file that compile to much.
#[derive(Default)]
pub struct RegexBudget {
    heavy: usize,
}

impl Regex {
    pub fn new(text: &str, budget: &mut RegexBudget) -> Result<Self> {
        budget.compile(|limit| build(text, limit)).map(Self)
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text.as_bytes())
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl PerlRegex {
    pub fn new(text: &str, budget: &mut RegexBudget) -> Result<Self> {
        let mut builder = fancy_regex::RegexBuilder::new(&with_plain_brackets(text));
        builder.bytes_mode(BytesMode::Ascii).backtrack_limit(limits::REGEX_STEPS);
        let built = budget.compile(|limit| {
            builder.delegate_size_limit(limit).build().map_err(|error| {
                // The other crate tells the limit from a fault, and has the plainer words.
                build(text, limit).err().unwrap_or_else(|| unusable(text, &error.to_string()))
            })
        });
        built.map(Self)
    }

    /// One that takes too many steps does not match.
    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text.as_bytes()).unwrap_or(false)
    }
}

impl RegexBudget {
    /// `build` takes the most bytes that the expression may compile to.
    fn compile<T>(&mut self, mut build: impl FnMut(usize) -> Result<T>) -> Result<T> {
        if let Ok(light) = build(limits::LIGHT_REGEX_BYTES) {
            return Ok(light);
        }
        let heavy = build(limits::REGEX_BYTES)?;
        self.heavy += 1;
        if self.heavy > limits::HEAVY_REGEXES {
            let what = "the number of large regular expressions";
            return Err(limits::exceeded(what, limits::HEAVY_REGEXES));
        }
        Ok(heavy)
    }
}

fn build(text: &str, limit: usize) -> Result<regex::bytes::Regex> {
    match regex::bytes::RegexBuilder::new(text).unicode(false).size_limit(limit).build() {
        Ok(regex) => Ok(regex),
        Err(regex::Error::CompiledTooBig(limit)) => {
            Err(limits::exceeded_bytes("the compiled regular expression", limit as u64))
        }
        Err(error) => {
            // The crate's message draws the expression over several lines, and ends with the cause.
            let message = error.to_string();
            let cause = message.lines().last().unwrap_or_default();
            Err(unusable(text, cause.trim_start_matches("error: ")))
        }
    }
}

fn unusable(text: &str, cause: &str) -> Error {
    Error::new(format!("cannot use the regular expression `{text}`: {cause}"))
}

/// Pieces of text that all which the expression matches contains.
pub fn regex_pieces(text: &str) -> Vec<String> {
    let parts = match Expr::parse_tree(text).map(|tree| tree.expr) {
        Ok(Expr::Concat(parts)) => parts,
        Ok(whole) => vec![whole],
        Err(_) => return Vec::new(),
    };
    let mut pieces = Vec::new();
    let mut piece = String::new();
    for part in parts {
        match part {
            Expr::Literal { val, casei: false } => piece += &val,
            _ => pieces.push(std::mem::take(&mut piece)),
        }
    }
    pieces.push(piece);
    pieces
}

/// To Perl, `\<` and `\>` are these characters, and no word boundaries.
fn with_plain_brackets(text: &str) -> String {
    let pieces =
        text.split("\\\\").map(|piece| piece.replace("\\<", "\\x3c").replace("\\>", "\\x3e"));
    Vec::from_iter(pieces).join("\\\\")
}

#[cfg(test)]
mod tests {
    use super::{PerlRegex, RegexBudget};

    #[test]
    fn perls_own_syntax_is_read() {
        for (pattern, matching, other) in [
            ("^_Z(?!TS)", "_ZN1a", "_ZTS1a"),
            (r"^Box\<int\>", "Box<int>", "Box int"),
            (r"^(.)x\1\@Base", "axa@Base", "axb@Base"),
        ] {
            let regex = PerlRegex::new(pattern, &mut RegexBudget::default()).unwrap();
            assert!(regex.is_match(matching) && !regex.is_match(other), "{pattern}");
        }
    }
}
