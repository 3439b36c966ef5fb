//! The entries of a `Hash`, in the order in which they were added.

use rhai::{Dynamic, ImmutableString};
use rustc_hash::FxHashMap;

use crate::language::values::key::Key;

#[derive(Debug, Clone, Default)]
pub struct HashEntry {
    pub key: Dynamic,
    pub value: Dynamic,
}

/// A list of entries with an index by key. A removed entry leaves a gap. Closing one gap would move
/// all later entries, so many are closed at a time.
#[derive(Debug, Default)]
pub struct Entries {
    list: Vec<Option<HashEntry>>,
    /// The position in the list for each key. Large tables mostly have integers or strings as keys,
    /// which take half the room and half the time in maps of their own.
    int_places: FxHashMap<i64, usize>,
    text_places: FxHashMap<ImmutableString, usize>,
    other_places: FxHashMap<Key, usize>,
    /// The list has only gaps before this position.
    start: usize,
}

impl Entries {
    pub fn len(&self) -> usize {
        self.int_places.len() + self.text_places.len() + self.other_places.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &HashEntry> {
        self.list[self.start..].iter().flatten()
    }

    #[inline]
    fn place(&self, key: &Key) -> Option<usize> {
        match key {
            Key::Int(integer) => self.int_places.get(integer).copied(),
            Key::Text(text) => self.text_places.get(text).copied(),
            other => self.other_places.get(other).copied(),
        }
    }

    #[inline]
    pub fn contains(&self, key: &Key) -> bool {
        self.place(key).is_some()
    }

    #[inline]
    pub fn get(&self, key: &Key) -> Option<&HashEntry> {
        self.list[self.place(key)?].as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, key: &Key) -> Option<&mut HashEntry> {
        let place = self.place(key)?;
        self.list[place].as_mut()
    }

    /// Adds an entry, whose key must be new.
    #[inline]
    pub fn insert(&mut self, key: Key, entry: HashEntry) {
        match key {
            Key::Int(integer) => self.int_places.insert(integer, self.list.len()),
            Key::Text(text) => self.text_places.insert(text, self.list.len()),
            other => self.other_places.insert(other, self.list.len()),
        };
        self.list.push(Some(entry));
    }

    pub fn remove(&mut self, key: &Key) -> Option<HashEntry> {
        let place = match key {
            Key::Int(integer) => self.int_places.remove(integer),
            Key::Text(text) => self.text_places.remove(text),
            other => self.other_places.remove(other),
        };
        let entry = self.list[place?].take();
        while self.list.pop_if(|entry| entry.is_none()).is_some() {}
        self.start = self.start.min(self.list.len());
        while self.list.get(self.start).is_some_and(Option::is_none) {
            self.start += 1;
        }
        if self.list.len() > 2 * self.len() {
            self.close_gaps();
        }
        entry
    }

    fn close_gaps(&mut self) {
        // Iterating over a map takes time for its whole capacity, so the maps are shrunk first.
        self.int_places.shrink_to(2 * self.int_places.len());
        self.text_places.shrink_to(2 * self.text_places.len());
        self.other_places.shrink_to(2 * self.other_places.len());
        let kept_before = self.list.iter().scan(0, |kept, entry| {
            Some(std::mem::replace(kept, *kept + usize::from(entry.is_some())))
        });
        let new_places: Vec<usize> = kept_before.collect();
        let places = self.int_places.values_mut().chain(self.text_places.values_mut());
        for place in places.chain(self.other_places.values_mut()) {
            *place = new_places[*place];
        }
        self.list.retain(Option::is_some);
        self.list.shrink_to(2 * self.list.len());
        self.start = 0;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn entries_keep_the_order_of_a_list(keys in prop::collection::vec(0..12i64, 0..120)) {
            let (mut entries, mut list) = (Entries::default(), Vec::new());
            for key in keys {
                let hashed = match key % 3 {
                    0 => Key::Float(key as u64),
                    1 => Key::Text(format!("key {key}").into()),
                    _ => Key::Int(key),
                };
                let removed = entries.remove(&hashed).map(|entry| entry.key.as_int().unwrap());
                prop_assert_eq!(removed, list.extract_if(.., |it| *it == key).next());
                if removed.is_none() {
                    entries.insert(hashed, HashEntry { key: key.into(), value: Dynamic::UNIT });
                    list.push(key);
                }
                let listed: Vec<_> = entries.iter().map(|entry| entry.key.as_int().unwrap()).collect();
                prop_assert_eq!((&listed, entries.len()), (&list, list.len()));
            }
        }
    }
}
