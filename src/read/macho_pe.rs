//! What Mach-O and PE files tell through `object`'s common interface.

use object::{ExportTarget, NameOrOrdinal, Object, ObjectSection, SectionKind};

use crate::model::{Kind, Symbol, Target};
use crate::names::name_from_bytes;

/// An export that has only an ordinal is called `#7`.
pub fn export_name(name: NameOrOrdinal<&[u8]>) -> String {
    match name {
        NameOrOrdinal::Name(name) => name_from_bytes(name),
        NameOrOrdinal::Ordinal(ordinal) => format!("#{ordinal}"),
    }
}

/// Fills in what an export's destination tells: its kind, or where it is forwarded to.
pub fn describe_export<'a>(file: &impl Object<'a>, destination: ExportTarget, symbol: &mut Symbol) {
    match destination {
        ExportTarget::Address { address } => symbol.kind = kind_at(file, address),
        ExportTarget::Tls { .. } | ExportTarget::TlvDescriptor { .. } => {
            symbol.kind = Some(Kind::Tls);
        }
        ExportTarget::Resolver { .. } => symbol.kind = Some(Kind::Ifunc),
        ExportTarget::Reexport { library, name } => {
            let forward = format!("{}.{}", name_from_bytes(library), export_name(name));
            symbol.forward = Some(forward.into());
        }
        _ => {}
    }
}

/// Neither format gives an export a kind, so its section has to tell.
fn kind_at<'a>(file: &impl Object<'a>, address: u64) -> Option<Kind> {
    for section in file.sections() {
        if address >= section.address() && address - section.address() < section.size() {
            let is_code = section.kind() == SectionKind::Text;
            return Some(if is_code { Kind::Function } else { Kind::Object });
        }
    }
    None
}

pub fn target<'a>(file: &impl Object<'a>, system: &str) -> Target {
    crate::target::of_architecture(file.architecture(), file.sub_architecture(), system)
}
