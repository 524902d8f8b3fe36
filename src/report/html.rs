//! One self-contained page. Its script builds the view from embedded JSON, and puts users' text
//! only into text nodes.

use std::iter;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::conclusion::conclusion;
use super::overview::{Overview, Row};
use super::wording::{self, level_word, particulars, sentence, sign};
use super::{Report, Section};
use crate::finding::{Finding, Level, Note, Rule};
use crate::limits;
use crate::model::TypeKeyword;
use crate::text::printable;

/// How many names are listed under one finding.
const NAMES_SHOWN: usize = 200;

pub fn render(report: &Report) -> String {
    let errors: Vec<String> = report.errors.iter().map(ToString::to_string).collect();
    let overview = Overview::of(report, true);
    let mut libraries: Vec<Value> = overview.rows.iter().filter_map(table_row).collect();
    if libraries.is_empty() {
        libraries = report.sections.iter().map(library).collect();
    }
    let data = json!({
        "verdict": report.verdict(),
        "errors": errors,
        "passed_over": wording::passed_over(&report.passed_over, false),
        "has_table": !overview.rows.is_empty(),
        "rules": rules(report),
        "libraries": libraries,
    });
    page(
        &conclusion(report),
        include_str!("html/report.html"),
        include_str!("html/script.js"),
        &data,
    )
}

/// `title` has nothing of a user's in it.
pub(super) fn page(title: &str, body: &str, script: &str, data: &Value) -> String {
    // With no `<` in it, the data cannot end its element or open a comment.
    let data = data.to_string().replace('<', "\\u003c");
    include_str!("html/page.html")
        .replace("/*style*/", include_str!("html/style.css"))
        .replace("/*script*/", &[include_str!("html/shared.js"), script].concat())
        .replace("{body}", body)
        .replace("{title}", title)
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

fn table_row(row: &Row) -> Option<Value> {
    let mut entry = library(row.section?);
    entry["title"] = json!(printable(&row.name));
    entry["types"] = json!(row.types_word());
    entry["summary"] = json!(row.findings);
    Some(entry)
}

fn library(section: &Section) -> Value {
    let mut facts = Vec::new();
    for (label, text) in section.labelled_facts(usize::MAX) {
        facts.push(format!("{label}: {}", printable(&text)));
    }
    let mut findings: Vec<Value> = section.findings().iter().map(finding).collect();
    for (entry, cause) in findings.iter_mut().zip(causes(section.findings())) {
        if let Some(cause) = cause {
            entry["cause"] = json!(cause);
        }
    }
    json!({
        "name": printable(&section.title()),
        "verdict": section.comparison.verdict(),
        "sides": [printable(&section.old), printable(&section.new)],
        "facts": facts,
        "nodes": section.comparison.nodes,
        "findings": findings,
    })
}

/// For each finding of a type that holds a resized one, the position of the finding of the
/// innermost, unless that counts for less.
fn causes(findings: &[Finding]) -> Vec<Option<usize>> {
    let mut by_type = FxHashMap::default();
    for (position, finding) in findings.iter().enumerate() {
        if finding.subject.type_keyword().is_some() {
            by_type.entry(finding.subject.key()).or_insert(position);
        }
    }
    let mut held = Vec::new();
    for holder in findings {
        let position = holder.notes.iter().find_map(|note| match note {
            Note::HoldsResizedType { name } => by_type.get(name.as_str()).copied(),
            _ => None,
        });
        held.push(position.filter(|&position| findings[position].level >= holder.level));
    }
    let mut causes = Vec::new();
    for &first in &held {
        let chain = iter::successors(first, |&position| held[position]).take(limits::TYPE_DEPTH);
        causes.push(chain.last().filter(|&innermost| held[innermost].is_none()));
    }
    causes
}

fn finding(finding: &Finding) -> Value {
    let mut entry = json!({
        "level": level_word(finding),
        "rule": finding.rule.name(),
        "subject": finding.subject.key(),
        "text": printable(&sentence(finding)),
    });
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
