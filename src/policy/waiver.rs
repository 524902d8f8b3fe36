//! Waivers: single findings that the config lets pass, each for a reason.

use std::sync::atomic::{AtomicBool, Ordering};

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::finding::change::GateFault;
use crate::finding::{Exemption, Finding, Level, Note, Rule, Subject};
use crate::names::demangle::demangle;
use crate::names::{NameSet, ReleaseNumber, glob_matches};

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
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

    /// Whether it is for the finding's rule and subject, whatever the change.
    fn names(&self, finding: &Finding) -> bool {
        if self.rule != finding.rule {
            return false;
        }
        let Some(symbol) = finding.subject.symbol() else {
            return self.matches(finding.subject.key(), "");
        };
        self.matches(symbol.name(), symbol.version_suffix())
            || demangle(symbol.name())
                .is_some_and(|name| self.matches(&name, symbol.version_suffix()))
    }

    /// The waiver may leave out the version, and need not tell `@` from `@@`.
    fn matches(&self, name: &str, version_suffix: &str) -> bool {
        let spelled = format!("{name}{version_suffix}");
        glob_matches(&self.subject.replace("@@", "@"), &spelled.replace("@@", "@"))
            || NameSet(vec![self.subject.clone()]).contains_type(name)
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
    today: Date,
}

struct TrackedWaiver {
    waiver: Waiver,
    has_matched: AtomicBool,
    has_expired: AtomicBool,
}

impl Waivers {
    pub fn new(waivers: &[Waiver], today: Date) -> Self {
        let mut tracked = Vec::new();
        for waiver in waivers {
            tracked.push(TrackedWaiver {
                waiver: waiver.clone(),
                has_matched: AtomicBool::new(false),
                has_expired: AtomicBool::new(false),
            });
        }
        Self { tracked, today }
    }

    /// `release` is the last one, or the one being made.
    pub fn apply(&self, findings: &mut [Finding], release: Option<&ReleaseNumber>) {
        for TrackedWaiver { waiver, has_matched, has_expired } in &self.tracked {
            if waiver.has_expired(release, self.today) {
                has_expired.store(true, Ordering::Relaxed);
                continue;
            }
            for finding in findings.iter_mut() {
                if finding.level == Level::Compatible || !waiver.names(finding) {
                    continue;
                }
                has_matched.store(true, Ordering::Relaxed);
                if waiver.covers(finding) {
                    finding.exempt(Exemption::Waived(waiver.reason.clone()));
                } else {
                    finding.notes.push(Note::WaiverIsForOtherChange);
                }
            }
        }
    }
}

/// What became of waivers over several policies. One at the top of the config is idle only if it
/// is so for every library.
#[derive(Default)]
pub struct WaiverTally(Vec<TalliedWaiver>);

struct TalliedWaiver {
    waiver: Waiver,
    has_matched: bool,
    has_expired: bool,
}

impl WaiverTally {
    pub(super) fn add(&mut self, waivers: &Waivers) {
        for tracked in &waivers.tracked {
            let has_matched = tracked.has_matched.load(Ordering::Relaxed);
            match self.0.iter_mut().find(|tallied| tallied.waiver == tracked.waiver) {
                Some(tallied) => tallied.has_matched |= has_matched,
                None => self.0.push(TalliedWaiver {
                    waiver: tracked.waiver.clone(),
                    has_matched,
                    has_expired: tracked.has_expired.load(Ordering::Relaxed),
                }),
            }
        }
    }

    /// Leaves out waivers that were not tried on all that they could be for.
    pub fn forget(&mut self, waivers: &[Waiver]) {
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
