//! `init --ci`: where the workflow goes, and how it builds the project.

use std::path::{Path, PathBuf};

use super::request::InitRequest;
use crate::error::{Error, Result};
use crate::input::survey::{Build, BuildSystem};
use crate::report::workflow::{self, Service, Steps};

const GITLAB_FILE: &str = ".gitlab-ci.yml";

pub struct Workflow {
    pub path: PathBuf,
    pub text: String,
    /// The project's own pipeline, which has to include it.
    pub included_by: Option<&'static str>,
}

pub fn plan(service: Service, build: Build, request: &InitRequest) -> Result<Workflow> {
    let (path, included_by) = match service {
        Service::Github => (".github/workflows/abi.yml", None),
        // A project's own pipeline is never replaced.
        Service::Gitlab if Path::new(GITLAB_FILE).exists() => {
            (".gitlab/abi.yml", Some(GITLAB_FILE))
        }
        Service::Gitlab => (GITLAB_FILE, None),
    };
    if Path::new(path).symlink_metadata().is_ok() && !request.force {
        return Err(Error::new("it exists already").in_file(path).help("replace it with --force"));
    }
    let build = build.or_unconfigured();
    let steps = Steps {
        packages: match build.system {
            BuildSystem::CMake => &["cmake"],
            BuildSystem::Meson => &["meson"],
            BuildSystem::Autotools => &["autoconf", "automake", "libtool"],
            BuildSystem::Cargo | BuildSystem::Plain => &[],
        },
        needs_rust: build.system == BuildSystem::Cargo,
        build: build.commands(),
        config: request.config.to_string_lossy().into_owned(),
    };
    Ok(Workflow { path: path.into(), text: workflow::render(service, &steps), included_by })
}
