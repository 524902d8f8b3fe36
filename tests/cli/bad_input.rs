//! Bad input gets exit status 2 and a message with the file, the line and the cause.

use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.library("t", "int a(){} int b(){}", "V1 { a; b; };").sh("symgate dump t.so -o t.yaml");
    sandbox
}

#[track_caller]
fn refused(sandbox: &Sandbox, script: &str, message: &str) {
    sandbox
        .run(&format!("{script}; ulimit -v 4000000; timeout 60 symgate diff bad t.so"))
        .exits(2)
        .says(message);
    sandbox.sh("rm -f bad");
}

#[test]
fn a_node_that_no_baseline_could_spell() {
    let sandbox = sandbox();
    refused(&sandbox, "printf 'V@1 a F\\nV@1 b F\\n' > bad", "node V@1 has an `@`");
    // In a binary, the character is escaped instead.
    sandbox.sh("sed 's/V1\\x00/@1\\x00/g' t.so > odd.so; symgate dump odd.so -o odd.yaml");
    sandbox.sh("symgate diff odd.yaml odd.so").says("verdict: unchanged");
}

#[test]
fn a_name_that_ends_in_an_at_sign_is_no_default_version() {
    let sandbox = Sandbox::empty();
    sandbox.write("t.map", "V1 { global: f; f@; local: *; };");
    sandbox
        .sh("symgate dump t.map -o t.yaml; symgate dump t.yaml --format list")
        .says("f@V1\nf\\x40@V1\n");
}

#[test]
fn missing_empty_cut_and_foreign_files() {
    let sandbox = sandbox();
    refused(&sandbox, ":", "bad: cannot read it");
    refused(&sandbox, ": > bad", "bad: it is empty");
    refused(&sandbox, "head -c 3000 t.so > bad", "bad: the file is cut or damaged");
    refused(&sandbox, "head -c 20 t.so > bad", "bad: the file is cut or damaged");
    refused(&sandbox, "printf '\\211PNG\\r\\n\\0\\0\\1' > bad", "neither text nor a library");
    refused(&sandbox, "cp $REPO/LICENSE-APACHE bad", "not a library, a baseline or a listing");
    refused(&sandbox, "echo 'GROUP ( libc.so.6 )' > bad", "a linker script");
    refused(&sandbox, "mkfifo bad", "bad: it is empty");
    refused(&sandbox, "ln -s bad bad", "bad: cannot read it");
    refused(&sandbox, "ln -s /dev/zero bad", "not a regular file");
}

#[test]
fn damaged_baselines() {
    let sandbox = sandbox();
    let line = sandbox.read("t.yaml").lines().position(|line| line.contains("a@@V1")).unwrap() + 1;
    let next = line + 1;
    refused(&sandbox, "sed '/a@@V1/p' t.yaml > bad", &format!("bad:{next}: duplicate"));
    refused(
        &sandbox,
        "sed '/a@@V1/a <<<<<<< HEAD' t.yaml > bad",
        &format!("bad:{next}: this is a merge conflict"),
    );
    refused(
        &sandbox,
        "sed 's/format: 1/format: 2\\nnew: key/' t.yaml > bad",
        "bad:2: the baseline has format 2",
    );
    refused(
        &sandbox,
        &format!("head -n {line} t.yaml > bad"),
        &format!("bad:{line}: the baseline is cut off"),
    );
    refused(
        &sandbox,
        "sed 's/a@@V1/a@@V2/' t.yaml > bad",
        &format!("bad:{line}: a@@V2: its node V2"),
    );
    refused(
        &sandbox,
        "sed 's/a@@V1/b@V1/' t.yaml > bad",
        "listed both as the default version and as not",
    );
    refused(
        &sandbox,
        "sed 's/-> int/-> struct s/' t.yaml > bad",
        "`struct s` is not under `types:`",
    );
    refused(&sandbox, "sed 's/^target/tagret/' t.yaml > bad", "did you mean `target`?");
    refused(
        &sandbox,
        "printf 'format: 1\\nsymbols:\\n  a: &x function\\n  b: *x\\n' > bad",
        "anchors and aliases",
    );
    sandbox.write("deep", format!("format: 1\nsymbols:\n  a: \"{}int\"\n", "*".repeat(100_000)));
    refused(&sandbox, "cp deep bad", "over the limit of 128");
}

