//! Deciding whether the words are one column of a table, and which.

use std::collections::HashSet;

use super::rows::Row;
use super::{BadWordFile, is_number, is_word};
use crate::games::rules::fold_case;

/// What people call a column of words. The first two win over the others.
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
/// Fewer rows than this say nothing about a column.
const TELLING_ROWS: usize = 8;

pub fn is_name_for_words(name: &str) -> bool {
    NAMES.contains(&name.to_lowercase().as_str())
}

/// Of `names`, the only one that is a name for words, or else the only one that is `word`.
pub fn named_for_words<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    [&NAMES[..], &NAMES[..2]].into_iter().find_map(|known| {
        let mut named = names
            .clone()
            .enumerate()
            .filter(|(_, name)| known.contains(&name.to_lowercase().as_str()));
        named.next().filter(|_| named.next().is_none()).map(|(index, _)| index)
    })
}

/// The length of the words, if they all have the same.
pub fn common_length<'a>(words: impl Iterator<Item = &'a str>) -> Option<usize> {
    let mut lengths = words.map(|word| fold_case(word).chars().count());
    lengths.next().filter(|&first| lengths.all(|length| length == first))
}

pub fn share(rows: &[Row], holds: impl Fn(&Row) -> bool) -> f64 {
    rows.iter().filter(|row| holds(row)).count() as f64 / rows.len().max(1) as f64
}

#[derive(Debug, Clone, Copy)]
pub enum ListLayout {
    Column(usize),
    /// Every word counts, wherever it stands.
    Loose {
        one_per_line: Option<Single>,
    },
}

/// A list that has one word on nearly every line.
#[derive(Debug, Clone, Copy)]
pub struct Single {
    length: Option<usize>,
}

impl Single {
    /// Whether a line is something like `ice cream` or `End of list`, and not more of the list.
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

/// The first row with a cell of this name, and that cell's column.
pub fn find_header(rows: &[Row], name: &str) -> Result<(usize, usize), BadWordFile> {
    let column_in =
        |row: &Row| row.cells.iter().position(|cell| fold_case(cell) == fold_case(name));
    let found = rows.iter().enumerate().find_map(|(index, row)| Some((index, column_in(row)?)));
    found.ok_or_else(|| BadWordFile::NoColumn(name.to_owned()))
}

impl ListLayout {
    /// `column` is a name, or a number from 1.
    pub fn chosen(rows: &[Row], column: &str) -> Result<Self, BadWordFile> {
        match column.parse::<usize>() {
            Ok(number) if number > 0 && rows.iter().any(|row| row.cells.len() >= number) => {
                Ok(Self::Column(number - 1))
            }
            Ok(_) => Err(BadWordFile::NoColumn(column.to_owned())),
            Err(_) => Ok(Self::Column(find_header(rows, column)?.1)),
        }
    }

    pub fn of(header: Option<&Row>, body: &[Row]) -> Result<Self, BadWordFile> {
        let width = body.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let is_single = |row: &Row| row.words().count() <= 1;
        if share(body, |row| row.cells.len() > 1) < 0.5 {
            let length =
                common_length(body.iter().filter(|row| is_single(row)).flat_map(Row::words));
            let is_one_per_line = body.len() >= TELLING_ROWS && share(body, is_single) >= 0.85;
            return Ok(Self::Loose { one_per_line: is_one_per_line.then_some(Single { length }) });
        }
        let columns: Vec<Column<'_>> =
            (0..width.min(64)).map(|index| Column::of(body, index)).collect();
        let header =
            header.filter(|header| share(body, |row| row.cells.len() == header.cells.len()) >= 0.5);
        let named =
            header.and_then(|header| named_for_words(header.cells.iter().map(String::as_str)));
        let wordy: Vec<usize> = (0..columns.len())
            .filter(|&index| 2 * columns[index].words.len() > body.len())
            .collect();
        let is_grid = common_length(body.iter().flat_map(Row::words)).is_some()
            && wordy.len() == columns.len();
        if let Some(named) = named.filter(|named| wordy.contains(named) && !(is_grid && width > 2))
        {
            return Ok(Self::Column(named));
        }
        let is_table =
            columns.iter().any(|column| 2 * column.others > body.len() || column.is_repetitive());
        let even: Vec<usize> =
            wordy.iter().copied().filter(|&index| columns[index].is_even()).collect();
        match (&wordy[..], &even[..]) {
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
    /// Cells with a number or a phrase.
    others: usize,
}

impl<'a> Column<'a> {
    fn of(rows: &'a [Row], index: usize) -> Self {
        let cells = || rows.iter().filter_map(|row| row.cells.get(index)).map(String::as_str);
        let others = cells().filter(|cell| is_number(cell) || cell.contains(' ')).count();
        Self { words: cells().filter(|cell| is_word(cell)).collect(), others }
    }

    /// Like parts of speech.
    fn is_repetitive(&self) -> bool {
        self.words.len() >= TELLING_ROWS
            && 2 * self.words.iter().collect::<HashSet<_>>().len() <= self.words.len()
    }

    /// Like the words of a game.
    fn is_even(&self) -> bool {
        self.words.len() >= TELLING_ROWS
            && !self.is_repetitive()
            && common_length(self.words.iter().copied()).is_some()
    }
}
