//! Which definition the loader gives a reference, as `check_match` and `do_lookup_x` in glibc's
//! `elf/dl-lookup.c` decide it, or `find_sym` in musl's `ldso/dynlink.c`.

use crate::model::{Abi, LoaderRules, Symbol};

/// Among the versions of one name in `abi`, the one that a reference binds to. `wanted` is the
/// node that the reference asks for.
pub fn bind<'a>(
    rules: LoaderRules,
    abi: &Abi,
    versions: &'a [Symbol],
    wanted: Option<&str>,
) -> Option<&'a Symbol> {
    match (rules, wanted) {
        // musl reads no version but whether it is hidden.
        (LoaderRules::Musl, _) => default_version(versions),
        (LoaderRules::Glibc, Some(node)) => bind_versioned(versions, node),
        (LoaderRules::Glibc, None) => bind_unversioned(abi, versions),
    }
}

/// `check_match` takes the version that is asked for, or a definition that has none.
fn bind_versioned<'a>(versions: &'a [Symbol], node: &str) -> Option<&'a Symbol> {
    versions.iter().find(|symbol| symbol.node() == Some(node)).or_else(|| without_node(versions))
}

/// The program was linked before the name had versions, so it wants the oldest behaviour.
fn bind_unversioned<'a>(abi: &Abi, versions: &'a [Symbol]) -> Option<&'a Symbol> {
    // `check_match` takes a version index below 3 at once: no node, or the first one.
    if let Some(symbol) = without_node(versions) {
        return Some(symbol);
    }
    if let Some(symbol) = versions.iter().find(|symbol| is_in_first_node(abi, symbol)) {
        return Some(symbol);
    }
    // Failing that, `do_lookup_x` takes the one version that is not hidden: the default.
    default_version(versions)
}

fn default_version(versions: &[Symbol]) -> Option<&Symbol> {
    versions.iter().find(|symbol| symbol.default_mark() != Some(false))
}

fn without_node(versions: &[Symbol]) -> Option<&Symbol> {
    versions.iter().find(|symbol| symbol.node().is_none())
}

fn is_in_first_node(abi: &Abi, symbol: &Symbol) -> bool {
    symbol.node().and_then(|name| abi.node(name)).is_some_and(|node| node.first)
}
