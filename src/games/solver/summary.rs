//! A strategy's figures, as `--json` prints them and scripts get them.

use serde::Serialize;

use super::{Histogram, Method, Objective, ProofExtent, Share, Solution, SolveOptions};
use crate::games::rules::{Game, GuessRule};

#[derive(Serialize)]
pub struct Figures<'a> {
    game: String,
    length: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbols: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alphabet: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    repeats: bool,
    #[serde(skip_serializing_if = "GuessRule::is_any")]
    rule: GuessRule,
    secrets: u64,
    total: u64,
    mean: f64,
    worst: u32,
    /// How many secrets are found with 1, 2, 3... guesses.
    histogram: &'a [u64],
}

impl<'a> Figures<'a> {
    pub fn new(game: &Game, histogram: &'a Histogram) -> Self {
        let variant = game.variant();
        Self {
            game: game.name(),
            length: game.length(),
            symbols: variant.symbols,
            alphabet: variant.alphabet,
            repeats: variant.repeats,
            rule: variant.guess_rule,
            secrets: histogram.secrets(),
            total: histogram.total(),
            mean: histogram.mean(),
            worst: histogram.worst(),
            histogram: histogram.counts(),
        }
    }
}

#[derive(Serialize)]
pub struct Summary<'a> {
    #[serde(flatten)]
    figures: Figures<'a>,
    opening: String,
    method: Method,
    minimize: Objective,
    /// The fixed opening, if there is one. `optimal` and `lower_bound` hold only for this opening and `max_guesses`.
    first: Option<String>,
    max_guesses: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    then_worst: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<Share>,
    optimal: bool,
    lower_bound: u64,
    stopped: bool,
}

impl<'a> Summary<'a> {
    pub fn new(request: &SolveOptions, solution: &'a Solution) -> Self {
        let game = &solution.strategy.game;
        Self {
            figures: Figures::new(game, &solution.histogram),
            opening: game.spell(solution.strategy.tree.guess),
            method: request.method,
            minimize: request.objective,
            first: request.first.map(|guess| game.spell(guess)),
            max_guesses: request.max_guesses.map(Into::into),
            then_worst: request.then_worst,
            part: if let ProofExtent::Share(share) = request.extent { Some(share) } else { None },
            optimal: solution.is_optimal(),
            lower_bound: solution.lower_bound,
            stopped: solution.was_stopped,
        }
    }
}
