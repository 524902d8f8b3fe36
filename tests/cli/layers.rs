//! Imports run one way, and only the outer layers touch the world.

use crate::sandbox::repository;

const LAYERS: [&str; 9] =
    ["model", "yaml", "read", "baseline", "compare", "policy", "report", "input", "cli"];

#[test]
fn a_module_uses_only_those_before_it() {
    for (position, layer) in LAYERS.iter().enumerate().filter(|(_, layer)| **layer != "yaml") {
        let files = walkdir::WalkDir::new(repository().join("src").join(layer)).into_iter();
        for file in files
            .map(Result::unwrap)
            .filter(|file| file.path().extension().is_some_and(|e| e == "rs"))
        {
            let text = std::fs::read_to_string(file.path()).unwrap();
            let later = LAYERS[position + 1..].iter().map(|later| format!("crate::{later}"));
            let world = [
                "std::fs;",
                "std::fs::read",
                "std::fs::write",
                "File::open",
                "process::Command",
                "println!",
                "std::env::var",
            ];
            let is_inner = !["input", "cli"].contains(layer);
            for word in later.chain(world.map(str::to_owned).into_iter().filter(|_| is_inner)) {
                assert!(!text.contains(&word), "{} uses {word}", file.path().display());
            }
        }
    }
}
