//! Listings that real tools print compare as unchanged with their library, however pasted.

use crate::fixtures::varied_library;
use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

/// Commands whose listing loses a symbol when the rows that name it are deleted.
const TOOLS_WITH_PLAIN_ROWS: [&str; 23] = [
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
    "eu-readelf --dyn-syms",
    "llvm-readelf --dyn-syms",
    "objdump -T",
    "objdump -TC",
    "objdump -t",
    "llvm-objdump -T",
    "llvm-objdump -TC",
    "llvm-ifs-14 --input-format=ELF --output-format=IFS --output=-",
    "symgate dump --format list",
];

/// Commands whose output is not just one table of rows.
const OTHER_TOOLS: [&str; 3] = ["readelf -sWC", "readelf -aW", "abidw"];

const DEBIAN_TEMPLATE: &str = r#"libt.so.1 #PACKAGE# #MINVER#
#include "common"
 (symver)V_2.0 2
 (regex)"^a_.*@V_1" 1
 (c++)"ns::Box::get(long) const@V_2.0" 2
 (optional)maybe@V_1.0 1
 (arch=s390x)big@V_1.0 1
#MISSING: 2# gone@V_1.0 1
"#;

const DEBIAN_COMMON: &str = " gone@V_1.0 1
 victim@V_1.0 1
 open_it@V_1.0 1
 table@V_1.0 1
 per_thread@V_1.0 1
 hook@V_1.0 1
";

/// What happens to a text on its way through editors, chats and mail.
#[derive(Clone, Copy, Debug)]
enum Paste {
    WindowsText,
    Utf16,
    UnderTitle,
    DoubleSpaced,
    FencedInProse,
    BetweenPrompts,
    Quoted,
    Numbered,
    BlanksCollapsed,
}

impl Paste {
    /// Those that a baseline survives as well.
    const MILD: [Self; 5] =
        [Self::WindowsText, Self::Utf16, Self::UnderTitle, Self::DoubleSpaced, Self::FencedInProse];
    const HARSH: [Self; 4] =
        [Self::BetweenPrompts, Self::Quoted, Self::Numbered, Self::BlanksCollapsed];

    fn apply(self, text: &str) -> Vec<u8> {
        let pasted = match self {
            Self::Utf16 => {
                return format!("\u{feff}{text}")
                    .encode_utf16()
                    .flat_map(u16::to_le_bytes)
                    .collect();
            }
            Self::WindowsText => format!("\u{feff}{}", text.replace('\n', "\r\n")),
            Self::UnderTitle => format!("Exports of the library\n\n{text}"),
            Self::DoubleSpaced => text.replace('\n', "\n\n"),
            Self::FencedInProse => {
                format!("Here it is:\n\n```text\n{text}```\n\nThanks in advance!\n")
            }
            Self::BetweenPrompts => format!("me@box:~/src$ cat listing\n{text}me@box:~/src$ "),
            Self::Quoted => text.lines().map(|line| format!("> > {line}\n")).collect(),
            Self::Numbered => {
                (1..).zip(text.lines()).map(|(n, line)| format!("{n:6}\t{line}\n")).collect()
            }
            Self::BlanksCollapsed => text.lines().map(collapse_blanks).collect(),
        };
        pasted.into_bytes()
    }
}

fn collapse_blanks(line: &str) -> String {
    let words: Vec<&str> = line.split_whitespace().collect();
    words.join(" ") + "\n"
}

// In the scripts below, a comment after `#` names the input in the message of a failure.

/// Writes the tool's listing of t.so to the file `all`, and compares it in every way.
fn assert_listing_equals_library(sandbox: &Sandbox, tool: &str) {
    sandbox.sh(&format!("{tool} t.so > all; symgate dump all -o all.yaml"));
    for sides in ["all t.so", "t.so all", "all all", "all.yaml t.so"] {
        sandbox.sh(&format!("symgate diff {sides} # {tool}")).says("verdict: unchanged");
    }
}

#[test]
fn tool_output_equals_the_library_and_shows_a_removal() {
    if !have(&["c++", "nm", "llvm-nm", "eu-nm", "eu-readelf", "llvm-ifs-14", "abidw"]) {
        return;
    }
    let sandbox = varied_library();
    for tool in TOOLS_WITH_PLAIN_ROWS {
        assert_listing_equals_library(&sandbox, tool);
        sandbox.sh("grep -v victim all > less");
        sandbox.run(&format!("symgate diff t.so less # {tool}")).exits(1).says("- victim");
    }
    for tool in OTHER_TOOLS {
        assert_listing_equals_library(&sandbox, tool);
    }
}

