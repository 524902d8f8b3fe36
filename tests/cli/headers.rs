//! `--api`: finding, compiling and storing the public headers.

use crate::fixtures::assert_snapshot;
use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

const C_HEADER: &str = r#"
#ifndef PUMP_H
#define PUMP_H 1
#include <stdint.h>
#include <time.h>
#define PUMP_VERSION "1.2"
#define PUMP_NAME "1"
#define PUMP_BIG UINT64_MAX
#define PUMP_GAIN 1e-7
#define PUMP_MODE_DEFAULT PUMP_SLOW
enum { PUMP_LEFT = -1, PUMP_RIGHT };
typedef enum { PUMP_SLOW, PUMP_FAST } pump_mode;
typedef struct { union { int i; float f; }; unsigned on : 1; enum { NEAR, FAR } where; } pump_value;
typedef int (*pump_hook)(void *data, pump_value value);
typedef struct pump pump;
extern const char *const pump_names[];
pump *pump_open(const char *name, struct timespec when, ...);
int (pump_rate)(const pump *, uint32_t litres, void (*done)(int code));
#endif
"#;

const C_SOURCE: &str = r#"
#include "pump.h"
struct pump { int fd; };
const char *const pump_names[] = {"a", "b"};
pump *pump_open(const char *path, struct timespec t, ...) { static pump p; return &p; }
int pump_rate(const pump *p, uint32_t n, void (*f)(int)) { return p->fd; }
"#;

const CXX_HEADER: &str = r#"
#include <iosfwd>
#include <string>
namespace pump {
constexpr int retries = 3;
enum class Mode : char { slow, fast };
struct Failure { long code; int line = 0; };
struct Sink { virtual ~Sink(); virtual int width(int side) = 0; };
template <class T> struct Box { T item; };
class Pump final {
public:
    enum { limit = 1 << 3, past };
    enum Unused { one = 1 };
    struct Reading { int level; };
    typedef void (*Hook)(int level);
    int fill(Box<long> *box);
    static const int spare = 2;
    static int count;
    Pump(int rate);
    Pump(const Sink &sink);
    Pump(std::ostream &narrow);
    Pump(std::wostream &wide);
    int rate() const { return cached; }
    void set(Mode mode);
    void set(double gain);
private:
    enum { secret = 1 };
    struct Part;
    void tidy();
    Part *part;
    int cached;
};
std::string open(bool verbose);
int open(int port);
int open(const char *name, Mode &&mode = Mode::slow, ...) noexcept;
bool operator==(const Pump &left, const Pump &right);
extern "C" int pump_count(int kind);
}
"#;

const CXX_SOURCE: &str = r#"
#include "pump.h"
namespace pump {
struct Pump::Part { int fd; };
Sink::~Sink() {}
int Pump::count;
Pump::Pump(int) {}
Pump::Pump(const Sink &) {}
Pump::Pump(std::ostream &) {}
Pump::Pump(std::wostream &) {}
void Pump::set(Mode) {}
void Pump::set(double) {}
int Pump::fill(Box<long> *box) { return box->item; }
void Pump::tidy() { part->fd = rate(); }
std::string open(bool) { return {}; }
int open(int) { return 0; }
int open(const char *, Mode &&, ...) noexcept { return 0; }
bool operator==(const Pump &, const Pump &) { return true; }
int pump_count(int) { return 0; }
}
"#;

/// The symbols, constants and types of a baseline.
fn interface(sandbox: &Sandbox, script: &str) -> String {
    let baseline = sandbox.sh(script).lacks("note").lacks("warning").out;
    baseline[baseline.find("symbols:").unwrap()..].to_owned()
}

