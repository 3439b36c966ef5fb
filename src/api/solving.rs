//! The solver, and the strategies that it finds.

use std::num::NonZero;
use std::time::Duration;

use super::{Error, Game};
use crate::games::solver::{self, Objective, Progress};
use crate::support::interrupt::Interrupt;

/// The options of `guesswork solve`. Start from the default, and set what you need.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct SolveOptions {
    /// What to make as small as possible, as with `--minimize`.
    pub objective: Objective,
    /// The most guesses that any secret may take.
    pub max_guesses: Option<NonZero<u32>>,
    /// The opening guess.
    pub first: Option<String>,
    /// The number of threads. The default is one for each core.
    pub threads: Option<NonZero<usize>>,
    /// After this time, the search ends with the best strategy so far.
    pub time_limit: Option<Duration>,
    /// Raising this interrupt ends the search with the best strategy so far.
    pub interrupt: Interrupt,
}

/// A strategy, and what is known of it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solution {
    /// The best strategy that was found. It finds every secret.
    pub strategy: Strategy,
    /// The sum of its guesses over all secrets.
    pub total: u64,
    /// The most guesses that it needs.
    pub worst: u32,
    /// No strategy that meets the options does better on the objective.
    pub lower_bound: u64,
    /// Whether it reaches the lower bound.
    pub is_optimal: bool,
}

/// Searches until the best strategy is proven, or until it is stopped.
pub fn solve(game: &Game, options: &SolveOptions) -> Result<Solution, Error> {
    let SolveOptions { objective, max_guesses, threads, time_limit, .. } = *options;
    let first = options.first.as_deref().map(|guess| game.parse_guess(guess)).transpose()?;
    let method = solver::Method::Exact;
    let own = solver::SolveOptions {
        objective,
        method,
        max_guesses,
        first,
        threads,
        time_limit,
        ..Default::default()
    };
    let solved = solver::solve(&game.0, &own, &options.interrupt, &Progress::default())
        .map_err(|error| Error::Solve(error.to_string()))?;
    Ok(Solution {
        total: solved.histogram.total(),
        worst: solved.histogram.worst(),
        lower_bound: solved.lower_bound,
        is_optimal: solved.is_optimal(),
        strategy: Strategy(solved.strategy),
    })
}

/// A guess for every position of a game.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Strategy(solver::Strategy);

impl Strategy {
    /// Reads the text of a strategy file. It does not [`verify`](Self::verify).
    pub fn from_json(text: &str) -> Result<Self, Error> {
        solver::Strategy::from_json(text).map(Self).map_err(strategy_error)
    }

    /// Returns the text of a strategy file.
    pub fn to_json(&self) -> Result<String, Error> {
        self.0.to_json().map_err(strategy_error)
    }

    /// Returns the game that the strategy plays.
    pub fn game(&self) -> Game {
        Game(self.0.game.clone())
    }

    /// Returns the guess after these clues, which are written as [`Game::score`] gives them.
    /// Returns `None` after a win, or if no secret gives these clues.
    pub fn guess_after(&self, clues: &[&str]) -> Option<String> {
        let (game, mut tree) = (&self.0.game, &self.0.tree);
        for &text in clues {
            tree = &tree.branches().iter().find(|(clue, _)| clue.to_string() == text)?.1;
        }
        Some(game.spell(tree.guess))
    }

    /// Plays against every secret, and gives how many are found with 1, 2, 3... guesses.
    pub fn verify(&self) -> Result<Vec<u64>, Error> {
        let histogram = self.0.verify(&Interrupt::default()).map_err(strategy_error)?;
        Ok(histogram.counts().to_vec())
    }
}

fn strategy_error(error: impl ToString) -> Error {
    Error::Strategy(error.to_string())
}
