//! Wherever the DWARF is and whichever machine it is for, the types are found; and where they
//! cannot be, the verdict says so.

use crate::stability::{interface, sources};
use crate::support::sandbox::Sandbox;
use crate::support::tools::{have, skip};

const BUILD: &str = "so whole -Wl,--build-id store.c more.c";
const SPLIT_OFF: &str = "objcopy --only-keep-debug whole.so t.debug; \
     objcopy --strip-debug --add-gnu-debuglink=t.debug whole.so t.so";

#[track_caller]
fn assert_found(script: &str, arguments: &str) -> Sandbox {
    let sandbox = sources();
    sandbox.sh(&format!("{BUILD}; {script}"));
    assert_eq!(interface(&sandbox, arguments), interface(&sandbox, "whole.so"), "{script}");
    sandbox
}

#[test]
fn compressed_sections() {
    if have(&["objcopy"]) {
        for format in ["zlib", "zlib-gnu", "zstd"] {
            assert_found(
                &format!("objcopy --compress-debug-sections={format} whole.so t.so"),
                "t.so",
            );
        }
    }
}

#[test]
fn separate_files_by_link_and_by_build_id() {
    if have(&["objcopy", "readelf"]) {
        assert_found(SPLIT_OFF, "t.so");
        assert_found(&format!("{SPLIT_OFF}; mkdir d; mv t.debug d"), "t.so --debug d/t.debug");
        let by_id = "id=$(readelf -n t.so | sed -n 's/.*Build ID: \\(..\\)/\\1\\//p'); \
             mkdir -p d/.build-id/${id%/*}; mv t.debug d/.build-id/$id.debug";
        let sandbox = assert_found(&format!("{SPLIT_OFF}; {by_id}"), "t.so --debug d");
        sandbox
            .run("symgate diff whole.so t.so")
            .exits(3)
            .says("t.debug was not found: pass --debug");
        sandbox
            .sh("tar czf debug.tar.gz d; symgate diff whole.so t.so --new-debug debug.tar.gz")
            .says("unchanged");
    }
}

#[test]
fn a_debug_file_of_another_build_is_not_used() {
    if have(&["objcopy"]) {
        let sandbox = assert_found(SPLIT_OFF, "t.so");
        sandbox.sh(&format!("{BUILD} -O2; objcopy --only-keep-debug whole.so t.debug"));
        sandbox.run("symgate diff t.so t.so").exits(3).says("another build id");
        sandbox.run("symgate init t.so").exits(2).says("another build id");
        sandbox.run("symgate dump t.debug").exits(2).says("separate debug file");
    }
}

#[test]
fn dwz_with_a_shared_file() {
    if have(&["dwz"]) {
        for flag in ["", "--dwarf-5"] {
            let sandbox = assert_found(
                &format!("cp whole.so t.so; cp whole.so u.so; dwz {flag} -m common.dwz t.so u.so"),
                "t.so",
            );
            sandbox
                .run("rm common.dwz; symgate diff whole.so t.so")
                .exits(3)
                .says("dwz file common.dwz");
            sandbox.sh("strip t.so; symgate diff t.so t.so").says("verdict: unchanged");
        }
    }
}

#[test]
fn split_units_and_packages() {
    if have(&["gcc", "clang", "dwp", "llvm-dwp"]) {
        let split = |compiler, flags| {
            format!(
                "{compiler} -c -g -O1 -fPIC -gsplit-dwarf {flags} store.c more.c; so t store.o more.o"
            )
        };
        for compiler in ["gcc", "clang"] {
            assert_found(&split(compiler, "-gdwarf-5"), "t.so");
        }
        assert_found(
            &(split("gcc", "-gdwarf-4 -fdebug-types-section") + "; dwp -e t.so; rm *.dwo"),
            "t.so",
        );
        assert_found(
            &(split("clang", "-gdwarf-5") + "; llvm-dwp -e t.so -o t.so.dwp; rm *.dwo"),
            "t.so",
        );
        let sandbox = assert_found(&split("gcc", ""), "t.so");
        sandbox
            .run("cp store.dwo more.dwo; symgate diff whole.so t.so")
            .exits(3)
            .says("from another build");
    }
}

#[test]
fn objects_and_archives() {
    if have(&["ar"]) {
        let sandbox = sources();
        sandbox.sh(&format!("{BUILD}; cc -c -g -O1 -fPIC -ffunction-sections store.c more.c; ar rc t.a store.o more.o"));
        assert_eq!(interface(&sandbox, "t.a"), interface(&sandbox, "whole.so"));
        sandbox
            .edit("store.h", "short x, y", "short y, x")
            .sh("cp store.o old.o; cc -c -g -fPIC store.c");
        sandbox.run("symgate diff old.o store.o").exits(1).says("struct item.at changed layout");
    }
}

