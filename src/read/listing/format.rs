//! What a format of listing consists of, and the macro that turns the table of them into `Format`.

use crate::error::Result;
use crate::model::Library;
use crate::read::Context;
use crate::read::text_cleanup::Output;

/// How a format is recognized and read.
pub struct Reader {
    pub signature: Signature,
    pub read: fn(&Output, &Context) -> Result<Vec<Library>>,
}

/// Whether one line, as it stands in the file, is of a format.
pub type LineTest = fn(&str) -> bool;

/// What gives a format away, from the surest sign to the weakest.
#[derive(Clone, Copy)]
pub enum Signature {
    /// One line that no other format has.
    Heading(LineTest),
    /// One line that is a plain word, and so counts only where there is no heading.
    Keyword(LineTest),
    /// The shape of its rows. The format with the most rows wins.
    Rows(LineTest),
    /// Rows of so few fields that they come second in a tie.
    ShortRows(LineTest),
    /// How the whole text starts. It is asked only if few lines are rows of any format.
    Syntax(fn(&Output) -> bool),
    /// Most text would pass, so it is asked only if nothing else in the paste is a listing.
    LastResort(fn(&Output) -> bool),
    /// It is never detected here.
    None,
}

/// For a format that `--input-format` can name and that is read elsewhere.
pub const NOT_A_LISTING: Reader = read_elsewhere(Signature::None);

/// For a format that gives more than a `Library`.
pub const fn read_elsewhere(signature: Signature) -> Reader {
    Reader { signature, read: |_, _| Ok(Vec::new()) }
}

macro_rules! formats {
    ($(
        #[doc = $help:literal]
        $variant:ident($name:literal $(, $alias:literal)*) => $reader:expr,
    )*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
        #[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
        pub enum Format {
            $(
                #[doc = $help]
                #[serde(rename = $name)]
                #[cfg_attr(feature = "cli", value(name = $name $(, alias = $alias)*))]
                $variant,
            )*
        }

        impl Format {
            /// In the order of the table.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// As the config and the command line spell it.
            pub fn name(self) -> String {
                match self {
                    $(Self::$variant => $name.to_owned(),)*
                }
            }

            fn reader(self) -> $crate::read::listing::format::Reader {
                match self {
                    $(Self::$variant => $reader,)*
                }
            }
        }
    };
}
pub(super) use formats;
