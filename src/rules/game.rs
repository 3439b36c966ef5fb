//! A game of one kind and size: its codes, how they are spelled, and how they are scored.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::word_file::is_word;
use super::{Clue, Code, Dictionary, Kind, Pairs, Tile, Tiles, WordList, fold_case, score};
use crate::chance::{BadPick, Chance};

const DIGITS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const MAX_LETTERS: usize = 255;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadGame {
    #[error("the length of {kind} must be from 1 to {max}, not {length}", max = kind.max_length())]
    Length { kind: Kind, length: usize },
    #[error("{kind} needs from {min} to {max} symbols at this length, not {symbols}")]
    Symbols { kind: Kind, symbols: usize, min: usize, max: usize },
    #[error("the word list has no word of {0} letters")]
    NoWords(usize),
    #[error("the words use {0} different letters; the limit is {MAX_LETTERS}")]
    Letters(usize),
}

/// Why some text is not a code of a game.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadCode {
    #[error("its length is {found}, not {expected}")]
    Length { found: usize, expected: usize },
    #[error("{found:?} is not one of {first} to {last}")]
    Symbol { found: char, first: char, last: char },
    #[error("it has {0} twice")]
    Repeat(char),
    #[error("it starts with 0")]
    LeadingZero,
    #[error("it is not in the word list")]
    UnknownWord,
    #[error("it may be guessed, but is never the secret")]
    OnlyAGuess,
}

#[derive(Debug, PartialEq, Eq)]
struct Words {
    secrets: Vec<Code>,
    guesses: Vec<Code>,
}

/// Cheap to clone. Digit games count and index their codes without listing them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Game {
    kind: Kind,
    length: usize,
    alphabet: Arc<[char]>,
    words: Option<Arc<Words>>,
}

impl Game {
    /// A game of digits; `kind` must not be a word game.
    pub fn of_digits(kind: Kind, length: usize, symbols: usize) -> Result<Self, BadGame> {
        debug_assert!(!kind.has_words());
        check_length(kind, length)?;
        let digits = if kind.has_distinct_symbols() { DIGITS } else { &DIGITS[1..] };
        let min = match kind {
            Kind::Numbers => length.max(2),
            Kind::Bulls => length,
            _ => 1,
        };
        if !(min..=digits.len()).contains(&symbols) {
            return Err(BadGame::Symbols { kind, symbols, min, max: digits.len() });
        }
        Ok(Self { kind, length, alphabet: digits.chars().take(symbols).collect(), words: None })
    }

    /// A game of the dictionary's words of one length; `kind` must be a word game.
    pub fn of_words(kind: Kind, length: usize, dictionary: &Dictionary) -> Result<Self, BadGame> {
        debug_assert!(kind.has_words());
        check_length(kind, length)?;
        let letters: BTreeSet<char> =
            dictionary.guesses().of_length(length).flat_map(str::chars).collect();
        if letters.len() > MAX_LETTERS {
            return Err(BadGame::Letters(letters.len()));
        }
        let mut game = Self { kind, length, alphabet: letters.into_iter().collect(), words: None };
        let encode = |list: &WordList| -> Vec<Code> {
            list.of_length(length).filter_map(|word| game.encode(word).ok()).collect()
        };
        let words =
            Words { secrets: encode(dictionary.answers()), guesses: encode(dictionary.guesses()) };
        if words.secrets.is_empty() {
            return Err(BadGame::NoWords(length));
        }
        game.words = Some(Arc::new(words));
        Ok(game)
    }

    /// The same word game, in which `word` may be guessed too. `None` if it is not made of letters.
    pub fn with_guess(&self, word: &str) -> Option<Self> {
        let word = Some(fold_case(word)).filter(|word| is_word(word))?;
        let secrets = self.secrets().map(|code| self.spell(code)).collect();
        let guesses = self.guesses().map(|code| self.spell(code)).chain([word]).collect();
        Self::of_words(self.kind, self.length, &Dictionary::new(secrets).with_guesses(&guesses))
            .ok()
    }

