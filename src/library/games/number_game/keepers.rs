//! The Number Game's keeper classes: `NaiveSecretKeeper`, `RandomSecretKeeper` and
//! `FabulousSecretKeeper`.

use std::cell::RefCell;

use rhai::plugin::*;

use super::values::{Number, Similarity};
use super::{AnyInt, NumberOrInt, game_for_a_player};
use crate::games::rules::{Clue, Code, Game};
use crate::games::solver::{FabulousKeeper, Keeper, NaiveKeeper};
use crate::language::host::thrown;
use crate::language::{Host, Native};
use crate::library::Shared;
use crate::support::interrupt::Interrupt;

pub struct KeeperState {
    class: &'static str,
    pub game: Game,
    keeper: Box<dyn Keeper>,
    guesses: i64,
}

impl KeeperState {
    fn start(class: &'static str, keeper: impl Keeper + 'static, game: Game) -> Shared<Self> {
        RefCell::new(Self { class, game, keeper: Box::new(keeper), guesses: 0 }).into()
    }

    pub fn respond(&mut self, guess: Code, interrupt: &Interrupt) -> Native<Clue> {
        let clue = self.keeper.respond(guess, interrupt).map_err(thrown)?;
        self.guesses += 1;
        Ok(clue)
    }
}

#[export_module]
pub mod keepers {
    pub type SecretKeeper = Shared<KeeperState>;

    /// A keeper of the secret that you give it.
    ///
    /// ```console
    /// >> NaiveSecretKeeper(4, 4097)
    /// => #<NaiveSecretKeeper digits: 4, guesses: 0>
    /// ```
    #[rhai_fn(name = "NaiveSecretKeeper", volatile, return_raw)]
    pub fn naive(
        context: NativeCallContext,
        digits: AnyInt,
        secret: NumberOrInt,
    ) -> Native<SecretKeeper> {
        let game = game_for_a_player(context.engine(), &digits)?;
        let secret = Number::expect(context.engine(), &secret)?.code_in(&game)?;
        Ok(KeeperState::start("NaiveSecretKeeper", NaiveKeeper::new(&game, secret), game))
    }

    /// A keeper of a random secret. `--picks` fixes it.
    ///
    /// ```console
    /// $ guesswork --picks 4097
    /// >> RandomSecretKeeper(4).respond(4079)
    /// => 2 + 2 -
    /// ```
    #[rhai_fn(name = "RandomSecretKeeper", volatile, return_raw)]
    pub fn random(context: NativeCallContext, digits: AnyInt) -> Native<SecretKeeper> {
        let game = game_for_a_player(context.engine(), &digits)?;
        let keeper = NaiveKeeper::random(&game, &mut Host::of(context.engine()).chance());
        Ok(KeeperState::start("RandomSecretKeeper", keeper.map_err(thrown)?, game))
    }

    /// A keeper that fixes no secret and holds out as long as it can, yet never gives clues that no
    /// number fits.
    ///
    /// ```console
    /// >> keeper = FabulousSecretKeeper(1);
    /// >> (1..=9).map(|guess| keeper.respond(guess).plus)
    /// => [0, 0, 0, 0, 0, 0, 0, 0, 1]
    /// ```
    #[rhai_fn(name = "FabulousSecretKeeper", volatile, return_raw)]
    pub fn fabulous(context: NativeCallContext, digits: AnyInt) -> Native<SecretKeeper> {
        let game = game_for_a_player(context.engine(), &digits)?;
        let keeper = FabulousKeeper::new(&game).map_err(thrown)?;
        Ok(KeeperState::start("FabulousSecretKeeper", keeper, game))
    }

    /// The keeper's clue for a guess. An invalid guess is an error, and is not counted.
    ///
    /// ```console
    /// >> NaiveSecretKeeper(4, 4097).respond(4207)
    /// => 2 + 1 -
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn respond(
        context: NativeCallContext,
        keeper: SecretKeeper,
        guess: NumberOrInt,
    ) -> Native<Similarity> {
        let mut keeper = keeper.borrow_mut();
        let guess = Number::expect(context.engine(), &guess)?.code_in(&keeper.game)?;
        keeper.respond(guess, &Host::of(context.engine()).interrupt).map(Similarity::of)
    }

    /// How many guesses the keeper has answered.
    ///
    /// ```console
    /// >> keeper = NaiveSecretKeeper(4, 4097);
    /// >> keeper.respond(1234); keeper.guesses
    /// => 1
    /// ```
    #[rhai_fn(get = "guesses", volatile)]
    pub fn guesses(keeper: SecretKeeper) -> i64 {
        keeper.borrow().guesses
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show(keeper: SecretKeeper) -> String {
        let KeeperState { class, game, guesses, .. } = &*keeper.borrow();
        format!("#<{class} digits: {}, guesses: {guesses}>", game.length())
    }
}
