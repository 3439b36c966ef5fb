//! What the programs in `fuzz/` do with each text: parse it, and check what must hold of the result.

use std::path::Path;

use super::lexers::assert_lexers_agree;
use super::silent_session;
use crate::games::input::{ListOptions, WordFile};
use crate::games::rules::{Dictionary, Game, Preset};
use crate::games::solver::Strategy;
use crate::language::diagnostics::warnings;
use crate::ruby::MixedSession;
use crate::support::interrupt::Interrupt;
use crate::transcript::{Commands, Document};

/// A strategy for a game with more secrets than this is read, but not verified.
const MAX_VERIFIED_SECRETS: u64 = 1000;

thread_local! {
    static SESSION: MixedSession = silent_session();
}

/// Lexes and parses an entry.
pub fn rhai(text: &str) {
    assert_lexers_agree(text);
    SESSION.with(|session| {
        let (engine, compiler) = (session.engine(), session.compiler());
        warnings::warnings(text, session.vocabulary());
        compiler.state_of(engine, text);
        drop(compiler.parse(engine, text));
    });
}

/// Looks for the Rhai form of an entry in Ruby.
pub fn ruby(text: &str) {
    SESSION.with(|session| session.reads_as_ruby(text));
}

pub fn transcript(text: &str) {
    for name in ["a.transcript", "a.md"].map(Path::new) {
        Document::parse(name, text.to_owned(), Commands::Any);
        let document = Document::parse(name, text.to_owned(), Commands::Guesswork);
        let screen = vec!["new".to_owned(), "  lines".to_owned(), "````".to_owned()];
        let runs: Vec<_> = document.runs.iter().map(|run| run.showing(screen.clone())).collect();
        let reread = Document::parse(name, document.text_with(&runs), Commands::Guesswork);
        assert_eq!(reread.runs.len(), runs.len());
        assert!(reread.runs.iter().all(|run| run.screen == screen));
    }
}

pub fn clue(text: &str) {
    let words = Dictionary::new(["geese"].into_iter().collect());
    let games = [
        Game::of_digits(Preset::Mastermind, 4, 6),
        Game::of_digits(Preset::Bagels, 3, 9),
        Game::of_words(Preset::Jotto, 5, &words),
        Game::of_words(Preset::Wordle, 5, &words),
    ];
    for game in games.map(|game| game.expect("these games exist")) {
        let _ = game.parse_guess(text);
        let guess = game.secret(0);
        if let Ok(clue) = game.parse_typed_clue(guess, text) {
            assert_eq!(game.parse_typed_clue(guess, &clue.to_string()), Ok(clue));
        }
    }
}

pub fn word_list(text: &str) {
    let Ok(file) = WordFile::parse(text, &ListOptions::default()) else { return };
    for word in file.words.words() {
        assert!(!word.is_empty() && !word.contains(char::is_whitespace), "{word:?}");
    }
    let dictionary = Dictionary::new(file.words);
    if let Ok(game) = Game::of_words(Preset::Wordle, 5, &dictionary) {
        assert!(game.secrets().all(|code| game.parse_secret(&game.spell(code)) == Ok(code)));
    }
}

pub fn strategy(text: &str) {
    let Ok(strategy) = Strategy::from_json(text) else { return };
    let written = strategy.to_json().expect("what was read can be written");
    let reread = Strategy::from_json(&written).expect("what was written can be read");
    assert_eq!(reread.to_json().ok(), Some(written));
    if strategy.game.secret_count() <= MAX_VERIFIED_SECRETS {
        let _ = strategy.verify(&Interrupt::default());
    }
}