fn assert_one_baseline(header: &str, file: &str, source: &str, compilers: [&str; 2], name: &str) {
    let sandbox = Sandbox::empty();
    sandbox.write("include/pump.h", header).write(file, source);
    sandbox.sh(&format!("CC={} so first -Iinclude {file}", compilers[0]));
    let expected = interface(&sandbox, "symgate dump first.so --api include");
    if cfg!(target_arch = "x86_64") {
        assert_snapshot(name, &expected);
    }
    for compiler in compilers {
        for flags in ["-g0", "-g -O0"] {
            sandbox.sh(&format!("CC={compiler} so other -Iinclude {file} {flags}"));
            let dump = format!("cd include; symgate dump ../other.so --api . --cc {compiler}");
            assert_eq!(interface(&sandbox, &dump), expected, "{compiler} {flags}");
        }
    }
    sandbox.sh("symgate dump first.so --api include > a.yaml; symgate dump a.yaml | cmp - a.yaml");
    serde_yaml::from_str::<serde_yaml::Value>(&sandbox.read("a.yaml")).unwrap();
}

#[test]
fn a_c_baseline_is_the_same_from_any_compiler_with_or_without_debug_info() {
    if have(&["gcc", "clang"]) {
        assert_one_baseline(C_HEADER, "pump.c", C_SOURCE, ["gcc", "clang"], "headers_c");
    }
}

#[test]
fn a_cxx_baseline_is_the_same_from_any_compiler_with_or_without_debug_info() {
    if have(&["g++", "clang++"]) {
        assert_one_baseline(CXX_HEADER, "pump.cpp", CXX_SOURCE, ["g++", "clang++"], "headers_cxx");
    }
}

/// t.so exports `f`, which include/t.h declares.
fn small_project() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("include/t.h", "int f(void *p);\n#define DEPTH 3\n");
    sandbox.write("t.c", "int f(void *p) { return 0; }").sh("so t t.c");
    sandbox
}

#[test]
fn headers_that_depend_on_order_or_exclude_each_other_are_all_read() {
    let sandbox = small_project();
    for (name, text) in [
        ("a_needs_z.h", "struct a { z_t z; FILE *file; };"),
        ("z.h", "typedef int z_t;"),
        ("umbrella.h", "#define INSIDE\n#include <parts/part.h>\n#undef INSIDE"),
        ("parts/part.h", "#ifndef INSIDE\n#error no\n#endif\n#include <time.h>\n#define PART 1"),
        ("parts/time.h", "#include <time.h>\nstruct stamp { time_t when; };"),
        ("narrow.h", "typedef char cell;\n#define NARROW 8"),
        ("wide.h", "typedef long cell;\n#define WIDE 64"),
        ("empty.h", ""),
        ("marked.h", "\u{feff}#define MARKED \\\r\n 5\r\n"),
        ("windows_only.h", "#include <windows.h>\n#define WINDOWS 2"),
        ("internal/secret.h", "#define SECRET 2"),
    ] {
        sandbox.write(&format!("include/{name}"), text);
    }
    let mut dump = sandbox.sh("symgate dump t.so --api include");
    for line in ["struct a:", "struct stamp:", "PART: 1", "NARROW: 8", "WIDE: 64", "MARKED: 5"] {
        dump = dump.says(line);
    }
    let dump =
        dump.lacks("WINDOWS").lacks("SECRET").says("include/windows_only.h does not compile");
    assert_eq!(dump.err.lines().count(), 1, "{}", dump.err);

    sandbox.sh("symgate diff t.so t.so --api include").says("1 header with a private name");
    sandbox.sh("symgate dump t.so --api include --api include/internal").says("SECRET: 2");
    sandbox
        .sh("symgate dump t.so --api include --api-exclude 'w*.h'")
        .lacks("WIDE")
        .lacks("warning");
    sandbox.sh("symgate dump t.so --api include/umbrella.h").says("PART: 1").lacks("WIDE");
    sandbox.sh("symgate dump t.so --api 'include/n*.h'").says("NARROW").lacks("WIDE");
}

