//! Which guesses stay legal after a move.
//!
//! Each rule compares the clue that an earlier guess got with the clue that it would get if the new
//! guess were the secret. So a candidate is always legal, and a move never makes more guesses legal.

use super::{Clue, Code, Tile, Tiles};

/// Which guesses may follow earlier clues.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GuessRule {
    /// Every guess is always legal.
    #[default]
    Any,
    /// Wordle's: greens stay in place, and each letter comes at least as often as one clue has shown it.
    Hard,
    /// The guess would itself have given every clue so far.
    Consistent,
}

/// What a rule heeds in a clue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    /// A bit for each green, and one for each first, second... copy of a letter that is shown.
    Hints(u32),
    Exactly(Clue),
}

impl GuessRule {
    pub(crate) fn is_any(&self) -> bool {
        *self == Self::Any
    }

    /// For people; empty for any guess.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Any => "",
            Self::Hard => "hard mode",
            Self::Consistent => "consistent guesses",
        }
    }

    pub(crate) fn demand(self, guess: Code, clue: Clue) -> Demand {
        match (self, clue) {
            (Self::Consistent, _) => Demand::Exactly(clue),
            (Self::Hard, Clue::Tiles(tiles)) => Demand::Hints(hints(guess.symbols(), tiles)),
            (Self::Any | Self::Hard, _) => Demand::Hints(0),
        }
    }
}

impl Demand {
    /// `own` comes from the same earlier guess, scored against the new one.
    pub fn is_met_by(self, own: Self) -> bool {
        match (self, own) {
            (Self::Hints(wanted), Self::Hints(kept)) => wanted & !kept == 0,
            _ => self == own,
        }
    }
}

fn hints(letters: &[u8], tiles: Tiles) -> u32 {
    let (mut greens, mut shown) = (0_u32, 0_u32);
    for (place, tile) in tiles.iter().enumerate().filter(|&(_, tile)| tile != Tile::Grey) {
        greens |= u32::from(tile == Tile::Green) << place;
        let copy =
            (0..letters.len()).find(|&at| letters[at] == letters[place] && shown >> at & 1 == 0);
        shown |= 1 << copy.unwrap_or(place);
    }
    greens | shown << Tiles::MAX_LENGTH
}
