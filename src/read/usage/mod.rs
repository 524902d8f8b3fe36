//! Profiles and coverage reports: which functions ran, and how much.

mod gprof;
mod lcov;
mod perf;
mod row;
mod spreadsheet;

use rustc_hash::FxHashMap;

use super::text_cleanup::{self, Line};
use crate::error::{Error, Result};
use crate::model::{Profile, Sample};
use crate::names::file_name;
use row::{Row, Table};

/// Reads the table of one format. `Ok(None)` says that the text is of another.
type TableReader = fn(&[Line]) -> Result<Option<Table>>;

/// In the order in which they are tried.
const READERS: [TableReader; 5] =
    [perf::read, gprof::read, lcov::read_tracefile, lcov::read_function_table, spreadsheet::read];

/// Reads a profile or a coverage report of any known format.
pub fn read(text: &str) -> Result<Profile> {
    let Some(table) = read_table(text)? else {
        return Err(Error::new("this is not a profile or coverage report of a known format")
            .help("symgate reads perf report --stdio, gprof, VTune CSV, MAQAO tables and lcov"));
    };
    let mut samples = Vec::new();
    let mut imports = Vec::new();
    for row in &table.rows {
        if let Some(name) = imported_function(&row.name) {
            let name = name.to_owned();
            imports.push(Sample { module: None, name, node: None, weight: row.weight });
        } else if is_function(&row.name) {
            samples.push(sample_of(row));
        }
    }
    if samples.is_empty() && imports.is_empty() {
        return Err(Error::new("this profile names no function")
            .help("record it with symbols, and export its rows"));
    }
    Ok(Profile { samples: rank(samples), imports: rank(imports), unit: table.unit })
}

/// Whether the text is a profile, even one with a row that cannot be read.
pub fn is_profile(text: &str) -> bool {
    !matches!(read_table(text), Ok(None))
}

fn read_table(text: &str) -> Result<Option<Table>> {
    let plain = text_cleanup::plain(text);
    let outputs = text_cleanup::outputs(&plain);
    let lines: Vec<Line> = outputs.into_iter().flat_map(|output| output.lines).collect();
    for reader in READERS {
        if let Some(table) = reader(&lines)? {
            return Ok(Some(table));
        }
    }
    Ok(None)
}

/// The function that a PLT entry or an import thunk calls, which its module does not define.
fn imported_function(name: &str) -> Option<&str> {
    let of_thunk = name.strip_prefix("[Import thunk ").and_then(|rest| rest.strip_suffix(']'));
    let function = of_thunk.or_else(|| name.strip_suffix("@plt"))?;
    if function.is_empty() { None } else { Some(function) }
}

/// Profilers also have rows for loops, for sums, and for addresses that they cannot name.
fn is_function(name: &str) -> bool {
    const PREFIXES: [&str; 5] = ["0x", "func@0x", "loop ", "unknown_kernel", "unknown function"];
    let lowercase = name.to_lowercase();
    let is_other_row = name.is_empty()
        || name.starts_with(['[', '@'])
        || name == "<unknown>"
        || PREFIXES.iter().any(|prefix| lowercase.starts_with(prefix))
        || name.bytes().all(|byte| byte.is_ascii_digit())
        || name.ends_with("@start");
    !is_other_row
}

fn sample_of(row: &Row) -> Sample {
    let module = match row.module.as_deref() {
        None | Some("") => None,
        Some(path) => Some(file_name(path).to_owned()),
    };
    let mut name = row.name.as_str();
    let mut node = None;
    if let Some((before, after)) = name.rsplit_once('@')
        && !after.contains([' ', ')'])
    {
        name = before;
        node = Some(after.to_owned());
    }
    Sample { module, name: name.trim_end_matches('@').to_owned(), node, weight: row.weight }
}

/// Adds up repeats, and sorts by module and then function, the hottest first.
fn rank(samples: Vec<Sample>) -> Vec<Sample> {
    let mut samples = add_up_repeats(samples);
    let mut module_weights: FxHashMap<Option<String>, f64> = FxHashMap::default();
    for sample in &mut samples {
        // Sums of decimal fractions pick up noise in their last bits.
        sample.weight = (sample.weight * 1e9).round() / 1e9;
        *module_weights.entry(sample.module.clone()).or_default() += sample.weight;
    }
    samples.sort_by(|left, right| {
        module_weights[&right.module]
            .total_cmp(&module_weights[&left.module])
            .then(left.module.cmp(&right.module))
            .then(right.weight.total_cmp(&left.weight))
    });
    samples
}

/// One sample for each module and name. It keeps a version only if all its rows have that one.
fn add_up_repeats(mut samples: Vec<Sample>) -> Vec<Sample> {
    samples.sort_by(|left, right| left.module.cmp(&right.module).then(left.name.cmp(&right.name)));
    let mut sums: Vec<Sample> = Vec::new();
    for sample in samples {
        match sums.last_mut() {
            Some(sum) if sum.module == sample.module && sum.name == sample.name => {
                sum.weight += sample.weight;
                if sum.node != sample.node {
                    sum.node = None;
                }
            }
            _ => sums.push(sample),
        }
    }
    sums
}
