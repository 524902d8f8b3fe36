//! What Mach-O and PE files tell through `object`'s common interface.

use object::{ExportTarget, NameOrOrdinal, Object, ObjectSection, SectionKind};

use crate::model::{Kind, Symbol, Target};
use crate::names::name_from_bytes;

pub fn export_name(name: NameOrOrdinal<&[u8]>) -> String {
    match name {
        NameOrOrdinal::Name(name) => name_from_bytes(name),
        NameOrOrdinal::Ordinal(ordinal) => format!("#{ordinal}"),
    }
}

/// Fills in what an export's target tells: its kind, or where it is forwarded to.
pub fn describe_target<'a>(file: &impl Object<'a>, target: ExportTarget, symbol: &mut Symbol) {
    symbol.kind = match target {
        ExportTarget::Address { address } => {
            let holds =
                |start: u64, size: u64| address.checked_sub(start).is_some_and(|o| o < size);
            let section = file.sections().find(|s| holds(s.address(), s.size()));
            section
                .map(|s| if s.kind() == SectionKind::Text { Kind::Function } else { Kind::Object })
        }
        ExportTarget::Tls { .. } | ExportTarget::TlvDescriptor { .. } => Some(Kind::Tls),
        ExportTarget::Resolver { .. } => Some(Kind::Ifunc),
        ExportTarget::Reexport { library, name } => {
            symbol.forward =
                Some(format!("{}.{}", name_from_bytes(library), export_name(name)).into());
            None
        }
        _ => None,
    };
}

pub fn target<'a>(file: &impl Object<'a>, system: &str) -> Target {
    crate::target::of_architecture(file.architecture(), file.sub_architecture(), system)
}
