//! The `Bagels` class.

use rhai::plugin::*;

use crate::games::dialogues;
use crate::language::host::thrown;
use crate::language::integers::{integer, mismatch};
use crate::language::values::inspect::as_text;
use crate::language::{Host, Native};
use crate::library::Shared;

#[export_module]
pub mod bagels {
    pub type Bagels = Shared<dialogues::Bagels>;

    /// A game of Bagels that has not been played yet.
    ///
    /// ```console
    /// >> Bagels()
    /// => #<Bagels games: 0, guesses: 0>
    /// ```
    #[rhai_fn(name = "Bagels", volatile)]
    pub fn new() -> Bagels {
        Bagels::default()
    }

    /// Plays one game of Bagels: you guess the digits.
    ///
    /// ```console
    /// $ guesswork --picks 27
    /// >> Bagels().play()
    /// Welcome to the game of Bagels
    /// How many digits? 2
    /// Your guess? 72
    /// clue: pica pica
    /// Your guess? 27
    /// You got it right in 2 guesses
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn play(context: NativeCallContext, game: Bagels) -> Native<()> {
        Host::of(context.engine()).play(|console, chance| game.borrow_mut().play(console, chance))
    }

    /// Prints how many games were won, how many guesses they took, and the mean.
    ///
    /// ```console
    /// >> Bagels().stats()
    /// No games played.
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn stats(context: NativeCallContext, game: Bagels) -> Native<()> {
        Host::of(context.engine()).talk(|console| game.borrow().stats(console))
    }

    /// The clue line for a guess: a `fermi` for each digit in place and a `pica` for each one out of
    /// place, or `bagels`. The digits may be strings or integers.
    ///
    /// ```console
    /// >> Bagels().clue_for("123", "132")
    /// => "clue: fermi pica pica"
    /// ```
    #[rhai_fn(return_raw)]
    pub fn clue_for(
        context: NativeCallContext,
        _game: Bagels,
        guess: Dynamic,
        answer: Dynamic,
    ) -> Native<String> {
        let [guess, answer] = [guess, answer].map(|digits| spelled(context.engine(), &digits));
        dialogues::bagels_clue(&guess?, &answer?).map_err(thrown)
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show(game: Bagels) -> String {
        let game = game.borrow();
        format!("#<Bagels games: {}, guesses: {}>", game.games, game.guesses)
    }
}

fn spelled(engine: &Engine, digits: &Dynamic) -> Native<String> {
    if !digits.is_string() && integer(digits).is_none() {
        return Err(mismatch(engine, "string or int", digits));
    }
    as_text(engine, digits).map_err(thrown)
}
