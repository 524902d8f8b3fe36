//! What `init` is asked for.

use std::path::{Path, PathBuf};

use crate::config::Settings;
use crate::input::{files, glob};
use crate::report::workflow::Service;

pub struct InitRequest {
    /// Libraries, listings, folders or packages. Without any, the project is searched for them.
    pub inputs: Vec<PathBuf>,
    /// The build to search, where the project has several or it lies elsewhere.
    pub build_folder: Option<PathBuf>,
    pub version_script: Option<PathBuf>,
    /// The JSON of `symgate history`, from which the baselines take their releases.
    pub history: Option<PathBuf>,
    /// The config to write.
    pub config: PathBuf,
    /// The service to write a workflow for.
    pub ci: Option<Service>,
    /// Files that exist are replaced.
    pub force: bool,
    /// They are used, and written into the config.
    pub settings: Settings,
}

impl InitRequest {
    /// A path as the config has it. One that the user gave as absolute stays so outside the
    /// project.
    pub(super) fn spell_path(&self, path: &Path) -> String {
        let relative = glob::relative_to(path, files::folder_of(&self.config));
        if path.is_absolute() && relative.starts_with("..") {
            path.display().to_string()
        } else if relative.as_os_str().is_empty() {
            ".".to_owned()
        } else {
            relative.display().to_string()
        }
    }

    /// Settings as lines of the config.
    pub(super) fn spell(&self, settings: &Settings) -> String {
        settings.reading_keys_as_yaml(&|path| self.spell_path(path))
    }
}
