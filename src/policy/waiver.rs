//! Waivers: single findings that the config lets pass, each for a reason.

use std::sync::atomic::{AtomicBool, Ordering};

use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::finding::change::GateFault;
use crate::finding::{Exemption, Finding, Level, Note, Rule, Subject};
use crate::names::demangle::demangle;
use crate::names::{PatternIndex, ReleaseNumber, glob_matches, glob_pieces};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    pub rule: Rule,
    /// The finding's subject. A symbol may be given without its version or demangled, a type
    /// without its keyword, and wildcards are allowed.
    pub subject: String,
    pub reason: String,
    /// The exact change as the report gives it, or `any`. A finding that lists details needs it.
    #[serde(default)]
    pub change: Option<String>,
    /// The release, or the day as YYYY-MM-DD, from which it no longer applies.
    #[serde(default)]
    pub expires: Option<String>,
}

enum Expiry {
    Day(Date),
    Release(ReleaseNumber),
}

impl Waiver {
    pub fn validate(&self) -> Result<()> {
        if self.reason.trim().is_empty() {
            return Err(Error::new(format!("the waiver for {} has an empty reason", self.subject))
                .help("say why the change is harmless"));
        }
        self.expiry()?;
        Ok(())
    }

    fn expiry(&self) -> Result<Option<Expiry>> {
        let Some(text) = &self.expires else { return Ok(None) };
        let looks_like_day = text.split('-').count() == 3 && !text.contains('.');
        if looks_like_day && let Ok(day) = text.parse() {
            return Ok(Some(Expiry::Day(day)));
        }
        if !looks_like_day && let Some(version) = ReleaseNumber::read(text) {
            return Ok(Some(Expiry::Release(version)));
        }
        Err(Error::new(format!("`expires: {text}` is neither a version nor a date"))
            .help("write it as 2.0.0 or 2030-12-31"))
    }

    fn has_expired(&self, release: Option<&ReleaseNumber>, today: Date) -> bool {
        match self.expiry() {
            Ok(Some(Expiry::Day(day))) => today >= day,
            Ok(Some(Expiry::Release(version))) => {
                release.is_some_and(|release| *release >= version)
            }
            _ => false,
        }
    }

    /// It may leave out the version, and need not tell `@` from `@@`.
    fn pattern(&self) -> String {
        self.subject.replace("@@", "@")
    }

    fn covers(&self, finding: &Finding) -> bool {
        match self.change.as_deref() {
            Some("any") => true,
            Some(key) => finding.change.has_key(key),
            None => !finding.change.has_details(),
        }
    }
}

/// The waivers of one policy, with what has become of each. Libraries are compared in parallel.
#[derive(Default)]
pub struct Waivers {
    tracked: Vec<TrackedWaiver>,
    index: PatternIndex,
    today: Date,
}

struct TrackedWaiver {
    waiver: Waiver,
    pattern: String,
    has_matched: AtomicBool,
    has_expired: AtomicBool,
}

impl Waivers {
    pub fn new(waivers: &[Waiver], today: Date) -> Self {
        let mut tracked = Vec::new();
        for waiver in waivers {
            tracked.push(TrackedWaiver {
                waiver: waiver.clone(),
                pattern: waiver.pattern(),
                has_matched: AtomicBool::new(false),
                has_expired: AtomicBool::new(false),
            });
        }
        let pieces = Vec::from_iter(tracked.iter().map(|waiver| glob_pieces(&waiver.pattern)));
        Self { tracked, index: PatternIndex::new(&pieces), today }
    }

