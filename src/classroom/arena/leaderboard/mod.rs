//! Ranks the entrants by their results, and formats the ranking.

mod json;
mod page;
mod text;

use std::cmp::Reverse;

use super::contest::Contest;
use super::entrant::Role;
use super::fault::EntrantFault;
use super::standing::Standing;
use crate::games::rules::Game;
use crate::games::solver::{Histogram, proven_optimum};
use crate::report::{Check, Score, Sheet};
use crate::support::chance::Seed;
use crate::support::table::Table;
pub use page::anonymous_page;

/// The most bars in a histogram. The last one also counts all longer games.
const MAX_BARS: usize = 14;
const COLUMNS: [&str; 6] = ["rank", "name", "status", "total", "mean", "worst"];

struct RankedRow {
    /// Equal results share a rank. A disqualified entrant has none.
    rank: Option<usize>,
    standing: Standing,
}

impl RankedRow {
    fn games(&self) -> Option<&Histogram> {
        self.standing.outcome.as_ref().ok()
    }

    fn fault(&self) -> Option<&EntrantFault> {
        self.standing.outcome.as_ref().err().map(AsRef::as_ref)
    }

    fn cells(&self) -> [String; COLUMNS.len()] {
        let figure = |of: fn(&Histogram) -> String| self.games().map(of).unwrap_or_default();
        [
            self.rank.map(|rank| rank.to_string()).unwrap_or_default(),
            self.standing.name.clone(),
            self.standing.status().name().to_owned(),
            figure(|games| games.total().to_string()),
            figure(|games| format!("{:.3}", games.mean())),
            figure(|games| games.worst().to_string()),
        ]
    }

    fn margin(&self) -> String {
        self.standing.margin().map(|margin| format!("{margin:.3}")).unwrap_or_default()
    }
}

/// The entrants of one role.
struct Ranking {
    role: Role,
    rows: Vec<RankedRow>,
    shows_margins: bool,
}

impl Ranking {
    fn new(contest: &Contest, role: Role, mut standings: Vec<Standing>) -> Self {
        standings.sort_by_key(|standing| Reverse(standing.merit()));
        let mut rows: Vec<RankedRow> = Vec::new();
        for standing in standings {
            let equal = rows.last().filter(|last| last.standing.merit() == standing.merit());
            let rank = standing.merit().and(equal.map_or(Some(rows.len() + 1), |equal| equal.rank));
            rows.push(RankedRow { rank, standing });
        }
        let shows_margins = (role == Role::Finder || contest.terms.panel.is_some())
            && rows.iter().any(|row| row.standing.margin().is_some());
        Self { role, rows, shows_margins }
    }

    fn columns(&self) -> Vec<&'static str> {
        self.with_margin(COLUMNS.to_vec(), "margin")
    }

    fn cells(&self, row: &RankedRow) -> Vec<String> {
        let margin = row.standing.margin().map(|_| format!("±{}", row.margin()));
        self.with_margin(row.cells().to_vec(), margin.unwrap_or_default())
    }

    /// Inserts the margin after the mean, if this ranking shows margins.
    fn with_margin<T>(&self, mut cells: Vec<T>, margin: T) -> Vec<T> {
        if self.shows_margins {
            cells.insert(cells.len() - 1, margin);
        }
        cells
    }

    fn title(&self) -> &'static str {
        if self.role == Role::Finder { "Finders" } else { "Keepers" }
    }

    /// Returns the number of guesses that each bar of the histograms stands for.
    fn bar_labels(&self) -> Vec<String> {
        let worst =
            self.rows.iter().filter_map(RankedRow::games).map(|games| games.counts().len()).max();
        let worst = worst.unwrap_or(0);
        let more = |guesses| if guesses == MAX_BARS && worst > MAX_BARS { "+" } else { "" };
        (1..=worst.min(MAX_BARS)).map(|guesses| format!("{guesses}{}", more(guesses))).collect()
    }
}

fn bars(games: &Histogram, count: usize) -> Vec<u64> {
    let mut bars = vec![0; count];
    for (index, &games) in games.counts().iter().enumerate() {
        bars[index.min(count - 1)] += games;
    }
    bars
}

