//! The entries of a `Hash`, in the order in which they were added.

use indexmap::IndexMap;
use rhai::Dynamic;
use rustc_hash::FxBuildHasher;

use super::key::Key;

#[derive(Debug, Clone, Default)]
pub struct HashEntry {
    pub key: Dynamic,
    pub value: Dynamic,
}

/// Closing the gap of a removed entry moves all later ones, so gaps are closed many at a time.
#[derive(Debug, Default)]
pub struct Entries {
    map: IndexMap<Key, HashEntry, FxBuildHasher>,
    gaps: usize,
    /// Only gaps are before this place.
    start: usize,
}

impl Entries {
    pub fn len(&self) -> usize {
        self.map.len() - self.gaps
    }

    pub fn iter(&self) -> impl Iterator<Item = &HashEntry> {
        let all = self.map[self.start..].iter();
        all.filter(|(key, _)| !matches!(key, Key::Gap(_))).map(|(_, entry)| entry)
    }

    #[inline]
    pub fn get(&self, key: &Key) -> Option<&HashEntry> {
        self.map.get(key)
    }

    pub fn get_mut(&mut self, key: &Key) -> Option<&mut HashEntry> {
        self.map.get_mut(key)
    }

    pub fn insert(&mut self, key: Key, entry: HashEntry) {
        self.map.insert(key, entry);
    }

    pub fn remove(&mut self, key: &Key) -> Option<HashEntry> {
        let place = self.map.get_index_of(key)?;
        self.map.replace_index(place, Key::Gap(place)).expect("no other gap has this place");
        let entry = std::mem::take(&mut self.map[place]);
        self.gaps += 1;
        while let Some((Key::Gap(_), _)) = self.map.get_index(self.start) {
            self.start += 1;
        }
        if self.gaps > self.len() {
            self.map.retain(|key, _| !matches!(key, Key::Gap(_)));
            // `retain` takes time for the whole capacity.
            self.map.shrink_to(2 * self.map.len());
            (self.gaps, self.start) = (0, 0);
        }
        Some(entry)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn entries_keep_the_order_of_a_list(keys in prop::collection::vec(0..12i64, 0..120)) {
            let (mut entries, mut list) = (Entries::default(), Vec::new());
            for key in keys {
                let removed = entries.remove(&Key::Int(key)).map(|entry| entry.key.as_int().unwrap());
                prop_assert_eq!(removed, list.extract_if(.., |it| *it == key).next());
                if removed.is_none() {
                    entries.insert(Key::Int(key), HashEntry { key: key.into(), value: Dynamic::UNIT });
                    list.push(key);
                }
                let listed: Vec<_> = entries.iter().map(|entry| entry.key.as_int().unwrap()).collect();
                prop_assert_eq!((&listed, entries.len()), (&list, list.len()));
            }
        }
    }
}
