//! The positions that a search visits, and their partitions by a guess.
//!
//! A node borrows its candidates, its table of clues and its legal guesses from the calls above it,
//! so it is cheap to copy. It also inherits their branching, which holds for every subset. A
//! partition groups the candidates into cells by a counting sort on their clues, which keeps each
//! cell ascending.

use super::board::{Board, ClueRows, Member, row_blocks};
use super::bounds::{Branching, Cap};
use super::code_id::CodeId;
use super::legal::{Legal, NextLegal};
use super::progress_meter::Span;
use super::set_key::SetKey;
use super::symmetry::Symmetry;
use crate::games::solver::scoring::ClueId;
use crate::games::solver::scoring::vector::LANES;

/// The size of the largest table of clues. A set that would need a larger one is scored again for each guess.
const TABLE_BYTES: usize = 64 << 20;

/// The search guesses only candidates in a set this small, so its legal guesses do not matter.
const ALWAYS_BY_CANDIDATES: usize = 2;

/// A position in the search.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// The candidates, in ascending order. There is always at least one.
    pub set: &'a [Member],
    pub table: Option<&'a ClueRows>,
    /// The legal guesses, or `None` if the whole board is legal.
    pub legal: Option<&'a Legal>,
    pub symmetry: &'a Symmetry,
    pub branching: Branching,
    pub cap: Cap,
}

impl<'a> Node<'a> {
    /// Returns the node one guess later, whose candidates are `set`. It keeps this node's legal guesses, so it is valid
    /// only for lower bounds. [`Board::with_child`] gives a node that can be searched.
    pub fn child(self, set: &'a [Member], symmetry: &'a Symmetry) -> Self {
        Self { set, symmetry, cap: self.cap.after_a_guess(), ..self }
    }
}

/// The candidates that give one clue.
#[derive(Debug, Clone, Copy)]
pub struct Cell {
    start: u32,
    clue: ClueId,
    pub size: usize,
    pub key: SetKey,
}

/// The cells into which one guess splits a set, without the win.
pub struct Partition<'a> {
    members: Vec<Member>,
    /// The cells, with the largest first.
    pub cells: Vec<Cell>,
    next_legal: NextLegal<'a>,
}

impl Partition<'_> {
    pub fn members(&self, cell: &Cell) -> &[Member] {
        &self.members[cell.start as usize..][..cell.size]
    }

    /// Returns a cell's part of the progress bar's `span`. Large cells get more than their share by
    /// size, since the work on a cell grows faster than its size.
    pub fn span_of(&self, cell: &Cell, span: Span) -> Span {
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
    pub fn root<'a>(&self, set: &'a [Member], symmetry: &'a Symmetry, cap: Cap) -> Node<'a> {
        let cells = self.scorer.clue_count();
        Node {
            set,
            table: None,
            legal: None,
            symmetry,
            branching: Branching { cells, misses: cells - 1 },
            cap,
        }
    }

    /// Returns the key of the node's candidates and legal guesses. The node's cost depends only on these and its cap.
    pub fn node_key(&self, node: Node) -> SetKey {
        self.key(node.set).with(node.legal.map_or_else(SetKey::default, |legal| legal.key))
    }

    /// Calls `work` with the position in one cell of `node`'s partition.
    pub fn with_child<T>(
        &self,
        node: Node,
        (partition, cell): (&Partition, &Cell),
        symmetry: &Symmetry,
        work: impl FnOnce(Node) -> T,
    ) -> T {
        let set = partition.members(cell);
        let needs_legal = cell.size > ALWAYS_BY_CANDIDATES;
        let legal = if needs_legal { partition.next_legal.after(cell.clue) } else { None };
        work(Node { legal: legal.as_ref(), ..node.child(set, symmetry) })
    }

    pub(super) fn fits_a_table(&self, size: usize, guess_count: usize) -> bool {
        self.scorer.clue_count() <= 256 && size * row_blocks(guess_count) * LANES <= TABLE_BYTES
    }

    /// Calls `work` with `node`, after giving it a table of clues if it has none and one would fit.
    pub fn with_table<T>(&self, node: Node, work: impl FnOnce(Node) -> T) -> T {
        if node.table.is_some() || !self.fits_a_table(node.set.len(), self.codes.len()) {
            return work(node);
        }
        let (set, table) = self.clue_rows(node.set, &self.columns);
        work(Node { set: &set, table: Some(&table), ..node })
    }

    /// Works like [`Self::with_table`] for the root node, but fills the table on the threads of the current pool.
    pub fn with_root_table<T>(&self, root: Node, work: impl FnOnce(Node) -> T) -> T {
        if !self.fits_a_table(root.set.len(), self.codes.len()) {
            return work(root);
        }
        let (set, table) = self.clue_rows_in_parallel(root.set);
        work(Node { set: &set, table: Some(&table), ..root })
    }

    pub fn partition<'a>(&'a self, node: Node<'a>, guess: CodeId) -> Partition<'a> {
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
        // Each slot first holds the size of a clue's cell, and then the index at which its next
        // member goes.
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
                cells.push(Cell { start, clue, size: size as usize, key: SetKey::default() });
            }
            start += size;
        }
        let mut members = vec![Member::default(); clues.len()];
        for (&member, &clue) in node.set.iter().zip(&clues) {
            members[slots[usize::from(clue)] as usize] = member;
            slots[usize::from(clue)] += 1;
        }
        cells.sort_by_key(|cell| std::cmp::Reverse(cell.size));
        let next_legal = match cells.first() {
            Some(largest) if largest.size > ALWAYS_BY_CANDIDATES => {
                NextLegal::new(self, node.legal, self.code(guess))
            }
            _ => NextLegal::All,
        };
        for cell in &mut cells {
            cell.key = self.key(&members[cell.start as usize..][..cell.size]);
            if cell.size > ALWAYS_BY_CANDIDATES {
                cell.key = cell.key.with(next_legal.key(cell.clue));
            }
        }
        Partition { members, cells, next_legal }
    }
}
