//! Finders, keepers and the search for the best strategy. Nothing here does I/O.
//!
//! These words are used throughout:
//!
//! - A *candidate* is a secret that fits the clues so far, and a *set* is a set of candidates.
//! - A guess splits a set into *cells*, one for each clue. The cells other than the win are
//!   *misses*.
//! - The *total* of a set is the sum, over its candidates, of the guesses that a strategy needs.
//! - A *cap* is a limit on the number of guesses for any one secret.

mod advice;
mod book;
mod candidates;
mod checkpoint;
mod known;
mod lookahead;
#[cfg(test)]
mod oracle;
mod play_error;
mod players;
mod position;
mod progress;
mod proof_length;
#[cfg(test)]
mod samples;
mod scoring;
mod search;
mod selby_tree;
mod solve;
mod strategy;
mod strategy_file;
mod summary;
#[cfg(test)]
mod tests;
mod weighted;
mod weights;

pub use super::rules::Move;
pub use advice::{Advice, Aim, Certainty, Outlook, Suggestion};
pub use candidates::{Candidates, TooManyCodes, contradiction};
pub use checkpoint::Checkpoint;
pub use known::proven_optimum;
pub use play_error::{NoSecretFits, PlayError};
pub use players::{
    FabulousFinder, FabulousKeeper, Finder, Keeper, NaiveFinder, NaiveKeeper, RandomFinder,
};
pub use progress::{Progress, SearchStatus, Stage};
pub use search::{Journal, Share};
pub use solve::{
    Method, Objective, ProofExtent, Solution, SolveError, SolveOptions, SymmetryUse, check_size,
    solve, solve_among,
};
pub use strategy::{Histogram, Strategy, Tree, VerifyError};
pub use summary::{Figures, Summary};
