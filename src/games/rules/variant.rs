//! Makes a game from a preset and a variant. The preset chooses the codes and the clue rule, and
//! the variant holds the options that change them.

use super::codes::{Codes, Pattern, SymbolCodes, WordCodes};
use super::{BadGame, ClueRule, Code, Dictionary, Game, GuessRule, Preset, Tiles};

/// The greatest length of a code of digits. It keeps the number of codes within 64 bits.
const MAX_DIGIT_LENGTH: usize = 12;
const DIGITS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// The default settings of a preset, before a variant changes them.
struct Parts {
    /// The digits of the codes, or `None` for a word game.
    digits: Option<Digits>,
    clue_rule: ClueRule,
    length: usize,
    max_length: usize,
}

struct Digits {
    pattern: Pattern,
    /// The symbols that the game can use. It takes the first `count` of them.
    all: &'static str,
    count: usize,
}

/// What a player may change in a preset.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Variant {
    pub length: Option<usize>,
    pub symbols: Option<usize>,
    pub alphabet: Option<String>,
    /// Whether a guess may repeat a symbol, in a game whose secrets never do.
    pub repeats: bool,
    pub guess_rule: GuessRule,
}

impl Preset {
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

    pub(crate) fn has_words(self) -> bool {
        self.parts().digits.is_none()
    }

    /// Makes the game of this preset with the changes in `variant`. `dictionary` is called only for
    /// a word game, with the length of its words.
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

    /// Returns the variant with which [`Self::game`] makes `game` again. The alphabet is left out
    /// if it is the usual one.
    pub(crate) fn variant_of(self, game: &Game) -> Variant {
        let (length, guess_rule) = (Some(game.length()), game.guess_rule());
        let Some((codes, digits)) = game.symbol_codes().zip(self.parts().digits) else {
            return Variant { length, guess_rule, ..Variant::default() };
        };
        let alphabet: String = codes.alphabet().iter().collect();
        Variant {
            length,
            symbols: Some(codes.alphabet().len()),
            alphabet: if digits.all.starts_with(&alphabet) { None } else { Some(alphabet) },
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

impl Game {
    pub fn of_digits(preset: Preset, length: usize, symbols: usize) -> Result<Self, BadGame> {
        let variant =
            Variant { length: Some(length), symbols: Some(symbols), ..Variant::default() };
        preset.game(&variant, Dictionary::of_length)
    }

    #[cfg(any(test, feature = "cli"))]
    pub fn of_words(preset: Preset, length: usize, words: &Dictionary) -> Result<Self, BadGame> {
        preset.game(&Variant { length: Some(length), ..Variant::default() }, |_| words.clone())
    }

    /// Returns the options that make this game from its preset. A custom game has only a guess rule.
    pub fn variant(&self) -> Variant {
        let custom = Variant { guess_rule: self.guess_rule(), ..Variant::default() };
        self.preset().map_or(custom, |preset| preset.variant_of(self))
    }
}
