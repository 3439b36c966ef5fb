//! The games, their players and the solver.

mod daily;
mod long_proofs;
mod number_game;
mod players;
mod real_games;
mod rules;
mod solver;
mod strategies;
mod word_lists;
