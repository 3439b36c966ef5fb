//! The guesses that a guess rule leaves, as the search goes down.

use super::board::{Board, CodeId};
use super::set_key::SetKey;
use crate::rules::{Code, Demand, Move};
use crate::solver::scoring::{ClueId, Columns};

/// Those of a board's codes that may be guessed in one position.
pub struct Legal {
    /// Ascending.
    pub ids: Vec<CodeId>,
    pub(super) columns: Columns,
    pub key: SetKey,
}

impl Legal {
    pub(super) fn of(board: &Board, ids: Vec<CodeId>) -> Self {
        let columns = Columns::new(&board.game, ids.iter().map(|&id| board.code(id)));
        let key = ids.iter().fold(SetKey::default(), |key, &id| key.with(board.guess_key(id)));
        Self { ids, columns, key }
    }

    /// After one move from a position in which the whole board is legal. `None` with no guess rule.
    pub fn after(board: &Board, played: Move) -> Option<Self> {
        let is_allowed = |&id: &CodeId| board.game.allows(&[played], board.code(id));
        let ids = (0..board.codes.len() as CodeId).filter(is_allowed);
        (!board.game.guess_rule().is_any()).then(|| Self::of(board, ids.collect()))
    }
}

/// The legal guesses, grouped by the clue that each would give to one guess. Whatever clue that
/// guess gets, a group stays legal or goes as a whole.
pub struct LegalGroups {
    /// For each legal guess, in order, the index of its group.
    group_of: Vec<ClueId>,
    groups: Vec<(Demand, SetKey)>,
}

impl LegalGroups {
    /// With no `legal`, the whole board is.
    pub fn new(board: &Board, legal: Option<&Legal>, guess: Code) -> Self {
        let mut group_of = Vec::new();
        let columns = legal.map_or(&board.columns, |legal| &legal.columns);
        board.scorer.score_secrets(guess, columns, &mut group_of);
        let (mut groups, mut numbers) = (Vec::new(), vec![None; board.scorer.clue_count()]);
        for (index, clue) in group_of.iter_mut().enumerate() {
            let id = id_at(legal, index);
            *clue = *numbers[usize::from(*clue)].get_or_insert_with(|| {
                groups.push((board.demand(guess, id), SetKey::default()));
                groups.len() as ClueId - 1
            });
            let key = &mut groups[usize::from(*clue)].1;
            *key = key.with(board.guess_key(id));
        }
        Self { group_of, groups }
    }

    /// The key of [`Self::meeting`], without listing the guesses.
    pub fn key(&self, demand: Demand) -> SetKey {
        let kept = self.groups.iter().filter(|(own, _)| demand.is_met_by(*own));
        kept.fold(SetKey::default(), |all, &(_, key)| all.with(key))
    }

    /// `legal` must be the one that the groups were made from.
    pub fn meeting(&self, demand: Demand, board: &Board, legal: Option<&Legal>) -> Legal {
        let is_kept: Vec<bool> =
            self.groups.iter().map(|(own, _)| demand.is_met_by(*own)).collect();
        let kept =
            self.group_of.iter().enumerate().filter(|&(_, &group)| is_kept[usize::from(group)]);
        Legal::of(board, kept.map(|(index, _)| id_at(legal, index)).collect())
    }
}

fn id_at(legal: Option<&Legal>, index: usize) -> CodeId {
    legal.map_or(index as CodeId, |legal| legal.ids[index])
}
