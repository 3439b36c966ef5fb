//! Translates lines of Ruby into Rhai that gives exactly Ruby's values, or else refuses them.
//!
//! The translator infers each value's type as far as it can. Where the types do not prove that Rhai's own operator or
//! method agrees with Ruby's, it calls one of the `ruby_` functions of [`runtime`].

mod border;
mod checking;
mod code;
mod earlier;
mod hints;
mod methods;
mod outline;
mod parser;
mod runtime;
mod session;
mod sharing;
mod syntax;
mod translator;
mod types;

use crate::language::Vocabulary;
pub use border::SourceKind;
pub use earlier::EarlierEntries;
pub use outline::Outline;
pub use session::MixedSession;
pub use translator::{Purpose, Translation, rhai_name};

/// The longest text that is translated. No person types a longer entry, and the limit keeps nesting
/// within the stack.
const MAX_BYTES: usize = 20_000;

/// Why a text has no translation.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Untranslated {
    #[error("it has a mistake, or syntax that is not translated")]
    Unreadable,
    /// A `def`, a block or the like is still open.
    #[error("it is not finished")]
    Unfinished,
    /// No function of this name is translated, or no method of this name on this type.
    #[error("{0}")]
    UnknownName(String),
    #[error("{0}")]
    Refused(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    pub why: Untranslated,
    /// The line of the Ruby, counted from 1.
    pub line: usize,
}

type Translated<T> = Result<T, Untranslated>;

fn refuse<T>(reason: impl Into<String>) -> Translated<T> {
    Err(Untranslated::Refused(reason.into()))
}

pub fn translate(
    text: &str,
    purpose: Purpose,
    known: Vocabulary<'_>,
) -> Result<Translation, Refusal> {
    let outline = Outline::of(text);
    if let Some(refusal) = outline.refusal() {
        return Err(refusal);
    }
    if outline.code.len() > MAX_BYTES {
        let why = if outline.is_surely_ruby() {
            Untranslated::Refused(format!("the limit is {MAX_BYTES} bytes"))
        } else {
            Untranslated::Unreadable
        };
        return Err(Refusal { why, line: 1 });
    }
    let entry = parser::parse(&outline.code, &|name| known.variable(name).is_some())?;
    let mut translation = translator::translate(&entry, purpose, known)?;
    translation.rhai = code::on_lines_of(&outline.code, &translation.rhai);
    Ok(translation)
}
