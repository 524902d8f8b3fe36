//! The table of rules, which feeds reports, `explain`, the docs and SARIF. Names are stable.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, Result};
use crate::text::{nearest, printable};

/// From the least to the most severe.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Compatible,
    Warning,
    Violation,
    Breaking,
}

/// Whether a rule's subject is new, gone, or there on both sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Added,
    Removed,
    Changed,
}

pub struct Description {
    pub name: &'static str,
    pub level: Level,
    pub direction: Direction,
    pub summary: &'static str,
    /// What happens at run time.
    pub effect: &'static str,
    pub repair: &'static str,
}

/// A row is: variant, name, level, direction, summary, effect at run time, and repair. Reports
/// list the rules of one level in this order.
macro_rules! rules {
    ($(
        $rule:ident $name:literal $level:ident $direction:ident
        $summary:literal $effect:literal $repair:literal;
    )+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule { $($rule),+ }

        impl Rule {
            pub const ALL: &[Rule] = &[$(Rule::$rule),+];
        }

        static DESCRIPTIONS: &[Description] = &[$(Description {
            name: $name,
            level: Level::$level,
            direction: Direction::$direction,
            summary: $summary,
            effect: $effect,
            repair: $repair,
        }),+];
    };
}

rules! {
    LibraryRemoved "library-removed" Breaking Removed
        "A library is gone"
        "Programs that need it do not start: \"cannot open shared object file\"."
        "Keep shipping it, if only as a stub that needs the library which now has its symbols.";
    SonameChanged "soname-changed" Breaking Changed
        "The soname changed"
        "Programs ask for the old name and do not start: \"cannot open shared object file\"."
        "If the break is meant, this is the right way to announce it: run `symgate accept`. \
         Otherwise restore the soname.";
    LibraryOutOfReach "library-out-of-reach" Breaking Changed
        "A library is still shipped, but the loader does not find it"
        "Programs that need it do not start: \"cannot open shared object file\"."
        "Ship a link that is called by the soname and leads to the file, in the folder where the \
         library was.";
    CompatibilityLowered "compatibility-lowered" Breaking Changed
        "A dylib's compatibility version went down"
        "dyld refuses the library for programs that were linked against the higher version."
        "Pass the old value or a higher one to -compatibility_version.";
    ReexportRemoved "reexport-removed" Breaking Removed
        "A dylib no longer re-exports another"
        "Programs look for the other library's symbols in this one, and do not find them."
        "Link with -reexport_library again.";
    MachineAbiChanged "machine-abi-changed" Breaking Changed
        "The library is built for another ABI of its machine, or another C library"
        "The loader passes over the file or fails on it, and programs do not start."
        "Build it with the same toolchain, and the same -mfloat-abi or -mabi, as before.";
    BecameExecutable "became-executable" Breaking Changed
        "The library is linked as an executable"
        "Programs do not start: \"cannot dynamically load position-independent executable\"."
        "Link with -shared, and without -pie.";
    ImportUnresolved "import-unresolved" Breaking Changed
        "The library imports a symbol that nothing defines"
        "Programs die with \"undefined symbol\", at start or at the first call."
        "Link the library or the source file that defines it, and add -Wl,--no-undefined so that \
         the linker tells. If every program is meant to define it, run `symgate accept`.";
    DependencyOutOfReach "dependency-out-of-reach" Breaking Changed
        "The library no longer searches the folder of one that it needs"
        "Programs do not start: \"cannot open shared object file\"."
        "Link with the same -Wl,-rpath as before. For an RPATH, add -Wl,--disable-new-dtags.";
    IfuncUnsupported "ifunc-unsupported" Breaking Changed
        "A function of a library for musl became indirect"
        "musl does not bind to it, and programs do not start: \"symbol not found\"."
        "Export a plain function, which calls through a pointer.";
    UnnamedExportRenumbered "unnamed-export-renumbered" Breaking Changed
        "A DLL's exports without a name changed ordinals"
        "Programs import them by their old numbers, and get other functions."
        "Restore their ordinals in the .def file.";
    VersionsDropped "versions-dropped" Breaking Removed
        "The library lost all its symbol versions"
        "Every program starts with the warning \"no version information available\"; if the \
         library imports nothing versioned either, the loader aborts."
        "Link with -Wl,--version-script again.";
    NodeRemoved "node-removed" Breaking Removed
        "A version node was removed"
        "Programs that use any symbol of the node do not start: \"version not found\"."
        "Restore the node and its symbols in the version script.";
    NodeRenamed "node-renamed" Breaking Changed
        "A version node was renamed"
        "Programs that use any symbol of the node do not start: \"version not found\"."
        "Give the node its old name. A node that has shipped keeps its name for good.";
    SymbolRemoved "symbol-removed" Breaking Removed
        "An export was removed"
        "Programs that use it die with \"undefined symbol\", at start or at the first call."
        "Keep exporting it, if only as a wrapper or an alias; or change the soname.";
    SymbolReversioned "symbol-reversioned" Breaking Changed
        "An export left its version for another"
        "Programs ask for the old version and die with \"undefined symbol\". A node inherits \
         nothing from its parents."
        "Keep the old version beside the new one with .symver.";
    KindChanged "kind-changed" Breaking Changed
        "An export changed between function, object and thread-local"
        "The loader does not check kinds: programs jump into data or misread an address, and crash."
        "Keep the old kind under the old name, and give the new thing a new name or version.";
    ObjectSizeChanged "object-size-changed" Breaking Changed
        "An exported object changed size"
        "A program holds its own copy at the old size, which the library then uses too: it is \
         cut short, or its tail reads as zero."
        "Keep the size, and export the new data under a new name or through a function. If no \
         program can use it, as with a private static member, let --api show that, or waive it.";
    ObjectBecameProtected "object-became-protected" Breaking Changed
        "An exported object became protected"
        "The program uses its copy and the library its own, so they see different variables."
        "Give it default visibility.";
    BecameSymbolic "became-symbolic" Breaking Changed
        "A library that exports variables binds to its own definitions"
        "A program uses its copy of a variable and the library its own, so they see different \
         values."
        "Link without -Bsymbolic. If no program compares the addresses of its functions, \
         -Bsymbolic-functions will do.";
    SharedStateSplit "shared-state-split" Breaking Removed
        "The library no longer shares the state of inline code with programs"
        "Each has its own copy of a static variable, so they see different values. Under libc++, \
         a handler or a dynamic_cast misses a class whose type information is not shared."
        "Keep its name, and give its function or class default visibility.";
    WritabilityChanged "writability-changed" Breaking Changed
        "An exported object moved between read-only and writable memory"
        "A write by the program, or by the library to the program's read-only copy, is a \
         segmentation fault."
        "Restore its const qualifier as it was.";
    SignatureChanged "signature-changed" Breaking Changed
        "A function is called differently"
        "Programs still pass arguments and read results the old way, and get garbage or crash."
        "Keep the old function, and add the new one under a new name or version.";
    VariableTypeChanged "variable-type-changed" Breaking Changed
        "An exported variable changed type"
        "Programs read and write its bytes as the old type."
        "Keep the old variable, and add the new one under a new name.";
    TypeLayoutChanged "type-layout-changed" Breaking Changed
        "A public type changed layout"
        "Programs still use the old size and offsets: they and the library read each other's \
         members wrongly, or write past the end."
        "Restore the layout. Put new members in reserved space, or in a new type with new \
         functions.";
    PassingChanged "passing-changed" Breaking Changed
        "A type is passed by value differently"
        "Caller and callee look for the value in different registers, or one takes it for an \
         address."
        "Undo what changed its class: a member of another kind, or a user-provided destructor, \
         copy or move constructor.";
    VtableChanged "vtable-changed" Breaking Changed
        "A class's virtual functions changed slots"
        "Programs call the wrong function, or the library calls past the end of a derived \
         class's vtable."
        "Restore the virtual functions and their order. Add new behaviour as non-virtual \
         functions or in a derived interface.";
    AliasSplit "alias-split" Breaking Changed
        "Two names of one variable are now two variables"
        "What a program writes under one name, the library no longer reads under the other."
        "Define one as an alias of the other again.";
    ExportRestricted "export-restricted" Breaking Changed
        "A kernel's export became GPL-only, or moved to a namespace"
        "The kernel refuses a module under another licence, or one that does not import the \
         namespace."
        "Export it as before, or change and rebuild the modules.";
    BaseClassLost "base-class-lost" Breaking Changed
        "A class no longer derives publicly from one of its bases"
        "A handler for that base misses the exception, and a dynamic_cast to it fails."
        "Derive from the old base as before, directly or through the new one.";
    EnumChanged "enum-changed" Breaking Changed
        "An enum changed size or values"
        "Programs have the old numbers compiled in, which now mean something else."
        "Keep every value and the size, and append new enumerators. List one that only counts \
         the others under `end-markers`.";
    ConstantChanged "constant-changed" Breaking Changed
        "A constant of the headers changed value"
        "Programs have the old value compiled in, which now means something else."
        "Keep the value, and give the new meaning a new name. If the library never sees this \
         constant, list it under `ignore-constants`.";
    VersionNotProvided "version-not-provided" Breaking Removed
        "A program needs a library or version that the given ones lack"
        "The program does not start: \"version not found\" or \"cannot open shared object file\"."
        "Build the program against the oldest libraries that it must run on.";
    SymbolNotProvided "symbol-not-provided" Breaking Removed
        "A program needs a symbol that the given libraries lack"
        "The program dies with \"undefined symbol\", at start or at the first call."
        "Build the program against the oldest libraries that it must run on.";

    AddedToReleasedNode "added-to-released-node" Violation Added
        "An export was added to a node that has shipped"
        "A program built against the new library passes the version check on the old one, \
         starts, and dies later with \"undefined symbol\"."
        "Put it in a new node.";
    NodeIncomplete "node-incomplete" Violation Changed
        "A node lacks exports that it has shipped with on another branch"
        "A program built against that release passes the version check on this library, starts, \
         and dies later with \"undefined symbol\"."
        "Backport all of the node, or none of it.";
    NameReused "name-reused" Violation Changed
        "A name that was removed is back with another type"
        "A program built before the removal loads again, and uses it as what it was."
        "Give it another name, or put it in a new node.";
    AddedWithoutVersion "added-without-version" Violation Added
        "A versioned library gained an export with no version"
        "A program built against the new library starts on the old one, and dies later with \
         \"undefined symbol\"."
        "Put it in a new node, or hide it with `local: *;`.";
    DefaultMovedToReleasedNode "default-moved-to-released-node" Violation Changed
        "A symbol's new default version is in a node that has shipped"
        "A program built against the new library starts on the old one, and dies later with \
         \"undefined symbol\"."
        "Put the new default in a new node.";
    RequirementTooNew "requirement-too-new" Violation Changed
        "A binary requires a version above the ceiling"
        "It does not start on the oldest system that it is meant to support."
        "Build against that system's libraries, or avoid the symbols named.";
    BaselineStale "baseline-stale" Violation Changed
        "The baseline does not describe the build"
        "Nothing yet, but what the baseline lacks could be removed again unnoticed."
        "Run `symgate accept` and commit the result.";
    BaselineEdited "baseline-edited" Violation Changed
        "The baseline forgot something that has shipped"
        "Nothing yet, but a later change could break it unnoticed."
        "Restore the baseline from the base revision and run `symgate accept`.";
    ScriptNotApplied "script-not-applied" Violation Changed
        "The library was not linked with its version script"
        "Internal symbols are exported, and programs record no versions."
        "Link with -Wl,--version-script=FILE.";
    ScriptNameMissing "script-name-missing" Violation Removed
        "The version script names a symbol that the library lacks"
        "GNU ld ignores the name, so what it was meant to export is missing; lld refuses to link."
        "Correct the name, or remove it from the script.";
    ScriptNodeMismatch "script-node-mismatch" Violation Changed
        "A symbol is not where the version script puts it"
        "Programs record a version other than the one intended."
        "Link again with this script, and check for a .symver or a second entry that overrides it.";

    ListingIncomplete "listing-incomplete" Warning Changed
        "A listing is cut off or filtered, so it cannot show a removal"
        "Unknown: the verdict is inconclusive."
        "Give the whole listing, or the library itself.";
    TypesLost "types-lost" Warning Changed
        "More than a tenth of the typed exports lost their types"
        "Unknown: a changed struct or signature would go unseen, so the verdict is inconclusive."
        "Build with -g (in Rust, debug = 2), pass --debug DIR, or pass --symbols-only if types \
         are not wanted.";
    DebugInfoUnusable "debug-info-unusable" Warning Changed
        "Debug info is there but could not be used"
        "Unknown: a changed struct or signature would go unseen, so the verdict is inconclusive."
        "Supply the matching files with --debug DIR, or pass --symbols-only if types are not \
         wanted.";
    ApiLost "api-lost" Warning Changed
        "What the headers declare could not be read"
        "Unknown: a changed constant or type would go unseen, so the verdict is inconclusive."
        "Give NEW's headers with --api. If one does not compile, mend it or give its flags with \
         --cflags.";
    UndeclaredChanged "undeclared-changed" Warning Changed
        "An export that no public header declares changed"
        "Programs that keep to the headers are unharmed. One that declares the symbol itself may \
         fail to load, or misbehave."
        "Stop exporting it, or list it under `interface` if programs do use it. OLD has to be read \
         with its own headers: a baseline has them, and a binary needs --old-api.";
    PrivateMemberChanged "private-member-changed" Warning Changed
        "A private member that no code in the headers uses changed"
        "Programs cannot name it, and no inline function, template or macro does so for them."
        "Nothing, unless a friend in another library uses it: then list it under `interface`.";
    LimitRaised "limit-raised" Warning Changed
        "A count, limit or mask grew"
        "Old programs keep the smaller value. That is harmless unless it sizes a buffer or a table \
         that the library fills or indexes."
        "Check that nothing which programs allocate depends on it.";
    StringChanged "string-changed" Warning Changed
        "A string constant changed"
        "Old programs keep the old text, which matters if the library compares it with its own."
        "Keep accepting the old text, or list the constant under `ignore-constants`.";
    ConstantRemoved "constant-removed" Warning Removed
        "A constant is gone from the headers"
        "Built programs still pass its value. Their source no longer compiles."
        "Keep the name as an alias, and do not give its value another meaning.";
    DeclarationRemoved "declaration-removed" Warning Removed
        "A type is gone from the headers"
        "Built programs still use its layout. Their source no longer compiles."
        "Keep the name as an alias. If it was renamed, check that its layout stayed.";
    TypeNotCompared "type-not-compared" Warning Changed
        "A type or signature that was known is no longer described"
        "Nothing, if it is unchanged; symgate cannot tell."
        "For a C++ class, build with -fstandalone-debug (clang) or -femit-class-debug-always (gcc).";
    TypeNotDescribed "type-not-described" Warning Changed
        "A class of the public headers is missing from the debug info"
        "Unknown: a change to its members or virtual functions would go unseen."
        "Give the headers with --api, or build with -fstandalone-debug (clang) or \
         -femit-class-debug-always (gcc).";
    SourceChanged "source-changed" Warning Changed
        "A change that built programs survive, but their source may not"
        "Nothing: the bytes stay where they were. Code may stop compiling, or mean something else."
        "Mention it in the release notes.";
    PaddingUsed "padding-used" Warning Changed
        "A new member lies in what was padding"
        "No offset moves, but a struct that an old program filled in has garbage there."
        "Read the member only from structs that the library initialised.";
    ExtensionUncertain "extension-uncertain" Warning Changed
        "The upper bits of an integer's register are now up to the compiler"
        "Code that counts on them reads another number, above all in place of a negative one. \
         Nobody extends an integer within a struct, and on x86-64 only gcc's code does without it."
        "Keep the old type under the old symbol version, unless the value is never negative.";
    SpecialMemberChanged "special-member-changed" Warning Changed
        "A class is now copied, destroyed or freed in another way"
        "Built programs keep to the old way. That does harm only to objects which they \
         allocate, copy, free or derive from themselves."
        "If programs do so, keep the class as it was, and add a new one.";
    NoreturnLost "noreturn-lost" Warning Changed
        "A function is no longer declared never to return"
        "Built programs have no code after the call. If it returns, they run on into other code."
        "Make sure that it never returns, and let its definition see the `noreturn` declaration.";
    ReservedMemberChanged "reserved-member-changed" Warning Changed
        "A member that is only presumed to hold a place was put to use, or is gone"
        "Nothing if no program used it. Otherwise its bytes now mean something else."
        "List it under `reserved` if it only held a place, or as `!NAME` if it was in use.";
    EndMarkerMoved "end-marker-moved" Warning Changed
        "An enumerator that seems to count the others moved up"
        "Old programs keep the smaller value. That is harmless unless they pass it as a value, \
         or size with it a table that the library fills or indexes."
        "List it under `end-markers` if it only counts them. If it is a real value, restore it, \
         and list it as `!NAME`.";
    DefaultRetired "default-retired" Warning Changed
        "A symbol has no default version any more"
        "Built programs work. New ones cannot link to it, and dlsym returns null."
        "If that is not meant, write @@ in its .symver.";
    VersionLost "version-lost" Warning Changed
        "An export fell out of its node"
        "Built programs work while the node exists; dlvsym returns null."
        "List it in its node again.";
    VersionsIntroduced "versions-introduced" Warning Added
        "The library has symbol versions for the first time"
        "Built programs work. One built against the new library is not refused by the old one: \
         it gets a warning, or the loader aborts."
        "Make packages that use it depend on this release.";
    FunctionBecameProtected "function-became-protected" Warning Changed
        "A function became protected"
        "Calls work, but in a non-PIE program its address differs from the library's."
        "Give it default visibility if its address is ever compared.";
    TlsGrown "tls-grown" Warning Changed
        "A thread-local object grew"
        "Programs hold no copy of it and work, seeing only the old part."
        "None needed.";
    InlineCopyRemoved "inline-copy-removed" Warning Removed
        "A weak C++ symbol that looks like an inline copy is gone"
        "Nothing if a header has its body, since every program then has its own copy; otherwise \
         \"undefined symbol\"."
        "Build the old library with -g, so that symgate can tell.";
    SharedStateRemoved "shared-state-removed" Warning Removed
        "State that inline code shared with programs is gone"
        "Nothing if the library no longer uses it. Otherwise each has a copy of its own."
        "Check that the library does not use it under another name, or hidden.";
    SymbolBecameInline "symbol-became-inline" Warning Changed
        "An export is now only a weak copy of an inline function"
        "Programs work as long as the compiler happens to emit the copy."
        "Keep an out-of-line definition.";
    OrdinalChanged "ordinal-changed" Warning Changed
        "A DLL's named exports changed ordinals"
        "Imports by name work; imports by ordinal get the wrong function."
        "Fix the ordinals in the .def file.";
    PluginRemoved "plugin-removed" Warning Removed
        "A plugin is gone"
        "A program that opens it by its path fails to, and lacks what it did."
        "Keep shipping it. It was taken for a plugin by its name and folder; if programs link to \
         it, pass --deny plugin-removed.";
    PluginMoved "plugin-moved" Warning Changed
        "A file in a private folder is no longer at its path"
        "A program that opens it by that path fails to, unless it has changed too."
        "Keep the file, or a link to it, at the old path.";
    SonameKeptAsLink "soname-kept-as-link" Warning Changed
        "The soname changed, and the old one is a link to the library"
        "Old programs start through the link. Programs that are built from now on do not start on \
         the old library."
        "Keep shipping the link. If the new soname announces a break, remove it.";
    SonameLinkMissing "soname-link-missing" Warning Changed
        "No file or link is called by the soname"
        "Programs do not start, unless `ldconfig` makes the link when the library is installed."
        "Ship the link.";
    SonamePresenceChanged "soname-presence-changed" Warning Changed
        "The library gained or lost its soname"
        "Programs work as long as a file of the name that they recorded is installed."
        "Link with -Wl,-soname, and keep a link under the old name.";
    RequirementRaised "requirement-raised" Warning Changed
        "The library needs a new dependency, or a newer version of one"
        "It no longer loads on systems that lack it."
        "Build on the oldest system that you support, or raise your packages' dependencies.";
    HostSymbolNeeded "host-symbol-needed" Warning Changed
        "The library takes a symbol from the program that loads it"
        "It fails with \"undefined symbol\" in a program that does not export it."
        "If it is a plugin, try it with `symgate needs PLUGIN --against HOST`. Otherwise link the \
         library that defines the symbol.";
    ExecutableStack "executable-stack" Warning Changed
        "The library needs an executable stack"
        "Since glibc 2.41, and under SELinux, `dlopen` refuses it."
        "Give each assembly file a .note.GNU-stack section, or link with -Wl,-z,noexecstack.";
    StaticTls "static-tls" Warning Changed
        "The library's thread-local variables need the block that is set aside at start"
        "`dlopen` fails once that is used up: \"cannot allocate memory in static TLS block\"."
        "Compile with -fPIC, and without the initial-exec model.";
    DlopenForbidden "dlopen-forbidden" Warning Changed
        "The library may not be opened at run time"
        "`dlopen` refuses it, and so every plugin that needs it."
        "Link without -z nodlopen.";
    IsaLevelRaised "isa-level-raised" Warning Changed
        "The library is marked as needing a newer processor"
        "On an older one the loader refuses it: \"CPU ISA level is lower than required\"."
        "Build for the oldest processor that you support, or install it under glibc-hwcaps.";
    PageSizeLowered "page-size-lowered" Warning Changed
        "The library's segments are aligned only for small pages"
        "It does not load under a kernel with larger pages, such as 16 or 64 KiB."
        "Link with -Wl,-z,max-page-size=65536.";
    SearchPathLost "search-path-lost" Warning Changed
        "The library lost an entry of its RUNPATH"
        "A library that it needs or opens is no longer found, if it lies only there."
        "Link with the same -Wl,-rpath as before, unless nothing is in that folder.";
    FilterLost "filter-lost" Warning Changed
        "The library is no longer a filter for another"
        "Programs get its own definitions in place of the other's, and fail if those are stubs."
        "Link with the same -Wl,--filter as before, unless it now does the work itself.";
    NeededByPath "needed-by-path" Warning Changed
        "The library names one that it needs by a path"
        "The loader searches nowhere else, so it loads only where that very file is."
        "Give the needed library a soname, or link it with -L and -l.";
    SymbolicVariables "symbolic-variables" Warning Changed
        "A library that binds to its own definitions exports variables"
        "A program uses its copy of a variable and the library its own, so they see different \
         values."
        "Link without -Bsymbolic. If no program compares the addresses of its functions, \
         -Bsymbolic-functions will do.";
    VersionIgnored "version-ignored" Warning Changed
        "A library for musl keeps an old version beside a new default"
        "musl gives old programs the new default too, and never the version that was kept."
        "If the two behave differently, give the new one a new name.";
    DependencyNotChecked "dependency-not-checked" Warning Changed
        "A needed library was not supplied"
        "Unknown: what the program takes from it was not checked."
        "Add it to --against.";
    LoaderWarning "loader-warning" Warning Changed
        "The program starts, but the loader complains or copies the wrong size"
        "A message on standard error at every start, or a variable that is cut short."
        "Build the program against these libraries.";
    UnversionedExport "unversioned-export" Warning Changed
        "A versioned library has exports with no version"
        "The loader cannot refuse a library that is too old for them."
        "List them in a node, or hide them with `local: *;`.";
    WildcardInShippedNode "wildcard-in-shipped-node" Warning Changed
        "A node that has shipped has a wildcard"
        "Any new symbol that matches joins the shipped node."
        "List the node's symbols by name.";
    ParentChainBroken "parent-chain-broken" Warning Changed
        "A node does not follow from the one before it"
        "Nothing in glibc's loader; people and packaging tools read the chain as the order of \
         releases."
        "Name the previous node after the closing brace.";
    SonameMissing "soname-missing" Warning Changed
        "The library has no soname"
        "Programs record its file name or path, so incompatible releases cannot be told apart."
        "Link with -Wl,-soname,libNAME.so.1.";
    LeakedSymbols "leaked-symbols" Warning Changed
        "The library exports symbols of a runtime or of another library"
        "They can override the real ones in any process that loads it."
        "Hide them with `local: *;` or -Wl,--exclude-libs,ALL.";
    SettingsLoosened "settings-loosened" Warning Changed
        "The change under review loosens the gate's own settings"
        "Nothing, but a break that failed before may pass now."
        "Review the change to symgate.yaml.";
    SettingUnused "setting-unused" Warning Changed
        "A setting matched nothing"
        "Nothing, but what it was meant for is judged as if it were not set."
        "Correct it, or remove it. Outside suppression files, a type goes by its own name and not \
         by a typedef's. It has to be in the debug info, which has only the types that the \
         library's code uses.";
    WaiverUnused "waiver-unused" Warning Changed
        "A waiver matched no finding"
        "Nothing, but it could hide a later break."
        "Remove it.";
    WaiverExpired "waiver-expired" Warning Changed
        "A waiver has expired"
        "What it covered counts again."
        "Remove it, or move its end.";

    LibraryAdded "library-added" Compatible Added
        "A library was added" "Nothing." "None needed.";
    NodeAdded "node-added" Compatible Added
        "A version node was added"
        "The old library refuses, at start, a program that needs the node: what versions are for."
        "None needed.";
    SymbolAdded "symbol-added" Compatible Added
        "An export was added" "Nothing." "None needed.";
    ConstantAdded "constant-added" Compatible Added
        "A constant was added to the headers"
        "Old programs are unaffected."
        "Run `symgate accept` to record it.";
    DeclarationAdded "declaration-added" Compatible Added
        "A type was added to the headers"
        "Old programs are unaffected."
        "Run `symgate accept` to record it.";
    DefaultMoved "default-moved" Compatible Changed
        "A symbol has a new default version and keeps the old one"
        "Built programs keep the old version; new ones get the new."
        "None needed.";
    SymbolVersioned "symbol-versioned" Compatible Changed
        "An export with no version joined a node"
        "Programs work in both directions."
        "None needed.";
    SymbolMoved "symbol-moved" Compatible Changed
        "An export moved to a library that this one needs"
        "The loader finds it there; for a versioned symbol that takes glibc 2.30."
        "None needed, as long as its node stays in this library.";
    TypeExtended "type-extended" Compatible Changed
        "A type gained something without moving anything"
        "Nothing, as long as programs zero reserved space and tolerate new enumerators."
        "None needed.";
    TypeRespelled "type-respelled" Compatible Changed
        "A type or signature is written differently and works the same"
        "Nothing." "None needed.";
    LinkageChanged "linkage-changed" Compatible Changed
        "An export is bound or implemented differently"
        "Nothing: the loader treats weak and global, and plain and indirect functions, alike."
        "None needed.";
    OptionalSymbolRemoved "optional-symbol-removed" Compatible Removed
        "A symbol that a listing or the settings call optional is gone"
        "Nothing, by the maintainer's word." "None needed.";
    EmptyNodeRemoved "empty-node-removed" Compatible Removed
        "A node with no symbols was removed"
        "Nothing: no program can have recorded it." "None needed.";
    NodeParentsChanged "node-parents-changed" Compatible Changed
        "Nodes name other parents"
        "Nothing: the loader never reads them, and lld and mold do not write them."
        "None needed.";
}

