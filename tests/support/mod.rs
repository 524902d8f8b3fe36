//! What the test programs `cases`, `machines`, `rules`, `workflows` and `cli` share.

pub mod machines;
pub mod recipe;
pub mod sandbox;
pub mod sections;
pub mod tools;

use std::path::{Path, PathBuf};

/// The binary under test.
pub const SYMGATE: &str = env!("CARGO_BIN_EXE_symgate");

/// The top of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A file `GROUP/NAME.EXTENSION` that holds tests.
pub struct TestFile {
    /// Where it is.
    pub path: PathBuf,
    /// The name of its folder.
    pub group: String,
    /// Its own name, without the extension.
    pub name: String,
}

/// The files `*/*.EXTENSION` under a folder, in order.
pub fn test_files(folder: &Path, extension: &str) -> anyhow::Result<Vec<TestFile>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).min_depth(2).max_depth(2).sort_by_file_name() {
        let path = entry?.into_path();
        let relative = path.strip_prefix(folder)?.to_string_lossy().into_owned();
        if let Some(stem) = relative.strip_suffix(&format!(".{extension}"))
            && let Some((group, name)) = stem.split_once('/')
        {
            files.push(TestFile { path, group: group.to_owned(), name: name.to_owned() });
        }
    }
    anyhow::ensure!(!files.is_empty(), "{} holds no GROUP/NAME.{extension}", folder.display());
    Ok(files)
}
