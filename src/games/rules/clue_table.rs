//! A clue rule that is given as a table, with a row for each guess and a column for each secret.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::bad_game::{MAX_CELLS, MAX_CLUES};
use super::codes::TextCodes;
use super::{BadGame, Clue, Code, GuessRule};

#[derive(Debug, PartialEq, Eq)]
pub struct ClueTable {
    texts: Vec<&'static String>,
    /// The column of each code, if it has one.
    columns: Vec<Option<u32>>,
    width: usize,
    /// The clue of each cell as an index into `texts`, row by row. Where the guess is the secret,
    /// the cell holds whatever text the custom rule gives for a win.
    cells: Vec<u16>,
}

impl ClueTable {
    /// Returns the codes that need a column. These are the secrets or, with consistent guesses, all
    /// codes, since a guess is then checked by scoring it as the secret.
    pub fn column_codes(codes: &TextCodes, guess_rule: GuessRule) -> Result<Vec<Code>, BadGame> {
        let rows = codes.texts().len();
        let columns = match guess_rule {
            GuessRule::Consistent => (0..rows as u32).map(Code::numbered).collect(),
            GuessRule::Any | GuessRule::Hard => codes.secrets().to_vec(),
        };
        match rows as u64 * columns.len() as u64 {
            cells if cells > MAX_CELLS => Err(BadGame::TooManyCells(cells)),
            _ => Ok(columns),
        }
    }

    /// Builds the table by calling `clue_of` with the guess and the secret of each cell, row by row.
    pub fn fill<E: From<BadGame>, Text: AsRef<str>>(
        codes: &TextCodes,
        column_codes: &[Code],
        mut clue_of: impl FnMut(Code, Code) -> Result<Text, E>,
    ) -> Result<Self, E> {
        let (rows, width) = (codes.texts().len(), column_codes.len());
        let mut table =
            Self { texts: Vec::new(), columns: vec![None; rows], width, cells: Vec::new() };
        let mut numbers: FxHashMap<&str, u16> = FxHashMap::default();
        for (column, code) in (0..).zip(column_codes) {
            table.columns[code.number() as usize] = Some(column);
        }
        for guess in (0..rows as u32).map(Code::numbered) {
            for &secret in column_codes {
                let clue = clue_of(guess, secret)?;
                let text = clue.as_ref();
                if text == Clue::WIN && guess != secret {
                    let [guess, secret] = [guess, secret].map(|it| codes.spell(it).to_owned());
                    return Err(BadGame::FalseWin { guess, secret }.into());
                }
                let number = match numbers.get(text) {
                    Some(&number) => number,
                    None if table.texts.len() == MAX_CLUES => {
                        return Err(BadGame::TooManyClues.into());
                    }
                    None => {
                        TextCodes::check_typable("clue", text)?;
                        let (kept, number) = (intern(text), table.texts.len() as u16);
                        table.texts.push(kept);
                        numbers.insert(kept, number);
                        number
                    }
                };
                table.cells.push(number);
            }
        }
        Ok(table)
    }

    pub fn texts(&self) -> &[&'static String] {
        &self.texts
    }

    pub fn has_column(&self, code: Code) -> bool {
        self.columns[code.number() as usize].is_some()
    }

    pub fn is_square(&self) -> bool {
        self.width == self.columns.len()
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u16]> {
        self.cells.chunks(self.width)
    }

    /// Returns the index into [`Self::texts`] of the clue for two codes, given by their numbers. It
    /// is `None` if the secret has no column.
    #[inline]
    pub fn cell(&self, guess: u32, secret: u32) -> Option<u16> {
        Some(self.cells[guess as usize * self.width + self.columns[secret as usize]? as usize])
    }

    /// Returns the clue for `guess`. `secret` must have a column.
    pub(super) fn clue(&self, guess: Code, secret: Code) -> Clue {
        let cell = self.cell(guess.number(), secret.number()).expect("every secret has a column");
        Clue::Text(self.texts[usize::from(cell)])
    }

    /// Checks whether `guess` gets `clue` only when it is itself the secret, so that the clue means a win.
    pub fn is_winning_clue(&self, guess: Code, clue: Clue) -> bool {
        let secrets =
            (0..self.columns.len() as u32).map(Code::numbered).filter(|&it| self.has_column(it));
        secrets.filter(|&secret| self.clue(guess, secret) == clue).eq([guess])
    }
}

/// Returns a copy of `text` that is never freed, so that a clue can be `Copy`. Equal texts share
/// one copy.
fn intern(text: &str) -> &'static String {
    static KEPT: Mutex<BTreeSet<&'static String>> = Mutex::new(BTreeSet::new());
    let (mut kept, text) = (KEPT.lock().unwrap_or_else(PoisonError::into_inner), text.to_owned());
    if let Some(&known) = kept.get(&text) {
        return known;
    }
    let text: &'static String = Box::leak(Box::new(text));
    kept.insert(text);
    text
}
