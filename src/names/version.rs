//! The names of version nodes, and their order.

use std::cmp::Ordering;

/// Orders runs of digits by value, so that `2.10` follows `2.9`.
pub fn version_order(a: &str, b: &str) -> Ordering {
    fn runs(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
        text.as_bytes().chunk_by(|x, y| x.is_ascii_digit() && y.is_ascii_digit()).map(|run| {
            let zeros = run.iter().take_while(|&&digit| digit == b'0').count();
            if run[0].is_ascii_digit() {
                (run.len() - zeros, &run[zeros..])
            } else {
                (usize::MAX, run)
            }
        })
    }
    runs(a).cmp(runs(b)).then_with(|| a.cmp(b))
}

/// Splits `GLIBC_2.34` into its family, `GLIBC_`, and its number, which may be empty.
pub fn split_node(node: &str) -> (&str, &str) {
    let numeric = |c: char| c.is_ascii_digit() || c == '.' || c == '_';
    let tail = &node[node.trim_end_matches(numeric).len()..];
    // In `LIBXML2_2.9` the first digit belongs to the family.
    let number = match tail.split_once('_') {
        Some((_, rest)) if !tail.starts_with('_') && rest.contains('.') => rest,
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
