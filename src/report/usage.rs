//! What a profile saw in use, by module or against one library.

use std::fmt::Write;

use serde_json::json;

use super::json::pretty;
use crate::model::{Library, Profile, Sample};
use crate::names::demangle::readable;
use crate::names::{split_node, version_order};
use crate::policy::sighting::Sighting;
use crate::text::{pluralize, printable};

/// How many functions of one module are shown without `--all`.
const FUNCTIONS_SHOWN: usize = 10;

pub fn text(profile: &Profile, all: bool) -> String {
    let (mut out, total) = (String::new(), profile.total());
    for samples in profile.samples.chunk_by(|a, b| a.module == b.module) {
        let weight: f64 = samples.iter().map(|sample| sample.weight).sum();
        let module = printable(samples[0].module.as_deref().unwrap_or("(no module)"));
        let share = profile.share(weight, total);
        let _ = writeln!(
            out,
            "{module}: {}, {share:.1}% of the {}",
            pluralize(samples.len(), "function"),
            profile.measure()
        );
        let shown = if all { samples.len() } else { samples.len().min(FUNCTIONS_SHOWN) };
        for sample in &samples[..shown] {
            let remark = if profile.ran(sample) { "" } else { "  (never called)" };
            let _ = writeln!(
                out,
                "  {:6.2}%  {}{remark}",
                profile.share(sample.weight, total),
                printable(&readable(&sample.name))
            );
        }
        if shown < samples.len() {
            let _ = writeln!(out, "  and {} more (--all lists them)", samples.len() - shown);
        }
    }
    out
}

/// For each family of nodes, the newest one that the use needs. Where a profile does not say
/// which version of a function ran, the oldest is enough.
fn newest_nodes<'a>(sighting: &Sighting<'a>) -> Vec<(&'a str, &'a Sample)> {
    let oldest = |(sample, symbols): &(&'a Sample, Vec<&'a crate::model::Symbol>)| {
        Some((
            symbols.iter().filter_map(|symbol| symbol.node()).min_by(|a, b| version_order(a, b))?,
            *sample,
        ))
    };
    let mut nodes: Vec<_> = sighting.seen.iter().filter_map(oldest).collect();
    nodes.sort_by(|a, b| version_order(b.0, a.0));
    nodes.dedup_by_key(|(node, _)| split_node(node).0);
    nodes
}

pub fn library_text(profile: &Profile, library: &Library, sighting: &Sighting) -> String {
    let mut out = format!(
        "{}: {} seen in use\n",
        printable(library.abi.label()),
        pluralize(sighting.seen.len(), "exported function")
    );
    let total = profile.total();
    for (sample, symbols) in &sighting.seen {
        let mut names: Vec<String> =
            symbols.iter().map(|symbol| readable(&symbol.spelled())).collect();
        names.dedup();
        let _ = writeln!(
            out,
            "  {:6.2}%  {}",
            profile.share(sample.weight, total),
            printable(&names.join(" or "))
        );
    }
    for (node, sample) in newest_nodes(sighting) {
        let _ = writeln!(
            out,
            "{}",
            printable(&format!("this use needs {node}, because of {}", readable(&sample.name)))
        );
    }
    let _ = writeln!(
        out,
        "{} could not be matched to an export: internal, or too damaged to tell",
        pluralize(sighting.unmatched, "name")
    );
    out
}

pub fn json(profile: &Profile, sightings: Option<&[(&Library, Sighting)]>) -> String {
    let function = |sample: &Sample| json!({"module": sample.module, "name": sample.name, "weight": sample.weight});
    let mut document = json!({"measure": profile.measure(), "functions": profile.samples.iter().map(function).collect::<Vec<_>>()});
    let library = |(library, sighting): &(&Library, Sighting)| {
        let seen = sighting.seen.iter().flat_map(|(sample, symbols)| {
            symbols.iter().map(|symbol| json!({"name": symbol.name, "node": symbol.node(), "weight": sample.weight}))
        });
        json!({
            "name": library.abi.name,
            "used": seen.collect::<Vec<_>>(),
            "needs": newest_nodes(sighting).iter().map(|(node, _)| node).collect::<Vec<_>>(),
            "unmatched": sighting.unmatched,
        })
    };
    if let Some(sightings) = sightings {
        document["libraries"] = sightings.iter().map(library).collect();
    }
    pretty(&document)
}
