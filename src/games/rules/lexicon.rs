//! The built-in words of 4 to 8 letters, and how likely each is as the secret of a real game.
//! `docs/words.md` says how the files are made.

use std::sync::OnceLock;

use super::WordList;
use crate::support::platform::data_file;

const SHORTEST: usize = 4;
/// The word files, one for each length, in alphabetical order. Each line has a word, its size in SCOWL, and marks: `s`
/// for a plural, `d` for a past tense, and `x` for a word that is never dealt or suggested.
const FILES: [fn() -> &'static str; 5] = [
    || data_file!("words/4.txt"),
    || data_file!("words/5.txt"),
    || data_file!("words/6.txt"),
    || data_file!("words/7.txt"),
    || data_file!("words/8.txt"),
];
/// Pairs of a SCOWL size and the weight of the words up to that size, which is roughly their share
/// among the secrets of real games.
const WEIGHTS: [(u8, u32); 7] =
    [(20, 4000), (35, 3600), (40, 2800), (50, 1600), (60, 520), (70, 100), (80, 16)];
/// A word with a lower weight than this is unlikely. Such words include the plurals, and those that
/// ordinary dictionaries lack.
const LEAST_LIKELY: u32 = 100;
const PAST_TENSES_ARE_RARER_BY: u32 = 12;
const PLURALS_ARE_RARER_BY: u32 = 250;

/// How rare a word is, measured by the size of the smallest SCOWL list that has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rarity(u8);

impl Rarity {
    const EVERYDAY: Self = Self(35);
    /// A word up to this rarity is in ordinary dictionaries, so any game will take it as a guess.
    pub const IN_DICTIONARIES: Self = Self(70);
    /// A word up to this rarity may be the secret of a game that is played elsewhere.
    pub const POSSIBLE: Self = Self(80);
    const UNKNOWN: Self = Self(u8::MAX);

    /// Looks up the rarity of `word`. A word that is never suggested counts as unknown.
    pub fn of(word: &str) -> Self {
        find(word)
            .filter(|entry| !entry.marks.contains('x'))
            .map_or(Self::UNKNOWN, |entry| entry.rarity)
    }
}

struct WordEntry {
    word: &'static str,
    rarity: Rarity,
    marks: &'static str,
}

fn entries(length: usize) -> &'static [WordEntry] {
    static READ: [OnceLock<Vec<WordEntry>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
    let Some(index) = length.checked_sub(SHORTEST).filter(|&index| index < FILES.len()) else {
        return &[];
    };
    let entry = |line: &'static str| {
        let (word, rest) = line.split_at(length);
        let rarity = Rarity(rest[1..3].parse().expect("a test reads each line"));
        WordEntry { word, rarity, marks: rest[3..].trim() }
    };
    READ[index].get_or_init(|| FILES[index]().lines().map(entry).collect())
}

fn find(word: &str) -> Option<&'static WordEntry> {
    let entries = entries(word.len());
    entries.binary_search_by_key(&word, |entry| entry.word).ok().map(|index| &entries[index])
}

pub fn is_known(word: &str) -> bool {
    find(word).is_some()
}

/// Returns a weight in proportion to the chance that a real game has this secret. It is never 0.
pub fn likelihood(word: &str) -> u32 {
    let weigh = |entry: &WordEntry| {
        let &(_, weight) = WEIGHTS.iter().find(|&&(size, _)| entry.rarity.0 <= size)?;
        Some(match entry.marks.chars().next() {
            Some('s') => weight / PLURALS_ARE_RARER_BY,
            Some('d') => weight / PAST_TENSES_ARE_RARER_BY,
            _ => weight,
        })
    };
    find(word).and_then(weigh).unwrap_or(0).max(1)
}

/// Checks whether `word` is almost never the secret of a real game.
pub fn is_unlikely(word: &str) -> bool {
    likelihood(word) < LEAST_LIKELY
}

pub fn words_up_to(rarity: Rarity, length: usize) -> WordList {
    entries(length).iter().filter(|entry| entry.rarity <= rarity).map(|entry| entry.word).collect()
}

/// Returns the everyday words that have no mark, which leaves out plurals and past tenses. Daily
/// games are dealt from these, so the list must not change.
pub fn likely_words(length: usize) -> WordList {
    let likely = entries(length)
        .iter()
        .filter(|entry| entry.rarity <= Rarity::EVERYDAY && entry.marks.is_empty());
    likely.map(|entry| entry.word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::rules::Dictionary;

    #[test]
    fn each_file_is_in_order_and_has_words_of_its_length() {
        for length in 4..=8 {
            assert!(entries(length).is_sorted_by(|one, next| one.word < next.word));
            assert!(
                entries(length)
                    .iter()
                    .all(|entry| entry.word.bytes().all(|it| it.is_ascii_lowercase()))
            );
            assert!(likely_words(length).words().len() > 1000);
        }
        assert!(entries(3).is_empty() && entries(9).is_empty());
    }

    #[test]
    fn five_letters_keep_all_earlier_words_and_deal_no_new_one() {
        let (earlier, possible) = (Dictionary::built_in(), words_up_to(Rarity::POSSIBLE, 5));
        assert!(
            earlier
                .guesses()
                .words()
                .iter()
                .all(|word| possible.words().binary_search(word).is_ok())
        );
        assert!(
            likely_words(5).words().iter().all(|word| earlier
                .answers()
                .words()
                .binary_search(word)
                .is_ok())
        );
    }

    #[test]
    fn common_plain_words_are_likeliest() {
        let weights = ["house", "ninja", "baked", "books", "salet", "zzzzz"].map(likelihood);
        assert!(
            weights.is_sorted_by(|one, next| one >= next) && weights[0] > 100 * weights[3],
            "{weights:?}"
        );
    }
}
