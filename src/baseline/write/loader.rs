//! The entries under `loader:` and `reexported:`.

use std::collections::BTreeMap;

use super::lines::write_line;
use crate::model::{FloatAbi, Loader};
use crate::yaml::{list, scalar, write_key};

const INDENT: &str = "  ";

/// Writes nothing if all is as usual.
pub fn write(out: &mut String, loader: &Loader) {
    if *loader == Loader::default() {
        return;
    }
    out.push_str("loader:\n");
    if loader.float_abi != FloatAbi::default() {
        write_line(out, INDENT, "float-abi", loader.float_abi.name());
    }
    for (key, is_set) in [
        ("program", loader.program),
        ("symbolic", loader.symbolic),
        ("executable-stack", loader.executable_stack),
        ("static-tls", loader.static_tls),
        ("nodlopen", loader.nodlopen),
        ("rpath", loader.rpath),
    ] {
        if is_set {
            write_line(out, INDENT, key, true);
        }
    }
    for (key, number) in
        [("isa-level", loader.isa_level.map(u64::from)), ("page-size", loader.page_size)]
    {
        if let Some(number) = number {
            write_line(out, INDENT, key, number);
        }
    }
    for (key, items) in [
        ("variant", &loader.variant),
        ("search-path", &loader.search_path),
        ("filters", &loader.filters),
        ("auxiliaries", &loader.auxiliaries),
    ] {
        if !items.is_empty() {
            write_line(out, INDENT, key, list(items));
        }
    }
    if !loader.from_host.is_empty() {
        write_names(out, "from-host", &loader.from_host);
    }
}

pub fn write_reexported(out: &mut String, reexported: &BTreeMap<String, Vec<String>>) {
    if !reexported.is_empty() {
        out.push_str("reexported:\n");
    }
    for (library, names) in reexported {
        write_names(out, library, names);
    }
}

fn write_names(out: &mut String, key: &str, names: &[String]) {
    write_key(out, INDENT, key);
    out.push_str(if names.is_empty() { " []\n" } else { "\n" });
    for name in names {
        out.extend([INDENT, INDENT, "- ", &scalar(name), "\n"]);
    }
}
