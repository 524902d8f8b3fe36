//! Reading and writing single files, without hanging on a pipe or leaving half a file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::limits;
use crate::read::{Blob, text_cleanup};

/// A file that the user named. It may be a pipe, as from `<(nm -D lib.so)`, or `-`.
pub fn read(path: &Path) -> Result<Blob> {
    let fail = |error: io::Error| Error::io("read it", path, error);
    let bytes = if path == Path::new("-") {
        drain(io::stdin().lock(), Duration::ZERO).map_err(fail)?
    } else {
        let file = open_without_waiting(path).map_err(fail)?;
        let metadata = file.metadata().map_err(fail)?;
        if metadata.is_file() && metadata.len() > 0 {
            return Blob::map(&file).map_err(fail);
        } else if metadata.is_file() {
            Vec::new()
        } else if is_pipe(&metadata) {
            drain(file, Duration::from_secs(1)).map_err(fail)?
        } else {
            return Err(Error::new("it is not a regular file").in_file(path.display()));
        }
    };
    let error = match bytes.len() as u64 {
        0 => Error::new("it is empty").help("check the step that should have written it"),
        length if length > limits::PIPE_BYTES => {
            limits::exceeded_bytes("what came through the pipe", limits::PIPE_BYTES)
        }
        _ => return Ok(bytes.into()),
    };
    Err(error.in_file(path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read(path)?;
    Ok(text_cleanup::decode(&bytes).map_err(|error| error.in_file(path.display()))?.into_owned())
}

/// A file that an input refers to, which has to be a regular one.
pub fn read_regular(path: &Path) -> Option<Blob> {
    fs::metadata(path).ok().filter(|metadata| metadata.is_file() && metadata.len() > 0)?;
    Blob::map(&open_without_waiting(path).ok()?).ok()
}

/// Reads a pipe to its end. A writer has `patience` to turn up.
fn drain(pipe: impl Read, patience: Duration) -> io::Result<Vec<u8>> {
    let (mut pipe, mut bytes, start) =
        (pipe.take(limits::PIPE_BYTES + 1), Vec::new(), Instant::now());
    loop {
        match pipe.read_to_end(&mut bytes) {
            Ok(_) if !bytes.is_empty() || start.elapsed() >= patience => return Ok(bytes),
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            _ => std::thread::sleep(Duration::from_millis(1)),
        }
    }
}

#[cfg(unix)]
fn open_without_waiting(path: &Path) -> io::Result<File> {
    std::os::unix::fs::OpenOptionsExt::custom_flags(File::options().read(true), libc::O_NONBLOCK)
        .open(path)
}

#[cfg(not(unix))]
fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::open(path)
}

#[cfg(unix)]
fn is_pipe(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_fifo(&metadata.file_type())
}

#[cfg(not(unix))]
fn is_pipe(_: &fs::Metadata) -> bool {
    false
}

/// The folder of a file, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Replaces files so that each is at all times whole, old or new. All are written out before the
/// first is renamed into place, so a full disk changes none.
pub fn replace(files: &[(PathBuf, String)]) -> Result<()> {
    let stage = |(path, text): &(PathBuf, String)| {
        staged(path, text).map_err(|e| Error::io("write it", path, e))
    };
    let staged: Vec<NamedTempFile> = files.iter().map(stage).collect::<Result<_>>()?;
    for (file, (path, _)) in staged.into_iter().zip(files) {
        file.persist(path).map_err(|error| Error::io("write it", path, error.error))?;
    }
    Ok(())
}

fn staged(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    // Created the ordinary way, so that the user's umask decides who may read it.
    let mut file = tempfile::Builder::new()
        .prefix(".symgate-")
        .make_in(folder, |name| File::create_new(name))?;
    if let Ok(existing) = fs::metadata(path) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file_mut().write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Writes a result to a file that the user named, which may be a device or a pipe.
pub fn write_output(path: &Path, text: String) -> Result<()> {
    if fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, text).map_err(|error| Error::io("write it", path, error));
    }
    replace(&[(path.to_owned(), text)])
}
