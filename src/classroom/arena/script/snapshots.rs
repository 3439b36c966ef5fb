//! Caches a Rhai finder's guess and state in each position, so that each is computed only once.
//!
//! A finder starts every game with the same `this` and the same random generator, so the same clues lead to the same
//! guess. With a copy of its state for each position, the first filtering of all secrets runs once for each clue, and
//! not once for each game.

use super::player::{PlayerState, ScriptPlayer, Thrown};
use crate::classroom::arena::protocol::Request;

/// The snapshots hold at most this many values, or about 100 MB. Beyond that, new positions are
/// worked out in each game.
const MAX_VALUES: usize = 2_000_000;
/// The memory that a position takes besides its `this`, as a number of values.
const OVERHEAD: usize = 8;

struct Snapshot {
    guess: String,
    state: PlayerState,
    /// The indices of the next positions, each with the clue that leads there.
    next: Vec<(String, usize)>,
}

#[derive(Default)]
pub struct Snapshots {
    /// The first position is the start of a game. A process plays only one kind of game.
    positions: Vec<Snapshot>,
    /// The index of the current game's position, or `None` once the game has left the cached positions.
    current: Option<usize>,
    values: usize,
}

impl Snapshots {
    pub fn guess(
        &mut self,
        player: &mut ScriptPlayer,
        request: Request<'_>,
    ) -> Result<String, Thrown> {
        let from = self.current.take();
        let (known, parent) = match request {
            Request::Clue(clue) => {
                let next = from
                    .and_then(|from| self.positions[from].next.iter().find(|next| next.0 == clue));
                (next.map(|next| next.1), from.map(|from| (from, clue)))
            }
            _ if self.positions.is_empty() => (None, None),
            _ => (Some(0), None),
        };
        if let Some(known) = known {
            self.current = Some(known);
            return Ok(self.positions[known].guess.clone());
        }
        if let Some((parent, _)) = parent {
            player.restore(&self.positions[parent].state);
        }
        player.handle(request)?;
        let guess = player.guess()?;

        let is_reachable = parent.is_some() || matches!(request, Request::New { .. });
        let room = MAX_VALUES.saturating_sub(self.values + OVERHEAD);
        if is_reachable && let Some((state, values)) = player.snapshot(room) {
            let index = self.positions.len();
            self.positions.push(Snapshot { guess: guess.clone(), state, next: Vec::new() });
            if let Some((parent, clue)) = parent {
                self.positions[parent].next.push((clue.to_owned(), index));
            }
            self.values += values + OVERHEAD;
            self.current = Some(index);
        }
        Ok(guess)
    }
}
