//! Which headers are one library's, in a development package that serves several.
//!
//! Assumes: they are those that name one of its exports, and the headers without functions that
//! those include, or that an umbrella header includes along with them.
//!
//! Can be wrong: a header for plugins names no export, and no other includes it. Its types and
//! constants then count only where an export leads to them. Reports list such headers.
//!
//! Overridden by: unpacking the package and naming its folders in `api`, which takes them all.

/// One header, in a list of all.
pub struct HeaderRole {
    pub names_an_export: bool,
    pub declares_functions: bool,
    /// Indexes into the list.
    pub includes: Vec<usize>,
}

/// For each header, whether it is the library's.
pub fn own_headers(headers: &[HeaderRole]) -> Vec<bool> {
    let mut pending = Vec::new();
    for (index, header) in headers.iter().enumerate() {
        if header.names_an_export {
            pending.push(index);
        } else if !header.declares_functions
            && header.includes.iter().any(|&included| headers[included].names_an_export)
        {
            pending.extend(&header.includes);
        }
    }
    let mut is_own = vec![false; headers.len()];
    while let Some(index) = pending.pop() {
        let header = &headers[index];
        if !is_own[index] && (header.names_an_export || !header.declares_functions) {
            is_own[index] = true;
            pending.extend(&header.includes);
        }
    }
    is_own
}
