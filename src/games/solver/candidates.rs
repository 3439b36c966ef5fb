//! The candidates: the secrets that still fit the clues.

use std::sync::Arc;

use super::scoring::{ClueId, Columns, Scorer};
use crate::games::rules::{Clue, Code, Game, Move};
use crate::support::interrupt::{Interrupt, Interrupted};

/// The error for a game that has more codes than a task can handle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("this game has {count} codes; the limit is {limit}")]
pub struct TooManyCodes {
    pub count: u64,
    pub limit: u64,
}

impl TooManyCodes {
    pub fn check(game: &Game, limit: u64) -> Result<(), Self> {
        let count = game.guess_count();
        if count > limit { Err(Self { count, limit }) } else { Ok(()) }
    }
}

/// Some of a game's secrets, in ascending order. It is cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Candidates {
    game: Game,
    codes: Arc<Columns>,
}

impl Candidates {
    /// The most codes that a game may have. This keeps a set within 120 MB, and any one operation
    /// on it too short to need a check for interrupts.
    pub const LIMIT: u64 = 10_000_000;

    pub fn all(game: &Game) -> Result<Self, TooManyCodes> {
        TooManyCodes::check(game, Self::LIMIT)?;
        Ok(Self { game: game.clone(), codes: Columns::of_secrets(game).into() })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the candidate at `index`, which must be below [`Self::len`].
    pub fn get(&self, index: usize) -> Code {
        self.codes.get(index)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Code> + '_ {
        self.codes.iter()
    }

    pub fn contains(&self, code: Code) -> bool {
        let mut range = 0..self.len();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            if self.get(middle) < code { range.start = middle + 1 } else { range.end = middle }
        }
        range.start < self.len() && self.get(range.start) == code
    }

    /// Returns the candidates that would have given this clue to this guess.
    pub fn after(&self, played: Move) -> Self {
        let ids = self.clue_ids(played.guess);
        let cells = self.cells(played.guess, &ids);
        let wanted = cells.iter().find(|cell| cell.clue == played.clue).map(|cell| cell.id);
        let kept = (0..ids.len()).filter(|&index| Some(ids[index]) == wanted);
        self.with(Columns::new(&self.game, kept.map(|index| self.get(index))))
    }

    pub fn after_all(&self, moves: &[Move]) -> Self {
        moves.iter().fold(self.clone(), |left, &played| left.after(played))
    }

    /// Returns how many candidates would give each clue to `guess`, in the order of the clues, the
    /// win included.
    pub fn counts(&self, guess: Code) -> Vec<(Clue, usize)> {
        let cells = self.cells(guess, &self.clue_ids(guess));
        cells.into_iter().map(|cell| (cell.clue, cell.size)).collect()
    }

    /// Returns the candidates that would give each clue to `guess`, in the order of the clues, the
    /// win included.
    pub fn partition(&self, guess: Code) -> Vec<(Clue, Self)> {
        let ids = self.clue_ids(guess);
        let mut members = vec![Vec::new(); Scorer::new(&self.game).clue_count()];
        for (index, &id) in ids.iter().enumerate() {
            members[usize::from(id)].push(index as u32);
        }
        let part = |cell: ClueGroup| {
            let codes = members[usize::from(cell.id)].iter().map(|&index| self.get(index as usize));
            (cell.clue, self.with(Columns::new(&self.game, codes)))
        };
        self.cells(guess, &ids).into_iter().map(part).collect()
    }

    fn with(&self, codes: Columns) -> Self {
        Self { game: self.game.clone(), codes: codes.into() }
    }

    fn clue_ids(&self, guess: Code) -> Vec<ClueId> {
        let mut ids = Vec::new();
        Scorer::new(&self.game).score_secrets(guess, &self.codes, &mut ids);
        ids
    }

    fn cells(&self, guess: Code, ids: &[ClueId]) -> Vec<ClueGroup> {
        let mut sizes = vec![0; Scorer::new(&self.game).clue_count()];
        let mut firsts = Vec::new();
        for (index, &id) in ids.iter().enumerate() {
            if sizes[usize::from(id)] == 0 {
                firsts.push((self.game.score(guess, self.get(index)), id));
            }
            sizes[usize::from(id)] += 1;
        }
        firsts.sort_unstable();
        let cell = |(clue, id)| ClueGroup { clue, id, size: sizes[usize::from(id)] };
        firsts.into_iter().map(cell).collect()
    }
}

struct ClueGroup {
    clue: Clue,
    id: ClueId,
    size: usize,
}

/// Finds a few moves that contradict each other, and would not if any one of them were left out. It
/// returns their indexes in ascending order, or `None` if some candidate fits all of `moves`.
pub fn contradiction(
    candidates: &Candidates,
    moves: &[Move],
    interrupt: &Interrupt,
) -> Result<Option<Vec<usize>>, Interrupted> {
    let (mut needed, mut fit_needed) = (Vec::new(), candidates.clone());
    // The move that leaves no candidate is part of the contradiction. The other parts are then
    // looked for among the moves before it.
    while !fit_needed.is_empty() {
        let (mut left, mut played) = (fit_needed.clone(), 0);
        while !left.is_empty() {
            interrupt.check()?;
            let Some(&next) = moves.get(played) else { return Ok(None) };
            left = left.after(next);
            played += 1;
        }
        needed.push(played - 1);
        fit_needed = fit_needed.after(moves[played - 1]);
    }
    needed.reverse();
    Ok(Some(needed))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;
    use crate::games::solver::samples::small_game;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_partition_sorts_the_secrets_by_their_clue(game in small_game(), pick: Index) {
            let all = Candidates::all(&game).unwrap();
            let guess = game.guess(pick.index(game.guess_count() as usize) as u64);
            let parts = all.partition(guess);
            prop_assert_eq!(parts.iter().map(|(_, part)| part.len()).sum::<usize>(), all.len());
            for ((clue, part), count) in parts.into_iter().zip(all.counts(guess)) {
                prop_assert_eq!(count, (clue, part.len()));
                prop_assert_eq!(&all.after(Move { guess, clue }), &part);
                for secret in game.secrets() {
                    prop_assert_eq!(part.contains(secret), game.score(guess, secret) == clue);
                }
            }
        }

        #[test]
        fn a_contradiction_has_no_move_to_spare(
            game in small_game(),
            picks in prop::collection::vec(any::<(Index, Index)>(), 0..6),
        ) {
            let all = Candidates::all(&game).unwrap();
            let code = |pick: Index| all.get(pick.index(all.len()));
            let moves: Vec<Move> = picks
                .into_iter()
                .map(|(guess, secret)| Move { guess: code(guess), clue: game.score(code(guess), code(secret)) })
                .collect();
            let found = contradiction(&all, &moves, &Interrupt::default()).unwrap();
            prop_assert_eq!(found.is_some(), all.after_all(&moves).is_empty());
            if let Some(indexes) = found {
                let few: Vec<Move> = indexes.iter().map(|&index| moves[index]).collect();
                prop_assert!(all.after_all(&few).is_empty());
                for spared in 0..few.len() {
                    prop_assert!(!all.after_all(&few[..spared]).after_all(&few[spared + 1..]).is_empty());
                }
            }
        }
    }
}
