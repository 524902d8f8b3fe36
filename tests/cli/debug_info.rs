//! Wherever the DWARF is and whichever machine it is for, the types are found; and where they
//! cannot be, the verdict says so.

use crate::fixtures::{interface, typed_sources};
use crate::support::sandbox::Sandbox;
use crate::support::tools::{have, skip};

/// Builds whole.so, which holds its own debug info.
const BUILD: &str = "so whole -Wl,--build-id store.c more.c";

/// Splits whole.so into t.so and t.debug.
const SPLIT_OFF: &str = "objcopy --only-keep-debug whole.so t.debug
    objcopy --strip-debug --add-gnu-debuglink=t.debug whole.so t.so";

/// A folder with whole.so, and the interface that every other form of it must have.
struct Reference {
    sandbox: Sandbox,
    interface: String,
}

impl Reference {
    fn build() -> Self {
        let sandbox = typed_sources();
        sandbox.sh(BUILD);
        let interface = interface(&sandbox, "whole.so");
        Self { sandbox, interface }
    }

    /// Runs the script, and then asserts that `symgate dump ARGUMENTS` finds every type.
    #[track_caller]
    fn assert_found(&self, script: &str, arguments: &str) {
        self.sandbox.sh(script);
        assert_eq!(interface(&self.sandbox, arguments), self.interface, "{script}");
    }
}

#[test]
fn compressed_sections() {
    if !have(&["objcopy"]) {
        return;
    }
    let reference = Reference::build();
    for format in ["zlib", "zlib-gnu", "zstd"] {
        let compress = format!("objcopy --compress-debug-sections={format} whole.so t.so");
        reference.assert_found(&compress, "t.so");
    }
}

