//! The positions that a search visits, and their partitions by a guess.

use super::board::{Board, ClueRows, CodeId, Member, row_blocks};
use super::bounds::{Branching, Cap};
use super::gauge::Span;
use super::legal::{Legal, LegalGroups};
use super::set_key::SetKey;
use super::symmetry::Symmetry;
use crate::rules::Code;
use crate::solver::scoring::ClueId;
use crate::solver::scoring::vector::LANES;

/// The largest table of clues. A set that would need more is scored afresh for each guess.
const TABLE_BYTES: usize = 32 << 20;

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
    pub size: usize,
    pub key: SetKey,
}

/// A set sorted by its clues to one guess, without the win.
pub struct Partition {
    members: Vec<Member>,
    /// Largest first.
    pub cells: Vec<Cell>,
    guess: Code,
    /// Under a guess rule.
    legal_groups: Option<LegalGroups>,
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
        let groups = partition.legal_groups.as_ref().filter(|_| cell.size > ALWAYS_BY_CANDIDATES);
        let legal = groups
            .map(|it| it.meeting(self.demand(partition.guess, set[0].code), self, node.legal));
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
                cells.push(Cell { start, size: size as usize, key: SetKey::default() });
            }
            start += size;
        }
        let mut members = vec![Member::default(); clues.len()];
        for (&member, &clue) in node.set.iter().zip(&clues) {
            members[slots[usize::from(clue)] as usize] = member;
            slots[usize::from(clue)] += 1;
        }
        cells.sort_by_key(|cell| std::cmp::Reverse(cell.size));
        let guess = self.code(guess);
        let needs_groups = !self.game.guess_rule().is_any()
            && cells.first().is_some_and(|largest| largest.size > ALWAYS_BY_CANDIDATES);
        let legal_groups = needs_groups.then(|| LegalGroups::new(self, node.legal, guess));
        for cell in &mut cells {
            let set = &members[cell.start as usize..][..cell.size];
            cell.key = self.key(set);
            if let Some(groups) = legal_groups.as_ref().filter(|_| cell.size > ALWAYS_BY_CANDIDATES)
            {
                cell.key = cell.key.with(groups.key(self.demand(guess, set[0].code)));
            }
        }
        Partition { members, cells, guess, legal_groups }
    }
}
