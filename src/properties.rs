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
    (prop::collection::vec(symbol(), 0..8), name(), any::<i128>()).prop_map(
        |(symbols, name, value)| {
            let mut library = Library::from(Abi { symbols, ..Abi::default() });
            let mut define = |name: String, body| {
                Type::Named(library.abi.types.push(Definition { body, ..Definition::opaque(name) }))
            };
            let enumerators = vec![Enumerator { name: name.clone(), value }];
            let ty = define(format!("enum {name}"), Body::Enum(Enum { size: 16, enumerators }));
            let members = vec![Member { name: name.clone(), bit_offset: 0, width: None, ty }];
            let ty = define(name, Body::Record(Record { size: 16, members, ..Record::default() }));
            library.abi.sort_and_merge();
            library.abi.symbols.iter_mut().for_each(|symbol| {
                (symbol.repeats, symbol.ty) = (0, Some(Type::pointer_to(ty.clone())))
            });
            library
        },
    )
}

fn subjects(comparison: &Comparison, rule: Rule) -> Vec<&str> {
    comparison
        .findings
        .iter()
        .filter(|finding| finding.rule == rule)
        .map(|finding| finding.subject.key())
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(300) })]

    #[test]
    fn a_baseline_survives_writing_and_reading(library in library()) {
        let text = baseline::write([&library]);
        let read = baseline::read(&text).unwrap().remove(0);
        let untyped = |library: &Library| library.abi.symbols.iter().map(|s| Symbol { ty: None, ..s.clone() }).collect::<Vec<_>>();
        prop_assert_eq!(untyped(&read), untyped(&library));
        prop_assert_eq!(baseline::write([&read]), text);
        prop_assert!(compare(&library, &read).findings.is_empty());
    }

    #[test]
    fn another_yaml_reader_sees_the_same_names(library in library()) {
        let document: serde_yaml::Value = serde_yaml::from_str(&baseline::write([&library])).unwrap();
        let keys: Vec<_> = document["symbols"].as_mapping().unwrap().keys().map(|key| key.as_str().unwrap()).collect();
        prop_assert_eq!(keys.len(), library.abi.symbols.len());
        prop_assert!(library.abi.symbols.iter().all(|symbol| keys.iter().any(|key| key.starts_with(&symbol.spelled()))));
    }

    #[test]
    fn what_is_added_one_way_is_removed_the_other(mut a in library(), mut b in library()) {
        for library in [&mut a, &mut b] {
            library.abi.symbols.retain(|symbol| symbol.node().is_none());
            library.abi.nodes.clear();
        }
        let (forth, back) = (compare(&a, &b), compare(&b, &a));
        prop_assert_eq!(subjects(&forth, Rule::SymbolAdded), subjects(&back, Rule::SymbolRemoved));
    }

    #[test]
    fn the_order_of_rows_does_not_matter(
        rows in prop::collection::btree_set("0000000000001000 [TDW] [a-e]{2}_f(@V_[12])?\n", 1..12)
            .prop_map(|rows| rows.into_iter().enumerate().map(|(n, row)| row.replace("_f", &format!("_{n}"))).collect::<Vec<_>>())
            .prop_shuffle(),
    ) {
        let read = |rows: &[String]| {
            let text = rows.concat() + "                 U free@GLIBC_2.2.5\n";
            baseline::write(&read_any(text.as_bytes(), None, &Context::bare("in", Detail::Symbols), &Default::default()).unwrap())
        };
        let mut sorted = rows.clone();
        sorted.sort();
        prop_assert_eq!(read(&rows), read(&sorted));
    }
}
