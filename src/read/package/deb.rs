//! A Debian package is an `ar` archive with the members `control.tar.*` and `data.tar.*`: see
//! deb(5) and deb-control(5).

use std::io;
use std::path::Path;

use object::read::archive::ArchiveFile;

use super::archive::unpack_tar;
use super::contents::{InMemory, Package, Unpacker};
use super::metadata::Metadata;
use super::meter::Meter;

pub const MAGIC: &[u8] = b"!<arch>\ndebian-binary";

pub fn unpack(bytes: &[u8], meter: &Meter, unpacker: &mut Unpacker) -> io::Result<()> {
    unpack_tar(member(bytes, "data.tar")?, meter, unpacker)
}

pub fn metadata(bytes: &[u8], meter: &Meter) -> io::Result<Metadata> {
    let mut unpacker = Unpacker { package: Package::default(), store: &InMemory };
    unpack_tar(member(bytes, "control.tar")?, meter, &mut unpacker)?;
    let Some(control) = unpacker.package.read(Path::new("control")) else {
        return Err(io::Error::other("it has no control file"));
    };
    // A line that starts with a blank goes on with the field before.
    let control = String::from_utf8_lossy(&control).replace("\n ", " ").replace("\n\t", " ");
    let mut metadata = Metadata::default();
    for (field, value) in control.lines().filter_map(|line| line.split_once(':')) {
        match &*field.to_ascii_lowercase() {
            "package" => metadata.name = package_name(value),
            "architecture" => metadata.architecture = value.trim().to_owned(),
            "source" => metadata.source = package_name(value),
            "depends" => metadata.depends = value.split([',', '|']).map(package_name).collect(),
            "build-ids" => metadata.build_ids = value.split_whitespace().map(From::from).collect(),
            _ => {}
        }
    }
    if metadata.source.is_empty() {
        metadata.source = metadata.name.clone();
    }
    Ok(metadata)
}

/// Without a version or an architecture, as in `libtide2:any (>= 2.1)`.
fn package_name(relation: &str) -> String {
    relation.trim().split([' ', '(', ':']).next().unwrap_or_default().to_owned()
}

fn member<'a>(bytes: &'a [u8], name: &str) -> io::Result<&'a [u8]> {
    for member in ArchiveFile::parse(bytes).map_err(io::Error::other)?.members() {
        let member = member.map_err(io::Error::other)?;
        if member.name().ends_with(b".lzma") {
            let cause = "it is compressed with lzma, which symgate does not read";
            return Err(io::Error::new(io::ErrorKind::Unsupported, cause));
        }
        if member.name().starts_with(name.as_bytes()) {
            return member.data(bytes).map_err(io::Error::other);
        }
    }
    Err(io::Error::other(format!("it has no {name}")))
}
