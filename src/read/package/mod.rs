//! Packages and archives, unpacked. Their paths cannot leave the package's root.

mod archive;
mod compression;
mod contents;
mod cpio;
mod deb;
mod metadata;
mod meter;
mod rpm;

use std::io::{self, ErrorKind as IoKind};

#[cfg(any(test, fuzzing))]
pub use contents::InMemory;
pub use contents::{Content, Package, Store, is_text};
pub use metadata::Metadata;

use crate::error::{Error, ErrorKind, Result, damaged};
use crate::limits;
use contents::Unpacker;
use meter::Meter;

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const EXTENSIONS: [&str; 16] = [
    ".deb", ".ddeb", ".udeb", ".rpm", ".conda", ".whl", ".zip", ".tar", ".tar.gz", ".tgz",
    ".tar.xz", ".txz", ".tar.zst", ".tzst", ".tar.bz2", ".tbz2",
];

/// Whether the bytes start like a Debian or RPM package, a zip or tar archive, or compressed data.
pub fn is_package(bytes: &[u8]) -> bool {
    compression::is_compressed(bytes)
        || bytes.starts_with(deb::MAGIC)
        || bytes.starts_with(ZIP_MAGIC)
        || bytes.starts_with(rpm::MAGIC)
        || archive::has_tar_magic(bytes)
}

/// In a folder the name decides, since most compressed files are no packages.
pub fn is_named_like_package(name: &str) -> bool {
    EXTENSIONS.iter().any(|extension| name.ends_with(extension)) && !name.ends_with(".src.rpm")
}

/// What a Debian or RPM package says of itself, which costs no unpacking. `None` for an archive.
pub fn metadata(bytes: &[u8]) -> Result<Option<Metadata>> {
    let meter = Meter::new(limits::unpacked_allowance(bytes.len() as u64, limits::TEXT_BYTES));
    let metadata = if bytes.starts_with(deb::MAGIC) {
        deb::metadata(bytes, &meter)
    } else if bytes.starts_with(rpm::MAGIC) {
        rpm::metadata(bytes)
    } else {
        return Ok(None);
    };
    metadata.map(Some).map_err(|error| fault(error, &meter))
}

/// Unpacks what `is_package` accepts, up to a size that depends on the packed one.
pub fn unpack(bytes: &[u8], store: &dyn Store) -> Result<Package> {
    let meter = Meter::new(limits::unpacked_allowance(bytes.len() as u64, limits::UNPACKED_BYTES));
    let mut unpacker = Unpacker { package: Package::default(), store };
    let outcome = if bytes.starts_with(deb::MAGIC) {
        deb::unpack(bytes, &meter, &mut unpacker)
    } else if bytes.starts_with(ZIP_MAGIC) {
        archive::unpack_zip(bytes, &meter, &mut unpacker)
    } else if bytes.starts_with(rpm::MAGIC) {
        rpm::unpack(bytes, &meter, &mut unpacker)
    } else {
        archive::unpack_tar(bytes, &meter, &mut unpacker)
    };
    outcome.map_err(|error| fault(error, &meter))?;
    Ok(unpacker.package)
}

fn fault(error: io::Error, meter: &Meter) -> Error {
    match error.kind() {
        _ if meter.is_spent() => limits::exceeded_bytes("its unpacked size", meter.allowance),
        IoKind::Unsupported => Error::new(error).help("unpack it, and give what it holds"),
        // Only the store fails so.
        IoKind::StorageFull
        | IoKind::QuotaExceeded
        | IoKind::NotFound
        | IoKind::PermissionDenied
        | IoKind::ReadOnlyFilesystem => Error::new(format!("cannot unpack it: {error}"))
            .with_kind(ErrorKind::Io)
            .help("set TMPDIR to a folder with room for it"),
        _ => damaged(error),
    }
}
