//! The reasons why a game cannot be made.

use super::Preset;

/// The most cells in a custom game's table of clues. Such a table takes 200 MB, in memory and in a
/// strategy file.
pub const MAX_CELLS: u64 = 100_000_000;
/// The most different clues in a custom game.
pub const MAX_CLUES: usize = 1000;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadGame {
    #[error("the length of {preset} must be from 1 to {max}, not {length}")]
    Length { preset: Preset, length: usize, max: usize },
    #[error("{preset} needs from {min} to {max} symbols at this length, not {symbols}")]
    Symbols { preset: Preset, symbols: usize, min: usize, max: usize },
    #[error("cannot use the alphabet: {0}")]
    Alphabet(String),
    #[error("{0} takes its letters from its words")]
    LettersAreFixed(Preset),
    #[error("repeats in guesses are an option of bulls, not of {0}")]
    Repeats(Preset),
    #[error("hard mode needs Wordle's tiles; any game can be played with consistent guesses")]
    HardWithoutTiles,
    #[error("for consistent guesses, this game must be made with `consistent: true`")]
    ConsistentWithoutClues,
    #[error("the word list has no word of {0} letters")]
    NoWords(usize),
    #[error("the words use {found} different letters; the limit is {max}")]
    Letters { found: usize, max: usize },
    #[error("a game needs a secret")]
    NoSecrets,
    #[error("the {what} {text:?} is not one line of text with no spaces around it")]
    Untypable { what: &'static str, text: String },
    #[error("the game needs a table of {0} clues; the limit is {MAX_CELLS}")]
    TooManyCells(u64),
    #[error("the game has too many different clues: the limit is {MAX_CLUES}")]
    TooManyClues,
    #[error(
        "the guess {guess:?} gets the clue \"win\" from {secret:?}, but only the secret itself wins"
    )]
    FalseWin { guess: String, secret: String },
}
