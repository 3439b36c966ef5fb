//! Lines of Ruby, written in Rhai so that they give exactly Ruby's values, or else refused.
//!
//! The translator works out what it can of each value's type. Where that does not show that Rhai's
//! own operator or method agrees with Ruby's, it calls one of the `ruby_` functions of [`runtime`].

mod code;
mod methods;
mod parser;
mod runtime;
mod sharing;
mod syntax;
mod translator;
mod types;

use super::Vocabulary;
pub use runtime::install;
pub use translator::Translation;

/// Longer entries are not something that a person typed, and keep nesting within the stack.
const MAX_BYTES: usize = 20_000;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Untranslated {
    #[error("it is not Ruby")]
    NotRuby,
    /// A `def`, a block or the like is still open.
    #[error("it is not finished")]
    Unfinished,
    #[error("{0}")]
    Refused(String),
}

type Translated<T> = Result<T, Untranslated>;

fn refuse<T>(reason: impl Into<String>) -> Translated<T> {
    Err(Untranslated::Refused(reason.into()))
}

pub fn translate(text: &str, known: Vocabulary<'_>) -> Translated<Translation> {
    translator::translate(&parse(text, known)?, known)
}

pub fn is_unfinished(text: &str, known: Vocabulary<'_>) -> bool {
    parse(text, known).is_err_and(|reason| reason == Untranslated::Unfinished)
}

fn parse(text: &str, known: Vocabulary<'_>) -> Translated<syntax::RubyEntry> {
    if text.len() > MAX_BYTES {
        return Err(Untranslated::NotRuby);
    }
    parser::parse(text, &|name| known.variable(name).is_some())
}
