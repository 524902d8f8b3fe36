//! Packages and archives, unpacked into memory. Only binaries and links are kept, and no path
//! from an archive ever reaches the disk.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Component, Path, PathBuf};

use object::read::archive::ArchiveFile;

use super::Blob;
use crate::error::{Result, damaged};
use crate::limits;

const RPM_MAGIC: &[u8] = b"\xed\xab\xee\xdb";

#[derive(Default)]
pub struct Package {
    pub files: BTreeMap<PathBuf, Blob>,
    links: BTreeMap<PathBuf, PathBuf>,
}

#[derive(Clone, Copy)]
enum Compression {
    Gzip,
    Xz,
    Zstd,
    Bzip2,
}

pub fn is_package(bytes: &[u8]) -> bool {
    compression(bytes).is_some()
        || bytes.starts_with(b"!<arch>\ndebian-binary")
        || bytes.starts_with(b"PK\x03\x04")
        || bytes.starts_with(RPM_MAGIC)
        || bytes.get(257..262) == Some(b"ustar")
}

pub fn unpack(bytes: &[u8]) -> Result<Package> {
    let allowance = limits::unpacked_allowance(bytes.len() as u64, limits::UNPACKED_BYTES);
    let left = Cell::new(allowance);
    let mut package = Package::default();
    let unpacked = if bytes.starts_with(b"!<arch>") {
        package.add_deb(bytes, &left)
    } else if bytes.starts_with(b"PK") {
        package.add_zip(bytes, &left)
    } else if bytes.starts_with(RPM_MAGIC) {
        package.add_rpm(bytes, &left)
    } else {
        package.add_tar(bytes, &left)
    };
    match unpacked {
        Ok(()) => Ok(package),
        Err(_) if left.get() == 0 => Err(limits::exceeded_bytes("its unpacked size", allowance)),
        Err(error) => Err(damaged(error)),
    }
}

impl Package {
    /// The file at a path, through any links.
    pub fn open(&self, path: &Path) -> Option<(PathBuf, Blob)> {
        let mut path = normalised(path);
        for _ in 0..limits::LINKS_FOLLOWED {
            if let Some(bytes) = self.files.get(&path) {
                return Some((path, bytes.clone()));
            }
            let (link, target) =
                path.ancestors().find_map(|part| self.links.get_key_value(part))?;
            path = normalised(&target.join(path.strip_prefix(link).ok()?));
        }
        None
    }

    /// The files whose path ends in the given one.
    pub fn find_all(&self, ending: &Path) -> Vec<(PathBuf, Blob)> {
        let paths = self.files.keys().chain(self.links.keys());
        paths.filter(|path| path.ends_with(ending)).filter_map(|path| self.open(path)).collect()
    }

    fn add_file(&mut self, path: &Path, mut content: impl Read) -> io::Result<()> {
        let mut bytes = Vec::new();
        content.by_ref().take(64).read_to_end(&mut bytes)?;
        if super::is_binary(&bytes) && !bytes.starts_with(b"!<arch>") {
            content.read_to_end(&mut bytes)?;
            bytes.shrink_to_fit();
            self.files.insert(normalised(path), bytes.into());
        }
        io::copy(&mut content, &mut io::sink()).map(drop)
    }

    fn add_symlink(&mut self, path: &Path, target: &Path) {
        let target = path.parent().unwrap_or(path).join(target);
        self.links.insert(normalised(path), normalised(&target));
    }

    fn add_deb(&mut self, bytes: &[u8], left: &Cell<u64>) -> io::Result<()> {
        for member in ArchiveFile::parse(bytes).map_err(io::Error::other)?.members() {
            let member = member.map_err(io::Error::other)?;
            if member.name().starts_with(b"data.tar") {
                return self.add_tar(member.data(bytes).map_err(io::Error::other)?, left);
            }
        }
        Err(io::Error::other("it has no data.tar"))
    }