#[test]
fn separate_files_by_link_and_by_build_id() {
    // The first two digits of the id name a folder.
    const FILE_BY_BUILD_ID: &str = r"id=$(readelf -n t.so | sed -n 's/.*Build ID: \(..\)/\1\//p')
        mkdir -p d/.build-id/${id%/*}
        mv d/t.debug d/.build-id/$id.debug";

    if !have(&["objcopy", "readelf"]) {
        return;
    }
    let reference = Reference::build();
    reference.assert_found(SPLIT_OFF, "t.so");
    reference.assert_found("mkdir d; mv t.debug d", "t.so --debug d/t.debug");
    reference.assert_found(FILE_BY_BUILD_ID, "t.so --debug d");

    let sandbox = reference.sandbox;
    sandbox.run("symgate diff whole.so t.so").exits(3).says("t.debug was not found: pass --debug");
    sandbox.sh("tar czf debug.tar.gz d");
    sandbox.sh("symgate diff whole.so t.so --new-debug debug.tar.gz").says("unchanged");
}

#[test]
fn a_debug_file_of_another_build_is_not_used() {
    if !have(&["objcopy"]) {
        return;
    }
    let reference = Reference::build();
    reference.assert_found(SPLIT_OFF, "t.so");

    let sandbox = reference.sandbox;
    sandbox.sh(&format!("{BUILD} -O2; objcopy --only-keep-debug whole.so t.debug"));
    sandbox.run("symgate diff t.so t.so").exits(3).says("another build id");
    sandbox.run("symgate init t.so").exits(2).says("another build id");
    sandbox.run("symgate dump t.debug").exits(2).says("separate debug file");
}

#[test]
fn dwz_with_a_shared_file() {
    if !have(&["dwz"]) {
        return;
    }
    let reference = Reference::build();
    let sandbox = &reference.sandbox;
    for flag in ["", "--dwarf-5"] {
        sandbox.sh("cp whole.so t.so; cp whole.so u.so");
        reference.assert_found(&format!("dwz {flag} -m common.dwz t.so u.so"), "t.so");

        sandbox.sh("rm common.dwz");
        sandbox.run("symgate diff whole.so t.so").exits(3).says("dwz file common.dwz");
        sandbox.sh("strip t.so; symgate diff t.so t.so").says("verdict: unchanged");
    }
}

/// A script that builds t.so with its debug info in .dwo files, and leaves no older package.
fn split_build(compiler: &str) -> String {
    format!(
        "rm -f *.dwo *.dwp
        {compiler} -c -g -O1 -fPIC -gsplit-dwarf store.c more.c
        so t store.o more.o"
    )
}

#[test]
fn split_units_and_packages() {
    if !have(&["gcc", "clang", "dwp", "llvm-dwp"]) {
        return;
    }
    let reference = Reference::build();
    let sandbox = &reference.sandbox;

    reference.assert_found(&split_build("clang -gdwarf-5"), "t.so");
    reference.assert_found("llvm-dwp -e t.so -o t.so.dwp; rm *.dwo", "t.so");

    sandbox.sh(&split_build("gcc -gdwarf-4 -fdebug-types-section"));
    reference.assert_found("dwp -e t.so; rm *.dwo", "t.so");

    reference.assert_found(&split_build("gcc -gdwarf-5"), "t.so");
    sandbox.sh("cp store.dwo more.dwo");
    sandbox.run("symgate diff whole.so t.so").exits(3).says("from another build");
}

#[test]
fn objects_and_archives() {
    if !have(&["ar"]) {
        return;
    }
    let reference = Reference::build();
    let sandbox = &reference.sandbox;
    sandbox.sh("cc -c -g -O1 -fPIC -ffunction-sections store.c more.c");
    reference.assert_found("ar rc t.a store.o more.o", "t.a");

    sandbox.edit("store.h", "short x, y", "short y, x");
    sandbox.sh("cp store.o old.o; cc -c -g -fPIC store.c");
    sandbox.run("symgate diff old.o store.o").exits(1).says("struct item.at changed layout");
}

/// Builds NAME.so for a machine, from a `struct s` that starts with these members.
fn cross_compile(sandbox: &Sandbox, arch: &str, name: &str, members: &str) {
    sandbox.write("t.h", format!("struct s {{ {members}; long n; }};"));
    sandbox.write("t.c", "#include \"t.h\"\nlong f(struct s *p) { return p->n; }");
    sandbox.sh(&format!("CC=clang so {name} --target={arch}-linux-gnu -nostdlib -fuse-ld=lld t.c"));
}

#[test]
fn other_word_sizes_and_byte_orders() {
    if !have(&["clang", "ld.lld"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    for (arch, target, size) in [
        ("i386", "i386", 8),
        ("thumbv7", "arm", 8),
        ("powerpc", "ppc", 8),
        ("aarch64_be", "aarch64_be", 16),
    ] {
        cross_compile(&sandbox, arch, target, "unsigned a : 3, b : 4");
        cross_compile(&sandbox, arch, "swapped", "unsigned b : 4, a : 3");
        sandbox
            .sh(&format!("symgate dump {target}.so"))
            .says(&format!("target: {target}\n"))
            .says(&format!("size: {size}\n"))
            .says("{offset: 0, bit: 3, width: 4, name: b,");
        sandbox
            .run(&format!("symgate diff {target}.so swapped.so"))
            .exits(1)
            .says("a: offset 0 bit 0 -> 0 bit 4");
    }
    sandbox
        .run("symgate diff i386.so ppc.so")
        .exits(2)
        .says("built for ppc, and the other side for i386");
    sandbox.sh("symgate diff i386.so ppc.so --any-target").says("no program runs on both");
}

#[test]
fn without_section_headers() {
    let sandbox = typed_sources();
    sandbox.write("t.map", "V1 { global: store_*; local: *; };");
    for style in ["gnu", "sysv"] {
        sandbox.sh(&format!("so t store.c more.c -Wl,--hash-style={style}"));
        let mut bytes = std::fs::read(sandbox.path("t.so")).unwrap();
        // e_shoff, and e_shnum with e_shstrndx.
        bytes[0x28..0x30].fill(0);
        bytes[0x3c..0x40].fill(0);
        sandbox.write("bare.so", bytes);
        assert_eq!(interface(&sandbox, "bare.so"), interface(&sandbox, "t.so --symbols-only"));
    }
}

#[test]
fn assembly_is_untyped() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.s", ".text\n.globl raw\n.type raw, %function\nraw: .byte 0\n.size raw, 1\n");
    sandbox.write("t.c", "int raw(int); int f(int n) { return raw(n); }");
    sandbox.sh("so t t.c a.s");
    sandbox.sh("symgate dump t.so").says("  raw: function\n").says("  f: \"fn(n: int) -> int\"");
}

#[test]
fn only_the_given_headers_make_a_type_public() {
    const SOURCE: &str = r#"
        #include "build/api.h"
        #include "own.h"
        void f(struct open *o, struct inner *i) {}
    "#;

    let sandbox = Sandbox::empty();
    sandbox.write("build/api.h", "struct open { int a; }; struct inner;");
    sandbox.write("own.h", "struct inner { int a; };");
    sandbox.write("t.c", SOURCE).sh("so old t.c");
    sandbox.sh("mkdir include; cp build/api.h include");

    sandbox.edit("own.h", "int a", "long a").sh("so new t.c");
    assert_eq!(sandbox.verdict("old.so new.so"), "breaking");
    assert_eq!(sandbox.verdict("old.so new.so --headers include"), "unchanged");
    sandbox
        .sh("symgate init old.so --headers include")
        .says("private: 1 type that the given headers do not define: inner\n");

    sandbox.edit("build/api.h", "int a", "long a").sh("so new t.c");
    sandbox
        .run("symgate diff old.so new.so --headers include")
        .exits(1)
        .says("struct open")
        .lacks("struct inner");
}

#[test]
fn a_folder_without_headers_is_a_mistake() {
    let sandbox = Sandbox::empty();
    sandbox.library("t", "int f(){}", "").sh("mkdir empty");
    sandbox
        .run("symgate dump t.so --headers t.h --headers empty")
        .exits(2)
        .says("empty: it holds no headers");
}

#[test]
fn a_convention_that_gcc_does_not_record_is_no_change() {
    if !cfg!(target_arch = "x86_64") {
        return skip("an x86-64 machine");
    }
    if !have(&["gcc", "clang"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.write("t.c", "__attribute__((ms_abi)) int f(int n) { return n; }");
    sandbox.sh("CC=gcc so gcc t.c; CC=clang so clang t.c");
    sandbox.sh("symgate diff gcc.so clang.so; symgate diff clang.so gcc.so");

    sandbox.sh("CC=clang so plain t.c -Dms_abi=");
    sandbox.run("symgate diff clang.so plain.so").exits(1).says("ms_abi -> default");
}

#[test]
fn structs_of_one_name_in_c_stay_apart() {
    let sandbox = Sandbox::empty();
    sandbox.write("a.h", "struct s { int v; };");
    sandbox.write("b.h", "struct s { double v; };");
    sandbox.write("a.c", "#include \"a.h\"\nvoid a(struct s *p) {}");
    sandbox.write("b.c", "#include \"b.h\"\nvoid b(struct s *p) {}");
    sandbox.sh("so t a.c b.c; symgate dump t.so -o t.yaml");
    sandbox.sh("cat t.yaml").says("*struct s (a.h)").says("*struct s (b.h)");

    sandbox.edit("b.h", "double", "long").sh("so t b.c a.c");
    sandbox.run("symgate diff t.yaml t.so").exits(1).says("via b (p)").says("(1 break)");
}

#[test]
fn rust_enums_wrappers_and_handles() {
    const RUSTC: &str = "rustc -g --crate-type=cdylib -A warnings t.rs";
    const SOURCE: &str = r#"
        #[repr(C)]
        pub enum Shape { Dot(u32), Line { length: f64 } }
        pub struct Engine { state: Vec<u8> }
        #[no_mangle]
        pub extern "C" fn draw(
            e: &Engine, s: &Shape, done: Option<extern "C" fn(u8)>, n: std::ptr::NonNull<u8>,
        ) {}
    "#;

    let sandbox = Sandbox::empty();
    sandbox.write("t.rs", SOURCE).sh(&format!("{RUSTC} -o old.so"));
    sandbox
        .sh("symgate dump old.so")
        .says("done: *fn(u8), n: *const u8")
        .says("\"struct t::Engine\": opaque");

    sandbox.edit("t.rs", "Vec<u8>", "String, more: u64").sh(&format!("{RUSTC} -o new.so"));
    assert_eq!(sandbox.verdict("old.so new.so"), "unchanged");

    sandbox.edit("t.rs", "Dot(u32), Line { length: f64 }", "Line { length: f64 }, Dot(u32)");
    sandbox.sh(&format!("{RUSTC} -o new.so"));
    sandbox.run("symgate diff old.so new.so").exits(1).says("Dot: 0 -> 1");
}
