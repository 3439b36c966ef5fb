//! Finders, keepers and the search for the best strategy. Nothing here does I/O.

mod advice;
mod candidates;
mod checkpoint;
mod known;
mod lookahead;
#[cfg(test)]
mod oracle;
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
pub use players::{
    FabulousFinder, FabulousKeeper, Finder, Keeper, NaiveFinder, NaiveKeeper, NoSecretFits,
    PlayError, RandomFinder,
};
pub use progress::{Progress, SearchStatus, Stage};
pub use search::{Journal, Share};
pub use solve::{
    Method, Objective, ProofExtent, Solution, SolveError, SolveOptions, SymmetryUse, check_size,
    solve, solve_among,
};
pub use strategy::{Histogram, Strategy, Tree, VerifyError};
pub use summary::{Figures, Summary};
