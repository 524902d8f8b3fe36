//! How much each finding counts: folding, levels, waivers, suppressions and users, all applied
//! by `Policy::apply`.

pub mod abignore;
mod fold;
mod internal;
mod level;
mod order;
mod repeats;
mod unreleased;
mod unused_settings;
mod waiver;

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::civil::Date;

pub use level::Action;
pub use repeats::fold_repeats;
pub use unreleased::added_declarations;
pub use unused_settings::unused_settings;
pub use waiver::{Waiver, WaiverTally};

use crate::finding::{Comparison, Exemption, Finding, Observation, Rule};
use crate::model::{Placement, SettingUse};
use crate::names::ReleaseNumber;
use crate::program::{Users, mark_users};
use crate::text::list_truncated;
use abignore::{SuppressionContext, Suppressions};
use waiver::Waivers;

const PATHS_SHOWN: usize = 3;

/// What the settings say about findings.
#[derive(Debug, Clone, Default)]
pub struct PolicyOptions {
    pub levels: BTreeMap<Rule, Action>,
    pub waivers: Vec<Waiver>,
    pub suppressions: Vec<PathBuf>,
    pub used_by: Vec<PathBuf>,
    pub only_used: bool,
    pub consumer: bool,
}

/// The options, with the files that they name read.
#[derive(Default)]
pub struct Policy {
    levels: BTreeMap<Rule, Action>,
    waivers: Waivers,
    suppressions: Suppressions,
    users: Users,
    /// As the user gave it.
    used_by: String,
    only_used: bool,
    consumer: bool,
}

/// What findings are about, which decides what can exempt them. `release` is the last one, or
/// the one being made: waivers may expire at it.
pub enum Scope<'a> {
    /// The change from one library to another.
    Change {
        libraries: SuppressionContext<'a>,
        /// That of OLD.
        placement: Option<&'a Placement>,
        release: Option<&'a ReleaseNumber>,
    },
    /// One build, or its baseline. Suppressions and users speak of changes, and do not apply.
    Build { release: Option<&'a ReleaseNumber> },
    /// The settings themselves, which must not be able to waive their own loosening.
    Settings,
}

impl Policy {
    pub fn new(
        options: &PolicyOptions,
        suppressions: Suppressions,
        users: Users,
        today: Date,
    ) -> Self {
        let used_by = Vec::from_iter(options.used_by.iter().map(|path| path.to_string_lossy()));
        Self {
            levels: options.levels.clone(),
            waivers: Waivers::new(&options.waivers, today),
            suppressions,
            users,
            used_by: list_truncated(&used_by, PATHS_SHOWN),
            only_used: options.only_used,
            consumer: options.consumer,
        }
    }

    /// A policy that only sets levels.
    pub fn of_levels(levels: BTreeMap<Rule, Action>) -> Self {
        Self { levels, ..Self::default() }
    }

    /// Decides how much each of `findings` counts, and adds them to `comparison`, whose findings
    /// end up in the order of a report.
    pub fn apply(&self, mut findings: Vec<Finding>, scope: &Scope, comparison: &mut Comparison) {
        fold::fold(&mut findings, &self.levels);
        let mut users = Vec::new();
        if let Scope::Change { libraries, placement, .. } = scope {
            unreleased::exempt(&mut findings, &libraries.old.history);
            users = self.users.of(&libraries.old.abi, *placement);
            let imported = users.iter().flat_map(|user| &user.imported).cloned().collect();
            internal::lower(&mut findings, &libraries.old.abi, &libraries.new.abi, &imported);
            if self.consumer {
                level::lower_violations(&mut findings);
            }
        }
        level::set_levels(&mut findings, &self.levels);
        match scope {
            Scope::Change { libraries, release, .. } => {
                self.waivers.apply(&mut findings, *release);
                repeats::waive_variants(&mut findings);
                comparison.settings.extend(self.suppressions.apply(&mut findings, libraries));
                mark_users(&mut findings, &users, &libraries.old.abi);
                if self.users.has_programs() {
                    let is_linked = !users.is_empty();
                    comparison.settings.push(SettingUse::new("used-by", &self.used_by, is_linked));
                    if !is_linked {
                        comparison.observations.push(Observation::NoProgramLinks);
                    }
                }
                if self.only_used {
                    exempt_unused(&mut findings);
                }
                // Profiles come last and exempt nothing: absence from one proves nothing.
                let observations = self.users.mark_profiles(&mut findings, &libraries.old.abi);
                comparison.observations.extend(observations);
            }
            Scope::Build { release } => self.waivers.apply(&mut findings, *release),
            Scope::Settings => {}
        }
        if comparison.findings.is_empty() {
            comparison.findings = findings;
        } else {
            comparison.findings.append(&mut findings);
        }
        order::sort(&mut comparison.findings);
    }

    /// Adds to `tally` what became of this policy's waivers so far.
    pub fn tally_waivers(&self, tally: &mut WaiverTally) {
        tally.add(&self.waivers);
    }
}

fn exempt_unused(findings: &mut [Finding]) {
    for finding in findings {
        if finding.level.fails() && finding.used_by.is_empty() {
            finding.exempt(Exemption::Unused);
        }
    }
}
