//! Files as they were at a git revision.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::error::{Error, Result};

pub struct Revision {
    folder: PathBuf,
    pub name: String,
    commit: String,
}

fn git(folder: &Path, arguments: &[&str]) -> Result<Output> {
    let output = Command::new("git")
        .arg("-C")
        .arg(folder)
        .args(arguments)
        .env("LC_ALL", "C")
        .stdin(Stdio::null())
        .output();
    output.map_err(|error| Error::tool(format!("cannot run git: {error}")).help("install git"))
}

fn first_line(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).lines().next().unwrap_or_default().to_owned()
}

impl Revision {
    pub fn find(folder: &Path, name: &str) -> Result<Self> {
        let found = git(
            folder,
            &[
                "rev-parse",
                "--verify",
                "--quiet",
                "--end-of-options",
                &format!("{name}^{{commit}}"),
            ],
        )?;
        if found.status.success() {
            return Ok(Self {
                folder: folder.to_owned(),
                name: name.to_owned(),
                commit: first_line(&found.stdout),
            });
        }
        let shallow = git(folder, &["rev-parse", "--is-shallow-repository"])?;
        Err(match &*first_line(&shallow.stdout) {
            "true" => Error::new(format!("there is no revision `{name}` in this shallow clone")).help(
                "fetch it, as with `git fetch --unshallow`; on GitHub, give actions/checkout `fetch-depth: 0`",
            ),
            "false" => Error::new(format!("git knows no revision `{name}`"))
                .help("check its spelling, or fetch it: `git fetch origin BRANCH`, then name it origin/BRANCH"),
            _ => Error::new(format!("cannot look up the revision `{name}`: {}", first_line(&shallow.stderr)))
                .help("run symgate inside the git repository"),
        })
    }

    /// A file by its path as git takes it: from the top of the repository, or after `./` from
    /// the current folder.
    pub fn show(&self, path: &str) -> Result<Vec<u8>> {
        let found = self
            .blob(path)?
            .map_or_else(|| self.blob(&format!("./{path}")), |bytes| Ok(Some(bytes)))?;
        found.ok_or_else(|| Error::new(format!("there is no file {path} at {}", self.name)))
    }

    /// The text of a file of the work tree at this revision, if it was there.
    pub fn text_of(&self, path: &Path) -> Result<Option<String>> {
        let inner = super::glob::relative_to(path, &self.folder);
        let bytes = self.blob(&format!("./{}", inner.display()))?;
        let decode = |bytes: Vec<u8>| {
            crate::read::text_cleanup::decode(&bytes).map(|text| text.into_owned())
        };
        bytes.map(decode).transpose().map_err(|error| error.in_file(self.label(path)))
    }

    pub fn label(&self, path: &Path) -> String {
        format!("{}:{}", self.name, path.display())
    }

    /// `None` only if the revision has no such file: any other failure must not read as that.
    fn blob(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let object = format!("{}:{path}", self.commit);
        let listed = git(&self.folder, &["rev-parse", "--verify", "--quiet", &object])?;
        if listed.status.code() == Some(1) {
            return Ok(None);
        }
        let shown = git(&self.folder, &["cat-file", "blob", &object])?;
        if !shown.status.success() {
            return Err(Error::new(format!(
                "cannot read {path} at {}: {}",
                self.name,
                first_line(&shown.stderr)
            )));
        }
        Ok(Some(shown.stdout))
    }
}
