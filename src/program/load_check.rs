//! Whether the loader would start a program on given libraries: glibc's check of versions
//! (`_dl_check_map_versions`), which musl lacks, and then the lookup of each symbol.

use rustc_hash::FxHashSet;

use super::needs::VersionedImports;
use crate::finding::change::LoadFault;
use crate::finding::{Finding, Rule, Subject, SymbolName};
use crate::heuristics::private_nodes::is_private_by_convention;
use crate::model::{
    Abi, Import, InputKind, Kind, Library, LoaderRules, Omission, Spelling, Symbol,
};
use crate::names::special::is_table_or_thunk;
use crate::target::binding::bind;

/// A program and the libraries that it loads.
pub struct Process {
    /// In the order in which symbols are looked up, the program first.
    pub modules: Vec<Module>,
    pub absent: Vec<Absent>,
    /// The program's.
    pub rules: LoaderRules,
}

pub struct Module {
    /// The name by which it was needed.
    pub name: String,
    pub library: Library,
}

/// A needed library that was not supplied.
pub struct Absent {
    pub name: String,
    /// A supplied library of the same name and another version.
    pub other_version: Option<String>,
    /// This machine's copy, which only tells which symbols would come from it.
    pub stand_in: Option<Library>,
}

impl Process {
    pub fn check(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = self.absent.iter().map(Absent::finding).collect();
        let are_inexact =
            Vec::from_iter(self.modules.iter().map(|module| is_inexact(&module.library.abi)));
        for (index, Module { library, .. }) in self.modules.iter().enumerate() {
            let reported_versions = self.check_versions(index, &mut findings);
            for import in &library.imports.symbols {
                if !import.node().is_some_and(|node| reported_versions.contains(node)) {
                    findings.extend(self.check_import(index, import, &are_inexact));
                }
            }
        }
        findings
    }

    /// The loader takes a library that is loaded already if its soname is the one that is needed.
    pub fn library_named(&self, name: &str) -> Option<&Library> {
        let mut modules = self.modules.iter();
        let module = modules
            .find(|module| module.name == name || module.library.abi.soname() == Some(name))?;
        Some(&module.library)
    }

    /// Returns the versions whose findings stand for all imports that ask for them.
    fn check_versions(&self, module_index: usize, findings: &mut Vec<Finding>) -> FxHashSet<&str> {
        let Module { name, library: requirer } = &self.modules[module_index];
        let mut reported = FxHashSet::default();
        if self.rules == LoaderRules::Musl {
            return reported;
        }
        let imports = VersionedImports::of(requirer);
        for requirement in requirer.abi.requires.as_deref().unwrap_or_default() {
            let Some(provider) = self.library_named(&requirement.library) else { continue };
            let omits = &provider.abi.omits;
            if omits.contains(&Omission::Nodes) || provider.abi.incomplete.is_some() {
                continue;
            }
            for version in &requirement.versions {
                if provider.abi.node(version).is_some() {
                    continue;
                }
                let library = requirement.library.clone();
                let subject = Subject::node(version.as_str());
                let symbols = imports.names(&library, version);
                if (omits.contains(&Omission::PrivateNodes) && is_private_by_convention(version))
                    || (omits.contains(&Omission::EmptyNodes) && symbols.is_empty())
                {
                    let fault = LoadFault::VersionNotListed { library };
                    findings.push(Finding::new(Rule::DependencyNotChecked, subject, fault));
                    reported.insert(version.as_str());
                    continue;
                }
                // Without any versions the loader only warns, unless it has no table to consult.
                let only_warns =
                    provider.abi.nodes.is_empty() && provider.evidence.has_version_table;
                let rule = if only_warns { Rule::LoaderWarning } else { Rule::VersionNotProvided };
                let fault = LoadFault::VersionNotDefined { required_by: name.clone(), library };
                findings.push(Finding { symbols, ..Finding::new(rule, subject, fault) });
                if !only_warns {
                    reported.insert(version.as_str());
                }
            }
        }
        reported
    }

