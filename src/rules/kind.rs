//! The six games, and their usual sizes.

use std::fmt;

use super::{Code, Tiles};

/// Keeps the number of codes within 64 bits.
const MAX_DIGIT_LENGTH: usize = 12;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, clap::ValueEnum, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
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

impl Kind {
    pub fn has_words(self) -> bool {
        matches!(self, Self::Jotto | Self::Wordle)
    }

    pub fn has_distinct_symbols(self) -> bool {
        matches!(self, Self::Numbers | Self::Bulls)
    }

    pub fn default_length(self) -> usize {
        match self {
            Self::Bagels => 3,
            Self::Numbers | Self::Bulls | Self::Mastermind => 4,
            Self::Jotto | Self::Wordle => 5,
        }
    }

    pub fn default_symbols(self) -> usize {
        match self {
            Self::Mastermind => 6,
            Self::Bagels => 9,
            Self::Numbers | Self::Bulls => 10,
            Self::Jotto | Self::Wordle => 26,
        }
    }

    pub(super) fn max_length(self) -> usize {
        match self {
            Self::Jotto => Code::MAX_LENGTH,
            Self::Wordle => Tiles::MAX_LENGTH,
            _ => MAX_DIGIT_LENGTH,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
