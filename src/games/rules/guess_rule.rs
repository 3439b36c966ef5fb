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
    /// Wordle's hard mode: green letters stay in place, and each letter is used at least as often
    /// as any one clue has shown it.
    Hard,
    /// The guess must fit every clue so far, as if it were the secret.
    Consistent,
}

/// What a guess rule demands of later guesses because of one clue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    /// The hints of hard mode. There is a bit for each green tile, and one for each copy of a
    /// letter that the clue shows.
    Hints(u32),
    Exactly(Clue),
}

impl GuessRule {
    pub(crate) fn is_any(&self) -> bool {
        *self == Self::Any
    }

    /// Returns the rule's name for messages. It is empty for [`Self::Any`].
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
            (Self::Hard, Clue::Tiles(tiles)) => Demand::Hints(hint_bits(guess, tiles)),
            (Self::Any | Self::Hard, _) => Demand::Hints(0),
        }
    }
}

impl Demand {
    /// Checks whether a new guess meets this demand. `own` is the demand of the clue that the same
    /// earlier guess would get if the new guess were the secret.
    pub fn is_met_by(self, own: Self) -> bool {
        match (self, own) {
            (Self::Hints(wanted), Self::Hints(kept)) => wanted & !kept == 0,
            _ => self == own,
        }
    }
}

/// One thing that hard mode demands of every later guess.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    InPlace {
        letter: u8,
        place: usize,
    },
    /// The guess must contain the letter more than `earlier` times.
    Copy {
        letter: u8,
        earlier: usize,
    },
}

#[inline]
pub fn for_each_hint(guess: Code, tiles: Tiles, mut take: impl FnMut(Hint)) {
    let (mut shown, mut shown_count) = ([0; Tiles::MAX_LENGTH], 0);
    for (place, (&letter, tile)) in guess.symbols().iter().zip(tiles.iter()).enumerate() {
        if tile == Tile::Green {
            take(Hint::InPlace { letter, place });
        }
        if tile != Tile::Grey {
            let earlier = shown[..shown_count].iter().filter(|&&other| other == letter).count();
            take(Hint::Copy { letter, earlier });
            shown[shown_count] = letter;
            shown_count += 1;
        }
    }
}

/// Packs the hints of a clue into bits. A green has the bit of its place. The nth copy of a letter
/// has the bit of that copy's place in the guess, shifted past the bits of the greens.
fn hint_bits(guess: Code, tiles: Tiles) -> u32 {
    let mut bits = 0;
    for_each_hint(guess, tiles, |hint| match hint {
        Hint::InPlace { place, .. } => bits |= 1 << place,
        Hint::Copy { letter, earlier } => {
            let mut places = (0..).zip(guess.symbols()).filter(|&(_, &it)| it == letter);
            let (place, _) = places.nth(earlier).expect("each shown letter is in the guess");
            bits |= 1 << (Tiles::MAX_LENGTH + place);
        }
    });
    bits
}
