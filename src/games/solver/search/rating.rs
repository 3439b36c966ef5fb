//! Rates every guess for one set, by the sizes of its cells. This is the search's inner loop.
//!
//! A guess costs at least the size of the set plus the size bounds of its cells, and the set costs
//! at least the least of that over all guesses. A guess that leaves the set whole is never needed,
//! and one with a cell too large for the cap cannot succeed, so both are left out.
//!
//! This file chooses the quickest way to rate a set: `cell_counts.rs`, `cell_sizes.rs`,
//! `sorted_clues.rs`, or one guess at a time. Tests check that they agree.

use super::Search;
use super::board::{Board, ClueRows, row_blocks};
use super::bounds::{Branching, Cost, IMPOSSIBLE};
use super::cell_counts::{self, CellCounts, CountCells};
use super::cell_sizes::{self, CountCellSizes};
use super::code_id::CodeId;
use super::effort::Stopped;
use super::node::Node;
use super::rated::{RatedGuess, Rating, Wanted};
use super::sorted_clues::{self, SortClues};
use crate::games::solver::scoring::COUNTABLE_CLUES;
use crate::games::solver::scoring::vector::Kernel;

/// Returns the steps of work that one rating in vector lanes takes.
fn steps(board: &Board, size: usize, guess_count: usize) -> usize {
    row_blocks(guess_count) * (20 + size * size.min(board.scorer.clue_count()) / 3)
}

