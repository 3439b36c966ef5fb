//! When two characters are the same letter, and how a letter is shown.
//!
//! Converting to lower case is not enough: Greek has two small sigmas, Turkish pairs I with ı and İ
//! with i, and the capital of ß is often two letters.

use std::ops::RangeInclusive;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A list is Turkish if at least one word in this many has ı or İ. A loan word or a name is not enough.
const TURKISH_SHARE: usize = 50;

/// The combining marks of the Latin, Greek and Cyrillic alphabets.
const ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36f}';

/// The rules by which a language pairs its small letters and capitals.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Letters {
    #[default]
    Usual,
    /// The rules of Turkish and Azerbaijani.
    Turkish,
}

impl Letters {
    pub fn of<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let is_turkish = |word: &str| {
            !word.is_ascii() && (word.contains(['ı', 'İ']) || word.contains("I\u{307}"))
        };
        let (all, turkish) = words.fold((0, 0), |(all, turkish), word| {
            (all + 1, turkish + usize::from(is_turkish(word)))
        });
        if turkish > 0 && turkish * TURKISH_SHARE >= all { Self::Turkish } else { Self::Usual }
    }

    /// Returns the spelling by which words are compared: one lower-case character for each letter, with its accent.
    pub fn fold(self, text: &str) -> String {
        let text = text.trim();
        if text.is_ascii() && self == Self::Usual {
            return text.to_ascii_lowercase();
        }
        let small = |letter: char| match letter {
            'I' if self == Self::Turkish => 'ı',
            'ς' => 'σ',
            // In lower case, İ becomes an i and a combining dot. Only the i is kept.
            _ => letter.to_lowercase().next().unwrap_or(letter),
        };
        let lower: String = with_accents_joined(text).chars().map(small).collect();
        // The accents are joined again, since some combine with a lower-case letter but not with its capital.
        with_accents_joined(&lower.replace("i\u{307}", "i"))
    }

    /// Returns the capital of `letter` as one character, which folds back to `letter`.
    pub fn capital(self, letter: char) -> char {
        match letter {
            'i' if self == Self::Turkish => 'İ',
            'ς' => 'Σ',
            'ß' => 'ẞ',
            _ => {
                let capital = letter.to_uppercase().next().unwrap_or(letter);
                if self.fold(capital.encode_utf8(&mut [0; 4])).chars().eq([letter]) {
                    capital
                } else {
                    letter
                }
            }
        }
    }

    pub fn capitals(self, word: &str) -> String {
        word.chars().map(|letter| self.capital(letter)).collect()
    }
}

/// Folds text by the usual rules. Use it for text that belongs to no word list, and so has no known language.
pub fn fold_case(text: &str) -> String {
    Letters::Usual.fold(text)
}

/// Removes the accent from a lower-case letter. It keeps ñ and й, since even people who ignore
/// accents treat them as different from n and и.
pub fn without_accent(letter: char) -> char {
    if letter.is_ascii() || matches!(letter, 'ñ' | 'й') {
        return letter;
    }
    let mut parts = letter.nfd();
    let base = parts.next().unwrap_or(letter);
    if parts.all(|mark| ACCENTS.contains(&mark)) { base } else { letter }
}

/// Returns a folded word as it is written, which for Greek means with a final ς.
pub fn as_written(mut word: String) -> String {
    if word.ends_with('σ') && word.chars().count() > 1 {
        word.pop();
        word.push('ς');
    }
    word
}

/// Normalizes `text` to Unicode's NFC, except that Korean jamo are not joined into syllables.
fn with_accents_joined(text: &str) -> String {
    if is_nfc(text) {
        return text.to_owned();
    }
    let is_jamo = |letter: &char| ('\u{1100}'..='\u{11ff}').contains(letter);
    let letters: Vec<char> = text.chars().collect();
    letters.chunk_by(|_, next| !is_jamo(next)).flat_map(|part| part.iter().copied().nfc()).collect()
}

pub fn is_word(entry: &str) -> bool {
    entry.starts_with(char::is_alphabetic)
        && entry
            .chars()
            .all(|it| it.is_alphabetic() || unicode_normalization::char::is_combining_mark(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_letter_folds_once_and_for_all_and_can_be_typed_as_it_is_shown() {
        for letters in [Letters::Usual, Letters::Turkish] {
            for letter in ('\0'..='\u{2fff}').filter(|letter| letter.is_alphabetic()) {
                let folded = letters.fold(&letter.to_string());
                assert_eq!(letters.fold(&folded), folded, "{letter}");
                assert_eq!(letters.fold(&letters.capitals(&folded)), folded, "{letter}");
                assert_eq!(letters.fold(&letter.nfd().to_string()), folded, "{letter}");
            }
        }
    }
}
