//! A change in words: a sentence that starts with its subject, and lines of detail.

use std::sync::Arc;

use super::{demangled, loader, types};
use crate::finding::Rule;
use crate::finding::change::{
    ApiChange, Change, GateFault, LibraryChange, LoadFault, LoaderChange, Loosening, LostEvidence,
    NodeChange, NodeParents, Renumbering, ScriptFault, SymbolChange, Tampering, VersionRise,
};
use crate::model::NoTypes;
use crate::text::{join, list_truncated, pluralize};

/// The rest of a sentence that starts with the subject.
pub fn predicate(rule: Rule, change: &Change) -> String {
    match change {
        Change::Library(change) => library(change),
        Change::Loader(change) => loader::predicate(change),
        Change::Node(change) => node(change),
        Change::Symbol(change) => symbol(change),
        Change::Type(_) => types::predicate(rule).to_owned(),
        Change::Api(change) => api(change),
        Change::Evidence(change) => lost_evidence(change),
        Change::Script(fault) => script(fault),
        Change::Load(fault) => load(fault),
        Change::Gate(fault) => gate(fault),
    }
}

/// Exactly what changed, where the sentence leaves that open.
pub fn details(change: &Change) -> Vec<String> {
    match change {
        Change::Type(change) => change.differences.iter().map(types::difference).collect(),
        Change::Library(LibraryChange::OrdinalsChanged { exports }) => {
            exports.iter().map(renumbering).collect()
        }
        Change::Loader(LoaderChange::ImportsUndefined { imports }) => {
            imports.iter().map(|name| demangled(name)).collect()
        }
        Change::Node(NodeChange::ParentsChanged { nodes }) => {
            nodes.iter().map(node_parents).collect()
        }
        Change::Symbol(SymbolChange::KindChanged { old, new }) => {
            vec![format!("{} -> {}", old.name(), new.name())]
        }
        Change::Symbol(SymbolChange::SizeChanged { old, new }) => {
            vec![format!("size {old} -> {new} bytes")]
        }
        Change::Symbol(SymbolChange::BasesLost { bases }) => {
            bases.iter().map(|base| format!("- {base}")).collect()
        }
        Change::Api(ApiChange::ConstantChanged { old, new }) => {
            vec![format!("{} -> {}", old.spelled(), new.spelled())]
        }
        Change::Gate(GateFault::BaselineEdited { edits }) => edits.iter().map(tampering).collect(),
        Change::Gate(GateFault::SettingsLoosened { settings }) => {
            settings.iter().map(loosening).collect()
        }
        _ => Vec::new(),
    }
}

fn library(change: &LibraryChange) -> String {
    match change {
        LibraryChange::LibraryAdded { exports } => {
            format!("was added, with {}", pluralize(*exports, "export"))
        }
        LibraryChange::LibraryRemoved { exports } => {
            format!("was removed, with {}", pluralize(*exports, "export"))
        }
        LibraryChange::SonameChanged { new } => format!("is now {new}"),
        LibraryChange::LinkDangles => "is a link that leads nowhere".to_owned(),
        LibraryChange::PathLost { path } => format!("is no longer at {path}"),
        LibraryChange::LinkMissing => "is no longer the name of a file or a link".to_owned(),
        LibraryChange::MovedOffSearchPath { old, new } if old == new => {
            format!("is in {new}, where the loader no longer looks")
        }
        LibraryChange::MovedOffSearchPath { old, new } => {
            format!("moved from {old} to {new}, where the loader does not look")
        }
        LibraryChange::SonameLost => "lost its soname".to_owned(),
        LibraryChange::SonameGained => "had no soname before".to_owned(),
        LibraryChange::CompatibilityLowered { old, new } => {
            format!("went from compatibility version {old} to {new}")
        }
        LibraryChange::ReexportRemoved => "is no longer re-exported".to_owned(),
        LibraryChange::BecameSymbolic => "is now linked with -Bsymbolic".to_owned(),
        LibraryChange::DependencyAdded => "is newly needed".to_owned(),
        LibraryChange::RequirementsRaised { versions } => {
            format!("must now provide {}", join(versions, version_rise, ", "))
        }
        LibraryChange::SymbolsTakenOver { symbols } => {
            format!("now provides {}", pluralize(*symbols, "symbol"))
        }
        LibraryChange::OrdinalsChanged { exports } => {
            format!("renumbered {}", pluralize(exports.len(), "export"))
        }
    }
}

