//! Finders, keepers and the search for the best strategy. Nothing here does I/O.

mod candidates;
mod lookahead;
mod players;
#[cfg(test)]
mod samples;
mod scoring;

pub use candidates::{Candidates, Move, TooManyCodes, contradiction};
pub use players::{
    FabulousFinder, FabulousKeeper, Finder, Keeper, NaiveFinder, NaiveKeeper, NoSecretFits,
    PlayError, RandomFinder,
};
