//! The lines at the top of a list that are not part of it. `docs/words.md` has these rules as a table.

use super::BadWordFile;
use super::rows::Row;
use super::table::{common_length, is_name_for_words, share};

const MAX_HEADINGS: usize = 10;
/// Fewer words than this may have one length by chance.
const TELLING_WORDS: usize = 10;
const TITLE_WORDS: [&str; 5] = ["word", "words", "list", "letter", "letters"];

/// How many of the first rows are titles or a header.
pub fn count(rows: &[Row]) -> Result<usize, BadWordFile> {
    if let [only] = rows {
        let is_header =
            only.cells[0].eq_ignore_ascii_case("word") && common_length(only.words()).is_none();
        return Ok(is_header.into());
    }
    let mut headings = 0;
    let top = rows.iter().enumerate().take(MAX_HEADINGS.min(rows.len().saturating_sub(1)));
    // A row with no word, such as a count or a line of dashes, says nothing by itself.
    for (index, row) in top.filter(|(_, row)| row.words().next().is_some()) {
        let below = &rows[index + 1..];
        if !(is_marked_title(row, &below[0]) || is_header(row, below) || is_title(row, below)?) {
            break;
        }
        headings = index + 1;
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
    if share(list, Row::has_number) > 0.8 {
        return !row.has_number() && (names_words || row.tokens().count() > 1);
    }
    let is_one_of_the_list =
        common_length(row.words().chain(list.iter().flat_map(Row::words))).is_some();
    names_words
        && row.cells.len() > 1
        && row.cells.len() == list[0].cells.len()
        && !is_one_of_the_list
}

fn is_title(row: &Row, below: &[Row]) -> Result<bool, BadWordFile> {
    let list = list_in(below);
    let listed = || list.iter().flat_map(Row::words);
    let length = common_length(listed());
    let has_other_length = length.is_some() && common_length(row.words()) != length;
    let has_other_case = row.words().any(|word| word.contains(char::is_uppercase))
        && row.words().any(|word| word.contains(char::is_lowercase))
        && [char::is_uppercase, char::is_lowercase]
            .iter()
            .any(|&case| !listed().any(|word| word.contains(case)));
    let (speaks_of_words, is_one_word) = match row.tokens().collect::<Vec<_>>()[..] {
        [only] => (is_name_for_words(only), true),
        _ => (row.words().any(|word| TITLE_WORDS.contains(&word.to_lowercase().as_str())), false),
    };
    if !speaks_of_words {
        let is_even = |least| {
            below.iter().flat_map(Row::words).count() >= least
                && (!is_one_word || common_length(below.iter().flat_map(Row::words)).is_some())
        };
        return Ok(has_other_length && is_even(if has_other_case { 3 } else { TELLING_WORDS }));
    }
    let has_other_shape = !is_one_word && share(list, |row| row.words().count() <= 1) > 0.8;
    if has_other_length || has_other_case || has_other_shape {
        return Ok(true);
    }
    let firsts = std::iter::once(row).chain(below).filter_map(|row| row.words().next());
    if firsts.map(str::to_lowercase).is_sorted() || (length.is_some() && !is_one_word) {
        return Ok(false);
    }
    if length.is_none() && row.text().eq_ignore_ascii_case("word") {
        return Ok(true);
    }
    Err(BadWordFile::TitleOrWords { line: row.line, text: row.text() })
}

/// The later rows, since the next few may be headings too.
fn list_in(below: &[Row]) -> &[Row] {
    &below[(below.len() / 2).min(MAX_HEADINGS)..]
}
