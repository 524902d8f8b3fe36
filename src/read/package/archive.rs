//! Walks each kind of package, and adds its files and links to a `Package`.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use object::read::archive::ArchiveFile;

use super::compression::decompress;
use super::meter::Meter;
use super::{Package, cpio};

/// Linux's `PATH_MAX`.
const LONGEST_LINK: u64 = 4096;

/// A Debian package is an `ar` archive with the files in its member `data.tar.*`: see deb(5).
pub fn unpack_deb(bytes: &[u8], meter: &Meter, package: &mut Package) -> io::Result<()> {
    for member in ArchiveFile::parse(bytes).map_err(io::Error::other)?.members() {
        let member = member.map_err(io::Error::other)?;
        if member.name().starts_with(b"data.tar") {
            return unpack_tar(member.data(bytes).map_err(io::Error::other)?, meter, package);
        }
    }
    Err(io::Error::other("it has no data.tar"))
}

/// An RPM package is its headers, and then a compressed cpio archive.
pub fn unpack_rpm(mut bytes: &[u8], meter: &Meter, package: &mut Package) -> io::Result<()> {
    rpm::PackageMetadata::parse(&mut bytes).map_err(io::Error::other)?;
    cpio::unpack(meter.wrap(decompress(bytes)?), package)
}

/// A tar archive, compressed or not.
pub fn unpack_tar(packed: impl BufRead, meter: &Meter, package: &mut Package) -> io::Result<()> {
    let mut archive = tar::Archive::new(meter.wrap(decompress(packed)?));
    for entry in archive.entries()? {
        let mut entry = entry?;
        let path = entry.path()?.into_owned();
        let entry_type = entry.header().entry_type();
        match entry.link_name()? {
            Some(target) if entry_type.is_symlink() => package.add_symlink(&path, &target),
            Some(target) => package.add_hard_link(&path, &target),
            None if entry_type.is_file() => {
                let length = package.add_file(&path, &mut entry)?;
                if length < entry.size() {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
            None => {}
        }
    }
    // A compressed stream proves itself whole only at its end.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    Ok(())
}

/// A zip archive, such as a wheel or a conda package.
pub fn unpack_zip(bytes: &[u8], meter: &Meter, package: &mut Package) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let is_symlink = entry.is_symlink();
        let is_conda_payload = name.starts_with("pkg-") && name.ends_with(".tar.zst");
        let content = meter.wrap(entry);
        if is_symlink {
            let mut target = String::new();
            content.take(LONGEST_LINK).read_to_string(&mut target)?;
            package.add_symlink(Path::new(&name), Path::new(&target));
        } else if is_conda_payload {
            unpack_tar(BufReader::new(content), meter, package)?;
        } else {
            package.add_file(Path::new(&name), content)?;
        }
    }
    Ok(())
}
