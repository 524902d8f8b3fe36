//! What a change means for the next release: its number, its soname and its libtool version.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{history, soname};
use crate::finding::{Comparison, Exemption, Finding, Level, Rule};
use crate::model::{Abi, Accepted, Library};
use crate::names::ReleaseNumber;
use crate::text::{Word, read_word};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Bump {
    Patch,
    Minor,
    Major,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Versioning {
    /// Its number tells whether something was added or broken.
    #[default]
    Semver,
    /// It is a label, and the soname carries the promise.
    None,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Advice {
    /// The smallest step for a library past 1.0.0.
    pub bump: Bump,
    /// The smallest next version, with the rules for 0.x, if a release has been recorded.
    pub next_version: Option<String>,
    pub soname_must_change: bool,
    /// The next `current:revision:age`, in terms of the last.
    #[serde(deserialize_with = "read_word")]
    pub libtool: Word,
    /// The node for new symbols in the largest family of nodes.
    pub next_node: Option<String>,
    /// The same for each family, the largest first.
    pub next_nodes: Vec<String>,
}

impl Bump {
    pub fn name(self) -> &'static str {
        match self {
            Self::Patch => "patch",
            Self::Minor => "minor",
            Self::Major => "major",
        }
    }

    fn of(rule: Rule, is_break: bool) -> Self {
        if is_break {
            Self::Major
        } else if rule.is_addition() {
            Self::Minor
        } else {
            Self::Patch
        }
    }

    fn of_finding(finding: &Finding) -> Self {
        match finding.exemption {
            Some(Exemption::PrivateNode | Exemption::Unreleased) => Self::Patch,
            Some(Exemption::Accepted(_) | Exemption::Unused) => {
                Self::of(finding.rule, finding.rule.describe().level == Level::Breaking)
            }
            _ => Self::of(finding.rule, finding.level == Level::Breaking),
        }
    }

    pub fn of_accepted(entry: &Accepted) -> Self {
        match Rule::named(&entry.rule) {
            Ok(rule) => {
                let counts = entry.reason.is_some() && !entry.waived;
                Self::of(rule, counts && rule.describe().level == Level::Breaking)
            }
            // A rule of a later symgate may be anything.
            Err(_) => Self::Major,
        }
    }

    /// What a baseline has taken in since its last release.
    pub fn pending(baseline: &Library) -> Self {
        let has_additions = history::has_additions(baseline);
        Self::of_changes(&baseline.abi, history::pending(baseline).collect(), has_additions)
    }

    /// What these entries add up to, where they have led to `abi`.
    pub fn of_changes(abi: &Abi, entries: Vec<&Accepted>, has_additions: bool) -> Self {
        let least = if has_additions { Self::Minor } else { Self::Patch };
        let entries = soname::without_undone_changes(abi, entries);
        entries.into_iter().map(Self::of_accepted).fold(least, Self::max)
    }

    /// The smallest version after `last` that allows it.
    pub fn smallest_after(self, last: &ReleaseNumber) -> ReleaseNumber {
        let mut parts = last.first_parts();
        let usual_index = match self {
            Self::Major => 0,
            Self::Minor => 1,
            Self::Patch => 2,
        };
        // As in Cargo, each leading zero moves the step one place to the right.
        let leading_zeros = parts.iter().take_while(|&&part| part == 0).count();
        let index = (usual_index + leading_zeros).min(2);
        // A pre-release of `x.0.0` or `x.y.0` has taken its step already.
        let has_stepped = last.is_pre_release() && parts[index + 1..].iter().all(|&part| part == 0);
        if !has_stepped {
            parts[index] = parts[index].saturating_add(1);
            parts[index + 1..].fill(0);
        }
        ReleaseNumber::from_parts(parts)
    }

    pub fn allows(self, last: &ReleaseNumber, next: &ReleaseNumber) -> bool {
        // A fourth part or a letter is a step too, if nothing was added.
        next > last
            && (self == Self::Patch
                || next.first_parts() >= self.smallest_after(last).first_parts())
    }
}

/// `None` if there is none, or if its name is only a label.
pub fn last_release(baseline: &Library) -> Option<ReleaseNumber> {
    ReleaseNumber::read(baseline.history.release.as_ref()?)
}

pub fn advise(comparison: &Comparison, old: Option<&Library>) -> Advice {
    let findings = &comparison.findings;
    let pending = old.map_or(Bump::Patch, Bump::pending);
    let bump = findings.iter().map(Bump::of_finding).fold(pending, Bump::max);
    let has_other_soname = old.is_some_and(soname::is_new)
        || findings
            .iter()
            .any(|finding| matches!(finding.rule, Rule::SonameChanged | Rule::LibraryRemoved));
    Advice {
        bump,
        next_version: old.and_then(last_release).map(|last| bump.smallest_after(&last).to_string()),
        soname_must_change: bump == Bump::Major && !has_other_soname,
        libtool: match bump {
            Bump::Major => "current+1:0:0",
            Bump::Minor => "current+1:0:age+1",
            Bump::Patch => "current:revision+1:age",
        },
        next_node: comparison.next_nodes.first().cloned(),
        next_nodes: comparison.next_nodes.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_follow_semver_and_its_rules_below_one() {
        for (last, bump, smallest) in [
            ("1.2.3", Bump::Patch, "1.2.4"),
            ("1.2.3", Bump::Minor, "1.3.0"),
            ("v1.2", Bump::Major, "2.0.0"),
            ("0.4.1", Bump::Minor, "0.4.2"),
            ("0.4.1", Bump::Major, "0.5.0"),
            ("0.0.7", Bump::Major, "0.0.8"),
            ("2.0.0-rc.1", Bump::Major, "2.0.0"),
            ("2.1.0-rc.1", Bump::Minor, "2.1.0"),
            ("2.1.0-rc.1", Bump::Major, "3.0.0"),
        ] {
            assert_eq!(
                bump.smallest_after(&ReleaseNumber::parse(last).unwrap()).to_string(),
                smallest
            );
        }
    }

    #[test]
    fn a_release_must_come_after_the_last() {
        let allows = |bump: Bump, last, next| {
            bump.allows(&ReleaseNumber::parse(last).unwrap(), &ReleaseNumber::parse(next).unwrap())
        };
        assert!(allows(Bump::Major, "1.4", "2.0.0-rc.1"));
        assert!(allows(Bump::Major, "2.0.0-rc.1", "2.0.0-rc.2"));
        assert!(!allows(Bump::Patch, "2.0.0-rc.2", "2.0.0-rc.1"));
        assert!(!allows(Bump::Patch, "1.4", "1.4.0+build"));
        assert!(!allows(Bump::Minor, "1.4", "1.4.9"));
        assert!(allows(Bump::Patch, "1.3", "1.3.0.1"));
        assert!(!allows(Bump::Minor, "1.1.1v", "1.1.1w"));
    }
}
