//! Decides whether the words are one column of a table and, if so, which column.

use std::collections::HashSet;

use super::rows::Row;
use super::{BadWordFile, is_number, is_word};
use crate::games::rules::fold_case;

/// The usual names for a column of words. The first two take precedence over the others.
const NAMES: [&str; 17] = [
    "word",
    "words",
    "wordlist",
    "dictionary",
    "term",
    "terms",
    "lemma",
    "entry",
    "answer",
    "answers",
    "solution",
    "solutions",
    "guess",
    "guesses",
    "palabra",
    "mot",
    "wort",
];
/// With fewer rows than this, no conclusion is drawn from what a column holds.
const MIN_ROWS_TO_JUDGE: usize = 8;

pub fn is_name_for_words(name: &str) -> bool {
    NAMES.contains(&name.to_lowercase().as_str())
}

/// Returns the index of the one name in `names` that is in [`NAMES`]. If there are several, it
/// looks for exactly one that is `word` or `words`.
pub fn named_for_words<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    [&NAMES[..], &NAMES[..2]].into_iter().find_map(|known| {
        let mut named = names
            .clone()
            .enumerate()
            .filter(|(_, name)| known.contains(&name.to_lowercase().as_str()));
        match (named.next(), named.next()) {
            (Some((index, _)), None) => Some(index),
            _ => None,
        }
    })
}

/// Returns the length of the words, if they all have the same one.
pub fn common_length<'a>(words: impl Iterator<Item = &'a str>) -> Option<usize> {
    let mut lengths = words.map(|word| fold_case(word).chars().count());
    let first = lengths.next()?;
    if lengths.all(|length| length == first) { Some(first) } else { None }
}

pub fn fraction_of(rows: &[Row], holds: impl Fn(&Row) -> bool) -> f64 {
    rows.iter().filter(|row| holds(row)).count() as f64 / rows.len().max(1) as f64
}

#[derive(Debug, Clone, Copy)]
pub enum ListLayout {
    Column(usize),
    /// The file is not a table, so words are taken from every column.
    Loose {
        one_per_line: Option<OnePerLine>,
    },
}

/// A list that has one word on nearly every line.
#[derive(Debug, Clone, Copy)]
pub struct OnePerLine {
    /// The length of the words, if they all have the same one.
    length: Option<usize>,
}

impl OnePerLine {
    /// Checks whether a line is a phrase such as `ice cream` or `End of list`, and not several words of the list.
    pub fn is_phrase(self, tokens: &[&str]) -> bool {
        let texts = || {
            tokens
                .iter()
                .copied()
                .filter(|token| !is_number(token) && token.contains(char::is_alphabetic))
        };
        texts().count() > 1 && (self.length.is_none() || common_length(texts()) != self.length)
    }
}

/// Returns the row and the column of the first cell that holds `name`.
pub fn find_header(rows: &[Row], name: &str) -> Result<(usize, usize), BadWordFile> {
    let column_in =
        |row: &Row| row.cells.iter().position(|cell| fold_case(cell) == fold_case(name));
    let found = rows.iter().enumerate().find_map(|(index, row)| Some((index, column_in(row)?)));
    found.ok_or_else(|| BadWordFile::NoColumn(name.to_owned()))
}

impl ListLayout {
    /// Returns the layout for a column that the user chose, by its name or by its number counted
    /// from 1.
    pub fn chosen(rows: &[Row], column: &str) -> Result<Self, BadWordFile> {
        match column.parse::<usize>() {
            Ok(number) if number > 0 && rows.iter().any(|row| row.cells.len() >= number) => {
                Ok(Self::Column(number - 1))
            }
            Ok(_) => Err(BadWordFile::NoColumn(column.to_owned())),
            Err(_) => Ok(Self::Column(find_header(rows, column)?.1)),
        }
    }

    /// Works out the layout from the header, if there is one, and the rows below it.
    pub fn of(header: Option<&Row>, body: &[Row]) -> Result<Self, BadWordFile> {
        let width = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let is_single = |row: &Row| row.words().count() <= 1;
        if fraction_of(body, |row| row.cells.len() > 1) < 0.5 {
            let length =
                common_length(body.iter().filter(|row| is_single(row)).flat_map(Row::words));
            let is_one_per_line =
                body.len() >= MIN_ROWS_TO_JUDGE && fraction_of(body, is_single) >= 0.85;
            let one_per_line = if is_one_per_line { Some(OnePerLine { length }) } else { None };
            return Ok(Self::Loose { one_per_line });
        }
        let columns: Vec<Column<'_>> =
            (0..width.min(64)).map(|index| Column::of(body, index)).collect();
        let header = header
            .filter(|header| fraction_of(body, |row| row.cells.len() == header.cells.len()) >= 0.5);
        let named =
            header.and_then(|header| named_for_words(header.cells.iter().map(String::as_str)));
        let wordy: Vec<usize> = (0..columns.len())
            .filter(|&index| 2 * columns[index].words.len() > body.len())
            .collect();
        let is_grid = common_length(body.iter().flat_map(Row::words)).is_some()
            && wordy.len() == columns.len();
        if let Some(named) = named
            && wordy.contains(&named)
            && !(is_grid && width > 2)
        {
            return Ok(Self::Column(named));
        }
        let is_table =
            columns.iter().any(|column| 2 * column.others > body.len() || column.is_repetitive());
        let like_game_words: Vec<usize> =
            wordy.iter().copied().filter(|&index| columns[index].is_like_game_words()).collect();
        match (&wordy[..], &like_game_words[..]) {
            ([only], _) if is_table => Ok(Self::Column(*only)),
            ([_, _, ..], [only]) if !is_grid => Ok(Self::Column(*only)),
            ([first, second, ..], _)
                if is_table || (header.is_some() && !is_grid && width == 2) =>
            {
                Err(BadWordFile::SeveralColumns(*first, *second))
            }
            _ => Ok(Self::Loose { one_per_line: None }),
        }
    }
}

struct Column<'a> {
    words: Vec<&'a str>,
    /// The number of cells that hold a number or a phrase.
    others: usize,
}

impl<'a> Column<'a> {
    fn of(rows: &'a [Row], index: usize) -> Self {
        let cells = || rows.iter().filter_map(|row| row.cells.get(index)).map(String::as_str);
        let others = cells().filter(|cell| is_number(cell) || cell.contains(' ')).count();
        Self { words: cells().filter(|cell| is_word(cell)).collect(), others }
    }

    /// Checks whether the column repeats a few words, as a column of parts of speech does.
    fn is_repetitive(&self) -> bool {
        self.words.len() >= MIN_ROWS_TO_JUDGE
            && 2 * self.words.iter().collect::<HashSet<_>>().len() <= self.words.len()
    }

    /// Checks whether the column has many different words of one length.
    fn is_like_game_words(&self) -> bool {
        self.words.len() >= MIN_ROWS_TO_JUDGE
            && !self.is_repetitive()
            && common_length(self.words.iter().copied()).is_some()
    }
}
