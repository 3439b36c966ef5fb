//! Reads word lists as people publish them: lines, tables or JSON, with titles, counts and comments.

mod heading;
mod json;
mod rows;
mod table;

use crate::games::rules::{WordList, is_word};
use rows::{Row, Rows};
use table::ListLayout;

/// How many rows are examined to decide what kind of file it is.
const SAMPLE_ROWS: usize = 200;
/// Published lists put one of these after a word that is new, rare or disputed.
const MARKS: [char; 8] = ['+', '*', '%', '!', '^', '&', '~', '†'];
const SKIPPED_SHOWN: usize = 3;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadWordFile {
    #[error("it has no words")]
    Empty,
    #[error("it starts like JSON, but is not: {0}")]
    Json(String),
    #[error("it holds several lists ({}); choose one with --column", .0.join(", "))]
    SeveralLists(Vec<String>),
    #[error("its entries have several texts ({}); choose one with --column", .0.join(", "))]
    SeveralFields(Vec<String>),
    #[error(
        "columns {} and {} could both hold the words; choose one with --column",
        .0 + 1, .1 + 1
    )]
    SeveralColumns(usize, usize),
    #[error(
        "line {line}, {text:?}, could be a title or words; --skip {line} leaves it out, and --skip {} keeps it", line - 1
    )]
    TitleOrWords { line: usize, text: String },
    #[error(
        "it is source code whose entries have fields; save the array alone, as JSON or with a word on each line"
    )]
    FieldsInCode,
    #[error("it has no column {0:?}")]
    NoColumn(String),
}

/// The user's instructions for reading a file, for cases in which its layout cannot be detected.
#[derive(Debug, Clone, Default)]
pub struct ListOptions {
    /// The column that holds the words: its name, or its number counted from 1.
    pub column: Option<String>,
    /// The number of lines before the list. If it is given, no other line is taken for a title.
    pub skip: Option<usize>,
}

/// The words of a file, and a record of what was left out.
#[derive(Debug, Default)]
pub struct WordFile {
    pub words: WordList,
    pub duplicates: usize,
    /// The titles and header rows that were left out.
    pub headings: Vec<String>,
    /// Whether the headings include a title, and not just a row of column names.
    pub has_title: bool,
    /// The number of entries that are not words.
    pub skipped: usize,
    /// The first few entries that are not words.
    pub skipped_examples: Vec<String>,
}

impl WordFile {
    pub fn parse(text: &str, options: &ListOptions) -> Result<Self, BadWordFile> {
        let skipped = text.split_inclusive('\n').take(options.skip.unwrap_or(0));
        let text = &text[skipped.map(str::len).sum()..];
        let mut reader = ListReader::default();
        let mut lines =
            text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_remark(line));
        let first = lines.next().unwrap_or_default();
        let mut sample = lines.clone().take(SAMPLE_ROWS);
        if first.starts_with(['[', '{']) {
            for entry in json::entries(text, options.column.as_deref())? {
                reader.take(&entry);
            }
        } else if first.parse::<u32>().is_ok() && sample.any(|line| line.contains('/')) {
            // A Hunspell dictionary has a count, and then each word with its flags.
            for line in lines {
                reader.take(line.split(['/', '\t']).next().unwrap_or(line));
            }
        } else if opens_array(first) || lines.clone().take(SAMPLE_ROWS).any(opens_array) {
            reader.take_source_code([first].into_iter().chain(lines))?;
        } else {
            reader.take_rows(text, options)?;
        }
        let words: WordList = reader.words.iter().collect();
        if words.words().is_empty() {
            return Err(BadWordFile::Empty);
        }
        Ok(Self { duplicates: reader.words.len() - words.words().len(), words, ..reader.file })
    }
}

#[derive(Default)]
struct ListReader {
    words: Vec<String>,
    file: WordFile,
}

