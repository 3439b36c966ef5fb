//! The Number Game's classes.

mod finders;
mod keepers;
mod values;

use num_traits::ToPrimitive;
use rhai::{Dynamic, Engine, Module, combine_with_exported_module};

use crate::games::rules::{Game, Preset};
use crate::language::Native;
use crate::language::host::thrown;
use crate::language::integers::expect_integer;

/// An integer of either size.
type AnyInt = Dynamic;
/// A `Number`, or an integer that stands for one.
type NumberOrInt = Dynamic;

const DIGITS: usize = 10;

pub fn module() -> Module {
    let mut module = Module::new();
    combine_with_exported_module!(&mut module, "values", values::values);
    combine_with_exported_module!(&mut module, "keepers", keepers::keepers);
    combine_with_exported_module!(&mut module, "finders", finders::finders);
    values::add_comparisons(&mut module);
    module
}

fn game_of(digits: usize) -> Option<Game> {
    Game::of_digits(Preset::Numbers, digits, DIGITS).ok()
}

fn expect_game(engine: &Engine, digits: &AnyInt) -> Native<Game> {
    let digits = expect_integer(engine, digits)?;
    (digits.to_usize().and_then(game_of))
        .ok_or_else(|| thrown(format!("the number of digits must be from 1 to {DIGITS}")))
}

/// Returns the game for a built-in finder or keeper. Fails if the script may not use the solver.
fn game_for_a_player(engine: &Engine, digits: &AnyInt) -> Native<Game> {
    crate::language::Host::of(engine).check_solver_is_allowed()?;
    expect_game(engine, digits)
}
