//! Games for the tests to try things on.

use std::num::NonZero;
use std::ops::RangeInclusive;

use proptest::prelude::*;

use super::{Objective, Progress, Request, Solution, SolveError, solve};
use crate::interrupt::Interrupt;
use crate::rules::{Dictionary, Game, Kind};

pub fn numbers(length: usize) -> Game {
    Game::of_digits(Kind::Numbers, length, 10).unwrap()
}

/// A proven and verified solution, or `None` if no strategy meets the cap.
pub fn solved(game: &Game, objective: Objective, cap: Option<u32>) -> Option<Solution> {
    let (max_guesses, interrupt) = (cap.and_then(NonZero::new), Interrupt::default());
    let request =
        Request { objective, max_guesses, threads: NonZero::new(1), ..Request::default() };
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

/// Of every kind and length, and mostly too large to list.
pub fn any_game() -> impl Strategy<Value = Game> {
    prop_oneof![digit_game(1..=12, 1..=35), word_game(1..=10, 60)]
}

/// Small enough to try every strategy.
pub fn small_game() -> impl Strategy<Value = Game> {
    let digits = digit_game(1..=5, 1..=9).prop_filter("small", |game| game.secret_count() <= 64);
    prop_oneof![digits, word_game(2..=6, 30)]
}

fn digit_game(
    lengths: RangeInclusive<usize>,
    symbols: RangeInclusive<usize>,
) -> impl Strategy<Value = Game> {
    let kinds = prop::sample::select(&[Kind::Numbers, Kind::Bulls, Kind::Bagels, Kind::Mastermind]);
    (kinds, lengths, symbols).prop_filter_map("a game", |(kind, length, symbols)| {
        Game::of_digits(kind, length, symbols).ok()
    })
}

fn word_game(lengths: RangeInclusive<usize>, most_words: usize) -> impl Strategy<Value = Game> {
    let kinds = prop::sample::select(&[Kind::Jotto, Kind::Wordle]);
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
