//! The code-breaking games: their rules, what people type, the solver, and the dialogues.

pub mod dialogues;
pub mod input;
pub mod rules;
pub mod solver;
