//! `assist` and `review`.

use rhai::plugin::*;
use rhai::{Array, Map};

use super::{expect_count, spelling};
use crate::games::dialogues::wording::CANDIDATES_SHOWN;
use crate::games::dialogues::{self, Coaching, Situation, TypedMove};
use crate::games::rules::Game;
use crate::language::host::thrown;
use crate::language::values::inspect::as_text;
use crate::language::{Host, Native};
use crate::library::is_truthy;

/// Checks the options, and returns the situation before the first move. `own` is the option that
/// the calling function takes besides `max_guesses`.
fn starting_situation(engine: &Engine, game: &Game, options: &Map, own: &str) -> Native<Situation> {
    Host::of(engine).check_solver_is_allowed()?;
    if let Some(other) = options.keys().find(|name| *name != own && *name != "max_guesses") {
        return Err(thrown(format!("there is no option {other:?}, only max_guesses and {own}")));
    }
    let most =
        options.get("max_guesses").map(|it| expect_count(engine, "max_guesses", it)).transpose()?;
    let most = most.map(|most| u32::try_from(most).unwrap_or(u32::MAX));
    Situation::coached(game, Coaching::for_real_game(game, most)).map_err(thrown)
}

/// Reads a script's moves. A move is `"GUESS=CLUE"`, `[guess, clue]`, a map with those two, or a
/// guess alone.
fn typed_moves(engine: &Engine, game: &Game, moves: &Array) -> Native<Vec<TypedMove>> {
    let typed = |item: &Dynamic| {
        let of_map = item
            .read_lock::<Map>()
            .map(|it| ["guess", "clue"].iter().filter_map(|name| it.get(*name).cloned()).collect());
        let parts: Array = of_map
            .or_else(|| item.flatten_clone().try_cast())
            .unwrap_or_else(|| vec![item.clone()]);
        match &parts[..] {
            [whole] => Ok(TypedMove::of_arguments(&[spelling(engine, whole)?], game).remove(0)),
            [guess, clue] => Ok(TypedMove {
                guess: spelling(engine, guess)?,
                clue: Some(as_text(engine, clue).map_err(thrown)?),
            }),
            _ => Err(thrown("a move is a guess and a clue")),
        }
    };
    moves.iter().map(typed).collect()
}

#[export_module]
pub mod advice {
    /// The best next guesses, as a map with the fields of `guesswork assist --json`. A move is
    /// `"GUESS=CLUE"`, `[guess, clue]`, or a map with those two. A map of options may follow:
    /// `max_guesses`, and `all` to list every candidate.
    ///
    /// ```console
    /// >> advice = assist(Game("mastermind"), ["1122=1,0", [3623, "2,2"]]);
    /// >> [advice.remaining, advice.guess, advice.proven]
    /// => [3, "3326", true]
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn assist(context: NativeCallContext, game: Game, moves: Array) -> Native<Dynamic> {
        assist_with(context, game, moves, Map::new())
    }

    #[rhai_fn(name = "assist", volatile, return_raw)]
    pub fn assist_with(
        context: NativeCallContext,
        game: Game,
        moves: Array,
        options: Map,
    ) -> Native<Dynamic> {
        let engine = context.engine();
        let mut situation = starting_situation(engine, &game, &options, "all")?;
        for TypedMove { guess, clue } in typed_moves(engine, &game, &moves)? {
            let clue = clue.ok_or_else(|| thrown(format!("{guess} has no clue")))?;
            situation.enter(&guess, &clue).map_err(thrown)?;
        }
        let shown =
            if options.get("all").is_some_and(is_truthy) { usize::MAX } else { CANDIDATES_SHOWN };
        serde_json::from_value(
            situation.to_json(shown, &Host::of(engine).interrupt).map_err(thrown)?,
        )
        .map_err(thrown)
    }

    /// A game's review, as a map with the fields of `guesswork review --json`. The moves are as for
    /// `assist`, or guesses alone. A map of options may follow: `max_guesses`, and `secret` if the last
    /// guess did not win.
    ///
    /// ```console
    /// >> review(Game("bagels", 3, 5), [111, 123, 234, 352]).moves.map(|it| it.best_guess)
    /// => ["123", "223", "234", "352"]
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn review(context: NativeCallContext, game: Game, moves: Array) -> Native<Dynamic> {
        review_with(context, game, moves, Map::new())
    }

    #[rhai_fn(name = "review", volatile, return_raw)]
    pub fn review_with(
        context: NativeCallContext,
        game: Game,
        moves: Array,
        options: Map,
    ) -> Native<Dynamic> {
        let engine = context.engine();
        let (situation, moves) = (
            starting_situation(engine, &game, &options, "secret")?,
            typed_moves(engine, &game, &moves)?,
        );
        let secret = options.get("secret").map(|it| spelling(engine, it)).transpose()?;
        let reviewed =
            dialogues::review(situation, &moves, secret.as_deref(), &Host::of(engine).interrupt);
        serde_json::from_value(reviewed.map_err(thrown)?.to_json()).map_err(thrown)
    }
}
