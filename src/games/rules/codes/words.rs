//! The codes of a word game, which are a dictionary's words of one length.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use super::{BadCode, Lists, encode, spell};
use crate::games::rules::{BadGame, Code, Dictionary, Letters, WordList, without_accent};

/// The size of the largest alphabet, since a symbol is one byte.
const MAX_LETTERS: usize = 255;

#[derive(Debug, PartialEq, Eq)]
pub struct WordCodes {
    /// The letters that the words use, in ascending order.
    pub alphabet: Vec<char>,
    pub(super) length: usize,
    pub(super) lists: Lists,
    pub(super) letters: Letters,
}

impl WordCodes {
    pub fn new(length: usize, dictionary: &Dictionary) -> Result<Self, BadGame> {
        let letters: BTreeSet<char> =
            dictionary.guesses().of_length(length).flat_map(str::chars).collect();
        if letters.len() > MAX_LETTERS {
            return Err(BadGame::Letters { found: letters.len(), max: MAX_LETTERS });
        }
        let alphabet: Vec<char> = letters.into_iter().collect();
        let codes_of = |list: &WordList| -> Vec<Code> {
            list.of_length(length)
                .filter_map(|word| code_of(word, &alphabet, length).ok())
                .collect()
        };
        let lists = Lists {
            secrets: codes_of(dictionary.answers()),
            guesses: codes_of(dictionary.guesses()),
        };
        if lists.secrets.is_empty() {
            return Err(BadGame::NoWords(length));
        }
        Ok(Self {
            alphabet,
            length,
            lists,
            letters: Letters::of(dictionary.guesses().of_length(length)),
        })
    }

    /// Parses any word of the right length. A letter that no listed word has gets a symbol past the
    /// end of the alphabet.
    pub(in crate::games::rules) fn parse_unlisted(&self, word: &str) -> Result<Code, BadCode> {
        let symbol =
            |letter| Ok(self.alphabet.binary_search(&letter).unwrap_or(self.alphabet.len()));
        encode(word, self.length, symbol)
    }

    pub(super) fn parse_guess(&self, text: &str) -> Result<Code, BadCode> {
        let word = self.letters.fold(text);
        match self.parse_listed(&word) {
            Err(BadCode::UnknownWord) => self.parse_with_other_accents(&word),
            parsed => parsed,
        }
    }

    /// Parses a word whose accents differ from the list's. `arbol` is read as `árbol` if no other
    /// word fits. If the list has no accents, `árbol` is read as `arbol`.
    fn parse_with_other_accents(&self, word: &str) -> Result<Code, BadCode> {
        let plain: Vec<char> = self.alphabet.iter().copied().map(without_accent).collect();
        if plain == self.alphabet {
            return self.parse_listed(&word.chars().map(without_accent).collect::<String>());
        }
        let fits = |code: &&Code| {
            code.symbols().iter().zip(word.chars()).all(|(&symbol, typed)| {
                typed == self.alphabet[usize::from(symbol)] || typed == plain[usize::from(symbol)]
            })
        };
        let found: Vec<Code> = self.lists.guesses.iter().filter(fits).copied().collect();
        match found[..] {
            [] => Err(BadCode::UnknownWord),
            [only] => Ok(only),
            _ => Err(BadCode::Accents(found.iter().map(|&it| spell(&self.alphabet, it)).collect())),
        }
    }

    fn parse_listed(&self, word: &str) -> Result<Code, BadCode> {
        let read = |word: &str| code_of(word, &self.alphabet, self.length);
        // Korean is typed in syllables, but a list may hold syllables or jamo, so both Unicode forms are tried.
        let in_other_form =
            || [word.nfd().to_string(), word.nfc().to_string()].iter().find_map(|it| read(it).ok());
        let code = read(word).or_else(|fault| in_other_form().ok_or(fault))?;
        self.lists.guesses.binary_search(&code).map(|_| code).or(Err(BadCode::UnknownWord))
    }
}

fn code_of(word: &str, alphabet: &[char], length: usize) -> Result<Code, BadCode> {
    encode(word, length, |letter| alphabet.binary_search(&letter).or(Err(BadCode::UnknownWord)))
}
