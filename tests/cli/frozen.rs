//! Files of released formats, which every later version must read whole.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use crate::support::repository;
use crate::support::sandbox::Sandbox;
use crate::support::tools::{have, skip};

fn format_1() -> Sandbox {
    Sandbox::copy_of("tests/fixtures/format-1")
}

#[test]
fn a_baseline_of_format_1_loses_nothing() {
    let sandbox = format_1();
    assert_eq!(sandbox.sh("symgate dump baseline.yaml").out, sandbox.read("baseline.yaml"));
    assert_eq!(sandbox.verdict("baseline.yaml baseline.yaml"), "unchanged");
}

#[test]
fn a_config_of_format_1_works() {
    let sandbox = format_1();
    sandbox
        .sh("symgate accept all; test -f x86_64.yaml; symgate check all --locked")
        .says("profile.txt saw 1 function")
        .says("waiver-unused");
}

/// A project whose baseline is as the first release wrote it.
fn project_of_format_1() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.struct_library("t", "int a;");
    sandbox.sh("symgate init t.so").lacks("upgraded");
    sandbox.edit("baselines/libt.yaml", "format: 2", "format: 1");
    sandbox
}

#[test]
fn a_baseline_of_format_1_is_stale_only_if_the_abi_changed() {
    let sandbox = project_of_format_1();
    sandbox.sh("symgate check --locked");
    sandbox.sh("echo 'void g(void) {}' >> t.h; so t t.c");
    sandbox.run("symgate check --locked").exits(1).says("baseline-stale");
}

#[test]
fn accept_and_release_upgrade_a_baseline_and_say_so() {
    for command in ["symgate accept", "symgate release 1.0.0"] {
        let sandbox = project_of_format_1();
        sandbox.sh(command).says("upgraded: baselines/libt.yaml to format 2");
        assert!(sandbox.read("baselines/libt.yaml").contains("format: 2"));
        sandbox.sh("symgate check --locked; symgate accept").lacks("upgraded");
    }
}

/// The project is as the first release left it: one release, and then an accepted break, an
/// accepted addition and an exact waiver.
#[test]
fn a_project_of_the_first_release_is_upgraded_with_its_history() {
    if !cfg!(target_arch = "x86_64") {
        return skip("x86-64");
    }
    let sandbox = Sandbox::copy_of("tests/fixtures/upgrade");
    sandbox.sh("so t t.c; symgate check").says("only the library fills it");
    sandbox.sh("symgate accept").says("upgraded: baselines/libt.yaml to format 2");
    sandbox.sh("cat baselines/libt.yaml").says("never declared").says("unreleased: true");
    sandbox.sh("symgate check --locked");
    sandbox.run("symgate release 1.3.0").exits(1).says("2.0.0 or later");
    sandbox.sh("symgate release 2.0.0").says("never declared").says("added@@T_2");

    // Headers can be added to it, which its first release could not compile.
    sandbox.sh("echo 'api: t.h' >> symgate.yaml; symgate accept; symgate check --locked");
    sandbox.edit("t.h", "T_MODE 1", "T_MODE 2");
    sandbox.run("symgate check").exits(1).says("constant-changed");
}

fn format_2() -> Sandbox {
    Sandbox::copy_of("tests/fixtures/format-2")
}

#[test]
fn a_baseline_of_format_2_loses_nothing() {
    let sandbox = format_2();
    for file in ["baseline.yaml", "waived.yaml"] {
        assert_eq!(sandbox.sh(&format!("symgate dump {file}")).out, sandbox.read(file));
        assert_eq!(sandbox.verdict(&format!("{file} {file}")), "unchanged");
    }
    sandbox.sh("symgate diff incomplete.yaml incomplete.yaml").says("last row is cut");
}

