//! The key of every kind of change. Add lines here, and never edit one: users' files hold them.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::finding::change::{
    ApiChange, Change, Difference, DifferenceKind, GateFault, Impact, LibraryChange, LoadFault,
    Loosening, LostEvidence, MemberOffset, NodeChange, NodeParents, PlacedMember, Renumbering,
    ScriptFault, Space, SymbolChange, Tampering, TypeChange, TypedParameter, TypedPart, Unlike,
    VersionRise,
};
use crate::finding::{Rule, Side, SymbolName};
use crate::model::{ConstantValue, Kind, NoTypes, Symbol, Version};
use crate::target::calling::{Move, Passing, Place, Register, ScalarRun};

#[test]
fn keys_never_change() {
    for (change, key) in samples().0 {
        assert_eq!(change.key(), key, "{change:?}");
    }
}

#[test]
fn a_change_between_libraries_reads_back_as_itself() {
    for (change, _) in samples().0 {
        if !matches!(change, Change::Script(_) | Change::Load(_) | Change::Gate(_)) {
            let json = serde_json::to_string(&change).unwrap();
            assert_eq!(serde_json::from_str::<Change>(&json).ok(), Some(change), "{json}");
        }
    }
}

#[test]
fn every_kind_of_change_has_a_sample() {
    let mut declared = BTreeSet::new();
    collect_kinds(schemars::schema_for!(Change).as_value(), &mut declared);
    let mut sampled = BTreeSet::new();
    for (change, _) in samples().0 {
        collect_kinds(&serde_json::to_value(change).unwrap(), &mut sampled);
    }
    assert!(declared.contains("member-moved"), "the schema has another shape now");
    assert_eq!(declared.difference(&sampled).collect::<Vec<_>>(), Vec::<&String>::new());
}

/// A value has `"kind": NAME`, and a schema `"kind": {"const": NAME}`.
fn collect_kinds(json: &Value, kinds: &mut BTreeSet<String>) {
    if let Some(kind) = json["kind"].as_str().or(json["kind"]["const"].as_str()) {
        kinds.insert(kind.to_owned());
    }
    let children: Vec<&Value> = match json {
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        _ => Vec::new(),
    };
    for child in children {
        collect_kinds(child, kinds);
    }
}

