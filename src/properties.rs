//! Properties that hold for any library, tried on seeded random ones.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::baseline;
use crate::compare::compare_alone as compare;
use crate::finding::{Comparison, Rule};
use crate::input::read_any;
use crate::model::{
    Abi, Binding, Body, Definition, Enum, Enumerator, Kind, Library, Member, Record, Symbol, Type,
    Version, Visibility,
};
use crate::names::name_from_bytes;
use crate::read::{Context, Detail};

fn name() -> impl Strategy<Value = String> {
    let awkward = [
        "no", "1.10", "null", "~", "'q'", "\"q\"", "a: b", "# c", "a@b", "a@@", "a@Base", "0x1f",
        "<<", "- a", "é\u{85}",
    ];
    prop_oneof![
        prop::sample::select(awkward.to_vec()).prop_map(|name| name.as_bytes().to_vec()),
        prop::collection::vec(1..=255u8, 1..12),
        "[a-c]{1,2}".prop_map(String::into_bytes),
        Just(vec![b'x'; 4_000]),
    ]
    .prop_map(|bytes| name_from_bytes(&bytes))
}

fn symbol() -> impl Strategy<Value = Symbol> {
    let node = prop::sample::select(vec!["V_1", "1.10", "true"]);
    let version = prop::option::of((node, any::<bool>())).prop_map(|node| {
        node.map_or(Version::Unversioned, |(name, default)| Version::node(name, Some(default)))
    });
    (name(), version, prop::option::of(0..9u64)).prop_map(|(name, version, size)| Symbol {
        kind: Some(if size.is_some() { Kind::Object } else { Kind::Function }),
        size,
        writable: size.map(|size| size > 2),
        binding: Some(Binding::Global),
        visibility: Some(Visibility::Default),
        ..Symbol::new(name, version)
    })
}

fn library() -> impl Strategy<Value = Library> {
    (prop::collection::vec(symbol(), 0..8), name(), any::<i128>())
        .prop_map(|(symbols, name, value)| library_of(symbols, name, value))
}

/// Each symbol points to a struct whose one member is an enum. All three have the same `name`.
fn library_of(symbols: Vec<Symbol>, name: String, value: i128) -> Library {
    let mut abi = Abi { symbols, ..Abi::default() };
    let enumerators = vec![Enumerator { name: name.clone(), value }];
    let body = Body::Enum(Enum { size: 16, enumerators, ..Enum::default() });
    let ty = define(&mut abi, format!("enum {name}"), body);
    let members = vec![Member::new(name.clone(), 0, ty)];
    let ty =
        define(&mut abi, name, Body::Record(Record { size: 16, members, ..Record::default() }));
    abi.sort_and_merge();
    for symbol in &mut abi.symbols {
        symbol.repeats = 0;
        symbol.ty = Some(Type::pointer_to(ty.clone()));
    }
    Library::from(abi)
}

fn define(abi: &mut Abi, name: String, body: Body) -> Type {
    Type::Named(abi.types.push(Definition { body, ..Definition::opaque(name) }))
}

/// Rows of `nm -D` with different names, in any order.
fn nm_rows() -> impl Strategy<Value = Vec<String>> {
    let row = "0000000000001000 [TDW] [a-e]{2}_f(@V_[12])?\n";
    let numbered = prop::collection::btree_set(row, 1..12).prop_map(|rows| {
        let rows = rows.into_iter().enumerate();
        rows.map(|(index, row)| row.replace("_f", &format!("_{index}"))).collect::<Vec<_>>()
    });
    numbered.prop_shuffle()
}

fn baseline_of_rows(rows: &[String]) -> String {
    let text = rows.concat() + "                 U free@GLIBC_2.2.5\n";
    let context = Context::bare("in", Detail::Symbols);
    baseline::write(&read_any(text.as_bytes(), None, &context, &Default::default(), None).unwrap())
}

/// Types are known by their index, which reading a baseline does not keep.
fn untyped_symbols(library: &Library) -> Vec<Symbol> {
    library.abi.symbols.iter().map(|symbol| Symbol { ty: None, ..symbol.clone() }).collect()
}

fn subjects(comparison: &Comparison, rule: Rule) -> Vec<&str> {
    let of_rule = comparison.findings.iter().filter(|finding| finding.rule == rule);
    of_rule.map(|finding| finding.subject.key()).collect()
}

fn repeatable() -> ProptestConfig {
    let config = ProptestConfig::with_cases(300);
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..config }
}

proptest! {
    #![proptest_config(repeatable())]

    #[test]
    fn a_baseline_survives_writing_and_reading(library in library()) {
        let text = baseline::write([&library]);
        let read = baseline::read(&text).unwrap().remove(0);
        prop_assert_eq!(untyped_symbols(&read), untyped_symbols(&library));
        prop_assert_eq!(baseline::write([&read]), text);
        prop_assert!(compare(&library, &read).findings.is_empty());
    }

    #[test]
    fn another_yaml_reader_sees_the_same_names(library in library()) {
        let text = baseline::write([&library]);
        let document: serde_yaml::Value = serde_yaml::from_str(&text).unwrap();
        let entries = document["symbols"].as_mapping().unwrap();
        prop_assert_eq!(entries.len(), library.abi.symbols.len());
        for symbol in &library.abi.symbols {
            let mut keys = entries.keys().map(|key| key.as_str().unwrap());
            prop_assert!(keys.any(|key| key.starts_with(&symbol.spelled())));
        }
    }

    #[test]
    fn what_is_added_one_way_is_removed_the_other(mut old in library(), mut new in library()) {
        for library in [&mut old, &mut new] {
            library.abi.symbols.retain(|symbol| symbol.node().is_none());
            library.abi.nodes.clear();
        }
        let forth = compare(&old, &new);
        let back = compare(&new, &old);
        prop_assert_eq!(subjects(&forth, Rule::SymbolAdded), subjects(&back, Rule::SymbolRemoved));
    }

    #[test]
    fn the_order_of_rows_does_not_matter(rows in nm_rows()) {
        let mut sorted = rows.clone();
        sorted.sort();
        prop_assert_eq!(baseline_of_rows(&rows), baseline_of_rows(&sorted));
    }
}
