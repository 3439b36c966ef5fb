//! Functions with which a grader computes the right clues, and finds a few moves that prove a program's clues wrong.

use rhai::plugin::*;
use rhai::{Array, Map};

use crate::games::input::BadClue;
use crate::games::rules::Game;
use crate::games::solver::{self, Candidates, Move};
use crate::language::{Host, Native, as_text, thrown};
use crate::support::interrupt::{Interrupt, Interrupted};

const MAX_STARTS: usize = 24;

#[export_module]
pub mod evidence {
    /// The jots of two words of any length, as `jots_for` counts them, but with no dictionary.
    ///
    /// ```console
    /// >> count_jots("seep", "pass")
    /// => 2
    /// ```
    #[rhai_fn(return_raw)]
    pub fn count_jots(word1: &str, word2: &str) -> Native<i64> {
        crate::games::dialogues::jots(word1, word2).map(i64::from).map_err(thrown)
    }

    /// If no secret fits all the moves, a few that contradict each other and would not without any
    /// one of them; otherwise an empty array. Each move is a map with a `guess` and a `clue`.
    ///
    /// ```console
    /// >> moves = [#{guess: 123, clue: "0,0"}, #{guess: 456, clue: "1,0"}, #{guess: 177, clue: "3,0"}];
    /// >> Game("bagels").contradiction(moves).map(|told| told.guess)
    /// => [123, 177]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn contradiction(context: NativeCallContext, game: Game, moves: Array) -> Native<Array> {
        let engine = context.engine();
        let played: Native<Vec<Move>> =
            moves.iter().map(|told| read_move(engine, &game, told)).collect();
        let all = Candidates::all(&game).map_err(thrown)?;
        let few = fewest(&all, &played?, &Host::of(engine).interrupt).map_err(thrown)?;
        Ok(few.into_iter().map(|index| moves[index].clone()).collect())
    }
}

/// Returns the indices of a small set of moves that contradict each other. Which moves are needed
/// depends on their order, so the search starts from several of them.
fn fewest(
    all: &Candidates,
    moves: &[Move],
    interrupt: &Interrupt,
) -> Result<Vec<usize>, Interrupted> {
    let mut found = Vec::new();
    for start in moves.len().saturating_sub(MAX_STARTS)..moves.len() {
        let turned = [&moves[start..], &moves[..start]].concat();
        let Some(few) = solver::contradiction(all, &turned, interrupt)? else { break };
        found.push(few.into_iter().map(|index| (index + start) % moves.len()).collect::<Vec<_>>());
    }
    let mut fewest = found.into_iter().min_by_key(Vec::len).unwrap_or_default();
    fewest.sort_unstable();
    Ok(fewest)
}

fn read_move(engine: &Engine, game: &Game, told: &Dynamic) -> Native<Move> {
    let guess = game.parse_guess(&field(engine, told, "guess")?).map_err(thrown)?;
    match game.parse_typed_clue(guess, &field(engine, told, "clue")?) {
        Ok(clue) | Err(BadClue::Impossible { clue, .. }) => Ok(Move { guess, clue }),
        Err(unreadable) => Err(thrown(unreadable)),
    }
}

fn field(engine: &Engine, told: &Dynamic, name: &str) -> Native<String> {
    let value = told.read_lock::<Map>().and_then(|told| told.get(name).cloned());
    let value = value.ok_or_else(|| thrown(format!("each move must be a map with a {name}")))?;
    as_text(engine, &value).map_err(thrown)
}
