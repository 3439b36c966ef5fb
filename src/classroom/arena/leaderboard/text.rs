//! The leaderboard on a terminal.

use super::{Leaderboard, Ranking, bars};
use crate::support::printable::{indented, one_line};
use crate::support::table::Table;

const HEIGHTS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

impl Leaderboard {
    pub fn to_text(&self) -> String {
        let mut text = self.title() + "\n";
        for ranking in self.rankings() {
            text +=
                &format!("\n{}: {}\n{}", ranking.title(), self.caption(ranking), table(ranking));
        }
        for row in self.rows() {
            let (Some(fault), standing) = (row.fault(), &row.standing) else { continue };
            let heading =
                format!("{} {} {}:", standing.role, standing.name, standing.status().name());
            text += &format!("\n{}\n{}", one_line(&heading), indented(&fault.evidence(&self.game)));
        }
        text
    }
}

/// Draws a ranking with its histograms. Each bar stands under its number of guesses.
fn table(ranking: &Ranking) -> String {
    let labels = ranking.bar_labels();
    let mut table = Table::new(ranking.columns().into_iter().chain([labels.join(" ").as_str()]));
    for row in &ranking.rows {
        let bars = row.games().map(|games| bars(games, labels.len())).unwrap_or_default();
        let tallest = bars.iter().copied().max().unwrap_or(1);
        let draw = |(&games, label): (&u64, &String)| {
            let height = (games * (HEIGHTS.len() as u64 - 1)).div_ceil(tallest);
            HEIGHTS[height as usize].to_string().repeat(label.len())
        };
        let histogram = bars.iter().zip(&labels).map(draw).collect::<Vec<_>>().join(" ");
        table.rows.push(ranking.cells(row).into_iter().chain([histogram]).collect());
    }
    table.to_text()
}
