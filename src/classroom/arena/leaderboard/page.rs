//! The leaderboard as one HTML page.

use super::{Leaderboard, RankedRow, Ranking, bars};
use crate::games::solver::Histogram;
use crate::report::{escaped, page};

/// Of a row's cells.
const NAME_CELL: usize = 1;
const FIRST_FIGURE: usize = 3;

/// Whether a page says why an entrant is out. That may quote its files and so give its author away.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Evidence {
    Shown,
    Withheld,
}

/// A page of several contests, whose entrants have aliases.
pub fn anonymous_page(title: &str, leaderboards: &[Leaderboard]) -> String {
    let sections = leaderboards.iter().map(|leaderboard| leaderboard.sections(Evidence::Withheld));
    headed(title, &sections.collect::<String>())
}

fn headed(title: &str, sections: &str) -> String {
    let body = format!("<h1>Leaderboard</h1>\n<p>{}</p>\n{sections}", escaped(title));
    page(&format!("Leaderboard: {title}"), &body)
}

impl Leaderboard {
    pub fn to_html(&self) -> String {
        headed(&self.title(), &self.sections(Evidence::Shown))
    }

    pub fn to_anonymous_html(&self) -> String {
        anonymous_page(&self.title(), std::slice::from_ref(self))
    }

    fn sections(&self, evidence: Evidence) -> String {
        self.boards().map(|board| self.section(board, evidence)).collect()
    }

    fn section(&self, board: &Ranking, evidence: Evidence) -> String {
        let labels = board.bar_labels();
        let head = |column| format!("<th class=\"{column}\">{column}</th>");
        let heads: String = board.columns().into_iter().map(head).collect();
        let axis: String = labels.iter().map(|label| format!("<span>{label}</span>")).collect();
        let rows = board.rows.iter().map(|row| self.table_row(board, row, &labels, evidence));
        format!(
            "<h2>{}</h2>\n<p>{}</p>\n<table>\n<thead><tr>{heads}\
             <th>games by guesses<div class=\"axis\">{axis}</div></th></tr></thead>\n\
             <tbody>\n{}</tbody>\n</table>\n",
            board.title(),
            escaped(&self.caption(board)),
            rows.collect::<String>(),
        )
    }

    fn table_row(
        &self,
        board: &Ranking,
        row: &RankedRow,
        labels: &[String],
        evidence: Evidence,
    ) -> String {
        let mut texts = board.cells(row);
        texts[NAME_CELL].clone_from(&row.standing.public_name);
        let mut cells: Vec<String> = (board.columns().iter().zip(&texts))
            .map(|(column, cell)| format!("<td class=\"{column}\">{}</td>", escaped(cell)))
            .collect();
        match &row.standing.outcome {
            Ok(games) => cells.push(format!("<td>{}</td>", chart(games, labels))),
            Err(fault) => {
                // The evidence takes the place of the figures and the chart.
                let width = cells.drain(FIRST_FIGURE..).len() + 1;
                let text = (evidence == Evidence::Shown).then(|| fault.evidence(&self.game));
                let text = escaped(&text.unwrap_or_default());
                cells.push(format!("<td colspan=\"{width}\"><pre>{text}</pre></td>"));
            }
        }
        format!("<tr class=\"{}\">{}</tr>\n", row.standing.status().name(), cells.concat())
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
