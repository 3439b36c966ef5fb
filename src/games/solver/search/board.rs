//! The board: the codes that one search may guess, and the tables of clues between them.
//!
//! The search refers to a code by its index on the board. A table has a row for each candidate with
//! a byte for each guess, so one vector instruction handles the clues of 32 guesses. The padding of
//! a row repeats its last guess, so a lane of padding never changes a maximum or a minimum.

use rayon::prelude::*;

use super::code_id::CodeId;
use super::hints::HintTable;
use super::set_key::SetKey;
use super::shape::SetRenamer;
use crate::games::rules::{Code, Game, GuessRule};
use crate::games::solver::scoring::vector::{Bytes, LANES};
use crate::games::solver::scoring::{Blocks, Columns, Scorer};
use crate::support::chance::Chance;

/// The number of blocks in a strip, which is read in one step. Every row of a table has a whole number of strips.
pub const STRIP: usize = 4;

pub struct Board {
    pub game: Game,
    pub scorer: Scorer,
    /// The codes that may be guessed, in ascending order.
    pub codes: Vec<Code>,
    pub(super) columns: Columns,
    pub(super) shapes: Option<SetRenamer>,
    pub(super) guess_index: GuessIndex,
    /// A random key for each code. The key of a set of candidates is made from the keys of its members.
    keys: Vec<SetKey>,
}

/// The data that each guess rule needs to list the legal guesses and to work out their key.
pub enum GuessIndex {
    Any,
    Hard(HintTable),
    /// A random key for each code. The key of the legal guesses is made from these.
    Consistent(Vec<SetKey>),
}

/// A candidate, as a member of a set in the search.
#[derive(Debug, Clone, Copy, Default)]
pub struct Member {
    pub code: CodeId,
    /// The index of the block at which this candidate's row starts, in the table of its node.
    pub row: u32,
}

/// A table with a row for each candidate, which holds its clue to every guess.
pub struct ClueRows {
    pub blocks: Blocks,
    pub guess_count: usize,
}

impl ClueRows {
    /// Returns how many blocks of a row hold a guess. The rest are padding.
    pub fn used_blocks(&self) -> usize {
        self.guess_count.div_ceil(LANES)
    }

    #[inline]
    pub fn clue(&self, secret: Member, guess: CodeId) -> u8 {
        self.blocks.as_flattened()[secret.row as usize * LANES + guess as usize]
    }
}

impl Board {
    /// Makes a board of `codes`, which must be ascending and include every candidate.
    pub fn new(game: &Game, codes: Vec<Code>) -> Self {
        let mut chance = Chance::from_seed(0);
        let mut draw_keys = || codes.iter().map(|_| SetKey::draw(&mut chance)).collect();
        let keys = draw_keys();
        let guess_index = match game.guess_rule() {
            GuessRule::Any => GuessIndex::Any,
            GuessRule::Hard => GuessIndex::Hard(HintTable::new(game, &codes, &mut chance)),
            GuessRule::Consistent => GuessIndex::Consistent(draw_keys()),
        };
        Self {
            game: game.clone(),
            scorer: Scorer::new(game),
            columns: Columns::new(game, codes.iter().copied()),
            shapes: SetRenamer::of(game, codes.len()),
            guess_index,
            keys,
            codes,
        }
    }

    pub fn without_shapes(self) -> Self {
        Self { shapes: None, ..self }
    }

    pub fn code(&self, id: CodeId) -> Code {
        self.codes[id as usize]
    }

    pub fn id(&self, code: Code) -> CodeId {
        self.codes.binary_search(&code).expect("the code is on the board") as CodeId
    }

    /// Converts `candidates`, which must be ascending, to the members of a set.
    pub fn members(&self, candidates: impl Iterator<Item = Code>) -> Vec<Member> {
        let mut ids = 0..self.codes.len() as CodeId;
        let mut next_id = |code| ids.find(|&id| self.code(id) == code).expect("it is on the board");
        candidates.map(|code| Member { code: next_id(code), row: 0 }).collect()
    }

    pub(super) fn key(&self, set: &[Member]) -> SetKey {
        set.iter().fold(SetKey::default(), |key, member| key.with(self.keys[member.code as usize]))
    }

    pub fn columns(&self, set: &[Member]) -> Columns {
        Columns::new(&self.game, set.iter().map(|member| self.code(member.code)))
    }

    /// Builds a table of the clues to `guesses`, and returns it with a copy of `set` whose members
    /// point to their rows. Clues must fit a byte.
    pub(super) fn clue_rows(&self, set: &[Member], guesses: &Columns) -> (Vec<Member>, ClueRows) {
        let (set, mut table) = blank_rows(set, guesses.len());
        let rows = table.blocks.chunks_mut(row_blocks(guesses.len()));
        for (row, &member) in rows.zip(&set) {
            self.fill_row(member, guesses, row);
        }
        (set, table)
    }

    /// Does the work of [`Self::clue_rows`] for the whole board, on the threads of the current
    /// pool.
    pub(super) fn clue_rows_in_parallel(&self, set: &[Member]) -> (Vec<Member>, ClueRows) {
        let (set, mut table) = blank_rows(set, self.codes.len());
        let rows = table.blocks.par_chunks_mut(row_blocks(self.codes.len()));
        rows.zip(&set).for_each(|(row, &member)| self.fill_row(member, &self.columns, row));
        (set, table)
    }

    fn fill_row(&self, secret: Member, guesses: &Columns, row: &mut [Bytes]) {
        self.scorer.score_guesses(self.code(secret.code), guesses, row);
        // The padding repeats the last guess, so that every lane splits a set as some real guess
        // does.
        let (real, padding) = row.as_flattened_mut().split_at_mut(guesses.len());
        padding.fill(real[guesses.len() - 1]);
    }
}

fn blank_rows(set: &[Member], guess_count: usize) -> (Vec<Member>, ClueRows) {
    let width = row_blocks(guess_count);
    let placed = set.iter().enumerate().map(|(at, &it)| Member { row: (at * width) as u32, ..it });
    (placed.collect(), ClueRows { blocks: Blocks::zeroed(set.len() * width), guess_count })
}

pub fn row_blocks(guess_count: usize) -> usize {
    guess_count.div_ceil(LANES).next_multiple_of(STRIP)
}