#[test]
fn other_word_sizes_and_byte_orders() {
    if !have(&["clang", "ld.lld"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.write("t.c", "#include \"t.h\"\nlong f(struct s *p) { return p->n; }");
    for (triple, machine, size) in [
        ("i386", "i386", 8),
        ("thumbv7", "arm", 8),
        ("powerpc", "ppc", 8),
        ("aarch64_be", "aarch64_be", 16),
    ] {
        let build = |name: &str, members: &str| {
            sandbox.write("t.h", format!("struct s {{ {members}; long n; }};"));
            sandbox.sh(&format!(
                "CC=clang so {name} --target={triple}-linux-gnu -nostdlib -fuse-ld=lld t.c"
            ));
        };
        build("new", "unsigned b : 4, a : 3");
        build(machine, "unsigned a : 3, b : 4");
        let baseline =
            sandbox.sh(&format!("symgate dump {machine}.so")).says(&format!("target: {machine}\n"));
        baseline.says(&format!("size: {size}\n")).says("{offset: 0, bit: 3, width: 4, name: b,");
        sandbox
            .run(&format!("symgate diff {machine}.so new.so"))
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
    for style in ["gnu", "sysv"] {
        let sandbox = sources();
        sandbox.write("t.map", "V1 { global: store_*; local: *; };");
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
    sandbox
        .sh("so t t.c a.s; symgate dump t.so")
        .says("  raw: function\n")
        .says("  f: \"fn(n: int) -> int\"");
}

#[test]
fn only_the_given_headers_make_a_type_public() {
    let sandbox = Sandbox::empty();
    sandbox.write("build/api.h", "struct open { int a; }; struct inner;");
    sandbox.write(
        "t.c",
        "#include \"build/api.h\"\n#include \"own.h\"\nvoid f(struct open *o, struct inner *i) {}",
    );
    sandbox
        .write("own.h", "struct inner { int a; };")
        .sh("so old t.c; mkdir include; cp build/api.h include");
    sandbox.write("own.h", "struct inner { long a; };").sh("so new t.c");
    assert_eq!(sandbox.verdict("old.so new.so"), "breaking");
    assert_eq!(sandbox.verdict("old.so new.so --headers include"), "unchanged");
    sandbox
        .sh("symgate init old.so --headers include")
        .says("private, and so not guarded: inner\n");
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
    if have(&["gcc", "clang"]) {
        let sandbox = Sandbox::empty();
        sandbox.write("t.c", "__attribute__((ms_abi)) int f(int n) { return n; }");
        sandbox.sh("CC=gcc so gcc t.c; CC=clang so clang t.c; CC=clang so plain t.c -Dms_abi=");
        sandbox.sh("symgate diff gcc.so clang.so; symgate diff clang.so gcc.so");
        sandbox.run("symgate diff clang.so plain.so").exits(1).says("ms_abi -> default");
    }
}

#[test]
fn namesakes_in_c_stay_apart() {
    let sandbox = Sandbox::empty();
    for (name, member) in [("a", "int"), ("b", "double")] {
        sandbox.write(&format!("{name}.h"), format!("struct s {{ {member} v; }};"));
        sandbox.write(
            &format!("{name}.c"),
            format!("#include \"{name}.h\"\nvoid {name}(struct s *p) {{}}"),
        );
    }
    sandbox
        .sh("so t a.c b.c; symgate dump t.so -o t.yaml; cat t.yaml")
        .says("*struct s (a.h)")
        .says("*struct s (b.h)");
    sandbox.edit("b.h", "double", "long").sh("so t b.c a.c");
    sandbox.run("symgate diff t.yaml t.so").exits(1).says("via b (p)").says("(1 break)");
}

#[test]
fn rust_enums_wrappers_and_handles() {
    let sandbox = Sandbox::empty();
    let source = r#"
        #[repr(C)] pub enum Shape { Dot(u32), Line { length: f64 } }
        pub struct Engine { state: Vec<u8> }
        #[no_mangle] pub extern "C" fn draw(e: &Engine, s: &Shape, done: Option<extern "C" fn(u8)>, n: std::ptr::NonNull<u8>) {}
    "#;
    let build = |name: &str| {
        sandbox.sh(&format!("rustc -g --crate-type=cdylib -A warnings t.rs -o {name}.so"))
    };
    sandbox.write("t.rs", source);
    build("old");
    sandbox
        .sh("symgate dump old.so")
        .says("done: *fn(u8), n: *const u8")
        .says("\"struct t::Engine\": opaque");
    sandbox.edit("t.rs", "Vec<u8>", "String, more: u64");
    build("new");
    assert_eq!(sandbox.verdict("old.so new.so"), "unchanged");
    sandbox.edit("t.rs", "Dot(u32), Line { length: f64 }", "Line { length: f64 }, Dot(u32)");
    build("new");
    sandbox.run("symgate diff old.so new.so").exits(1).says("Dot: 0 -> 1");
}