    /// `are_inexact` is by module.
    fn check_import(
        &self,
        importer_index: usize,
        import: &Import,
        are_inexact: &[bool],
    ) -> Option<Finding> {
        let importer = &self.modules[importer_index].name;
        for (index, Module { library, .. }) in self.modules.iter().enumerate() {
            // The lookup for a copy relocation passes over the copy itself.
            if index == importer_index && import.copied.is_some() {
                continue;
            }
            if let Some(definition) = definition_in(self.rules, &library.abi, import) {
                return check_definition(importer, import, &library.abi, definition);
            }
        }
        if import.weak || self.absent.iter().any(|absent| absent.may_provide(self.rules, import)) {
            return None;
        }

        let required_by = importer.clone();
        let mut listings = Vec::new();
        for (Module { name, library }, &is_inexact) in self.modules.iter().zip(are_inexact) {
            // A baseline leaves out the vtables and type information that it takes for copies.
            if is_inexact
                || (library.evidence.input == InputKind::Baseline
                    && is_table_or_thunk(&import.name))
            {
                listings.push(name.clone());
            }
        }
        Some(if listings.is_empty() {
            about(import, Rule::SymbolNotProvided, LoadFault::SymbolNotDefined { required_by })
        } else {
            about(
                import,
                Rule::ListingIncomplete,
                LoadFault::SymbolNotListed { required_by, listings },
            )
        })
    }
}

fn definition_in<'a>(rules: LoaderRules, abi: &'a Abi, import: &Import) -> Option<&'a Symbol> {
    let definition = bind(rules, abi, abi.versions_of(&import.name), import.node())?;
    if rules == LoaderRules::Musl && definition.kind == Some(Kind::Ifunc) {
        None
    } else {
        Some(definition)
    }
}

/// The loader binds to a definition whatever its kind and size.
fn check_definition(
    importer: &str,
    import: &Import,
    provider: &Abi,
    definition: &Symbol,
) -> Option<Finding> {
    let required_by = importer.to_owned();
    let library = provider.label().to_owned();
    if let Some(kind) = definition.kind
        && !provider.omits.contains(&Omission::ExactKinds)
        && import.kind != Kind::Notype
        && (kind == Kind::Tls) != (import.kind == Kind::Tls)
    {
        return Some(about(
            import,
            Rule::KindChanged,
            LoadFault::TlsMismatch { required_by, library },
        ));
    }
    let copied = import.copied?;
    let defined = definition.size?;
    if copied == defined {
        return None;
    }
    let fault = LoadFault::CopySizeMismatch { required_by, library, copied, defined };
    Some(about(import, Rule::LoaderWarning, fault))
}

/// Whether the real library could have any symbol although what was read of it does not.
fn is_inexact(abi: &Abi) -> bool {
    abi.incomplete.is_some()
        || !abi.patterns.is_empty()
        || abi.symbols.iter().any(|symbol| symbol.spelling != Spelling::Exact)
}

fn about(import: &Import, rule: Rule, fault: LoadFault) -> Finding {
    let subject = Subject::Symbol(SymbolName::of_reference(&import.name, import.node()));
    Finding::new(rule, subject, fault)
}

impl Absent {
    fn finding(&self) -> Finding {
        let subject = Subject::library(&self.name);
        match self.other_version.clone() {
            Some(supplied) => Finding::new(
                Rule::VersionNotProvided,
                subject,
                LoadFault::OnlyOtherVersionSupplied { supplied },
            ),
            None => {
                Finding::new(Rule::DependencyNotChecked, subject, LoadFault::LibraryNotSupplied)
            }
        }
    }

    fn may_provide(&self, rules: LoaderRules, import: &Import) -> bool {
        // The library is reported as missing, and that covers whatever else is.
        if self.other_version.is_some() {
            return true;
        }
        if import.version.as_ref().is_some_and(|version| *version.library == self.name) {
            return true;
        }
        match &self.stand_in {
            Some(stand_in) => definition_in(rules, &stand_in.abi, import).is_some(),
            None => import.version.is_none(),
        }
    }
}
