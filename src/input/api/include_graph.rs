//! Which public headers include which, going by their text, and the folders that this implies.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use super::headers::Header;
use crate::heuristics::header_files::is_system_header_name;
use crate::read::header::Include;

pub struct IncludeGraph {
    /// For each header, the indexes of those that include it.
    pub includers: Vec<Vec<usize>>,
    /// What has to be on the include path for the headers to find each other.
    pub folders: BTreeSet<PathBuf>,
}

impl IncludeGraph {
    pub fn of(headers: &[Header]) -> Self {
        let mut by_file_name: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, header) in headers.iter().enumerate() {
            by_file_name.entry(header.path.file_name()).or_default().push(index);
        }
        let mut graph =
            Self { includers: vec![Vec::new(); headers.len()], folders: BTreeSet::new() };
        for (index, header) in headers.iter().enumerate() {
            for include in &header.text.includes {
                let namesakes = by_file_name.get(&Path::new(&include.path).file_name());
                let namesakes = namesakes.map_or(&[][..], Vec::as_slice);
                if let Some(included) = graph.resolve(headers, header, include, namesakes)
                    && included != index
                {
                    graph.includers[included].push(index);
                }
            }
        }
        graph
    }

    /// Which of the headers with the right file name a directive means.
    fn resolve(
        &mut self,
        headers: &[Header],
        includer: &Header,
        include: &Include,
        namesakes: &[usize],
    ) -> Option<usize> {
        let written = Path::new(&include.path);
        let beside = includer.path.with_file_name(written);
        if include.is_quoted
            && let Ok(real) = beside.canonicalize()
        {
            let paths = [&real, &beside];
            return namesakes.iter().copied().find(|&index| paths.contains(&&headers[index].path));
        }
        let is_plain = written.components().all(|part| matches!(part, Component::Normal(_)));
        if !is_plain || is_system_header_name(&include.path) {
            return None;
        }
        let depth = written.components().count();
        let fitting = namesakes.iter().copied().filter(|&i| headers[i].path.ends_with(written));
        if let Some(nearest_top) = fitting.min_by_key(|&i| headers[i].path.components().count()) {
            self.folders.insert(headers[nearest_top].path.ancestors().nth(depth)?.to_owned());
            return Some(nearest_top);
        }
        // An umbrella header that was named alone includes parts that lie with it.
        let mut folders = includer.path.ancestors().skip(1).take(depth);
        self.folders.insert(folders.find(|folder| folder.join(written).is_file())?.to_owned());
        None
    }
}
