//! The payload of an RPM package: a cpio archive in the "New ASCII Format" of cpio(5).
//!
//! The `cpio` crate refuses a whole archive if one name in it is not UTF-8. RPM allows such names,
//! and a manual page in Latin-1 must not keep the library beside it from being read.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::contents::Unpacker;

/// The magic number, and thirteen fields of eight hexadecimal digits.
const HEADER_BYTES: usize = 110;
const MAGIC_BYTES: usize = 6;
const FIELD_BYTES: usize = 8;
const INODE_FIELD: usize = 0;
const MODE_FIELD: usize = 1;
const LINK_COUNT_FIELD: usize = 4;
const FILE_SIZE_FIELD: usize = 6;
const NAME_SIZE_FIELD: usize = 11;

const S_IFMT: u64 = 0o170_000;
const S_IFREG: u64 = 0o100_000;
const S_IFLNK: u64 = 0o120_000;

/// The name of the last entry.
const TRAILER: &str = "TRAILER!!!";

struct Header {
    inode: u64,
    mode: u64,
    link_count: u64,
    file_size: u64,
    /// With the final NUL.
    name_size: u64,
}

pub fn unpack(mut archive: impl Read, unpacker: &mut Unpacker) -> io::Result<()> {
    // Of the names of one file, only the last comes with its contents.
    let mut earlier_names: FxHashMap<u64, Vec<PathBuf>> = FxHashMap::default();
    loop {
        let header = read_header(&mut archive)?;
        let name_padding = padding_after(HEADER_BYTES as u64 + header.name_size);
        let path = read_path(&mut archive, header.name_size, name_padding)?;
        if path == Path::new(TRAILER) {
            break;
        }

        let mut content = archive.by_ref().take(header.file_size);
        match header.mode & S_IFMT {
            S_IFLNK => unpacker.add_symlink(&path, &read_path(&mut content, header.file_size, 0)?),
            S_IFREG if header.link_count > 1 && header.file_size == 0 => {
                earlier_names.entry(header.inode).or_default().push(path);
            }
            S_IFREG => {
                unpacker.add_file(&path, content, header.file_size)?;
                for name in earlier_names.remove(&header.inode).unwrap_or_default() {
                    unpacker.add_hard_link(&name, &path);
                }
            }
            _ => _ = io::copy(&mut content, &mut io::sink())?,
        }
        archive.read_exact(&mut [0; 3][..padding_after(header.file_size) as usize])?;
    }
    for empty_file in earlier_names.values().flatten() {
        unpacker.add_file(empty_file, io::empty(), 0)?;
    }
    Ok(())
}

fn read_header(archive: &mut impl Read) -> io::Result<Header> {
    let mut bytes = [0; HEADER_BYTES];
    archive.read_exact(&mut bytes)?;
    // This is RPM's own variant, whose entries have no names.
    if bytes.starts_with(b"07070X") {
        let cause =
            "it has the format of RPM 6 or a file of over 4 GiB, which symgate does not read";
        return Err(io::Error::new(io::ErrorKind::Unsupported, cause));
    }
    parse_header(&bytes).ok_or_else(|| io::Error::other("its payload is no cpio archive"))
}

fn parse_header(bytes: &[u8; HEADER_BYTES]) -> Option<Header> {
    if !bytes.starts_with(b"07070") {
        return None;
    }
    Some(Header {
        inode: field(bytes, INODE_FIELD)?,
        mode: field(bytes, MODE_FIELD)?,
        link_count: field(bytes, LINK_COUNT_FIELD)?,
        file_size: field(bytes, FILE_SIZE_FIELD)?,
        name_size: field(bytes, NAME_SIZE_FIELD)?,
    })
}

fn field(header: &[u8; HEADER_BYTES], index: usize) -> Option<u64> {
    let start = MAGIC_BYTES + index * FIELD_BYTES;
    let digits = std::str::from_utf8(&header[start..start + FIELD_BYTES]).ok()?;
    u64::from_str_radix(digits, 16).ok()
}

/// The buffer grows only as bytes arrive, since `length` comes from the input.
fn read_path(archive: &mut impl Read, length: u64, padding: u64) -> io::Result<PathBuf> {
    let mut bytes = Vec::new();
    archive.take(length + padding).read_to_end(&mut bytes)?;
    let path = bytes.get(..length as usize).ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok(String::from_utf8_lossy(path).trim_end_matches('\0').into())
}

/// Headers and contents start at multiples of four bytes.
fn padding_after(length: u64) -> u64 {
    length.next_multiple_of(4) - length
}

#[cfg(test)]
mod tests {
    use super::super::contents::{InMemory, Package};
    use super::*;

    fn push_entry(archive: &mut Vec<u8>, name: &[u8], content: &[u8]) {
        let mut fields = [0; 13];
        fields[MODE_FIELD] = S_IFREG as usize;
        fields[FILE_SIZE_FIELD] = content.len();
        fields[NAME_SIZE_FIELD] = name.len() + 1;
        archive.extend(b"070701");
        for field in fields {
            archive.extend(format!("{field:08x}").bytes());
        }
        archive.extend(name);
        archive.resize((archive.len() + 1).next_multiple_of(4), 0);
        archive.extend(content);
        archive.resize(archive.len().next_multiple_of(4), 0);
    }

    #[test]
    fn a_name_in_latin1_does_not_hide_the_library() {
        let mut archive = Vec::new();
        push_entry(&mut archive, b"./usr/share/caf\xe9", b"text");
        push_entry(&mut archive, b"./usr/lib/libt.so", b"\x7fELF.");
        push_entry(&mut archive, TRAILER.as_bytes(), b"");
        let mut unpacker = Unpacker { package: Package::default(), store: &InMemory };
        unpack(&archive[..], &mut unpacker).unwrap();
        assert_eq!(&*unpacker.package.read(Path::new("usr/lib/libt.so")).unwrap(), b"\x7fELF.");
    }
}
