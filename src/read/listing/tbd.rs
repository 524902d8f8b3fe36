//! Apple's text-based stubs of dylibs: YAML in versions 2 to 4, and JSON in version 5.

use serde::Deserialize;

use super::format::{Reader, Signature};
use crate::error::{Error, Result};
use crate::model::{Abi, Binding, Kind, Library, Naming, Symbol, Target, Version};
use crate::read::Context;
use crate::read::text_cleanup::Output;
use crate::{limits, target, yaml};

pub const READER: Reader = Reader { signature: Signature::Heading(is_heading), read };

const JSON_KEY: &str = "\"tapi_tbd_version\"";
/// The most machines that one stub is for.
const MOST_TARGETS: usize = 64;

/// One dylib, as the YAML has it. A target is a machine, and since version 4 a system too.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Stub {
    #[serde(alias = "archs")]
    targets: Vec<String>,
    install_name: String,
    compatibility_version: Option<String>,
    #[serde(default)]
    exports: Vec<Section>,
    #[serde(default)]
    reexports: Vec<Section>,
    #[serde(default)]
    reexported_libraries: Vec<Section>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case", default)]
struct Section {
    /// Empty for all.
    #[serde(alias = "archs")]
    targets: Vec<String>,
    #[serde(alias = "global")]
    symbols: Vec<String>,
    #[serde(alias = "weak-def-symbols", alias = "weak")]
    weak_symbols: Vec<String>,
    #[serde(alias = "thread_local")]
    thread_local_symbols: Vec<String>,
    #[serde(alias = "objc_class")]
    objc_classes: Vec<String>,
    #[serde(alias = "objc_eh_type")]
    objc_eh_types: Vec<String>,
    #[serde(alias = "objc_ivar")]
    objc_ivars: Vec<String>,
    #[serde(alias = "re-exports", alias = "names")]
    libraries: Vec<String>,
}

#[derive(Deserialize)]
struct JsonFile {
    main_library: JsonStub,
    #[serde(default)]
    libraries: Vec<JsonStub>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonStub {
    target_info: Vec<JsonValue>,
    install_names: Vec<JsonValue>,
    compatibility_versions: Vec<JsonValue>,
    exported_symbols: Vec<JsonSymbols>,
    reexported_symbols: Vec<JsonSymbols>,
    reexported_libraries: Vec<Section>,
}

#[derive(Deserialize)]
struct JsonValue {
    #[serde(alias = "target", alias = "name", alias = "version")]
    value: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonSymbols {
    targets: Vec<String>,
    data: Section,
    text: Section,
}

fn is_heading(text: &str) -> bool {
    is_yaml_heading(text) || text.contains(JSON_KEY)
}

fn is_yaml_heading(text: &str) -> bool {
    text.trim_start().starts_with("--- !tapi-tbd")
}

/// One library for each machine. The stubs after the first are of dylibs that it re-exports.
fn read(output: &Output, context: &Context) -> Result<Vec<Library>> {
    let is_yaml = output.lines.iter().any(|line| is_yaml_heading(line.text));
    let (stubs, incomplete) = if is_yaml { read_yaml(output)? } else { (read_json(output)?, None) };
    let Some((main, inlined)) = stubs.split_first() else { return Ok(Vec::new()) };
    if main.targets.len() > MOST_TARGETS {
        return Err(limits::exceeded("the number of its targets", MOST_TARGETS));
    }
    let mut libraries: Vec<Library> = Vec::new();
    for machine in main.machines(context.arch)? {
        let mut abi = main.for_machine(&machine);
        for stub in inlined.iter().filter(|stub| abi.reexports.contains(&stub.install_name)) {
            let symbols = stub.for_machine(&machine).symbols;
            let mut names: Vec<String> = symbols.into_iter().map(|symbol| symbol.name).collect();
            names.sort();
            names.dedup();
            abi.reexported.insert(stub.install_name.clone(), names);
        }
        abi.incomplete.clone_from(&incomplete);
        libraries.push(abi.into());
    }
    Ok(libraries)
}

/// Also returns why it seems to be cut.
fn read_yaml(output: &Output) -> Result<(Vec<Stub>, Option<String>)> {
    let text = output.document(is_yaml_heading);
    let mut stubs = Vec::new();
    let mut lines = text.lines().enumerate().peekable();
    let mut is_closed = false;
    while let Some((index, heading)) = lines.find(|(_, line)| is_yaml_heading(line)) {
        let mut document = String::new();
        while let Some((_, line)) =
            lines.next_if(|(_, line)| !is_yaml_heading(line) && *line != "...")
        {
            document.extend([line, "\n"]);
        }
        is_closed = lines.peek().is_some();
        let mut stub: Stub = yaml::from_str(&document).map_err(|error| {
            let line = index + 1 + error.line().unwrap_or(0);
            Error::new(format!("cannot read this stub: {}", error.message())).at_line(line)
        })?;
        if heading.trim_end().ends_with("-v2") {
            stub.drop_underscores_of_classes();
        }
        stubs.push(stub);
    }
    Ok((stubs, if is_closed { None } else { Some("it lacks the closing `...`".to_owned()) }))
}

fn read_json(output: &Output) -> Result<Vec<Stub>> {
    let text = output.document(|line| line.trim_start().starts_with('{'));
    // Other text may follow it.
    let file = JsonFile::deserialize(&mut serde_json::Deserializer::from_str(&text));
    let file = file.map_err(|error| {
        Error::new(format!("cannot read this stub: {error}")).at_line(error.line())
    })?;
    Ok([file.main_library].into_iter().chain(file.libraries).map(Stub::from).collect())
}

impl From<JsonStub> for Stub {
    fn from(json: JsonStub) -> Self {
        let mut exports = Vec::new();
        for symbols in json.exported_symbols.into_iter().chain(json.reexported_symbols) {
            exports.push(Section { targets: symbols.targets.clone(), ..symbols.data });
            exports.push(Section { targets: symbols.targets, ..symbols.text });
        }
        Self {
            targets: json.target_info.into_iter().map(|entry| entry.value).collect(),
            install_name: first_value(json.install_names).unwrap_or_default(),
            compatibility_version: first_value(json.compatibility_versions),
            exports,
            reexports: Vec::new(),
            reexported_libraries: json.reexported_libraries,
        }
    }
}

fn first_value(values: Vec<JsonValue>) -> Option<String> {
    Some(values.into_iter().next()?.value)
}

impl Stub {
    fn drop_underscores_of_classes(&mut self) {
        for section in &mut self.exports {
            for name in section.objc_classes.iter_mut().chain(&mut section.objc_ivars) {
                *name = without_underscore(name).to_owned();
            }
        }
    }

