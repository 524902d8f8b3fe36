//! One self-contained page. Its script builds the view from embedded JSON, and puts users' text
//! only into text nodes.

use serde_json::{Map, Value, json};

use super::conclusion::conclusion;
use super::wording::{self, level_word, particulars, sentence, sign};
use super::{Report, Section};
use crate::finding::{Finding, Level, Rule};
use crate::model::TypeKeyword;
use crate::text::printable;

/// How many names are listed under one finding.
const NAMES_SHOWN: usize = 200;

pub fn render(report: &Report) -> String {
    let errors: Vec<String> = report.errors.iter().map(ToString::to_string).collect();
    let libraries: Vec<Value> = report.sections.iter().map(library).collect();
    let data = json!({
        "verdict": report.verdict(),
        "errors": errors,
        "rules": rules(report),
        "libraries": libraries,
    });
    // With no `<` in it, the data cannot end its element or open a comment.
    let data = data.to_string().replace('<', "\\u003c");
    include_str!("html/page.html")
        .replace("/*style*/", include_str!("html/style.css"))
        .replace("/*script*/", include_str!("html/script.js"))
        .replace("{conclusion}", &conclusion(report))
        .replacen("{data}", &data, 1)
}

/// The rules that have findings, by name.
fn rules(report: &Report) -> Map<String, Value> {
    let mut rules = Map::new();
    for &rule in Rule::ALL {
        if report.findings().any(|finding| finding.rule == rule) {
            let about = rule.describe();
            let entry = json!({"sign": sign(rule), "effect": about.effect, "repair": about.repair});
            rules.insert(about.name.to_owned(), entry);
        }
    }
    rules
}

fn library(section: &Section) -> Value {
    let mut facts = Vec::new();
    for (label, text) in section.labelled_facts(usize::MAX) {
        facts.push(format!("{label}: {}", printable(&text)));
    }
    let findings: Vec<Value> = section.findings().iter().map(finding).collect();
    json!({
        "name": printable(&section.title()),
        "sides": [printable(&section.old), printable(&section.new)],
        "facts": facts,
        "nodes": section.comparison.nodes,
        "findings": findings,
    })
}

fn finding(finding: &Finding) -> Value {
    let mut entry = json!({
        "level": level_word(finding),
        "rule": finding.rule.name(),
        "text": printable(&sentence(finding)),
    });
    // The text has a name demangled, and the page's search should find the mangled one too.
    if finding.subject.key().starts_with('_') {
        entry["subject"] = json!(finding.subject.key());
    }
    if let Some(node) = &finding.node {
        entry["node"] = json!(node);
    }
    let lines = particulars(finding, NAMES_SHOWN);
    if !lines.is_empty() {
        entry["lines"] = lines.iter().map(|line| printable(line)).collect();
    }
    if let Some(location) = &finding.location {
        entry["place"] = json!(printable(&location.to_string()));
    }
    if finding.repair.is_some() && finding.level > Level::Compatible {
        entry["repair"] = json!(wording::repair(finding));
    }
    // The page draws members by their offsets, which enumerators do not have.
    if let Some(layouts) = &finding.layouts
        && finding.subject.type_keyword() != Some(TypeKeyword::Enum)
    {
        entry["shapes"] = json!([layouts.old, layouts.new]);
    }
    entry
}
