//! Reads the files that a policy needs: suppressions, programs and profiles.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::Offset;

use super::Observer;
use crate::error::{Error, Result};
use crate::input::{InputReader, files};
use crate::policy::abignore::Suppressions;
use crate::policy::{Policy, PolicyOptions};
use crate::program::{NamedProfile, Users};
use crate::read::{self, text_cleanup};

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
    let users = read_users(&options.used_by, reader)?;
    if options.only_used && users.programs.is_empty() {
        return Err(Error::settings("--only-used needs programs, given with --used-by")
            .help("a profile cannot show that a symbol is unused"));
    }
    let today = Offset::UTC.to_datetime(Timestamp::now()).date();
    Ok(Policy::new(options, suppressions, users, today))
}

fn read_users(paths: &[PathBuf], reader: &InputReader) -> Result<Users> {
    let mut users = Users::default();
    for path in paths {
        match read_profile(path)? {
            Some(profile) => users.profiles.push(profile),
            None => users.programs.extend(reader.programs(path)?),
        }
    }
    Ok(users)
}

/// `None` for a folder or a binary.
fn read_profile(path: &Path) -> Result<Option<NamedProfile>> {
    if path.is_dir() {
        return Ok(None);
    }
    let bytes = files::read(path)?;
    if read::is_binary(&bytes) {
        return Ok(None);
    }
    let file = path.display().to_string();
    let profile = text_cleanup::decode(&bytes).and_then(|text| read::usage::read(&text));
    let profile = profile.map_err(|error| error.in_file(&file))?;
    Ok(Some(NamedProfile { file, profile }))
}
