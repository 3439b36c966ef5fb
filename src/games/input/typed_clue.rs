//! Parses clues in the many notations that people type, as well as in the strict syntax of [`ClueRule::parse`].

use super::share_grid::with_squares;
use crate::games::rules::{Clue, ClueRule, Code, Game, Pairs, Tile, Tiles, only_one_in_any_case};

/// The ways to label the two counts of a clue, as in `1A2B`. The first label is for the symbols in
/// place, and the second for those out of place.
const LABELS: [(&str, &str); 10] = [
    ("+", "-"),
    ("a", "b"),
    ("b", "c"),
    ("b", "w"),
    ("bull", "cow"),
    ("black", "white"),
    ("red", "white"),
    ("r", "w"),
    ("in place", "out of place"),
    ("fermi", "pica"),
];

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadClue {
    #[error("cannot read the clue {text:?}; write it like {example}")]
    Unreadable { text: String, example: String },
    #[error("the clue {clue} cannot exist: {reason}")]
    Impossible { clue: Clue, reason: String },
}

impl Game {
    /// Reads the clue for `guess`, and refuses one that the rules could never give.
    pub fn parse_typed_clue(&self, guess: Code, text: &str) -> Result<Clue, BadClue> {
        let strict = self.clue_rule().parse(text.trim(), self.length());
        let clue = strict.or_else(|| self.parse_loosely(text));
        let clue = clue.ok_or_else(|| BadClue::Unreadable {
            text: text.trim().to_owned(),
            example: self.clue_example(),
        })?;
        match self.why_impossible(guess, clue) {
            Some(reason) => Err(BadClue::Impossible { clue, reason }),
            None => Ok(match self.clue_rule() {
                ClueRule::Table(table) if table.is_winning_clue(guess, clue) => Clue::Win,
                _ => clue,
            }),
        }
    }

    /// Splits `GUESS=CLUE` or `GUESS CLUE` into its two parts. In a custom game either part may
    /// itself hold `=` or a space, so every place to split is tried.
    pub fn split_move<'a>(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        let splits = |sign| text.match_indices(sign).map(|(at, _)| (&text[..at], &text[at + 1..]));
        let mut all = splits('=').chain(splits(' '));
        let is_move = |&(guess, clue): &(&str, &str)| {
            self.parse_typed_guess(guess)
                .is_ok_and(|guess| self.parse_typed_clue(guess, clue).is_ok())
        };
        (all.clone().find(is_move))
            .or_else(|| all.clone().find(|(guess, _)| self.parse_typed_guess(guess).is_ok()))
            .or_else(|| if self.parse_typed_guess(text).is_err() { all.next() } else { None })
    }

    fn parse_loosely(&self, text: &str) -> Option<Clue> {
        let lower = text.trim().to_lowercase();
        let typed = lower.strip_prefix("clue:").unwrap_or(&lower).trim();
        match self.clue_rule() {
            _ if typed == Clue::WIN => Some(self.winning_clue()),
            ClueRule::Jots => jots(typed),
            ClueRule::Tiles => tiles(typed)
                .filter(|tiles| tiles.len() == self.length())
                .map(|it| Clue::Tiles(Tiles::new(&it))),
            ClueRule::Pairs => bagels_words(typed)
                .or_else(|| two_counts(typed))
                .or_else(|| key_pegs(typed))
                .map(Clue::Pairs),
            ClueRule::Table(table) => only_one_in_any_case(table.texts().iter().copied(), typed)
                .map(|index| Clue::Text(table.texts()[index])),
        }
    }

    pub fn clue_example(&self) -> String {
        match self.clue_rule() {
            ClueRule::Jots => "3 (the jots), or win".to_owned(),
            ClueRule::Tiles => {
                let tiles: String = "GY..".chars().cycle().take(self.length()).collect();
                format!("{tiles} (green, yellow, grey)")
            }
            ClueRule::Pairs => "1,2 (in place, out of place)".to_owned(),
            ClueRule::Table(table) => format!("{}, or win", table.texts()[table.texts().len() / 2]),
        }
    }

    fn why_impossible(&self, guess: Code, clue: Clue) -> Option<String> {
        let length = self.length() as u16;
        match clue {
            Clue::Jots(jots) if jots > length => Some(format!("a word has only {length} letters")),
            Clue::Pairs(pairs) if pairs.total() > length => {
                Some(format!("a code has only {length} places"))
            }
            Clue::Pairs(pairs) if pairs.in_place + 1 == length && pairs.out_of_place == 1 => {
                Some("with all others in place, the last has nowhere else to be".to_owned())
            }
            Clue::Tiles(tiles) => {
                let open: Vec<(u8, Tile)> = guess
                    .symbols()
                    .iter()
                    .copied()
                    .zip(tiles.iter())
                    .filter(|(_, tile)| *tile != Tile::Green)
                    .collect();
                let mut yellows =
                    open.iter().enumerate().filter(|(_, (_, tile))| *tile == Tile::Yellow);
                yellows.find_map(|(at, &(letter, _))| {
                    let elsewhere = open.iter().filter(|(other, _)| *other != letter).count();
                    let wanted =
                        open.iter().filter(|&&tile| tile == (letter, Tile::Yellow)).count();
                    if open[..at].contains(&(letter, Tile::Grey)) {
                        Some("a letter that comes twice turns yellow from the left".to_owned())
                    } else if wanted > elsewhere {
                        Some("a yellow letter has nowhere else to be".to_owned())
                    } else {
                        None
                    }
                })
            }
            Clue::Jots(_) | Clue::Pairs(_) | Clue::Win | Clue::Text(_) => None,
        }
    }
}

