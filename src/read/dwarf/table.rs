//! A map from keys to any number of entries, as a sorted vector, which is cheap to fill.

use rayon::slice::ParallelSliceMut;

use super::units::Die;

/// It is filled, sorted once, and only then read.
pub struct Table<Key>(Vec<Row<Key>>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Row<Key> {
    key: Key,
    die: Die,
}

impl<Key: Ord + Copy + Send> Table<Key> {
    pub fn insert(&mut self, key: Key, die: Die) {
        self.0.push(Row { key, die });
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn sort(&mut self) {
        self.0.par_sort_unstable();
    }

    /// The entries with this key, in the order of the units, whatever the threads did.
    pub fn get(&self, key: Key) -> impl Iterator<Item = Die> + use<'_, Key> {
        let start = self.0.partition_point(|row| row.key < key);
        self.0[start..].iter().take_while(move |row| row.key == key).map(|row| row.die)
    }

    pub fn contains(&self, key: Key, die: Die) -> bool {
        self.0.binary_search(&Row { key, die }).is_ok()
    }

    /// The entries of each key.
    pub fn groups(&self) -> impl Iterator<Item = impl Iterator<Item = Die>> {
        self.0.chunk_by(|a, b| a.key == b.key).map(|rows| rows.iter().map(|row| row.die))
    }
}

impl<Key> Default for Table<Key> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
