//! Sizing up every guess for one set: the search's inner loop.

use super::Search;
use super::board::{CodeId, Node};
use super::bounds::{Branching, Cost, IMPOSSIBLE};
use super::effort::Stopped;
use super::skim::{self, Skim, Skimmed};
use super::sweep::{self, Sweep};
use crate::solver::scoring::vector::Kernel;

/// How one guess splits a set.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Prospect {
    pub guess: CodeId,
    pub is_candidate: bool,
    /// Counting the win.
    pub cells: usize,
    pub largest: usize,
    /// No strategy that starts with this guess costs less.
    pub bound: Cost,
    /// The sum of the weights of its cells, the win left out.
    pub weight: u64,
}

/// Which guesses are worth hearing of. The listener may tighten this as it goes.
#[derive(Debug, Clone, Copy)]
pub struct Wanted {
    pub bound_below: Cost,
    pub largest_up_to: usize,
}

impl Wanted {
    pub const ALL: Self = Self { bound_below: IMPOSSIBLE, largest_up_to: usize::MAX };
    pub const NONE: Self = Self { bound_below: 0, ..Self::ALL };

    /// Ends the survey, whose own result then means nothing.
    pub const NO_MORE: Self = Self { largest_up_to: 0, ..Self::NONE };

    pub fn is_over(self) -> bool {
        self.largest_up_to == 0
    }

