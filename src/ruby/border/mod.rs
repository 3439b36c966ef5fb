//! Decides which language a text is in. If that is unclear and would change the result, the text does not run.
//!
//! | the text | is read as |
//! |---|---|
//! | a script | Ruby if its name ends in `.rb`, and else Rhai |
//! | an entry, once a language is chosen | that language |
//! | an entry that only one language can read | that language |
//! | an entry in both, before any Ruby has run | Rhai |
//! | an entry in both, afterwards | Rhai if both mean the same, and else neither |

mod meaning;
mod refused_names;

use std::collections::HashSet;

use rhai::Position;

use super::checking::CheckedTranslator;
use super::{EarlierEntries, Outline, Purpose, Refusal, Translation, Untranslated};
use crate::language::compiler::Compiler;
use crate::language::syntax::{lexer, outline};
use crate::language::tree::Program;
use crate::language::{Diagnostic, Language, Source, Vocabulary};
use meaning::Meaning;
use refused_names::RefusedNames;

const CHOOSE: &str =
    "choose with `:ruby` or `:rhai`, and enter it again; `--ruby` chooses from the start";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SourceKind {
    Script,
    /// The argument of `-e`, whose value is printed.
    Expression,
    /// An entry at the prompt, which may be a line of a program that is pasted or piped.
    Entry,
}

/// The Rhai to run, or the reason why nothing may run.
type Read = Result<Source, Box<Diagnostic>>;

/// What a session knows of the languages that its user writes.
#[derive(Debug, Default)]
pub struct Languages {
    pub chosen: Option<Language>,
    pub has_ruby_run: bool,
    earlier: EarlierEntries,
    refused: RefusedNames,
    /// The variables that an entry which ran as Rhai would also have changed if it had run as Ruby.
    in_doubt: HashSet<String>,
}

impl Languages {
    /// Gives the Rhai to run for `source`.
    pub fn read(
        &mut self,
        source: &Source,
        kind: SourceKind,
        compiler: &Compiler,
        known: Vocabulary<'_>,
    ) -> Read {
        self.refused.check(source, known)?;
        let translator = CheckedTranslator { compiler, known };
        let language =
            if kind == SourceKind::Script { Some(source.language()) } else { self.chosen };
        let outline = Outline::of(source.text());
        let rhai = match language {
            Some(Language::Rhai) if kind == SourceKind::Script => source.clone(),
            Some(Language::Ruby) => {
                let purpose =
                    if kind == SourceKind::Script { Purpose::Effects } else { Purpose::Value };
                let translation = self.translate(source, purpose, translator);
                self.run_as_ruby(source, translation, None)?
            }
            _ => match compiler.parse(known.engine, source.text()) {
                Ok(_) if language.is_some() || !outline.may_be_ruby() => source.clone(),
                Ok(_) if outline.has_ended() => {
                    let translation = self.translate(source, Purpose::Value, translator);
                    self.run_as_ruby(source, translation, None)?
                }
                Ok(program) if self.has_ruby_run => {
                    self.read_after_ruby(source, &program, translator)?
                }
                Ok(_) => self.read_before_ruby(source, kind, translator)?,
                Err(_) if language.is_some() => self.note_faulty_rhai(source),
                Err(error) => self.read_invalid_rhai(source, &error, translator)?,
            },
        };
        self.refused.check(&rhai, known).map(|()| rhai)
    }

    fn translate(
        &mut self,
        source: &Source,
        purpose: Purpose,
        translator: CheckedTranslator<'_>,
    ) -> Result<Translation, Refusal> {
        let translation = translator.translate(source.text(), purpose)?;
        self.earlier.check(&translation, translator.known).map(|()| translation)
    }

    fn run_as_ruby(
        &mut self,
        source: &Source,
        translation: Result<Translation, Refusal>,
        hint: Option<String>,
    ) -> Read {
        match translation {
            Ok(translation) => {
                self.has_ruby_run = true;
                self.earlier.add(&translation);
                Ok(source.translated(&translation.rhai))
            }
            Err(Refusal { why, line }) => {
                let outline = Outline::of(source.text());
                self.has_ruby_run |= outline.is_surely_ruby();
                for name in &outline.defined {
                    self.refused.add(name, source);
                }
                let position = Position::new(line.try_into().unwrap_or(u16::MAX), 0);
                let message = format!("this Ruby cannot run here: {why}");
                Err(Diagnostic::refusal(
                    message,
                    &source.translated(""),
                    position,
                    Vec::from_iter(hint),
                ))
            }
        }
    }

