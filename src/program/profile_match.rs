//! Which exports of a library the names in a profile stand for.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Abi, Profile, Sample, Symbol};
use crate::names::demangle::{canonical, demangle, name_without_arguments};
use crate::names::library_stem;

/// What gcc appends to a copy of part of a function, which runs on that function's behalf.
const CLONE_SUFFIXES: [&str; 7] =
    [" [clone ", ".part.", ".isra.", ".constprop.", ".cold", ".lto_priv.", ".localalias"];
/// glibc calls its own exports through hidden aliases with this prefix.
const GLIBC_ALIAS_PREFIX: &str = "__GI_";

/// The exports of one library that a profile saw.
pub struct ProfileMatch<'a> {
    pub abi: &'a Abi,
    pub seen: Vec<SeenFunction<'a>>,
    /// Functions of the library's module that are internal, or too damaged to tell.
    pub unmatched: usize,
}

pub struct SeenFunction<'a> {
    pub sample: &'a Sample,
    /// The exports that it may be: the versions of one name, or the variants of a constructor.
    pub exports: Vec<&'a Symbol>,
}

pub fn match_profile<'a>(profile: &'a Profile, abi: &'a Abi) -> ProfileMatch<'a> {
    let index = FunctionIndex::new(abi);
    let own_stem = abi.name.as_deref().map(library_stem);
    let imports = FxHashSet::from_iter(profile.imports.iter().map(identity));
    let mut found = ProfileMatch { abi, seen: Vec::new(), unmatched: 0 };
    for sample in profile.samples.iter().chain(&profile.imports) {
        let module_stem = sample.module.as_deref().map(library_stem);
        let is_of_other_module =
            module_stem.is_some() && own_stem.is_some() && module_stem != own_stem;
        if !profile.ran(sample) || is_of_other_module {
            continue;
        }
        let mut exports = index.resolve(&sample.name);
        if let Some(node) = &sample.node {
            exports.retain(|symbol| symbol.node().is_none_or(|own| own == node));
        }
        if !exports.is_empty() {
            found.seen.push(SeenFunction { sample, exports });
            continue;
        }
        let may_be_own = match module_stem {
            Some(_) => own_stem.is_some(),
            None => !imports.contains(&identity(sample)),
        };
        if may_be_own {
            found.unmatched += 1;
        }
    }
    found
}

/// All that it holds, in a form that can be hashed.
fn identity(sample: &Sample) -> (Option<&str>, &str, Option<&str>, u64) {
    (sample.module.as_deref(), &sample.name, sample.node.as_deref(), sample.weight.to_bits())
}

/// A library's functions under the names that profilers give them.
struct FunctionIndex<'a> {
    abi: &'a Abi,
    /// Sorted by canonical name, so that a name which was cut short can be looked up too.
    functions: Vec<Function<'a>>,
    /// Indexes into `functions`, by name without template arguments and parameters.
    by_short_name: FxHashMap<String, Vec<usize>>,
}

struct Function<'a> {
    symbol: &'a Symbol,
    canonical_name: String,
    short_name: String,
}

impl<'a> Function<'a> {
    fn new(symbol: &'a Symbol) -> Self {
        let readable = symbol.readable_name();
        Self {
            symbol,
            canonical_name: canonical(&readable),
            short_name: name_without_arguments(&readable),
        }
    }
}

impl<'a> FunctionIndex<'a> {
    fn new(abi: &'a Abi) -> Self {
        let mut functions: Vec<Function> =
            abi.symbols.par_iter().filter(|symbol| !symbol.is_data()).map(Function::new).collect();
        functions.sort_by(|a, b| a.canonical_name.cmp(&b.canonical_name));
        let mut by_short_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, function) in functions.iter().enumerate() {
            by_short_name.entry(function.short_name.clone()).or_default().push(index);
        }
        Self { abi, functions, by_short_name }
    }

    /// The exports that a name stands for; none if it could be several different functions.
    fn resolve(&self, name: &str) -> Vec<&'a Symbol> {
        let name = without_clone_suffix(name);
        for exact in [name, name.trim_start_matches(GLIBC_ALIAS_PREFIX)] {
            let versions = self.abi.versions_of(exact);
            if !versions.is_empty() {
                return versions.iter().collect();
            }
        }
        let readable = demangle(name).unwrap_or_else(|| name.to_owned());
        let candidates = match readable.strip_suffix("...").or(readable.strip_suffix('…')) {
            Some(start) => self.starting_with(&canonical(start)).collect(),
            None => self.named(&readable),
        };
        if !is_one_function(&candidates) {
            return Vec::new();
        }
        candidates.iter().map(|function| function.symbol).collect()
    }

    fn starting_with(&self, start: &str) -> impl Iterator<Item = &Function<'a>> {
        let first = self.functions.partition_point(|function| *function.canonical_name < *start);
        self.functions[first..].iter().take_while(move |f| f.canonical_name.starts_with(start))
    }

    fn named(&self, readable: &str) -> Vec<&Function<'a>> {
        let wanted = canonical(readable);
        let mut found = Vec::new();
        for function in self.starting_with(&wanted).take_while(|f| f.canonical_name == wanted) {
            found.push(function);
        }
        if !found.is_empty() || !readable.contains("::") {
            return found;
        }
        if let Some(indexes) = self.by_short_name.get(&name_without_arguments(readable)) {
            found.extend(indexes.iter().map(|&index| &self.functions[index]));
        }
        // Where template arguments were lost, the parameters may still tell overloads apart.
        if !is_one_function(&found)
            && let Some(parameters_start) = wanted.rfind('(')
        {
            found.retain(|function| function.canonical_name.ends_with(&wanted[parameters_start..]));
        }
        found
    }
}

fn is_one_function(functions: &[&Function]) -> bool {
    functions.windows(2).all(|pair| pair[0].canonical_name == pair[1].canonical_name)
}

fn without_clone_suffix(name: &str) -> &str {
    let end = CLONE_SUFFIXES.iter().filter_map(|suffix| name.find(suffix)).min();
    &name[..end.unwrap_or(name.len())]
}
