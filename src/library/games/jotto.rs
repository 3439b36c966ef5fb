//! The `Jotto` class.

use std::rc::Rc;

use rhai::plugin::*;

use crate::games::dialogues;
use crate::language::host::thrown;
use crate::language::{Host, Native};

#[export_module]
pub mod jotto {
    pub type Jotto = Rc<dialogues::Jotto>;

    /// A game of Jotto with the built-in words, or with those of `--words`.
    ///
    /// ```console
    /// >> Jotto()
    /// => #<Jotto words: 6642>
    /// ```
    #[rhai_fn(name = "Jotto", volatile, return_raw)]
    pub fn new(context: NativeCallContext) -> Native<Jotto> {
        dialogues::Jotto::new(Host::of(context.engine()).dictionary(5)).map(Rc::new).map_err(thrown)
    }

    /// Plays one game of Jotto in which you guess the computer's word.
    ///
    /// ```console
    /// $ guesswork --picks tires
    /// >> Jotto().play1()
    /// Welcome to Jotto. I'll let you try to guess my 5-letter word.
    /// Your guess? tiers
    /// 5 jot(s)
    /// Your guess? tires
    /// You got it right in 2 guess(es)
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn play1(context: NativeCallContext, game: Jotto) -> Native<()> {
        Host::of(context.engine()).play(|console, chance| game.keep_secret(console, chance))
    }

    /// Plays one game of Jotto in which the computer guesses your word. If it runs out of words, it
    /// asks for yours and checks your answers.
    ///
    /// ```console
    /// $ guesswork --picks sugar
    /// >> Jotto().play2()
    /// Welcome to Jotto. I'll try to guess your 5-letter word.
    /// I guess SUGAR
    /// Am I right? y
    /// I got it right in 1 guess(es)
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn play2(context: NativeCallContext, game: Jotto) -> Native<()> {
        Host::of(context.engine()).play(|console, chance| game.find_secret(console, chance))
    }

    /// The pairs of equal letters in two words, each letter used once, wherever it stands.
    ///
    /// ```console
    /// >> Jotto().jots_for("SUGAR", "seeps")
    /// => 1
    /// ```
    #[rhai_fn(return_raw)]
    pub fn jots_for(_game: Jotto, word1: &str, word2: &str) -> Native<i64> {
        dialogues::jots(word1, word2).map(i64::from).map_err(thrown)
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show(game: Jotto) -> String {
        format!("#<Jotto words: {}>", game.word_count())
    }
}
