//! `accept --interactive`: asks about each finding.

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::slice;

use super::output::{eprint_labelled, print, stdout_style};
use crate::error::Result;
use crate::finding::Rule;
use crate::gate::accept::{Decisions, Reason, ReviewItem, Reviewer};
use crate::report::text;
use crate::text::pluralize;

pub struct Prompter {
    /// From `--reason`. With it, no reason is asked for.
    pub reason: Option<String>,
}

enum Choice {
    Accept,
    AcceptRest,
    Decline,
    Quit,
}

impl Reviewer for Prompter {
    fn review(&self, baseline: &Path, items: &[ReviewItem]) -> Result<Option<Decisions>> {
        let decisions = self.ask_about_each(items)?;
        if decisions.is_none() {
            eprint_labelled("kept", &format!("{} is as it was", baseline.display()));
        }
        Ok(decisions)
    }
}

impl Prompter {
    fn ask_about_each(&self, items: &[ReviewItem]) -> Result<Option<Decisions>> {
        let mut decisions =
            Decisions { common_reason: self.reason.clone(), ..Decisions::default() };
        let mut accepts_rest = false;
        for (position, &ReviewItem { ref finding, needs_reason }) in items.iter().enumerate() {
            if accepts_rest && !needs_reason {
                continue;
            }
            print(&text::group(slice::from_ref(finding), stdout_style()))?;
            match ask_for_choice(position + 1, items.len()) {
                Choice::Accept => {}
                Choice::AcceptRest => accepts_rest = true,
                Choice::Decline if adds_symbol(finding.rule) => {
                    for declined in finding.with_repeats() {
                        decisions.declined_symbols.push(declined.subject.key().to_owned());
                    }
                    continue;
                }
                // A baseline describes one build, and cannot mix the types and nodes of two.
                Choice::Decline | Choice::Quit => return Ok(None),
            }
            if needs_reason && self.reason.is_none() {
                match ask("reason") {
                    Some(text) if !text.is_empty() => {
                        for accepted in finding.with_repeats() {
                            let reason = Reason { finding: accepted.clone(), text: text.clone() };
                            decisions.reasons.push(reason);
                        }
                    }
                    _ => return Ok(None),
                }
            }
        }
        Ok(Some(decisions))
    }
}

fn adds_symbol(rule: Rule) -> bool {
    matches!(rule, Rule::SymbolAdded | Rule::AddedToReleasedNode | Rule::AddedWithoutVersion)
}

fn ask_for_choice(number: usize, total: usize) -> Choice {
    let question = format!(
        "[{number} of {}] a = accept, A = accept the rest, r = reject, s = skip, q = quit",
        pluralize(total, "finding")
    );
    loop {
        match ask(&question).as_deref() {
            Some("a") => return Choice::Accept,
            Some("A") => return Choice::AcceptRest,
            Some("r" | "s") => return Choice::Decline,
            Some("q") | None => return Choice::Quit,
            Some(_) => {}
        }
    }
}

/// `None` at the end of the input.
fn ask(question: &str) -> Option<String> {
    let _ = write!(io::stderr(), "{question}: ");
    let line = io::stdin().lock().lines().next()?.ok()?;
    Some(line.trim().to_owned())
}
