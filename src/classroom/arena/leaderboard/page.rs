//! The leaderboard as one HTML page.

use super::{Leaderboard, RankedRow, Ranking, bars};
use crate::games::solver::Histogram;
use crate::report::{escaped, page};

/// The indices, among a row's cells, of the name and of the first figure.
const NAME_CELL: usize = 1;
const FIRST_FIGURE: usize = 3;

/// Whether a page says why an entrant was disqualified. The reason may quote the entrant's files, and so reveal its
/// author.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Evidence {
    Shown,
    Withheld,
}

/// Returns a page of several contests, whose entrants have aliases.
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
        self.rankings().map(|ranking| self.section(ranking, evidence)).collect()
    }

    fn section(&self, ranking: &Ranking, evidence: Evidence) -> String {
        let labels = ranking.bar_labels();
        let head = |column| format!("<th class=\"{column}\">{column}</th>");
        let heads: String = ranking.columns().into_iter().map(head).collect();
        let axis: String = labels.iter().map(|label| format!("<span>{label}</span>")).collect();
        let rows = ranking.rows.iter().map(|row| self.table_row(ranking, row, &labels, evidence));
        format!(
            "<h2>{}</h2>\n<p>{}</p>\n<table>\n<thead><tr>{heads}\
             <th>games by guesses<div class=\"axis\">{axis}</div></th></tr></thead>\n\
             <tbody>\n{}</tbody>\n</table>\n",
            ranking.title(),
            escaped(&self.caption(ranking)),
            rows.collect::<String>(),
        )
    }

    fn table_row(
        &self,
        ranking: &Ranking,
        row: &RankedRow,
        labels: &[String],
        evidence: Evidence,
    ) -> String {
        let mut texts = ranking.cells(row);
        texts[NAME_CELL].clone_from(&row.standing.public_name);
        let mut cells: Vec<String> = (ranking.columns().iter().zip(&texts))
            .map(|(column, cell)| format!("<td class=\"{column}\">{}</td>", escaped(cell)))
            .collect();
        match &row.standing.outcome {
            Ok(games) => cells.push(format!("<td>{}</td>", chart(games, labels))),
            Err(fault) => {
                // The evidence takes the place of the figures and the chart.
                let width = cells.drain(FIRST_FIGURE..).len() + 1;
                let text = match evidence {
                    Evidence::Shown => escaped(&fault.evidence(&self.game)),
                    Evidence::Withheld => String::new(),
                };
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
        let percent = (count * 100).div_ceil(tallest);
        let shown = if count > 0 { count.to_string() } else { String::new() };
        format!(
            "<span title=\"{label} guesses: {count}\">{shown}<i style=\"--height:{percent}\"></i></span>"
        )
    };
    format!("<div class=\"chart\">{}</div>", bars.iter().zip(labels).map(draw).collect::<String>())
}
