//! Replaces guesswork's additions to the syntax by tokens that Rhai's grammar allows.
//!
//! Each pass reads the tokens and notes its [`edits`]. Where an addition has a mistake, the pass
//! leaves an error as a token, so that the parser reports the first mistake in the text.

mod assignments;
mod classes;
mod edits;
mod patterns;
mod words;

use super::tokens::Tokens;
use crate::language::tree::WrittenClass;
pub use classes::ClassContext;

/// Returns the tokens for Rhai's parser, and the classes that the text defines.
pub fn expand(text: &str, context: &ClassContext<'_>) -> (Tokens, Vec<WrittenClass>) {
    let tokens = Tokens::of(text);
    let tokens = words::expand(&tokens, text).apply(tokens);
    let tokens = patterns::expand(&tokens).apply(tokens);
    let tokens = assignments::expand(&tokens).apply(tokens);
    let (edits, classes) = classes::expand(&tokens, context);
    (edits.apply(tokens), classes)
}
