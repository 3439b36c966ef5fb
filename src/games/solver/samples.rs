//! Sample games for the tests.

use std::num::NonZero;
use std::ops::RangeInclusive;

use proptest::prelude::*;

use super::{Objective, Progress, Solution, SolveError, SolveOptions, solve};
use crate::games::rules::{
    BadGame, ClueTable, Dictionary, Game, GuessRule, Preset, TextCodes, Variant,
};
use crate::support::chance::Chance;
use crate::support::interrupt::Interrupt;

pub fn numbers(length: usize) -> Game {
    Game::of_digits(Preset::Numbers, length, 10).unwrap()
}

/// Returns a proven and verified solution, or `None` if no strategy meets the cap.
pub fn solved(game: &Game, objective: Objective, cap: Option<u32>) -> Option<Solution> {
    let (max_guesses, interrupt) = (cap.and_then(NonZero::new), Interrupt::default());
    let request = SolveOptions {
        objective,
        max_guesses,
        threads: NonZero::new(1),
        ..SolveOptions::default()
    };
    match solve(game, &request, &interrupt, &Progress::default()) {
        Ok(found) => {
            assert!(found.is_optimal() && cap.is_none_or(|cap| found.histogram.worst() <= cap));
            assert_eq!(found.strategy.verify(&interrupt).as_ref(), Ok(&found.histogram));
            Some(found)
        }
        Err(SolveError::CapUnmet { .. }) => None,
        Err(other) => panic!("{other}"),
    }
}

/// Generates games of every kind and length, most of them too large to list.
pub fn any_game() -> impl Strategy<Value = Game> {
    prop_oneof![digit_game(1..=12, 1..=35), word_game(1..=10, 60), custom_game(400)]
}

/// Generates games that are small enough to try every strategy.
pub fn small_game() -> impl Strategy<Value = Game> {
    let digits = digit_game(1..=5, 1..=9)
        .prop_filter("small", |game| game.secret_count() <= 64 && game.guess_count() <= 125);
    let rules = [GuessRule::Any, GuessRule::Any, GuessRule::Hard, GuessRule::Consistent];
    let games = prop_oneof![2 => digits, 3 => word_game(2..=6, 30), 1 => custom_game(5)];
    (games, prop::sample::select(rules.to_vec()))
        .prop_map(|(game, rule)| game.clone().with_guess_rule(rule).unwrap_or(game))
}

/// Generates custom games whose clues are drawn at random, and follow no rule at all.
fn custom_game(most_clues: u64) -> impl Strategy<Value = Game> {
    (1..14_usize, 0..10_usize, 1..=most_clues, any::<u64>()).prop_map(
        |(secrets, more, clues, seed)| {
            let texts = |from, count| {
                Vec::from_iter((from..).step_by(2).take(count).map(|n: u32| n.to_string()))
            };
            let codes = TextCodes::new(&texts(1, secrets), &texts(0, more)).unwrap();
            let rule = if seed % 2 == 0 { GuessRule::Any } else { GuessRule::Consistent };
            let (columns, mut chance) =
                (ClueTable::column_codes(&codes, rule).unwrap(), Chance::from_seed(seed));
            let table = ClueTable::fill(&codes, &columns, |_, _| {
                Ok::<_, BadGame>(chance.below(clues).to_string())
            });
            Game::of_table(codes, table.unwrap())
        },
    )
}

fn digit_game(
    lengths: RangeInclusive<usize>,
    symbols: RangeInclusive<usize>,
) -> impl Strategy<Value = Game> {
    let kinds =
        prop::sample::select(&[Preset::Numbers, Preset::Bulls, Preset::Bagels, Preset::Mastermind]);
    (kinds, lengths, symbols, any::<bool>()).prop_filter_map(
        "a game",
        |(kind, length, symbols, repeats)| {
            let repeats = repeats && kind == Preset::Bulls;
            let variant = Variant {
                length: Some(length),
                symbols: Some(symbols),
                repeats,
                ..Variant::default()
            };
            kind.game(&variant, Dictionary::of_length).ok()
        },
    )
}

fn word_game(lengths: RangeInclusive<usize>, most_words: usize) -> impl Strategy<Value = Game> {
    let kinds = prop::sample::select(&[Preset::Jotto, Preset::Wordle]);
    (kinds, lengths, prop::char::range('b', 'k')).prop_flat_map(move |(kind, length, last)| {
        let word = || prop::string::string_regex(&format!("[a-{last}]{{{length}}}")).unwrap();
        let words = |least| prop::collection::vec(word(), least..most_words);
        (words(1), words(0)).prop_map(move |(secrets, guesses)| {
            let dictionary =
                Dictionary::new(secrets.iter().collect()).with_guesses(&guesses.iter().collect());
            Game::of_words(kind, length, &dictionary).unwrap()
        })
    })
}
