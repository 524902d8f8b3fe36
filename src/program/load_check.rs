//! Whether glibc's loader would start a program on given libraries.

use super::needs::{causes, with_causes};
use crate::finding::{Finding, Rule};
use crate::model::{Import, InputKind, Kind, Library, Omission, RequiredVersion, Spelling};
use crate::text::list_truncated;

/// A program and the libraries that it loads, in the order in which symbols are looked up.
pub struct Process {
    /// Each with the name by which it was needed.
    pub modules: Vec<(String, Library)>,
    pub absent: Vec<Absent>,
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
        let mut findings: Vec<Finding> = self.absent.iter().map(absence).collect();
        for (position, (name, module)) in self.modules.iter().enumerate() {
            let refused = self.check_versions(name, module, &mut findings);
            let is_refused =
                |import: &Import| import.node().is_some_and(|node| refused.contains(&node));
            let imports = module.imports.symbols.iter().filter(|import| !is_refused(import));
            findings.extend(imports.filter_map(|import| self.check_import(position, import)));
        }
        findings
    }

    fn module(&self, name: &str) -> Option<&Library> {
        self.modules
            .iter()
            .find(|(needed, library)| needed == name || library.abi.soname() == Some(name))
            .map(|(_, l)| l)
    }

    /// Returns the versions for which the loader refuses the program.
    fn check_versions<'m>(
        &self,
        name: &str,
        module: &'m Library,
        findings: &mut Vec<Finding>,
    ) -> Vec<&'m str> {
        let mut refused = Vec::new();
        for requirement in module.abi.requires.iter().flatten() {
            let library = &requirement.library;
            let Some(provider) = self
                .module(library)
                .filter(|p| !p.abi.omits.contains(&Omission::Nodes) && p.abi.incomplete.is_none())
            else {
                continue;
            };
            for version in
                requirement.versions.iter().filter(|version| provider.abi.node(version).is_none())
            {
                let is_unused = causes(module, library, version).is_empty();
                if (provider.abi.omits.contains(&Omission::PrivateNodes)
                    && version.ends_with("_PRIVATE"))
                    || (provider.abi.omits.contains(&Omission::EmptyNodes) && is_unused)
                {
                    findings.push(Finding::new(
                        Rule::DependencyNotChecked,
                        version,
                        format!("is of a kind that the listing of {library} leaves out"),
                    ));
                    refused.push(&**version);
                    continue;
                }
                // Without any versions the loader only warns, unless it has no table to consult.
                let only_warns =
                    provider.abi.nodes.is_empty() && provider.evidence.has_version_table;
                let rule = if only_warns { Rule::LoaderWarning } else { Rule::VersionNotProvided };
                let finding = Finding::new(
                    rule,
                    version,
                    format!("is required by {name}, and {library} does not define it"),
                );
                findings.push(with_causes(finding, module, library, version));
                refused.extend((!only_warns).then_some(&**version));
            }
        }
        refused
    }

    fn check_import(&self, position: usize, import: &Import) -> Option<Finding> {
        let node = import.node();
        let bind = |library: &Library| {
            crate::target::binding::bind(&library.abi, library.abi.versions_of(&import.name), node)
                .cloned()
        };
        let importer = &self.modules[position].0;
        let subject =
            node.map_or_else(|| import.name.clone(), |node| format!("{}@{node}", import.name));
        let others = self
            .modules
            .iter()
            .enumerate()
            .filter(|(at, _)| *at != position || import.copied.is_none());
        if let Some((library, symbol)) =
            others.into_iter().find_map(|(_, (_, library))| Some((library, bind(library)?)))
        {
            let is_tls = |kind| kind == Kind::Tls;
            let knows_kinds =
                !library.abi.omits.contains(&Omission::ExactKinds) && import.kind != Kind::Notype;
            if knows_kinds && symbol.kind.is_some_and(|kind| is_tls(kind) != is_tls(import.kind)) {
                let message = format!(
                    "is thread-local in only one of {importer} and {}",
                    library.abi.label()
                );
                return Some(Finding::new(Rule::KindChanged, subject, message));
            }
            let (copied, size) =
                import.copied.zip(symbol.size).filter(|(copied, size)| copied != size)?;
            let message = format!(
                "has {size} bytes in {}, and {importer} copies {copied}",
                library.abi.label()
            );
            return Some(Finding::new(Rule::LoaderWarning, subject, message));
        }
        let may_provide = |absent: &Absent| match (&import.version, &absent.stand_in) {
            _ if absent.other_version.is_some() => true,
            (Some(RequiredVersion { library, .. }), _) if **library == absent.name => true,
            (_, Some(stand_in)) => bind(stand_in).is_some(),
            (version, None) => version.is_none(),
        };
        if import.weak || self.absent.iter().any(may_provide) {
            return None;
        }
        let is_vague = |library: &Library| {
            library.abi.incomplete.is_some()
                || !library.abi.patterns.is_empty()
                || library.abi.symbols.iter().any(|symbol| symbol.spelling != Spelling::Exact)
                || (library.evidence.input == InputKind::Baseline && import.name.starts_with("_ZT"))
        };
        let vague: Vec<&str> = self
            .modules
            .iter()
            .filter(|(_, library)| is_vague(library))
            .map(|(name, _)| &**name)
            .collect();
        Some(if vague.is_empty() {
            Finding::new(
                Rule::SymbolNotProvided,
                subject,
                format!("is needed by {importer}, and no library defines it"),
            )
        } else {
            let message = format!(
                "is needed by {importer}, and the listing of {} may not show it",
                list_truncated(&vague, 3)
            );
            Finding::new(Rule::ListingIncomplete, subject, message)
        })
    }
}

fn absence(absent: &Absent) -> Finding {
    match &absent.other_version {
        Some(other) => Finding::new(
            Rule::VersionNotProvided,
            &absent.name,
            format!("is needed, and only {other} was supplied"),
        ),
        None => Finding::new(
            Rule::DependencyNotChecked,
            &absent.name,
            "was not supplied, so it was not checked",
        ),
    }
}
