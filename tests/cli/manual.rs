//! What the README and the recipes show is run here.

use crate::support::repository;
use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

fn example() -> Sandbox {
    Sandbox::copy_of("examples/tide")
}

#[test]
fn the_readmes_commands_print_what_it_shows() {
    let readme = std::fs::read_to_string(repository().join("README.md")).unwrap();
    let block = |opening: &str| {
        readme
            .split("```")
            .find(|block| block.starts_with(opening))
            .unwrap()
            .split_once('\n')
            .unwrap()
            .1
    };
    let sandbox = example();
    let build = "mkdir -p build; cc -g -fPIC -shared -Iinclude tide.c -Wl,-soname,libtide.so.2,--version-script=tide.map -o build/libtide.so";
    sandbox.sh(build);
    sandbox.sh(block("sh\nsymgate init"));
    sandbox.edit("include/tide.h", "double mean_level;", "long epoch;\n    double mean_level;");
    sandbox.edit("tide.c", "0, {0}}", "0, 0, {0}}").edit(
        "tide.map",
        "tide_next_high;",
        "tide_next_high;\n    tide_low;",
    );
    sandbox.sh(&format!("echo 'void tide_low(void) {{}}' >> tide.c; {build}"));
    let (command, shown) = block("console").split_once('\n').unwrap();
    assert_eq!(sandbox.run(command.trim_start_matches("$ ")).exits(1).out, shown);
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let sandbox = Sandbox::empty();
    for command in [
        "diff", "dump", "init", "check", "accept", "release", "lint", "needs", "usage", "explain",
        "generate",
    ] {
        sandbox.sh(&format!("symgate {command} --help")).says(&format!(":\n  symgate {command} "));
    }
    sandbox.sh("symgate generate man man; test -f man/symgate-diff.1; symgate generate completions bash").says("--used-by");
}

/// `gate` builds the library into build/ and checks it.
fn assert_recipe_gates(configure: &str, gate: &str) {
    let sandbox = example();
    sandbox
        .sh(&format!("{configure}; symgate init build/libtide.so; {gate}"))
        .says("verdict: unchanged");
    let broken = sandbox.run(&format!("sleep 1; sed -i '/^void tide_close/d' tide.c; {gate}"));
    assert_ne!(broken.says("- tide_close@@TIDE_2.0").status, 0);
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
        assert_recipe_gates(
            "cmake -B build; cmake --build build",
            "cmake --build build --target abi-check",
        );
    }
}

#[test]
fn the_meson_recipe() {
    if have(&["meson", "ninja"]) {
        assert_recipe_gates("meson setup build; meson compile -C build", "meson test -C build -v");
    }
}
