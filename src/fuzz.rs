//! What the targets in `fuzz/` run.

use crate::compare::compare_alone;
use crate::model::Library;
use crate::normalize::Declarations;
use crate::policy::abignore::Suppressions;
use crate::read::listing::Format;
use crate::read::{self, Context, Detail, build, package};
use crate::report::{self, Report, Section, Style};
use crate::{baseline, config, input};

/// A binary with its debug info.
pub fn binary(bytes: &[u8]) {
    if read::is_binary(bytes) {
        read_and_exercise(bytes, None, Detail::Types);
        read_and_exercise(bytes, None, Detail::Imports);
    }
}

/// Format detection, and each reader of listings and profiles.
pub fn listing(bytes: &[u8]) {
    read_and_exercise(bytes, None, Detail::Types);
    let format = Format::ALL[bytes.len() % Format::ALL.len()];
    read_and_exercise(bytes, Some(format), Detail::Types);
    let _ = read::usage::read(&String::from_utf8_lossy(bytes));
}

/// A version script, or a file of a build system.
pub fn script(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let _ = build::automake::read(&text);
    let _ = build::cmake::install_script(&text);
    let _ = build::meson::installs(&text);
    let _ = build::pkg_config_flags(&text);
    build::automake::configure_arguments(&text);
    build::cmake::exported_definitions(&text);
    build::compiler_flags(&text);
    read_and_exercise(bytes, Some(Format::VersionScript), Detail::Types);
}

/// A baseline, a config or a suppression file.
pub fn yaml(bytes: &[u8]) {
    read_and_exercise(bytes, Some(Format::Baseline), Detail::Types);
    let text = String::from_utf8_lossy(bytes);
    let _ = config::parse(&text);
    let _ = Suppressions::default().add("in", &text);
}

/// A package or an archive.
pub fn archive(bytes: &[u8]) {
    let _ = package::metadata(bytes);
    if let Ok(unpacked) = package::unpack(bytes, &package::InMemory) {
        unpacked.find_all("libt.so".as_ref());
    }
}

/// Whatever can be read can be written, read back, compared and reported.
fn read_and_exercise(bytes: &[u8], format: Option<Format>, detail: Detail) {
    let context = Context::bare("in", detail);
    let libraries = input::read_any(bytes, format, &context, &Declarations::default(), None)
        .unwrap_or_default();
    let (Some(first), Some(last)) = (libraries.first(), libraries.last()) else { return };
    let read_back =
        baseline::read(&baseline::write([first])).expect("a written baseline reads back");

    let mut report = Report::default();
    for new in [&read_back[0], last, &Library::default()] {
        report
            .sections
            .push(Section { comparison: compare_alone(first, new), ..Section::default() });
    }
    report::render(&report, report::Format::Text, Style::default());
    let _ = report::dump::render(&[first], report::dump::Format::VersionScript);
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    fn seeds(target: &str) -> Vec<Vec<u8>> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(target);
        let files = fs::read_dir(folder).unwrap();
        files.map(|file| fs::read(file.unwrap().path()).unwrap()).collect()
    }

    #[test]
    fn each_listing_among_the_seeds_has_exports() {
        for seed in seeds("listing") {
            let context = Context::bare("in", Detail::Types);
            let read = input::read_any(&seed, None, &context, &Declarations::default(), None);
            assert!(!read.unwrap()[0].abi.symbols.is_empty());
        }
    }

    /// A panic fails it, and so does a baseline that is written and cannot be read back.
    #[test]
    fn no_reader_panics_on_a_seed_that_is_cut_or_damaged() {
        let mut random = fastrand::Rng::with_seed(1);
        let targets = [("listing", listing as fn(&[u8])), ("script", script), ("yaml", yaml)];
        for (name, target) in targets {
            for seed in seeds(name) {
                for _ in 0..100 {
                    let mut bytes = seed.clone();
                    let at = random.usize(..seed.len());
                    match random.u8(..4) {
                        0 => bytes.truncate(at),
                        1 => bytes[at] = random.u8(..),
                        2 => bytes[at] = seed[random.usize(..seed.len())],
                        _ => drop(bytes.drain(at..seed.len().min(at + random.usize(..40)))),
                    }
                    target(&bytes);
                }
            }
        }
    }
}
