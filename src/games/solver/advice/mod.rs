//! Finds the best guesses in a position, within a fixed amount of work.
//!
//! A small position is searched to the end. In a larger one each promising guess is played out by a
//! one-step rule. Beyond that, the sizes of a guess's cells give the estimate.

mod for_player;
mod openings;

use std::sync::Arc;

use super::position::Position;
use super::search::{CodeId, Cost, Effort, IMPOSSIBLE, Node, Search, Span, Stopped, Symmetry};
use super::weighted::WeightedSearch;
use super::weights::Pace;
use super::{Candidates, Move, NoSecretFits, PlayError, Tree, book, lookahead};
use crate::games::rules::Code;
use crate::support::interrupt::{Interrupt, Interrupted};
pub use for_player::Aim;

/// The most candidates for an exact search. A larger set cannot be searched to the end within the work allowed.
const MAX_SEARCHED: usize = 400;
/// In a game with at most this many codes, such as Mastermind, a set of any size is searched.
const SMALL_GAME: u64 = 1_500;
const SEARCH_WORK: u64 = 150_000_000;
const PLAYOUT_WORK: u64 = 250_000_000;
const PLAYOUTS: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Proven,
    Estimate,
}

/// How many guesses are still needed with the best play, the next one included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Outlook {
    /// The sum, over the candidates, of the guesses that each takes times its weight. Guesses with equal totals tie.
    pub total: u64,
    /// The weight of all candidates. Each weighs 1, unless some are likelier than others.
    pub weight: u64,
    /// The weight of the candidates that are not found within the allowed guesses.
    pub lost: u64,
    pub certainty: Certainty,
}

impl Outlook {
    pub fn mean(self) -> f64 {
        self.total as f64 / self.weight as f64
    }