#[test]
fn a_header_for_plugins_may_redirect_every_function() {
    let sandbox = small_project();
    let macros: String = (0..80).map(|n| format!("#define call_{n} table->call_{n}\n")).collect();
    sandbox.write("include/plugin.h", format!("#include \"t.h\"\n#define f table->f\n{macros}"));
    let dump = sandbox.sh("symgate dump t.so --api include").says("DEPTH: 3").lacks("call_");
    dump.says(r#"f: "fn(p: *void) -> int""#).lacks("note");
}

#[test]
fn flags_come_from_the_option_or_a_pc_file_or_the_compilation_database() {
    if !have(&["pkg-config"]) {
        return;
    }
    let sandbox = small_project();
    sandbox.write("include/t.h", "#include <dep.h>\nint f(void *p);\n#define DEPTH (FROM + DEP)\n");
    sandbox.write("deps/dep.h", "#define DEP 10");
    let root = sandbox.path("").display().to_string();
    let command = "cc -Iinclude -I deps -DFROM=1 -fplugin=absent.so -o t.o -c t.c";
    let database = serde_json::json!([{"directory": root, "command": command, "file": "t.c"}]);
    sandbox.write("build/compile_commands.json", database.to_string());
    sandbox.sh("symgate dump t.so --api include").says("DEPTH: 11").lacks("DEP:");

    let description = "Name: t\nDescription: t\nVersion: 1\nLibs: -lt\nCflags: -DFROM=2";
    sandbox.write("lib/pkgconfig/t.pc", format!("{description} -I{root}deps\n"));
    sandbox.sh("symgate dump t.so --api include").says("DEPTH: 12");

    sandbox.write(
        "symgate.yaml",
        "api: include\ncflags: -Ideps -DFROM=3\nlibraries: {t: {path: t.so}}",
    );
    sandbox.sh("cd build; symgate accept; cat ../baselines/t.yaml").says("DEPTH: 13");

    sandbox.write("root/usr/include/dep-1/dep.h", "#define DEP 20");
    sandbox
        .sh("symgate dump t.so --api include --cflags -DFROM=4 --sysroot root")
        .says("DEPTH: 24");
}

#[test]
fn a_package_for_two_libraries_gives_each_its_own_headers() {
    let sandbox = small_project();
    sandbox.write("p/usr/include/t.h", "#include <t/codes.h>\nint f(void *p);");
    sandbox.write("p/usr/include/t/codes.h", "#define CODE 2");
    sandbox.write("p/usr/include/u.h", "#include <t.h>\nint g(void);\n#define OTHER 2");
    sandbox.write("p/usr/share/doc/example.h", "#define EXAMPLE 2");
    sandbox.sh("mkdir p/usr/lib; ln -s libt.so.1 p/usr/lib/libt.so; tar -cf one.tar -C p .");
    sandbox.sh("ln -s libu.so.1 p/usr/lib/libu.so; tar -cf two.tar -C p .");

    sandbox.sh("symgate dump t.so --api one.tar").says("OTHER: 2").lacks("EXAMPLE");
    sandbox.sh("symgate dump t.so --api two.tar").says("CODE: 2").lacks("OTHER");
    sandbox.sh("symgate diff t.so t.so --api two.tar").says("of the package: usr/include/u.h");
}

#[test]
fn a_cross_compiler_gives_its_machines_layouts_and_another_is_refused() {
    if !have(&["clang", "ld.lld"]) {
        return;
    }
    let sandbox = small_project();
    sandbox.write("include/t.h", "int f(void *p);\n#define WORD sizeof(long)\n#define LOW -258\n");
    let cc = "clang --target=powerpc-linux-gnu";
    sandbox.sh(&format!("CC='{cc}' so t t.c -nostdlib -fuse-ld=lld"));
    sandbox
        .sh(&format!("symgate dump t.so --api include --cc '{cc}'"))
        .says("WORD: 4")
        .says("LOW: -258");
    sandbox.run("symgate dump t.so --api include").exits(2).says("and the compiler for");
}

#[test]
fn the_debug_info_wins_where_it_disagrees_with_the_headers() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "t.h",
        "struct s {\n#ifdef WIDE\nlong extra;\n#endif\nint a; };\nint f(struct s *);",
    );
    sandbox.write("t.c", "#include \"t.h\"\nint f(struct s *p) { return p->a; }");
    sandbox.sh("so old t.c; so new t.c -DWIDE");
    let report = sandbox.run("symgate diff old.so new.so --api t.h").exits(1);
    report.says("NEW: its debug info and its headers disagree on struct s").lacks("OLD: its");
}

