//! The `Game` class.

use std::fmt::Debug;

use rhai::plugin::*;
use rhai::{Array, Map};

use super::game_options::{custom_game, preset_game};
use super::{AnyCode, AnyInt, expect_guess, spell_all};
use crate::games::dialogues::wording;
use crate::games::rules::{self, BadCode, Move};
use crate::language::Native;
use crate::language::host::thrown;
use crate::language::values::inspect::as_text;

/// Returns the choice that `name` stands for. The names are those that the command line takes.
pub fn expect_name<Choice: Copy + Debug>(
    what: &str,
    name: &str,
    choices: &[Choice],
) -> Native<Choice> {
    let names: Vec<String> = choices.iter().map(|it| format!("{it:?}").to_lowercase()).collect();
    let found = names.iter().position(|known| known.eq_ignore_ascii_case(name));
    found
        .map(|index| choices[index])
        .ok_or_else(|| thrown(format!("{what} must be one of {}, not {name:?}", names.join(", "))))
}

fn of_options<const N: usize>(
    engine: &Engine,
    name: &str,
    options: [(&str, Dynamic); N],
) -> Native<rules::Game> {
    preset_game(
        engine,
        expect_name("the game", name, &rules::Preset::ALL)?,
        &options.map(|(name, value)| (name.into(), value)).into(),
    )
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
        of_options(context.engine(), name, [])
    }

    #[rhai_fn(name = "Game", volatile, return_raw)]
    pub fn of_length(context: NativeCallContext, name: &str, length: AnyInt) -> Native<Game> {
        of_options(context.engine(), name, [("length", length)])
    }

    #[rhai_fn(name = "Game", return_raw)]
    pub fn of_symbols(
        context: NativeCallContext,
        name: &str,
        length: AnyInt,
        symbols: AnyInt,
    ) -> Native<Game> {
        of_options(context.engine(), name, [("length", length), ("symbols", symbols)])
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
        of_options(
            context.engine(),
            name,
            [("secrets", secrets.into()), ("guesses", guesses.into())],
        )
    }

    /// One of those games with options: `length`, `symbols`, `alphabet`, `repeats`, `hard` and
    /// `consistent` as on the command line, and for a word game `secrets` and `guesses`.
    ///
    /// ```console
    /// >> Game("mastermind", #{ alphabet: "RGBYOP" }).score("RRGB", "BRGY")
    /// => "2,1"
    /// >> Game("wordle", #{ hard: true })
    /// => #<Game wordle, length: 5, secrets: 3609, hard mode>
    /// ```
    #[rhai_fn(name = "Game", volatile, return_raw)]
    pub fn with_options(context: NativeCallContext, name: &str, options: Map) -> Native<Game> {
        preset_game(context.engine(), expect_name("the game", name, &rules::Preset::ALL)?, &options)
    }

    /// A custom game, from its `secrets`, more `guesses` if there are any, and a function `score`
    /// of a guess and a secret. That is called once for each pair, with the codes as they were
    /// given. What it returns is the clue, as it prints; only the secret itself wins. With
    /// `consistent: true`, a guess must fit all clues so far.
    ///
    /// ```console
    /// >> game = Game(#{ secrets: 1..=100, score: |guess, secret| sign(secret - guess) })
    /// => #<Game custom, length: 3, secrets: 100>
    /// >> [game.score(50, 7), solve(game).worst]
    /// => ["-1", 7]
    /// ```
    #[rhai_fn(name = "Game", volatile, return_raw)]
    pub fn custom(context: NativeCallContext, rules: Map) -> Native<Game> {
        custom_game(&context, &rules)
    }

    /// Whether the game's guess rule lets `guess` follow an earlier guess that got this clue.
    ///
    /// ```console
    /// >> hard = Game("wordle", #{ hard: true });
    /// >> ["crane", "slate"].map(|guess| hard.allows(guess, "cloud", "G...."))
    /// => [true, false]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn allows(
        context: NativeCallContext,
        game: Game,
        guess: AnyCode,
        earlier: AnyCode,
        clue: Dynamic,
    ) -> Native<bool> {
        let engine = context.engine();
        let earlier = expect_guess(engine, &game, &earlier)?;
        let clue = game
            .parse_typed_clue(earlier, &as_text(engine, &clue).map_err(thrown)?)
            .map_err(thrown)?;
        Ok(game.allows(&[Move { guess: earlier, clue }], expect_guess(engine, &game, &guess)?))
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

    /// Every code that may be guessed, in ascending order. These include the secrets.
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
        let (guess, secret) = (guess?, secret?);
        if !game.gives_clues(secret) {
            return Err(thrown(format!(
                "{:?} gives no clues: {}",
                game.spell(secret),
                BadCode::OnlyAGuess
            )));
        }
        Ok(game.score(guess, secret).to_string())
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
            "#<Game {}, length: {}, secrets: {}{}>",
            game.name(),
            game.length(),
            game.secret_count(),
            wording::guess_rule(&game)
        )
    }
}
