//! The six built-in games, each a choice of codes and a clue rule, and the options that change them.

use std::fmt;

use super::codes::{Codes, Pattern, SymbolCodes, WordCodes};
use super::{BadGame, ClueRule, Code, Dictionary, Game, GuessRule, Tiles};

/// Keeps the number of codes within 64 bits.
const MAX_DIGIT_LENGTH: usize = 12;
const DIGITS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// A built-in game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Preset {
    /// Distinct digits, no leading zero
    Numbers,
    /// Distinct digits (Bulls and Cows)
    Bulls,
    /// Digits from 1, with repeats, 3 of 9
    Bagels,
    /// Digits from 1, with repeats, 4 of 6
    Mastermind,
    /// Words; the clue counts shared letters
    Jotto,
    /// Words; the clue colours each letter
    Wordle,
}

struct Parts {
    /// `None` for words.
    digits: Option<Digits>,
    clue_rule: ClueRule,
    length: usize,
    max_length: usize,
}

struct Digits {
    pattern: Pattern,
    /// Of which the game takes the first few.
    all: &'static str,
    count: usize,
}

/// What a player may change in a preset.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Variant {
    pub length: Option<usize>,
    pub symbols: Option<usize>,
    pub alphabet: Option<String>,
    /// Whether a guess may repeat a symbol, though no secret does.
    pub repeats: bool,
    pub guess_rule: GuessRule,
}

impl Preset {
    pub(crate) const ALL: [Self; 6] =
        [Self::Numbers, Self::Bulls, Self::Bagels, Self::Mastermind, Self::Jotto, Self::Wordle];

    fn parts(self) -> Parts {
        let digits = |pattern, all, count, length| Parts {
            digits: Some(Digits { pattern, all, count }),
            clue_rule: ClueRule::Pairs,
            length,
            max_length: MAX_DIGIT_LENGTH,
        };
        let words =
            |clue_rule, max_length| Parts { digits: None, clue_rule, length: 5, max_length };
        match self {
            Self::Numbers => digits(Pattern::DistinctWithoutLeadingZero, DIGITS, 10, 4),
            Self::Bulls => digits(Pattern::Distinct, DIGITS, 10, 4),
            Self::Bagels => digits(Pattern::Any, &DIGITS[1..], 9, 3),
            Self::Mastermind => digits(Pattern::Any, &DIGITS[1..], 6, 4),
            Self::Jotto => words(ClueRule::Jots, Code::MAX_LENGTH),
            Self::Wordle => words(ClueRule::Tiles, Tiles::MAX_LENGTH),
        }
    }

    /// How many guesses a player gets in a game that has a limit.
    pub(crate) fn usual_guesses(self) -> u32 {
        match self {
            Self::Wordle => 6,
            Self::Jotto => 20,
            Self::Numbers | Self::Bulls | Self::Bagels | Self::Mastermind => 10,
        }
    }

    pub(crate) fn has_words(self) -> bool {
        self.parts().digits.is_none()
    }

    /// `dictionary` is only called for a word game, with its length.
    pub(crate) fn game(
        self,
        variant: &Variant,
        dictionary: impl FnOnce(usize) -> Dictionary,
    ) -> Result<Game, BadGame> {
        let Parts { digits, clue_rule, length, max_length } = self.parts();
        let length = variant.length.unwrap_or(length);
        if !(1..=max_length).contains(&length) {
            return Err(BadGame::Length { preset: self, length, max: max_length });
        }
        if variant.repeats && digits.as_ref().is_none_or(|it| it.pattern != Pattern::Distinct) {
            return Err(BadGame::Repeats(self));
        }
        let codes = match digits {
            Some(digits) => Codes::Symbols(self.symbol_codes(&digits, length, variant)?),
            None if variant.symbols.is_some() || variant.alphabet.is_some() => {
                return Err(BadGame::LettersAreFixed(self));
            }
            None => Codes::Words(WordCodes::new(length, &dictionary(length))?),
        };
        Game::new(Some(self), codes, clue_rule).with_guess_rule(variant.guess_rule)
    }

    /// The options with which [`Self::game`] gives `game` again. Its alphabet is left out if it is the usual one.
    pub(crate) fn variant_of(self, game: &Game) -> Variant {
        let (length, guess_rule) = (Some(game.length()), game.guess_rule());
        let Some((codes, digits)) = game.symbol_codes().zip(self.parts().digits) else {
            return Variant { length, guess_rule, ..Variant::default() };
        };
        let alphabet: String = codes.alphabet().iter().collect();
        Variant {
            length,
            symbols: Some(codes.alphabet().len()),
            alphabet: Some(alphabet).filter(|own| !digits.all.starts_with(own)),
            repeats: codes.guesses != codes.secrets,
            guess_rule,
        }
    }

    fn symbol_codes(
        self,
        digits: &Digits,
        length: usize,
        variant: &Variant,
    ) -> Result<SymbolCodes, BadGame> {
        let given = variant.alphabet.as_deref();
        let count = given.map(|it| it.chars().count()).or(variant.symbols).unwrap_or(digits.count);
        if let Some(symbols) = variant.symbols.filter(|&symbols| symbols != count) {
            return Err(BadGame::Alphabet(format!("it has {count} symbols, not {symbols}")));
        }
        let (min, max) = (digits.pattern.fewest_symbols(length), digits.all.len());
        if !(min..=max).contains(&count) {
            return Err(BadGame::Symbols { preset: self, symbols: count, min, max });
        }
        let guesses = if variant.repeats { Pattern::Any } else { digits.pattern };
        SymbolCodes::new(given.unwrap_or(&digits.all[..count]), length, digits.pattern, guesses)
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