fn node(change: &NodeChange) -> String {
    match change {
        NodeChange::NodeIncomplete { symbols, tag } => {
            format!("lacks {} that it has in {tag}", pluralize(*symbols, "export"))
        }
        NodeChange::NodeAdded => "was added".to_owned(),
        NodeChange::EmptyNodeRemoved => "was removed; it had no symbols".to_owned(),
        NodeChange::NodeRemoved { symbols } => {
            format!("was removed, with {}", pluralize(*symbols, "symbol"))
        }
        NodeChange::NodeRenamed { new, symbols } => {
            format!("is now {new}, with {}", pluralize(*symbols, "symbol"))
        }
        NodeChange::VersionsIntroduced { symbols } => {
            format!("gave versions to {}", pluralize(*symbols, "symbol"))
        }
        NodeChange::VersionsDropped { nodes } => {
            format!("no longer has {}", list_truncated(nodes, 8))
        }
        NodeChange::ParentsChanged { nodes } => {
            format!("has other parents for {}", pluralize(nodes.len(), "node"))
        }
    }
}

fn symbol(change: &SymbolChange) -> String {
    match change {
        SymbolChange::SymbolAdded => "was added".to_owned(),
        SymbolChange::AddedToReleasedNode { node } => format!("was added, but {node} has shipped"),
        SymbolChange::NameReused { old, new } => format!("is back as {new}, and was {old}"),
        SymbolChange::AddedWithoutVersion => "was added with no version".to_owned(),
        SymbolChange::SymbolRemoved => "was removed".to_owned(),
        SymbolChange::Reversioned { new } => format!("is now only {}", new.version_suffix()),
        SymbolChange::MovedToDependency { library } => format!("moved to {library}"),
        SymbolChange::VersionGained { new } => format!("is now {}", new.version_suffix()),
        SymbolChange::VersionLost { node } => format!("is no longer in {node}"),
        SymbolChange::DefaultMoved { kept } => {
            format!("is the new default; {} stays", kept.spelled())
        }
        SymbolChange::DefaultMovedToReleasedNode { node } => {
            format!("is the new default, but {node} has shipped")
        }
        SymbolChange::DefaultRestored => "is the default version again".to_owned(),
        SymbolChange::DefaultRetired => "is no longer a default version".to_owned(),
        SymbolChange::KindChanged { .. } => "changed kind".to_owned(),
        SymbolChange::SizeChanged { old, new } if new > old => "grew".to_owned(),
        SymbolChange::SizeChanged { .. } => "shrank".to_owned(),
        SymbolChange::BecameProtected => "became protected".to_owned(),
        SymbolChange::NoLongerProtected => "is no longer protected".to_owned(),
        SymbolChange::BecameWritable => "became writable".to_owned(),
        SymbolChange::BecameReadOnly => "became read-only".to_owned(),
        SymbolChange::VariantPcsLost => {
            "no longer keeps vector registers for its callers".to_owned()
        }
        SymbolChange::ChecksumChanged { old, new } => {
            format!("changed its checksum from {old:#010x} to {new:#010x}")
        }
        SymbolChange::LicenceChanged { is_gpl_only: true } => "is now GPL-only".to_owned(),
        SymbolChange::LicenceChanged { .. } => "is no longer GPL-only".to_owned(),
        SymbolChange::NamespaceChanged { new: Some(new) } => {
            format!("moved to the namespace {new}")
        }
        SymbolChange::NamespaceChanged { new: None } => "left its namespace".to_owned(),
        SymbolChange::BecameWeak => "became weak".to_owned(),
        SymbolChange::NoLongerWeak => "is no longer weak".to_owned(),
        SymbolChange::NoLongerShared => "is no longer shared with programs".to_owned(),
        SymbolChange::BasesLost { bases } => {
            format!("lost {}", pluralize(bases.len(), "public base"))
        }
        SymbolChange::NoLongerAlias { of } => format!("is no longer the same variable as {of}"),
        SymbolChange::ReplacesGlobalDelete => {
            "now frees what built programs allocate with the global operator new".to_owned()
        }
        SymbolChange::BecameInline => "is now inline".to_owned(),
        SymbolChange::Forwarded { target } => format!("is now forwarded to {target}"),
    }
}

fn api(change: &ApiChange) -> String {
    match change {
        ApiChange::ConstantAdded { value } => format!("was added, as {}", value.spelled()),
        ApiChange::ConstantRemoved { value } => format!("was removed; it was {}", value.spelled()),
        ApiChange::ConstantChanged { .. } => "changed value".to_owned(),
        ApiChange::DeclarationAdded => "was added to the headers".to_owned(),
        ApiChange::DeclarationRemoved => "is no longer defined in the headers".to_owned(),
    }
}

