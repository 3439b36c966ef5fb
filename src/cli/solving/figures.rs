//! A strategy's figures, for people.

use crate::bars::{self, Bar};
use crate::rules::Game;
use crate::solver::Histogram;

/// The game and the figures, then `more` lines with the same margin, then the histogram.
pub fn describe(game: &Game, histogram: &Histogram, more: &[(&str, String)]) -> String {
    let size = match game.kind().has_words() {
        true => format!("{} words to guess from", game.guess_count()),
        false => format!("{} symbols", game.symbol_count()),
    };
    let lines = [
        ("game", format!("{}, length {}, {size}", game.kind(), game.length())),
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
