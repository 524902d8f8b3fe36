//! How the change under review has loosened the settings.

use super::{BaseProject, counterpart};
use crate::config::{self, Options};
use crate::error::Result;
use crate::finding::change::{GateFault, Loosening};
use crate::finding::{Finding, Rule, Subject};
use crate::gate::library_check::LibraryCheck;
use crate::input::files;
use crate::policy::Action;

impl BaseProject<'_> {
    /// The level of `settings-loosened`, which a change cannot lower for itself.
    pub fn level_of_loosening(&self) -> Action {
        let rule = Rule::SettingsLoosened;
        let [old, new] = [&self.project, self.current].map(|project| {
            project.shared_settings().rules.get(&rule).copied().unwrap_or(Action::default_for(rule))
        });
        old.max(new)
    }

    /// A finding if the config is less strict with this library than it was at the base.
    pub fn loosened_settings(&self, check: &LibraryCheck) -> Result<Option<Finding>> {
        let new = check.configured;
        let Some(old) = counterpart(&new, &self.project) else { return Ok(None) };
        let target = check.target.as_deref();
        let mut old_settings = old.settings(target);
        // A change that repairs a malformed ceiling must be able to pass.
        old_settings.max_requires.retain(|ceiling| config::is_ceiling(ceiling));
        let old_options = Options::new(old_settings)?;
        let new_options = Options::new(new.settings(target))?;

        let mut loosenings = config::loosened(&old_options, &new_options);
        for path in &new_options.policy.suppressions {
            if old_options.policy.suppressions.contains(path)
                && self.revision.text_of(&self.path_at_base(path))? != Some(files::read_text(path)?)
            {
                loosenings.push(Loosening::SuppressionsEdited { path: path.display().to_string() });
            }
        }
        if !old.has_same_input(&new) {
            loosenings.push(Loosening::InputChanged { path: check.build.label.clone() });
        }
        if old.entry.version_script.is_some() && new.entry.version_script.is_none() {
            loosenings.push(Loosening::VersionScriptDropped);
        }
        if loosenings.is_empty() {
            return Ok(None);
        }
        let fault = GateFault::SettingsLoosened { settings: loosenings };
        Ok(Some(Finding::new(Rule::SettingsLoosened, Subject::library(new.name), fault)))
    }
}
