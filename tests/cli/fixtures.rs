//! Libraries and helpers that several files of tests use.

use crate::support::repository;
use crate::support::sandbox::Sandbox;

/// A C++ library with one of each kind of export. Tests remove `victim` from its listings.
const VARIED_SOURCE: &str = r#"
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

const VARIED_SCRIPT: &str = r#"
V_1.0 { global: a_*; victim; open_it; table; per_thread; hook; local: *; };
V_2.0 { global: open_it; extern "C++" { *ns::*; }; } V_1.0;
"#;

/// A folder with t.so, which has one of each kind of export, and its sources t.cc and t.map.
pub fn varied_library() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("t.cc", VARIED_SOURCE).write("t.map", VARIED_SCRIPT);
    sandbox.sh("CC=c++ so t t.cc");
    sandbox
}

/// A folder with the sources of a C library and of a C++ library, which use many kinds of type.
pub fn typed_sources() -> Sandbox {
    Sandbox::copy_of("tests/fixtures/stable")
}

/// What `symgate dump` prints from `symbols:` on.
pub fn interface(sandbox: &Sandbox, arguments: &str) -> String {
    let baseline = sandbox.sh(&format!("symgate dump {arguments}")).out;
    baseline[baseline.find("symbols:").unwrap()..].to_owned()
}

/// Compares a text with `snapshots/NAME.snap`.
pub fn assert_snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(repository().join("snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

/// How many random types a test tries: `SYMGATE_PAIRS`, or else its own default.
pub fn random_count(default: usize) -> usize {
    match std::env::var("SYMGATE_PAIRS") {
        Ok(number) => number.parse().unwrap(),
        Err(_) => default,
    }
}
