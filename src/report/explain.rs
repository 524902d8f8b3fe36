//! The rule table, for the terminal and for the manual.

use std::fmt::Write;

use crate::finding::{Level, Rule};

fn level_word(rule: Rule) -> &'static str {
    if rule.is_inconclusive() { "inconclusive" } else { rule.describe().level.name() }
}

pub fn one(rule: Rule) -> String {
    let about = rule.describe();
    format!(
        "{} ({})\n\n{}.\n\nAt run time: {}\n\nRepair: {}\n",
        about.name,
        level_word(rule),
        about.summary,
        about.effect,
        about.repair
    )
}

pub fn all() -> String {
    let mut out = String::new();
    for &rule in Rule::ALL {
        let _ =
            writeln!(out, "{:31} {:12} {}", rule.name(), level_word(rule), rule.describe().summary);
    }
    out
}

pub fn manual() -> String {
    let mut out = String::from(
        "# Rules\n\n<!-- Generated from src/finding/rules.rs by `cargo xtask codegen`. -->\n\n\
         `symgate explain RULE` prints one of these. `--allow`, `--warn` and `--deny RULE`, \
         or `rules:` in the\n\
         [config](config.md), change a rule's level. Findings in private nodes, \
         and in what has not shipped, are\n\
         listed as compatible whatever their rule.\n",
    );
    for rules in Rule::ALL.chunk_by(|a, b| level_word(*a) == level_word(*b)) {
        let heading = match rules[0].describe().level {
            Level::Breaking => "Breaking (exit 1)",
            Level::Violation => "Violations (exit 1)",
            Level::Warning if rules[0].is_inconclusive() => {
                "Inconclusive (level `warning`, exit 3)"
            }
            Level::Warning => "Warnings (exit 0)",
            Level::Compatible => "Compatible (exit 0)",
        };
        let _ = write!(
            out,
            "\n## {heading}\n\n| rule | meaning | at run time | repair |\n|---|---|---|---|\n"
        );
        for rule in rules.iter().map(|rule| rule.describe()) {
            let _ = writeln!(
                out,
                "| `{}` | {} | {} | {} |",
                rule.name, rule.summary, rule.effect, rule.repair
            );
        }
    }
    out
}
