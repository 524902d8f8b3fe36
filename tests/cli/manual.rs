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

/// The first fenced block of the README that starts with this text, without its language.
fn readme_block(start: &str) -> String {
    let readme = std::fs::read_to_string(repository().join("README.md")).unwrap();
    let block = readme.split("```").find(|block| block.starts_with(start)).unwrap();
    let (_language, content) = block.split_once('\n').unwrap();
    content.to_owned()
}

#[test]
fn the_readmes_commands_print_what_it_shows() {
    let sandbox = tide();
    sandbox.sh(BUILD_TIDE);
    sandbox.sh(&readme_block("sh\nsymgate init"));

    // A member is inserted, and a function is added to a node that has shipped.
    sandbox.edit("include/tide.h", "double mean_level;", "long epoch;\n    double mean_level;");
    sandbox.edit("tide.c", "0, {0}}", "0, 0, {0}}");
    sandbox.edit("tide.map", "tide_next_high;", "tide_next_high;\n    tide_low;");
    sandbox.sh("echo 'void tide_low(void) {}' >> tide.c");
    sandbox.edit("include/tide.h", "void tide_close", "void tide_low(void);\nvoid tide_close");
    sandbox.sh(BUILD_TIDE);

    let session = readme_block("console");
    let (command, shown) = session.split_once('\n').unwrap();
    assert_eq!(sandbox.run(command.trim_start_matches("$ ")).exits(1).out, shown);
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
    sandbox.sh("symgate init build/libtide.so");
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
