//! Writes the text files of packages to a temporary folder, where a compiler can read them.

use std::fs;
use std::io;
use std::path::Path;

use tempfile::TempDir;

use super::file::PackageFile;
use crate::error::{Error, Result};
use crate::input::files::folder_of;
use crate::read::package::{Package, is_text};

const CONFLICTS: [io::ErrorKind; 3] =
    [io::ErrorKind::IsADirectory, io::ErrorKind::NotADirectory, io::ErrorKind::AlreadyExists];

/// A link becomes a copy of its target.
pub fn write_headers(file: &PackageFile) -> Result<TempDir> {
    let package = file.contents()?;
    let root = tempfile::tempdir().map_err(|error| Error::io("unpack it", &file.path, error))?;
    write_text(&package, root.path()).map_err(|error| Error::io("unpack it", &file.path, error))?;
    Ok(root)
}

/// All into one tree. Of two files with one path, that of the first package wins.
pub fn write_sysroot(files: &[&PackageFile]) -> Result<TempDir> {
    let root =
        tempfile::tempdir().map_err(|error| Error::io("write", Path::new("TMPDIR"), error))?;
    for file in files.iter().rev() {
        let written = write_text(&*file.contents()?, root.path());
        written.map_err(|error| Error::io("unpack it", &file.path, error))?;
    }
    // Links to folders and into other packages are still missing. They come last, so that nothing
    // is written through one, and their targets cannot leave the root.
    #[cfg(unix)]
    for file in files {
        for (link, target) in file.contents()?.links() {
            let (link, target) = (root.path().join(link), root.path().join(target));
            if target.exists() && fs::create_dir_all(folder_of(&link)).is_ok() {
                let _ = std::os::unix::fs::symlink(target, link);
            }
        }
    }
    Ok(root)
}

fn write_text(package: &Package, root: &Path) -> io::Result<()> {
    for name in package.paths().chain(package.links().map(|(link, _)| link)) {
        if !name.starts_with("usr/share/doc")
            && let Some(bytes) = package.read(name).filter(|bytes| is_text(bytes))
        {
            let copy = root.join(name);
            match fs::create_dir_all(folder_of(&copy)).and_then(|()| fs::write(&copy, &*bytes)) {
                // Another package has a folder where this one has a file, or the reverse.
                Err(error) if CONFLICTS.contains(&error.kind()) => {}
                outcome => outcome?,
            }
        }
    }
    Ok(())
}
