//! Reads the files that a policy needs: suppressions, programs and profiles.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::Offset;

use super::Observer;
use crate::error::{Error, Result};
use crate::input::{InputReader, Programs, files};
use crate::policy::abignore::Suppressions;
use crate::policy::{Policy, PolicyOptions};
use crate::program::{NamedProfile, Users};
use crate::read::{self, package, text_cleanup};
use crate::report::wording;

pub fn load_policy(
    options: &PolicyOptions,
    reader: &InputReader,
    observer: &dyn Observer,
) -> Result<Policy> {
    let mut suppressions = Suppressions::default();
    for path in &options.suppressions {
        suppressions.add(&path.display().to_string(), &files::read_text(path)?)?;
    }
    for warning in &suppressions.warnings {
        observer.warning(warning);
    }
    let users = read_users(&options.used_by, reader, observer)?;
    if options.only_used && !users.has_programs() {
        return Err(Error::settings("--only-used needs programs, given with --used-by")
            .help("a profile cannot show that a symbol is unused"));
    }
    let today = Offset::UTC.to_datetime(Timestamp::now()).date();
    Ok(Policy::new(options, suppressions, users, today))
}

fn read_users(paths: &[PathBuf], reader: &InputReader, observer: &dyn Observer) -> Result<Users> {
    let mut users = Users::default();
    let mut without_programs = Vec::new();
    for path in paths {
        if let Some(profile) = read_profile(path)? {
            users.profiles.push(profile);
            continue;
        }
        let Programs { programs, passed_over } = reader.programs(path)?;
        for files in wording::passed_over(&passed_over, false) {
            observer.warning(&format!("used-by passed over {files}"));
        }
        if programs.is_empty() {
            without_programs.push(no_program_in(path));
        }
        for program in programs {
            users.add_program(program.library);
        }
    }
    // Of the packages that depend on a library, some only hold data.
    for error in without_programs {
        if !users.has_programs() {
            return Err(error);
        }
        observer.warning(&error.to_string());
    }
    Ok(users)
}

pub fn no_program_in(path: &Path) -> Error {
    Error::new("there is no dynamically linked ELF program here").in_file(path.display())
}

/// `None` for a folder, a package or a binary.
fn read_profile(path: &Path) -> Result<Option<NamedProfile>> {
    if path.is_dir() {
        return Ok(None);
    }
    let bytes = files::read(path)?;
    if read::is_binary(&bytes) || package::is_package(&bytes) {
        return Ok(None);
    }
    let file = path.display().to_string();
    let profile = text_cleanup::decode(&bytes).and_then(|text| read::usage::read(&text));
    let profile = profile.map_err(|error| error.in_file(&file))?;
    Ok(Some(NamedProfile { file, profile }))
}
