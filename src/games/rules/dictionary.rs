//! The words that the word games are played with.

use std::sync::{Arc, LazyLock};

use super::lexicon::{self, Rarity};
use super::{Letters, without_accent};
use crate::support::platform::data_file;

/// The built-in lists' licence asks that this go with every copy, binaries included.
pub const WORDS_NOTICE: &str = include_str!("../../../data/SCOWL-Copyright.txt");

/// Words as [`Letters::fold`] spells them, sorted, each once, of any lengths.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct WordList(Arc<[String]>);

pub fn repeated_letter(word: &str) -> Option<char> {
    word.char_indices().find(|&(at, letter)| word[..at].contains(letter)).map(|(_, letter)| letter)
}

impl WordList {
    fn filtered(&self, keep: impl Fn(&str) -> bool) -> Self {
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
        // With its first bytes beside it, a word is mostly sorted without a visit to the heap.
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

/// The words that can be the secret, and the words that may be guessed, which include them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dictionary {
    answers: WordList,
    guesses: WordList,
}

impl Dictionary {
    pub fn new(answers: WordList) -> Self {
        Self { guesses: answers.clone(), answers }
    }

    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<Dictionary> = LazyLock::new(|| {
            Dictionary::new(data_file!("answers.txt").lines().collect())
                .with_guesses(&data_file!("guesses.txt").lines().collect())
        });
        BUILT_IN.clone()
    }

    /// The built-in words of this length, if there are any. Those of five letters are [`Self::built_in`].
    pub fn of_length(length: usize) -> Self {
        if length == 5 {
            return Self::built_in();
        }
        Self {
            answers: lexicon::likely_words(length),
            guesses: lexicon::words_up_to(Rarity::IN_DICTIONARIES, length),
        }
    }

    /// With only those answers that `keep` takes. All its words can still be guessed.
    pub fn with_answers_where(self, keep: impl Fn(&str) -> bool) -> Self {
        Self { answers: self.answers.filtered(keep), ..self }
    }

    pub fn without_repeated_letters(self) -> Self {
        let is_plain = |word: &str| repeated_letter(word).is_none();
        Self { answers: self.answers.filtered(is_plain), guesses: self.guesses.filtered(is_plain) }
    }

    /// Words that differ only in their accents become one.
    pub fn without_accents(self) -> Self {
        let plain = |list: &WordList| -> WordList {
            let words = list.words().iter();
            words.map(|word| word.chars().map(without_accent).collect::<String>()).collect()
        };
        Self { answers: plain(&self.answers), guesses: plain(&self.guesses) }
    }

    /// Adds words that may only be guessed.
    pub fn with_guesses(self, more: &WordList) -> Self {
        let guesses = self.guesses.words().iter().chain(more.words()).collect();
        Self { guesses, ..self }
    }

    pub fn answers(&self) -> &WordList {
        &self.answers
    }

    pub fn guesses(&self) -> &WordList {
        &self.guesses
    }
}