fn lost_evidence(change: &LostEvidence) -> String {
    match change {
        LostEvidence::NewIncomplete { exports, reason } => format!(
            "could not be checked for {}: NEW is incomplete, as {reason}",
            pluralize(*exports, "export")
        ),
        LostEvidence::OldEmpty { reason } => {
            format!("could not be checked: OLD shows no exports, as {reason}")
        }
        LostEvidence::DebugInfoUnusable { side, fault } => {
            format!("has no full types in {}: {fault}", side.name())
        }
        LostEvidence::ApiNotGiven => {
            "was read with its headers in OLD, and without them in NEW".to_owned()
        }
        LostEvidence::NoHeaderCompiles { side } => {
            format!("has no header that compiles in {}", side.name())
        }
        LostEvidence::DeclarationsUnread { names } => format!(
            "could not be checked for {}, since a header no longer compiles: {}",
            pluralize(names.len(), "declaration"),
            list_truncated(names, 5)
        ),
        LostEvidence::TypeNotDescribed => {
            "is defined in the headers, and the debug info only declares it".to_owned()
        }
        LostEvidence::SomeTypesLost { lost, typed } => {
            format!("no longer describes {lost} of {}", pluralize(*typed, "typed export"))
        }
        LostEvidence::TypesLost { lost, typed, reason } => {
            let cause = match reason {
                Some(reason) => no_types(reason),
                None => "has files that were built without -g or with -g1".to_owned(),
            };
            format!(
                "lost the types of {lost} of {}: NEW {cause}",
                pluralize(*typed, "typed export")
            )
        }
    }
}

fn script(fault: &ScriptFault) -> String {
    match fault {
        ScriptFault::HiddenSymbolsExported => "exports what the script hides".to_owned(),
        ScriptFault::ScriptNodesMissing => "has none of the script's nodes".to_owned(),
        ScriptFault::NameNotExported => "is not exported".to_owned(),
        ScriptFault::NameNotDefined => "is not in the library".to_owned(),
        ScriptFault::InOtherNode { node } => {
            format!("is in {} in the library", node.as_deref().unwrap_or("no node"))
        }
        ScriptFault::ExportNotListed => {
            "is exported, but the script does not put it there".to_owned()
        }
        ScriptFault::WildcardsInNode { patterns } => {
            format!("exports {}", list_truncated(patterns, 5))
        }
        ScriptFault::ParentUndefined { parent } => {
            format!("names {parent} as its parent, which is not defined")
        }
        ScriptFault::ParentMissing { previous } => {
            format!("has no parent, although it follows {previous}")
        }
        ScriptFault::SonameMissing => "has no soname".to_owned(),
        ScriptFault::UnversionedExports { exports } => {
            format!("has {} with no version", pluralize(*exports, "export"))
        }
        ScriptFault::LeakedSymbols { symbols } => {
            format!("exports {} of a runtime or a dependency", pluralize(*symbols, "symbol"))
        }
    }
}

fn load(fault: &LoadFault) -> String {
    match fault {
        LoadFault::AboveCeiling { library, ceiling } => {
            format!("is required of {library}, above the ceiling {ceiling}")
        }
        LoadFault::LibraryNotSupplied => "was not supplied, so it was not checked".to_owned(),
        LoadFault::OnlyOtherVersionSupplied { supplied } => {
            format!("is needed, and only {supplied} was supplied")
        }
        LoadFault::VersionNotDefined { required_by, library } => {
            format!("is required by {required_by}, and {library} does not define it")
        }
        LoadFault::VersionNotListed { library } => {
            format!("is of a kind that the listing of {library} leaves out")
        }
        LoadFault::SymbolNotDefined { required_by } => {
            format!("is needed by {required_by}, and no library defines it")
        }
        LoadFault::SymbolNotListed { required_by, listings } => format!(
            "is needed by {required_by}, and the listing of {} may not show it",
            list_truncated(listings, 3)
        ),
        LoadFault::TlsMismatch { required_by, library } => {
            format!("is thread-local in only one of {required_by} and {library}")
        }
        LoadFault::CopySizeMismatch { required_by, library, copied, defined } => {
            format!("has {defined} bytes in {library}, and {required_by} copies {copied}")
        }
    }
}