/// Parses a count of at most 255, so that the sum of two cannot overflow.
fn count(digits: &str) -> Option<u16> {
    digits.parse::<u8>().ok().map(u16::from)
}

fn jots(text: &str) -> Option<Clue> {
    let number =
        ["jot(s)", "jots", "jot"].iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(text);
    count(number.trim()).map(Clue::Jots)
}

fn tiles(text: &str) -> Option<Vec<Tile>> {
    // Phones add a variation selector to the squares, and turn dots and dashes into other signs.
    let text = with_squares(text).replace('…', "...").replace('—', "--");
    let marks = text
        .chars()
        .filter(|mark| !mark.is_whitespace() && !matches!(mark, ',' | '\u{fe0e}' | '\u{fe0f}'));
    let tile = |mark| match mark {
        // Orange and blue are Wordle's high-contrast colours.
        'g' | '2' | '🟩' | '🟧' => Some(Tile::Green),
        'y' | '1' | '🟨' | '🟦' => Some(Tile::Yellow),
        '.' | '-' | '_' | 'b' | 'x' | '0' | '⬛' | '⬜' => Some(Tile::Grey),
        _ => None,
    };
    marks.map(tile).collect()
}

fn bagels_words(text: &str) -> Option<Pairs> {
    let words: Vec<&str> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let said = |names: &[&str]| words.iter().filter(|word| names.contains(word)).count();
    let (in_place, out_of_place) = (said(&["fermi"]), said(&["pica", "pico"]));
    let is_clue =
        words == ["bagels"] || (!words.is_empty() && in_place + out_of_place == words.len());
    if !is_clue {
        return None;
    }
    Some(Pairs {
        in_place: u8::try_from(in_place).ok()?.into(),
        out_of_place: u8::try_from(out_of_place).ok()?.into(),
    })
}

/// Parses a board's key pegs, listed one by one: `BWW`, `red white`, `●○··`, or `none`. A board
/// marks a symbol in place with a black peg or a red one, so a clue cannot have both.
fn key_pegs(text: &str) -> Option<Pairs> {
    let names = [("black", "b"), ("white", "w"), ("red", "r"), ("nothing", "-"), ("none", "-")];
    // A clue that is copied from `play` has the two counts after its pegs.
    let pegs = text
        .split_once("  ")
        .filter(|(_, counts)| two_counts(counts).is_some())
        .map_or(text, |it| it.0);
    let pegs = names.iter().fold(pegs.replace([' ', ',', '\u{fe0f}'], ""), |pegs, (name, peg)| {
        pegs.replace(name, peg)
    });
    let count = |kinds: &str| pegs.chars().filter(|&peg| kinds.contains(peg)).count();
    let (black, red, white) = (count("bk●⚫"), count("r🔴"), count("w○⚪"));
    let is_clue = !pegs.is_empty()
        && black.min(red) == 0
        && black + red + white + count("·.-_") == pegs.chars().count();
    if !is_clue {
        return None;
    }
    Some(Pairs {
        in_place: u8::try_from(black + red).ok()?.into(),
        out_of_place: u8::try_from(white).ok()?.into(),
    })
}

