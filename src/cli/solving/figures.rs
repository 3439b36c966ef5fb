//! A strategy's figures, for people.

use crate::report::Table;
use crate::rules::Game;
use crate::solver::Histogram;

const BAR_WIDTH: u64 = 40;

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
    format!("{}\n{}", lines.collect::<String>(), bars(histogram).to_text())
}

fn bars(histogram: &Histogram) -> Table {
    let most = histogram.counts().iter().copied().max().unwrap_or(1);
    let mut table = Table::new(["guesses", "secrets", ""]);
    table.rows.extend(histogram.counts().iter().zip(1..).map(|(&secrets, guesses): (_, u32)| {
        let bar = "#".repeat((secrets * BAR_WIDTH).div_ceil(most) as usize);
        vec![guesses.to_string(), secrets.to_string(), bar]
    }));
    table
}