    /// Reads an entry that is not valid Rhai. It is treated as Ruby if it could be Ruby, and otherwise as Rhai with a
    /// syntax error.
    fn read_invalid_rhai(
        &mut self,
        source: &Source,
        error: &rhai::ParseError,
        translator: CheckedTranslator<'_>,
    ) -> Read {
        let outline = Outline::of(source.text());
        let translation = self.translate(source, Purpose::Value, translator);
        if let Err(Refusal { why, .. }) = &translation {
            let is_readable =
                matches!(why, Untranslated::Refused(_) | Untranslated::UnknownName(_));
            let may_be_ruby = outline.may_be_ruby() && (is_readable || self.has_ruby_run);
            if !outline.is_surely_ruby() && !may_be_ruby {
                return Ok(self.note_faulty_rhai(source));
            }
        }
        let mut words = lexer::lex(source.text()).tokens.into_iter();
        if let Some(word) = words.find(|word| self.in_doubt.contains(word.text)) {
            let message = format!(
                "`{}` may not be what Ruby would have: an earlier entry ran as Rhai, which changes only one copy of a value",
                word.text
            );
            return Err(Diagnostic::refusal(
                message,
                source,
                source.position_of(word.start),
                vec![CHOOSE.to_owned()],
            ));
        }
        let hint = format!("as Rhai, it has a {}", Diagnostic::syntax_error(error));
        let hint = if outline.is_surely_ruby() { None } else { Some(hint) };
        self.run_as_ruby(source, translation, hint)
    }

    /// Marks the functions and classes of a Rhai source with a syntax error as refused, and returns the source. The
    /// error is reported when it is run.
    fn note_faulty_rhai(&mut self, source: &Source) -> Source {
        for [keyword, name] in outline::outer_tokens(source.text()).array_windows() {
            if matches!(keyword.text, "fn" | "class") && name.kind == lexer::Kind::Word {
                self.refused.add(name.text, source);
            }
        }
        source.clone()
    }

    /// Reads valid Rhai before any Ruby has run. It runs as Rhai, but it may yet be the start of a
    /// Ruby program, so the values that it would share in Ruby are noted.
    fn read_before_ruby(
        &mut self,
        source: &Source,
        kind: SourceKind,
        translator: CheckedTranslator<'_>,
    ) -> Read {
        let Ok(as_ruby) = translator.translate(source.text(), Purpose::Analysis) else {
            return Ok(source.clone());
        };
        if as_ruby.prints_interpolation && kind == SourceKind::Entry {
            let hint = "`#{...}` is plain text in Rhai, where a string in backticks takes values: `${...}`";
            return Err(ambiguity(source, hint.to_owned()));
        }
        self.in_doubt.retain(|name| !as_ruby.assigned.contains(name));
        if let Some(shared) = self.earlier.shared_change(&as_ruby, translator.known) {
            self.earlier.separate(&shared.change.place.variable);
            self.in_doubt.extend(shared.holders);
        }
        self.earlier.add(&as_ruby);
        Ok(source.clone())
    }

    /// Reads valid Rhai after Ruby has run. It is refused if it could mean something else in Ruby.
    fn read_after_ruby(
        &mut self,
        source: &Source,
        program: &Program,
        translator: CheckedTranslator<'_>,
    ) -> Read {
        let as_rhai = Meaning::of(program);
        let mut difference = String::new();
        // A statement such as `a.push(1)` does the same in both, though only Ruby's has a value.
        for purpose in [Purpose::Effects, Purpose::Value] {
            let translation = match self.translate(source, purpose, translator) {
                Ok(translation) => translation,
                Err(Refusal { why: Untranslated::Refused(reason), .. }) => {
                    difference = format!("as Ruby it cannot run here: {reason}");
                    continue;
                }
                Err(_) => return Ok(source.clone()),
            };
            let rhai = match (&as_rhai, Meaning::of(&translation_tree(&translation, translator))) {
                (Some(ours), Some(theirs)) if *ours == theirs => Some(source.clone()),
                // Whether both languages print a value alike depends on its type, so that is checked at run time.
                (Some(ours), Some(theirs))
                    if Meaning::printed(ours).is_some()
                        && Meaning::printed(ours) == Meaning::printed(&theirs) =>
                {
                    Some(source.translated(&translation.rhai.replacen(
                        "ruby_puts",
                        "ruby_puts_if_alike",
                        1,
                    )))
                }
                _ => None,
            };
            if let Some(rhai) = rhai {
                self.in_doubt.retain(|name| !translation.assigned.contains(name));
                self.earlier.add(&translation);
                return Ok(rhai);
            }
            difference =
                format!("what it means in Ruby is written in Rhai as\n{}", translation.rhai);
        }
        Err(ambiguity(source, difference))
    }
}

fn translation_tree(translation: &Translation, translator: CheckedTranslator<'_>) -> Program {
    let parsed = translator.compiler.parse(translator.known.engine, &translation.rhai);
    parsed.unwrap_or_default()
}

fn ambiguity(source: &Source, difference: String) -> Box<Diagnostic> {
    let message = "this is valid Ruby and valid Rhai, and may mean different things".to_owned();
    Diagnostic::refusal(
        message,
        &source.translated(""),
        Position::new(1, 0),
        vec![CHOOSE.to_owned(), difference],
    )
}
