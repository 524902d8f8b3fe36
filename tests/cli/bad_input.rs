//! Bad input gets exit status 2 and a message with the file, the line and the cause.

use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

/// A folder with the library t.so and its baseline t.yaml.
fn good_files() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.library("t", "int a(){} int b(){}", "V1 { a; b; };");
    sandbox.sh("symgate dump t.so -o t.yaml");
    sandbox
}

/// The script makes the file `bad`, which symgate must refuse in bounded time and memory.
#[track_caller]
fn assert_refused(sandbox: &Sandbox, script: &str, message: &str) {
    sandbox.sh(&format!("rm -f bad; {script}"));
    sandbox.run("ulimit -v 4000000; timeout 60 symgate diff bad t.so").exits(2).says(message);
}

#[test]
fn a_node_that_no_baseline_could_spell() {
    let sandbox = good_files();
    assert_refused(&sandbox, r"printf 'V@1 a F\nV@1 b F\n' > bad", "node V@1 has an `@`");
    // In a binary, the character is escaped instead.
    sandbox.sh(r"sed 's/V1\x00/@1\x00/g' t.so > odd.so; symgate dump odd.so -o odd.yaml");
    sandbox.sh("symgate diff odd.yaml odd.so").says("verdict: unchanged");
}

#[test]
fn a_name_that_ends_in_an_at_sign_is_no_default_version() {
    let sandbox = Sandbox::empty();
    sandbox.write("t.map", "V1 { global: f; f@; local: *; };");
    sandbox.sh("symgate dump t.map -o t.yaml");
    sandbox.sh("symgate dump t.yaml --format list").says("f@V1\nf\\x40@V1\n");
}

#[test]
fn missing_empty_cut_and_foreign_files() {
    let sandbox = good_files();
    for (script, message) in [
        ("true", "bad: cannot read it"),
        ("touch bad", "bad: it is empty"),
        ("head -c 3000 t.so > bad", "bad: the file is cut or damaged"),
        ("head -c 20 t.so > bad", "bad: the file is cut or damaged"),
        (r"printf '\211PNG\r\n\0\0\1' > bad", "neither text nor a library"),
        ("cp $REPO/LICENSE-APACHE bad", "not a library, a baseline or a listing"),
        ("echo 'GROUP ( libc.so.6 )' > bad", "a linker script"),
        ("mkfifo bad", "bad: it is empty"),
        ("ln -s bad bad", "bad: cannot read it"),
        ("ln -s /dev/zero bad", "not a regular file"),
    ] {
        assert_refused(&sandbox, script, message);
    }
}

/// Copies t.so to `patched`, with other bytes at an offset into one of its sections.
fn patch_section(sandbox: &Sandbox, section: &str, offset: usize, bytes: &[u8]) {
    let mut file = std::fs::read(sandbox.path("t.so")).unwrap();
    let start = section_start(sandbox, section) + offset;
    file[start..start + bytes.len()].copy_from_slice(bytes);
    sandbox.write("patched", file);
}

fn section_start(sandbox: &Sandbox, section: &str) -> usize {
    let row = sandbox.sh(&format!("objdump -h t.so | grep -F ' {section} '")).out;
    usize::from_str_radix(row.split_whitespace().nth(5).unwrap(), 16).unwrap()
}

