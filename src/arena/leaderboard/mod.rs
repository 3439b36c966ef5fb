//! The entrants in the order of their results, and the forms in which that is shown.

mod json;
mod page;
mod text;

use std::cmp::Reverse;

use super::contest::Contest;
use super::contest::PANEL_GAMES;
use super::entrant::Role;
use super::fault::GamesPlayed;
use super::fault::{EntrantFault, Opponent, Reason};
use crate::report::{Check, Score, Sheet, Table};
use crate::rules::Game;
use crate::solver::{Histogram, Move, proven_optimum};

/// Of a longer game, the middle is left out.
const MOVES_SHOWN: usize = 12;
/// The last bar of a histogram also stands for all longer games.
const MAX_BARS: usize = 14;
const COLUMNS: [&str; 6] = ["rank", "name", "status", "total", "mean", "worst"];

#[derive(Debug)]
pub struct Standing {
    pub role: Role,
    pub name: String,
    pub outcome: GamesPlayed,
}

impl Standing {
    fn status(&self) -> &'static str {
        match &self.outcome {
            Ok(_) => "ok",
            Err(fault) if matches!(fault.reason, Reason::Cheated { .. }) => "cheated",
            Err(_) => "failed",
        }
    }

    /// Greater is better: few guesses for a finder, and many against a keeper.
    fn merit(&self) -> Option<[i128; 2]> {
        let sign = if self.role == Role::Finder { -1 } else { 1 };
        let games = self.outcome.as_ref().ok()?;
        Some([sign * i128::from(games.total()), sign * i128::from(games.worst())])
    }
}

struct RankedRow {
    /// Equal results share a rank. An entrant that is out has none.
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
            self.standing.status().to_owned(),
            figure(|games| games.total().to_string()),
            figure(|games| format!("{:.3}", games.mean())),
            figure(|games| games.worst().to_string()),
        ]
    }
}

/// The entrants of one role.
struct Ranking {
    role: Role,
    rows: Vec<RankedRow>,
}

impl Ranking {
    fn new(role: Role, mut standings: Vec<Standing>) -> Self {
        standings.sort_by_key(|standing| Reverse(standing.merit()));
        let mut rows: Vec<RankedRow> = Vec::new();
        for standing in standings {
            let equal = rows.last().filter(|last| last.standing.merit() == standing.merit());
            let rank = standing.merit().and(equal.map_or(Some(rows.len() + 1), |equal| equal.rank));
            rows.push(RankedRow { rank, standing });
        }
        Self { role, rows }
    }

    fn title(&self) -> &'static str {
        if self.role == Role::Finder { "Finders" } else { "Keepers" }
    }

    /// What each bar of the board's histograms stands for.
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
    seed: u64,
    /// How many each finder played.
    secrets: u64,
    /// The least total that any finder can have on these secrets, where that is proven.
    optimum: Option<u64>,
    finders: Ranking,
    keepers: Ranking,
}

impl Leaderboard {
    pub(super) fn new(contest: &Contest, standings: Vec<Standing>) -> Self {
        let (game, secrets) = (contest.game(), contest.secrets.len() as u64);
        let (finders, keepers) = standings.into_iter().partition(|one| one.role == Role::Finder);
        Self {
            game: game.clone(),
            seed: contest.terms.seed,
            secrets,
            optimum: proven_optimum(game)
                .filter(|_| secrets == game.secret_count())
                .map(|optimum| optimum.total),
            finders: Ranking::new(Role::Finder, finders),
            keepers: Ranking::new(Role::Keeper, keepers),
        }
    }

    /// For a spreadsheet.
    pub fn to_table(&self) -> Table {
        let mut table = Table::new(["role"].into_iter().chain(COLUMNS).chain(["reason"]));
        for row in self.rows() {
            let reason = row.fault().map(|fault| fault.reason.to_string()).unwrap_or_default();
            let role = row.standing.role.to_string();
            table.rows.push([role].into_iter().chain(row.cells()).chain([reason]).collect());
        }
        table
    }

    /// A check for each entrant, which it passes by finishing its games.
    pub fn to_sheet(&self) -> Sheet {
        let check = |row: &RankedRow| {
            let [rank, name, status, total, mean, worst] = row.cells();
            let output = match row.fault() {
                Some(fault) => format!("{status}: {}", self.evidence(fault)),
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
            let (name, value) = (format!("{role} {name}"), row.games()?.total());
            Some(Score { name, value, is_less_better: *role == Role::Finder })
        };
        self.rows().filter_map(score).collect()
    }

    fn boards(&self) -> impl Iterator<Item = &Ranking> {
        [&self.finders, &self.keepers].into_iter().filter(|board| !board.rows.is_empty())
    }

    fn rows(&self) -> impl Iterator<Item = &RankedRow> {
        self.boards().flat_map(|board| &board.rows)
    }

    fn title(&self) -> String {
        let (game, seed) = (&self.game, self.seed);
        format!(
            "{}, length {}, {} symbols{}, seed {seed}",
            game.name(),
            game.length(),
            game.symbol_count(),
            crate::dialogues::wording::guess_rule(game)
        )
    }

    /// What the board's entrants played, and how they are ranked.
    fn caption(&self, board: &Ranking) -> String {
        let all = self.game.secret_count();
        match (board.role, self.optimum) {
            (Role::Keeper, _) => {
                format!("{PANEL_GAMES} games against the panel; more guesses are better")
            }
            (_, Some(total)) => format!(
                "all {all} secrets; the proven optimum is total {total}, mean {:.3}",
                total as f64 / all as f64
            ),
            _ if self.secrets == all => format!("all {all} secrets; fewer guesses are better"),
            _ => format!("{} of {all} secrets; fewer guesses are better", self.secrets),
        }
    }

    fn opponent(&self, fault: &EntrantFault) -> String {
        match fault.opponent {
            Opponent::Secret(secret) => format!("the secret {}", self.game.spell(secret)),
            Opponent::Liar => "the liar".to_owned(),
            Opponent::Finder(name) => format!("the {name} finder"),
        }
    }

    /// The reason, and the game that shows it.
    fn evidence(&self, fault: &EntrantFault) -> String {
        let mut lines = vec![fault.reason.to_string()];
        if let Reason::Cheated { contradiction } = &fault.reason {
            lines.push(format!("these cannot all be true: {}", self.spell(contradiction)));
        }
        let (opponent, moves) = (self.opponent(fault), &fault.moves[..]);
        lines.push(match moves.len() {
            0 => format!("at the start of the game against {opponent}"),
            1..=MOVES_SHOWN => format!("the game against {opponent}: {}", self.spell(moves)),
            count => format!(
                "the game against {opponent}: {} ({} more) {}",
                self.spell(&moves[..MOVES_SHOWN / 2]),
                count - MOVES_SHOWN,
                self.spell(&moves[count - MOVES_SHOWN / 2..])
            ),
        });
        lines.join("\n")
    }

    fn spell(&self, moves: &[Move]) -> String {
        let spell = |played: &Move| format!("{}={}", self.game.spell(played.guess), played.clue);
        moves.iter().map(spell).collect::<Vec<_>>().join(" ")
    }
}
