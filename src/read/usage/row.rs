//! What the reader of each format of profile yields, and what they share in reading a row.

use crate::error::Error;
use crate::model::Unit;
use crate::read::text_cleanup::Line;
use crate::text::shortened;

/// The rows of a profile as the tool printed them.
pub struct Table {
    pub rows: Vec<Row>,
    pub unit: Unit,
}

/// One row of a profile, which may or may not be a function.
pub struct Row {
    /// The name or path of the program or library.
    pub module: Option<String>,
    pub name: String,
    pub weight: f64,
}

/// A time or a share, with a decimal point or comma, and perhaps a unit or grouped digits.
pub fn parse_weight(text: &str) -> Option<f64> {
    let text = text.trim().trim_end_matches(['%', 's', ' ']).replace([' ', '\''], "");
    let number = match (text.rfind(','), text.rfind('.')) {
        // 1,234.5
        (Some(comma), Some(point)) if comma < point => text.replace(',', ""),
        // 1.234,5 or 0,5
        (Some(_), _) => text.replace('.', "").replace(',', "."),
        (None, _) => text,
    };
    let weight: f64 = number.parse().ok()?;
    if weight.is_finite() && weight >= 0.0 { Some(weight) } else { None }
}

/// The error for a row of the table that cannot be read.
pub fn unreadable(line: &Line, cause: &str) -> Error {
    Error::new(format!("cannot read the row `{}`: {cause}", shortened(line.text.trim(), 80)))
        .at_line(line.number)
        .help("repair it, or export the profile again")
}
