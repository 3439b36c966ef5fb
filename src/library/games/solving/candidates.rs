//! The `Candidates` class.

use rhai::plugin::*;
use rhai::{Array, Map};

use super::{AnyCode, expect_any_guess, spell_all, spelling};
use crate::games::rules::Game;
use crate::games::solver::{self, Move};
use crate::language::Native;
use crate::language::host::thrown;
use crate::language::values::inspect::as_text;

/// A clue as a string, a count of jots, or a `Similarity`.
type AnyClue = Dynamic;

/// A script's `for` loop gets each candidate as a string.
impl IntoIterator for solver::Candidates {
    type Item = String;
    type IntoIter = Box<dyn Iterator<Item = String>>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new((0..self.len()).map(move |index| self.game().spell(self.get(index))))
    }
}

#[export_module]
pub mod candidates {
    pub type Candidates = solver::Candidates;

    /// All secrets of a game, as a native set that never changes. It has `len()`, `to_array()`,
    /// `in`, `==` and indexes, and a `for` loop goes through it in ascending order.
    ///
    /// ```console
    /// >> all = Game("numbers").candidates()
    /// => #<Candidates 4536 of numbers>
    /// >> [all.len(), all[0], all[-1], 4097 in all]
    /// => [4536, "1023", "9876", true]
    /// ```
    #[rhai_fn(name = "candidates", return_raw)]
    pub fn all(game: Game) -> Native<Candidates> {
        Candidates::all(&game).map_err(thrown)
    }

    /// The candidates that would give this clue to this guess. In a word game, that may be any word.
    ///
    /// ```console
    /// >> Game("numbers").candidates().filter(1234, "2,2").to_array()
    /// => ["1243", "1324", "1432", "2134", "3214", "4231"]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn filter(
        context: NativeCallContext,
        candidates: Candidates,
        guess: AnyCode,
        clue: AnyClue,
    ) -> Native<Candidates> {
        let (engine, game) = (context.engine(), candidates.game());
        let guess = expect_any_guess(engine, game, &guess)?;
        let clue = game.parse_typed_clue(guess, &as_text(engine, &clue).map_err(thrown)?);
        Ok(candidates.after(Move { guess, clue: clue.map_err(thrown)? }))
    }

    /// A map from each clue that `guess` can get to the candidates that would give it.
    ///
    /// ```console
    /// >> Game("bulls", 1).candidates().partition(7)
    /// => #{"0,0": #<Candidates 9 of bulls>, "1,0": #<Candidates 1 of bulls>}
    /// ```
    #[rhai_fn(return_raw)]
    pub fn partition(
        context: NativeCallContext,
        candidates: Candidates,
        guess: AnyCode,
    ) -> Native<Map> {
        let parts =
            candidates.partition(expect_any_guess(context.engine(), candidates.game(), &guess)?);
        Ok(parts
            .into_iter()
            .map(|(clue, part)| (clue.to_string().into(), Dynamic::from(part)))
            .collect())
    }

    #[rhai_fn(name = "len", name = "length", get = "length")]
    pub fn len(candidates: Candidates) -> i64 {
        candidates.len() as i64
    }

    #[rhai_fn(get = "len")]
    pub fn len_property(candidates: Candidates) -> i64 {
        len(candidates)
    }

    pub fn is_empty(candidates: Candidates) -> bool {
        candidates.is_empty()
    }

    #[rhai_fn(return_raw)]
    pub fn to_array(context: NativeCallContext, candidates: Candidates) -> Native<Array> {
        spell_all(context.engine(), candidates.game(), candidates.len() as u64, candidates.iter())
    }

    #[rhai_fn(return_raw)]
    pub fn contains(
        context: NativeCallContext,
        candidates: Candidates,
        code: AnyCode,
    ) -> Native<bool> {
        let code = candidates.game().parse_guess(&spelling(context.engine(), &code)?);
        Ok(code.is_ok_and(|code| candidates.contains(code)))
    }

    #[rhai_fn(index_get, return_raw)]
    pub fn at(candidates: Candidates, index: i64) -> Native<String> {
        let size = candidates.len();
        let place = usize::try_from(if index < 0 { index + size as i64 } else { index }).ok();
        let place = place.filter(|&place| place < size);
        let place = place.ok_or(EvalAltResult::ErrorArrayBounds(size, index, Position::NONE))?;
        Ok(candidates.game().spell(candidates.get(place)))
    }

    #[rhai_fn(name = "==")]
    pub fn same(left: Candidates, right: Candidates) -> bool {
        left == right
    }

    #[rhai_fn(name = "!=")]
    pub fn different(left: Candidates, right: Candidates) -> bool {
        left != right
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show(candidates: Candidates) -> String {
        format!("#<Candidates {} of {}>", candidates.len(), candidates.game().name())
    }
}
