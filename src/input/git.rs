//! Files as they were at a git revision.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::glob::relative_to;
use crate::error::{Error, ErrorKind, Result};
use crate::read::text_cleanup;

/// A commit of the repository that a folder belongs to.
pub struct Revision {
    folder: PathBuf,
    /// As the user wrote it.
    pub name: String,
    commit: String,
}

impl Revision {
    /// Resolves a name such as `origin/main` or `v1.2`: see gitrevisions(7).
    pub fn find(folder: &Path, name: &str) -> Result<Self> {
        let as_commit = format!("{name}^{{commit}}");
        let found =
            git(folder, &["rev-parse", "--verify", "--quiet", "--end-of-options", &as_commit])?;
        if !found.status.success() {
            let is_shallow = git(folder, &["rev-parse", "--is-shallow-repository"])?;
            return Err(unknown_revision(name, &is_shallow));
        }
        let commit = first_line(&found.stdout);
        Ok(Self { folder: folder.to_owned(), name: name.to_owned(), commit })
    }

    /// A file by its path as git takes it: from the top of the repository, or after `./` from
    /// the current folder. The `./` may be left out.
    pub fn show(&self, path: &str) -> Result<Vec<u8>> {
        if let Some(bytes) = self.blob(path)? {
            return Ok(bytes);
        }
        if let Some(bytes) = self.blob(&format!("./{path}"))? {
            return Ok(bytes);
        }
        Err(Error::new(format!("there is no file {path} at {}", self.name))
            .with_kind(ErrorKind::Io))
    }

    /// The text of a file of the work tree at this revision, if it was there.
    pub fn text_of(&self, path: &Path) -> Result<Option<String>> {
        let from_folder = format!("./{}", relative_to(path, &self.folder).display());
        let Some(bytes) = self.blob(&from_folder)? else { return Ok(None) };
        let text = text_cleanup::decode(&bytes).map_err(|error| error.in_file(self.label(path)))?;
        Ok(Some(text.into_owned()))
    }

    /// `REV:path`, for reports and errors.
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
            let cause = first_line(&shown.stderr);
            return Err(Error::tool(format!("cannot read {path} at {}: {cause}", self.name)));
        }
        Ok(Some(shown.stdout))
    }
}

/// `is_shallow` is git's answer to whether the clone is shallow, which fails outside a repository.
fn unknown_revision(name: &str, is_shallow: &Output) -> Error {
    match first_line(&is_shallow.stdout).as_str() {
        "true" => Error::tool(format!("there is no revision `{name}` in this shallow clone")).help(
            "fetch it, as with `git fetch --unshallow`; on GitHub, give actions/checkout \
             `fetch-depth: 0`",
        ),
        "false" => Error::tool(format!("git knows no revision `{name}`")).help(
            "check its spelling, or fetch it: `git fetch origin BRANCH`, then name it \
             origin/BRANCH",
        ),
        _ => {
            let cause = first_line(&is_shallow.stderr);
            Error::tool(format!("cannot look up the revision `{name}`: {cause}"))
                .help("run symgate inside the git repository")
        }
    }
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