fn gate(fault: &GateFault) -> String {
    match fault {
        GateFault::BaselineStale => "is out of date".to_owned(),
        GateFault::BaselineRemoved => "has no baseline any more".to_owned(),
        GateFault::BreaksUnannounced { subjects } => format!(
            "has a soname that has shipped, and no reason for the breaks to {}",
            list_truncated(subjects, 5)
        ),
        GateFault::BaselineVanished => "is gone, so nothing guards its target".to_owned(),
        GateFault::LibraryUnlisted => "is no longer in the config".to_owned(),
        GateFault::BaselineEdited { .. } => "has a baseline that was edited".to_owned(),
        GateFault::SettingsLoosened { .. } => "is judged less strictly than at the base".to_owned(),
        GateFault::SettingUnused => "matches nothing".to_owned(),
        GateFault::DebugFilesNotFound => "has no debug file for this build".to_owned(),
        GateFault::WaiverUnused { rule } => {
            format!("has a waiver for {} that matches no finding", rule.name())
        }
        GateFault::WaiverExpired { rule, expires } => {
            format!("has a waiver for {} that expired at {expires}", rule.name())
        }
    }
}

fn tampering(edit: &Tampering) -> String {
    match edit {
        Tampering::SymbolsUnguarded { symbols } => format!(
            "symbols missing, untyped or marked as not shipped: {}",
            list_truncated(symbols, 5)
        ),
        Tampering::NodesUnreleased { nodes } => {
            format!("nodes marked as not shipped: {}", list_truncated(nodes, 5))
        }
        Tampering::TypesMadeOpaque { types } => {
            format!("types made opaque: {}", list_truncated(types, 5))
        }
        Tampering::ReleaseLowered { old } => format!("the release that it went back from: {old}"),
        Tampering::ReleaseRaised { new } => {
            format!("a release that `release` did not record: {new}")
        }
        Tampering::HistoryDropped { key, items } => {
            format!("dropped from `{key}`: {}", list_truncated(items, 5))
        }
        Tampering::AcceptedBreaksDropped { subjects } => {
            format!("accepted breaks dropped: {}", list_truncated(subjects, 5))
        }
    }
}

fn loosening(loosening: &Loosening) -> String {
    match loosening {
        Loosening::ItemAdded { key, item } => format!("{key} gains {item}"),
        Loosening::ItemRemoved { key, item } => format!("{key} loses {item}"),
        Loosening::SwitchedOn { key } => format!("{key} is switched on"),
        Loosening::ValueChanged { key } => format!("{key} has another value"),
        Loosening::HeadersIntroduced { path } => format!("headers limits public types to {path}"),
        Loosening::WaiverAdded { rule, subject, reason } => {
            format!("a waiver is new or changed: {} for {subject}: {reason}", rule.name())
        }
        Loosening::LevelLowered { rule, old, new } => {
            format!("the rule {} goes from {old} to {new}", rule.name())
        }
        Loosening::SuppressionsEdited { path } => format!("the suppressions in {path} changed"),
        Loosening::InputChanged { path } => format!("it is now read from {path}"),
        Loosening::VersionScriptDropped => "version-script is no longer checked".to_owned(),
    }
}

fn version_rise(VersionRise { old, new }: &VersionRise) -> String {
    match old {
        Some(old) => format!("{new} (was {old})"),
        None => new.clone(),
    }
}

fn renumbering(Renumbering { name, old, new }: &Renumbering) -> String {
    format!("{name}: {old} -> {new}")
}

fn node_parents(NodeParents { node, old, new }: &NodeParents) -> String {
    format!("{node}: {} -> {}", parents(old), parents(new))
}

fn parents(nodes: &[Arc<str>]) -> String {
    if nodes.is_empty() { "none".to_owned() } else { nodes.join(" ") }
}

/// Continues a sentence that starts with the input's name.
pub fn no_types(reason: &NoTypes) -> String {
    match reason {
        NoTypes::Listing => "is a listing".to_owned(),
        NoTypes::AbiXml => "is libabigail's XML without types".to_owned(),
        NoTypes::MachO => "is Mach-O, whose debug info symgate does not read".to_owned(),
        NoTypes::Dll => "is a DLL, whose debug info symgate does not read".to_owned(),
        NoTypes::Baseline => "is a baseline without types".to_owned(),
        NoTypes::NoDebugInfo => "has no debug info: build with -g, or pass --debug DIR".to_owned(),
        NoTypes::DebugFileMissing(name) => {
            format!("is stripped, and {name} was not found: pass --debug DIR")
        }
        NoTypes::DebugFileWithoutDwarf => {
            "has a debug file without debug info: build with -g".to_owned()
        }
        NoTypes::UnusableDebugInfo => "has debug info that cannot be used".to_owned(),
        NoTypes::DebugInfoWithoutTypes => {
            "has debug info without types (-g1, or assembly): build with -g".to_owned()
        }
    }
}