    /// `release` is the last one, or the one being made.
    pub fn apply(&self, findings: &mut [Finding], release: Option<&ReleaseNumber>) {
        if self.tracked.is_empty() {
            return;
        }
        let mut is_in_force = Vec::new();
        for TrackedWaiver { waiver, has_expired, .. } in &self.tracked {
            let is_over = waiver.has_expired(release, self.today);
            has_expired.fetch_or(is_over, Ordering::Relaxed);
            is_in_force.push(!is_over);
        }
        for finding in findings.iter_mut().filter(|finding| finding.level > Level::Compatible) {
            let spellings = spellings(&finding.subject);
            let spellings = Vec::from_iter(spellings.iter().map(String::as_str));
            for position in self.index.candidates(&spellings) {
                let TrackedWaiver { waiver, pattern, has_matched, .. } = &self.tracked[position];
                if !is_in_force[position]
                    || waiver.rule != finding.rule
                    || !spellings.iter().any(|name| name == pattern || glob_matches(pattern, name))
                {
                    continue;
                }
                has_matched.store(true, Ordering::Relaxed);
                if waiver.covers(finding) {
                    finding.exempt(Exemption::Waived(waiver.reason.clone()));
                    break;
                }
                finding.notes.push(Note::WaiverIsForOtherChange);
            }
        }
    }
}

/// All that a waiver may call a subject: with or without its version or keyword, and demangled.
fn spellings(subject: &Subject) -> Vec<String> {
    let (name, version) = match subject.symbol() {
        Some(symbol) => (symbol.name(), symbol.version_suffix()),
        None => (subject.key(), ""),
    };
    let demangled = subject.symbol().and_then(|_| demangle(name));
    let mut spellings = Vec::new();
    for name in [Some(name), demangled.as_deref()].into_iter().flatten() {
        spellings.push(format!("{name}{version}").replace("@@", "@"));
        spellings.push(name.to_owned());
        if let Some((first_word, rest)) = name.split_once(' ')
            && (subject.symbol().is_none() || may_be_return_type(first_word))
        {
            spellings.push(rest.to_owned());
        }
    }
    spellings
}

/// A function template's name starts with one. Any other space is among parameters or template
/// arguments, or before the type of a conversion.
fn may_be_return_type(first_word: &str) -> bool {
    !first_word.contains('(')
        && first_word.matches('<').count() == first_word.matches('>').count()
        && !first_word.ends_with("::operator")
}

/// What became of waivers over several policies. One at the top of the config is idle only if it
/// is so for every library.
#[derive(Default, Serialize, Deserialize)]
pub struct WaiverTally(Vec<TalliedWaiver>);

#[derive(Serialize, Deserialize)]
struct TalliedWaiver {
    waiver: Waiver,
    has_matched: bool,
    has_expired: bool,
}

impl WaiverTally {
    pub(super) fn add(&mut self, waivers: &Waivers) {
        let tallied = waivers.tracked.iter().map(|tracked| TalliedWaiver {
            waiver: tracked.waiver.clone(),
            has_matched: tracked.has_matched.load(Ordering::Relaxed),
            has_expired: tracked.has_expired.load(Ordering::Relaxed),
        });
        self.merge(Self(tallied.collect()));
    }

    pub fn merge(&mut self, other: Self) {
        let mut positions: FxHashMap<Waiver, usize> =
            self.0.iter().map(|tallied| tallied.waiver.clone()).zip(0..).collect();
        for tallied in other.0 {
            let position = *positions.entry(tallied.waiver.clone()).or_insert(self.0.len());
            match self.0.get_mut(position) {
                Some(known) => {
                    known.has_matched |= tallied.has_matched;
                    known.has_expired |= tallied.has_expired;
                }
                None => self.0.push(tallied),
            }
        }
    }

    /// Leaves out waivers that were not tried on all that they could be for.
    pub fn forget(&mut self, waivers: &[Waiver]) {
        let waivers = FxHashSet::from_iter(waivers);
        self.0.retain(|tallied| !waivers.contains(&tallied.waiver));
    }

    /// A finding for each waiver that has expired, or has matched nothing.
    pub fn idle_findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for TalliedWaiver { waiver, has_matched, has_expired } in &self.0 {
            if *has_matched {
                continue;
            }
            let subject = Subject::Waiver { pattern: waiver.subject.clone() };
            let rule = waiver.rule;
            findings.push(match waiver.expires.clone() {
                Some(expires) if *has_expired => Finding::new(
                    Rule::WaiverExpired,
                    subject,
                    GateFault::WaiverExpired { rule, expires },
                ),
                _ => Finding::new(Rule::WaiverUnused, subject, GateFault::WaiverUnused { rule }),
            });
        }
        findings
    }
}