#[test]
fn a_config_with_every_key_works_and_its_exact_waivers_match() {
    if !cfg!(target_arch = "x86_64") {
        return skip("x86-64");
    }
    let sandbox = format_2();
    sandbox.sh("symgate accept all; test -f x86_64.yaml; symgate check all --locked");
    sandbox.sh("cc -DCHANGED -g -shared -fPIC waived.c -o libwaived.so \
        -Wl,-soname,libwaived.so.1,--version-script=waived.map");
    sandbox.sh("symgate check waived").lacks("waiver-unused");
    let report = sandbox.run("sed -i /reason:/d symgate.yaml; symgate check waived");
    report.exits(1).says("7 breaks");
}

/// Each key that a schema knows at any depth, and each word that it allows as a value.
fn vocabulary(schema: &Value, keys: &mut BTreeSet<String>, words: &mut BTreeSet<String>) {
    for (name, value) in schema.as_object().into_iter().flatten() {
        match (name.as_str(), value) {
            ("properties", Value::Object(properties)) => keys.extend(properties.keys().cloned()),
            ("enum", Value::Array(allowed)) => words.extend(allowed.iter().map(Value::to_string)),
            ("const", allowed) => words.extend([allowed.to_string()]),
            _ => {}
        }
        for inner in value.as_array().into_iter().flatten().chain([value]) {
            vocabulary(inner, keys, words);
        }
    }
}

fn keys_and_words(schema: &str) -> (BTreeSet<String>, BTreeSet<String>) {
    let (mut keys, mut words) = Default::default();
    vocabulary(&serde_json::from_str(schema).unwrap(), &mut keys, &mut words);
    (keys, words)
}

fn keys_of(value: &Value, keys: &mut BTreeSet<String>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        keys.insert(key.clone());
        keys_of(inner, keys);
    }
    for inner in value.as_array().into_iter().flatten() {
        keys_of(inner, keys);
    }
}

const FROZEN_FILES: [(&str, &str); 2] =
    [("baseline", "baseline.yaml incomplete.yaml"), ("config", "symgate.yaml")];

#[test]
fn the_fixtures_of_format_2_use_every_key_of_its_schemas() {
    let sandbox = format_2();
    for (schema, files) in FROZEN_FILES {
        let mut used = BTreeSet::new();
        for file in files.split(' ') {
            for document in serde_yaml::Deserializer::from_str(&sandbox.read(file)) {
                keys_of(&Value::deserialize(document).unwrap(), &mut used);
            }
        }
        let (known, _) = keys_and_words(&sandbox.read(&format!("schemas/{schema}.json")));
        assert!(known.len() > 30);
        // Under `rules`, the name of each rule is a key.
        let rules = sandbox.sh("symgate explain | cut -d ' ' -f 1").out;
        used.extend(rules.lines().map(str::to_owned));
        assert_eq!(Vec::from_iter(known.difference(&used)), [""; 0]);
    }
}

#[test]
fn the_schemas_keep_all_of_format_2_and_a_baseline_gains_nothing() {
    let sandbox = format_2();
    for (schema, _) in FROZEN_FILES {
        let frozen = keys_and_words(&sandbox.read(&format!("schemas/{schema}.json")));
        let current = keys_and_words(&sandbox.sh(&format!("symgate generate schema {schema}")).out);
        assert!(frozen.0.is_subset(&current.0) && frozen.1.is_subset(&current.1), "{schema}");
        // Released versions refuse what they do not know, so it needs a new format.
        if schema == "baseline" {
            assert_eq!(frozen, current);
        }
    }
}

#[test]
fn the_fixtures_of_format_2_follow_the_frozen_and_the_current_schemas() {
    if !have(&["check-jsonschema"]) {
        return;
    }
    let sandbox = format_2();
    sandbox.sh("csplit --quiet --suppress-matched -f part -b %d.yaml baseline.yaml '/^---/' '{*}'");
    for folder in [sandbox.path("schemas"), repository().join("docs/schemas")] {
        let check = format!("check-jsonschema --schemafile {}", folder.display());
        sandbox.sh(&format!("{check}/baseline.json part*.yaml incomplete.yaml waived.yaml"));
        sandbox.sh(&format!("{check}/config.json symgate.yaml"));
    }
}
