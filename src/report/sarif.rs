//! SARIF 2.1.0, for code scanning.

use std::fmt::Write;

use serde_json::{Value, json};

use super::wording::paragraph;
use super::{Report, json::pretty};
use crate::finding::{Excuse, Finding, Level, Rule, Verdict};

pub fn render(report: &Report) -> String {
    let mut rules: Vec<Rule> = report.findings().map(|finding| finding.rule).collect();
    rules.sort();
    rules.dedup();
    let mut results = Vec::new();
    for section in &report.sections {
        let locate = section.locator();
        let library = &section.comparison.library;
        results.extend(
            section
                .comparison
                .findings
                .iter()
                .map(|finding| result(finding, library, locate(finding), &rules)),
        );
    }
    let notifications: Vec<Value> = report
        .errors
        .iter()
        .map(|error| json!({"level": "error", "message": {"text": plain(&error.to_string())}}))
        .collect();
    pretty(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "symgate",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().copied().map(rule).collect::<Vec<_>>(),
            }},
            "invocations": [{"executionSuccessful": report.errors.is_empty(), "toolExecutionNotifications": notifications}],
            "properties": {"verdict": report.verdict()},
            "results": results,
        }],
    }))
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

fn result(finding: &Finding, library: &str, (file, line): (&str, usize), rules: &[Rule]) -> Value {
    let mut result = json!({
        "ruleId": finding.rule.name(),
        "ruleIndex": rules.binary_search(&finding.rule).unwrap_or(0),
        "level": if Verdict::of_finding(finding) == Verdict::Inconclusive { "error" } else { level(finding.level) },
        "message": {"text": plain(&paragraph(finding).join("\n"))},
        "locations": [{
            "physicalLocation": {"artifactLocation": {"uri": uri(file)}, "region": {"startLine": line}},
            "logicalLocations": [{"fullyQualifiedName": finding.subject}],
        }],
        "partialFingerprints": {"subject/v1": format!("{library}:{}", finding.subject)},
    });
    if let Some(Excuse::Waived(reason) | Excuse::Accepted(reason)) = &finding.excuse {
        result["suppressions"] = json!([{"kind": "external", "justification": reason}]);
    }
    result
}

/// In a message, `[text](target)` is a link.
fn plain(text: &str) -> String {
    text.replace("](", "\\](")
}

fn uri(path: &str) -> String {
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "" });
    for byte in path.trim_start_matches("./").bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~+".contains(&byte) {
            uri.push(byte.into());
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
    }
    uri
}
