//! Sibling modules do not import each other in a circle.
//!
//! A folder counts as one sibling. A module and its own `mod.rs` may use each other, but a name
//! that `mod.rs` only re-exports belongs to the sibling that defines it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::tree::Tree;

/// For each module, the siblings that it or its descendants use.
type Graph = BTreeMap<String, BTreeSet<String>>;

pub fn check(tree: &Tree) -> Vec<String> {
    let graph = sibling_graph(tree);
    let mut complaints = Vec::new();
    let mut reported = BTreeSet::new();
    for start in graph.keys() {
        if !reported.contains(start.as_str())
            && let Some(circle) = shortest_circle(&graph, start)
        {
            complaints.push(circle.join(" -> "));
            reported.extend(circle);
        }
    }
    complaints
}

fn sibling_graph(tree: &Tree) -> Graph {
    let mut graph = Graph::new();
    for module in tree.modules() {
        for used in tree.uses(module).modules {
            // The paths part at two siblings, unless one module lies inside the other.
            if let Some(depth) = module.path.iter().zip(&used).position(|(a, b)| a != b) {
                let user = module.path[..=depth].join("::");
                graph.entry(user).or_default().insert(used[..=depth].join("::"));
            }
        }
    }
    graph
}

/// The modules on the shortest way from `start` back to it, with `start` at both ends.
fn shortest_circle<'a>(graph: &'a Graph, start: &'a str) -> Option<Vec<&'a str>> {
    let mut seen = BTreeSet::new();
    let mut ways = VecDeque::from([vec![start]]);
    while let Some(way) = ways.pop_front() {
        let Some(successors) = graph.get(way[way.len() - 1]) else { continue };
        for next in successors {
            let mut longer = way.clone();
            longer.push(next);
            if next == start {
                return Some(longer);
            }
            if seen.insert(next) {
                ways.push_back(longer);
            }
        }
    }
    None
}

mod tests {
    use super::*;

    fn check_folder(parent: &str, a: &str, b: &str, c: &str) -> Vec<String> {
        check(&Tree::of(&[
            ("lib.rs", "mod read;"),
            ("read/mod.rs", &format!("mod a; mod b; mod c; {parent}")),
            ("read/a.rs", a),
            ("read/b.rs", b),
            ("read/c.rs", c),
        ]))
    }

    #[test]
    fn circles_of_two_and_of_three_are_found() {
        let complaints = check_folder("", "use super::b;", "use crate::read::a::A;", "");
        assert_eq!(complaints, ["read::a -> read::b -> read::a"]);

        let complaints =
            check_folder("", "use super::b;", "use super::c;", "type T = super::a::A;");
        assert_eq!(complaints, ["read::a -> read::b -> read::c -> read::a"]);
    }

    #[test]
    fn a_re_export_hides_no_circle() {
        for parent in ["pub use a::A;", "pub use self::a::*;"] {
            let complaints =
                check_folder(parent, "use super::b; pub struct A;", "use super::A;", "");
            assert_eq!(complaints, ["read::a -> read::b -> read::a"], "{parent}");
        }
    }

    #[test]
    fn a_folder_counts_as_one_sibling() {
        let complaints = check_folder("", "mod inner { use crate::read::b; }", "use super::a;", "");
        assert_eq!(complaints, ["read::a -> read::b -> read::a"]);
    }

    #[test]
    fn children_and_their_parent_may_use_each_other() {
        let parent = "pub use a::*; use b::B; pub struct Shared;";
        let child = "use super::*; use super::c; pub struct A(Shared);";
        assert!(check_folder(parent, child, "use super::{Shared, a, c};", "").is_empty());
    }
}
