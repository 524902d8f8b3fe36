//! Listings that real tools print compare as unchanged with their library, however pasted.

use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

const SOURCE: &str = r#"
    namespace ns { struct Box { Box(); virtual ~Box(); int get(long) const; }; }
    ns::Box::Box() {}
    ns::Box::~Box() {}
    int ns::Box::get(long) const { return 1; }
    extern "C" {
    int a_rather_long_function_name_one() { return 1; }
    int a_rather_long_function_name_two() { return 2; }
    int victim() { return 3; }
    int old_open() { return 4; }
    int new_open() { return 5; }
    int table[3];
    __thread int per_thread;
    __attribute__((weak)) int hook() { return 6; }
    }
    __asm__(".symver old_open, open_it@V_1.0; .symver new_open, open_it@@V_2.0");
"#;
const SCRIPT: &str = "V_1.0 { global: a_*; victim; open_it; table; per_thread; hook; local: *; };\n\
    V_2.0 { global: open_it; extern \"C++\" { *ns::*; }; } V_1.0;\n";

pub fn library() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("t.cc", SOURCE).write("t.map", SCRIPT).sh("CC=c++ so t t.cc");
    sandbox
}

#[test]
fn tool_output_equals_the_library_and_shows_a_removal() {
    if !have(&["c++", "nm", "llvm-nm", "eu-nm", "eu-readelf", "llvm-ifs-14", "abidw"]) {
        return;
    }
    let sandbox = library();
    for tool in [
        "nm -D",
        "nm -DC",
        "nm -DS",
        "nm -DP",
        "nm -DPC",
        "nm -DA",
        "nm -D -f sysv",
        "nm -D --without-symbol-versions",
        "nm",
        "llvm-nm -D",
        "llvm-nm -DC",
        "eu-nm -D",
        "readelf --dyn-syms -W",
        "readelf --dyn-syms",
        "readelf -sWC",
        "readelf -aW",
        "eu-readelf --dyn-syms",
        "llvm-readelf --dyn-syms",
        "objdump -T",
        "objdump -TC",
        "objdump -t",
        "llvm-objdump -T",
        "llvm-objdump -TC",
        "abidw",
        "llvm-ifs-14 --input-format=ELF --output-format=IFS --output=-",
        "symgate dump --format list",
    ] {
        sandbox.sh(&format!("{tool} t.so > all; grep -v 'victim' all > less"));
        for sides in ["all t.so", "t.so all", "all all"] {
            sandbox.sh(&format!("symgate diff {sides} # {tool}")).says("verdict: unchanged");
        }
        sandbox
            .sh(&format!("symgate dump all -o all.yaml; symgate diff all.yaml t.so # {tool}"))
            .says("verdict: unchanged");
        if !["abidw", "readelf -sWC", "readelf -aW"].contains(&tool) {
            sandbox.run(&format!("symgate diff t.so less # {tool}")).exits(1).says("- victim");
        }
    }
}

#[test]
fn one_of_two_rows_that_read_the_same_is_missed() {
    if have(&["c++", "nm"]) {
        let sandbox = library();
        sandbox.sh("nm -DC t.so > all; awk '!(/Box::Box/ && !seen++)' all > less");
        for old in ["t.so", "all"] {
            sandbox.run(&format!("symgate diff {old} less")).exits(1).says("- ns::Box::Box()");
        }
    }
}

#[test]
fn pastes_read_like_the_original() {
    if !have(&["c++", "nm"]) {
        return;
    }
    type Paste = fn(&str) -> Vec<u8>;
    fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> Vec<u8> {
        text.lines()
            .enumerate()
            .map(|(n, line)| change(n + 1, line) + "\n")
            .collect::<String>()
            .into()
    }
    let pastes: [Paste; 9] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
        |text| format!("Exports of the library\n\n{text}").into(),
        |text| text.replace('\n', "\n\n").into(),
        |text| format!("Here it is:\n\n```text\n{text}```\n\nThanks in advance!\n").into(),
        |text| format!("me@box:~/src$ cat listing\n{text}me@box:~/src$ ").into(),
        |text| each_line(text, |_, line| format!("> > {line}")),
        |text| each_line(text, |n, line| format!("{n:6}\t{line}")),
        |text| each_line(text, |_, line| line.split_whitespace().collect::<Vec<_>>().join(" ")),
    ];
    let sandbox = library();
    sandbox.write(
        "t.def",
        "LIBRARY t\nEXPORTS\n  one_f @1\n  two_f=inner @2 NONAME\n  ?v@@3HA DATA\n",
    );
    sandbox.write("cxx.txt", "FUNC:f@@V_1\nOBJECT:0:V_1\nOBJECT:8:v@V_1\n");
    sandbox.write("libcxx.txt", "{'is_defined': True, 'name': 'f', 'type': 'FUNC'}\n{'is_defined': False, 'name': 'g', 'type': 'FUNC'}\n");
    let dumps = ["list", "debian", "abilist", "version-script"]
        .map(|format| format!("symgate dump t.so --format {format}"));
    let baseline = sandbox.sh("symgate dump t.so").out;
    for paste in &pastes[..5] {
        assert_eq!(sandbox.write("in", paste(&baseline)).sh("symgate dump in").out, baseline);
    }
    let tools = [
        "nm -DC t.so",
        "readelf --dyn-syms -W t.so",
        "objdump -T t.so",
        "cat t.def",
        "cat cxx.txt",
        "cat libcxx.txt",
    ];
    for command in dumps.iter().map(String::as_str).chain(tools) {
        let original = sandbox.sh(command).out;
        let read = |bytes: &[u8]| {
            sandbox.write("in", bytes).sh(&format!("symgate dump in # {command}")).out
        };
        let expected = read(original.as_bytes());
        for (index, paste) in pastes.iter().enumerate() {
            assert_eq!(read(&paste(&original)), expected, "paste {index} of {command}");
        }
    }
}

