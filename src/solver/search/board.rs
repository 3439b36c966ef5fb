//! The codes of one search.

use super::set_key::SetKey;
use crate::chance::Chance;
use crate::rules::{Code, Demand, Game};
use crate::solver::scoring::vector::{Bytes, LANES};
use crate::solver::scoring::{Columns, Scorer};

/// Blocks read at a time. Every row of a table has a whole number of strips.
pub const STRIP: usize = 4;

/// A code's place in [`Board::codes`].
pub type CodeId = u32;

pub struct Board {
    pub game: Game,
    pub scorer: Scorer,
    /// What may be guessed, ascending.
    pub codes: Vec<Code>,
    pub(super) columns: Columns,
    /// For each code as a candidate, and then under a guess rule for each as a legal guess.
    keys: Vec<SetKey>,
}

/// A candidate.
#[derive(Debug, Clone, Copy, Default)]
pub struct Member {
    pub code: CodeId,
    /// The block of its node's table at which its row starts.
    pub row: u32,
}

/// For each candidate, a row of its clues to every guess.
pub struct ClueRows {
    pub blocks: Vec<Bytes>,
    pub guess_count: usize,
}

impl ClueRows {
    /// The blocks of a row that hold a guess.
    pub fn used_blocks(&self) -> usize {
        self.guess_count.div_ceil(LANES)
    }

    #[inline]
    pub fn clue(&self, secret: Member, guess: CodeId) -> u8 {
        self.blocks.as_flattened()[secret.row as usize * LANES + guess as usize]
    }
}

impl Board {
    /// `codes` must be ascending, and include every candidate.
    pub fn new(game: &Game, codes: Vec<Code>) -> Self {
        let mut chance = Chance::from_seed(0);
        let key_count = codes.len() * if game.guess_rule().is_any() { 1 } else { 2 };
        Self {
            game: game.clone(),
            scorer: Scorer::new(game),
            columns: Columns::new(game, codes.iter().copied()),
            keys: (0..key_count).map(|_| SetKey::draw(&mut chance)).collect(),
            codes,
        }
    }

    pub fn code(&self, id: CodeId) -> Code {
        self.codes[id as usize]
    }

    pub fn id(&self, code: Code) -> CodeId {
        self.codes.binary_search(&code).expect("the code is on the board") as CodeId
    }

    /// `candidates` must be ascending.
    pub fn members(&self, candidates: impl Iterator<Item = Code>) -> Vec<Member> {
        let mut ids = 0..self.codes.len() as CodeId;
        let mut next_id = |code| ids.find(|&id| self.code(id) == code).expect("it is on the board");
        candidates.map(|code| Member { code: next_id(code), row: 0 }).collect()
    }

    pub(super) fn guess_key(&self, id: CodeId) -> SetKey {
        self.keys[self.codes.len() + id as usize]
    }

    /// What the guess rule asks after `guess` has got the clue that `secret` gives.
    pub(super) fn demand(&self, guess: Code, secret: CodeId) -> Demand {
        self.game.guess_rule().demand(guess, self.game.score(guess, self.code(secret)))
    }

    pub(super) fn key(&self, set: &[Member]) -> SetKey {
        set.iter().fold(SetKey::default(), |key, member| key.with(self.keys[member.code as usize]))
    }

    pub fn columns(&self, set: &[Member]) -> Columns {
        Columns::new(&self.game, set.iter().map(|member| self.code(member.code)))
    }

    pub fn row_blocks(&self) -> usize {
        row_blocks(self.codes.len())
    }

    /// A table for `guesses`, and `set` with its rows in it. Clues must fit a byte.
    pub(super) fn clue_rows(&self, set: &[Member], guesses: &Columns) -> (Vec<Member>, ClueRows) {
        let (guess_count, width) = (guesses.len(), row_blocks(guesses.len()));
        let mut blocks = vec![[0; LANES]; set.len() * width];
        let mut set = set.to_vec();
        for (index, (member, row)) in set.iter_mut().zip(blocks.chunks_mut(width)).enumerate() {
            member.row = (index * width) as u32;
            self.scorer.score_guesses(self.code(member.code), guesses, row);
            // The padding repeats the last guess, so that no lane splits a set as no guess does.
            let (real, padding) = row.as_flattened_mut().split_at_mut(guess_count);
            padding.fill(real[guess_count - 1]);
        }
        (set, ClueRows { blocks, guess_count })
    }
}

pub fn row_blocks(guess_count: usize) -> usize {
    guess_count.div_ceil(LANES).next_multiple_of(STRIP)
}