#[test]
fn odd_version_tables() {
    if !have(&["objdump"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.write("t.c", "int a(), b(); int f() { return a() + b(); }");
    sandbox.write("a.c", "int a(){}").write("a.map", "NODE_A { a; };");
    sandbox.write("b.c", "int b(){}").write("b.map", "NODE_B { b; };");
    sandbox
        .sh("so a a.c -Wl,-soname,a.so; so b b.c -Wl,-soname,b.so; so t -nostdlib t.c a.so b.so");

    patch_section(&sandbox, ".gnu.version", 2, &99u16.to_ne_bytes());
    assert_refused(&sandbox, "cp patched bad", "defines the version index 99");

    let (vn_file, vn_aux) = (4, 8);
    patch_section(&sandbox, ".gnu.version_r", vn_aux, &u32::MAX.to_ne_bytes());
    assert_refused(&sandbox, "cp patched bad", "a version table runs past its segment");

    // The first entry gets the library of the second.
    let file = std::fs::read(sandbox.path("t.so")).unwrap();
    let first = &file[section_start(&sandbox, ".gnu.version_r")..];
    let vn_next = u32::from_ne_bytes(first[12..16].try_into().unwrap()) as usize;
    patch_section(&sandbox, ".gnu.version_r", vn_file, &first[vn_next + vn_file..][..4]);
    sandbox.sh("symgate dump patched").says("NODE_A").says("NODE_B");
}

#[test]
fn damaged_baselines() {
    let sandbox = good_files();
    let line = sandbox.read("t.yaml").lines().position(|line| line.contains("a@@V1")).unwrap() + 1;
    let next_line = line + 1;
    let edits: [(&str, &str); 8] = [
        ("/a@@V1/p", &format!("bad:{next_line}: duplicate")),
        ("/a@@V1/a <<<<<<< HEAD", &format!("bad:{next_line}: this is a merge conflict")),
        (r"s/format: 2/format: 3\nnew: key/", "bad:2: the baseline has format 3"),
        ("/a@@V1/q", &format!("bad:{line}: the baseline is cut off")),
        ("s/a@@V1/a@@V2/", &format!("bad:{line}: a@@V2: its node V2")),
        ("s/a@@V1/b@V1/", "listed both as the default version and as not"),
        ("s/-> int/-> struct s/", "`struct s` is not under `types:`"),
        ("s/^target/tagret/", "did you mean `target`?"),
    ];
    for (edit, message) in edits {
        assert_refused(&sandbox, &format!("sed '{edit}' t.yaml > bad"), message);
    }

    sandbox.write("aliased", "format: 1\nsymbols:\n  a: &x function\n  b: *x\n");
    assert_refused(&sandbox, "cp aliased bad", "anchors and aliases");
    sandbox.write("deep", format!("format: 1\nsymbols:\n  a: \"{}int\"\n", "*".repeat(100_000)));
    assert_refused(&sandbox, "cp deep bad", "over the limit of 128");
}

#[test]
fn mistakes_in_the_config() {
    let sandbox = good_files();
    for (config, message) in [
        (
            "libraries:\n  t:\n    pth: t.so",
            "symgate.yaml:3: unknown key `pth`\n  help: did you mean `path`?",
        ),
        ("libraries:\n  t: {}", "symgate.yaml:2: the library `t` needs either"),
        ("libraries:\n  ../t: {path: t.so}", "needs `baseline`"),
        ("libraries:\n  t: {path: u.so}", "u.so: there is no such file"),
        ("libraries:\n  t: {path: 'u*.so'}", "no file matches"),
        ("libraries: {}", "it names no library"),
        ("rules: {symbol-remove: allow}", "did you mean `symbol-removed`?"),
        (
            "waivers: [{rule: symbol-removed, subject: a, reason: r, expires: soon}]",
            "neither a version nor a date",
        ),
    ] {
        sandbox.write("symgate.yaml", config).run("symgate check").exits(2).says(message);
    }
}

#[test]
fn includes_cannot_loop_or_leave_their_folder() {
    let sandbox = good_files();
    assert_refused(&sandbox, r#"printf 'libt.so.1 t\n#include "bad"\n' > bad"#, "includes itself");

    sandbox.write("secret", " key@hunter2 1\n");
    sandbox.write("d/notes", "token@hunter2\n a@V1 1\n");
    sandbox.sh("ln -s ../secret d/link");
    let absolute = sandbox.path("secret").display().to_string();
    for name in ["../secret", &absolute, "link", "notes"] {
        sandbox.write("d/symbols", format!("libt.so.1 t\n#include \"{name}\"\n"));
        sandbox.run("symgate dump d/symbols").exits(2).lacks("hunter2");
    }
}

#[test]
fn bombs_are_refused_by_name() {
    if !have(&["zstd", "objcopy"]) {
        return;
    }
    let sandbox = good_files();
    sandbox.sh("truncate -s 70M zeros");

    let archive = "tar c zeros | zstd -q > bad";
    assert_refused(&sandbox, archive, "its unpacked size is over the limit of 64 MiB");

    let section = "objcopy --update-section .debug_str=zeros t.so big
        objcopy --compress-debug-sections=zlib big bad";
    assert_refused(&sandbox, section, "the decompressed size of .debug_str is over the limit");

    sandbox.write("pattern", "libt.so.1 t\n (regex)\"(\\w{999}){999}\" 1\n");
    assert_refused(&sandbox, "cp pattern bad", "regular expression is over the limit");
}

#[test]
fn too_many_versions_of_one_name() {
    let sandbox = good_files();
    sandbox.sh("seq -f f@V%g 256 > most; symgate dump most");
    assert_refused(&sandbox, "seq -f f@V%g 257 > bad", "versions of f is over the limit of 256");
}

/// A baseline in which each struct has a function of its own, and points to the next struct.
fn chain_of_structs(length: usize, struct_size: usize) -> String {
    let mut symbols = String::new();
    let mut types = String::new();
    for index in 0..length {
        let next = (index + 1).min(length - 1);
        let member = format!("{{offset: 0, name: next, type: \"*struct s{next}\"}}");
        symbols += &format!("  f{index}: \"fn(*struct s{index})\"\n");
        types += &format!("  struct s{index}: {{size: {struct_size}, members: [{member}]}}\n");
    }
    format!("format: 1\nsymbols:\n{symbols}types:\n{types}")
}

#[test]
fn a_chain_too_long_to_trace_still_reports_every_type() {
    let sandbox = Sandbox::empty();
    sandbox.write("old", chain_of_structs(3_300, 8)).write("new", chain_of_structs(3_300, 16));
    sandbox.run("symgate diff old new --report sarif=all").exits(1).says("(3300 breaks)");
    sandbox.sh("grep -q 'reached from 11 exports' all");
    sandbox.sh("grep -q 'reached from 3300 .*too many types' all");
}

#[test]
fn cyclic_debug_info_is_lost_evidence() {
    // A function whose return type is a pointer to itself.
    const ASSEMBLY: &str = r#"
        .text; .globl f; .type f, %function; f: .byte 0

        .section .debug_abbrev
        .byte 1, 0x11, 1, 0, 0                                /* compile_unit */
        .byte 2, 0x2e, 0, 3, 8, 0x3f, 0x19, 0x49, 0x13, 0, 0  /* subprogram: name, external, type */
        .byte 3, 0x0f, 0, 0x49, 0x13, 0, 0                    /* pointer_type: type */
        .byte 0

        .section .debug_info
        0: .long 2f - 0b - 4; .short 4; .long 0; .byte 8      /* the unit's header */
        .byte 1, 2; .asciz "f"; .long 1f - 0b                 /* the unit, and the function */
        1: .byte 3; .long 1b - 0b; .byte 0                    /* the pointer */
        2:
    "#;

    let sandbox = Sandbox::empty();
    sandbox.write("t.s", ASSEMBLY).sh("so t -g0 -nostdlib t.s");
    sandbox.run("symgate diff t.so t.so").exits(3).says("in a circle");
}

#[test]
fn an_unnamed_member_of_a_missing_type_is_lost_evidence() {
    const ASSEMBLY: &str = r#"
        .text; .globl f; .type f, %function; f: .byte 0

        .section .debug_abbrev
        .byte 1, 0x11, 1, 0, 0                                /* compile_unit */
        .byte 2, 0x2e, 0, 3, 8, 0x3f, 0x19, 0x49, 0x13, 0, 0  /* subprogram: name, external, type */
        .byte 3, 0x13, 1, 3, 8, 0x0b, 0x0b, 0, 0              /* structure_type: name, byte_size */
        .byte 4, 0x0d, 0, 0x49, 0x13, 0, 0                    /* member: type */
        .byte 0

        .section .debug_info
        0: .long 2f - 0b - 4; .short 4; .long 0; .byte 8      /* the unit's header */
        .byte 1, 2; .asciz "f"; .long 1f - 0b                 /* the unit, and the function */
        1: .byte 3; .asciz "s"; .byte 4                       /* the struct */
        .byte 4; .long 9999; .byte 0, 0                       /* the member */
        2:
    "#;

    let sandbox = Sandbox::empty();
    sandbox.write("t.s", ASSEMBLY).sh("so t -g0 -nostdlib t.s");
    sandbox.run("symgate diff t.so t.so").exits(3).says("lead nowhere");
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let sandbox = Sandbox::empty();
    sandbox.sh("seq -f name_%g 0 19999 > old; echo name_0 > new");
    sandbox.sh("{ symgate diff old new --all || echo $? > status; } | head -c 1");
    assert_eq!(sandbox.read("status"), "1\n");
    assert!(sandbox.run("symgate diff old new").out.lines().count() < 40);
}
