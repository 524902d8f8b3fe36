//! Random pull requests against a simple model of what has shipped.
//!
//! `SYMGATE_SEQUENCES` is how many sequences are played. Each is seeded with its number.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use rayon::prelude::*;

const NAMES: [&str; 4] = ["fa", "fb", "fc", "fd"];
const BASELINE: &str = "baselines/t.yaml";
const STEPS: usize = 6;

#[derive(Clone)]
struct Source {
    soname: u8,
    exports: BTreeSet<&'static str>,
}

/// One branch: the source, and the baseline that is committed with it.
#[derive(Clone)]
struct Branch {
    source: Source,
    baseline: String,
}

struct Game<'a> {
    folder: &'a Path,
    random: fastrand::Rng,
    /// By soname, without what was removed with a reason.
    shipped: BTreeMap<u8, BTreeSet<&'static str>>,
    /// Whether the pull request at hand has given one.
    has_reason: bool,
    log: Vec<String>,
}

impl Game<'_> {
    fn run(&mut self, program: &str, arguments: &str) -> bool {
        let mut command = Command::new(program);
        let output = command.args(arguments.split(' ')).current_dir(self.folder).output().unwrap();
        assert_ne!(output.status.code(), Some(101), "{:#?}", self.log);
        self.log.push(format!("{arguments}: {}", output.status));
        output.status.success()
    }

    /// Runs symgate in a checkout of the branch.
    fn symgate(&mut self, branch: &mut Branch, arguments: &str) -> bool {
        let Source { soname, exports } = &branch.source;
        let rows: String = exports.iter().map(|name| format!("  {name}: function\n")).collect();
        let build =
            format!("format: 2\nlibrary: libt.so.{soname}\nsymbols:\n  keep: function\n{rows}");
        self.log.push(build.clone());
        fs::write(self.folder.join("build.yaml"), build).unwrap();
        if !branch.baseline.is_empty() {
            fs::write(self.folder.join(BASELINE), &branch.baseline).unwrap();
        }
        let passes = self.run(env!("CARGO_BIN_EXE_symgate"), arguments);
        branch.baseline = fs::read_to_string(self.folder.join(BASELINE)).unwrap();
        passes
    }

    fn commit(&mut self) {
        assert!(self.run(
            "git",
            "-c user.name=test -c user.email=test@example.org commit -qam change --allow-empty"
        ));
    }

    fn change(&mut self, branch: &mut Branch) {
        let name = NAMES[self.random.usize(..NAMES.len())];
        if self.random.u8(..4) == 0 {
            branch.source.soname = self.random.u8(1..=2);
        }
        if !branch.source.exports.remove(name) {
            branch.source.exports.insert(name);
        }
        match self.random.u8(..6) {
            0 => self.has_reason |= self.symgate(branch, "accept --reason needed"),
            1 | 2 => self.edit_by_hand(branch, name),
            _ => {
                self.symgate(branch, "accept");
            }
        }
    }

    fn edit_by_hand(&mut self, branch: &mut Branch, name: &str) {
        let start = format!("  {name}:");
        let old_soname = "shipped-sonames: [libt.so.0]".to_owned();
        let mut lines: Vec<String> = branch.baseline.lines().map(str::to_owned).collect();
        let position = lines.iter().position(|line| line.starts_with(&start));
        match (self.random.u8(..4), position) {
            (0, Some(position)) => lines[position] = format!("{start} {{unreleased: true}}"),
            (1, _) => {
                lines.retain(|line| !line.starts_with("shipped-sonames"));
                lines.insert(2, old_soname);
            }
            (2, _) => lines.retain(|line| !line.starts_with("shipped-sonames")),
            _ => lines.retain(|line| !line.starts_with(&start)),
        }
        branch.baseline = lines.join("\n") + "\n";
        self.log.push(branch.baseline.clone());
        self.symgate(branch, "accept");
    }

    /// After a conflict, the author keeps the branch's own baseline.
    fn merge(&mut self, fork: &Branch, main: &Branch, topic: &mut Branch) {
        fs::write(self.folder.join("fork.yaml"), &fork.baseline).unwrap();
        fs::write(self.folder.join("main.yaml"), &main.baseline).unwrap();
        for name in NAMES {
            match (fork.source.exports.contains(name), main.source.exports.contains(name)) {
                (false, true) => topic.source.exports.insert(name),
                (true, false) => topic.source.exports.remove(name),
                _ => false,
            };
        }
        if topic.source.soname == fork.source.soname {
            topic.source.soname = main.source.soname;
        }
        self.symgate(topic, &format!("merge fork.yaml {BASELINE} main.yaml"));
    }

    /// Returns how many pull requests that remove something shipped were refused.
    fn play(&mut self) -> usize {
        fs::write(self.folder.join("symgate.yaml"), "libraries: {t: {path: build.yaml}}").unwrap();
        let source = Source { soname: 1, exports: NAMES[..3].iter().copied().collect() };
        self.shipped.insert(1, source.exports.clone());
        let mut main = Branch { source, baseline: String::new() };
        assert!(self.symgate(&mut main, "accept"));
        assert!(
            self.run("git", "init -q --template=") && self.run("git", "add symgate.yaml baselines")
        );
        self.commit();

        let mut earlier = main.clone();
        let mut refused = 0;
        for step in 1..=STEPS {
            let mut topic = main.clone();
            self.has_reason = false;
            let is_release = self.random.u8(..4) == 0;
            if is_release {
                assert!(self.symgate(&mut topic, &format!("release {step}.0")), "{:#?}", self.log);
            } else if self.random.u8(..4) == 0 {
                topic = earlier.clone();
                self.change(&mut topic);
                self.merge(&earlier, &main, &mut topic);
            } else {
                self.change(&mut topic);
            }
            let passes = self.symgate(&mut topic, "check --locked --base HEAD");
            let Source { soname, exports } = &topic.source;
            let shipped = self.shipped.entry(*soname).or_default();
            let is_removal = !shipped.is_subset(exports);
            if !passes {
                assert!(!is_release, "a release was refused: {:#?}", self.log);
                refused += usize::from(is_removal);
                continue;
            }
            let is_on_record = self.has_reason && topic.baseline.contains("reason: needed");
            assert!(!is_removal || is_on_record, "a removal passed: {:#?}", self.log);
            shipped.retain(|name| exports.contains(name));
            if is_release {
                shipped.extend(exports);
            }
            self.commit();
            earlier = std::mem::replace(&mut main, topic);
        }
        refused
    }
}

#[test]
fn no_removal_of_what_has_shipped_passes_without_a_reason() {
    let sequences = env::var("SYMGATE_SEQUENCES").map_or(30, |count| count.parse().unwrap());
    let play = |seed: u64| {
        let folder = tempfile::tempdir().unwrap();
        let mut game = Game {
            folder: folder.path(),
            random: fastrand::Rng::with_seed(seed),
            shipped: BTreeMap::new(),
            has_reason: false,
            log: vec![format!("seed {seed}")],
        };
        game.play()
    };
    let refused: usize = (0..sequences).into_par_iter().map(play).sum();
    println!("{sequences} sequences, in which {refused} removals were refused");
    assert!(refused > 0);
}
