//! Profiles and coverage reports: which functions ran, and how much.

mod lcov;
mod sampled;
mod spreadsheet;

use rustc_hash::FxHashMap;

use super::text_cleanup::{self, Line};
use crate::error::{Error, Result};
use crate::model::{Profile, Sample, Unit};
use crate::names::file_name;
use crate::text::shortened;

/// One row of a profile, which may or may not be a function.
struct Row {
    module: Option<String>,
    name: String,
    weight: f64,
}

type Rows = Option<Result<(Vec<Row>, Unit)>>;

pub fn is_profile(text: &str) -> bool {
    rows(text).is_some()
}

pub fn read(text: &str) -> Result<Profile> {
    let (rows, unit) = rows(text).unwrap_or_else(|| {
        Err(Error::new("this is not a profile or coverage report of a known format")
            .help("symgate reads perf report --stdio, gprof, VTune CSV, MAQAO tables and lcov"))
    })?;
    let (mut defined, mut imported) = (Vec::new(), Vec::new());
    for Row { module, name, weight } in rows {
        let module = module.filter(|m| !m.is_empty()).map(|path| file_name(&path).to_owned());
        if let Some(name) = import(&name) {
            imported.push(Sample { module: None, name: name.to_owned(), node: None, weight });
        } else if is_function(&name) {
            let versioned = name.rsplit_once('@').filter(|(_, node)| !node.contains([' ', ')']));
            let (name, node) =
                versioned.map_or((&*name, None), |(n, node)| (n, Some(node.to_owned())));
            defined.push(Sample {
                module,
                name: name.trim_end_matches('@').to_owned(),
                node,
                weight,
            });
        }
    }
    if defined.is_empty() && imported.is_empty() {
        return Err(Error::new("this profile names no function")
            .help("record it with symbols, and export its rows"));
    }
    Ok(Profile { samples: ranked(defined), imports: ranked(imported), unit })
}

fn rows(text: &str) -> Rows {
    let plain = text_cleanup::plain(text);
    let lines: Vec<Line> =
        text_cleanup::outputs(&plain).into_iter().flat_map(|output| output.lines).collect();
    sampled::perf(&lines)
        .or_else(|| sampled::gprof(&lines))
        .or_else(|| lcov::tracefile(&lines))
        .or_else(|| lcov::function_table(&lines))
        .or_else(|| spreadsheet::read(&lines))
}

/// The function that a PLT entry or an import thunk calls, which its module does not define.
fn import(name: &str) -> Option<&str> {
    let thunk = name.strip_prefix("[Import thunk ").and_then(|rest| rest.strip_suffix(']'));
    thunk.or_else(|| name.strip_suffix("@plt")).filter(|name| !name.is_empty())
}

fn is_function(name: &str) -> bool {
    let lower = name.to_lowercase();
    !(name.is_empty()
        || name.starts_with(['[', '@'])
        || name == "<unknown>"
        || ["0x", "func@0x", "loop ", "unknown_kernel", "unknown function"]
            .iter()
            .any(|p| lower.starts_with(p))
        || name.bytes().all(|byte| byte.is_ascii_digit())
        || name.ends_with("@start"))
}

/// Adds up repeats, and sorts by module and then function, the hottest first.
fn ranked(mut samples: Vec<Sample>) -> Vec<Sample> {
    samples.sort_by(|a, b| (&a.module, &a.name).cmp(&(&b.module, &b.name)));
    samples.dedup_by(|later, kept| {
        let same = (&later.module, &later.name) == (&kept.module, &kept.name);
        if same {
            kept.weight += later.weight;
            kept.node = kept.node.take().filter(|node| Some(node) == later.node.as_ref());
        }
        same
    });
    let mut totals: FxHashMap<Option<String>, f64> = FxHashMap::default();
    for sample in &mut samples {
        // Sums of decimal fractions pick up noise in their last bits.
        sample.weight = (sample.weight * 1e9).round() / 1e9;
        *totals.entry(sample.module.clone()).or_default() += sample.weight;
    }
    samples.sort_by(|a, b| {
        let by_module =
            totals[&b.module].total_cmp(&totals[&a.module]).then(a.module.cmp(&b.module));
        by_module.then(b.weight.total_cmp(&a.weight))
    });
    samples
}

/// A time or a share, with a decimal point or comma, and perhaps a unit or grouped digits.
fn weight(text: &str) -> Option<f64> {
    let text = text.trim().trim_end_matches(['%', 's', ' ']).replace([' ', '\''], "");
    let number = match (text.rfind(','), text.rfind('.')) {
        (Some(comma), Some(point)) if comma < point => text.replace(',', ""),
        (Some(_), _) => text.replace('.', "").replace(',', "."),
        _ => text,
    };
    number.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

fn unreadable(line: &Line, cause: &str) -> Error {
    Error::new(format!("cannot read the row `{}`: {cause}", shortened(line.text.trim(), 80)))
        .at_line(line.number)
        .help("repair it, or export the profile again")
}
