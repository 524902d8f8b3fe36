//! The names of version nodes, and their order.

use std::cmp::Ordering;

/// Orders runs of digits by value, so that `2.10` follows `2.9`.
pub fn version_order(left: &str, right: &str) -> Ordering {
    // Only equal names are equal: `2.01` and `2.1` are two nodes.
    pieces(left).cmp(pieces(right)).then_with(|| left.cmp(right))
}

/// A piece of a name. The derived order is the order of versions.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Piece<'a> {
    /// Without leading zeros, so that the longer number is the greater, however long it is.
    Number {
        length: usize,
        digits: &'a [u8],
    },
    Other(u8),
}

fn pieces(name: &str) -> impl Iterator<Item = Piece<'_>> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(piece)
}

/// `run` is a whole number, or one other byte.
fn piece(run: &[u8]) -> Piece<'_> {
    if !run[0].is_ascii_digit() {
        return Piece::Other(run[0]);
    }
    let zeros = run.iter().take_while(|&&digit| digit == b'0').count();
    Piece::Number { length: run.len() - zeros, digits: &run[zeros..] }
}

/// Splits `GLIBC_2.34` into its family, `GLIBC_`, and its number, which may be empty.
pub fn split_node(node: &str) -> (&str, &str) {
    let word = node.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '_');
    let tail = &node[word.len()..];
    let number = match tail.split_once('_') {
        // In `LIBXML2_2.9` the first digit belongs to the family.
        Some((digits, dotted)) if !digits.is_empty() && dotted.contains('.') => dotted,
        _ => tail.trim_start_matches(['_', '.']),
    };
    node.split_at(node.len() - number.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_sort_by_number() {
        let mut nodes = ["V_2.10", "V_PRIVATE", "V_2.9.1", "V_2.9", "V_2.0"];
        nodes.sort_by(|a, b| version_order(a, b));
        assert_eq!(nodes, ["V_2.0", "V_2.9", "V_2.9.1", "V_2.10", "V_PRIVATE"]);
    }

    #[test]
    fn nodes_split_into_family_and_number() {
        assert_eq!(split_node("GLIBC_2.2.5"), ("GLIBC_", "2.2.5"));
        assert_eq!(split_node("LIBXML2_2.9.1"), ("LIBXML2_", "2.9.1"));
        assert_eq!(split_node("OPENSSL_1_1_0"), ("OPENSSL_", "1_1_0"));
        assert_eq!(split_node("V1"), ("V", "1"));
        assert_eq!(split_node("GLIBC_PRIVATE"), ("GLIBC_PRIVATE", ""));
    }
}
