//! What the targets in `fuzz/` run.

use crate::compare::{self, Options};
use crate::model::Library;
use crate::policy::abignore::Suppressions;
use crate::policy::config::Config;
use crate::read::listing::Format;
use crate::read::{self, Context, Detail, package};
use crate::report::{self, Report, Section, Style};
use crate::{baseline, input};

/// A binary with its debug info.
pub fn binary(bytes: &[u8]) {
    for detail in [Detail::Types, Detail::Imports] {
        exercise(&read::binary(bytes, &Context::bare("in", detail)).unwrap_or_default());
    }
}

/// Format detection, and each reader of listings and profiles.
pub fn listing(bytes: &[u8]) {
    as_format(bytes, None);
    let formats = <Format as clap::ValueEnum>::value_variants();
    as_format(bytes, Some(formats[bytes.len() % formats.len()]));
    let _ = read::usage::read(&String::from_utf8_lossy(bytes));
}

/// A version script.
pub fn script(bytes: &[u8]) {
    as_format(bytes, Some(Format::VersionScript));
}

/// A baseline, a config or a suppression file.
pub fn yaml(bytes: &[u8]) {
    as_format(bytes, Some(Format::Baseline));
    let text = String::from_utf8_lossy(bytes);
    let _ = Config::parse(&text);
    let _ = Suppressions::default().add("in", &text);
}

/// A package or an archive.
pub fn archive(bytes: &[u8]) {
    let _ = package::unpack(bytes).map(|unpacked| unpacked.find_all("libt.so".as_ref()));
}

fn as_format(bytes: &[u8], format: Option<Format>) {
    exercise(
        &input::read_any(bytes, format, &Context::bare("in", Detail::Types), &Default::default())
            .unwrap_or_default(),
    );
}

/// Whatever was read can be written, read back, compared and reported.
fn exercise(libraries: &[Library]) {
    let (Some(first), Some(last)) = (libraries.first(), libraries.last()) else { return };
    let again = baseline::read(&baseline::write([first])).expect("a written baseline reads back");
    let section = |new| Section {
        comparison: compare::compare(first, new, &Options::default()),
        ..Section::default()
    };
    let report = Report {
        sections: [&again[0], last, &Library::default()].map(section).into(),
        ..Report::default()
    };
    report::render(&report, report::Format::Text, Style::default());
    let _ = report::dump::render(&[first], report::dump::Format::VersionScript);
}
