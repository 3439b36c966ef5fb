//! The names whose definitions were refused. A call to one must fail, and not reach a built-in function of the same
//! name.

use std::collections::HashMap;

use crate::language::syntax::{lexer, outline};
use crate::language::{Diagnostic, Source, Vocabulary};
use crate::ruby::rhai_name;

#[derive(Debug, Default)]
pub struct RefusedNames {
    /// Maps a function's name in Rhai to its name as it was typed and the name of its source.
    definitions: HashMap<String, (String, String)>,
}

impl RefusedNames {
    pub fn add(&mut self, name: &str, source: &Source) {
        self.definitions.insert(rhai_name(name), (name.to_owned(), source.name().to_owned()));
    }

    /// Fails if `source` uses a refused name that neither it nor the session has defined since.
    pub fn check(&self, source: &Source, known: Vocabulary<'_>) -> Result<(), Box<Diagnostic>> {
        if self.definitions.is_empty() {
            return Ok(());
        }
        let tokens: Vec<_> = lexer::lex(source.text()).code().collect();
        let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
        for (at, token) in tokens.iter().enumerate() {
            let Some((name, origin)) = self.definitions.get(token.text) else { continue };
            let is_method = at > 0 && text(at - 1) == ".";
            let is_class = text(at + 1) == "." && name.starts_with(char::is_uppercase);
            let is_defined = || {
                let defines = |[keyword, defined]: &[lexer::Token<'_>; 2]| {
                    matches!(keyword.text, "fn" | "def") && defined.text == token.text
                };
                tokens.array_windows().any(defines)
                    || outline::classes(source.text()).iter().any(|class| class.name == token.text)
                    || known.own_functions().any(|function| function.name == token.text)
            };
            if (is_method || is_class || text(at + 1) == "(") && !is_defined() {
                let message =
                    format!("your `{name}` was refused in {origin}, so it is not defined");
                let mut hints = vec!["define it again, in a form that can run".to_owned()];
                if known.is_built_in(token.text) {
                    hints.push(format!("after `:reset`, `{name}` is guesswork's own again"));
                }
                return Err(Diagnostic::refusal(
                    message,
                    source,
                    source.position_of(token.start),
                    hints,
                ));
            }
        }
        Ok(())
    }
}