impl Search<'_> {
    /// Whether a set can be rated with a guess in each lane of a vector, given a table.
    pub(super) fn fits_lanes(&self, size: usize) -> bool {
        size <= match self.board.scorer.clue_count() {
            ..=COUNTABLE_CLUES => cell_sizes::MAX_SIZE,
            _ => sorted_clues::MAX_SIZE,
        }
    }

    /// Calls `listener`, in ascending order, with each wanted guess that splits the set and has no
    /// cell too large for the cap. It may skip a guess that is symmetric to a smaller one.
    pub(super) fn rate_guesses(
        &self,
        node: Node,
        weights: &[u64],
        wanted: Wanted,
        mut listener: impl FnMut(RatedGuess, &mut Wanted),
    ) -> Result<Rating, Stopped> {
        let (board, size) = (self.board, node.set.len());
        match (node.legal, node.table) {
            _ if !self.fits_lanes(size) => self.rate_one_by_one(node, weights, wanted, listener),
            // The legal guesses are few and scattered over the board, so they get a table of their own.
            (Some(legal), _) if board.fits_a_table(size, legal.ids.len()) => {
                self.effort.spend(2 * steps(board, size, legal.ids.len()))?;
                let (set, table) = &board.clue_rows(node.set, legal.columns(board));
                let listener = |rated: RatedGuess, wanted: &mut Wanted| {
                    listener(
                        RatedGuess { guess: legal.ids[rated.guess as usize], ..rated },
                        wanted,
                    );
                };
                Ok(self.rate_in_lanes(
                    Node { set, table: None, ..node },
                    table,
                    weights,
                    wanted,
                    listener,
                ))
            }
            (None, Some(table)) => {
                self.effort.spend(steps(board, size, board.codes.len()))?;
                Ok(self.rate_in_lanes(node, table, weights, wanted, listener))
            }
            _ => self.rate_one_by_one(node, weights, wanted, listener),
        }
    }

    /// Rates the guesses of `table`. The listener gets each guess as its column in that table.
    fn rate_in_lanes(
        &self,
        node: Node,
        table: &ClueRows,
        weights: &[u64],
        wanted: Wanted,
        listener: impl FnMut(RatedGuess, &mut Wanted),
    ) -> Rating {
        let (board, size, clue_count) =
            (self.board, node.set.len(), self.board.scorer.clue_count());
        // Counting the cells first is worthwhile only if the counts are likely to rule out guesses.
        let capacity = node.branching.capacity(node.cap.after_a_guess());
        let bounds_rule_out =
            wanted.bound_below < IMPOSSIBLE && !cell_sizes::is_crowded(size, capacity);
        let cell_counts = if bounds_rule_out { self.count_cells(node) } else { None };
        if cell_counts.is_some() || (clue_count <= COUNTABLE_CLUES && size > clue_count) {
            let cell_counts = cell_counts.as_ref();
            CountCellSizes { board, node, table, cell_counts, weights, wanted, listener }.dispatch()
        } else {
            let win = board.scorer.win() as u8;
            SortClues { node, table, win, weights, wanted, listener }.dispatch()
        }
    }

    /// Rates the set without listing any guess. This is quicker than a full rating, and its bound
    /// is sometimes weaker.
    pub(super) fn quick_rating(&self, node: Node) -> Result<Rating, Stopped> {
        let size = node.set.len();
        // In a small set, a good guess rarely has a cell that needs more than two guesses, so the
        // number of cells gives nearly the whole bound.
        let is_small = size <= 3 * node.branching.cells && node.cap.allows(4);
        if is_small && let Some(rating) = self.rating_from_cell_counts(node)? {
            return Ok(rating);
        }
        self.rate_guesses(node, self.estimates, Wanted::NONE, |_, _| ())
    }

    /// Rates the set by the numbers of cells alone, or returns `None` where those are not quick to
    /// count.
    pub(super) fn rating_from_cell_counts(&self, node: Node) -> Result<Option<Rating>, Stopped> {
        let Some(CellCounts { branching, least_slack, .. }) = self.count_cells(node) else {
            return Ok(None);
        };
        let size = node.set.len();
        let rounds = self.board.scorer.clue_count().div_ceil(16);
        self.effort.spend(row_blocks(self.board.codes.len()) * (4 + size) * rounds)?;
        Ok(Some(Rating { least_bound: 2 * size as Cost - 1 + Cost::from(least_slack), branching }))
    }

    fn count_cells(&self, node: Node) -> Option<CellCounts> {
        if self.board.scorer.clue_count() > cell_counts::MAX_CLUES {
            return None;
        }
        Some(CountCells { board: self.board, set: node.set, table: node.table? }.dispatch())
    }

    fn rate_one_by_one(
        &self,
        node: Node,
        weights: &[u64],
        mut wanted: Wanted,
        mut listener: impl FnMut(RatedGuess, &mut Wanted),
    ) -> Result<Rating, Stopped> {
        let (board, size) = (self.board, node.set.len());
        let (secrets, is_representative) = (board.columns(node.set), self.representatives(node));
        let capacity = node.branching.capacity(node.cap.after_a_guess());
        let bounds: Vec<Cost> = (0..=size).map(|size| node.branching.least_total(size)).collect();
        let mut rating =
            Rating { least_bound: IMPOSSIBLE, branching: Branching { cells: 0, misses: 0 } };
        let mut counter = board.scorer.size_counter();
        let guess_count = node.legal.map_or(board.codes.len(), |legal| legal.ids.len());
        let guesses =
            (0..guess_count).map(|at| node.legal.map_or(at as CodeId, |legal| legal.ids[at]));
        self.effort.spend(10 * guess_count)?;
        let mut unpaid = 0;
        for guess in guesses.filter(|&guess| is_representative(guess)) {
            if wanted.is_over() {
                break;
            }
            unpaid += board.scorer.steps(size);
            if unpaid > 100_000 {
                self.effort.spend(std::mem::take(&mut unpaid))?;
            }
            let split = counter.split(board.code(guess), &secrets);
            let misses = split.misses.len();
            let rated = RatedGuess {
                guess,
                is_candidate: split.wins,
                cells: misses + usize::from(split.wins),
                largest: split.misses.iter().copied().max().unwrap_or(1),
                bound: size as Cost + split.misses.iter().map(|&size| bounds[size]).sum::<Cost>(),
                weight: split.misses.iter().map(|&size| weights[size]).sum(),
            };
            rating.branching = rating.branching.max(Branching { cells: rated.cells, misses });
            if rated.cells > 1 && rated.largest <= capacity {
                rating.least_bound = rating.least_bound.min(rated.bound);
                if wanted.takes(&rated) {
                    listener(rated, &mut wanted);
                }
            }
        }
        self.effort.spend(unpaid)?;
        Ok(rating)
    }

    /// Returns a predicate that accepts the guesses that must be tried in `node`. Each guess that
    /// it rejects is symmetric to a smaller one.
    pub(super) fn representatives<'a>(&'a self, node: Node<'a>) -> impl Fn(CodeId) -> bool + 'a {
        let board = self.board;
        let classes = node.symmetry.classes(node.set.iter().map(|member| board.code(member.code)));
        move |guess| classes.is_representative(board.code(guess))
    }

    /// Returns the guesses whose bound is under `budget`, the most promising first, and the set's
    /// rating. An exact search leaves out symmetric guesses, and a narrow one keeps only as many as
    /// its width.
    pub fn best_rated(
        &self,
        node: Node,
        budget: Cost,
    ) -> Result<(Vec<RatedGuess>, Rating), Stopped> {
        let (mut rated_guesses, mut count) = (Vec::new(), 0);
        let wanted = Wanted { bound_below: budget, ..Wanted::ALL };
        let rating = self.rate_guesses(node, self.estimates, wanted, |next, _| {
            count += 1;
            match self.width {
                Some(width) => keep_lightest(&mut rated_guesses, next, width),
                None => rated_guesses.push(next),
            }
        })?;
        if count > 1 {
            self.effort.spend(60 * count)?;
        }
        if count > 1 && self.width.is_none() {
            let is_representative = self.representatives(node);
            rated_guesses.retain(|rated| is_representative(rated.guess));
            rated_guesses.sort_unstable_by_key(|rated| (rated.weight, rated.guess));
        }
        Ok((rated_guesses, rating))
    }
}

