//! Splits a text into rows of cells, leaving out its comments and blank lines.

use super::{bare, is_number, is_word, without_marks};

const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];
/// How many lines are examined to choose the delimiter.
const SAMPLE_LINES: usize = 200;

pub fn is_separator(character: char) -> bool {
    character.is_whitespace() || DELIMITERS.contains(&character)
}

/// Splits cells further, at every space and delimiter.
pub fn tokens(cells: &[impl AsRef<str>]) -> impl Iterator<Item = &str> {
    cells
        .iter()
        .flat_map(|cell| cell.as_ref().split(is_separator))
        .map(bare)
        .filter(|token| !token.is_empty())
}

#[derive(Debug)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn tokens(&self) -> impl Iterator<Item = &str> {
        tokens(&self.cells)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens().map(without_marks).filter(|token| is_word(token))
    }

    pub fn has_number(&self) -> bool {
        self.cells.iter().any(|cell| is_number(cell))
    }

    pub fn text(&self) -> String {
        self.tokens().collect::<Vec<_>>().join(" ").chars().take(60).collect()
    }
}

pub struct Rows {
    /// The text with its comments blanked out, so that lines keep their numbers.
    text: String,
    /// The character between cells, or `None` if spaces separate them.
    delimiter: Option<char>,
}

impl Rows {
    pub fn of(raw: &str) -> Self {
        let mut text = String::with_capacity(raw.len());
        for line in raw.lines().flat_map(|line| line.split('\r')) {
            text.extend([without_comment(line), "\n"]);
        }
        let lines: Vec<&str> =
            text.lines().filter(|line| !line.is_empty()).take(SAMPLE_LINES).collect();
        // A comma inside a number, as in `1,000`, is not a delimiter, unless the line has no spaces to split at.
        let is_in_number = |line: &str| {
            line.split_whitespace().count() > 1
                && line.split_whitespace().all(|it| !it.contains(',') || is_number(it))
        };
        let cuts = |line: &str, delimiter| {
            line.contains(delimiter) && !(delimiter == ',' && is_in_number(line))
        };
        let is_usual = |&delimiter: &char| {
            2 * lines.iter().filter(|line| cuts(line, delimiter)).count() >= lines.len()
        };
        Self { delimiter: DELIMITERS.into_iter().find(is_usual), text }
    }

    pub fn sample(&self, count: usize) -> Vec<Row> {
        let mut rows: Vec<Row> = Vec::new();
        self.visit(|line, cells| {
            rows.push(Row {
                line,
                cells: cells.iter().map(|cell| bare(cell).to_owned()).collect(),
            });
            rows.len() < count
        });
        rows
    }

    pub fn for_each(&self, mut skip: usize, mut take: impl FnMut(&[&str])) {
        self.visit(|_, cells| {
            match skip {
                0 => take(cells),
                _ => skip -= 1,
            }
            true
        });
    }

    /// Calls `visitor` with the line number and cells of each row that is not empty, until it
    /// returns false.
    fn visit(&self, mut visitor: impl FnMut(usize, &[&str]) -> bool) {
        let mut visit = |line, cells: &[&str]| {
            cells.iter().all(|cell| cell.trim().is_empty()) || visitor(line, cells)
        };
        // The CSV reader, which handles quotes, is used only if the text has a delimiter and its quotes come in pairs.
        let quotes = self.text.matches('"').count();
        let has_quoted_cells = quotes > 0 && quotes.is_multiple_of(2);
        let csv_delimiter = if has_quoted_cells { self.delimiter } else { None };
        let Some(delimiter) = csv_delimiter else {
            let mut cells = Vec::new();
            for (line, text) in (1..).zip(self.text.lines()) {
                cells.clear();
                match self.delimiter {
                    Some(delimiter) => cells.extend(text.split(delimiter)),
                    None => cells.extend(text.split_whitespace()),
                }
                if !visit(line, &cells) {
                    break;
                }
            }
            return;
        };
        let mut builder = csv::ReaderBuilder::new();
        let mut reader = builder
            .delimiter(delimiter as u8)
            .has_headers(false)
            .flexible(true)
            .from_reader(self.text.as_bytes());
        let mut record = csv::StringRecord::new();
        // Reading cannot fail, since the text is in memory and rows may have any length.
        while reader.read_record(&mut record).unwrap_or(false) {
            if !visit(reader.position().line() as usize - 1, &record.iter().collect::<Vec<_>>()) {
                break;
            }
        }
    }
}

/// Strips a comment from `line`. `#` starts one, unless it is part of an entry such as `c#`, is in
/// quotes, or heads a column.
fn without_comment(line: &str) -> &str {
    let start = line.trim_start();
    let is_quoted_comment = start.starts_with("\"#") && !start.starts_with("\"#\"");
    if start.starts_with("//") || is_quoted_comment {
        return "";
    }
    let starts_comment = |&at: &usize| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        let is_header = after.starts_with(DELIMITERS)
            && after.contains(char::is_alphabetic)
            && !after.starts_with('\t');
        before.chars().next_back().is_none_or(is_separator)
            && before.matches('"').count().is_multiple_of(2)
            && !is_header
    };
    let end = line.match_indices('#').map(|(at, _)| at).take(8).find(starts_comment);
    line[..end.unwrap_or(line.len())].trim_end_matches(' ')
}
