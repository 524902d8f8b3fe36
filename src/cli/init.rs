//! `symgate init`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use clap::Args;

use super::options::Reading;
use super::output::{say, tell};
use super::project::CONFIG;
use crate::baseline;
use crate::error::{Error, Result};
use crate::input::script::read_script;
use crate::input::{Input, InputLibrary, InputReader, files, glob};
use crate::model::{Definition, Library};
use crate::names::library_stem;
use crate::policy::ledger;
use crate::text::{list_truncated, pluralize};
use crate::yaml::{list, scalar};

#[derive(Args)]
pub struct Arguments {
    /// Libraries, listings, folders or packages
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// The version script, against which `check` will also lint the library
    #[arg(long, value_name = "FILE")]
    version_script: Option<PathBuf>,
    /// The config to write
    #[arg(long, value_name = "FILE", default_value = CONFIG)]
    config: PathBuf,
    /// Replace an existing config and baselines
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let folder = files::folder_of(&arguments.config);
    let loader = InputReader::new(&arguments.reading.settings().read_options())?;
    let mut config = format!(
        "# The libraries that `symgate check` guards. Paths are relative to this file.\nformat: 1\n{}libraries:\n",
        shared_settings(&arguments.reading, folder)
    );
    let (mut written, mut names, mut messages) = (Vec::new(), Vec::new(), Vec::new());
    let mut status = 0;
    for path in &arguments.inputs {
        let mut input = open(&loader, path)?;
        for (_, error) in std::mem::take(&mut input.errors) {
            say(&format!("error: {error}"));
            status = 2;
        }
        loader.read_all(&mut input)?;
        input.loaded_mut().for_each(ledger::forget_history);
        let members: Vec<(&InputLibrary, &Library)> =
            input.libraries.iter().zip(input.loaded()).collect();
        // The slices of a universal binary are one entry.
        let entries: Vec<_> = members
            .chunk_by(|(a, _), (b, _)| (&a.label, a.name()) == (&b.label, b.name()))
            .collect();
        for slices in &entries {
            let (member, library) = slices[0];
            slices
                .iter()
                .try_for_each(|(_, library)| baseline::require_sound(library, &member.label))?;
            let name = unique_name(member.name(), &mut names);
            let own_file = member
                .path()
                .filter(|_| input.is_collection)
                .map(|file| lasting_name(file, member.name()));
            let _ = writeln!(
                config,
                "  {}:\n    path: {}",
                scalar(&name),
                scalar(&from(folder, own_file.as_deref().unwrap_or(path)))
            );
            if own_file.is_none() && (entries.len() > 1 || input.is_collection) {
                let _ = writeln!(config, "    library: {}", scalar(member.name()));
            }
            let _ = writeln!(config, "    baseline: {}", scalar(&format!("baselines/{name}.yaml")));
            if let Some(script) = &arguments.version_script {
                read_script(script)?;
                let _ = writeln!(config, "    version-script: {}", scalar(&from(folder, script)));
            }
            let baseline_path =
                arguments.config.with_file_name("baselines").join(format!("{name}.yaml"));
            messages.push(describe(&baseline_path, library, arguments.reading.symbols_only));
            written
                .push((baseline_path, baseline::write(slices.iter().map(|(_, library)| *library))));
        }
    }
    written.push((arguments.config.clone(), config));
    if let Some((path, _)) =
        written.iter().rfind(|(path, _)| !arguments.force && path.symlink_metadata().is_ok())
    {
        return Err(Error::new("it exists already").in_file(path.display()).help(format!(
            "add the library to {CONFIG} and run `symgate accept`, or start over with --force"
        )));
    }
    files::replace(&written)?;
    messages.iter().for_each(|message| tell("wrote", message));
    tell(
        "wrote",
        &format!(
            "{}; commit these files, and run `symgate check` after each build",
            arguments.config.display()
        ),
    );
    Ok(status)
}

fn open(loader: &InputReader, path: &Path) -> Result<Input> {
    let input = loader.open(path)?;
    if !path.is_file() && !path.is_dir() {
        return Err(Error::new("`check` could not read this again")
            .in_file(path.display())
            .help("give a file or a folder"));
    }
    Ok(input)
}

fn describe(path: &Path, library: &Library, symbols_only: bool) -> String {
    let typed = library.abi.interface().filter(|symbol| symbol.ty.is_some()).count();
    let types = match library.evidence.untyped_because.as_ref().map(crate::report::no_types) {
        _ if typed > 0 => format!(", {typed} with types"),
        Some(why) if !symbols_only => format!("; no types, since it {why}"),
        _ => String::new(),
    };
    let definitions = library.abi.reached_types().into_iter().map(|id| &library.abi.types[id]);
    let mut names: Vec<&str> =
        definitions.filter(|d| d.private).map(Definition::bare_name).collect();
    names.sort_unstable();
    let private = match names.len() {
        0 => String::new(),
        _ => format!("; private, and so not guarded: {}", list_truncated(&names, 5)),
    };
    format!(
        "{}: {}{types}{private}",
        path.display(),
        pluralize(library.abi.interface().count(), "export")
    )
}

/// A name that is safe as a file name whatever the soname holds.
fn unique_name(soname: &str, taken: &mut Vec<String>) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() || "_-+.".contains(c) { c } else { '_' };
    let stem: String = library_stem(soname).chars().take(100).map(safe).collect();
    let stem =
        Some(stem.trim_matches(['.', '-'])).filter(|stem| !stem.is_empty()).unwrap_or("library");
    let candidates = (1..).map(|n| if n == 1 { stem.to_owned() } else { format!("{stem}-{n}") });
    let name = candidates.into_iter().find(|name| !taken.contains(name)).unwrap_or_default();
    taken.push(name.clone());
    name
}

/// A link such as `libtide.so` still leads to the library once its version has changed.
fn lasting_name(file: &Path, soname: &str) -> PathBuf {
    let soname = crate::names::file_name(soname);
    let unversioned = soname.find(".so.").map_or(soname, |end| &soname[..end + 3]);
    let mut links = [unversioned, soname].into_iter().map(|name| file.with_file_name(name));
    links
        .find(|link| link.canonicalize().ok() == file.canonicalize().ok())
        .unwrap_or_else(|| file.to_owned())
}

/// A path as the config has it. One that the user gave as absolute stays so outside the project.
fn from(folder: &Path, path: &Path) -> String {
    let relative = glob::relative_to(path, folder);
    let kept = if path.is_absolute() && relative.starts_with("..") { path } else { &relative };
    Some(kept.display().to_string()).filter(|text| !text.is_empty()).unwrap_or(".".to_owned())
}

fn shared_settings(reading: &Reading, folder: &Path) -> String {
    let paths = |paths: &[PathBuf]| paths.iter().map(|path| from(folder, path)).collect::<Vec<_>>();
    let lists = [
        ("headers", paths(&reading.headers)),
        ("debug", paths(&reading.debug)),
        ("lib-dir", paths(&reading.lib_dir)),
        ("opaque", reading.opaque.clone()),
        ("public", reading.public.clone()),
    ];
    let lists =
        lists.into_iter().map(|(key, items)| (key, (!items.is_empty()).then(|| list(&items))));
    let values = [
        ("symbols-only", reading.symbols_only.then(|| "true".to_owned())),
        ("input-format", reading.input_format.map(|format| format.name())),
        ("arch", reading.arch.as_deref().map(|arch| scalar(arch).into_owned())),
    ];
    lists.chain(values).filter_map(|(key, value)| Some(format!("{key}: {}\n", value?))).collect()
}