#[test]
fn one_of_two_rows_that_read_the_same_is_missed() {
    if !have(&["c++", "nm"]) {
        return;
    }
    let sandbox = varied_library();
    sandbox.sh("nm -DC t.so > all");
    // Of the two constructors, the first is dropped.
    sandbox.sh("awk '!(/Box::Box/ && !seen++)' all > less");
    for old in ["t.so", "all"] {
        sandbox.run(&format!("symgate diff {old} less")).exits(1).says("- ns::Box::Box()");
    }
}

#[test]
fn a_pasted_baseline_reads_like_the_original() {
    if !have(&["c++"]) {
        return;
    }
    let sandbox = varied_library();
    let baseline = sandbox.sh("symgate dump t.so").out;
    for paste in Paste::MILD {
        sandbox.write("in", paste.apply(&baseline));
        assert_eq!(sandbox.sh(&format!("symgate dump in # {paste:?}")).out, baseline, "{paste:?}");
    }
}

#[test]
fn pasted_listings_read_like_the_original() {
    if !have(&["c++", "nm", "abidw"]) {
        return;
    }
    let sandbox = varied_library();
    sandbox.write(
        "t.def",
        "LIBRARY t\nEXPORTS\n  one_f @1\n  two_f=inner @2 NONAME\n  ?v@@3HA DATA\n",
    );
    sandbox.write("libstdc++.txt", "FUNC:f@@V_1\nOBJECT:0:V_1\nOBJECT:8:v@V_1\n");
    sandbox.write(
        "libc++.txt",
        "{'is_defined': True, 'name': 'f', 'type': 'FUNC'}\n\
         {'is_defined': False, 'name': 'g', 'type': 'FUNC'}\n",
    );
    for (name, text) in [
        ("abi_symbols", "libt.so.1:one_f\nlibt.so.1:two_f\nlibu.so.2:run\n"),
        ("mesa.txt", "one_f\n(optional) two_f\nthree_f\n"),
        ("mapfile", "$mapfile_version 2\nSYMBOL_VERSION V_1 {\n global:\n  f;\n  g;\n};\n"),
        (
            "Module.symvers",
            "0x00000001\tf\tvmlinux\tEXPORT_SYMBOL\t\n0x00000002\tg\tfs/x\tEXPORT_SYMBOL_GPL\tX\n",
        ),
        (
            "dumpbin.txt",
            "  2 number of names\n  ordinal hint RVA name\n  1 0 00001000 f\n  2 1 00001010 g\n  Summary\n",
        ),
    ] {
        sandbox.write(name, text);
    }
    for command in [
        "cat abi_symbols",
        "cat mesa.txt",
        "cat mapfile",
        "cat Module.symvers",
        "cat dumpbin.txt",
        "abidw t.so",
        "symgate dump t.so --format list",
        "symgate dump t.so --format debian",
        "symgate dump t.so --format abilist",
        "symgate dump t.so --format version-script",
        "nm -DC t.so",
        "readelf --dyn-syms -W t.so",
        "objdump -T t.so",
        "cat t.def",
        "cat libstdc++.txt",
        "cat libc++.txt",
    ] {
        let listing = sandbox.sh(command).out;
        let expected =
            sandbox.write("in", &listing).sh(&format!("symgate dump in # {command}")).out;
        for paste in Paste::MILD.into_iter().chain(Paste::HARSH) {
            sandbox.write("in", paste.apply(&listing));
            let found = sandbox.sh(&format!("symgate dump in # {paste:?} of {command}")).out;
            assert_eq!(found, expected, "{paste:?} of {command}");
        }
    }
}

