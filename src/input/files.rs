//! Reading and writing single files, without hanging on a pipe or leaving half a file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::read::{Blob, text_cleanup};

/// How long a named pipe may stay without a writer.
const WRITER_PATIENCE: Duration = Duration::from_secs(1);

/// A file that the user named. It may be a pipe, as from `<(nm -D lib.so)`, or `-`.
pub fn read(path: &Path) -> Result<Blob> {
    let error = match read_file_or_pipe(path) {
        Err(error) => return Err(Error::io("read it", path, error)),
        Ok(Contents::Mapped(bytes)) => return Ok(bytes),
        Ok(Contents::Piped(bytes)) if bytes.len() as u64 > limits::PIPE_BYTES => {
            limits::exceeded_bytes("what came through the pipe", limits::PIPE_BYTES)
        }
        Ok(Contents::Piped(bytes)) if !bytes.is_empty() => return Ok(bytes.into()),
        Ok(Contents::Piped(_) | Contents::Empty) => {
            Error::new("it is empty").help("check the step that should have written it")
        }
        Ok(Contents::NotAFile) => Error::new("it is not a regular file").with_kind(ErrorKind::Io),
    };
    Err(error.in_file(path.display()))
}

/// The decoded text of what `read` gives.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read(path)?;
    let text = text_cleanup::decode(&bytes).map_err(|error| error.in_file(path.display()))?;
    Ok(text.into_owned())
}

/// A file that an input refers to, which has to be a regular one and not empty.
pub fn read_regular(path: &Path) -> Option<Blob> {
    let metadata = fs::metadata(path).ok()?;
    if !metadata.is_file() || metadata.len() == 0 {
        return None;
    }
    Blob::map(open_without_waiting(path).ok()?.into(), None).ok()
}

enum Contents {
    Mapped(Blob),
    /// A regular file of no length, which cannot be mapped.
    Empty,
    /// At most one byte more than the limit.
    Piped(Vec<u8>),
    /// A folder or a device.
    NotAFile,
}

fn read_file_or_pipe(path: &Path) -> io::Result<Contents> {
    if path == Path::new("-") {
        return Ok(Contents::Piped(drain(io::stdin().lock(), Duration::ZERO)?));
    }
    let file = open_without_waiting(path)?;
    let metadata = file.metadata()?;
    Ok(if is_pipe(&metadata) {
        Contents::Piped(drain(file, WRITER_PATIENCE)?)
    } else if !metadata.is_file() {
        Contents::NotAFile
    } else if metadata.len() == 0 {
        Contents::Empty
    } else {
        Contents::Mapped(Blob::map(file.into(), None)?)
    })
}

/// Reads a pipe to its end. A writer has `patience` to turn up.
fn drain(pipe: impl Read, patience: Duration) -> io::Result<Vec<u8>> {
    let start = Instant::now();
    let mut pipe = pipe.take(limits::PIPE_BYTES + 1);
    let mut bytes = Vec::new();
    loop {
        match pipe.read_to_end(&mut bytes) {
            Ok(_) if !bytes.is_empty() || start.elapsed() >= patience => return Ok(bytes),
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            _ => std::thread::sleep(Duration::from_millis(1)),
        }
    }
}

/// Opening a named pipe waits for a writer, perhaps for ever: see fifo(7).
#[cfg(unix)]
fn open_without_waiting(path: &Path) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)
}

#[cfg(not(unix))]
fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::open(path)
}

#[cfg(unix)]
fn is_pipe(metadata: &fs::Metadata) -> bool {
    use std::os::unix::fs::FileTypeExt;
    metadata.file_type().is_fifo()
}

#[cfg(not(unix))]
fn is_pipe(_: &fs::Metadata) -> bool {
    false
}

/// The folder of a file, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

/// Replaces files so that each is at all times whole, old or new. All are written out before the
/// first is renamed into place, so a full disk changes none.
pub fn replace(files: &[(PathBuf, impl AsRef<[u8]>)]) -> Result<()> {
    let mut staged = Vec::new();
    for (path, contents) in files {
        // A link stays a link, and the file behind it is replaced.
        let real_path = path.canonicalize().unwrap_or(path.clone());
        let file = stage(&real_path, contents.as_ref())
            .map_err(|error| Error::io("write it", path, error))?;
        staged.push((file, real_path));
    }
    for (file, path) in staged {
        file.persist(&path).map_err(|error| Error::io("write it", &path, error.error))?;
    }
    Ok(())
}

/// Writes a temporary file in the same folder, from where a rename is atomic.
fn stage(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    // Created the ordinary way, so that the user's umask decides who may read it.
    let mut file = tempfile::Builder::new()
        .prefix(".symgate-")
        .make_in(folder, |name| File::create_new(name))?;
    if let Ok(existing) = fs::metadata(path) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file_mut().write_all(contents)?;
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