#[test]
fn mistakes_in_the_config() {
    let sandbox = sandbox();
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
    let sandbox = sandbox();
    refused(&sandbox, "printf 'libt.so.1 t\\n#include \"bad\"\\n' > bad", "includes itself");
    sandbox
        .write("secret", " key@hunter2 1\n")
        .write("d/notes", "token@hunter2\n a@V1 1\n")
        .sh("ln -s ../secret d/link");
    for name in ["../secret", &sandbox.path("secret").display().to_string(), "link", "notes"] {
        sandbox.write("d/symbols", format!("libt.so.1 t\n#include \"{name}\"\n"));
        sandbox.run("symgate dump d/symbols").exits(2).lacks("hunter2");
    }
}

#[test]
fn bombs_are_refused_by_name() {
    if have(&["zstd", "objcopy"]) {
        let sandbox = sandbox();
        refused(
            &sandbox,
            "truncate -s 70M zeros; tar c zeros | zstd -q > bad",
            "its unpacked size is over the limit of 64 MiB",
        );
        let section = "objcopy --update-section .debug_str=zeros t.so big; objcopy --compress-debug-sections=zlib big bad";
        refused(&sandbox, section, "the decompressed size of .debug_str is over the limit");
        refused(
            &sandbox,
            "printf 'libt.so.1 t\\n (regex)\"(\\\\w{999}){999}\" 1\\n' > bad",
            "regular expression is over the limit",
        );
    }
}

#[test]
fn too_many_versions_of_one_name() {
    let sandbox = sandbox();
    sandbox.sh("seq -f f@V%g 256 > most; symgate dump most");
    refused(&sandbox, "seq -f f@V%g 257 > bad", "versions of f is over the limit of 256");
}

#[test]
fn a_chain_too_long_to_trace_still_reports_every_type() {
    const LINKS: usize = 3_300;
    let sandbox = Sandbox::empty();
    for (side, size) in [("old", 8), ("new", 16)] {
        let symbol = |n| format!("  f{n}: \"fn(*struct s{n})\"\n");
        let definition = |n: usize| {
            let next = (n + 1).min(LINKS - 1);
            format!(
                "  struct s{n}: {{size: {size}, members: [{{offset: 0, name: next, type: \"*struct s{next}\"}}]}}\n"
            )
        };
        let symbols: String = (0..LINKS).map(symbol).collect();
        let types: String = (0..LINKS).map(definition).collect();
        sandbox.write(side, format!("format: 1\nsymbols:\n{symbols}types:\n{types}"));
    }
    sandbox.run("symgate diff old new --report sarif=all").exits(1).says("(3300 breaks)");
    sandbox.sh(
        "grep -q 'reached from 11 exports' all; grep -q 'reached from 3300 .*too many types' all",
    );
}

#[test]
fn cyclic_debug_info_is_lost_evidence() {
    // A function whose return type is a pointer to itself.
    let assembly = r#"
        .text; .globl f; .type f, %function; f: .byte 0
        .section .debug_abbrev
        .byte 1, 0x11, 1, 0, 0,  2, 0x2e, 0, 3, 8, 0x3f, 0x19, 0x49, 0x13, 0, 0,  3, 0x0f, 0, 0x49, 0x13, 0, 0,  0
        .section .debug_info
        0: .long 2f - 0b - 4; .short 4; .long 0; .byte 8
        .byte 1, 2; .asciz "f"; .long 1f - 0b
        1: .byte 3; .long 1b - 0b; .byte 0
        2:
    "#;
    let sandbox = Sandbox::empty();
    sandbox.write("t.s", assembly).sh("so t -g0 -nostdlib t.s");
    sandbox.run("symgate diff t.so t.so").exits(3).says("in a circle");
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let sandbox = Sandbox::empty();
    sandbox
        .write("old", (0..20_000).map(|n| format!("name_{n}\n")).collect::<String>())
        .write("new", "name_0\n");
    sandbox.sh("{ symgate diff old new --all || echo $? > status; } | head -c 1");
    assert_eq!(sandbox.read("status"), "1\n");
    assert!(sandbox.run("symgate diff old new").out.lines().count() < 40);
}
