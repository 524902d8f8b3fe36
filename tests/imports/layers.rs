//! A top-level module uses only those before it.

use std::collections::BTreeSet;

use crate::tree::Tree;

/// Every top-level module. Data flows down this table.
const ORDER: &[&str] = &[
    "error",
    "limits",
    "timings",
    "text",
    "names",
    "model",
    "target",
    "yaml",
    "heuristics",
    "read",
    "normalize",
    "baseline",
    "finding",
    "compare",
    "script",
    "program",
    "policy",
    "release",
    "report",
    "config",
    "input",
    "gate",
    "cli",
    "api",
    "fuzz",
];

/// These may also use `text`.
const LEAVES: &[&str] = &["error", "limits", "timings"];

pub fn check(tree: &Tree) -> Vec<String> {
    let mut complaints = BTreeSet::new();
    for module in tree.modules() {
        let Some(own) = module.top_level() else { continue };
        let Some(position) = ORDER.iter().position(|name| *name == own) else {
            complaints.insert(format!("{own} is not in the table of {}", file!()));
            continue;
        };
        let later = &ORDER[position + 1..];
        for used in tree.uses(module).modules {
            let Some(used) = used.first() else { continue };
            let is_leaf_using_text = LEAVES.contains(&own) && used == "text";
            if later.contains(&used.as_str()) && !is_leaf_using_text {
                complaints.insert(format!("{} uses {used}, which comes after {own}", module.file));
            }
        }
    }
    complaints.into_iter().collect()
}

mod tests {
    use super::*;

    fn check_compare(source: &str) -> Vec<String> {
        check(&Tree::of(&[
            ("lib.rs", "mod compare; mod model; mod policy; pub use policy::Level as Exported;"),
            ("model.rs", "pub struct Abi;"),
            ("compare/mod.rs", "mod types;"),
            ("compare/types.rs", source),
            ("policy.rs", "pub use crate::model::Abi; pub struct Level;"),
        ]))
    }

    #[test]
    fn a_later_module_is_found_however_it_is_named() {
        for source in [
            "use crate::policy::Level;",
            "use crate::{model::Abi, policy::{self as rules}};",
            "use crate::policy::*;",
            "use super::super::policy;",
            "use crate as root; type T = root::policy::Level;",
            "use crate::*; type T = Exported;",
            "use crate::Exported;",
            "use crate::policy::Abi;",
            "struct S(Vec<crate::policy::Level>);",
            "fn f() { use crate::policy::Level; }",
            "fn f() { crate::policy::apply::<u8>(); }",
            "fn f() { format!(\"{}\", g(crate::policy::LIMIT)); }",
            "macro_rules! m { () => { $crate::policy::apply() } }",
            "#[cfg(not(test))] use crate::policy;",
        ] {
            let expected = ["compare/types.rs uses policy, which comes after compare"];
            assert_eq!(check_compare(source), expected, "{source}");
        }
    }

    #[test]
    fn earlier_modules_tests_and_mere_words_pass() {
        for source in [
            "use crate::model::Abi;",
            "#[cfg(test)] mod tests { use crate::policy; }",
            "#[cfg(test)] mod in_a_file_of_its_own;",
            "impl S { #[cfg(test)] fn f() { crate::policy::apply() } }",
            "/// See crate::policy.\nconst TEXT: &str = \"crate::policy\";",
            "use crate::*; fn f(policy: u8) -> u8 { policy }",
        ] {
            assert!(check_compare(source).is_empty(), "{source}");
        }
    }

    #[test]
    fn a_module_must_be_in_the_table() {
        let complaints = check(&Tree::of(&[("lib.rs", "mod utils {}")]));
        assert_eq!(complaints, ["utils is not in the table of tests/imports/layers.rs"]);
    }

    #[test]
    fn a_leaf_may_use_text_and_nothing_later() {
        let source = "mod error { use crate::{model, text}; } mod model {} mod text {}";
        let complaints = check(&Tree::of(&[("lib.rs", source)]));
        assert_eq!(complaints, ["lib.rs uses model, which comes after error"]);
    }
}
