//! An RPM package is a lead, two headers, and a compressed cpio archive. The `rpm` crate panics on
//! a damaged header, and only a few tags are needed.

use std::io;

use sha2::{Digest, Sha256};

use super::compression::decompress;
use super::contents::Unpacker;
use super::cpio;
use super::metadata::Metadata;
use super::meter::Meter;
use crate::text::hexadecimal;

pub const MAGIC: &[u8] = b"\xed\xab\xee\xdb";
const LEAD_BYTES: usize = 96;
const HEADER_MAGIC: &[u8] = b"\x8e\xad\xe8\x01";
/// The start of a header, and each entry of its index, are four numbers.
const RECORD_BYTES: usize = 16;

/// In the first header, of the second.
const SHA256_HEADER: usize = 273;
const NAME: usize = 1000;
const ARCH: usize = 1022;
const SOURCE_RPM: usize = 1044;
const PROVIDE_NAME: usize = 1047;
const REQUIRE_NAME: usize = 1049;
const PROVIDE_VERSION: usize = 1113;
const PAYLOAD_SHA256: usize = 5092;

struct Header<'a> {
    whole: &'a [u8],
    index: &'a [u8],
    data: &'a [u8],
}

pub fn unpack(bytes: &[u8], meter: &Meter, unpacker: &mut Unpacker) -> io::Result<()> {
    let (header, payload) = split(bytes)?;
    verify(payload, &header.strings(PAYLOAD_SHA256), "payload")?;
    let mut archive = meter.wrap(decompress(payload)?);
    cpio::unpack(&mut archive, unpacker)?;
    // A compressed stream proves itself whole only at its end.
    io::copy(&mut archive, &mut io::sink())?;
    Ok(())
}

pub fn metadata(bytes: &[u8]) -> io::Result<Metadata> {
    let (header, _) = split(bytes)?;
    let mut build_ids = Vec::new();
    let provided = header.strings(PROVIDE_NAME).into_iter().zip(header.strings(PROVIDE_VERSION));
    for (name, version) in provided {
        if name == "debuginfo(build-id)" {
            build_ids.push(version);
        }
    }
    // A name may have its machine after it, as in `tide(x86-64)`.
    let mut depends = header.strings(REQUIRE_NAME);
    for name in &mut depends {
        name.truncate(name.find('(').unwrap_or(name.len()));
    }
    Ok(Metadata {
        name: header.strings(NAME).concat(),
        architecture: header.strings(ARCH).concat(),
        source: header.strings(SOURCE_RPM).concat(),
        depends,
        build_ids,
    })
}

/// The second header, and the payload.
fn split(bytes: &[u8]) -> io::Result<(Header<'_>, &[u8])> {
    let signature = Header::at(bytes, LEAD_BYTES)?;
    let start = LEAD_BYTES + signature.whole.len().next_multiple_of(8);
    let header = Header::at(bytes, start)?;
    verify(header.whole, &signature.strings(SHA256_HEADER), "header")?;
    let payload = &bytes[start + header.whole.len()..];
    Ok((header, payload))
}

/// Packages from before RPM 4.14 state no such checksum.
fn verify(bytes: &[u8], stated: &[String], part: &str) -> io::Result<()> {
    match stated {
        [checksum, ..] if *checksum != hexadecimal(&Sha256::digest(bytes)) => {
            Err(io::Error::other(format!("its {part} does not match its checksum")))
        }
        _ => Ok(()),
    }
}

impl<'a> Header<'a> {
    fn at(bytes: &'a [u8], start: usize) -> io::Result<Self> {
        let header = bytes.get(start..).and_then(Self::parse);
        header.ok_or_else(|| io::Error::other(format!("its header at offset {start} is invalid")))
    }

    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (start, rest) = bytes.split_first_chunk()?;
        let [_, _, entries, data_length] = numbers(start);
        let (index, rest) = rest.split_at_checked(entries.checked_mul(RECORD_BYTES)?)?;
        let data = rest.get(..data_length)?;
        let whole = &bytes[..RECORD_BYTES + index.len() + data.len()];
        let header = Self { whole, index, data };
        let is_sound = header.entries().all(|[_, _, offset, _]| offset <= data.len());
        if start.starts_with(HEADER_MAGIC) && is_sound { Some(header) } else { None }
    }

    /// Each is a tag, a type, an offset into the data, and a count.
    fn entries(&self) -> impl Iterator<Item = [usize; 4]> {
        self.index.as_chunks().0.iter().map(numbers)
    }

    fn strings(&self, tag: usize) -> Vec<String> {
        let Some([_, _, offset, count]) = self.entries().find(|entry| entry[0] == tag) else {
            return Vec::new();
        };
        let strings = self.data[offset..].split(|&byte| byte == 0).take(count);
        strings.map(|bytes| String::from_utf8_lossy(bytes).into_owned()).collect()
    }
}

fn numbers(record: &[u8; RECORD_BYTES]) -> [usize; 4] {
    let words = record.as_chunks().0;
    [0, 1, 2, 3].map(|position| u32::from_be_bytes(words[position]) as usize)
}
