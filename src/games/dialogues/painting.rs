//! Shows clues, pegs and the keyboard in colour. Letters or signs always carry the same
//! information, for screens without colour.

use std::collections::BTreeMap;

use anstyle::{Ansi256Color, AnsiColor, Color, Style};

use crate::games::rules::{Clue, Code, Colour, Game, Move, Tile};
use crate::support::console::Screen;

const KEYBOARD: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const KEYS_IN_A_ROW: usize = 12;
/// No keyboard is shown for an alphabet with more letters than this.
const MAX_KEYS: usize = 48;
const ORANGE: Ansi256Color = Ansi256Color(208);
const LIGHT_BLUE: Ansi256Color = Ansi256Color(75);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Palette {
    /// Green and yellow
    #[default]
    Usual,
    /// Orange and blue
    #[cfg_attr(feature = "cli", value(aliases = ["colourblind", "colour-blind", "color-blind", "high-contrast"]))]
    Colorblind,
}

impl Palette {
    fn colour(self, tile: Tile) -> Color {
        match (tile, self) {
            (Tile::Green, Self::Usual) => AnsiColor::Green.into(),
            (Tile::Yellow, Self::Usual) => AnsiColor::Yellow.into(),
            (Tile::Green, Self::Colorblind) => ORANGE.into(),
            (Tile::Yellow, Self::Colorblind) => LIGHT_BLUE.into(),
            (Tile::Grey, _) => AnsiColor::BrightBlack.into(),
        }
    }

    /// Returns the row of a share grid for `clue`. It does not reveal the guess.
    pub fn squares(self, game: &Game, clue: Clue) -> String {
        let square = |tile| match (tile, self) {
            (Tile::Green, Self::Usual) => '🟩',
            (Tile::Yellow, Self::Usual) => '🟨',
            (Tile::Green, Self::Colorblind) => '🟧',
            (Tile::Yellow, Self::Colorblind) => '🟦',
            (Tile::Grey, _) => '⬛',
        };
        let counted = |green: u16, yellow: u16| {
            let tiles = [(Tile::Green, green), (Tile::Yellow, yellow), (Tile::Grey, u16::MAX)];
            let row =
                tiles.into_iter().flat_map(|(tile, count)| std::iter::repeat_n(tile, count.into()));
            row.take(game.length()).map(square).collect()
        };
        match clue {
            Clue::Tiles(tiles) => tiles.iter().map(square).collect(),
            Clue::Pairs(pairs) => counted(pairs.in_place, pairs.out_of_place),
            Clue::Jots(jots) => counted(0, jots),
            Clue::Win => counted(u16::MAX, 0),
            Clue::Text(text) => text.clone(),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Painter {
    pub screen: Screen,
    pub palette: Palette,
}

impl Painter {
    fn painted(self, style: Style, text: &str) -> String {
        if self.screen.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    fn tile(self, tile: Tile, text: &str) -> String {
        let ink = if tile == Tile::Grey { AnsiColor::BrightWhite } else { AnsiColor::Black };
        self.painted(ink.on(self.palette.colour(tile)), text)
    }

    /// Spells `code`. In a game of colours, each letter is shown on a background of its colour.
    pub fn code(self, game: &Game, code: Code) -> String {
        let Some(colours) = game.colours() else { return game.spell(code) };
        let peg = |&symbol: &u8| {
            let Colour { letter, shade, .. } = colours[usize::from(symbol)];
            let is_dark = (232..=243).contains(&shade);
            let ink = Ansi256Color(if is_dark { 231 } else { 16 });
            self.painted(ink.on(Ansi256Color(shade)), &letter.to_string())
        };
        code.symbols().iter().map(peg).collect()
    }

    pub fn clue_line(self, game: &Game, played: Move) -> String {
        match played.clue {
            Clue::Pairs(pairs) => {
                let pegs = |tile, peg: &str, count: u16| {
                    self.painted(
                        self.palette.colour(tile).on_default().bold(),
                        &peg.repeat(count.into()),
                    )
                };
                let shows_pegs = self.screen.colour && game.colours().is_some();
                let row = [
                    if shows_pegs { self.code(game, played.guess) + "  " } else { String::new() },
                    pegs(Tile::Green, "●", pairs.in_place),
                    pegs(Tile::Yellow, "○", pairs.out_of_place),
                    "·".repeat(game.length() - usize::from(pairs.total())),
                ];
                format!(
                    "{}  {} in place, {} out of place",
                    row.concat(),
                    pairs.in_place,
                    pairs.out_of_place
                )
            }
            Clue::Tiles(tiles) => {
                let tile = |(letter, tile)| {
                    self.tile(tile, &format!(" {} ", game.letters().capital(letter)))
                };
                let row: String =
                    game.spell(played.guess).chars().zip(tiles.iter()).map(tile).collect();
                format!("{row} {}", played.clue)
            }
            Clue::Jots(jots) => format!("{jots} jot(s)"),
            Clue::Win => {
                format!("That is the {}.", if game.has_words() { "word" } else { "secret" })
            }
            Clue::Text(text) => text.clone(),
        }
    }

    /// Draws the keyboard, or returns `None` unless a word game is played on a terminal. A letter
    /// that is known to be in the secret is a capital, and one that is not in it is a dot.
    pub fn keyboard(self, game: &Game, moves: &[Move]) -> Option<String> {
        let alphabet = game.word_alphabet()?;
        if alphabet.len() > MAX_KEYS || self.screen.width.is_none() {
            return None;
        }
        let known = known_letters(game, moves);
        let key = |letter: char| match known.get(&letter) {
            None => format!(" {letter} "),
            Some(Tile::Grey) => " · ".to_owned(),
            Some(&tile) => self.tile(tile, &format!(" {} ", game.letters().capital(letter))),
        };
        let rows: Vec<String> = if alphabet.iter().all(char::is_ascii_lowercase) {
            KEYBOARD.map(str::to_owned).into()
        } else {
            alphabet.chunks(KEYS_IN_A_ROW).map(String::from_iter).collect()
        };
        let line = |(row, letters): (usize, &String)| {
            format!(
                "{}{}\n",
                " ".repeat(4 + row * row.min(2)),
                letters.chars().map(key).collect::<String>()
            )
        };
        Some(rows.iter().enumerate().map(line).collect())
    }
}

/// Returns the best tile that each guessed letter has received. Nothing is deduced by combining several clues.
pub fn known_letters(game: &Game, moves: &[Move]) -> BTreeMap<char, Tile> {
    let mut known: BTreeMap<char, Tile> = BTreeMap::new();
    for played in moves {
        let tiles: Vec<Tile> = match played.clue {
            Clue::Tiles(tiles) => tiles.iter().collect(),
            Clue::Jots(0) => vec![Tile::Grey; game.length()],
            Clue::Jots(jots) if usize::from(jots) == game.length() => {
                vec![Tile::Yellow; game.length()]
            }
            _ => Vec::new(),
        };
        for (letter, tile) in game.spell(played.guess).chars().zip(tiles) {
            let best = known.entry(letter).or_insert(tile);
            *best = std::cmp::max_by_key(*best, tile, |&tile| tile as u8);
        }
    }
    known
}