    pub fn chance_to_win(self) -> f64 {
        1.0 - self.lost as f64 / self.weight as f64
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Suggestion {
    pub guess: Code,
    /// Whether the guess is a candidate, and so could win at once.
    pub is_candidate: bool,
    pub outlook: Outlook,
}

/// The method by which a position's guesses were measured. It is kept so that another guess can be
/// measured in the same way.
#[derive(Debug, Clone)]
enum Evaluation {
    /// An exact search.
    Search,
    /// A search that tries only a few guesses in each position.
    Narrow,
    /// Playouts that take account of how likely each secret is, and of the limit on guesses. Advice from a stored
    /// opening holds `None`, and builds a search only when it must judge another guess.
    Weighted(Option<Arc<WeightedSearch>>),
    /// Playouts by a one-step rule.
    Playout,
    /// An estimate from the sizes of each guess's cells.
    Sizes(Pace),
}

#[derive(Debug, Clone)]
pub struct Advice {
    candidates: Candidates,
    moves: Vec<Move>,
    symmetry: Symmetry,
    aim: Aim,
    evaluation: Evaluation,
    best: Vec<Suggestion>,
}

type GuessTotals = Vec<(Cost, CodeId)>;

impl Advice {
    /// Looks for the best `count` guesses. `candidates` must be all those that `moves` leave.
    pub fn new(
        candidates: &Candidates,
        moves: &[Move],
        count: usize,
        interrupt: &Interrupt,
    ) -> Result<Self, PlayError> {
        let (mut advice, count) =
            (Self::without_guesses(candidates, moves, Aim::default())?, count.max(1));
        advice.rate_guesses(count, interrupt)?;
        advice.consult_book();
        advice.best.sort_by_key(|next| {
            (
                next.outlook.total,
                next.outlook.certainty != Certainty::Proven,
                !next.is_candidate,
                next.guess,
            )
        });
        advice.best.dedup();
        advice.best.truncate(count);
        Ok(advice)
    }

    fn without_guesses(
        candidates: &Candidates,
        moves: &[Move],
        aim: Aim,
    ) -> Result<Self, NoSecretFits> {
        if candidates.is_empty() {
            return Err(NoSecretFits);
        }
        let symmetry = Symmetry::after_all(candidates.game(), moves);
        let (candidates, moves) = (candidates.clone(), moves.to_vec());
        Ok(Self {
            candidates,
            moves,
            symmetry,
            aim,
            evaluation: Evaluation::Search,
            best: Vec::new(),
        })
    }

    fn rate_guesses(&mut self, count: usize, interrupt: &Interrupt) -> Result<(), Interrupted> {
        let candidates = &self.candidates;
        if candidates.len() <= 2 {
            let total = 2 * candidates.len() as u64 - 1;
            let suggest = |guess| self.suggestion(guess, total, Certainty::Proven);
            self.best = candidates.iter().map(suggest).collect();
        } else if let Some(position) = Position::new(candidates, &self.moves, &self.symmetry, None)
        {
            self.search(&position, count, interrupt);
        }
        interrupt.check()?;
        if self.best.is_empty() {
            self.estimate();
        }
        Ok(())
    }

    /// Returns the suggestions, best first. There is always one. If the first is proven, no guess
    /// is better.
    pub fn best(&self) -> &[Suggestion] {
        &self.best
    }

    /// Returns the outlook of the position, which is that of its best guess.
    pub fn outlook(&self) -> Outlook {
        self.best[0].outlook
    }

    /// Measures any legal guess in the same way as those of [`Self::best`]. It can beat the best
    /// only if that is an estimate.
    pub fn judge(&self, guess: Code, interrupt: &Interrupt) -> Result<Outlook, Interrupted> {
        let classes = self.symmetry.classes(self.candidates.iter());
        let first = classes.representative(guess);
        if let Some(known) =
            self.best.iter().find(|known| classes.representative(known.guess) == first)
        {
            return Ok(known.outlook);
        }
        if let Some(outlook) = self.judge_for_player(first, interrupt)? {
            return Ok(outlook);
        }
        let (total, certainty) = match self.evaluation {
            Evaluation::Sizes(pace) => self.by_sizes(first, pace),
            _ => (self.measure(first, interrupt))
                .unwrap_or_else(|| self.by_sizes(first, Pace::USUAL)),
        };
        interrupt.check()?;
        let best = self.outlook();
        let floor = if best.certainty == Certainty::Proven { best.total } else { 0 };
        Ok(Outlook { total: total.max(floor), certainty, ..best })
    }

    fn suggestion(&self, guess: Code, total: u64, certainty: Certainty) -> Suggestion {
        let outlook = Outlook { total, weight: self.candidates.len() as u64, lost: 0, certainty };
        Suggestion { guess, is_candidate: self.candidates.contains(guess), outlook }
    }

    fn search(&mut self, position: &Position, count: usize, interrupt: &Interrupt) {
        let mut totals = GuessTotals::new();
        position.board.with_table(position.root(), |root| {
            if root.set.len() <= MAX_SEARCHED || self.candidates.game().guess_count() <= SMALL_GAME
            {
                let effort = Effort::of_work(SEARCH_WORK, interrupt);
                // If the work runs out, the totals that were found by then are still valid.
                let order =
                    |guess| self.aim.rarity(&position.board.game, position.board.code(guess));
                let _ = search_for_best(
                    &position.search(&effort),
                    self.capped(root),
                    count,
                    order,
                    &mut totals,
                );
            }
            if totals.is_empty() {
                self.evaluation = Evaluation::Playout;
                let effort = Effort::of_work(PLAYOUT_WORK, interrupt);
                let _ = play_out_best(&position.search(&effort), root, &mut totals);
            }
        });
        let suggest = |(total, guess)| {
            self.suggestion(position.board.code(guess), total, self.certainty(position, total))
        };
        self.best = totals.into_iter().map(suggest).collect();
    }

    /// Adds the guess of the built-in strategy, if the game has followed that strategy and no guess
    /// is proven yet. The strategy has the least total, and so does each of its subtrees, so its
    /// guess is proven however large the position is.
    fn consult_book(&mut self) {
        let follow = |tree: &'static Tree, played: &Move| {
            if tree.guess == played.guess { tree.after(played.clue) } else { None }
        };
        let stored = book::strategy(self.candidates.game())
            .and_then(|root| self.moves.iter().try_fold(root, follow));
        let is_estimate =
            self.best.iter().all(|next| next.outlook.certainty == Certainty::Estimate);
        let Some(stored) = stored else { return };
        if !is_estimate {
            return;
        }
        let game = self.candidates.game();
        let guesses_for = |secret| {
            std::iter::successors(Some(stored), |tree| tree.after(game.score(tree.guess, secret)))
                .count() as u64
        };
        let total = self.candidates.iter().map(guesses_for).sum();
        let classes = self.symmetry.classes(self.candidates.iter());
        self.best.retain(|other| {
            classes.representative(other.guess) != classes.representative(stored.guess)
        });
        for other in &mut self.best {
            other.outlook.total = other.outlook.total.max(total);
        }
        self.best.push(self.suggestion(stored.guess, total, Certainty::Proven));
    }

    /// Says whether a total is proven. That normally takes an exact search with every legal guess
    /// on the board. A total of at most twice the set's size is proven even if guesses are missing,
    /// since only a candidate can do better and every board has all the candidates.
    fn certainty(&self, position: &Position, total: Cost) -> Certainty {
        let is_sure = position.has_every_guess || total <= 2 * self.candidates.len() as Cost;
        match self.evaluation {
            Evaluation::Search if is_sure => Certainty::Proven,
            _ => Certainty::Estimate,
        }
    }

    fn estimate(&mut self) {
        let (finalists, pace) = lookahead::finalists(&self.candidates, &self.moves);
        let classes = self.symmetry.classes(self.candidates.iter());
        let mut firsts: Vec<Code> =
            finalists.into_iter().map(|guess| classes.representative(guess)).collect();
        firsts.sort_unstable();
        firsts.dedup();
        let suggest = |guess| {
            let (total, certainty) = self.by_sizes(guess, pace);
            self.suggestion(guess, total, certainty)
        };
        self.best = firsts.into_iter().map(suggest).collect();
        self.evaluation = Evaluation::Sizes(pace);
    }

    fn by_sizes(&self, guess: Code, pace: Pace) -> (Cost, Certainty) {
        (lookahead::estimate(&self.candidates, guess, pace), Certainty::Estimate)
    }

    fn measure(&self, guess: Code, interrupt: &Interrupt) -> Option<(Cost, Certainty)> {
        let position = Position::new(&self.candidates, &self.moves, &self.symmetry, Some(guess))?;
        let guess = position.board.id(guess);
        position.board.with_table(position.root(), |root| {
            let effort = Effort::of_work(SEARCH_WORK, interrupt);
            if let Evaluation::Search = self.evaluation
                && let Ok(total) = position.search(&effort).cost_of_guess(
                    self.capped(root),
                    guess,
                    IMPOSSIBLE,
                    Span::NONE,
                )
            {
                return Some((total, self.certainty(&position, total)));
            }
            let effort = Effort::of_work(PLAYOUT_WORK, interrupt);
            Some((position.search(&effort).play_out(root, guess).ok()?, Certainty::Estimate))
        })
    }
}

/// Puts the best guess first in `totals`, and then the runners-up. `order` decides between
/// runners-up that tie.
fn search_for_best<Order: Ord>(
    search: &Search,
    root: Node,
    count: usize,
    order: impl Fn(CodeId) -> Order,
    totals: &mut GuessTotals,
) -> Result<(), Stopped> {
    let best = search.least_total(root, IMPOSSIBLE, Span::NONE)?;
    totals.push((best.cost(), best.guess().ok_or(Stopped)?));
    if count == 1 {
        return Ok(());
    }
    let mut rated_guesses = search.best_rated(root, IMPOSSIBLE)?.0;
    rated_guesses.sort_by_cached_key(|rated| (rated.weight, order(rated.guess)));
    for rated in rated_guesses {
        let to_beat = totals.get(count - 1).map_or(IMPOSSIBLE, |&(total, _)| total);
        if rated.bound < to_beat && Some(rated.guess) != best.guess() {
            let total = search.cost_of_guess(root, rated.guess, to_beat, Span::NONE)?;
            if total < to_beat {
                let place = totals.partition_point(|&(other, _)| other <= total);
                totals.insert(place, (total, rated.guess));
            }
        }
    }
    Ok(())
}

fn play_out_best(search: &Search, root: Node, totals: &mut GuessTotals) -> Result<(), Stopped> {
    for rated in search.best_rated(root, IMPOSSIBLE)?.0.into_iter().take(PLAYOUTS) {
        totals.push((search.play_out(root, rated.guess)?, rated.guess));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;
    use crate::games::rules::{Dictionary, Game, Preset};
    use crate::games::solver::oracle::Oracle;
    use crate::games::solver::samples::{numbers, small_game};
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn proven_figures_are_the_exhaustive_search_s(game in small_game(), picks: Option<(Index, Index)>) {
            let (all, interrupt) = (Candidates::all(&game).unwrap(), Interrupt::default());
            let code = |pick: Index| all.get(pick.index(all.len()));
            let moves = Vec::from_iter(picks.map(|(guess, secret)| {
                Move { guess: code(guess), clue: game.score(code(guess), code(secret)) }
            }));
            let candidates = all.after_all(&moves);
            let (mut oracle, set) = (Oracle::new(&game), Vec::from_iter(candidates.iter()));
            oracle.set_moves(&moves);
            let advice = Advice::new(&candidates, &moves, 4, &interrupt).unwrap();
            let mut totals = Vec::new();
            prop_assert!(advice.best().iter().all(|next| oracle.legal().contains(&next.guess)));
            for guess in oracle.legal() {
                let outlook = advice.judge(guess, &interrupt).unwrap();
                prop_assert_eq!(outlook.certainty, Certainty::Proven);
                prop_assert_eq!(Some(outlook.total), oracle.total_after(guess, &set, None));
                totals.push(outlook.total);
            }
            totals.sort_unstable();
            let suggested = Vec::from_iter(advice.best().iter().map(|next| next.outlook.total));
            // Of the guesses that are equal by symmetry, only one is suggested.
            let [mut suggested, mut totals] = [suggested, totals];
            suggested.dedup();
            totals.dedup();
            prop_assert_eq!(&suggested[..], &totals[..suggested.len()]);
        }
    }

    #[test]
    fn an_opening_is_estimated_near_its_known_optimum() {
        let game = Game::of_digits(Preset::Bulls, 4, 10).unwrap();
        let (all, interrupt) = (Candidates::all(&game).unwrap(), Interrupt::default());
        let advice = Advice::new(&all, &[], 3, &interrupt).unwrap();
        assert_eq!(advice.outlook().certainty, Certainty::Estimate);
        assert!((26_274..26_600).contains(&advice.outlook().total), "{:?}", advice.outlook());
        assert_eq!(advice.best().len(), 1, "all openings are equal by symmetry");
        let renamed = game.parse_guess("9876").unwrap();
        assert_eq!(advice.judge(renamed, &interrupt), Ok(advice.outlook()));
    }

    #[test]
    fn the_openings_of_mastermind_and_the_number_game_are_proven() {
        let mastermind = Game::of_digits(Preset::Mastermind, 4, 6).unwrap();
        for (game, total) in [(mastermind, 5625), (numbers(4), 23_283)] {
            let (all, interrupt) = (Candidates::all(&game).unwrap(), Interrupt::default());
            let outlook = Advice::new(&all, &[], 3, &interrupt).unwrap().outlook();
            assert_eq!((outlook.total, outlook.certainty), (total, Certainty::Proven));
        }
    }

    #[test]
    fn a_poor_guess_is_judged_worse_on_every_scale() {
        let wordle = Game::of_words(Preset::Wordle, 5, &Dictionary::built_in()).unwrap();
        let mastermind = Game::of_digits(Preset::Mastermind, 6, 8).unwrap();
        for (game, poor) in [(wordle, "fuzzy"), (mastermind, "111111")] {
            let (all, interrupt) = (Candidates::all(&game).unwrap(), Interrupt::default());
            let advice = Advice::new(&all, &[], 1, &interrupt).unwrap();
            let judged = advice.judge(game.parse_guess(poor).unwrap(), &interrupt).unwrap();
            assert!(judged.mean() > advice.outlook().mean() + 0.3, "{judged:?} {advice:?}");
        }
    }

    #[test]
    fn an_interrupt_is_not_taken_for_the_end_of_the_work() {
        let (all, interrupt) = (Candidates::all(&numbers(3)).unwrap(), Interrupt::default());
        interrupt.raise();
        assert_eq!(Advice::new(&all, &[], 1, &interrupt).err(), Some(Interrupted.into()));
    }
}
