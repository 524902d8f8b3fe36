//! What the README and the recipes show is run here.

use crate::support::repository;
use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

const BUILD_TIDE: &str = "mkdir -p build
    cc -g -fPIC -shared -Iinclude tide.c -o build/libtide.so \
        -Wl,-soname,libtide.so.2,--version-script=tide.map";

fn tide() -> Sandbox {
    Sandbox::copy_of("examples/tide")
}

/// The fenced blocks of a page, each with its language.
fn blocks_of(page: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(repository().join(page)).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    blocks.map(|(language, content)| (language.to_owned(), content.to_owned())).collect()
}

/// The first block of a page that starts with this text.
fn block(page: &str, start: &str) -> String {
    blocks_of(page).into_iter().find(|(_, content)| content.starts_with(start)).unwrap().1
}

/// Runs each `$ command` of a session. It has to print what follows it, where `…` is any text.
fn replay(sandbox: &Sandbox, session: &str) {
    for step in format!("\n{session}").split("\n$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let outcome = sandbox.run(&format!("{command} 2>&1"));
        let pattern = regex::escape(shown.trim_end()).replace('…', ".*");
        let fits = regex::Regex::new(&format!("(?s)^{pattern}$")).unwrap();
        assert!(fits.is_match(outcome.out.trim_end()), "{}", outcome.transcript());
        let is_failure =
            ["verdict: breaking", "error:", "refused:"].iter().any(|it| shown.contains(it));
        outcome.exits(is_failure.into());
    }
}

/// Makes the edit of a diff that has one hunk, and no line numbers.
fn apply(sandbox: &Sandbox, diff: &str) {
    let (file, hunk) = diff.trim_start_matches("--- ").split_once('\n').unwrap();
    let [before, after] = ['+', '-'].map(|other| {
        let lines = hunk.split_inclusive('\n').filter(|line| !line.starts_with(other));
        lines.map(|line| &line[1..]).collect::<String>()
    });
    sandbox.edit(file, &before, &after);
}

