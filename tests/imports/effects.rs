//! Only the outer modules touch files, processes or the environment, and only `cli` the terminal.

use crate::tree::{Module, Tree};

/// A way of touching the world, and who may.
struct Effect {
    allowed_in: &'static [&'static str],
    /// Paths into other crates. Each also covers what lies under it.
    paths: &'static [&'static str],
    macros: &'static [&'static str],
    methods: &'static [&'static str],
}

const SYSTEM: Effect = Effect {
    allowed_in: &["input", "gate", "api", "cli"],
    paths: &[
        "std::env",
        "std::fs",
        "std::io::stdin",
        "std::os::unix::fs",
        "std::process",
        "tempfile",
        "walkdir",
    ],
    macros: &[],
    // The methods of `Path` that ask the file system, but for names that other types have too.
    methods: &["canonicalize", "exists", "read_dir", "read_link", "symlink_metadata", "try_exists"],
};

const TERMINAL: Effect = Effect {
    allowed_in: &["cli"],
    paths: &[
        "anstream",
        "clap",
        "clap_complete",
        "clap_mangen",
        "indicatif",
        "std::io::stderr",
        "std::io::Stderr",
        "std::io::stdout",
        "std::io::Stdout",
    ],
    macros: &["dbg", "eprint", "eprintln", "print", "println"],
    methods: &[],
};

/// These lie under the paths above, but touch nothing. clap's two derives only describe flags.
const HARMLESS: &[&str] =
    &["anstream::adapter", "clap::Args", "clap::ValueEnum", "std::env::consts"];

pub fn check(tree: &Tree) -> Vec<String> {
    let mut complaints = Vec::new();
    for module in tree.modules() {
        for effect in [SYSTEM, TERMINAL] {
            if module.top_level().is_some_and(|own| effect.allowed_in.contains(&own)) {
                continue;
            }
            let found = effect.found_in(tree, module).join(", ");
            if !found.is_empty() {
                let allowed = effect.allowed_in.join(", ");
                complaints.push(format!("{} uses {found}, which is for {allowed}", module.file));
            }
        }
    }
    complaints
}

impl Effect {
    fn found_in(&self, tree: &Tree, module: &Module) -> Vec<String> {
        let mut found = Vec::new();
        for path in tree.uses(module).foreign {
            let path = path.join("::");
            // It maps a file that it is handed.
            let is_blobs_file = module.file == "read/blob.rs" && path == "std::fs::File";
            if lies_under(&path, self.paths) && !lies_under(&path, HARMLESS) && !is_blobs_file {
                found.push(path);
            }
        }
        for name in self.macros {
            if module.contents.macros.contains(*name) {
                found.push(format!("{name}!"));
            }
        }
        for name in self.methods {
            if module.contents.methods.contains(*name) {
                found.push(format!(".{name}()"));
            }
        }
        found
    }
}

fn lies_under(path: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| path == *prefix || path.starts_with(&format!("{prefix}::")))
}

mod tests {
    use super::*;

    fn check_module(name: &str, source: &str) -> Vec<String> {
        check(&Tree::of(&[("lib.rs", &format!("mod {name};")), (&format!("{name}.rs"), source)]))
    }

    #[test]
    fn the_system_is_for_the_outer_modules() {
        for source in [
            "use std::{fmt, fs};",
            "use std::process::Command as Run;",
            "use std as base; fn f() { base::fs::read(\"x\"); }",
            "fn f() { format!(\"{:?}\", std::env::var(\"X\")); }",
            "fn f(path: &Path) -> bool { path.exists() }",
            "fn f(path: &Path) { assert!(path.exists()) }",
        ] {
            assert_eq!(check_module("policy", source).len(), 1, "{source}");
            assert!(check_module("gate", source).is_empty(), "{source}");
        }
    }

    #[test]
    fn the_terminal_is_for_cli() {
        for source in [
            "fn f() { println!(); }",
            "macro_rules! warn { () => { eprintln!(\"x\") } }",
            "use std::io; fn f() { writeln!(io::stderr()); }",
            "#[derive(clap::Parser)] struct Arguments {}",
            "struct Progress(indicatif::ProgressBar);",
        ] {
            assert_eq!(check_module("gate", source).len(), 1, "{source}");
            assert!(check_module("cli", source).is_empty(), "{source}");
        }
    }

    #[test]
    fn constants_and_own_modules_are_harmless() {
        let source = "mod process {} fn f() { process::load(std::env::consts::ARCH, env!(\"X\")) }";
        assert!(check_module("read", source).is_empty());
    }

    #[test]
    fn blob_may_hold_a_file_but_not_open_one() {
        let tree = Tree::of(&[
            ("lib.rs", "mod read { mod blob; }"),
            ("read/blob.rs", "use std::fs::File; fn map(file: &File) { File::open(\"x\"); }"),
        ]);
        let expected =
            ["read/blob.rs uses std::fs::File::open, which is for input, gate, api, cli"];
        assert_eq!(check(&tree), expected);
    }
}
