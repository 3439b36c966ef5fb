//! A sorted list of words.

use std::sync::Arc;

use super::Letters;

/// Words of any lengths as [`Letters::fold`] spells them, sorted and without duplicates.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct WordList(Arc<[String]>);

impl WordList {
    pub(super) fn filtered(&self, keep: impl Fn(&str) -> bool) -> Self {
        Self(self.0.iter().filter(|word| keep(word)).cloned().collect())
    }

    pub fn words(&self) -> &[String] {
        &self.0
    }

    pub fn of_length(&self, length: usize) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str).filter(move |word| word.chars().count() == length)
    }
}

impl<Word: AsRef<str>> FromIterator<Word> for WordList {
    fn from_iter<Words: IntoIterator<Item = Word>>(words: Words) -> Self {
        // Each word is paired with its first eight bytes, so that most comparisons need not read the heap.
        let keyed = |word: String| {
            let start = std::array::from_fn(|at| word.as_bytes().get(at).copied().unwrap_or(0));
            (u64::from_be_bytes(start), word)
        };
        let words: Vec<Word> = words.into_iter().collect();
        let letters = Letters::of(words.iter().map(AsRef::as_ref));
        let mut words: Vec<_> =
            words.iter().map(|word| keyed(letters.fold(word.as_ref()))).collect();
        words.sort_unstable();
        words.dedup();
        Self(words.into_iter().map(|(_, word)| word).collect())
    }
}
