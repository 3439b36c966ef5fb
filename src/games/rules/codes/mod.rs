//! The codes of a game: which there are, which can be the secret, and how they are spelled.

mod symbols;
mod texts;
mod words;

pub use symbols::{Pattern, SymbolCodes};
pub use texts::{TextCodes, only_one_in_any_case};
pub use words::WordCodes;

use super::{Code, Letters, as_written};

/// Why some text is not a code of a game.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadCode {
    #[error("its length is {found}, not {expected}")]
    Length { found: usize, expected: usize },
    #[error("{found:?} is not one of {symbols}")]
    Symbol { found: char, symbols: String },
    #[error("{found:?} is none of {colours}; --colors names others")]
    Colour { found: String, colours: String },
    #[error("it has {0} twice")]
    Repeat(char),
    #[error("it starts with {0}")]
    LeadingZero(char),
    #[error("it is not in the word list")]
    UnknownWord,
    #[error("it could be {}; type its accents", .0.join(" or "))]
    Accents(Vec<String>),
    #[error("it is not among the game's codes")]
    UnknownCode,
    #[error("it may be guessed, but is never the secret")]
    OnlyAGuess,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Codes {
    Symbols(SymbolCodes),
    Words(WordCodes),
    Texts(TextCodes),
}

/// One of a game's two sets of codes. The guesses include all the secrets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Selection {
    Secrets,
    Guesses,
}

/// The secrets and the guesses of a game whose codes follow no pattern. Each list is in ascending order.
#[derive(Debug, PartialEq, Eq)]
struct Lists {
    secrets: Vec<Code>,
    guesses: Vec<Code>,
}

impl Lists {
    fn of(&self, selection: Selection) -> &[Code] {
        match selection {
            Selection::Secrets => &self.secrets,
            Selection::Guesses => &self.guesses,
        }
    }
}

impl Codes {
    pub fn count(&self, selection: Selection) -> u64 {
        match self {
            Self::Symbols(codes) => codes.count(selection),
            Self::Words(WordCodes { lists, .. }) | Self::Texts(TextCodes { lists, .. }) => {
                lists.of(selection).len() as u64
            }
        }
    }

    /// Returns the code at `index` in ascending order. `index` must be below the count.
    pub fn get(&self, selection: Selection, index: u64) -> Code {
        match self {
            Self::Symbols(codes) => codes.get(selection, index),
            Self::Words(WordCodes { lists, .. }) | Self::Texts(TextCodes { lists, .. }) => {
                lists.of(selection)[index as usize]
            }
        }
    }

    /// Checks whether `guess`, which must be one of the codes, can be the secret.
    pub fn is_secret(&self, guess: Code) -> bool {
        match self {
            Self::Symbols(codes) => codes.check(codes.secrets, guess).is_ok(),
            Self::Words(WordCodes { lists, .. }) | Self::Texts(TextCodes { lists, .. }) => {
                lists.secrets.binary_search(&guess).is_ok()
            }
        }
    }

    pub fn spell(&self, code: Code) -> String {
        match self {
            Self::Symbols(codes) => spell(codes.alphabet(), code),
            Self::Words(codes) => as_written(spell(&codes.alphabet, code)),
            Self::Texts(codes) => codes.spell(code).to_owned(),
        }
    }

    pub fn parse_guess(&self, text: &str) -> Result<Code, BadCode> {
        match self {
            Self::Symbols(codes) => codes.parse_guess(text.trim()),
            Self::Words(codes) => codes.parse_guess(text),
            Self::Texts(codes) => codes.parse_guess(text.trim()),
        }
    }

    pub fn letters(&self) -> Letters {
        if let Self::Words(codes) = self { codes.letters } else { Letters::Usual }
    }

    /// Returns the length of a code in characters. If the codes are texts, it returns the length of the longest.
    pub fn length(&self) -> usize {
        match self {
            Self::Symbols(SymbolCodes { length, .. })
            | Self::Words(WordCodes { length, .. })
            | Self::Texts(TextCodes { length, .. }) => *length,
        }
    }

    /// Returns how many different characters the codes use.
    pub fn symbol_count(&self) -> usize {
        match self {
            Self::Symbols(codes) => codes.alphabet().len(),
            Self::Words(codes) => codes.alphabet.len(),
            Self::Texts(codes) => codes.symbol_count,
        }
    }
}

fn spell(alphabet: &[char], code: Code) -> String {
    code.symbols().iter().map(|&symbol| alphabet[usize::from(symbol)]).collect()
}

/// Converts `text` to a code. `symbol_of` gives each character's place in the alphabet.
fn encode(
    text: &str,
    length: usize,
    symbol_of: impl Fn(char) -> Result<usize, BadCode>,
) -> Result<Code, BadCode> {
    let found = text.chars().count();
    if found != length {
        return Err(BadCode::Length { found, expected: length });
    }
    let mut symbols = [0; Code::MAX_LENGTH];
    for (symbol, character) in symbols.iter_mut().zip(text.chars()) {
        *symbol = symbol_of(character)? as u8;
    }
    Ok(Code::new(&symbols[..length]))
}