    fn add_tar(&mut self, packed: impl BufRead, left: &Cell<u64>) -> io::Result<()> {
        let mut archive = tar::Archive::new(Metered { inner: decompressed(packed)?, left });
        for entry in archive.entries()? {
            let mut entry = entry?;
            let (path, kind) = (entry.path()?.into_owned(), entry.header().entry_type());
            match entry.link_name()? {
                Some(target) if kind.is_symlink() => self.add_symlink(&path, &target),
                Some(target) => drop(self.links.insert(normalised(&path), normalised(&target))),
                None if kind.is_file() => {
                    let mut content = (&mut entry).take(u64::MAX);
                    self.add_file(&path, &mut content)?;
                    if u64::MAX - content.limit() < entry.size() {
                        return Err(io::ErrorKind::UnexpectedEof.into());
                    }
                }
                None => {}
            }
        }
        // A compressed stream proves itself whole only at its end.
        io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop)
    }

    fn add_zip(&mut self, bytes: &[u8], left: &Cell<u64>) -> io::Result<()> {
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
        for index in 0..archive.len() {
            let entry = archive.by_index(index)?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let is_link = entry.is_symlink();
            let mut content = Metered { inner: entry, left };
            if is_link {
                let mut target = String::new();
                content.by_ref().take(4096).read_to_string(&mut target)?;
                self.add_symlink(Path::new(&name), Path::new(&target));
            } else if name.starts_with("pkg-") && name.ends_with(".tar.zst") {
                self.add_tar(BufReader::new(content), left)?;
            } else {
                self.add_file(Path::new(&name), content)?;
            }
        }
        Ok(())
    }

    fn add_rpm(&mut self, mut bytes: &[u8], left: &Cell<u64>) -> io::Result<()> {
        rpm::PackageMetadata::parse(&mut bytes).map_err(io::Error::other)?;
        let mut payload = Metered { inner: decompressed(bytes)?, left };
        while self.add_cpio_entry(&mut payload)? {}
        Ok(())
    }

    /// Reads one entry of a "new ASCII" cpio archive, and says whether more follow.
    fn add_cpio_entry(&mut self, payload: &mut impl Read) -> io::Result<bool> {
        const FILE_TYPE: u64 = 0o170_000;
        const SYMLINK: u64 = 0o120_000;
        let mut header = [0; 110];
        payload.read_exact(&mut header)?;
        let field = |index: usize| {
            let digits = std::str::from_utf8(&header[6 + 8 * index..][..8]).ok();
            let number = digits.and_then(|digits| u64::from_str_radix(digits, 16).ok());
            number.filter(|_| header.starts_with(b"07070") && header[5] != b'X').ok_or_else(|| {
                io::Error::other("its payload is not a cpio archive of a kind that symgate reads")
            })
        };
        let (mode, size, name_size) = (field(1)?, field(6)?, field(11)?);
        let mut text = |length: u64, padded: u64| -> io::Result<PathBuf> {
            let mut bytes = Vec::new();
            payload.by_ref().take(padded).read_to_end(&mut bytes)?;
            let text = bytes.get(..length as usize).ok_or(io::ErrorKind::UnexpectedEof)?;
            Ok(String::from_utf8_lossy(text).trim_end_matches('\0').into())
        };
        let path = text(name_size, (110 + name_size).next_multiple_of(4) - 110)?;
        if mode & FILE_TYPE == SYMLINK {
            self.add_symlink(&path, &text(size, size.next_multiple_of(4))?);
        } else {
            self.add_file(&path, payload.by_ref().take(size))?;
            payload.read_exact(&mut [0; 3][..(size.next_multiple_of(4) - size) as usize])?;
        }
        Ok(path != Path::new("TRAILER!!!"))
    }
}

/// The path from the package's root, which `..` cannot leave.
fn normalised(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => clean.push(name),
            Component::ParentDir => drop(clean.pop()),
            _ => {}
        }
    }
    clean
}

fn compression(bytes: &[u8]) -> Option<Compression> {
    match bytes {
        [0x1f, 0x8b, ..] => Some(Compression::Gzip),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Compression::Xz),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Compression::Zstd),
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', ..] => Some(Compression::Bzip2),
        _ => None,
    }
}

fn decompressed<'a>(mut packed: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    const XZ_MEMORY_KIB: u32 = 256 << 10;
    Ok(match compression(packed.fill_buf()?) {
        None => Box::new(packed),
        Some(Compression::Gzip) => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
        Some(Compression::Xz) => {
            Box::new(lzma_rust2::XzReader::new_mem_limit(packed, true, XZ_MEMORY_KIB))
        }
        Some(Compression::Bzip2) => Box::new(bzip2::bufread::MultiBzDecoder::new(packed)),
        Some(Compression::Zstd) => Box::new(ZstdFrames(Some(zstd_frame(packed)?))),
    })
}

type ZstdFrame<R> = ruzstd::decoding::StreamingDecoder<R, ruzstd::decoding::FrameDecoder>;

fn zstd_frame<R: Read>(packed: R) -> io::Result<ZstdFrame<R>> {
    // conda's packages are written with a window of 128 MiB.
    ZstdFrame::new_with_max_window_size(packed, 256 << 20).map_err(io::Error::other)
}

/// A zstd stream may have several frames, and the decoder stops after one.
struct ZstdFrames<R: BufRead>(Option<ZstdFrame<R>>);

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = &mut self.0 {
            let read = frame.read(buffer)?;
            if read > 0 || buffer.is_empty() || frame.get_mut().fill_buf()?.is_empty() {
                return Ok(read);
            }
            self.0 = self.0.take().map(|frame| zstd_frame(frame.into_inner())).transpose()?;
        }
        Ok(0)
    }
}

/// Fails once the package has unpacked to more than it may.
struct Metered<'a, R> {
    inner: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        self.left.set(self.left.get().saturating_sub(read as u64));
        if self.left.get() == 0 { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(read) }
    }
}
