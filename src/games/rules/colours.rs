//! The colours of a board's pegs. A game is played in colour if every symbol of its alphabet is a colour's letter.

use super::{ClueRule, Dictionary, Game, Preset, Variant};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Colour {
    pub letter: char,
    /// The colour's names, with the usual one first.
    pub names: &'static [&'static str],
    /// The colour's index in a terminal's 256-colour palette.
    pub shade: u8,
}

const fn colour(letter: char, names: &'static [&'static str], shade: u8) -> Colour {
    Colour { letter, names, shade }
}

/// The known colours. A game with N colours uses the first N, unless the player names others.
const COLOURS: [Colour; 14] = [
    colour('R', &["red"], 203),
    colour('G', &["green"], 40),
    colour('B', &["blue"], 33),
    colour('Y', &["yellow"], 226),
    colour('O', &["orange"], 208),
    colour('P', &["purple"], 135),
    colour('W', &["white"], 231),
    colour('K', &["black"], 235),
    colour('I', &["pink"], 218),
    colour('N', &["brown"], 130),
    colour('C', &["cyan", "turquoise"], 51),
    colour('S', &["silver", "grey", "gray"], 248),
    colour('V', &["violet"], 177),
    Colour::BLANK,
];

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadColours {
    #[error("{0:?} is none of the colours {names}", names = COLOURS.map(|it| it.names[0]).join(", "))]
    Unknown(String),
    #[error("there are names for only {} colours", COLOURS.len() - 1)]
    TooMany,
}

impl Colour {
    pub const BLANK: Self = colour('_', &["blank", "empty", "hole", ".", "-", "0"], 240);

    pub fn of_letter(letter: char) -> Option<Self> {
        COLOURS.into_iter().find(|colour| colour.letter == letter)
    }

    /// Finds a colour by its name or its letter, in any letter case.
    pub fn named(text: &str) -> Option<Self> {
        let lower = text.trim().to_lowercase();
        let is_named = |colour: &Self| {
            colour.names.contains(&&*lower) || colour.letter.to_lowercase().eq(lower.chars())
        };
        COLOURS.into_iter().find(is_named)
    }

    /// Returns the letters of the colours with these names.
    pub fn alphabet_of(names: &[String]) -> Result<String, BadColours> {
        let letter = |name: &String| {
            Self::named(name).map(|it| it.letter).ok_or_else(|| BadColours::Unknown(name.clone()))
        };
        names.iter().map(letter).collect()
    }

    pub fn usual_alphabet(count: usize) -> Result<String, BadColours> {
        if count >= COLOURS.len() {
            return Err(BadColours::TooMany);
        }
        Ok(COLOURS[..count].iter().map(|colour| colour.letter).collect())
    }
}

impl Game {
    /// Returns the colour of each symbol of the alphabet, if the game is played in colour.
    pub fn colours(&self) -> Option<Vec<Colour>> {
        if *self.clue_rule() != ClueRule::Pairs {
            return None;
        }
        let codes = self.symbol_codes()?;
        codes.alphabet().iter().map(|&letter| Colour::of_letter(letter)).collect()
    }

    /// Returns this game with the usual colours in place of its digits, if it is Mastermind. Its
    /// codes stay the same.
    pub fn in_usual_colours(&self) -> Option<Self> {
        let variant = self.variant();
        if variant.alphabet.is_some() || self.preset() != Some(Preset::Mastermind) {
            return None;
        }
        let alphabet = Some(Colour::usual_alphabet(self.symbol_count()).ok()?);
        Preset::Mastermind.game(&Variant { alphabet, ..variant }, Dictionary::of_length).ok()
    }
}