#[derive(Default)]
struct Samples(Vec<(Change, &'static str)>);

impl Samples {
    fn add(&mut self, key: &'static str, change: impl Into<Change>) {
        self.0.push((change.into(), key));
    }

    fn add_difference(&mut self, key: &'static str, kind: DifferenceKind) {
        self.add(key, TypeChange { differences: vec![difference(kind)] });
    }

    fn add_loosening(&mut self, key: &'static str, loosening: Loosening) {
        self.add(key, GateFault::SettingsLoosened { settings: vec![loosening] });
    }
}

fn samples() -> Samples {
    let mut samples = Samples::default();
    libraries_and_nodes(&mut samples);
    loader(&mut samples);
    symbols(&mut samples);
    lost_evidence(&mut samples);
    headers(&mut samples);
    scripts_and_programs(&mut samples);
    gate(&mut samples);
    records(&mut samples);
    enums_and_functions(&mut samples);
    samples
}

fn loader(all: &mut Samples) {
    use crate::finding::change::LoaderChange::*;
    use crate::model::FloatAbi::{Hard, Soft};
    all.add("float ABI hard -> soft", FloatAbi { old: Hard, new: Soft });
    all.add("ABI [] -> [a, b]", Variant { old: vec![], new: letters(2) });
    all.add("imports a, b", ImportsUndefined { imports: letters(2) });
    all.add(
        "no longer searches a, b",
        SearchPathLost { entries: letters(2), libraries: letters(1) },
    );
    all.add("has a RUNPATH for its RPATH", SearchPathNotInherited { libraries: letters(1) });
    all.add("is no longer a filter for a, b", FilterLost { libraries: letters(2) });
    all.add("is built for musl, and was for glibc", CLibrary { old: "glibc", new: "musl" });
    all.add("is now an executable", BecameProgram);
    all.add("is needed by its path", NeededByPath);
    all.add("is linked with -Bsymbolic", Symbolic);
    all.add("needs an executable stack", ExecutableStack);
    all.add("needs static TLS", StaticTls);
    all.add("is linked with -z nodlopen", Nodlopen);
    all.add("needs x86-64-v3", IsaLevel { level: 3 });
    all.add("needs pages of at most 4096 bytes", PageSize { bytes: 4096 });
    all.add(
        "needs macos 14 (was macos 11)",
        MinimumSystem { old: "macos 11".into(), new: "macos 14".into() },
    );
    all.add("no longer has a variant calling convention", SymbolChange::VariantPcsLost);
    all.add(
        "changed its checksum from 0x00000001 to 0x000000ff",
        SymbolChange::ChecksumChanged { old: 1, new: 255 },
    );
    all.add("is now GPL-only", SymbolChange::LicenceChanged { is_gpl_only: true });
    all.add("is no longer GPL-only", SymbolChange::LicenceChanged { is_gpl_only: false });
    all.add(
        "moved to the namespace USB",
        SymbolChange::NamespaceChanged { new: Some("USB".into()) },
    );
    all.add("left its namespace", SymbolChange::NamespaceChanged { new: None });
}

fn libraries_and_nodes(all: &mut Samples) {
    use {LibraryChange::*, NodeChange::*};
    all.add("was added, with 1 export", LibraryAdded { exports: 1 });
    all.add("was removed, with 2 exports", LibraryRemoved { exports: 2 });
    all.add("is now libt.so.2", SonameChanged { new: "libt.so.2".into() });
    all.add("lacks 2 exports that it has in v1", NodeIncomplete { symbols: 2, tag: "v1".into() });
    all.add("is a dangling link", LinkDangles);
    all.add("left lib/t/p.so", PathLost { path: "lib/t/p.so".into() });
    all.add("has no link", LinkMissing);
    all.add("moved to lib/t", MovedOffSearchPath { old: "lib".into(), new: "lib/t".into() });
    all.add("lost its soname", SonameLost);
    all.add("had no soname before", SonameGained);
    all.add(
        "went from compatibility version 2.0 to 1.0",
        CompatibilityLowered { old: "2.0".into(), new: "1.0".into() },
    );
    all.add("is no longer re-exported", ReexportRemoved);
    all.add("is now linked with -Bsymbolic", BecameSymbolic);
    all.add("is newly needed", DependencyAdded);
    let versions = vec![
        VersionRise { old: Some("A_1".into()), new: "A_2".into() },
        VersionRise { old: None, new: "B_1".into() },
    ];
    all.add("must now provide A_2 (was A_1), B_1", RequirementsRaised { versions });
    all.add("now provides 2 symbols", SymbolsTakenOver { symbols: 2 });
    let exports = vec![Renumbering { name: "f".into(), old: 1, new: 2 }; 2];
    all.add("f: 1 -> 2; f: 1 -> 2", OrdinalsChanged { exports });

    all.add("was added", NodeAdded);
    all.add("was removed; it had no symbols", EmptyNodeRemoved);
    all.add("was removed, with 1 symbol", NodeRemoved { symbols: 1 });
    all.add("is now V2, with 3 symbols", NodeRenamed { new: "V2".into(), symbols: 3 });
    all.add("gave versions to 3 symbols", VersionsIntroduced { symbols: 3 });
    let nodes = letters(9).into_iter().map(Into::into).collect();
    all.add("no longer has a, b, c, d, e, f, g, h and 1 more", VersionsDropped { nodes });
    let parents =
        NodeParents { node: "V3".into(), old: vec!["V1".into(), "V2".into()], new: vec![] };
    all.add("V3: V1 V2 -> none; V3: V1 V2 -> none", ParentsChanged { nodes: vec![parents; 2] });
}

fn symbols(all: &mut Samples) {
    use SymbolChange::*;
    let default = SymbolName::of(&Symbol::new("f", Version::node("V2", Some(true))));
    all.add("was added", SymbolAdded);
    all.add("was added, but V1 has shipped", AddedToReleasedNode { node: "V1".into() });
    all.add("is back as long, and was int", NameReused { old: "int".into(), new: "long".into() });
    all.add("was added with no version", AddedWithoutVersion);
    all.add("was removed", SymbolRemoved);
    all.add("is now only @@V2", Reversioned { new: default.clone() });
    all.add("moved to libd.so.1", MovedToDependency { library: "libd.so.1".into() });
    all.add("is now @@V2", VersionGained { new: default });
    all.add("is no longer in V1", VersionLost { node: "V1".into() });
    all.add(
        "is the new default; f@V1 stays",
        DefaultMoved { kept: SymbolName::of_reference("f", Some("V1")) },
    );
    all.add(
        "is the new default, but V1 has shipped",
        DefaultMovedToReleasedNode { node: "V1".into() },
    );
    all.add("is the default version again", DefaultRestored);
    all.add("is no longer a default version", DefaultRetired);
    all.add("function -> object", KindChanged { old: Kind::Function, new: Kind::Object });
    all.add("ifunc -> notype", KindChanged { old: Kind::Ifunc, new: Kind::Notype });
    all.add("object -> tls", KindChanged { old: Kind::Object, new: Kind::Tls });
    all.add("size 4 -> 8 bytes", SizeChanged { old: 4, new: 8 });
    all.add("became protected", BecameProtected);
    all.add("is no longer protected", NoLongerProtected);
    all.add("became writable", BecameWritable);
    all.add("became read-only", BecameReadOnly);
    all.add("became weak", BecameWeak);
    all.add("is no longer weak", NoLongerWeak);
    all.add("is no longer shared with programs", NoLongerShared);
    all.add("- base a; - base b", BasesLost { bases: letters(2) });
    all.add("is no longer an alias of a", NoLongerAlias { of: "a".into() });
    all.add("replaces the global one", ReplacesGlobalDelete);
    all.add("is now inline", BecameInline);
    all.add("is now forwarded to other.f", Forwarded { target: "other.f".into() });
}

fn headers(all: &mut Samples) {
    use {ApiChange::*, ConstantValue::*, DifferenceKind::*, LostEvidence::*};
    all.add("was added", ConstantAdded { value: Integer(1) });
    all.add("was removed", ConstantRemoved { value: Integer(1) });
    all.add("-1 -> 2.0", ConstantChanged { old: Integer(-1), new: Float(2.0) });
    all.add(r#""a" -> "b\n""#, ConstantChanged { old: Text("a".into()), new: Text("b\n".into()) });
    all.add("was added", DeclarationAdded);
    all.add("was removed", DeclarationRemoved);
    all.add("has no headers in NEW", ApiNotGiven);
    all.add("has no header that compiles in OLD", NoHeaderCompiles { side: Side::Old });
    all.add("has headers that do not compile, with a, b", DeclarationsUnread { names: letters(2) });
    all.add_difference("virtual run is now pure", VirtualBecamePure { name: "run".into() });
    all.add_difference("a: now signed", BitFieldSign { name: "a".into(), is_signed: true });
    all.add_difference("a: now unsigned", BitFieldSign { name: "a".into(), is_signed: false });
    all.add_difference("it is no longer noreturn", NoLongerNoreturn);
    all.add_difference("it is no longer trivial", NoLongerTrivial);
    all.add_difference("its tail padding is no longer reusable", TailNoLongerReusable);
}

fn lost_evidence(all: &mut Samples) {
    use LostEvidence::*;
    all.add(
        "could not be checked for 2 exports: NEW is incomplete, as it is cut",
        NewIncomplete { exports: 2, reason: "it is cut".into() },
    );
    all.add(
        "could not be checked: OLD shows no exports, as it is cut",
        OldEmpty { reason: "it is cut".into() },
    );
    all.add(
        "has no full types in OLD: a fault",
        DebugInfoUnusable { side: Side::Old, fault: "a fault".into() },
    );
    all.add("is defined in the headers, and the debug info only declares it", TypeNotDescribed);
    all.add("matches nothing", GateFault::SettingUnused);
    all.add("has no debug file for this build", GateFault::DebugFilesNotFound);
    all.add("no longer describes 1 of 20 typed exports", SomeTypesLost { lost: 1, typed: 20 });
    all.add("lost the types of 1 of 1 typed export: NEW has files that were built without -g or with -g1", TypesLost { lost: 1, typed: 1, reason: None });
    for (key, reason) in [
        ("lost the types of 1 of 1 typed export: NEW is a listing", NoTypes::Listing),
        (
            "lost the types of 1 of 1 typed export: NEW has a debug file without debug info: build with -g",
            NoTypes::DebugFileWithoutDwarf,
        ),
        (
            "lost the types of 1 of 1 typed export: NEW is libabigail's XML, whose types were not read",
            NoTypes::AbiXml,
        ),
        (
            "lost the types of 1 of 1 typed export: NEW has debug info that cannot be used",
            NoTypes::UnusableDebugInfo,
        ),
        (
            "lost the types of 1 of 1 typed export: NEW is Mach-O, whose debug info symgate does not read",
            NoTypes::MachO,
        ),
        (
            "lost the types of 1 of 1 typed export: NEW is a DLL, whose debug info symgate does not read",
            NoTypes::Dll,
        ),
        (
            "lost the types of 1 of 1 typed export: NEW is a baseline without types",
            NoTypes::Baseline,
        ),
        (
            "lost the types of 1 of 1 typed export: NEW has no debug info: build with -g, or pass --debug DIR",
            NoTypes::NoDebugInfo,
        ),
        (
            "lost the types of 1 of 1 typed export: NEW is stripped, and t.debug was not found: pass --debug DIR",
            NoTypes::DebugFileMissing("t.debug".into()),
        ),
        (
            "lost the types of 1 of 1 typed export: NEW has debug info without types (-g1, or assembly): build with -g",
            NoTypes::DebugInfoWithoutTypes,
        ),
    ] {
        all.add(key, TypesLost { lost: 1, typed: 1, reason: Some(reason) });
    }
}

fn scripts_and_programs(all: &mut Samples) {
    use {LoadFault::*, ScriptFault::*};
    all.add("exports what the script hides", HiddenSymbolsExported);
    all.add("has none of the script's nodes", ScriptNodesMissing);
    all.add("is not exported", NameNotExported);
    all.add("is not in the library", NameNotDefined);
    all.add("is in V2 in the library", InOtherNode { node: Some("V2".into()) });
    all.add("is in no node in the library", InOtherNode { node: None });
    all.add("is exported, but the script does not put it there", ExportNotListed);
    all.add("exports a, b, c, d, e and 1 more", WildcardsInNode { patterns: letters(6) });
    all.add(
        "names V0 as its parent, which is not defined",
        ParentUndefined { parent: "V0".into() },
    );
    all.add("has no parent, although it follows V1", ParentMissing { previous: "V1".into() });
    all.add("has no soname", SonameMissing);
    all.add("has 2 exports with no version", UnversionedExports { exports: 2 });
    all.add("exports 1 symbol of a runtime or a dependency", LeakedSymbols { symbols: 1 });

    all.add(
        "is required of libc, above the ceiling V1",
        AboveCeiling { library: "libc".into(), ceiling: "V1".into() },
    );
    all.add("was not supplied, so it was not checked", LibraryNotSupplied);
    all.add(
        "is needed, and only libt.so.2 was supplied",
        OnlyOtherVersionSupplied { supplied: "libt.so.2".into() },
    );
    all.add(
        "is required by app, and libc does not define it",
        VersionNotDefined { required_by: "app".into(), library: "libc".into() },
    );
    all.add(
        "is of a kind that the listing of libc leaves out",
        VersionNotListed { library: "libc".into() },
    );
    all.add(
        "is needed by app, and no library defines it",
        SymbolNotDefined { required_by: "app".into() },
    );
    all.add(
        "is needed by app, and the listing of a, b, c and 1 more may not show it",
        SymbolNotListed { required_by: "app".into(), listings: letters(4) },
    );
    all.add(
        "is thread-local in only one of app and libc",
        TlsMismatch { required_by: "app".into(), library: "libc".into() },
    );
    all.add(
        "has 8 bytes in libc, and app copies 4",
        CopySizeMismatch {
            required_by: "app".into(),
            library: "libc".into(),
            copied: 4,
            defined: 8,
        },
    );
}

fn gate(all: &mut Samples) {
    use {GateFault::*, Loosening::*, Tampering::*};
    let rule = Rule::SymbolRemoved;
    all.add("is out of date", BaselineStale);
    all.add("has no baseline any more", BaselineRemoved);
    all.add("has breaks that no soname announces", BreaksUnannounced { subjects: Vec::new() });
    all.add("is gone, so nothing guards its target", BaselineVanished);
    all.add("is no longer in the config", LibraryUnlisted);
    all.add("has a waiver for symbol-removed that matches no finding", WaiverUnused { rule });
    all.add(
        "has a waiver for symbol-removed that expired at 2.0",
        WaiverExpired { rule, expires: "2.0".into() },
    );
    let edits = vec![
        SymbolsUnguarded { symbols: letters(6) },
        NodesUnreleased { nodes: letters(6) },
        TypesMadeOpaque { types: letters(6) },
        ReleaseLowered { old: "1.2.0".into() },
        ReleaseRaised { new: "3.0".into() },
        HistoryDropped { key: "removed", items: letters(1) },
        AcceptedBreaksDropped { subjects: letters(6) },
    ];
    all.add(
        "symbols missing, untyped or marked as not shipped: a, b, c, d, e and 1 more; \
         nodes marked as not shipped: a, b, c, d, e and 1 more; \
         types made opaque: a, b, c, d, e and 1 more; \
         the release that it went back from: 1.2.0; \
         a release that `release` did not record: 3.0; \
         dropped from `removed`: a; \
         accepted breaks dropped: a, b, c, d, e and 1 more",
        BaselineEdited { edits },
    );
    all.add_loosening("opaque gains s", ItemAdded { key: "opaque", item: "s".into() });
    all.add_loosening("public loses s", ItemRemoved { key: "public", item: "s".into() });
    all.add_loosening("only-used is switched on", SwitchedOn { key: "only-used" });
    all.add_loosening("arch has another value", ValueChanged { key: "arch" });
    all.add_loosening(
        "headers limits public types to inc",
        HeadersIntroduced { path: "inc".into() },
    );
    all.add_loosening(
        "a waiver is new or changed: symbol-removed for f: unused",
        WaiverAdded { rule, subject: "f".into(), reason: "unused".into() },
    );
    all.add_loosening(
        "the rule symbol-removed goes from deny to warn",
        LevelLowered { rule, old: "deny", new: "warn" },
    );
    all.add_loosening(
        "the suppressions in t.ini changed",
        SuppressionsEdited { path: "t.ini".into() },
    );
    all.add_loosening("it is now read from t.so", InputChanged { path: "t.so".into() });
    all.add_loosening("version-script is no longer checked", VersionScriptDropped);
}

fn records(all: &mut Samples) {
    use DifferenceKind::*;
    let differences =
        vec![difference(Size { old: 4, new: 8 }), difference(Alignment { old: 4, new: 8 })];
    all.add("size 4 -> 8 bytes; alignment 4 -> 8", TypeChange { differences });
    all.add_difference("is now struct t", Renamed { new: "struct t".into() });
    all.add_difference("NEW has no definition of it", DefinitionLost);
    all.add_difference("its definition is no longer public", NoLongerPublic);

    let moved = Move { old: Place::Stack { offset: 0 }, new: Place::Nowhere };
    let register = Place::Register { name: "r0", offset: 0 };
    let to_address = Move { old: register.clone(), new: Place::Address { at: Box::new(register) } };
    for reason in [Unlike::Place(to_address), Unlike::Extension] {
        all.add_difference(
            "return value: int -> long",
            retyped(TypedPart::ReturnValue, Some(reason)),
        );
    }
    all.add_difference(
        "it is passed differently",
        MovesInCall { moved: Some(moved.clone()), is_of_later_argument: false },
    );
    all.add_difference(
        "return value is passed differently",
        ValueMoved { part: TypedPart::ReturnValue, moved: Some(moved) },
    );
    let registers = Passing::Registers(vec![Register::Integer, Register::Float]);
    let unknown = Passing::Unknown(vec![ScalarRun { bit_offset: 0, kind: Register::Float }]);
    all.add_difference(
        "passed in registers (integer, floating-point), now by address",
        PassedDifferently { old: registers, new: Passing::Address },
    );
    all.add_difference(
        "returned on the x87 stack, now by value (floating-point)",
        ReturnedDifferently { old: Passing::X87, new: unknown },
    );

    let byte = MemberOffset { byte: 4, bit: None };
    let member = PlacedMember { name: "x".into(), ty: "int".into(), offset: byte };
    for (key, space) in [
        ("+ x: int at offset 4", None),
        ("+ x: int at offset 4, in reserved space", Some(Space::Reserved)),
        ("+ x: int at offset 4, in padding", Some(Space::Padding)),
        (
            "+ x: int at offset 4, in tail padding that derived classes use",
            Some(Space::ReusedTailPadding),
        ),
    ] {
        all.add_difference(key, MemberAdded { member: member.clone(), space });
    }
    all.add_difference("- x: int at offset 4", MemberRemoved { member });
    let bit = MemberOffset { byte: 0, bit: Some(3) };
    all.add_difference(
        "x: offset 4 -> 0 bit 3",
        MemberMoved { name: "x".into(), old: byte, new: bit },
    );
    let contents = vec![difference(retyped(TypedPart::Member { name: "x".into() }, None))];
    all.add_difference(
        "x is now y; x: int -> long",
        MemberRenamed { old: "x".into(), new: "y".into(), contents },
    );
    all.add_difference(
        "x is now part of y",
        MemberRegrouped { name: "x".into(), into: "y".into(), contents: vec![] },
    );
    all.add_difference("x: width 1 -> 2 bits", BitFieldWidth { name: "x".into(), old: 1, new: 2 });
    all.add_difference(
        "virtual bases: [] -> [a, b]",
        VirtualBases { old: vec![], new: letters(2) },
    );
    all.add_difference("virtual base: int -> long", retyped(TypedPart::VirtualBase, None));
    all.add_difference("type: int -> long", retyped(TypedPart::Variable, None));
    all.add_difference("element type: int -> long", retyped(TypedPart::Element, None));
}

fn enums_and_functions(all: &mut Samples) {
    use DifferenceKind::*;
    all.add_difference("+ A = 1", EnumeratorAdded { name: "A".into(), value: 1 });
    all.add_difference("- A = -1", EnumeratorRemoved { name: "A".into(), value: -1 });
    all.add_difference(
        "A = 1 is now B",
        EnumeratorRenamed { old: "A".into(), new: "B".into(), value: 1 },
    );
    all.add_difference("A: 1 -> 2", EnumeratorValue { name: "A".into(), old: 1, new: 2 });
    all.add_difference("end marker N: 1 -> 2", EndMarkerMoved { name: "N".into(), old: 1, new: 2 });

    let named = TypedParameter { name: Some("a".into()), ty: "int".into() };
    let unnamed = TypedParameter { name: None, ty: "long".into() };
    all.add_difference(
        "parameter 2 added: a: int",
        ParameterAdded { number: 2, parameter: named.clone() },
    );
    all.add_difference(
        "parameter 2 removed: long",
        ParameterRemoved { number: 2, parameter: unnamed.clone() },
    );
    all.add_difference(
        "parameter 1: a: int -> long",
        ParameterReplaced { number: 1, old: named, new: unnamed },
    );
    all.add_difference(
        "parameter 1 (a): int -> long",
        retyped(TypedPart::Parameter { number: 1, name: Some("a".into()) }, None),
    );
    let passing = Unlike::Passing { old: Passing::Registers(vec![]), new: Passing::Stack };
    all.add_difference(
        "parameter 1: int -> long (passed in no register, now on the stack)",
        retyped(TypedPart::Parameter { number: 1, name: None }, Some(passing)),
    );
    all.add_difference(
        "return value: int -> long (symgate does not know that this machine passes them alike)",
        retyped(TypedPart::ReturnValue, Some(Unlike::UnknownConvention)),
    );
    all.add_difference("it became variadic", BecameVariadic);
    all.add_difference("it is no longer variadic", NoLongerVariadic);
    all.add_difference(
        "calling convention: default -> win64",
        CallingConvention { old: None, new: Some("win64".into()) },
    );

    all.add_difference("+ f in slot 2", VirtualAdded { name: "f".into(), slot: 2 });
    all.add_difference("- f in slot 2", VirtualRemoved { name: "f".into(), slot: 2 });
    all.add_difference("f: slot 2 -> 3", VirtualMoved { name: "f".into(), old: 2, new: 3 });
    all.add_difference(
        "f in slot 2 is now g",
        VirtualRenamed { old: "f".into(), new: "g".into(), slot: 2 },
    );
    let differences = vec![difference(BecameVariadic); 2];
    all.add_difference(
        "f: it became variadic, it became variadic",
        VirtualSignature { name: "f".into(), differences },
    );
    all.add_difference("+ a virtual destructor", VirtualDestructorAdded);
    all.add_difference("- the virtual destructor", VirtualDestructorRemoved);
}

fn difference(kind: DifferenceKind) -> Difference {
    Difference::new(Impact::Break, kind)
}

fn retyped(part: TypedPart, because: Option<Unlike>) -> DifferenceKind {
    DifferenceKind::Retyped { part, old: "int".into(), new: "long".into(), because }
}

/// `a`, `b`, … for lists that a key cuts short.
fn letters(count: usize) -> Vec<String> {
    ('a'..='z').take(count).map(String::from).collect()
}
