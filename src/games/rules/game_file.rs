//! A game as JSON. This is the `game` field of a strategy file, and the form in which the arena's entrants get a game.

use serde::{Deserialize, Serialize};

use super::codes::TextCodes;
use super::game::CUSTOM;
use super::{BadGame, ClueRule, ClueTable, Dictionary, Game, GuessRule, Preset, Variant};

const RADIX: u32 = 36;

#[derive(Debug, thiserror::Error)]
pub enum BadGameFile {
    #[error("its game needs the field {0:?}")]
    Missing(&'static str),
    #[error("its game has an {0}, or `{CUSTOM}`")]
    Name(serde_json::Error),
    #[error("its word {word:?} does not have {length} letters")]
    Word { word: String, length: usize },
    #[error("its table does not fit its codes and clues")]
    Table,
    #[error(transparent)]
    Game(#[from] BadGame),
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(expecting = "an object with kind and length")]
pub struct GameFile {
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbols: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alphabet: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    repeats: bool,
    #[serde(default, skip_serializing_if = "GuessRule::is_any")]
    rule: GuessRule,
    /// The secrets of a word game or a custom game.
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<Vec<String>>,
    /// The codes that may only be guessed.
    #[serde(skip_serializing_if = "Option::is_none")]
    guesses: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clues: Option<Vec<String>>,
    /// A custom game's clues, with a row for each code. Each cell is an index into `clues`, written
    /// in as many base-36 digits as the largest index needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<Vec<String>>,
}

impl GameFile {
    pub fn of(game: &Game) -> Self {
        let Variant { length, symbols, alphabet, repeats, guess_rule: rule } = game.variant();
        let mut file =
            Self { kind: game.name(), length, symbols, alphabet, repeats, rule, ..Self::default() };
        if game.symbol_codes().is_none() {
            let only_guesses = game.guesses().filter(|&code| !game.is_secret(code));
            file.words = Some(game.secrets().map(|code| game.spell(code)).collect());
            file.guesses = Some(only_guesses.map(|code| game.spell(code)).collect());
        }
        if let ClueRule::Table(table) = game.clue_rule() {
            let places = cell_width(table.texts().len());
            let digits = |&cell: &u16| {
                let digit = move |place| u32::from(cell) / RADIX.pow(place as u32) % RADIX;
                (0..places).rev().filter_map(move |place| char::from_digit(digit(place), RADIX))
            };
            file.table =
                Some(table.rows().map(|row| row.iter().flat_map(digits).collect()).collect());
            file.clues = Some(table.texts().iter().map(|&text| text.clone()).collect());
        }
        file
    }

    pub fn read(self) -> Result<Game, BadGameFile> {
        if self.kind == CUSTOM {
            return self.read_custom();
        }
        let preset: Preset =
            serde_json::from_value(self.kind.as_str().into()).map_err(BadGameFile::Name)?;
        let length = self.length.ok_or(BadGameFile::Missing("length"))?;
        let Self { alphabet, repeats, rule: guess_rule, .. } = self;
        let variant =
            Variant { length: Some(length), symbols: None, alphabet, repeats, guess_rule };
        if !preset.has_words() {
            let symbols = Some(self.symbols.ok_or(BadGameFile::Missing("symbols"))?);
            return Ok(preset.game(&Variant { symbols, ..variant }, Dictionary::of_length)?);
        }
        let secrets = self.words.ok_or(BadGameFile::Missing("words"))?.iter().collect();
        let dictionary =
            Dictionary::new(secrets).with_guesses(&self.guesses.iter().flatten().collect());
        // A word of another length is an error. If it were dropped silently, a listed secret would never be checked.
        match dictionary.guesses().words().iter().find(|word| word.chars().count() != length) {
            Some(word) => Err(BadGameFile::Word { word: word.clone(), length }),
            None => Ok(preset.game(&variant, |_| dictionary)?),
        }
    }

    fn read_custom(self) -> Result<Game, BadGameFile> {
        let secrets = self.words.ok_or(BadGameFile::Missing("words"))?;
        let codes = TextCodes::new(&secrets, &self.guesses.unwrap_or_default())?;
        let clues = self.clues.ok_or(BadGameFile::Missing("clues"))?;
        let rows = self.table.ok_or(BadGameFile::Missing("table"))?;
        let places = cell_width(clues.len());
        let is_square = rows.first().is_some_and(|row| row.len() == rows.len() * places);
        let columns = ClueTable::column_codes(
            &codes,
            if is_square { GuessRule::Consistent } else { GuessRule::Any },
        )?;
        if rows.len() != codes.texts().len()
            || rows.iter().any(|row| row.len() != columns.len() * places)
        {
            return Err(BadGameFile::Table);
        }
        let mut cells = rows.iter().flat_map(|row| row.as_bytes().chunks(places));
        let table = ClueTable::fill(&codes, &columns, |_, _| {
            let index = cells
                .next()
                .and_then(|cell| usize::from_str_radix(str::from_utf8(cell).ok()?, RADIX).ok());
            index.and_then(|index| clues.get(index)).ok_or(BadGameFile::Table)
        })?;
        Ok(Game::of_table(codes, table).with_guess_rule(self.rule)?)
    }
}

fn cell_width(clue_count: usize) -> usize {
    if clue_count <= RADIX as usize { 1 } else { 2 }
}