impl ListReader {
    fn take_rows(&mut self, text: &str, options: &ListOptions) -> Result<(), BadWordFile> {
        let rows = Rows::of(text);
        let sample = rows.sample(SAMPLE_ROWS);
        let name = options.column.as_deref().filter(|column| column.parse::<usize>().is_err());
        let headings = match (name, options.skip) {
            (Some(name), _) => 1 + table::find_header(&sample, name)?.0,
            (None, Some(_)) => 0,
            (None, None) => heading::count(&sample)?,
        };
        let (above, body) = sample.split_at(headings);
        self.file.headings = above.iter().map(|row| row.text()).collect();
        let layout = match &options.column {
            Some(column) => ListLayout::chosen(&sample, column)?,
            None => ListLayout::of(above.last(), body)?,
        };
        let is_header = |row: &Row| {
            matches!(layout, ListLayout::Column(_)) || table::is_name_for_words(&row.text())
        };
        let header_rows = usize::from(above.last().is_some_and(is_header));
        self.file.has_title = above.len() > header_rows;
        rows.for_each(headings, |cells| match layout {
            ListLayout::Column(column) => self.take(cells.get(column).unwrap_or(&"")),
            ListLayout::Loose { one_per_line } => self.take_loose(cells, one_per_line),
        });
        // A spreadsheet's last row may hold the sum of its counts. Its label, such as `Total`, is
        // dropped if it has a capital and the word before it starts in lower case.
        if let (ListLayout::Column(_), [.., before, last]) = (layout, &self.words[..])
            && ["Total", "TOTAL", "Totals", "Sum", "SUM"].contains(&last.as_str())
            && before.starts_with(char::is_lowercase)
        {
            let total = self.words.pop();
            self.file.headings.extend(total);
        }
        Ok(())
    }

    /// Takes the string literals of an array in source code. An array of objects is refused, since
    /// its strings include field names and other values.
    fn take_source_code<'a>(
        &mut self,
        lines: impl Iterator<Item = &'a str>,
    ) -> Result<(), BadWordFile> {
        let code: Vec<&str> = lines.map(|line| line.split("//").next().unwrap_or(line)).collect();
        let mut has_fields = false;
        for line in &code {
            for (index, part) in line.split(['"', '\'']).enumerate() {
                if index % 2 == 1 {
                    self.take(part);
                } else {
                    let value = part.rsplit_once(" = ").map_or(part, |(_, value)| value);
                    has_fields |= value.contains(':') || value.contains("=>");
                }
            }
        }
        if has_fields { Err(BadWordFile::FieldsInCode) } else { Ok(()) }
    }

    fn take_loose(&mut self, cells: &[&str], one_per_line: Option<table::OnePerLine>) {
        if let [only] = cells
            && !only.contains(rows::is_separator)
        {
            return self.take(only);
        }
        let tokens: Vec<&str> = rows::tokens(cells).collect();
        let is_heading = tokens.last().is_some_and(|last| last.ends_with(':'));
        if is_heading || one_per_line.is_some_and(|single| single.is_phrase(&tokens)) {
            return self.skip(&tokens.join(" "));
        }
        for token in tokens {
            self.take(token);
        }
    }

    fn take(&mut self, entry: &str) {
        let entry = without_marks(bare(entry));
        if is_word(entry) {
            self.words.push(entry.to_owned());
        } else if !entry.is_empty() && !is_number(entry) {
            self.skip(entry);
        }
    }

    fn skip(&mut self, entry: &str) {
        self.file.skipped += 1;
        if self.file.skipped_examples.len() < SKIPPED_SHOWN {
            self.file.skipped_examples.push(entry.chars().take(40).collect());
        }
    }
}

/// Checks whether `line` is a comment, or the fence of a Markdown block.
fn is_remark(line: &str) -> bool {
    ["#", "//", "```"].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// Checks whether `line` starts an array in the source of a program, as `const words = [` does.
fn opens_array(line: &str) -> bool {
    line.split_once('=').is_some_and(|(_, value)| value.trim_start().starts_with(['[', '{']))
}

/// Strips the marks and counts that some lists join to a word, as in `abase+` and `cider*12`.
fn without_marks(entry: &str) -> &str {
    let marked = entry.split_once(['*', '+']).filter(|(_, counts)| is_number(counts));
    match marked {
        Some((word, _)) => word,
        None => entry.strip_suffix(MARKS).filter(|word| is_word(word)).unwrap_or(entry),
    }
}

/// Strips the white space, the invisible characters and the quotes around an entry.
fn bare(entry: &str) -> &str {
    let entry = entry.trim_matches(|it: char| {
        it.is_whitespace() || matches!(it, '\u{200b}' | '\u{feff}' | '\x1a')
    });
    let pairs = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
    pairs
        .iter()
        .find_map(|&(open, close)| entry.strip_prefix(open)?.strip_suffix(close))
        .unwrap_or(entry)
}

/// Checks whether `entry` is a count, a rank, a percentage or a date, however it is written.
fn is_number(entry: &str) -> bool {
    let is_part =
        |it: char| it.is_ascii_digit() || it.is_whitespace() || "+-.,'_%eE():/".contains(it);
    entry.contains(|it: char| it.is_ascii_digit()) && entry.chars().all(is_part)
}

#[cfg(test)]
mod tests;