#[test]
fn no_name_is_lost_between_the_listings_of_a_paste() {
    let sandbox = Sandbox::empty();
    for text in [
        "a_1\na_2\na_3\n# nm -D\nb_1\nb_2\n",
        "$ cat list\na_1\na_2\na_3\n\n# nm -D libb.so\nb_1\nb_2\n",
        "$ cat part\na_3\n$ cat all\na_1\na_2\na_3\nb_1\nb_2\n",
    ] {
        sandbox.write("in", text);
        sandbox.sh("symgate dump in --format list").says("a_1\na_2\na_3\nb_1\nb_2\n");
    }
    for text in [
        "$ cat a.sym\na_1\na_2\n$ cat b.sym\nb_1\n",
        "$ nm -D a/libt.so\n00001000 T a\n00001010 T b\n$ nm -D b/libt.so\n00001000 T c\n",
    ] {
        sandbox.write("in", text).run("symgate dump in").exits(2).says("in:5: this listing and");
    }
}

#[test]
fn a_filtered_or_cut_listing_proves_no_removal() {
    if !have(&["c++", "nm"]) {
        return;
    }
    let sandbox = varied_library();
    for script in [
        "echo '$ nm -D t.so | grep -v victim'; nm -D t.so | grep -v victim",
        "nm -D t.so | grep ' T a_'",
        "nm -D t.so | sed 's/.*victim.*/.../'",
        "nm -D t.so | head -c -12",
        "readelf --dyn-syms -W t.so | head -n 16",
        "objdump -t t.so | grep -v ' g '| grep -v ' w '",
    ] {
        sandbox.sh(&format!("({script}) > part"));
        let diff = sandbox.run(&format!("symgate diff t.so part # {script}"));
        diff.exits(3).says("listing-incomplete");
        sandbox.run("symgate init part").exits(2).says("no baseline can be made");
    }

    // The last of those has only local symbols.
    sandbox.sh("symgate dump part --locals").says("function old_open").says("shows no exports");
    sandbox.write("old", "old_open\nvictim\n");
    sandbox.run("symgate diff old part").exits(3).says("as local: old_open");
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
    sandbox.write("in", "V1 {\n  global: f\n};");
    sandbox.run("symgate dump in").exits(2).says("in:3: expected `;`");

    sandbox.write("in", " f@V1 1.0\nV_1.0 f F\n");
    sandbox.run("symgate dump in").exits(2).says("both as debian and as abilist");
    sandbox.sh("symgate dump in --input-format abilist");
}

#[test]
fn a_debian_template_is_matched_against_the_other_side() {
    if !have(&["c++"]) {
        return;
    }
    let sandbox = varied_library();
    sandbox.write("symbols", DEBIAN_TEMPLATE).write("common", DEBIAN_COMMON);
    let rules = sandbox.run("symgate diff symbols t.so --arch amd64 --format json").rules();
    assert_eq!(rules, ["optional-symbol-removed"]);
    sandbox.run("symgate diff symbols t.so --arch s390x").exits(1).says("- big@V_1.0");

    sandbox.edit("symbols", "get(long)", "get(int)");
    sandbox.run("symgate diff symbols t.so").exits(1).says("- ns::Box::get(int) const");
}

#[test]
fn a_version_script_is_matched_against_the_other_side() {
    if !have(&["c++"]) {
        return;
    }
    let sandbox = varied_library();
    for sides in ["t.map t.so", "t.so t.map", "t.map t.map"] {
        assert_eq!(sandbox.verdict(sides), "unchanged", "{sides}");
    }
    sandbox.write("narrow.map", sandbox.read("t.map").replace("a_*;", ""));
    for old in ["t.so", "t.map"] {
        sandbox.run(&format!("symgate diff {old} narrow.map")).exits(1).says("- a_");
    }
}

#[test]
fn a_debian_header_may_name_alternative_packages() {
    let sandbox = Sandbox::empty();
    sandbox.library("t", "int a(){}", "");
    sandbox.write("symbols", "libs.so.1 p #MINVER#\n s@Base 1\nlibt.so.1 p | q\n a@Base 1\n");
    assert_eq!(sandbox.verdict("symbols t.so"), "unchanged");
}

#[test]
fn one_library_is_picked_from_several() {
    let sandbox = Sandbox::empty();
    sandbox.library("t", "int a(){}", "");
    sandbox.write("symbols", "libs.so.1 p\n s@Base 1\nlibt.so.1 p\n a@Base 1:2.0~rc1\n");
    assert_eq!(sandbox.verdict("symbols t.so"), "unchanged");
    sandbox.sh("symgate init symbols; symgate check --locked");
    sandbox.sh("cat baselines/libt.yaml").says("since: \"1:2.0~rc1\"");
}
