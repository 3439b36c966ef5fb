//! The codes of one search, and the sets of them that it visits.

use super::bounds::{Branching, Cap};
use super::gauge::Span;
use super::memo::Key;
use super::skim::STRIP;
use super::symmetry::Symmetry;
use crate::chance::Chance;
use crate::rules::{Code, Game};
use crate::solver::scoring::vector::{Bytes, LANES};
use crate::solver::scoring::{ClueId, Columns, Scorer};

/// The largest table of clues. A set that would need more is scored afresh for each guess.
const TABLE_BYTES: usize = 32 << 20;

/// A code's place in [`Board::codes`].
pub type CodeId = u32;

pub struct Board {
    pub game: Game,
    pub scorer: Scorer,
    /// What may be guessed, ascending.
    pub codes: Vec<Code>,
    columns: Columns,
    keys: Vec<Key>,
}

/// A candidate.
#[derive(Debug, Clone, Copy, Default)]
pub struct Member {
    pub code: CodeId,
    /// The block of its node's table at which its row starts.
    pub row: u32,
}

/// For each candidate, a row of its clues to every guess.
pub struct Table {
    pub blocks: Vec<Bytes>,
}

impl Table {
    #[inline]
    pub fn clue(&self, secret: Member, guess: CodeId) -> u8 {
        self.blocks.as_flattened()[secret.row as usize * LANES + guess as usize]
    }
}

/// A position in the search.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// Ascending, and never empty.
    pub set: &'a [Member],
    pub table: Option<&'a Table>,
    pub symmetry: &'a Symmetry,
    pub branching: Branching,
    pub cap: Cap,
}

impl<'a> Node<'a> {
    /// One guess on, with these candidates left.
    pub fn child(self, set: &'a [Member], symmetry: &'a Symmetry) -> Self {
        Self { set, symmetry, cap: self.cap.after_a_guess(), ..self }
    }
}

/// The candidates that give one clue.
#[derive(Debug, Clone, Copy)]
pub struct Cell {
    start: u32,
    pub size: usize,
    pub key: Key,
}

/// A set sorted by its clues to one guess, without the win.
pub struct Partition {
    members: Vec<Member>,
    /// Largest first.
    pub cells: Vec<Cell>,
}

impl Partition {
    pub fn members(&self, cell: &Cell) -> &[Member] {
        &self.members[cell.start as usize..][..cell.size]
    }

    /// The part of `span` that a cell stands for; the work on it grows faster than its size.
    pub fn share(&self, cell: &Cell, span: Span) -> Span {
        if span.is_empty() {
            return span;
        }
        let work = |cell: &Cell| cell.size * cell.size.isqrt();
        let before =
            self.cells.iter().take_while(|other| other.start != cell.start).map(work).sum();
        span.part(before..before + work(cell), self.cells.iter().map(work).sum())
    }
}

impl Board {
    /// `codes` must be ascending, and include every candidate.
    pub fn new(game: &Game, codes: Vec<Code>) -> Self {
        let mut chance = Chance::from_seed(0);
        Self {
            game: game.clone(),
            scorer: Scorer::new(game),
            columns: Columns::new(game, codes.iter().copied()),
            keys: codes.iter().map(|_| Key::draw(&mut chance)).collect(),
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

    pub fn root<'a>(&self, set: &'a [Member], symmetry: &'a Symmetry, cap: Cap) -> Node<'a> {
        let cells = self.scorer.clue_count();
        Node { set, table: None, symmetry, branching: Branching { cells, misses: cells - 1 }, cap }
    }

    pub fn key(&self, set: &[Member]) -> Key {
        set.iter().fold(Key::default(), |key, member| key.with(self.keys[member.code as usize]))
    }

    pub fn columns(&self, set: &[Member]) -> Columns {
        Columns::new(&self.game, set.iter().map(|member| self.code(member.code)))
    }

    pub fn row_blocks(&self) -> usize {
        self.codes.len().div_ceil(LANES).next_multiple_of(STRIP)
    }

    /// Gives `node` a table for the length of `work`, if it has none and one would fit.
    pub fn with_table<T>(&self, node: Node, work: impl FnOnce(Node) -> T) -> T {
        let width = self.row_blocks();
        let fits = self.scorer.clue_count() <= 256 && node.set.len() * width * LANES <= TABLE_BYTES;
        if node.table.is_some() || !fits {
            return work(node);
        }
        let mut blocks = vec![[0; LANES]; node.set.len() * width];
        let mut set = node.set.to_vec();
        for (index, (member, row)) in set.iter_mut().zip(blocks.chunks_mut(width)).enumerate() {
            member.row = (index * width) as u32;
            self.scorer.score_guesses(self.code(member.code), &self.columns, row);
            // The padding repeats the last guess, so that no lane splits a set as no guess does.
            let (real, padding) = row.as_flattened_mut().split_at_mut(self.codes.len());
            padding.fill(real[real.len() - 1]);
        }
        work(Node { set: &set, table: Some(&Table { blocks }), ..node })
    }

    pub fn partition(&self, node: Node, guess: CodeId) -> Partition {
        let mut clues = Vec::new();
        match node.table {
            Some(table) => {
                clues
                    .extend(node.set.iter().map(|&member| ClueId::from(table.clue(member, guess))));
            }
            None => {
                self.scorer.score_secrets(self.code(guess), &self.columns(node.set), &mut clues)
            }
        }
        // First the size of each clue's cell, then where its next member goes.
        let mut slots = vec![0_u32; self.scorer.clue_count()];
        let mut seen = Vec::with_capacity(node.branching.cells.min(clues.len()));
        for &clue in &clues {
            if slots[usize::from(clue)] == 0 {
                seen.push(clue);
            }
            slots[usize::from(clue)] += 1;
        }
        let (mut cells, mut start) = (Vec::with_capacity(seen.len()), 0);
        for clue in seen {
            let size = std::mem::replace(&mut slots[usize::from(clue)], start);
            if clue != self.scorer.win() {
                cells.push(Cell { start, size: size as usize, key: Key::default() });
            }
            start += size;
        }
        let mut members = vec![Member::default(); clues.len()];
        for (&member, &clue) in node.set.iter().zip(&clues) {
            members[slots[usize::from(clue)] as usize] = member;
            slots[usize::from(clue)] += 1;
        }
        for cell in &mut cells {
            cell.key = self.key(&members[cell.start as usize..][..cell.size]);
        }
        cells.sort_by_key(|cell| std::cmp::Reverse(cell.size));
        Partition { members, cells }
    }
}
