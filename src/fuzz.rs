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
