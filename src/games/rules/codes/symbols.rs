//! The codes of a game in which every row of symbols that follows a pattern is a code. They are
//! counted and indexed without being listed.

use super::{BadCode, Selection, encode};
use crate::games::rules::{BadGame, Code};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Any,
    Distinct,
    /// No symbol repeats, and a code does not start with zero, which is the alphabet's first symbol.
    DistinctWithoutLeadingZero,
}

impl Pattern {
    pub fn is_distinct(self) -> bool {
        self != Self::Any
    }

    pub fn bars_leading_zero(self) -> bool {
        self == Self::DistinctWithoutLeadingZero
    }

    pub fn fewest_symbols(self, length: usize) -> usize {
        self.barred_at(length - 1) + 1
    }

    /// Returns how many symbols the pattern forbids at `place`. The count does not depend on the symbols before it.
    fn barred_at(self, place: usize) -> usize {
        match self {
            Self::Any => 0,
            Self::Distinct => place,
            Self::DistinctWithoutLeadingZero => place.max(1),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct SymbolCodes {
    alphabet: Vec<char>,
    pub(super) length: usize,
    pub secrets: Pattern,
    pub guesses: Pattern,
}

impl SymbolCodes {
    /// Makes the codes, after checking the symbols of `alphabet`. The caller must make sure that the alphabet is large
    /// enough for both patterns, and that every secret also follows the pattern `guesses`.
    pub fn new(
        alphabet: &str,
        length: usize,
        secrets: Pattern,
        guesses: Pattern,
    ) -> Result<Self, BadGame> {
        let alphabet: Vec<char> = alphabet.chars().collect();
        for (index, symbol) in alphabet.iter().enumerate() {
            if alphabet[..index].contains(symbol) {
                return Err(BadGame::Alphabet(format!("it has {symbol} twice")));
            }
            // These characters separate a guess from its clue, and one pick from the next.
            if symbol.is_whitespace() || symbol.is_control() || matches!(symbol, '=' | ',') {
                return Err(BadGame::Alphabet(format!("{symbol:?} cannot be a symbol")));
            }
        }
        Ok(Self { alphabet, length, secrets, guesses })
    }

    pub fn alphabet(&self) -> &[char] {
        &self.alphabet
    }

    /// Describes the alphabet, as in `1 to 6` or `RGBYOP`.
    pub fn describe_alphabet(&self) -> String {
        let values: Option<Vec<u32>> = self.alphabet.iter().map(|it| it.to_digit(36)).collect();
        match values.filter(|values| values.array_windows().all(|&[a, b]| a + 1 == b)) {
            Some(values) => format!("{} to {}", self.alphabet[0], self.alphabet[values.len() - 1]),
            None => self.alphabet.iter().collect(),
        }
    }

    pub(super) fn count(&self, selection: Selection) -> u64 {
        (0..self.length).map(|place| self.choices_at(self.pattern(selection), place)).product()
    }

    /// Returns the code at `index`, by reading the index as a number whose digit at each place is
    /// the choice of symbol there.
    pub(super) fn get(&self, selection: Selection, index: u64) -> Code {
        let (pattern, mut symbols, mut rest) =
            (self.pattern(selection), [0; Code::MAX_LENGTH], index);
        for place in (0..self.length).rev() {
            symbols[place] = (rest % self.choices_at(pattern, place)) as u8;
            rest /= self.choices_at(pattern, place);
        }
        symbols[0] += u8::from(pattern.bars_leading_zero());
        if pattern.is_distinct() {
            // Each digit so far is a rank among the symbols that earlier places left unused. This
            // turns the ranks into symbols.
            for place in (0..self.length).rev() {
                for later in place + 1..self.length {
                    symbols[later] += u8::from(symbols[later] >= symbols[place]);
                }
            }
        }
        Code::new(&symbols[..self.length])
    }

    /// Parses a guess. Letter case matters only for a letter that the alphabet has in both cases.
    pub(super) fn parse_guess(&self, text: &str) -> Result<Code, BadCode> {
        let symbol_of = |typed: char| {
            let is_alike = |symbol: &char| symbol.to_lowercase().eq(typed.to_lowercase());
            let exact = self.alphabet.iter().position(|&symbol| symbol == typed);
            exact.or_else(|| self.alphabet.iter().position(is_alike)).ok_or_else(|| {
                BadCode::Symbol {
                    found: typed.to_ascii_uppercase(),
                    symbols: self.describe_alphabet(),
                }
            })
        };
        let code = encode(text, self.length, symbol_of)?;
        self.check(self.guesses, code).map(|()| code)
    }

    pub(super) fn check(&self, pattern: Pattern, code: Code) -> Result<(), BadCode> {
        let symbols = code.symbols();
        if pattern.bars_leading_zero() && symbols[0] == 0 {
            return Err(BadCode::LeadingZero(self.alphabet[0]));
        }
        let repeat = (1..self.length).find(|&place| symbols[..place].contains(&symbols[place]));
        match repeat {
            Some(place) if pattern.is_distinct() => {
                Err(BadCode::Repeat(self.alphabet[usize::from(symbols[place])]))
            }
            _ => Ok(()),
        }
    }

    fn pattern(&self, selection: Selection) -> Pattern {
        match selection {
            Selection::Secrets => self.secrets,
            Selection::Guesses => self.guesses,
        }
    }

    fn choices_at(&self, pattern: Pattern, place: usize) -> u64 {
        (self.alphabet.len() - pattern.barred_at(place)) as u64
    }
}