/// Adds `next` to `kept`, which holds one guess for each of the `count` lowest weights, in order of
/// weight. Of guesses with equal weights only the first is kept: they nearly always have cells of
/// the same sizes, and a narrow search does better with varied guesses.
fn keep_lightest(kept: &mut Vec<RatedGuess>, next: RatedGuess, count: usize) {
    if kept.get(count - 1).is_none_or(|last| next.weight < last.weight)
        && let Err(at) = kept.binary_search_by_key(&next.weight, |it| it.weight)
    {
        kept.insert(at, next);
        kept.truncate(count);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{Cap, Effort, Legal, ProgressMeter, Rule, SetKey, Symmetry};
    use super::*;
    use crate::games::rules::{Dictionary, Game, GuessRule, Preset};
    use crate::games::solver::scoring::vector::Portable;
    use crate::support::testing::seeded;

    /// Returns a game with few clues, one whose clues take two rounds to count, or one with too
    /// many to count.
    fn game(choice: usize) -> Game {
        match choice {
            0 => Game::of_digits(Preset::Numbers, 4, 7),
            1 => Game::of_digits(Preset::Mastermind, 6, 3),
            _ => {
                let words = Dictionary::built_in().answers().words().iter().step_by(6).collect();
                Game::of_words(Preset::Wordle, 5, &Dictionary::new(words))
            }
        }
        .unwrap()
    }

    proptest! {
        #![proptest_config(seeded(120))]

        /// The sets here are larger than the exhaustive search can check.
        #[test]
        fn counting_on_either_kind_of_vector_agrees_with_rating_one_by_one(
            choice in 0..3_usize,
            size in 3..160_usize,
            step in 1..4_usize,
            cap in prop::option::of(2..5_u32),
        ) {
            let game = game(choice);
            let board = &Board::new(&game, game.guesses().collect());
            let set = board.members(game.secrets().step_by(step).take(size));
            let (effort, meter, symmetry) = (Effort::default(), ProgressMeter::default(), Symmetry::default());
            let weights = &Rule::LeastEstimate.weights(size);
            let (search, wanted) = (Search::new(board, &effort, &meter, weights), Wanted::ALL);
            board.with_table(board.root(&set, &symmetry, Cap(cap)), |node| {
                let (table, [mut plain, mut fast, mut portable]) = (node.table.unwrap(), [const { Vec::new() }; 3]);
                let listener = |next, _: &mut _| plain.push(next);
                let by_one = search.rate_one_by_one(node, weights, wanted, listener).unwrap();
                let win = board.scorer.win() as u8;
                let listener = |next, _: &mut _| fast.push(next);
                let mut ratings = vec![SortClues { node, table, win, weights, wanted, listener }.dispatch()];
                let listener = |next, _: &mut _| portable.push(next);
                assert_eq!(SortClues { node, table, win, weights, wanted, listener }.run::<Portable>(), ratings[0]);
                assert_eq!((&std::mem::take(&mut fast), &std::mem::take(&mut portable)), (&plain, &plain));
                if board.scorer.clue_count() <= COUNTABLE_CLUES {
                    let listener = |next, _: &mut _| fast.push(next);
                    ratings.push(CountCellSizes { board, node, table, cell_counts: None, weights, wanted, listener }.dispatch());
                    let listener = |next, _: &mut _| portable.push(next);
                    let counting = CountCellSizes { board, node, table, cell_counts: None, weights, wanted, listener };
                    assert_eq!(counting.run::<Portable>(), ratings[1]);
                    assert_eq!((&fast, &portable), (&plain, &plain));
                }
                if let Some(cell_counts) = search.count_cells(node) {
                    let again = CountCells { board, set: node.set, table }.run::<Portable>();
                    assert_eq!((&again.slacks, again.branching), (&cell_counts.slacks, by_one.branching));
                    assert_eq!(cell_counts.branching, by_one.branching);
                }
                for counted in ratings {
                    assert_eq!(counted.branching.max(by_one.branching), counted.branching);
                    if cap.is_none() {
                        assert_eq!(counted, by_one);
                    }
                }
            });
        }

        #[test]
        fn sorting_the_clues_of_a_large_set_agrees_with_rating_one_by_one(size in 160..600_usize) {
            let game = game(2);
            let board = &Board::new(&game, game.guesses().collect());
            let set = board.members(game.secrets().take(size));
            let (effort, meter, symmetry) = (Effort::default(), ProgressMeter::default(), Symmetry::default());
            let weights = &Rule::LeastEstimate.weights(size);
            let (search, wanted) = (Search::new(board, &effort, &meter, weights), Wanted::ALL);
            board.with_table(board.root(&set, &symmetry, Cap::NONE), |node| {
                let [mut plain, mut fast] = [const { Vec::new() }; 2];
                let by_one = search.rate_one_by_one(node, weights, wanted, |next, _| plain.push(next));
                assert_eq!(search.rate_guesses(node, weights, wanted, |next, _| fast.push(next)), by_one);
                assert_eq!(fast, plain);
            });
        }

        #[test]
        fn counting_the_legal_guesses_agrees_with_rating_one_by_one(
            choice in 0..3_usize,
            size in 3..160_usize,
            step in 1..4_usize,
            cap in prop::option::of(2..5_u32),
        ) {
            let game = game(choice).with_guess_rule(GuessRule::Consistent).unwrap();
            let board = &Board::new(&game, game.guesses().collect());
            let legal = &Legal::new((0..board.codes.len() as CodeId).step_by(step).collect(), SetKey::default());
            let set = board.members(legal.ids.iter().step_by(2).take(size).map(|&id| board.code(id)));
            let (effort, meter, symmetry) = (Effort::default(), ProgressMeter::default(), Symmetry::default());
            let weights = &Rule::LeastEstimate.weights(size);
            let (search, wanted) = (Search::new(board, &effort, &meter, weights), Wanted::ALL);
            let node = Node { legal: Some(legal), ..board.root(&set, &symmetry, Cap(cap)) };
            let [mut plain, mut fast] = [const { Vec::new() }; 2];
            let by_one = search.rate_one_by_one(node, weights, wanted, |next, _| plain.push(next)).unwrap();
            let counted = search.rate_guesses(node, weights, wanted, |next, _| fast.push(next)).unwrap();
            prop_assert_eq!(fast, plain);
            prop_assert_eq!(counted.branching.max(by_one.branching), counted.branching);
            if cap.is_none() {
                prop_assert_eq!(counted, by_one);
            }
        }
    }
}
