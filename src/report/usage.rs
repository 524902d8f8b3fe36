//! What a profile saw in use, by module or against libraries.

use serde_json::{Value, json};

use super::json::pretty;
use crate::model::{Profile, Sample};
use crate::names::demangle::readable;
use crate::names::{split_node, version_order};
use crate::program::{ProfileMatch, SeenFunction};
use crate::text::{pluralize, printable};

/// How many functions of one module are shown without `--all`.
const FUNCTIONS_SHOWN: usize = 10;

/// A node that a profile shows to be needed, and the function that shows it.
struct NeededNode<'a> {
    node: &'a str,
    cause: &'a Sample,
}

pub fn text(profile: &Profile, all: bool) -> String {
    let total = profile.total();
    let mut out = String::new();
    for samples in profile.samples.chunk_by(|a, b| a.module == b.module) {
        let module = printable(samples[0].module.as_deref().unwrap_or("(no module)"));
        let functions = pluralize(samples.len(), "function");
        let share = profile.share(samples.iter().map(|sample| sample.weight).sum(), total);
        out += &format!("{module}: {functions}, {share:.1}% of the {}\n", profile.measure());

        let shown = if all { samples.len() } else { samples.len().min(FUNCTIONS_SHOWN) };
        for sample in &samples[..shown] {
            let share = profile.share(sample.weight, total);
            let remark = if profile.ran(sample) { "" } else { "  (never called)" };
            out += &format!("  {share:6.2}%  {}{remark}\n", printable(&readable(&sample.name)));
        }
        if shown < samples.len() {
            out += &format!("  and {} more (--all lists them)\n", samples.len() - shown);
        }
    }
    out
}

pub fn libraries_text(profile: &Profile, matches: &[ProfileMatch]) -> String {
    matches.iter().map(|found| library_text(profile, found)).collect()
}

fn library_text(profile: &Profile, found: &ProfileMatch) -> String {
    let seen = pluralize(found.seen.len(), "exported function");
    let mut out = format!("{}: {seen} seen in use\n", printable(found.abi.label()));
    let total = profile.total();
    for SeenFunction { sample, exports } in &found.seen {
        let mut names: Vec<String> =
            exports.iter().map(|symbol| readable(&symbol.spelled())).collect();
        names.dedup();
        let share = profile.share(sample.weight, total);
        out += &format!("  {share:6.2}%  {}\n", printable(&names.join(" or ")));
    }
    for NeededNode { node, cause } in newest_nodes(found) {
        let line = format!("this use needs {node}, because of {}", readable(&cause.name));
        out += &format!("{}\n", printable(&line));
    }
    let unmatched = pluralize(found.unmatched, "name");
    out + &format!(
        "{unmatched} could not be matched to an export: internal, or too damaged to tell\n"
    )
}

pub fn json(profile: &Profile, matches: Option<&[ProfileMatch]>) -> String {
    let mut functions = Vec::new();
    for sample in &profile.samples {
        functions
            .push(json!({"module": sample.module, "name": sample.name, "weight": sample.weight}));
    }
    let mut document = json!({"measure": profile.measure(), "functions": functions});
    if let Some(matches) = matches {
        document["libraries"] = matches.iter().map(library_json).collect();
    }
    pretty(&document)
}

fn library_json(found: &ProfileMatch) -> Value {
    let mut used = Vec::new();
    for SeenFunction { sample, exports } in &found.seen {
        for symbol in exports {
            used.push(json!({"name": symbol.name, "node": symbol.node(), "weight": sample.weight}));
        }
    }
    let needs: Vec<&str> = newest_nodes(found).iter().map(|needed| needed.node).collect();
    json!({"name": found.abi.name, "used": used, "needs": needs, "unmatched": found.unmatched})
}

/// For each family of nodes, the newest one that the use needs. Where a profile does not say
/// which version of a function ran, the oldest is enough.
fn newest_nodes<'a>(found: &ProfileMatch<'a>) -> Vec<NeededNode<'a>> {
    let mut needed = Vec::new();
    for function in &found.seen {
        let nodes = function.exports.iter().filter_map(|symbol| symbol.node());
        if let Some(oldest) = nodes.min_by(|a, b| version_order(a, b)) {
            needed.push(NeededNode { node: oldest, cause: function.sample });
        }
    }
    needed.sort_by(|a, b| version_order(b.node, a.node));
    needed.dedup_by_key(|needed| split_node(needed.node).0);
    needed
}
