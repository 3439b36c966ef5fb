//! The leaderboard as one HTML page, which has no script and loads nothing.

use super::{COLUMNS, Leaderboard, RankedRow, Ranking, bars};
use crate::report::printable;
use crate::solver::Histogram;

impl Leaderboard {
    pub fn to_html(&self) -> String {
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            title = text(&self.title()),
            boards = self.boards().map(|board| self.section(board)).collect::<String>(),
        )
    }

    fn section(&self, board: &Ranking) -> String {
        let labels = board.bar_labels();
        let heads = COLUMNS.map(|column| format!("<th class=\"{column}\">{column}</th>")).concat();
        let axis: String = labels.iter().map(|label| format!("<span>{label}</span>")).collect();
        let rows: String = board.rows.iter().map(|row| self.table_row(row, &labels)).collect();
        format!(
            "<h2>{}</h2>\n<p>{}</p>\n<table>\n<thead><tr>{heads}\
             <th>games by guesses<div class=\"axis\">{axis}</div></th></tr></thead>\n\
             <tbody>\n{rows}</tbody>\n</table>\n",
            board.title(),
            text(&self.caption(board)),
        )
    }

    fn table_row(&self, row: &RankedRow, labels: &[String]) -> String {
        let cells = COLUMNS.iter().zip(row.cells());
        let mut cells: Vec<String> = cells
            .map(|(column, cell)| format!("<td class=\"{column}\">{}</td>", text(&cell)))
            .collect();
        match &row.standing.outcome {
            Ok(games) => cells.push(format!("<td>{}</td>", chart(games, labels))),
            Err(fault) => {
                // The evidence takes the place of the three figures and the chart.
                cells.truncate(COLUMNS.len() - 3);
                let evidence = text(&self.evidence(fault));
                cells.push(format!("<td colspan=\"4\"><pre>{evidence}</pre></td>"));
            }
        }
        format!("<tr class=\"{}\">{}</tr>\n", row.standing.status(), cells.concat())
    }
}

fn chart(games: &Histogram, labels: &[String]) -> String {
    let bars = bars(games, labels.len());
    let tallest = bars.iter().copied().max().unwrap_or(1);
    let draw = |(&count, label): (&u64, &String)| {
        let (percent, shown) = ((count * 100).div_ceil(tallest), (count > 0).then_some(count));
        let shown = shown.map(|count| count.to_string()).unwrap_or_default();
        format!(
            "<span title=\"{label} guesses: {count}\">{shown}<i style=\"--height:{percent}\"></i></span>"
        )
    };
    format!("<div class=\"chart\">{}</div>", bars.iter().zip(labels).map(draw).collect::<String>())
}

fn text(untrusted: &str) -> String {
    quick_xml::escape::escape(printable(untrusted)).into_owned()
}
