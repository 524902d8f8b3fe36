//! Fills a scratch folder with an example's files and libraries, and runs its setup.

use std::fs;

use anyhow::Result;

use crate::example::{EXCERPT, Example, LIBRARIES, SETUP};
use crate::support::recipe::{Recipe, Step};
use crate::support::sandbox::Sandbox;

pub fn sandbox(example: &Example) -> Result<Sandbox> {
    let sandbox = Sandbox::empty();
    for (name, text) in &example.document.sections {
        if name != SETUP && name != EXCERPT {
            sandbox.write(name, text);
        }
    }
    for library in LIBRARIES {
        if let Some(recipe) = recipe(example, library)? {
            fs::copy(recipe.build()?.join("lib.so"), sandbox.path(&format!("{library}.so")))?;
        }
    }
    if let Some(script) = example.document.section(SETUP) {
        sandbox.sh(script);
    }
    Ok(sandbox)
}

/// How to build one of the libraries, if the example has sources for it.
///
/// Every library's files get the same names, as in two versions of one project. So equal sources
/// are also compiled only once, whichever examples and sides they belong to.
fn recipe(example: &Example, library: &str) -> Result<Option<Recipe>> {
    let (compiler, extension) = if example.is_cxx() { ("c++", "cpp") } else { ("cc", "c") };
    let source = format!("lib.{extension}");

    let mut recipe = Recipe::default();
    for (name, text) in &example.document.sections {
        if let Some(ending) = name.strip_prefix(&format!("{library}.")) {
            recipe.files.insert(format!("lib.{ending}"), text.trim_end().to_owned() + "\n");
        }
    }
    if !recipe.files.contains_key(&source) {
        if !recipe.files.contains_key("lib.h") {
            return Ok(None);
        }
        recipe.files.insert(source.clone(), "#include \"lib.h\"\n".to_owned());
    }

    let flags = example.document.words(&format!("{library}-flags"))?;
    // Only flags can bring in further sources and headers.
    if !flags.is_empty() {
        for (name, text) in &example.document.sections {
            if is_extra_source(name) {
                recipe.files.insert(name.clone(), text.clone());
            }
        }
    }

    let mut step = Step::new(".", compiler);
    step.args(["-g", "-O1", "-w", "-fPIC", "-shared", "-Wl,-soname,libt.so.1", "-o", "lib.so"]);
    step.arg(source).args(flags);
    if recipe.files.contains_key("lib.map") {
        step.arg("-Wl,--version-script=lib.map");
    }
    recipe.steps.push(step);
    Ok(Some(recipe))
}

fn is_extra_source(section: &str) -> bool {
    match section.rsplit_once('.') {
        Some((stem, "h" | "c" | "cpp")) => !LIBRARIES.contains(&stem),
        _ => false,
    }
}