#[test]
fn the_guide_does_what_it_says() {
    if !have(&["make"]) {
        return;
    }
    let sandbox = tide();
    sandbox.write(
        "app.c",
        "#include <tide.h>\n#include <stdio.h>\nint main(void) { struct tide_options o = {0};
         printf(\"%.3f\", tide_height(tide_open(\"Brest\", &o), 300)); }",
    );
    sandbox.sh(
        "make -s; cc -Iinclude app.c build/libtide.so -o app; ln -s build/libtide.so libtide.so.2",
    );
    let mut heights = vec![sandbox.sh("LD_LIBRARY_PATH=. ./app").out];
    for (language, content) in blocks_of("docs/guide.md") {
        if language == "diff" {
            apply(&sandbox, &content);
            // Some file systems keep times in whole seconds.
            sandbox.sh("rm -f build/libtide.so");
        } else {
            replay(&sandbox, &content);
            heights.push(sandbox.sh("LD_LIBRARY_PATH=. ./app").out);
        }
    }
    // The program that was built first is right, then wrong, and then right again.
    heights.dedup();
    assert!(heights.len() == 3 && heights[0] == heights[2], "{heights:?}");
}

#[test]
fn the_readmes_commands_print_what_it_shows() {
    let sandbox = tide();
    sandbox.sh(BUILD_TIDE);
    sandbox.sh(&block("README.md", "symgate init"));

    // A member is inserted, and a function is added to a node that has shipped.
    sandbox.edit("include/tide.h", "double mean_level;", "long epoch;\n    double mean_level;");
    sandbox.edit("tide.c", "0, {0}}", "0, 0, {0}}");
    sandbox.edit("tide.map", "tide_next_high;", "tide_next_high;\n    tide_low;");
    sandbox.sh("echo 'void tide_low(void) {}' >> tide.c");
    sandbox.edit("include/tide.h", "void tide_close", "void tide_low(void);\nvoid tide_close");
    sandbox.sh(BUILD_TIDE);

    replay(&sandbox, &block("README.md", "$ symgate check"));
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let sandbox = Sandbox::empty();
    for command in [
        "diff", "dump", "init", "check", "accept", "release", "lint", "needs", "usage", "explain",
        "generate",
    ] {
        sandbox.sh(&format!("symgate {command} --help")).says(&format!(":\n  symgate {command}"));
    }
    sandbox.sh("symgate generate man man; test -f man/symgate-diff.1");
    sandbox.sh("symgate generate completions bash").says("--used-by");
}

/// `first_build` builds the library into build/, and `gate` builds it again and checks it.
fn assert_recipe_gates(first_build: &str, gate: &str) {
    let sandbox = tide();
    sandbox.sh(first_build);
    sandbox.sh("symgate init");
    sandbox.sh(gate).says("verdict: unchanged");

    // Some file systems keep times in whole seconds, and the edit has to look newer.
    sandbox.sh("sleep 1; sed -i '/^void tide_close/d' tide.c");
    let broken = sandbox.run(gate).says("- tide_close@@TIDE_2.0");
    assert_ne!(broken.status, 0);
}

#[test]
fn the_make_recipe() {
    if have(&["make"]) {
        assert_recipe_gates("make", "make abi-check");
    }
}

#[test]
fn the_cmake_recipe() {
    if have(&["cmake", "make"]) {
        let gate = "cmake --build build --target abi-check";
        assert_recipe_gates("cmake -B build; cmake --build build", gate);
    }
}

#[test]
fn the_meson_recipe() {
    if have(&["meson", "ninja"]) {
        assert_recipe_gates("meson setup build; meson compile -C build", "meson test -C build -v");
    }
}

#[test]
fn the_autotools_recipe() {
    if have(&["autoreconf", "automake", "libtoolize", "make"]) {
        let first_build = "autoreconf --install; mkdir build; cd build; ../configure; make";
        assert_recipe_gates(first_build, "make -C build abi-check");
    }
}

#[test]
fn the_recipe_for_several_targets() {
    if !have(&["make", "x86_64-linux-gnu-gcc", "aarch64-linux-gnu-gcc"]) {
        return;
    }
    let page = "docs/how-to/adopt.md";
    let sandbox = tide();
    sandbox.sh(&block(page, "for target in")).says("verdict: unchanged");

    let matrix = block(page, "jobs:");
    let steps: Vec<&str> =
        matrix.lines().filter_map(|line| line.split_once("- run: ")).map(|it| it.1).collect();
    sandbox.edit(
        "include/tide.h",
        "#endif",
        "#ifdef __aarch64__\n#define TIDE_PAGE 65536\n#endif\n#endif",
    );
    let [x86_64, aarch64] = ["x86_64", "aarch64"]
        .map(|machine| format!("rm -r build; TARGET={machine}-linux-gnu\n{}", steps.join("\n")));
    sandbox.sh(&x86_64);
    sandbox.run(&aarch64).exits(1).says("baseline-stale");
    sandbox.sh("rm -r build/*; symgate accept --from dumps");
    sandbox.sh(&aarch64);
}

#[test]
fn every_link_of_the_manual_leads_somewhere() {
    let link = regex::Regex::new(r"\]\(([^)#:\s]*)(?:#([^)\s]*))?\)").unwrap();
    let pages = Sandbox::empty().sh("find $REPO/docs $REPO/tests $REPO/*.md -name '*.md'").out;
    assert!(pages.lines().count() > 20);
    for page in pages.lines().map(std::path::Path::new) {
        for found in link.captures_iter(&std::fs::read_to_string(page).unwrap()) {
            let target =
                if found[1].is_empty() { page.to_owned() } else { page.with_file_name(&found[1]) };
            assert!(target.exists(), "{}: {}", page.display(), &found[0]);
            let Some(anchor) = found.get(2) else { continue };
            let text = std::fs::read_to_string(target).unwrap().to_lowercase();
            let mut headings =
                text.lines().filter_map(|line| line.trim_start_matches('#').strip_prefix(' '));
            let has_heading = headings.any(|heading| {
                let words =
                    heading.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
                words.replace(' ', "-") == anchor.as_str()
            });
            assert!(has_heading, "{}: {}", page.display(), &found[0]);
        }
    }
}

#[test]
fn explain_has_every_page_that_a_message_or_another_page_names() {
    let sandbox = Sandbox::empty();
    let named = "grep -rhoE '`symgate explain [a-z-]+`' $REPO/src $REPO/docs $REPO/README.md";
    for command in sandbox.sh(&format!("{named} | sort -u | tr -d '`'")).out.lines() {
        assert!(sandbox.sh(command).out.len() > 100, "{command}");
    }
    sandbox.sh("symgate explain config").says("(`symgate explain headers`)").lacks("](");
    sandbox.run("symgate explain format").exits(2).says("did you mean `formats`?");
    // An installed symgate has no such folder.
    sandbox.run("grep -rnE '\"[^\"]*docs/' $REPO/src | grep -v include_str").exits(1);
}
