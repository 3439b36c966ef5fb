//! Tracks which guesses a guess rule leaves legal as the search goes down.
//!
//! Under a guess rule, the cost of a set also depends on its legal guesses, so they have a key that
//! becomes part of the set's key in the memo. The legal guesses only shrink and always include the
//! candidates. A lower bound that was worked out over more guesses therefore still holds.

use std::sync::OnceLock;

use super::board::{Board, GuessIndex};
use super::code_id::CodeId;
use super::hints::{HintTable, Hints};
use super::set_key::SetKey;
use crate::games::rules::Code;
use crate::games::solver::scoring::{ClueId, Columns};

/// The codes of a board that may be guessed in one position.
pub struct Legal {
    /// The legal guesses, in ascending order.
    pub ids: Vec<CodeId>,
    pub key: SetKey,
    /// The hints so far. They are empty except in hard mode.
    hints: Hints,
    columns: OnceLock<Columns>,
}

impl Legal {
    pub(super) fn new(ids: Vec<CodeId>, key: SetKey) -> Self {
        Self { ids, key, hints: Hints::default(), columns: OnceLock::new() }
    }

    /// Returns the guesses that are legal after the clue that `secret` gives to `guess`, in a
    /// position in which the whole board was legal. It is `None` if the whole board still is.
    pub fn after(board: &Board, guess: Code, secret: Code) -> Option<Self> {
        let mut clues = Vec::new();
        board.scorer.score_secrets(guess, &Columns::new(&board.game, [secret]), &mut clues);
        NextLegal::new(board, None, guess).after(clues[0])
    }

    pub(super) fn columns(&self, board: &Board) -> &Columns {
        self.columns.get_or_init(|| board.columns.picked(&self.ids))
    }
}

/// The legal guesses after each clue to one guess.
pub enum NextLegal<'a> {
    All,
    Hard {
        table: &'a HintTable,
        earlier: Hints,
        guess: Code,
    },
    /// With consistent guesses, a code stays legal only after the clue that it would give if it were the secret.
    Consistent {
        earlier: Option<&'a Legal>,
        clues: Vec<ClueId>,
        keys: Vec<SetKey>,
    },
}

impl<'a> NextLegal<'a> {
    /// Prepares for the clues to `guess`. `legal` has the guesses that were legal before it, or is
    /// `None` if the whole board was.
    pub fn new(board: &'a Board, legal: Option<&'a Legal>, guess: Code) -> Self {
        match &board.guess_index {
            GuessIndex::Any => Self::All,
            GuessIndex::Hard(table) => {
                Self::Hard { table, earlier: legal.map(|it| it.hints).unwrap_or_default(), guess }
            }
            GuessIndex::Consistent(guess_keys) => {
                let mut clues = Vec::new();
                let columns = legal.map_or(&board.columns, |legal| legal.columns(board));
                board.scorer.score_secrets(guess, columns, &mut clues);
                let mut keys = vec![SetKey::default(); board.scorer.clue_count()];
                for (index, &clue) in clues.iter().enumerate() {
                    let key = &mut keys[usize::from(clue)];
                    *key = key.with(guess_keys[id_at(legal, index) as usize]);
                }
                Self::Consistent { earlier: legal, clues, keys }
            }
        }
    }

    /// Returns the key of the guesses that are legal after `clue`, without listing them.
    pub fn key(&self, clue: ClueId) -> SetKey {
        match self {
            Self::All => SetKey::default(),
            Self::Hard { table, earlier, guess } => table.after(*earlier, *guess, clue).key,
            Self::Consistent { keys, .. } => keys[usize::from(clue)],
        }
    }

    /// Returns the guesses that are legal after `clue`, or `None` if the whole board is.
    pub fn after(&self, clue: ClueId) -> Option<Legal> {
        match self {
            Self::All => None,
            Self::Hard { table, earlier, guess } => {
                let hints = table.after(*earlier, *guess, clue);
                if hints.is_empty() {
                    return None;
                }
                Some(Legal { hints, ..Legal::new(table.meeting(&hints), hints.key) })
            }
            Self::Consistent { earlier, clues, .. } => {
                let kept = (0..clues.len()).filter(|&index| clues[index] == clue);
                Some(Legal::new(kept.map(|index| id_at(*earlier, index)).collect(), self.key(clue)))
            }
        }
    }
}

fn id_at(legal: Option<&Legal>, index: usize) -> CodeId {
    legal.map_or(index as CodeId, |legal| legal.ids[index])
}
