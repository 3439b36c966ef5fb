//! The games as script classes: Bagels, Jotto, the Number Game, and `Game` with the solver.

pub mod bagels;
pub mod jotto;
pub mod number_game;
pub mod solving;
