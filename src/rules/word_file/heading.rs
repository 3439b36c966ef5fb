//! Telling titles and header rows from the first words, by how they differ from the rows below.

use super::rows::Row;
use super::table::{common_length, is_name_for_words, share};
use super::{BadWordFile, is_word};

const MAX_HEADINGS: usize = 10;
/// With fewer rows than this, their being in order or all alike may be chance.
const TELLING_ROWS: usize = 10;
const TITLE_WORDS: [&str; 8] =
    ["list", "lists", "letter", "letters", "wordle", "jotto", "vocabulary", "title"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Heading,
    Words,
    Unclear,
}

/// How many of the first rows are not part of the list.
pub fn count(rows: &[Row]) -> Result<usize, BadWordFile> {
    if let [only] = rows
        && only.cells.iter().any(|cell| cell.eq_ignore_ascii_case("word"))
        && common_length(only.words()).is_none()
    {
        return Ok(1);
    }
    let mut headings = 0;
    for (index, row) in rows.iter().enumerate().take(MAX_HEADINGS.min(rows.len().saturating_sub(1)))
    {
        // A row with no word, such as a count or a line of dashes, says nothing by itself.
        if row.words().next().is_none() {
            continue;
        }
        match Body::of(&rows[index + 1..]).judge(row) {
            Verdict::Heading => headings = index + 1,
            Verdict::Words => break,
            Verdict::Unclear => {
                return Err(BadWordFile::TitleOrWords { line: row.line, text: row.text() });
            }
        }
    }
    Ok(headings)
}

/// What the rows below a possible heading are like.
struct Body<'a> {
    next: &'a Row,
    /// Whether all rows below, of which there are a few, have words of one length.
    is_even: bool,
    /// The later rows, since the next few may be headings too.
    rows: &'a [Row],
    length: Option<usize>,
    most_words: usize,
}

impl<'a> Body<'a> {
    fn of(below: &'a [Row]) -> Self {
        let rows = &below[(below.len() / 2).min(MAX_HEADINGS)..];
        let mut counts: Vec<usize> = rows.iter().map(|row| row.words().count()).collect();
        counts.sort_unstable();
        // A stray phrase does not count.
        let most_words = counts[counts.len() - 1 - counts.len() / TELLING_ROWS];
        let is_even =
            below.len() >= 3 && common_length(below.iter().flat_map(Row::words)).is_some();
        Self {
            next: &below[0],
            is_even,
            rows,
            length: common_length(rows.iter().flat_map(Row::words)),
            most_words,
        }
    }

    fn judge(&self, row: &Row) -> Verdict {
        let tokens: Vec<&str> = row.tokens().collect();
        let is_underlined = self
            .next
            .tokens()
            .all(|line| line.len() > 2 && line.chars().all(|it| "-=".contains(it)));
        if is_underlined || tokens.last().is_some_and(|last| last.ends_with(':')) {
            return Verdict::Heading;
        }
        if share(self.rows, Row::has_number) > 0.8 && tokens.len() > 1 {
            let is_like_the_rest = row.has_number()
                && row.words().count() <= self.most_words.max(self.next.words().count());
            let is_counted_title =
                row.words().any(is_name_for_words) && row.cells.len() != self.rows[0].cells.len();
            return if is_like_the_rest && !is_counted_title {
                Verdict::Words
            } else {
                Verdict::Heading
            };
        }
        match tokens[..] {
            [only] => self.judge_word(only, row),
            _ => self.judge_phrase(&tokens, row),
        }
    }

