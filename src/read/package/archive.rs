//! Walks a tar or zip archive, and adds its files and links to a package.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use super::compression::{decompress, is_compressed};
use super::contents::Unpacker;
use super::meter::Meter;

/// Linux's `PATH_MAX`.
const LONGEST_LINK: u64 = 4096;
const TAR_BLOCK_BYTES: usize = 512;

/// A tar archive, compressed or not.
pub fn unpack_tar(
    mut packed: impl BufRead,
    meter: &Meter,
    unpacker: &mut Unpacker,
) -> io::Result<()> {
    let is_plain = !is_compressed(packed.fill_buf()?);
    let mut stream = meter.wrap(decompress(packed)?);
    let mut start = Vec::new();
    stream.by_ref().take(TAR_BLOCK_BYTES as u64).read_to_end(&mut start)?;
    if !is_tar(&start) {
        // Damage would explain it, and shows only at the end.
        io::copy(&mut stream, &mut io::sink())?;
        let cause = "it holds no tar archive, or has a compression that symgate does not read";
        return Err(io::Error::new(io::ErrorKind::Unsupported, cause));
    }

    let mut archive = tar::Archive::new(start.as_slice().chain(stream));
    for entry in archive.entries()? {
        let entry = entry?;
        let path = entry.path()?.into_owned();
        let (entry_type, length) = (entry.header().entry_type(), entry.size());
        match entry.link_name()? {
            Some(target) if entry_type.is_symlink() => unpacker.add_symlink(&path, &target),
            Some(target) if entry_type.is_hard_link() => unpacker.add_hard_link(&path, &target),
            _ if entry_type.is_file()
                || entry_type.is_gnu_sparse()
                || entry_type.is_contiguous() =>
            {
                unpacker.add_file(&path, entry, length)?;
            }
            _ if entry_type.is_fifo()
                || entry_type.is_character_special()
                || entry_type.is_block_special() =>
            {
                unpacker.add_file(&path, io::empty(), 0)?;
            }
            _ => {}
        }
    }
    // A compressed stream proves itself whole only at its end, and a plain one by its second block
    // of zeros.
    let trailing_bytes = io::copy(&mut archive.into_inner(), &mut io::sink())?;
    if is_plain && trailing_bytes == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(())
}

pub fn has_tar_magic(start: &[u8]) -> bool {
    start.get(257..262) == Some(b"ustar")
}

/// The oldest format has no magic number, and an empty archive has only zeros.
fn is_tar(start: &[u8]) -> bool {
    has_tar_magic(start)
        || start.len() == TAR_BLOCK_BYTES
            && (tar::Header::from_byte_slice(start).cksum().is_ok()
                || start.iter().all(|&byte| byte == 0))
}

/// A zip archive, such as a wheel or a conda package.
pub fn unpack_zip(bytes: &[u8], meter: &Meter, unpacker: &mut Unpacker) -> io::Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let (is_folder, is_symlink, length) = (entry.is_dir(), entry.is_symlink(), entry.size());
        let is_conda_payload = name.starts_with("pkg-") && name.ends_with(".tar.zst");
        if name.starts_with("info-") && name.ends_with(".tar.zst") {
            // conda's description of the package is not among the files that it installs.
            continue;
        }
        let content = meter.wrap(entry);
        if is_symlink {
            let mut target = String::new();
            content.take(LONGEST_LINK).read_to_string(&mut target)?;
            unpacker.add_symlink(Path::new(&name), Path::new(&target));
        } else if is_conda_payload {
            unpack_tar(BufReader::new(content), meter, unpacker)?;
        } else if !is_folder {
            unpacker.add_file(Path::new(&name), content, length)?;
        }
    }
    Ok(())
}