/// Parses `1,2`, `1 2`, `1+ 2-`, `+1 -2`, `1A2B`, `2 cows 1 bull`, or a single count whose label is unambiguous.
fn two_counts(text: &str) -> Option<Pairs> {
    let text = text.trim_matches(['(', ')']).replace(['−', '–'], "-");
    let numbers = text.split(|it: char| !it.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let counts: Vec<u16> = numbers.map(count).collect::<Option<_>>()?;
    let between = text
        .split(|it: char| it.is_ascii_digit())
        .map(|label| label.trim_matches([' ', ',', '/', ':']));
    let labels: Vec<&str> = between
        .filter(|label| !label.is_empty())
        .map(|label| label.trim_end_matches('s'))
        .collect();
    let pairs = |in_place, out_of_place| Some(Pairs { in_place, out_of_place });
    let is_first = |label: &str| LABELS.iter().any(|(first, _)| *first == label);
    let is_second = |label: &str| LABELS.iter().any(|(_, second)| *second == label);
    match (&counts[..], &labels[..]) {
        (&[first, second], []) => pairs(first, second),
        (&[first, second], &[one, other]) if LABELS.contains(&(one, other)) => pairs(first, second),
        (&[first, second], &[one, other]) if LABELS.contains(&(other, one)) => pairs(second, first),
        (&[only], &[label]) if is_first(label) && !is_second(label) => pairs(only, 0),
        (&[only], &[label]) if is_second(label) && !is_first(label) => pairs(0, only),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::rules::{Dictionary, Preset};
    use crate::support::testing::seeded;

    fn game(kind: Preset) -> Game {
        match kind.has_words() {
            true => Game::of_words(kind, 5, &Dictionary::built_in()),
            false => Game::of_digits(kind, 4, 6),
        }
        .unwrap()
    }

    fn read(kind: Preset, guess: &str, text: &str) -> String {
        let game = game(kind);
        let clue = game.parse_typed_clue(game.parse_guess(guess).unwrap(), text);
        clue.map_or_else(|error| error.to_string(), |clue| clue.to_string())
    }

    #[test]
    fn every_way_to_write_a_clue() {
        for text in [
            "1,2",
            " 1 2 ",
            "1, 2",
            "(1,2)",
            "1+ 2-",
            "1 + 2 -",
            "+1 -2",
            "2- 1+",
            "1A2B",
            "1b2w",
            "1B 2C",
            "2 cows, 1 bull",
            "BWW",
            "w b w -",
            "1 red 2 whites",
            "red, white, white",
            "●○○·",
            "●○○·  1 in place, 2 out of place",
            "Fermi pica pico",
            "clue: fermi pica pica",
        ] {
            assert_eq!(read(Preset::Bulls, "1234", text), "1,2", "{text}");
        }
        for (text, clue) in [
            ("bagels", "0,0"),
            ("none", "0,0"),
            ("····", "0,0"),
            ("win", "4,0"),
            ("2A", "2,0"),
            ("2-", "0,2"),
        ] {
            assert_eq!(read(Preset::Bulls, "1234", text), clue);
        }
        for text in [
            "GY..G",
            "gybbg",
            "gy--g",
            "g y _ _ g",
            "21002",
            "🟩🟨⬛⬛🟩",
            "🟧🟦⬜\u{fe0f}⬜\u{fe0f}🟧",
        ] {
            assert_eq!(read(Preset::Wordle, "crane", text), "GY..G", "{text}");
        }
        assert_eq!(read(Preset::Jotto, "crane", "5 jot(s)"), "5");
        assert_eq!(read(Preset::Jotto, "crane", "WIN"), "win");
    }

    #[test]
    fn what_is_unclear_or_impossible_is_refused() {
        for text in ["", "12", "2B", "1,2,3", "1-2", "1.2", "fermi bagels", "rb", "999,1"] {
            assert!(read(Preset::Bulls, "1234", text).starts_with("cannot read"), "{text}");
        }
        assert!(read(Preset::Wordle, "crane", "GY.G").starts_with("cannot read"));
        for (kind, guess, text) in [
            (Preset::Bulls, "1234", "3,1"),
            (Preset::Bulls, "1234", "2,3"),
            (Preset::Jotto, "crane", "6"),
            (Preset::Wordle, "crane", "GGGGY"),
            (Preset::Wordle, "speed", "...Y."),
        ] {
            assert!(read(kind, guess, text).contains("cannot exist"), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(12))]

        #[test]
        fn every_real_clue_reads_back(
            kind in prop::sample::select(vec![Preset::Numbers, Preset::Mastermind, Preset::Jotto, Preset::Wordle]),
            index in any::<u64>(),
        ) {
            let game = game(kind);
            let guess = game.guess(index % game.guess_count());
            for clue in game.secrets().map(|secret| game.score(guess, secret)) {
                prop_assert_eq!(game.parse_typed_clue(guess, &clue.to_string()), Ok(clue));
            }
        }
    }
}