    fn judge_word(&self, word: &str, row: &Row) -> Verdict {
        let is_telling = self.rows.len() >= TELLING_ROWS;
        let (has_other_case, has_other_length) =
            (self.has_other_case(row), self.has_other_length(row));
        let is_in_order = self.is_sorted().then(|| {
            self.next.words().next().is_none_or(|next| word.to_lowercase() <= next.to_lowercase())
        });
        if is_name_for_words(word) {
            let is_surely_a_name = matches!(word.to_lowercase().as_str(), "word" | "words");
            return match is_in_order {
                _ if has_other_case || has_other_length || self.rows[0].has_number() => {
                    Verdict::Heading
                }
                Some(true) if is_telling || self.length.is_some() => Verdict::Words,
                Some(false) => Verdict::Heading,
                _ if is_surely_a_name => Verdict::Heading,
                _ => Verdict::Unclear,
            };
        }
        let is_set_apart = self.is_set_apart(row);
        match is_in_order {
            _ if is_set_apart && self.next.words().any(is_name_for_words) => Verdict::Heading,
            _ if has_other_case && has_other_length && (self.is_even || is_telling) => {
                Verdict::Heading
            }
            _ if has_other_case && is_set_apart && self.length.is_none() => Verdict::Heading,
            None | Some(false) if has_other_length && is_telling && self.is_even => {
                Verdict::Heading
            }
            Some(false) if is_telling && (has_other_case || is_set_apart) => Verdict::Unclear,
            None if is_telling && has_other_case && is_set_apart => Verdict::Unclear,
            _ => Verdict::Words,
        }
    }

    fn judge_phrase(&self, tokens: &[&str], row: &Row) -> Verdict {
        let is_about_words = |word: &str| {
            is_name_for_words(word) || TITLE_WORDS.contains(&word.to_lowercase().as_str())
        };
        let mentions_words = tokens
            .iter()
            .flat_map(|token| token.split(|it: char| !it.is_alphabetic()))
            .any(is_about_words);
        let has_other_length = self.has_other_length(row);
        let is_listed =
            row.cells.iter().all(|cell| cell.is_empty() || is_word(cell.trim_end_matches(',')))
                && (row.cells.len() == self.rows[0].cells.len()
                    || row.cells.iter().any(|cell| cell.ends_with(',')));
        let is_same_length = self.length.is_some() && !has_other_length;
        if !mentions_words && (is_same_length || (is_listed && self.length.is_none())) {
            return Verdict::Words;
        }
        let has_other_shape =
            (self.most_words <= 1) != (row.words().count() <= 1) || row.cells.len() == 1;
        let names_a_column = is_listed
            && self.length.is_none()
            && row.cells.iter().any(|cell| cell.eq_ignore_ascii_case("word"));
        let is_prose = self.rows.iter().any(|row| row.cells.iter().any(|cell| cell.contains(' ')));
        let signs = [
            mentions_words,
            names_a_column,
            mentions_words && is_prose,
            has_other_length,
            has_other_shape,
            self.has_other_case(row),
            self.is_set_apart(row),
        ];
        match signs.into_iter().filter(|&sign| sign).count() {
            2.. => Verdict::Heading,
            1 if (has_other_shape || has_other_length) && self.rows.len() >= TELLING_ROWS => {
                Verdict::Unclear
            }
            _ => Verdict::Words,
        }
    }

    fn has_other_length(&self, row: &Row) -> bool {
        self.length.is_some_and(|length| common_length(row.words()) != Some(length))
    }

    /// Whether the body keeps to one letter case, and `row` does not.
    fn has_other_case(&self, row: &Row) -> bool {
        let cases = |row: &Row| {
            [char::is_uppercase, char::is_lowercase]
                .map(|case| row.words().any(|it| it.contains(case)))
        };
        let body = self
            .rows
            .iter()
            .map(cases)
            .fold([false; 2], |all, one| [all[0] | one[0], all[1] | one[1]]);
        body[0] != body[1] && (0..2).any(|case| cases(row)[case] && !body[case])
    }

    fn is_set_apart(&self, row: &Row) -> bool {
        row.is_set_apart && !self.rows.iter().any(|row| row.is_set_apart)
    }

    fn is_sorted(&self) -> bool {
        std::iter::once(self.next)
            .chain(self.rows)
            .filter_map(|row| row.words().next())
            .map(str::to_lowercase)
            .is_sorted()
    }
}
