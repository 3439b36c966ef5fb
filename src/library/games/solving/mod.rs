//! Games, candidate sets and the solver, for scripts.

mod advice;
mod candidates;
mod game_options;
mod games;
mod solve;

use num_traits::ToPrimitive;
use rhai::{Array, Dynamic, Engine, Module, combine_with_exported_module};

use crate::games::rules::{Code, Game};
use crate::language::host::thrown;
use crate::language::integers::{expect_integer, integer, mismatch};
use crate::language::values::inspect::as_text;
use crate::language::values::sizes::check_length;
use crate::language::{Host, Native};

/// An integer of either size.
type AnyInt = Dynamic;
/// A code as a string, or as an integer where it is made of digits.
type AnyCode = Dynamic;

pub fn module() -> Module {
    let mut module = Module::new();
    combine_with_exported_module!(&mut module, "games", games::games);
    combine_with_exported_module!(&mut module, "candidates", candidates::candidates);
    combine_with_exported_module!(&mut module, "solve", solve::solve);
    combine_with_exported_module!(&mut module, "advice", advice::advice);
    module
}

/// Returns the text of a code that a script has given.
fn spelling(engine: &Engine, code: &AnyCode) -> Native<String> {
    if code.is_string() || code.is_variant() || integer(code).is_some() {
        as_text(engine, code).map_err(thrown)
    } else {
        Err(mismatch(engine, "string or int", code))
    }
}

fn expect_guess(engine: &Engine, game: &Game, guess: &AnyCode) -> Native<Code> {
    let text = spelling(engine, guess)?;
    (game.parse_guess(&text))
        .map_err(|fault| thrown(format!("{text:?} is not a code of this game: {fault}")))
}

/// Reads a guess, which in a word game may be any word of the right length. The code that it
/// returns is good only for scoring.
fn expect_any_guess(engine: &Engine, game: &Game, guess: &AnyCode) -> Native<Code> {
    game.parse_any_guess(&spelling(engine, guess)?).or_else(|_| expect_guess(engine, game, guess))
}

fn expect_count(engine: &Engine, what: &str, count: &AnyInt) -> Native<usize> {
    let count = expect_integer(engine, count)?;
    count.to_usize().ok_or_else(|| thrown(format!("{what} cannot be {count}")))
}

fn spell_all(
    engine: &Engine,
    game: &Game,
    count: u64,
    codes: impl Iterator<Item = Code>,
) -> Native<Array> {
    check_length(count.try_into().unwrap_or(usize::MAX))?;
    let host = Host::of(engine);
    codes
        .map(|code| host.interrupt.check().map(|()| game.spell(code).into()).map_err(thrown))
        .collect()
}