impl Rule {
    pub fn describe(self) -> &'static Description {
        &DESCRIPTIONS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.describe().name
    }

    pub fn named(name: &str) -> Result<Self> {
        if let Some(rule) = Self::ALL.iter().find(|rule| rule.name() == name) {
            return Ok(*rule);
        }
        let error = Error::settings(format!("there is no rule `{name}`"));
        Err(match nearest(name, Self::ALL.iter().map(|rule| rule.name())) {
            Some(near) => error.help(format!("did you mean `{near}`?")),
            None => error.help("`symgate explain` lists the rules"),
        })
    }

    /// Whether it reports lost evidence, which makes a verdict inconclusive.
    pub fn is_inconclusive(self) -> bool {
        matches!(
            self,
            Self::ListingIncomplete | Self::TypesLost | Self::DebugInfoUnusable | Self::ApiLost
        )
    }

    /// Whether it means that the two sides differ in more than how they were read.
    pub fn shows_another_abi(self) -> bool {
        !matches!(self, Self::TypeRespelled | Self::TypeNotDescribed)
    }

    /// Whether programs built against the new library may rely on something that the old lacks.
    pub fn is_addition(self) -> bool {
        self.describe().direction == Direction::Added
            || matches!(
                self,
                Self::DefaultMoved
                    | Self::DefaultMovedToReleasedNode
                    | Self::TypeExtended
                    | Self::PaddingUsed
                    | Self::ReservedMemberChanged
                    | Self::EndMarkerMoved
            )
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?).map_err(|error| {
            let hint = error.hint().unwrap_or_default();
            serde::de::Error::custom(format!("{}; {hint}", printable(error.message())))
        })
    }
}

impl JsonSchema for Rule {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Rule".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let names: Vec<&str> = Self::ALL.iter().map(|rule| rule.name()).collect();
        schemars::json_schema!({"type": "string", "enum": names})
    }
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Compatible => "compatible",
            Self::Warning => "warning",
            Self::Violation => "violation",
            Self::Breaking => "breaking",
        }
    }

    pub fn fails(self) -> bool {
        self >= Self::Violation
    }
}
