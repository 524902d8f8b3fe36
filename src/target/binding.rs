//! Which definition the loader gives a reference.

use crate::model::{Abi, Symbol};

/// Among the versions of one name, the one that glibc's loader binds a reference to.
pub fn bind<'a>(abi: &Abi, versions: &'a [Symbol], wanted: Option<&str>) -> Option<&'a Symbol> {
    let find = |test: &dyn Fn(&Symbol) -> bool| versions.iter().find(|symbol| test(symbol));
    let nodeless = || find(&|symbol| symbol.node().is_none());
    if wanted.is_some() {
        return find(&|symbol| symbol.node() == wanted).or_else(nodeless);
    }
    let in_first_node =
        |symbol: &Symbol| symbol.node().and_then(|n| abi.node(n)).is_some_and(|n| n.first);
    nodeless()
        .or_else(|| find(&in_first_node))
        .or_else(|| find(&|symbol| symbol.default_mark() != Some(false)))
}
