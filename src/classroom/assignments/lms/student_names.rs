//! Comparing people's names, which each system writes in its own way.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Splits a name into words in lower case. Accents are dropped, since only some exports keep them.
fn words_of(name: &str) -> Vec<String> {
    let plain: String =
        name.nfd().filter(|&it| !is_combining_mark(it)).flat_map(char::to_lowercase).collect();
    plain
        .split(|it: char| !it.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Joins the words of a name with nothing between them, as Canvas writes it.
pub fn squeezed(name: &str) -> String {
    words_of(name).concat()
}

/// Returns each rotation of the name's words, squeezed, since the family name may stand first or last.
pub fn spellings(name: &str) -> Vec<String> {
    let words = words_of(name);
    (0..words.len()).map(|first| [&words[first..], &words[..first]].concat().concat()).collect()
}