#[test]
fn a_rust_struct_that_outgrew_its_header_is_a_break() {
    let sandbox = Sandbox::empty();
    sandbox.write("t.h", "typedef struct { int hits; } Stats; void fill(Stats *out);");
    for (name, fields) in [("old", "hits: i32"), ("new", "total: i64, hits: i32")] {
        let function = "#[no_mangle] pub extern \"C\" fn fill(out: &mut Stats) { out.hits = 1 }";
        sandbox.write("t.rs", format!("#[repr(C)] pub struct Stats {{ {fields} }} {function}"));
        sandbox.sh(&format!("rustc -g --crate-type=cdylib t.rs -o {name}.so"));
    }
    sandbox.run("symgate diff old.so new.so --api t.h").exits(1).says("disagree on struct Stats");
}

#[test]
fn what_was_once_declared_stays_guarded_and_what_has_not_shipped_may_change() {
    let sandbox = small_project();
    sandbox.sh("echo 'int g(void);' >> include/t.h; echo 'int g(void) {} int h(void) {}' >> t.c");
    sandbox
        .sh("so t t.c; git init -q; symgate init t.so --api include")
        .says("1 header, with 2 declared exports and 1 constant; only warnings for 1 undeclared");
    sandbox.sh("symgate release 1.0.0; commit");

    sandbox.edit("include/t.h", "int g(void);", "#define FRESH 2\nstruct fresh { int a; };");
    sandbox.sh("symgate accept; symgate check --base HEAD; commit");
    sandbox.edit("include/t.h", "FRESH 2", "FRESH 3").edit("include/t.h", "int a;", "long a;");
    sandbox.sh("symgate check").says("it has not shipped");
    sandbox.sh("symgate accept; commit");
    sandbox.run("symgate release 1.0.1").exits(1).says("1.1.0");

    let entry = "accepted:\n  - {rule: constant-added, subject: DEPTH, change: was added}\n";
    sandbox.edit("baselines/libt.yaml", "accepted:\n", entry);
    sandbox.run("symgate check --base HEAD").exits(1).says("baseline-edited");

    sandbox.sh("git checkout baselines").exits(0);
    sandbox.edit("t.c", "int g(void) {}", "").sh("so t t.c");
    sandbox.run("symgate check").exits(1).says("breaking[symbol-removed]");
}

#[test]
fn no_compiler_or_no_header_is_an_error() {
    let sandbox = small_project();
    sandbox.sh("mkdir nothing; echo '#error no' > bad.h");
    for (arguments, message) in [
        ("dump t.so --api include --cc absent-cc", "cannot run the compiler `absent-cc`"),
        ("dump t.so --api include --cc true", "neither gcc nor clang"),
        ("dump t.so --api include --cflags -fno-such-flag", "no-such-flag"),
        ("dump t.so --api include --cflags \"'\"", "a quote is not closed"),
        ("dump t.so --api include --sysroot absent", "no such sysroot"),
        ("dump t.so --api include --api-exclude '*'", "leaves no header"),
        ("dump t.so --api nothing", "nothing: it holds no headers"),
        ("dump t.so --api absent", "absent: cannot read it"),
        ("dump t.so --api t.so", "neither a header nor a package"),
        ("init t.so --api bad.h", "none of its headers compiles"),
    ] {
        sandbox.run(&format!("symgate {arguments}")).exits(2).says(message);
    }
    assert!(!sandbox.path("baselines").exists());
}

#[test]
fn names_never_become_code_or_options() {
    let sandbox = small_project();
    sandbox.write("include/-o out.h", "#define DASH 2").write("include/é $(x).h", "#define ODD 2");
    sandbox.write("include/a\"\n#define INJECTED 2\n.h", "");
    let label = r#"int g(void) __asm__("\"f); int injected; (\""); int g(void) { return 0; }"#;
    sandbox.sh("mkdir tmp").exits(0);
    sandbox.write("u.c", label).sh("so t t.c u.c");
    let dump = sandbox.sh("TMPDIR=$PWD/tmp symgate dump t.so --api include").says("DASH: 2");
    let dump = dump.says("ODD: 2").says("cannot be written in an #include");
    assert!(!dump.out.contains("INJECTED"));
    sandbox.sh("rmdir tmp");
}
