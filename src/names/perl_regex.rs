//! The regular expressions of Debian's templates, which dpkg hands to Perl.

use fancy_regex::{Regex, RegexBuilder};

use crate::error::{Error, Result};
use crate::limits;

pub struct PerlRegex(Regex);

impl PerlRegex {
    pub fn new(text: &str) -> Result<Self> {
        let built = RegexBuilder::new(&with_plain_brackets(text))
            .backtrack_limit(limits::REGEX_STEPS)
            .delegate_size_limit(limits::REGEX_BYTES)
            .build();
        match built {
            Ok(regex) => Ok(Self(regex)),
            // The other crate tells the limit from a fault, and has the plainer words.
            Err(error) => Err(super::wildcard::regex(text).err().unwrap_or_else(|| {
                Error::new(format!("cannot use the regular expression `{text}`: {error}"))
            })),
        }
    }

    /// One that takes too many steps does not match.
    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text).unwrap_or(false)
    }
}

/// To Perl, `\<` and `\>` are these characters, and no word boundaries.
fn with_plain_brackets(text: &str) -> String {
    let pieces =
        text.split("\\\\").map(|piece| piece.replace("\\<", "\\x3c").replace("\\>", "\\x3e"));
    Vec::from_iter(pieces).join("\\\\")
}

#[cfg(test)]
mod tests {
    use super::PerlRegex;

    #[test]
    fn perls_own_syntax_is_read() {
        for (pattern, matching, other) in [
            ("^_Z(?!TS)", "_ZN1a", "_ZTS1a"),
            (r"^Box\<int\>", "Box<int>", "Box int"),
            (r"^(.)x\1\@Base", "axa@Base", "axb@Base"),
        ] {
            let regex = PerlRegex::new(pattern).unwrap();
            assert!(regex.is_match(matching) && !regex.is_match(other), "{pattern}");
        }
    }
}
