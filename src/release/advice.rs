//! What a change means for the next release: its number, its soname and its libtool version.

use schemars::JsonSchema;
use semver::Version;
use serde::Serialize;

use super::history;
use crate::finding::{Comparison, Exemption, Finding, Level, Rule};
use crate::model::{Accepted, Library};
use crate::names::parse_version;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Bump {
    Patch,
    Minor,
    Major,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Advice {
    /// The smallest step for a library past 1.0.0.
    pub bump: Bump,
    /// The smallest next version, with the rules for 0.x, if a release has been recorded.
    pub next_version: Option<String>,
    pub soname_must_change: bool,
    /// The next `current:revision:age`, in terms of the last.
    pub libtool: &'static str,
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
                Self::of(rule, entry.reason.is_some() && rule.describe().level == Level::Breaking)
            }
            // A rule of a later symgate may be anything.
            Err(_) => Self::Major,
        }
    }

    /// What a baseline has taken in since its last release.
    pub fn pending(baseline: &Library) -> Self {
        let has_additions = baseline.abi.symbols.iter().any(|symbol| symbol.unreleased)
            || baseline.abi.nodes.iter().any(|node| node.unreleased);
        let least = if has_additions { Self::Minor } else { Self::Patch };
        history::pending(baseline).map(Self::of_accepted).fold(least, Self::max)
    }

    /// The smallest version after `last` that allows it.
    pub fn smallest_after(self, last: &Version) -> Version {
        let mut parts = [last.major, last.minor, last.patch];
        let usual_index = match self {
            Self::Major => 0,
            Self::Minor => 1,
            Self::Patch => 2,
        };
        // As in Cargo, each leading zero moves the step one place to the right.
        let leading_zeros = parts.iter().take_while(|&&part| part == 0).count();
        let index = (usual_index + leading_zeros).min(2);
        // A pre-release of `x.0.0` or `x.y.0` has taken its step already.
        let has_stepped = !last.pre.is_empty() && parts[index + 1..].iter().all(|&part| part == 0);
        if !has_stepped {
            parts[index] = parts[index].saturating_add(1);
            parts[index + 1..].fill(0);
        }
        Version::new(parts[0], parts[1], parts[2])
    }

    pub fn allows(self, last: &Version, next: &Version) -> bool {
        next.cmp_precedence(last).is_gt()
            && Version::new(next.major, next.minor, next.patch) >= self.smallest_after(last)
    }
}

pub fn last_release(baseline: &Library) -> Option<Version> {
    parse_version(baseline.history.release.as_ref()?).ok()
}

pub fn advise(comparison: &Comparison, old: Option<&Library>) -> Advice {
    let findings = &comparison.findings;
    let pending = old.map_or(Bump::Patch, Bump::pending);
    let bump = findings.iter().map(Bump::of_finding).fold(pending, Bump::max);
    let has_other_soname = old.is_some_and(history::has_new_soname)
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
            assert_eq!(bump.smallest_after(&parse_version(last).unwrap()).to_string(), smallest);
        }
    }

    #[test]
    fn a_release_must_come_after_the_last() {
        let allows = |bump: Bump, last, next| {
            bump.allows(&parse_version(last).unwrap(), &parse_version(next).unwrap())
        };
        assert!(allows(Bump::Major, "1.4", "2.0.0-rc.1"));
        assert!(allows(Bump::Major, "2.0.0-rc.1", "2.0.0-rc.2"));
        assert!(!allows(Bump::Patch, "2.0.0-rc.2", "2.0.0-rc.1"));
        assert!(!allows(Bump::Patch, "1.4", "1.4.0+build"));
        assert!(!allows(Bump::Minor, "1.4", "1.4.9"));
    }
}
