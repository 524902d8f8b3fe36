//! A git repository, and files as they were at a revision of it.

use std::path::{Component, Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::glob::relative_to;
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::names::ReleaseNumber;
use crate::read::text_cleanup;

/// git sets these for a hook, and they hold only in the folder in which the hook starts.
const HOOK_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"];

// The modes of a tree's entries.
const FOLDER: &str = "040000";
const LINK: &str = "120000";
const SUBMODULE: &str = "160000";

/// The repository that a folder belongs to. Paths are as seen from the current folder.
#[derive(Clone)]
pub struct Repository {
    folder: PathBuf,
    /// `None` outside a work tree.
    top: Option<PathBuf>,
    /// The way from the top to `folder`.
    prefix: PathBuf,
    /// Only the environment says where the repository is.
    needs_variables: bool,
}

/// A commit.
pub struct Revision {
    repository: Repository,
    /// As the user wrote it.
    pub name: String,
    commit: String,
}

/// A file or folder of a commit, perhaps in a submodule.
struct Object {
    repository: Repository,
    mode: String,
    id: String,
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self> {
        let mut repository = Self {
            folder: folder.to_owned(),
            top: None,
            prefix: PathBuf::new(),
            needs_variables: false,
        };
        for needs_variables in [false, true] {
            repository.needs_variables = needs_variables;
            let found = repository.git(&["rev-parse", "--show-toplevel", "--show-prefix"])?;
            if found.status.success() {
                let text = String::from_utf8_lossy(&found.stdout);
                repository.top = text.lines().next().map(PathBuf::from);
                repository.prefix = text.lines().nth(1).unwrap_or_default().into();
                break;
            }
        }
        Ok(repository)
    }

    /// `None` without git, or outside a work tree.
    pub fn with_work_tree(folder: &Path) -> Option<Self> {
        Self::around(folder).ok().filter(|repository| repository.top.is_some())
    }

    /// That of the current folder, or else of the file's own, which may be gone. It is an error if
    /// there is one that git does not open, as when another user owns it.
    pub fn holding(file: &Path) -> Result<Option<Self>> {
        let own_folder = file.ancestors().find(|path| path.is_dir()).unwrap_or(Path::new("."));
        for folder in [Path::new("."), own_folder] {
            if let Some(repository) = Self::with_work_tree(folder)
                && repository.path_from_top(file).is_some()
            {
                return Ok(Some(repository));
            }
        }
        let absolute = own_folder.canonicalize().unwrap_or_default();
        if absolute.ancestors().any(|folder| folder.join(".git").exists()) {
            Self::around(own_folder)?.output(&["rev-parse", "--git-dir"])?;
        }
        Ok(None)
    }

    /// Resolves a name such as `origin/main` or `v1.2`: see gitrevisions(7).
    pub fn revision(&self, name: &str) -> Result<Revision> {
        let as_commit = format!("{name}^{{commit}}");
        let found =
            self.git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &as_commit])?;
        if !found.status.success() {
            let is_shallow = self.git(&["rev-parse", "--is-shallow-repository"])?;
            return Err(unknown_revision(name, &is_shallow));
        }
        let commit = first_line(&found.stdout);
        Ok(Revision { repository: self.clone(), name: name.to_owned(), commit })
    }

    pub fn is_shallow(&self) -> bool {
        let answer = self.output(&["rev-parse", "--is-shallow-repository"]);
        answer.is_ok_and(|answer| answer.starts_with(b"true"))
    }

    /// The tags that have a release number in them, in ascending order.
    pub fn version_tags(&self) -> Result<Vec<(ReleaseNumber, String)>> {
        self.version_tags_where(&[])
    }

    /// Those at commits from which HEAD descends, after a given one.
    pub fn version_tags_after(&self, revision: &Revision) -> Result<Vec<(ReleaseNumber, String)>> {
        let commit = &revision.commit;
        let at_it = self.version_tags_where(&["--points-at", commit])?;
        let mut tags = self.version_tags_where(&["--merged", "HEAD", "--contains", commit])?;
        tags.retain(|(_, tag)| at_it.iter().all(|(_, other)| other != tag));
        Ok(tags)
    }

    fn version_tags_where(&self, conditions: &[&str]) -> Result<Vec<(ReleaseNumber, String)>> {
        let command = ["for-each-ref", "--format=%(refname:strip=2)"];
        let names = self.output(&[&command, conditions, &["refs/tags"]].concat())?;
        let mut tags = Vec::new();
        for tag in String::from_utf8_lossy(&names).lines() {
            if let Some(number) = ReleaseNumber::in_tag(tag) {
                tags.push((number, tag.to_owned()));
            }
        }
        tags.sort();
        Ok(tags)
    }

    /// `None` if the tag names something other than a commit.
    pub fn tagged(&self, tag: &str) -> Option<Revision> {
        let revision = self.revision(&format!("refs/tags/{tag}")).ok()?;
        Some(Revision { name: tag.to_owned(), ..revision })
    }

    /// Whether HEAD descends from a commit.
    pub fn has_merged(&self, revision: &Revision) -> bool {
        self.is_ancestor(&revision.commit, "HEAD")
    }

    fn is_ancestor(&self, earlier: &str, later: &str) -> bool {
        self.output(&["merge-base", "--is-ancestor", earlier, later]).is_ok()
    }

    /// The files in the index, from the top.
    pub fn tracked_files(&self) -> Result<Vec<String>> {
        Ok(fields(&self.output(&["ls-files", "-z", "--full-name", "--", ":/"])?))
    }

    /// `None` for a path that leaves the repository.
    pub fn path_from_top(&self, path: &Path) -> Option<PathBuf> {
        match self.top.as_ref().and_then(|top| path.strip_prefix(top).ok()) {
            Some(below_top) => without_dots(below_top),
            None => without_dots(&self.prefix.join(relative_to(path, &self.folder))),
        }
    }

    fn path_from_here(&self, from_top: &Path) -> PathBuf {
        let way_up = "../".repeat(self.prefix.components().count());
        relative_to(&self.folder.join(way_up).join(from_top), Path::new("."))
    }

    /// Whether `git add` would pass over a file, which need not exist yet.
    pub fn ignores(&self, file: &Path) -> bool {
        let path = relative_to(file, &self.folder);
        self.output(&["check-ignore", "--quiet", "--", &path.to_string_lossy()]).is_ok()
    }

    /// What git prints if it succeeds.
    fn output(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = self.git(arguments)?;
        if !output.status.success() {
            return Err(failure(arguments, &output));
        }
        Ok(output.stdout)
    }

    fn git(&self, arguments: &[&str]) -> Result<Output> {
        let mut git = Command::new("git");
        git.arg("-C").arg(&self.folder).args(arguments).env("LC_ALL", "C").stdin(Stdio::null());
        if !self.needs_variables {
            for variable in HOOK_VARIABLES {
                git.env_remove(variable);
            }
        }
        git.output()
            .map_err(|error| Error::tool(format!("cannot run git: {error}")).help("install git"))
    }
}