    /// The first and the last symbol of the alphabet.
    pub fn symbol_range(&self) -> (char, char) {
        (self.alphabet[0], self.alphabet[self.alphabet.len() - 1])
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// The size of the alphabet. In a word game that is the letters that its words use.
    pub fn symbol_count(&self) -> usize {
        self.alphabet.len()
    }

    pub fn secret_count(&self) -> u64 {
        match &self.words {
            Some(words) => words.secrets.len() as u64,
            None => (0..self.length).map(|place| self.choices_at(place)).product(),
        }
    }

    pub fn guess_count(&self) -> u64 {
        self.words.as_ref().map_or_else(|| self.secret_count(), |words| words.guesses.len() as u64)
    }

    /// The secret at `index` in ascending order; `index` must be below the count.
    pub fn secret(&self, index: u64) -> Code {
        if let Some(words) = &self.words {
            return words.secrets[index as usize];
        }
        let mut symbols = [0; Code::MAX_LENGTH];
        let mut rest = index;
        for place in (0..self.length).rev() {
            symbols[place] = (rest % self.choices_at(place)) as u8;
            rest /= self.choices_at(place);
        }
        symbols[0] += u8::from(self.kind == Kind::Numbers);
        if self.kind.has_distinct_symbols() {
            // Each place so far counts among the symbols that earlier places left unused.
            for place in (0..self.length).rev() {
                for later in place + 1..self.length {
                    symbols[later] += u8::from(symbols[later] >= symbols[place]);
                }
            }
        }
        Code::new(&symbols[..self.length])
    }

    /// The legal guess at `index` in ascending order; `index` must be below the count.
    pub fn guess(&self, index: u64) -> Code {
        self.words
            .as_ref()
            .map_or_else(|| self.secret(index), |words| words.guesses[index as usize])
    }

    pub fn secrets(&self) -> impl Iterator<Item = Code> + '_ {
        (0..self.secret_count()).map(|index| self.secret(index))
    }

    pub fn guesses(&self) -> impl Iterator<Item = Code> + '_ {
        (0..self.guess_count()).map(|index| self.guess(index))
    }

    pub fn random_secret(&self, chance: &mut Chance) -> Result<Code, BadPick> {
        chance.pick_or_draw(
            |pick| self.parse_secret(pick),
            |chance| self.secret(chance.below(self.secret_count())),
        )
    }

    pub fn score(&self, guess: Code, secret: Code) -> Clue {
        match self.kind {
            Kind::Jotto if guess == secret => Clue::SameWord,
            Kind::Jotto => Clue::Jots(score::pairs(guess.symbols(), secret.symbols()).total()),
            Kind::Wordle => Clue::Tiles(score::tiles(guess.symbols(), secret.symbols())),
            _ => Clue::Pairs(score::pairs(guess.symbols(), secret.symbols())),
        }
    }

    pub fn winning_clue(&self) -> Clue {
        match self.kind {
            Kind::Jotto => Clue::SameWord,
            Kind::Wordle => {
                Clue::Tiles(Tiles::new(&[Tile::Green; Tiles::MAX_LENGTH][..self.length]))
            }
            _ => Clue::Pairs(Pairs { in_place: self.length as u16, out_of_place: 0 }),
        }
    }

    pub fn spell(&self, code: Code) -> String {
        code.symbols().iter().map(|&symbol| self.alphabet[usize::from(symbol)]).collect()
    }

    /// Reads a legal guess, ignoring letter case and spaces around it.
    pub fn parse_guess(&self, text: &str) -> Result<Code, BadCode> {
        let Some(words) = &self.words else {
            return self.parse_digits(&text.trim().to_ascii_uppercase());
        };
        match self.encode(&fold_case(text)) {
            Ok(code) if words.guesses.binary_search(&code).is_ok() => Ok(code),
            Err(length @ BadCode::Length { .. }) => Err(length),
            _ => Err(BadCode::UnknownWord),
        }
    }

    pub fn parse_secret(&self, text: &str) -> Result<Code, BadCode> {
        let code = self.parse_guess(text)?;
        match &self.words {
            Some(words) if words.secrets.binary_search(&code).is_err() => Err(BadCode::OnlyAGuess),
            _ => Ok(code),
        }
    }

    fn parse_digits(&self, text: &str) -> Result<Code, BadCode> {
        let code = self.encode(text)?;
        let symbols = code.symbols();
        if self.kind == Kind::Numbers && symbols[0] == 0 {
            return Err(BadCode::LeadingZero);
        }
        let repeat = (1..self.length).find(|&place| symbols[..place].contains(&symbols[place]));
        match repeat.filter(|_| self.kind.has_distinct_symbols()) {
            Some(place) => Err(BadCode::Repeat(self.alphabet[usize::from(symbols[place])])),
            None => Ok(code),
        }
    }

    fn encode(&self, text: &str) -> Result<Code, BadCode> {
        let found = text.chars().count();
        if found != self.length {
            return Err(BadCode::Length { found, expected: self.length });
        }
        let (first, last) = self.symbol_range();
        let mut symbols = [0; Code::MAX_LENGTH];
        for (symbol, found) in symbols.iter_mut().zip(text.chars()) {
            *symbol = self.alphabet.binary_search(&found).map_err(|_| BadCode::Symbol {
                found,
                first,
                last,
            })? as u8;
        }
        Ok(Code::new(&symbols[..self.length]))
    }

    /// How many symbols a digit game allows at `place`, whatever stands before it.
    fn choices_at(&self, place: usize) -> u64 {
        let barred = match self.kind {
            Kind::Numbers => place.max(1),
            Kind::Bulls => place,
            _ => 0,
        };
        (self.alphabet.len() - barred) as u64
    }
}