#[test]
fn a_filtered_or_cut_listing_proves_no_removal() {
    if have(&["c++", "nm"]) {
        let sandbox = library();
        for script in [
            "echo '$ nm -D t.so | grep -v victim'; nm -D t.so | grep -v victim",
            "nm -D t.so | grep ' T a_'",
            "nm -D t.so | sed 's/.*victim.*/.../'",
            "nm -D t.so | head -c -12",
            "readelf --dyn-syms -W t.so | head -n 16",
            "objdump -t t.so | grep -v ' g '| grep -v ' w '",
        ] {
            sandbox.sh(&format!("({script}) > part"));
            sandbox
                .run(&format!("symgate diff t.so part # {script}"))
                .exits(3)
                .says("listing-incomplete");
            sandbox.run("symgate init part").exits(2).says("no baseline can be made");
        }
        sandbox.sh("symgate dump part --locals").says("function old_open").says("shows no exports");
        sandbox
            .write("old", "old_open\nvictim\n")
            .run("symgate diff old part")
            .exits(3)
            .says("as local: old_open");
    }
}

#[test]
fn a_row_that_cannot_be_read_is_reported_with_its_line() {
    let sandbox = Sandbox::empty();
    for (good, bad) in [
        ("0000000000001000 T f@@V1", "00000000000010zz T g"),
        (" f@V1 1.0", " g@V1"),
        ("V_1.0 f F", "V_1.0 g X"),
        ("FUNC:f@@V1", "OBJECT:many:g@@V1"),
        (
            "  1: 0000000000001000 8 FUNC GLOBAL DEFAULT 9 f",
            "  2: 0000000000001000 8 FUNK GLOBAL DEFAULT 9 g",
        ),
        ("some_name", "not a name"),
    ] {
        sandbox.write("in", format!("{good}\n{good}\n{bad}\n{good}\n"));
        sandbox.run("symgate dump in").exits(2).says("in:3: cannot read the row");
    }
    sandbox
        .write("in", "V1 {\n  global: f\n};")
        .run("symgate dump in")
        .exits(2)
        .says("in:3: expected `;`");
    sandbox
        .write("in", " f@V1 1.0\nV_1.0 f F\n")
        .run("symgate dump in")
        .exits(2)
        .says("both as debian and as abilist");
    sandbox.sh("symgate dump in --input-format abilist");
}

#[test]
fn templates_and_scripts_are_matched_against_the_other_side() {
    if !have(&["c++"]) {
        return;
    }
    let sandbox = library();
    let template = "libt.so.1 #PACKAGE# #MINVER#\n#include \"common\"\n (symver)V_2.0 2\n (regex)\"^a_.*@V_1\" 1\n \
        (c++)\"ns::Box::get(long) const@V_2.0\" 2\n (optional)maybe@V_1.0 1\n (arch=s390x)big@V_1.0 1\n#MISSING: 2# gone@V_1.0 1\n";
    sandbox.write(
        "common",
        ["gone", "victim", "open_it", "table", "per_thread", "hook"]
            .map(|name| format!(" {name}@V_1.0 1\n"))
            .concat(),
    );
    sandbox.write("symbols", template);
    assert_eq!(
        sandbox.run("symgate diff symbols t.so --arch amd64 --format json").rules(),
        ["optional-symbol-removed"]
    );
    sandbox.run("symgate diff symbols t.so --arch s390x").exits(1).says("- big@V_1.0");
    sandbox
        .edit("symbols", "get(long)", "get(int)")
        .run("symgate diff symbols t.so")
        .exits(1)
        .says("- ns::Box::get(int) const");
    for sides in ["t.map t.so", "t.so t.map", "t.map t.map"] {
        assert_eq!(sandbox.verdict(sides), "unchanged", "{sides}");
    }
    sandbox.write("narrow.map", SCRIPT.replace("a_*;", ""));
    for old in ["t.so", "t.map"] {
        sandbox.run(&format!("symgate diff {old} narrow.map")).exits(1).says("- a_");
    }
}

#[test]
fn one_library_is_picked_from_several() {
    let sandbox = Sandbox::empty();
    sandbox
        .library("t", "int a(){}", "")
        .write("symbols", "libs.so.1 p\n s@Base 1\nlibt.so.1 p\n a@Base 1:2.0~rc1\n");
    assert_eq!(sandbox.verdict("symbols t.so"), "unchanged");
    sandbox
        .sh("symgate init symbols; symgate check --locked; cat baselines/libt.yaml")
        .says("since: \"1:2.0~rc1\"");
}
