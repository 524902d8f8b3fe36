//! A scratch folder with a shell in which `symgate` is the binary under test.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;

use super::{SYMGATE, repository};

/// Shell functions that every script can call.
///
/// - `so NAME ARGUMENT…` builds NAME.so, with NAME.map as its version script if there is one.
/// - `commit` commits every file to git.
const PRELUDE: &str = r#"
set -e
so() {
    name=$1; shift
    if [ -f "$name.map" ]; then set -- "$@" "-Wl,--version-script=$name.map"; fi
    ${CC:-cc} -g -O1 -w -fPIC -shared -Wl,-soname,libt.so.1 -o "$name.so" "$@"
}
commit() { git add -A; git -c user.name=test -c user.email=test@example.org commit -qm change; }
"#;

/// The folder, which is removed when this is dropped. In scripts, `$REPO` is the repository.
pub struct Sandbox(tempfile::TempDir);

/// What a script did.
#[derive(Debug)]
pub struct Outcome {
    script: String,
    /// The exit status, or -1 after a signal.
    pub status: i32,
    /// The standard output.
    pub out: String,
    /// The standard error.
    pub err: String,
}

impl Sandbox {
    /// Starts with no files.
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Starts with the files of one of the repository's folders.
    pub fn copy_of(folder: &str) -> Self {
        let sandbox = Self::empty();
        sandbox.sh(&format!("cp -r \"$REPO/{folder}/.\" ."));
        sandbox
    }

    /// The absolute path of a file in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and makes the folders above it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// The text of a file.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces the first occurrence of a text, which must be there.
    pub fn edit(&self, name: &str, from: &str, to: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(from), "no `{from}` in {name}:\n{text}");
        self.write(name, text.replacen(from, to, 1))
    }

    /// Builds NAME.so from C, with a version script unless `map` is empty. The source goes into
    /// NAME.h, which NAME.c includes, so that its types are public.
    pub fn library(&self, name: &str, source: &str, map: &str) -> &Self {
        self.write(&format!("{name}.h"), source);
        self.write(&format!("{name}.c"), format!("#include \"{name}.h\"\n"));
        if !map.is_empty() {
            self.write(&format!("{name}.map"), map);
        }
        self.sh(&format!("so {name} {name}.c"));
        self
    }

    /// Builds NAME.so, whose one function takes a pointer to a `struct s` of these members.
    pub fn struct_library(&self, name: &str, members: &str) -> &Self {
        self.library(name, &format!("struct s {{ {members} }}; void f(struct s *p) {{}}"), "")
    }

    /// Runs a script, which stops at its first failing command.
    pub fn run(&self, script: &str) -> Outcome {
        let binaries = Path::new(SYMGATE).parent().unwrap();
        let output = Command::new("sh")
            .args(["-c", &format!("{PRELUDE}{script}")])
            .current_dir(self.0.path())
            .env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()))
            .env("REPO", repository())
            .env_remove("GITHUB_STEP_SUMMARY")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("CARGO_TARGET_DIR")
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let outcome = Outcome {
            script: script.to_owned(),
            status: output.status.code().unwrap_or(-1),
            out: String::from_utf8_lossy(&output.stdout).into_owned(),
            err: String::from_utf8_lossy(&output.stderr).into_owned(),
        };
        assert!(!outcome.err.contains("panicked"), "{}", outcome.transcript());
        outcome
    }

    /// Runs a script that has to succeed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> Outcome {
        self.run(script).exits(0)
    }

    /// The verdict of `symgate diff`, or its error.
    pub fn verdict(&self, arguments: &str) -> String {
        let outcome = self.run(&format!("symgate diff {arguments} --format json"));
        if outcome.status == 2 {
            return outcome.err;
        }
        outcome.json()["verdict"].as_str().unwrap().to_owned()
    }
}

impl Outcome {
    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}", self.transcript());
        self
    }

    /// Asserts that one of the two outputs has a text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.contains(text), "no `{text}` from {}", self.transcript());
        self
    }

    /// Asserts that neither output has a text.
    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        assert!(!self.contains(text), "`{text}` from {}", self.transcript());
        self
    }

    /// Whether one of the two outputs has a text.
    pub fn contains(&self, text: &str) -> bool {
        self.out.contains(text) || self.err.contains(text)
    }

    /// The script and all that it printed, for the message of a failure.
    pub fn transcript(&self) -> String {
        format!("$ {}\n{}{}", self.script, self.out, self.err)
    }

    /// The standard output, parsed.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// The findings of a JSON report.
    #[track_caller]
    pub fn findings(&self) -> Vec<Value> {
        self.json()["findings"].as_array().unwrap().clone()
    }

    /// The rules of a JSON report's findings, in order.
    #[track_caller]
    pub fn rules(&self) -> Vec<String> {
        rules_of(&self.json())
    }
}

/// The rules of a JSON report's findings, in order.
pub fn rules_of(report: &Value) -> Vec<String> {
    let findings = report["findings"].as_array().unwrap();
    findings.iter().map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
}