impl Revision {
    /// Where HEAD branched off from it. A shallow clone may not know, and then it stays.
    pub fn merge_base(mut self) -> Self {
        if let Ok(commit) = self.repository.output(&["merge-base", "HEAD", &self.commit]) {
            self.commit = first_line(&commit);
        }
        self
    }

    pub fn descends_from(&self, earlier: &Self) -> bool {
        self.repository.is_ancestor(&earlier.commit, &self.commit)
    }

    pub fn is_in_shallow_clone(&self) -> bool {
        self.repository.is_shallow()
    }

    /// The last commits up to this one that changed a file, the newest first.
    pub fn changes_to(&self, path: &Path, most: usize) -> Result<Vec<Self>> {
        let pathspec = format!(":(top,literal){}", self.inside(path)?.display());
        let arguments = ["rev-list", "--abbrev-commit", &format!("-{most}"), &self.commit];
        let commits = self.repository.output(&[&arguments[..], &["--", &pathspec]].concat())?;
        let commits = String::from_utf8_lossy(&commits);
        commits.lines().map(|commit| self.repository.revision(commit)).collect()
    }

    /// The files that match a wildcard such as `*.yaml` and hold a text.
    pub fn files_with(&self, text: &str, wildcard: &str) -> Result<Vec<PathBuf>> {
        let pathspec = format!(":/{wildcard}");
        let arguments = ["grep", "-lzF", "--full-name", "-e", text, &self.commit, "--", &pathspec];
        let output = self.repository.git(&arguments)?;
        // The status is 1 if nothing matches, and does not tell of a file that git cannot read.
        let has_error = String::from_utf8_lossy(&output.stderr).contains("error: ");
        if has_error || !matches!(output.status.code(), Some(0 | 1)) {
            return Err(failure(&arguments, &output));
        }
        let mut paths = Vec::new();
        for hit in fields(&output.stdout) {
            if let Some((_commit, path)) = hit.split_once(':') {
                paths.push(self.repository.path_from_here(Path::new(path)));
            }
        }
        Ok(paths)
    }

    /// A file by its path as git takes it: from the top of the repository, or after `./` from
    /// the current folder. The `./` may be left out.
    pub fn show(&self, path: &str) -> Result<Vec<u8>> {
        let from_top = if path.starts_with("./") { None } else { without_dots(Path::new(path)) };
        let from_here = self.repository.path_from_top(Path::new(path));
        for candidate in [from_top, from_here].iter().flatten() {
            if let Some(bytes) = self.blob(candidate)? {
                return Ok(bytes);
            }
        }
        Err(Error::new(format!("there is no file {path} at {}", self.name))
            .with_kind(ErrorKind::Io))
    }

    /// The text of a file of the work tree at this revision, if it was there.
    pub fn text_of(&self, path: &Path) -> Result<Option<String>> {
        let Some(bytes) = self.blob(&self.inside(path)?)? else { return Ok(None) };
        let text = text_cleanup::decode(&bytes).map_err(|error| error.in_file(self.label(path)))?;
        Ok(Some(text.into_owned()))
    }

