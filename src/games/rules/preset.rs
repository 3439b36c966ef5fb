//! The names of the six built-in games. `variant.rs` makes a game from each.

use std::fmt;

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

impl Preset {
    pub(crate) const ALL: [Self; 6] =
        [Self::Numbers, Self::Bulls, Self::Bagels, Self::Mastermind, Self::Jotto, Self::Wordle];

    /// Returns how many guesses a player gets in a game that has a limit.
    pub(crate) fn usual_guesses(self) -> u32 {
        match self {
            Self::Wordle => 6,
            Self::Jotto => 20,
            Self::Numbers | Self::Bulls | Self::Bagels | Self::Mastermind => 10,
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
