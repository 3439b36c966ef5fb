//! The few clues that show a program to be wrong.

use clap::ValueEnum;
use rhai::plugin::*;
use rhai::{Array, Map};

use crate::rules::{Dictionary, Game, Kind};
use crate::script::host::thrown;
use crate::script::inspect::as_text;
use crate::script::{Host, Native};
use crate::solver::{Candidates, Move, contradiction};

#[export_module]
pub mod evidence {
    /// Of moves that no secret of the named game fits, a few that contradict each other and would
    /// not without any one of them. It is empty if a secret fits. Each move is a map with a `guess`
    /// and a `clue`.
    ///
    /// ```console
    /// >> moves = [#{guess: 123, clue: "0,0"}, #{guess: 456, clue: "1,0"}, #{guess: 177, clue: "3,0"}];
    /// >> shortest_contradiction("bagels", moves).map(|move| move.guess)
    /// => [123, 177]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn shortest_contradiction(
        context: NativeCallContext,
        game: &str,
        moves: Array,
    ) -> Native<Array> {
        let (engine, host) = (context.engine(), Host::of(context.engine()));
        let Some(first) = moves.first() else { return Ok(moves) };
        let game = named(game, field(engine, first, "guess")?.chars().count(), &host)?;
        let all = Candidates::all(&game).map_err(thrown)?;
        let mut played = Vec::new();
        for told in &moves {
            let guess = game.parse_guess(&field(engine, told, "guess")?).map_err(thrown)?;
            let key = field(engine, told, "clue")?;
            match all.counts(guess).into_iter().find(|(clue, _)| clue.to_string() == key) {
                Some((clue, _)) => played.push(Move { guess, clue }),
                None => return Ok(vec![told.clone()]),
            }
        }
        let few = contradiction(&all, &played, &host.interrupt).map_err(thrown)?;
        Ok(few.into_iter().flatten().map(|index| moves[index].clone()).collect())
    }
}

/// Another program may take any word that can be guessed as its secret.
fn named(name: &str, length: usize, host: &Host) -> Native<Game> {
    let kind =
        Kind::from_str(name, false).map_err(|_| thrown(format!("{name:?} is not a game")))?;
    let game = match kind.has_words() {
        true => Game::of_words(kind, length, &Dictionary::new(host.dictionary().guesses().clone())),
        false => Game::of_digits(kind, length, kind.default_symbols()),
    };
    game.map_err(thrown)
}

fn field(engine: &Engine, told: &Dynamic, name: &str) -> Native<String> {
    let value = told.read_lock::<Map>().and_then(|told| told.get(name).cloned());
    let value = value.ok_or_else(|| thrown(format!("each move must be a map with a {name}")))?;
    as_text(engine, &value).map_err(thrown)
}