    pub fn takes(self, prospect: &Prospect) -> bool {
        prospect.bound < self.bound_below && prospect.largest <= self.largest_up_to
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Survey {
    /// At most the bound of every guess that splits the set within its cap.
    pub least_bound: Cost,
    pub branching: Branching,
}

impl Search<'_> {
    /// Tells `listener`, in ascending order, of the wanted guesses that split the set and whose
    /// cells are not too large for the cap. It may skip any that has a smaller equivalent.
    pub(super) fn survey(
        &self,
        node: Node,
        weights: &[u64],
        wanted: Wanted,
        listener: impl FnMut(Prospect, &mut Wanted),
    ) -> Result<Survey, Stopped> {
        let board = self.board;
        match node.table.filter(|_| node.legal.is_none() && sweep::suits(board, node.set.len())) {
            Some(table) => {
                self.effort.spend(sweep::steps(board, node.set.len()))?;
                // A skim pays only where numbers of cells rule guesses out.
                let capacity = node.branching.capacity(node.cap.after_a_guess());
                let is_choosy =
                    wanted.bound_below < IMPOSSIBLE && !sweep::is_crowded(node.set.len(), capacity);
                let skimmed = is_choosy.then(|| self.skim(node)).flatten();
                let skimmed = skimmed.as_ref();
                Ok(Sweep { board, node, table, skimmed, weights, wanted, listener }.dispatch())
            }
            None => self.survey_one_by_one(node, weights, wanted, listener),
        }
    }

    /// Like a survey that wants no guess, but quicker and now and then weaker.
    pub(super) fn brief_survey(&self, node: Node) -> Result<Survey, Stopped> {
        let size = node.set.len();
        // Until a cell can outgrow what two guesses find, only the number of cells counts.
        let is_small = size <= 3 * node.branching.cells && node.cap.allows(4);
        match if is_small { self.skim_for_bound(node)? } else { None } {
            Some(survey) => Ok(survey),
            None => self.survey(node, self.estimates, Wanted::NONE, |_, _| ()),
        }
    }

    /// A survey from the numbers of cells alone, where those are quick to count.
    pub(super) fn skim_for_bound(&self, node: Node) -> Result<Option<Survey>, Stopped> {
        let Some(Skimmed { branching, least_slack, .. }) = self.skim(node) else { return Ok(None) };
        let size = node.set.len();
        let rounds = self.board.scorer.clue_count().div_ceil(16);
        self.effort.spend(self.board.row_blocks() * (4 + size) * rounds)?;
        Ok(Some(Survey { least_bound: 2 * size as Cost - 1 + Cost::from(least_slack), branching }))
    }

    fn skim(&self, node: Node) -> Option<Skimmed> {
        let table = node.table.filter(|_| self.board.scorer.clue_count() <= skim::MAX_CLUES)?;
        Some(Skim { board: self.board, set: node.set, table }.dispatch())
    }

    fn survey_one_by_one(
        &self,
        node: Node,
        weights: &[u64],
        mut wanted: Wanted,
        mut listener: impl FnMut(Prospect, &mut Wanted),
    ) -> Result<Survey, Stopped> {
        let (board, size) = (self.board, node.set.len());
        let (secrets, is_first) = (board.columns(node.set), self.sieve(node));
        let capacity = node.branching.capacity(node.cap.after_a_guess());
        let bounds: Vec<Cost> = (0..=size).map(|size| node.branching.least_total(size)).collect();
        let mut survey =
            Survey { least_bound: IMPOSSIBLE, branching: Branching { cells: 0, misses: 0 } };
        let mut tally = board.scorer.tally();
        let guess_count = node.legal.map_or(board.codes.len(), |legal| legal.ids.len());
        let guesses =
            (0..guess_count).map(|at| node.legal.map_or(at as CodeId, |legal| legal.ids[at]));
        self.effort.spend(10 * guess_count)?;
        let mut unpaid = 0;
        for guess in guesses.filter(|&guess| is_first(guess)) {
            if wanted.is_over() {
                break;
            }
            unpaid += board.scorer.steps(size);
            if unpaid > 100_000 {
                self.effort.spend(std::mem::take(&mut unpaid))?;
            }
            let split = tally.split(board.code(guess), &secrets);
            let misses = split.misses.len();
            let prospect = Prospect {
                guess,
                is_candidate: split.wins,
                cells: misses + usize::from(split.wins),
                largest: split.misses.iter().copied().max().unwrap_or(1),
                bound: size as Cost + split.misses.iter().map(|&size| bounds[size]).sum::<Cost>(),
                weight: split.misses.iter().map(|&size| weights[size]).sum(),
            };
            survey.branching = survey.branching.max(Branching { cells: prospect.cells, misses });
            if prospect.cells > 1 && prospect.largest <= capacity {
                survey.least_bound = survey.least_bound.min(prospect.bound);
                if wanted.takes(&prospect) {
                    listener(prospect, &mut wanted);
                }
            }
        }
        self.effort.spend(unpaid)?;
        Ok(survey)
    }

    pub(super) fn sieve<'a>(&'a self, node: Node<'a>) -> impl Fn(CodeId) -> bool + 'a {
        let board = self.board;
        let classes = node.symmetry.classes(node.set.iter().map(|member| board.code(member.code)));
        move |guess| classes.is_first(board.code(guess))
    }

    /// The guesses whose bound is under `budget`, one of each class, the most promising first.
    pub fn prospects(&self, node: Node, budget: Cost) -> Result<(Vec<Prospect>, Survey), Stopped> {
        let mut prospects = Vec::new();
        let wanted = Wanted { bound_below: budget, ..Wanted::ALL };
        let survey = self.survey(node, self.estimates, wanted, |next, _| prospects.push(next))?;
        if prospects.len() > 1 {
            self.effort.spend(60 * prospects.len())?;
            let is_first = self.sieve(node);
            prospects.retain(|prospect| is_first(prospect.guess));
            prospects.sort_unstable_by_key(|prospect| (prospect.weight, prospect.guess));
        }
        if let Some(width) = self.width {
            // Equal weights nearly always mean cells of the same sizes; variety serves better.
            prospects.dedup_by_key(|prospect| prospect.weight);
            prospects.truncate(width);
        }
        Ok((prospects, survey))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{Board, Cap, Effort, Gauge, Rule, Symmetry};
    use super::*;
    use crate::rules::{Dictionary, Game, Preset};
    use crate::solver::scoring::vector::Portable;
    use crate::testing::seeded;

    /// With few clues, with two rounds of them, and with too many to count.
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
        fn a_sweep_on_either_kind_of_vector_agrees_with_a_survey_one_by_one(
            choice in 0..3_usize,
            size in 3..160_usize,
            step in 1..4_usize,
            cap in prop::option::of(2..5_u32),
        ) {
            let game = game(choice);
            let board = &Board::new(&game, game.guesses().collect());
            let set = board.members(game.secrets().step_by(step).take(size));
            let (effort, gauge, symmetry) = (Effort::default(), Gauge::default(), Symmetry::default());
            let weights = &Rule::LeastEstimate.weights(size);
            let (search, wanted) = (Search::new(board, &effort, &gauge, weights), Wanted::ALL);
            board.with_table(board.root(&set, &symmetry, Cap(cap)), |node| {
                let (table, [mut plain, mut fast, mut portable]) = (node.table.unwrap(), [const { Vec::new() }; 3]);
                let listener = |next, _: &mut _| plain.push(next);
                let by_one = search.survey_one_by_one(node, weights, wanted, listener).unwrap();
                let listener = |next, _: &mut _| fast.push(next);
                let swept = Sweep { board, node, table, skimmed: None, weights, wanted, listener }.dispatch();
                let listener = |next, _: &mut _| portable.push(next);
                let sweep = Sweep { board, node, table, skimmed: None, weights, wanted, listener };
                assert_eq!(sweep.run::<Portable>(), swept);
                assert_eq!((&fast, &portable), (&plain, &plain));
                assert_eq!(swept.branching.max(by_one.branching), swept.branching);
                if let Some(skimmed) = search.skim(node) {
                    let again = Skim { board, set: node.set, table }.run::<Portable>();
                    assert_eq!((&again.slacks, again.branching), (&skimmed.slacks, by_one.branching));
                    assert_eq!(skimmed.branching, by_one.branching);
                }
                if cap.is_none() {
                    assert_eq!(swept, by_one);
                }
            });
        }
    }
}
