//! The words that the word games are played with.

use std::sync::LazyLock;

use super::lexicon::{self, Rarity};
use super::{WordList, without_accent};
use crate::support::platform::data_file;

/// The copyright notice of the built-in word lists. Their licence requires it in every copy, binaries included.
pub const WORDS_NOTICE: &str = include_str!("../../../data/SCOWL-Copyright.txt");

pub fn repeated_letter(word: &str) -> Option<char> {
    word.char_indices().find(|&(at, letter)| word[..at].contains(letter)).map(|(_, letter)| letter)
}

/// The words that can be the secret, and the words that may be guessed. Every secret may also be guessed.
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

    /// Returns the built-in words of this length, if there are any. For five letters, these are
    /// [`Self::built_in`].
    pub fn of_length(length: usize) -> Self {
        if length == 5 {
            return Self::built_in();
        }
        Self {
            answers: lexicon::likely_words(length),
            guesses: lexicon::words_up_to(Rarity::IN_DICTIONARIES, length),
        }
    }

    /// Keeps only the secrets that `keep` accepts. The other words can still be guessed.
    pub fn with_answers_where(self, keep: impl Fn(&str) -> bool) -> Self {
        Self { answers: self.answers.filtered(keep), ..self }
    }

    pub fn without_repeated_letters(self) -> Self {
        let is_plain = |word: &str| repeated_letter(word).is_none();
        Self { answers: self.answers.filtered(is_plain), guesses: self.guesses.filtered(is_plain) }
    }

    /// Removes all accents, so that words that differ only in them become one.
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