fn check_length(kind: Kind, length: usize) -> Result<(), BadGame> {
    if (1..=kind.max_length()).contains(&length) {
        Ok(())
    } else {
        Err(BadGame::Length { kind, length })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_game_lists_exactly_the_valid_numbers_in_order() {
        let game = Game::of_digits(Kind::Numbers, 4, 10).unwrap();
        let listed: Vec<String> = game.secrets().map(|code| game.spell(code)).collect();
        let valid: Vec<String> = (1000..10_000)
            .map(|number: u32| number.to_string())
            .filter(|text| text.chars().collect::<BTreeSet<_>>().len() == 4)
            .collect();
        assert_eq!(listed.len(), 4536);
        assert_eq!(listed, valid);
    }

    #[test]
    fn every_code_reads_back_from_its_spelling() {
        for (kind, count) in [(Kind::Numbers, 1210), (Kind::Bulls, 1320), (Kind::Mastermind, 1728)]
        {
            let game = Game::of_digits(kind, 3, 12).unwrap();
            assert_eq!(game.secrets().collect::<BTreeSet<_>>().len(), count);
            for code in game.secrets() {
                assert_eq!(game.parse_secret(&game.spell(code).to_lowercase()), Ok(code));
            }
        }
    }

    #[test]
    fn bad_codes_name_their_fault() {
        let game = Game::of_digits(Kind::Numbers, 4, 10).unwrap();
        let fault = |text| game.parse_guess(text).unwrap_err().to_string();
        assert_eq!(fault("123"), "its length is 3, not 4");
        assert_eq!(fault("0123"), "it starts with 0");
        assert_eq!(fault("7909"), "it has 9 twice");
        assert_eq!(fault("12x4"), "'X' is not one of 0 to 9");
    }

    #[test]
    fn an_anagram_does_not_win_jotto() {
        let game = Game::of_words(Kind::Jotto, 5, &Dictionary::built_in()).unwrap();
        let [tiers, tires] = ["TIERS", "tires"].map(|word| game.parse_guess(word).unwrap());
        assert_eq!(game.score(tiers, tires), Clue::Jots(5));
        assert_eq!(game.score(tires, tires), game.winning_clue());
        assert_eq!((game.secret_count(), game.guess_count()), (3609, 6642));
    }
}
