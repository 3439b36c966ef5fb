//! The `Game` class.

use clap::ValueEnum;
use rhai::Array;
use rhai::plugin::*;

use super::{AnyCode, AnyInt, expect_count, expect_guess, spell_all};
use crate::rules::{self, Dictionary, Kind, WordList};
use crate::script::host::thrown;
use crate::script::integers::mismatch;
use crate::script::{Host, Native};

/// One of the words that the command line takes for an option.
pub fn expect_name<Choice: ValueEnum>(what: &str, name: &str) -> Native<Choice> {
    Choice::from_str(name, true).map_err(|_| {
        let choices = Choice::value_variants().iter().filter_map(Choice::to_possible_value);
        let names: Vec<String> = choices.map(|choice| choice.get_name().to_owned()).collect();
        thrown(format!("{what} must be one of {}, not {name:?}", names.join(", ")))
    })
}

fn sized(engine: &Engine, name: &str, length: Option<AnyInt>) -> Native<rules::Game> {
    let kind: Kind = expect_name("the game", name)?;
    let length = length.map(|length| expect_count(engine, "the length", &length)).transpose()?;
    let length = length.unwrap_or(kind.default_length());
    match kind.has_words() {
        true => rules::Game::of_words(kind, length, &Host::of(engine).dictionary()),
        false => rules::Game::of_digits(kind, length, kind.default_symbols()),
    }
    .map_err(thrown)
}

fn expect_words(engine: &Engine, words: &Array) -> Native<WordList> {
    let text =
        |word: &Dynamic| word.clone().into_string().map_err(|_| mismatch(engine, "string", word));
    words.iter().map(text).collect()
}

#[export_module]
pub mod games {
    pub type Game = rules::Game;

    /// One of the games of the command line: `numbers`, `bulls`, `bagels`, `mastermind`, `jotto` or
    /// `wordle`. A length may follow, and after it the number of symbols. A word game also takes an
    /// array of secrets in place of the length, and after it an array of words that may only be
    /// guessed.
    ///
    /// ```console
    /// >> Game("mastermind")
    /// => #<Game mastermind, length: 4, secrets: 1296>
    /// >> Game("bulls", 3, 6)
    /// => #<Game bulls, length: 3, secrets: 120>
    /// >> Game("wordle", ["cat", "cot", "cut"], ["oak"])
    /// => #<Game wordle, length: 3, secrets: 3>
    /// ```
    #[rhai_fn(name = "Game", volatile, return_raw)]
    pub fn new(context: NativeCallContext, name: &str) -> Native<Game> {
        sized(context.engine(), name, None)
    }

    #[rhai_fn(name = "Game", volatile, return_raw)]
    pub fn of_length(context: NativeCallContext, name: &str, length: AnyInt) -> Native<Game> {
        sized(context.engine(), name, Some(length))
    }

    #[rhai_fn(name = "Game", return_raw)]
    pub fn of_symbols(
        context: NativeCallContext,
        name: &str,
        length: AnyInt,
        symbols: AnyInt,
    ) -> Native<Game> {
        let (engine, kind) = (context.engine(), expect_name::<Kind>("the game", name)?);
        if kind.has_words() {
            return Err(thrown(format!("{kind} takes its letters from its words")));
        }
        let length = expect_count(engine, "the length", &length)?;
        Game::of_digits(kind, length, expect_count(engine, "the symbols", &symbols)?)
            .map_err(thrown)
    }

    #[rhai_fn(name = "Game", return_raw)]
    pub fn of_secrets(context: NativeCallContext, name: &str, secrets: Array) -> Native<Game> {
        of_words(context, name, secrets, Array::new())
    }

    #[rhai_fn(name = "Game", return_raw)]
    pub fn of_words(
        context: NativeCallContext,
        name: &str,
        secrets: Array,
        guesses: Array,
    ) -> Native<Game> {
        let (engine, kind) = (context.engine(), expect_name::<Kind>("the game", name)?);
        if !kind.has_words() {
            return Err(thrown(format!("{kind} is played with digits, not with words")));
        }
        let dictionary = Dictionary::new(expect_words(engine, &secrets)?)
            .with_guesses(&expect_words(engine, &guesses)?);
        let first = dictionary.answers().words().first().ok_or("a game needs a secret")?;
        let length = first.chars().count();
        match dictionary.guesses().words().iter().find(|word| word.chars().count() != length) {
            Some(other) => Err(thrown(format!("{first:?} and {other:?} differ in length"))),
            None => Game::of_words(kind, length, &dictionary).map_err(thrown),
        }
    }

    /// Every code that can be the secret, in ascending order.
    ///
    /// ```console
    /// >> Game("numbers", 2, 3).secrets()
    /// => ["10", "12", "20", "21"]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn secrets(context: NativeCallContext, game: Game) -> Native<Array> {
        spell_all(context.engine(), &game, game.secret_count(), game.secrets())
    }

    /// Every code that may be guessed, in ascending order. Only a word game has more of these than
    /// secrets.
    ///
    /// ```console
    /// >> Game("wordle").codes().len()
    /// => 6642
    /// ```
    #[rhai_fn(return_raw)]
    pub fn codes(context: NativeCallContext, game: Game) -> Native<Array> {
        spell_all(context.engine(), &game, game.guess_count(), game.guesses())
    }

    /// The clue that `secret` gives to `guess`, as it is written in files and arguments.
    ///
    /// ```console
    /// >> [Game("numbers").score(4097, 6790), Game("wordle").score("geese", "those")]
    /// => ["1,2", "...GG"]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn score(
        context: NativeCallContext,
        game: Game,
        guess: AnyCode,
        secret: AnyCode,
    ) -> Native<String> {
        let [guess, secret] =
            [guess, secret].map(|code| expect_guess(context.engine(), &game, &code));
        Ok(game.score(guess?, secret?).to_string())
    }

    /// The clue for a guess that is the secret.
    ///
    /// ```console
    /// >> [Game("bagels").win, Game("jotto").win]
    /// => ["3,0", "win"]
    /// ```
    #[rhai_fn(get = "win")]
    pub fn win(game: Game) -> String {
        game.winning_clue().to_string()
    }

    #[rhai_fn(get = "length")]
    pub fn length(game: Game) -> i64 {
        game.length() as i64
    }

    #[rhai_fn(name = "==")]
    pub fn same(left: Game, right: Game) -> bool {
        left == right
    }

    #[rhai_fn(name = "!=")]
    pub fn different(left: Game, right: Game) -> bool {
        left != right
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show(game: Game) -> String {
        format!(
            "#<Game {}, length: {}, secrets: {}>",
            game.kind(),
            game.length(),
            game.secret_count()
        )
    }
}