pub struct Leaderboard {
    game: Game,
    seed: Seed,
    /// How many secrets each finder played.
    secrets: u64,
    plays_each_secret: bool,
    /// How many games each keeper played.
    panel_games: usize,
    /// The least total that any finder can have on these secrets, where that is proven.
    optimum: Option<u64>,
    finders: Ranking,
    keepers: Ranking,
}

impl Leaderboard {
    pub fn new(contest: &Contest, standings: Vec<Standing>) -> Self {
        let (game, secrets) = (contest.game(), contest.secrets.len() as u64);
        let (finders, keepers) = standings.into_iter().partition(|one| one.role == Role::Finder);
        Self {
            game: game.clone(),
            seed: contest.terms.seed,
            secrets,
            plays_each_secret: contest.plays_each_secret(),
            panel_games: contest.panel_games(),
            optimum: match proven_optimum(game) {
                Some(optimum) if contest.plays_each_secret() => Some(optimum.total),
                _ => None,
            },
            finders: Ranking::new(contest, Role::Finder, finders),
            keepers: Ranking::new(contest, Role::Keeper, keepers),
        }
    }

    /// Returns all rows as one table, for a spreadsheet.
    pub fn to_table(&self) -> Table {
        let mut table = Table::new(["role"].into_iter().chain(COLUMNS).chain(["reason", "margin"]));
        for row in self.rows() {
            let reason = row.fault().map(|fault| fault.reason.to_string()).unwrap_or_default();
            let role = row.standing.role.to_string();
            table.rows.push(
                [role].into_iter().chain(row.cells()).chain([reason, row.margin()]).collect(),
            );
        }
        table
    }

    /// Returns a check for each entrant, which it passes by finishing its games.
    pub fn to_sheet(&self) -> Sheet {
        let check = |row: &RankedRow| {
            let [rank, name, status, total, mean, worst] = row.cells();
            let output = match row.fault() {
                Some(fault) => format!("{status}: {}", fault.evidence(&self.game)),
                None => format!("rank {rank}, total {total}, mean {mean}, worst {worst}"),
            };
            let name = format!("{} {name}", row.standing.role);
            Check { name, has_passed: row.fault().is_none(), output }
        };
        Sheet {
            name: format!("arena {}", self.game.name()),
            checks: self.rows().map(check).collect(),
        }
    }

    pub fn to_scores(&self) -> Vec<Score> {
        let score = |row: &RankedRow| {
            let Standing { role, name, .. } = &row.standing;
            let (name, value) = (format!("{role} {name}"), row.games()?.total().into());
            Some(Score { name, value, is_less_better: *role == Role::Finder })
        };
        self.rows().filter_map(score).collect()
    }

    fn rankings(&self) -> impl Iterator<Item = &Ranking> {
        [&self.finders, &self.keepers].into_iter().filter(|ranking| !ranking.rows.is_empty())
    }

    fn rows(&self) -> impl Iterator<Item = &RankedRow> {
        self.rankings().flat_map(|ranking| &ranking.rows)
    }

    fn title(&self) -> String {
        let (game, seed) = (&self.game, self.seed);
        format!(
            "{}, length {}, {} symbols{}, {seed}",
            game.name(),
            game.length(),
            game.symbol_count(),
            crate::games::dialogues::wording::guess_rule(game)
        )
    }

    /// Says what the ranking's entrants played, and how they are ranked.
    fn caption(&self, ranking: &Ranking) -> String {
        let all = self.game.secret_count();
        match (ranking.role, self.optimum) {
            (Role::Keeper, _) => {
                format!("{} games against the panel; more guesses are better", self.panel_games)
            }
            (_, Some(total)) => format!(
                "all {all} secrets; the proven optimum is total {total}, mean {:.3}",
                total as f64 / all as f64
            ),
            _ if self.plays_each_secret => format!("all {all} secrets; fewer guesses are better"),
            _ => format!("{} of {all} secrets; fewer guesses are better", self.secrets),
        }
    }
}
