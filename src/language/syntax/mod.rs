//! From text to tokens, with the syntax that guesswork adds to Rhai.

pub mod additions;
pub mod lexer;
pub mod look_alikes;
pub mod outline;
pub mod overrides;
pub mod tokens;