    /// All, or the one of a Debian architecture.
    fn machines(&self, arch: Option<&str>) -> Result<Vec<Target>> {
        let mut machines = Vec::new();
        for machine in self.targets.iter().map(|target| machine_of(target)) {
            if !machines.contains(&machine) {
                machines.push(machine);
            }
        }
        let Some(arch) = arch else { return Ok(machines) };
        let chosen = machine_of(if arch == "amd64" { "x86_64" } else { arch });
        if !machines.contains(&chosen) {
            return Err(Error::new(format!("it is not for {arch}"))
                .help(format!("its targets are {}", self.targets.join(", "))));
        }
        Ok(vec![chosen])
    }

    /// A dylib for macOS and Mac Catalyst is one file, with the exports of both.
    fn for_machine(&self, machine: &Target) -> Abi {
        let mut version: Vec<&str> =
            self.compatibility_version.as_deref().unwrap_or("1").split('.').collect();
        version.resize(3, "0");
        let mut abi = Abi {
            name: Some(self.install_name.clone()),
            naming: Naming::Soname,
            target: Some(machine.clone()),
            compatibility: Some(version.join(".")),
            ..Abi::default()
        };
        for section in self.exports.iter().chain(&self.reexports).chain(&self.reexported_libraries)
        {
            if section.targets.is_empty()
                || section.targets.iter().any(|target| machine_of(target) == *machine)
            {
                abi.reexports.extend_from_slice(&section.libraries);
                section.add_symbols(&mut abi.symbols);
            }
        }
        abi
    }
}

impl Section {
    fn add_symbols(&self, symbols: &mut Vec<Symbol>) {
        for (names, kind, binding) in [
            (&self.symbols, None, Binding::Global),
            (&self.weak_symbols, None, Binding::Weak),
            (&self.thread_local_symbols, Some(Kind::Tls), Binding::Global),
        ] {
            for name in names {
                let symbol = Symbol::new(without_underscore(name), Version::Unversioned);
                symbols.push(Symbol { kind, binding: Some(binding), ..symbol });
            }
        }
        for (names, prefix) in [
            (&self.objc_classes, "OBJC_CLASS_$_"),
            (&self.objc_classes, "OBJC_METACLASS_$_"),
            (&self.objc_eh_types, "OBJC_EHTYPE_$_"),
            (&self.objc_ivars, "OBJC_IVAR_$_"),
        ] {
            for name in names {
                symbols.push(Symbol::new([prefix, name].concat(), Version::Unversioned));
            }
        }
    }
}

fn machine_of(target: &str) -> Target {
    target::of_apple(target.split('-').next().unwrap_or(target))
}

/// The underscore before every C name is the platform's, not the source's.
fn without_underscore(name: &str) -> &str {
    name.strip_prefix('_').unwrap_or(name)
}
