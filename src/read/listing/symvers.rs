//! The `Module.symvers` of a Linux kernel: a checksum, a symbol, its module, how it is exported
//! and its namespace, with tabs between them.

use super::format::{Reader, Signature};
use super::rows::{RowSyntax, is_name, parse_hex};
use crate::error::Result;
use crate::model::{Abi, KernelExport, Library, Symbol, Version};
use crate::read::Context;
use crate::read::text_cleanup::Output;

pub const READER: Reader = Reader { signature: Signature::Heading(is_row), read };

const SYNTAX: RowSyntax =
    RowSyntax { synopsis: "0xCRC symbol module EXPORT_SYMBOL[_GPL] [namespace]", is_row };

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let mut abi = Abi::default();
    for line in output.lines.iter().filter(|line| !line.is_prose) {
        if let Some(symbol) = parse_row(line.text) {
            abi.symbols.push(symbol);
        } else if line.text.trim_start().starts_with("0x") || line.text.contains("EXPORT_") {
            abi.incomplete = Some(SYNTAX.cut_or_error(output, line)?);
        }
    }
    Ok(vec![abi.into()])
}

fn is_row(text: &str) -> bool {
    parse_row(text).is_some()
}

fn parse_row(text: &str) -> Option<Symbol> {
    let text = text.trim().strip_prefix("0x")?;
    // A module's path may have blanks, and a paste may have lost its tabs.
    let separator = if text.contains('\t') { '\t' } else { ' ' };
    let fields = text.split(separator).map(str::trim).filter(|field| !field.is_empty());
    let fields = Vec::from_iter(fields);
    let (checksum, name, export, namespace) = match fields[..] {
        [checksum, name, _module, export] => (checksum, name, export, None),
        // Linux 5.4 has the namespace in the middle.
        [checksum, name, _module, export, namespace]
        | [checksum, name, namespace, _module, export]
            if export.starts_with("EXPORT_") =>
        {
            (checksum, name, export, Some(namespace))
        }
        _ => return None,
    };
    let is_gpl_only = match export {
        "EXPORT_SYMBOL" | "EXPORT_UNUSED_SYMBOL" | "EXPORT_SYMBOL_GPL_FUTURE" | "(unknown)" => {
            false
        }
        "EXPORT_SYMBOL_GPL" | "EXPORT_UNUSED_SYMBOL_GPL" => true,
        _ => return None,
    };
    // Without CONFIG_MODVERSIONS, all are zero.
    let checksum = Some(u32::try_from(parse_hex(checksum)?).ok()?).filter(|&sum| sum != 0);
    let kernel = KernelExport { checksum, is_gpl_only, namespace: namespace.map(str::to_owned) };
    let symbol =
        Symbol { kernel: Some(Box::new(kernel)), ..Symbol::new(name, Version::Unversioned) };
    if is_name(name) { Some(symbol) } else { None }
}
