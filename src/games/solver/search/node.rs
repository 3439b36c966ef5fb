//! The positions that a search visits, and their partitions by a guess.

use super::board::{Board, ClueRows, Member, row_blocks};
use super::bounds::{Branching, Cap};
use super::code_id::CodeId;
use super::gauge::Span;
use super::legal::{Legal, NextLegal};
use super::set_key::SetKey;
use super::symmetry::Symmetry;
use crate::games::solver::scoring::ClueId;
use crate::games::solver::scoring::vector::LANES;

/// The largest table of clues. A set that would need more is scored afresh for each guess.
const TABLE_BYTES: usize = 64 << 20;

/// The search guesses only candidates in a set this small, so its legal guesses do not matter.
const ALWAYS_BY_CANDIDATES: usize = 2;

/// A position in the search.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// Ascending, and never empty.
    pub set: &'a [Member],
    pub table: Option<&'a ClueRows>,
    /// `None` if the whole board is.
    pub legal: Option<&'a Legal>,
    pub symmetry: &'a Symmetry,
    pub branching: Branching,
    pub cap: Cap,
}

impl<'a> Node<'a> {
    /// One guess on, with these candidates left. It keeps the legal guesses that it had, which is
    /// right only for lower bounds; [`Board::with_child`] gives a node to search.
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

/// A set sorted by its clues to one guess, without the win.
pub struct Partition<'a> {
    members: Vec<Member>,
    /// Largest first.
    pub cells: Vec<Cell>,
    next_legal: NextLegal<'a>,
}

impl Partition<'_> {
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

    /// Names the node's candidates and legal guesses, on which alone its cost depends.
    pub fn node_key(&self, node: Node) -> SetKey {
        self.key(node.set).with(node.legal.map_or_else(SetKey::default, |legal| legal.key))
    }

    /// The position in one cell of `node`'s partition, for the length of `work`.
    pub fn with_child<T>(
        &self,
        node: Node,
        (partition, cell): (&Partition, &Cell),
        symmetry: &Symmetry,
        work: impl FnOnce(Node) -> T,
    ) -> T {
        let set = partition.members(cell);
        let needs_legal = cell.size > ALWAYS_BY_CANDIDATES;
        let legal = needs_legal.then(|| partition.next_legal.after(cell.clue)).flatten();
        work(Node { legal: legal.as_ref(), ..node.child(set, symmetry) })
    }

    pub(super) fn fits_a_table(&self, size: usize, guess_count: usize) -> bool {
        self.scorer.clue_count() <= 256 && size * row_blocks(guess_count) * LANES <= TABLE_BYTES
    }

    /// Gives `node` a table for the length of `work`, if it has none and one would fit.
    pub fn with_table<T>(&self, node: Node, work: impl FnOnce(Node) -> T) -> T {
        if node.table.is_some() || !self.fits_a_table(node.set.len(), self.codes.len()) {
            return work(node);
        }
        let (set, table) = self.clue_rows(node.set, &self.columns);
        work(Node { set: &set, table: Some(&table), ..node })
    }

    /// [`Self::with_table`] for a root, filled by the threads of the pool that it is called in.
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
