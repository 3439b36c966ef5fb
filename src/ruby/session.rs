//! A session whose user may write Ruby too.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use rhai::Engine;

use super::border::{Languages, SourceKind};
use super::checking::CheckedTranslator;
use super::{Purpose, Untranslated, hints, runtime};
use crate::language::{Host, Language, RunError, Session, Source, panics};
use crate::library::{self, Topic};

/// A [`Session`] that also takes Ruby. It runs only Rhai, so what a user wrote goes through
/// [`Self::in_rhai`] first.
pub struct MixedSession {
    session: Session,
    languages: Languages,
}

impl MixedSession {
    pub fn new(host: Rc<Host>, topics: &[Topic]) -> Self {
        Self::extended(host, topics, |_| ())
    }

    /// Starts a session in which `extend` may register more functions.
    pub fn extended(host: Rc<Host>, topics: &[Topic], extend: impl FnOnce(&mut Engine)) -> Self {
        let mut session = Session::new(host.clone(), |engine, natives| {
            library::install(engine, natives, &host, topics);
            runtime::install(engine, natives);
            extend(engine);
        });
        session.set_hints(hints::add_hints);
        Self::around(session)
    }

    pub fn around(session: Session) -> Self {
        Self { session, languages: Languages::default() }
    }

    pub fn into_rhai(self) -> Session {
        self.session
    }

    /// Fixes the language in which all later entries are read.
    pub fn choose(&mut self, language: Language) {
        self.languages.chosen = Some(language);
    }

    pub fn chosen_language(&self) -> Option<Language> {
        self.languages.chosen
    }

    pub fn has_ruby_run(&self) -> bool {
        self.languages.has_ruby_run
    }

    /// Checks whether the text parses as Ruby so far, though it may be unfinished or refused.
    pub fn reads_as_ruby(&self, text: &str) -> bool {
        let translator = CheckedTranslator { compiler: self.compiler(), known: self.vocabulary() };
        let translation = translator.translate(text, Purpose::Analysis);
        !translation.is_err_and(|refusal| refusal.why == Untranslated::Unreadable)
    }

    /// Gives the Rhai to run for what a user wrote, which is the same source unless it is Ruby.
    pub fn in_rhai(&mut self, source: &Source, kind: SourceKind) -> Result<Source, RunError> {
        let Self { session, languages } = self;
        let read = || Ok(languages.read(source, kind, session.compiler(), session.vocabulary()));
        let read =
            panics::contain(read).unwrap_or_else(|panic| Err(session.diagnose(&panic, source)));
        read.map_err(RunError::Script)
    }
}

impl Deref for MixedSession {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl DerefMut for MixedSession {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}
