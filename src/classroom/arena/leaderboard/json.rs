//! The leaderboard as JSON.

use serde::Serialize;

use super::{Leaderboard, RankedRow, Ranking};
use crate::classroom::arena::fault::Reason;
use crate::games::rules::GuessRule;
use crate::games::solver::{Histogram, Move};
use crate::support::printable::printable;

#[derive(Serialize)]
struct Results<'a> {
    game: String,
    #[serde(skip_serializing_if = "GuessRule::is_any")]
    rule: GuessRule,
    length: usize,
    symbols: usize,
    seed: u64,
    secrets: u64,
    optimum: Option<u64>,
    finders: Vec<JsonRow<'a>>,
    keepers: Vec<JsonRow<'a>>,
}

#[derive(Serialize)]
struct JsonRow<'a> {
    rank: Option<usize>,
    name: String,
    status: &'static str,
    total: Option<u64>,
    mean: Option<f64>,
    margin: Option<f64>,
    worst: Option<u32>,
    histogram: Option<&'a [u64]>,
    reason: Option<String>,
    against: Option<String>,
    moves: Option<Vec<Spelled>>,
    contradiction: Option<Vec<Spelled>>,
    before_liar: Option<OtherGames>,
}

#[derive(Serialize)]
struct OtherGames {
    total: u64,
    mean: f64,
    worst: u32,
}

#[derive(Serialize)]
struct Spelled {
    guess: String,
    clue: String,
}

impl Leaderboard {
    pub fn to_json(&self) -> String {
        let results = Results {
            game: self.game.name(),
            rule: self.game.guess_rule(),
            length: self.game.length(),
            symbols: self.game.symbol_count(),
            seed: self.seed.0,
            secrets: self.secrets,
            optimum: self.optimum,
            finders: self.entries(&self.finders),
            keepers: self.entries(&self.keepers),
        };
        serde_json::to_string(&results).expect("all keys are strings") + "\n"
    }

    fn entries<'a>(&self, ranking: &'a Ranking) -> Vec<JsonRow<'a>> {
        ranking.rows.iter().map(|row| self.entry(row)).collect()
    }

    fn entry<'a>(&self, row: &'a RankedRow) -> JsonRow<'a> {
        let spell = |played: &Move| Spelled {
            guess: self.game.spell(played.guess),
            clue: played.clue.to_string(),
        };
        let (games, fault) = (row.games(), row.fault());
        JsonRow {
            rank: row.rank,
            name: printable(&row.standing.name),
            status: row.standing.status().name(),
            total: games.map(Histogram::total),
            mean: games.map(Histogram::mean),
            margin: row.standing.margin(),
            worst: games.map(Histogram::worst),
            histogram: games.map(Histogram::counts),
            reason: fault.map(|fault| printable(&fault.reason.to_string())),
            against: fault.map(|fault| fault.opponent.name(&self.game)),
            moves: fault.map(|fault| fault.moves.iter().map(spell).collect()),
            contradiction: fault.and_then(|fault| match &fault.reason {
                Reason::Cheated { contradiction } => {
                    Some(contradiction.iter().map(spell).collect())
                }
                _ => None,
            }),
            before_liar: fault.and_then(|fault| fault.before_liar.as_ref()).map(|games| {
                OtherGames { total: games.total(), mean: games.mean(), worst: games.worst() }
            }),
        }
    }
}
