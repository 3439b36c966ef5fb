//! Formats a strategy's statistics as text.

use crate::games::dialogues::wording;
use crate::games::rules::Game;
use crate::games::solver::Histogram;
use crate::support::bars::{self, Bar};

/// Formats the game and its statistics, then the labelled lines of `more` in the same columns, then the histogram.
pub fn describe(game: &Game, histogram: &Histogram, more: &[(&str, String)]) -> String {
    let (variant, length, guesses) = (game.variant(), game.length(), game.guess_count());
    let size = match (variant.alphabet, variant.symbols) {
        (Some(alphabet), _) => format!("length {length}, symbols {alphabet}"),
        (None, Some(symbols)) => format!("length {length}, {symbols} symbols"),
        (None, None) if game.has_words() => {
            format!("length {length}, {guesses} words to guess from")
        }
        (None, None) => format!("{guesses} codes to guess from"),
    };
    let repeats = if variant.repeats { ", repeats in guesses" } else { "" };
    let lines = [
        ("game", format!("{}, {size}{repeats}{}", game.name(), wording::guess_rule(game))),
        ("secrets", histogram.secrets().to_string()),
        ("total", histogram.total().to_string()),
        ("mean", format!("{:.4}", histogram.mean())),
        ("worst", histogram.worst().to_string()),
    ];
    let lines = lines.iter().chain(more).map(|(label, value)| format!("{label:<9}{value}\n"));
    let bar = |(guesses, &count): (u32, &u64)| Bar { label: guesses.to_string(), count };
    let rows: Vec<Bar> = (1..).zip(histogram.counts()).map(bar).collect();
    format!(
        "{}\nsecrets found with each number of guesses:\n{}",
        lines.collect::<String>(),
        bars::draw(&rows)
    )
}