    /// What a folder of the work tree held at this revision.
    pub fn names_in(&self, folder: &Path) -> Result<Vec<String>> {
        match self.object(&self.inside(folder)?, limits::LINKS_FOLLOWED)? {
            Some(Object { repository, mode, id }) if mode == FOLDER => {
                Ok(fields(&repository.output(&[
                    "ls-tree",
                    "-z",
                    "--full-tree",
                    "--name-only",
                    &id,
                ])?))
            }
            _ => Ok(Vec::new()),
        }
    }

    /// `REV:path`, for reports and errors.
    pub fn label(&self, path: &Path) -> String {
        format!("{}:{}", self.name, path.display())
    }

    fn inside(&self, path: &Path) -> Result<PathBuf> {
        self.repository.path_from_top(path).ok_or_else(|| self.outside(path))
    }

    fn outside(&self, path: &Path) -> Error {
        Error::tool(format!("it leads out of the repository, so {} does not have it", self.name))
            .in_file(path.display())
            .help("keep it in the repository, or in a submodule")
    }

    /// `None` only if the revision has no such file: any other failure must not read as that.
    fn blob(&self, from_top: &Path) -> Result<Option<Vec<u8>>> {
        match self.object(from_top, limits::LINKS_FOLLOWED)? {
            Some(Object { repository, mode, id }) if mode != FOLDER => {
                repository.output(&["cat-file", "blob", &id]).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Follows links and enters submodules, as the file system would in a checkout.
    fn object(&self, from_top: &Path, links_left: usize) -> Result<Option<Object>> {
        for ancestor in from_top.ancestors() {
            let Some(object) = self.entry(ancestor)? else { continue };
            let rest = from_top.strip_prefix(ancestor).unwrap_or(from_top);
            if object.mode == SUBMODULE {
                return self.submodule(ancestor, &object.id)?.object(rest, links_left);
            }
            if object.mode != LINK {
                return Ok(if ancestor == from_top { Some(object) } else { None });
            }
            if links_left == 0 {
                return Err(Error::tool("its links form a loop").in_file(self.label(from_top)));
            }
            let target = first_line(&self.repository.output(&["cat-file", "blob", &object.id])?);
            let followed = ancestor.with_file_name(target).join(rest);
            let followed = if followed.is_absolute() {
                self.repository.path_from_top(&followed)
            } else {
                without_dots(&followed)
            };
            return self.object(&followed.ok_or_else(|| self.outside(from_top))?, links_left - 1);
        }
        Ok(None)
    }

    fn entry(&self, from_top: &Path) -> Result<Option<Object>> {
        let repository = self.repository.clone();
        if from_top.as_os_str().is_empty() {
            return Ok(Some(Object { repository, mode: FOLDER.into(), id: self.commit.clone() }));
        }
        let path = from_top.to_string_lossy();
        let arguments =
            ["--literal-pathspecs", "ls-tree", "--full-tree", &self.commit, "--", &path];
        let line = first_line(&repository.output(&arguments)?);
        Ok(match line.split([' ', '\t']).collect::<Vec<&str>>()[..] {
            [mode, _kind, id, ..] => Some(Object { repository, mode: mode.into(), id: id.into() }),
            _ => None,
        })
    }

    fn submodule(&self, from_top: &Path, commit: &str) -> Result<Self> {
        let folder = self.repository.path_from_here(from_top);
        match Repository::around(&folder)?.revision(commit) {
            Ok(revision) => Ok(Self { name: self.name.clone(), ..revision }),
            Err(_) => Err(Error::tool(format!("this submodule lacks its commit of {}", self.name))
                .in_file(folder.display())
                .help(format!("check it out, and run `git fetch origin {commit}` in it"))),
        }
    }
}

/// What to do about a shallow clone.
pub const FETCH_HISTORY: &str =
    "run `git fetch --unshallow`; on GitHub, give actions/checkout `fetch-depth: 0`";

fn failure(arguments: &[&str], output: &Output) -> Error {
    let (command, cause) = (arguments.join(" "), first_line(&output.stderr));
    Error::tool(format!("`git {command}` failed: {cause}"))
}

/// `None` if the path climbs above where it starts.
fn without_dots(path: &Path) -> Option<PathBuf> {
    let mut clean = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => clean.push(name),
            Component::CurDir => {}
            Component::ParentDir if clean.pop() => {}
            _ => return None,
        }
    }
    Some(clean)
}

/// `is_shallow` is git's answer to whether the clone is shallow, which fails outside a repository.
fn unknown_revision(name: &str, is_shallow: &Output) -> Error {
    match first_line(&is_shallow.stdout).as_str() {
        "true" => Error::tool(format!("there is no revision `{name}` in this shallow clone"))
            .help(FETCH_HISTORY),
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

fn first_line(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).lines().next().unwrap_or_default().to_owned()
}

/// The items of what git prints with `-z`.
fn fields(bytes: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(bytes).split_terminator('\0').map(str::to_owned).collect()
}
