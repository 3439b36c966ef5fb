//! Clues, which are a keeper's answers to guesses, and moves, which pair a guess with its clue.

use std::fmt;

use super::Code;

/// A guess and the clue that it got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    pub guess: Code,
    pub clue: Clue,
}

/// How many symbols of a guess match the secret in the same place, and how many in another place.
/// Each symbol is in at most one matching pair.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pairs {
    pub in_place: u16,
    pub out_of_place: u16,
}

impl Pairs {
    /// Returns the number of pairs in any place, which Jotto calls jots.
    pub fn total(self) -> u16 {
        self.in_place + self.out_of_place
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tile {
    Grey,
    Yellow,
    Green,
}

impl Tile {
    /// Every tile, in the order of its value as a digit.
    pub const ALL: [Self; 3] = [Self::Grey, Self::Yellow, Self::Green];

    pub fn mark(self) -> char {
        ['.', 'Y', 'G'][self as usize]
    }
}

/// Wordle's row of tiles, as the digits of a number in base 3 with the first tile lowest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tiles {
    number: u16,
    length: u8,
}

impl Tiles {
    /// The most tiles whose number fits in 16 bits.
    pub const MAX_LENGTH: usize = 10;

    /// Packs `tiles`, of which there must be at most [`Self::MAX_LENGTH`].
    pub fn new(tiles: &[Tile]) -> Self {
        let number = tiles.iter().rev().fold(0, |number, &tile| number * 3 + tile as u16);
        Self { number, length: tiles.len() as u8 }
    }

    /// Makes a row of tiles from its packed number, which must have at most `length` digits in base 3.
    pub fn numbered(number: u16, length: usize) -> Self {
        Self { number, length: length as u8 }
    }

    pub fn iter(self) -> impl Iterator<Item = Tile> {
        let mut rest = self.number;
        (0..self.length).map(move |_| {
            let tile = Tile::ALL[usize::from(rest % 3)];
            rest /= 3;
            tile
        })
    }
}

/// The keeper's answer to a guess. It displays as it is written in files and arguments: `1,2`, `3`, `win` or `GY..G`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Clue {
    Pairs(Pairs),
    Jots(u16),
    /// The guess is the secret. Only games in which no other clue shows a win use this. In Jotto,
    /// for example, an anagram gets as many jots as the secret itself.
    Win,
    Tiles(Tiles),
    /// A clue of a custom game.
    Text(&'static String),
}

impl Clue {
    pub const WIN: &str = "win";
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pairs(pairs) => write!(f, "{},{}", pairs.in_place, pairs.out_of_place),
            Self::Jots(jots) => write!(f, "{jots}"),
            Self::Win => f.write_str(Self::WIN),
            Self::Tiles(tiles) => tiles.iter().try_for_each(|tile| write!(f, "{}", tile.mark())),
            Self::Text(text) => f.write_str(text),
        }
    }
}
