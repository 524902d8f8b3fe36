//! SARIF 2.1.0, for code scanning.

use std::cmp::Reverse;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Report;
use super::json::pretty;
use super::overview::Overview;
use super::section::{FileLine, Locator};
use super::wording::{paragraph, passed_over};
use crate::finding::{Exemption, Finding, Level, Rule, Verdict};

/// GitHub's code scanning keeps this many results of a run, and refuses five times as many.
const MOST_RESULTS: usize = 5_000;

/// All but the unreserved characters of RFC 3986, `/` and `+`.
const ENCODED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/').remove(b'+');

pub fn render(report: &Report) -> String {
    let mut rules: Vec<Rule> = report.findings().map(|finding| finding.rule).collect();
    rules.sort();
    rules.dedup();
    let mut located = Vec::new();
    for section in &report.sections {
        let locator = Locator::new(section);
        for (position, finding) in section.findings().iter().enumerate() {
            // The first is a library's worst, and stays so that each failing library is named.
            let rank =
                (position == 0 && !finding.verdict().passes(), finding.verdict(), finding.level);
            located.push((rank, finding, &section.comparison.library, locator.locate(finding)));
        }
    }
    let mut notifications = Vec::new();
    if located.len() > MOST_RESULTS {
        let text = format!("only the worst {MOST_RESULTS} of {} findings are here", located.len());
        notifications.push(json!({"level": "warning", "message": {"text": text}}));
        located.sort_by_key(|(rank, ..)| Reverse(*rank));
        located.truncate(MOST_RESULTS);
    }
    let mut results = Vec::new();
    for (_, finding, library, place) in located {
        results.push(result(finding, library, place, &rules));
    }
    for error in &report.errors {
        notifications
            .push(json!({"level": "error", "message": {"text": plain(&error.to_string())}}));
    }
    for section in &report.sections {
        let account = section.account_text();
        if !account.is_empty() {
            let text = plain(&format!("{}\n{account}", section.comparison.library));
            notifications.push(json!({"level": "note", "message": {"text": text}}));
        }
    }
    for files in passed_over(&report.passed_over, false) {
        let text = plain(&format!("passed over: {files}"));
        notifications.push(json!({"level": "note", "message": {"text": text}}));
    }
    pretty(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "symgate",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().copied().map(rule).collect::<Vec<_>>(),
            }},
            "invocations": [{
                "executionSuccessful": report.errors.is_empty(),
                "toolExecutionNotifications": notifications,
            }],
            "properties": properties(report),
            "results": results,
        }],
    }))
}

fn properties(report: &Report) -> Value {
    let mut properties = json!({"verdict": report.verdict()});
    let failures =
        Vec::from_iter(Overview::of(report, true).failures().map(|row| row.name.clone()));
    if !failures.is_empty() {
        properties["failed"] = json!(failures);
    }
    properties
}

fn level(level: Level) -> &'static str {
    match level {
        Level::Breaking | Level::Violation => "error",
        Level::Warning => "warning",
        Level::Compatible => "note",
    }
}

fn rule(rule: Rule) -> Value {
    let rule = rule.describe();
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.effect},
        "help": {"text": rule.repair},
        "defaultConfiguration": {"level": level(rule.level)},
    })
}

fn result(finding: &Finding, library: &str, place: FileLine, rules: &[Rule]) -> Value {
    let is_inconclusive = finding.verdict() == Verdict::Inconclusive;
    let subject = finding.subject.key();
    let mut result = json!({
        "ruleId": finding.rule.name(),
        "ruleIndex": rules.binary_search(&finding.rule).unwrap_or(0),
        "level": if is_inconclusive { "error" } else { level(finding.level) },
        "message": {"text": plain(&paragraph(finding).join("\n"))},
        "locations": [{
            "physicalLocation": {
                "artifactLocation": {"uri": uri(place.file)},
                "region": {"startLine": place.line},
            },
            "logicalLocations": [{"fullyQualifiedName": subject}],
        }],
        "partialFingerprints": {"subject/v1": format!("{library}:{subject}")},
    });
    if let Some(Exemption::Waived(reason) | Exemption::Accepted(reason)) = &finding.exemption {
        result["suppressions"] = json!([{"kind": "external", "justification": reason}]);
    }
    result
}

/// In a message, `[text](target)` is a link.
fn plain(text: &str) -> String {
    text.replace("](", "\\](")
}

fn uri(path: &str) -> String {
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(path.trim_start_matches("./"), ENCODED_IN_PATHS))
}
