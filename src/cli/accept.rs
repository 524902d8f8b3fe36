//! `symgate accept`

use std::io::BufRead;

use clap::Args;

use super::job::Job;
use super::judge::Judged;
use super::options::Reading;
use super::output::{Reporting, print, say, tell};
use super::project::{Location, Project};
use crate::baseline;
use crate::compare::{Finding, Rule};
use crate::error::{Error, Result};
use crate::input::files;
use crate::policy::{Verdict, ledger};
use crate::report::{Report, text};
use crate::text::pluralize;

#[derive(Args, Default)]
pub struct Arguments {
    /// Libraries of the config [default: all]
    pub names: Vec<String>,
    /// Why a break or a violation is acceptable; the baseline keeps it
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<String>,
    /// Step through the findings, and decide on each
    #[arg(short, long)]
    pub interactive: bool,
    #[command(flatten)]
    pub location: Location,
    #[command(flatten)]
    pub reading: Reading,
}

/// What the user said to the findings of one baseline.
#[derive(Default)]
struct Decisions {
    /// By rule and subject.
    reasons: Vec<(Rule, String, String)>,
    /// Added symbols to leave out.
    declined: Vec<String>,
}

/// Returns a failing verdict if changes were refused, in which case none of theirs were written.
pub fn run(arguments: &Arguments) -> Result<Verdict> {
    if arguments.reason.as_ref().is_some_and(|reason| reason.trim().is_empty()) {
        return Err(Error::settings("the reason is empty").help("say why the break is acceptable"));
    }
    let project = Project::find(&arguments.location)?;
    let mut refused = Report::default();
    let mut updates = Vec::new();
    for (name, entry) in project.entries(&arguments.names)? {
        for job in project.jobs(
            name,
            entry,
            arguments.location.target.as_deref(),
            &arguments.reading.settings(),
        )? {
            job.build
                .loaded()
                .try_for_each(|library| baseline::require_sound(library, &job.build.label))?;
            let results = job.compare_with_current()?;
            let decisions = match (arguments.interactive, &arguments.reason) {
                (true, _) => review(&job, &results, arguments.reason.as_deref())?,
                (false, None) if needing_reason(&job, &results).next().is_some() => None,
                (false, _) => Some(Decisions::default()),
            };
            let Some(decisions) = decisions else {
                refused.sections.extend(results.into_iter().map(|judged| judged.section));
                continue;
            };
            let mut next = job.next_baseline(&results, |finding| {
                decisions.reason(finding).or(arguments.reason.clone())
            });
            next.iter_mut().for_each(|library| {
                library.abi.symbols.retain(|symbol| !decisions.declined.contains(&symbol.spelled()))
            });
            let text = baseline::write(&next);
            if job.baseline.as_ref().is_some_and(|current| *current.text == text) {
                tell("up to date", &job.baseline_path.display().to_string());
            } else {
                updates.push((job.baseline_path, text));
            }
        }
    }
    if !refused.sections.is_empty() && !arguments.interactive {
        Reporting::default().emit(&refused)?;
        let cure = match refused.verdict() {
            Verdict::Inconclusive => {
                "it would guard less than it does; make the repair above, or give --reason TEXT to accept that"
            }
            _ => "a break or a violation needs a new soname or --reason TEXT",
        };
        say(&format!("error: no baseline was written: {cure}"));
        return Ok(refused.verdict());
    }
    files::replace(&updates)?;
    updates.iter().for_each(|(path, _)| tell("wrote", &path.display().to_string()));
    Ok(refused.verdict().max(if updates.is_empty() {
        Verdict::Unchanged
    } else {
        Verdict::Compatible
    }))
}

fn needing_reason<'a>(job: &'a Job, results: &'a [Judged]) -> impl Iterator<Item = &'a Finding> {
    results.iter().flat_map(|judged| {
        let (old, comparison) = (job.recorded(judged.old), &judged.section.comparison);
        let is_announced = old.is_some_and(|old| ledger::is_announced(old, comparison));
        comparison
            .findings
            .iter()
            .filter(move |finding| ledger::needs_reason(finding, is_announced))
    })
}

impl Decisions {
    fn reason(&self, finding: &Finding) -> Option<String> {
        let given = self
            .reasons
            .iter()
            .find(|(rule, subject, _)| *rule == finding.rule && *subject == finding.subject);
        given.map(|(.., reason)| reason.clone())
    }
}

/// `None` if the baseline is to stay as it is.
fn review(job: &Job, results: &[Judged], given_reason: Option<&str>) -> Result<Option<Decisions>> {
    let findings: Vec<&Finding> = results.iter().flat_map(Judged::findings).collect();
    let failing: Vec<&Finding> = needing_reason(job, results).collect();
    let mut decisions = Decisions::default();
    let mut accepts_rest = false;
    let keep = || {
        tell("kept", &format!("{} is as it was", job.baseline_path.display()));
        Ok(None)
    };
    for (position, &finding) in findings.iter().enumerate() {
        let needs_reason = failing.iter().any(|other| std::ptr::eq(*other, finding));
        if accepts_rest && !needs_reason {
            continue;
        }
        print(&text::group(std::slice::from_ref(finding), Reporting::default().style()))?;
        let question = format!(
            "[{} of {}] a = accept, A = accept the rest, r = reject, s = skip, q = quit",
            position + 1,
            pluralize(findings.len(), "finding")
        );
        let choice = loop {
            match ask(&question).as_deref() {
                Some(choice @ ("a" | "A" | "r" | "s")) => break choice.to_owned(),
                Some("q") | None => return keep(),
                Some(_) => {}
            }
        };
        accepts_rest |= choice == "A";
        let is_new_symbol = matches!(
            finding.rule,
            Rule::SymbolAdded | Rule::AddedToReleasedNode | Rule::AddedWithoutVersion
        );
        match &*choice {
            "r" | "s" if is_new_symbol => decisions.declined.push(finding.subject.clone()),
            // A baseline describes one build, and cannot mix the types and nodes of two.
            "r" | "s" => return keep(),
            _ if needs_reason => {
                let Some(reason) = given_reason
                    .map(str::to_owned)
                    .or_else(|| ask("reason").filter(|text| !text.is_empty()))
                else {
                    return keep();
                };
                decisions.reasons.push((finding.rule, finding.subject.clone(), reason));
            }
            _ => {}
        }
    }
    Ok(Some(decisions))
}

/// `None` at the end of the input.
fn ask(question: &str) -> Option<String> {
    let _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{question}: ").as_bytes());
    Some(std::io::stdin().lock().lines().next()?.ok()?.trim().to_owned())
}
