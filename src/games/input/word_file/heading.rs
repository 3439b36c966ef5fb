//! Detects the titles and header rows above a word list. `docs/words.md` has these rules as a table.

use super::rows::Row;
use super::table::{common_length, fraction_of, is_name_for_words};
use super::{BadWordFile, without_marks};

const MAX_HEADINGS: usize = 10;
/// With fewer words than this, they may all have the same length by chance.
const MIN_WORDS_TO_JUDGE: usize = 10;
const TITLE_WORDS: [&str; 8] =
    ["list", "lists", "letter", "letters", "wordle", "jotto", "vocabulary", "title"];

/// Returns how many of the first rows are titles or a header.
pub fn count(rows: &[Row]) -> Result<usize, BadWordFile> {
    if let [only] = rows {
        let is_header =
            only.cells[0].eq_ignore_ascii_case("word") && common_length(only.words()).is_none();
        return Ok(is_header.into());
    }
    let mut headings = 0;
    let top = rows.iter().enumerate().take(MAX_HEADINGS.min(rows.len().saturating_sub(1)));
    // A row with no word, such as a count or a line of dashes, is a heading only if a later row is one.
    for (index, row) in top.filter(|(_, row)| row.words().next().is_some()) {
        let below = &rows[index + 1..];
        if !(is_marked_title(row, &below[0]) || is_header(row, below) || is_title(row, below)?) {
            break;
        }
        headings = index + 1;
        // A table's header is the last heading, even if the row after it looks like another.
        if row.cells.len() > 1
            && is_header(row, below)
            && row.cells.iter().any(|cell| is_name_for_words(cell))
        {
            break;
        }
    }
    Ok(headings)
}

fn is_marked_title(row: &Row, next: &Row) -> bool {
    let is_underline = |text: &str| text.len() > 2 && text.chars().all(|it| "-=".contains(it));
    next.tokens().all(is_underline) || row.tokens().last().is_some_and(|last| last.ends_with(':'))
}

fn is_header(row: &Row, below: &[Row]) -> bool {
    let (list, names_words) =
        (list_in(below), row.cells.iter().any(|cell| is_name_for_words(cell)));
    if fraction_of(list, Row::has_number) > 0.8 {
        if row.cells.iter().any(|cell| is_missing_value(cell)) {
            return false;
        }
        return !row.has_number() && (names_words || row.tokens().count() > 1);
    }
    let is_one_of_the_list =
        common_length(row.words().chain(list.iter().flat_map(Row::words))).is_some();
    names_words
        && row.cells.len() > 1
        && row.cells.len() == list[0].cells.len()
        && !is_one_of_the_list
}

/// Checks whether `cell` is what a spreadsheet writes for a count that is not known.
fn is_missing_value(cell: &str) -> bool {
    ["n/a", "#n/a", "na", "nan", "null", "none", "-", "?"].contains(&cell.to_lowercase().as_str())
}

/// Decides whether `row` is a title, by how it differs from the list below it in length, letter case, words per line
/// and order. It returns an error if the row could be either a title or words of the list.
fn is_title(row: &Row, below: &[Row]) -> Result<bool, BadWordFile> {
    let list = list_in(below);
    let listed = || list.iter().flat_map(Row::words);
    let length = common_length(listed());
    let texts =
        || row.tokens().map(without_marks).filter(|token| token.contains(char::is_alphabetic));
    let has_other_length = length.is_some() && common_length(texts()) != length;
    let has_other_case = [char::is_uppercase, char::is_lowercase].iter().any(|&case| {
        row.words().any(|word| word.contains(case)) && !listed().any(|word| word.contains(case))
    });
    let is_one_word =
        texts().count() == 1 && (!row.has_number() || fraction_of(list, Row::has_number) > 0.0);
    let has_other_shape = !is_one_word && fraction_of(list, |row| row.words().count() <= 1) > 0.8;
    let is_title_word =
        |word: &str| !is_one_word && TITLE_WORDS.contains(&word.to_lowercase().as_str());
    if !row.words().any(|word| is_name_for_words(word) || is_title_word(word)) {
        let all_below = || below.iter().flat_map(Row::words);
        let is_uniform = all_below().count() >= if has_other_case { 3 } else { MIN_WORDS_TO_JUDGE }
            && (!is_one_word || common_length(all_below()).is_some());
        let is_set_apart =
            (has_other_shape || (has_other_case && !is_one_word)) && below[0].line > row.line + 1;
        return Ok(if length.is_some() { has_other_length && is_uniform } else { is_set_apart });
    }
    if has_other_length || has_other_case || has_other_shape {
        return Ok(true);
    }
    let is_sorted = |first: Option<&Row>| {
        first.into_iter().chain(below).flat_map(Row::words).map(str::to_lowercase).is_sorted()
    };
    if is_sorted(Some(row)) || row.has_number() || (length.is_some() && !is_one_word) {
        return Ok(false);
    }
    let is_out_of_order =
        is_sorted(None) && (length.is_none() || below.len() >= MIN_WORDS_TO_JUDGE);
    if is_out_of_order || (length.is_none() && row.text().eq_ignore_ascii_case("word")) {
        return Ok(true);
    }
    Err(BadWordFile::TitleOrWords { line: row.line, text: row.text() })
}

/// Returns the rows of `below` that are surely part of the list. It skips the first few, which may be headings too.
fn list_in(below: &[Row]) -> &[Row] {
    &below[(below.len() / 2).min(MAX_HEADINGS)..]
}
