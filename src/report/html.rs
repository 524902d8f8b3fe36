//! One self-contained page. Its script builds the view from embedded JSON, and puts users' text
//! only into text nodes.

use serde_json::json;

use super::wording::{level_word, particulars, sentence};
use super::{Report, Section};
use crate::finding::{Finding, Level, Rule};
use crate::text::printable;

pub fn render(report: &Report) -> String {
    let rule = |rule: &Rule| {
        let rule = rule.describe();
        (
            rule.name.to_owned(),
            json!({"sign": rule.sign, "effect": rule.effect, "repair": rule.repair}),
        )
    };
    let is_used = |rule: &&Rule| report.findings().any(|finding| finding.rule == **rule);
    let data = json!({
        "verdict": report.verdict(),
        "errors": report.errors.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "rules": Rule::ALL.iter().filter(is_used).map(rule).collect::<serde_json::Map<_, _>>(),
        "libraries": report.sections.iter().map(library).collect::<Vec<_>>(),
    });
    // With no `<` in it, the data cannot end its element or open a comment.
    let data = data.to_string().replace('<', "\\u003c");
    include_str!("html/page.html")
        .replace("/*style*/", include_str!("html/style.css"))
        .replace("/*script*/", include_str!("html/script.js"))
        .replace("{conclusion}", &report.conclusion())
        .replacen("{data}", &data, 1)
}

fn library(section: &Section) -> serde_json::Value {
    let labelled = |label: &str, text: Option<String>| {
        text.map(|text| format!("{label}: {}", printable(&text)))
    };
    let notes = section.comparison.notes.iter().map(|note| labelled("Note", Some(note.clone())));
    let facts = [labelled("Compared", section.coverage()), labelled("Next", section.next_step())];
    json!({
        "name": printable(&section.comparison.library),
        "sides": [printable(&section.old), printable(&section.new)],
        "facts": facts.into_iter().chain(notes).flatten().collect::<Vec<_>>(),
        "nodes": section.comparison.nodes,
        "findings": section.comparison.findings.iter().map(finding).collect::<Vec<_>>(),
    })
}

fn finding(finding: &Finding) -> serde_json::Value {
    let lines: Vec<String> =
        particulars(finding, 200).iter().map(|line| printable(line).into_owned()).collect();
    let mut entry = json!({"level": level_word(finding), "rule": finding.rule.name(), "text": printable(&sentence(finding))});
    let optional = [
        ("subject", finding.subject.starts_with('_').then(|| json!(finding.subject))),
        ("node", finding.node.as_ref().map(|node| json!(node))),
        ("lines", (!lines.is_empty()).then(|| json!(lines))),
        ("place", finding.location.as_ref().map(|place| json!(printable(&place.to_string())))),
        (
            "repair",
            finding
                .repair
                .as_ref()
                .filter(|_| finding.level > Level::Compatible)
                .map(|repair| json!(repair)),
        ),
        (
            "shapes",
            finding
                .shapes
                .as_ref()
                .filter(|_| !finding.subject.starts_with("enum "))
                .map(|shapes| json!(shapes)),
        ),
    ];
    for (key, value) in optional {
        if let Some(value) = value {
            entry[key] = value;
        }
    }
    entry
}
