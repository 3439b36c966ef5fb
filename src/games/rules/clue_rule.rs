//! The rules that give the clue for a guess and a secret, and the strict syntax of clues.

use std::sync::Arc;

use super::{Clue, ClueTable, Code, Pairs, Tile, Tiles, score};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ClueRule {
    /// The clue counts the matching symbols that are in place, and those that are out of place.
    Pairs,
    /// The clue counts the symbols that the guess shares with the secret, in any place.
    Jots,
    /// The clue has a colour for each symbol of the guess, as in Wordle.
    Tiles,
    Table(Arc<ClueTable>),
}

impl ClueRule {
    pub fn score(&self, guess: Code, secret: Code) -> Clue {
        match self {
            Self::Jots | Self::Table(_) if guess == secret => Clue::Win,
            Self::Jots => Clue::Jots(score::pairs(guess.symbols(), secret.symbols()).total()),
            Self::Tiles => Clue::Tiles(score::tiles(guess.symbols(), secret.symbols())),
            Self::Pairs => Clue::Pairs(score::pairs(guess.symbols(), secret.symbols())),
            Self::Table(table) => table.clue(guess, secret),
        }
    }

    pub fn win(&self, length: usize) -> Clue {
        match self {
            Self::Jots | Self::Table(_) => Clue::Win,
            Self::Tiles => Clue::Tiles(Tiles::new(&[Tile::Green; Tiles::MAX_LENGTH][..length])),
            Self::Pairs => Clue::Pairs(Pairs { in_place: length as u16, out_of_place: 0 }),
        }
    }

    /// Parses a clue that is written exactly as it is displayed.
    pub fn parse(&self, text: &str, length: usize) -> Option<Clue> {
        let count = |digits: &str| digits.parse::<u8>().ok().map(u16::from);
        let clue = match self {
            Self::Jots | Self::Table(_) if text == Clue::WIN => Clue::Win,
            Self::Jots => Clue::Jots(count(text)?),
            Self::Pairs => {
                let (first, second) = text.split_once(',')?;
                Clue::Pairs(Pairs { in_place: count(first)?, out_of_place: count(second)? })
            }
            Self::Tiles => {
                let tile = |mark| Tile::ALL.into_iter().find(|tile| tile.mark() == mark);
                let tiles: Vec<Tile> = text.chars().map(tile).collect::<Option<_>>()?;
                if tiles.len() != length {
                    return None;
                }
                Clue::Tiles(Tiles::new(&tiles))
            }
            Self::Table(table) => Clue::Text(table.texts().iter().find(|clue| **clue == text)?),
        };
        if clue.to_string() == text { Some(clue) } else { None }
    }
}
