//! A scratch folder with a shell in which `symgate` is the binary under test.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// `so NAME ARGUMENT…` builds NAME.so, with NAME.map as its version script if there is one.
const PRELUDE: &str = r#"
set -e
so() {
    name=$1; shift
    if [ -f "$name.map" ]; then set -- "$@" "-Wl,--version-script=$name.map"; fi
    ${CC:-cc} -g -O1 -w -fPIC -shared -Wl,-soname,libt.so.1 -o "$name.so" "$@"
}
commit() { git add -A; git -c user.name=test -c user.email=test@example.org commit -qm change; }
"#;

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Outcome {
    command: String,
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Whether the tools are installed. If not, says what is skipped.
pub fn have(tools: &str) -> bool {
    let is_installed = |tool: &&str| Sandbox::new().run(&format!("command -v {tool}")).status == 0;
    tools.split(' ').find(|tool| !is_installed(tool)).map(skip).is_none()
}

/// Says that the current test lacks something. In CI, none may.
pub fn skip(missing: &str) {
    assert!(std::env::var_os("SYMGATE_SKIP_NOTHING").is_none(), "this test needs {missing}");
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    // Written directly, since the test runner swallows what a passing test prints.
    let _ = writeln!(std::io::stderr(), "skipped {test}: it needs {missing}");
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Starts with the files of one of the repository's folders.
    pub fn copy_of(folder: &str) -> Self {
        let sandbox = Self::new();
        sandbox.sh(&format!("cp -r $REPO/{folder}/. ."));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces text that must be there.
    pub fn edit(&self, name: &str, from: &str, to: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(from), "no `{from}` in {name}:\n{text}");
        self.write(name, text.replacen(from, to, 1))
    }

    /// Builds NAME.so from C, with a version script unless `map` is empty.
    pub fn library(&self, name: &str, source: &str, map: &str) -> &Self {
        self.write(&format!("{name}.h"), source)
            .write(&format!("{name}.c"), format!("#include \"{name}.h\"\n"));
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

    pub fn run(&self, script: &str) -> Outcome {
        let binaries = Path::new(env!("CARGO_BIN_EXE_symgate")).parent().unwrap();
        let output = Command::new("sh")
            .args(["-c", &format!("{PRELUDE}{script}")])
            .current_dir(self.0.path())
            .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))
            .env("REPO", repository())
            .env_remove("GITHUB_STEP_SUMMARY")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("CARGO_TARGET_DIR")
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|b| String::from_utf8_lossy(&b).into_owned());
        assert!(!err.contains("panicked"), "{script}\n{err}");
        Outcome { command: script.to_owned(), status: output.status.code().unwrap_or(-1), out, err }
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
            outcome.err
        } else {
            outcome.json()["verdict"].as_str().unwrap().to_owned()
        }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "$ {}\n{}{}", self.command, self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "no `{text}` from $ {}\n{}{}",
            self.command,
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        assert!(
            !self.out.contains(text) && !self.err.contains(text),
            "`{text}` from $ {}\n{}{}",
            self.command,
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// The rules of a JSON report's findings, in order.
    #[track_caller]
    pub fn rules(&self) -> Vec<String> {
        let findings = self.json()["findings"].as_array().unwrap().clone();
        findings.iter().map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
    }
}
