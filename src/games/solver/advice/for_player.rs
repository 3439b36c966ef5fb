//! Advice for a person. It takes account of the guesses that are left and of how likely each word
//! is, and it prefers common words to rare ones.

use std::collections::HashSet;

use super::{Advice, Certainty, Evaluation, GuessTotals, MAX_SEARCHED, Outlook, Suggestion};
use crate::games::rules::lexicon::Rarity;
use crate::games::rules::{ClueRule, Code, Game, Move};
use crate::games::solver::position::Position;
use crate::games::solver::search::{Cap, CodeId, Effort, IMPOSSIBLE, Node, Search, Span, Stopped};
use crate::games::solver::weighted::{MAX_SECRETS, Playout, WeightedSearch, loss_cost};
use crate::games::solver::{Candidates, PlayError};
use crate::support::interrupt::{Interrupt, Interrupted};

/// The limits of the narrow search in a large position of Wordle: how many first guesses it tries,
/// how many guesses in each later position, and how much work it may do.
const NARROW_OPENERS: usize = 12;
const NARROW_WIDTH: usize = 4;
const NARROW_WORK: u64 = 4_000_000_000;
/// In a word game at least this many guesses are rated, so that a common word can be chosen among those that tie.
const LEAST_COUNT: usize = 5;

/// What a player wants from the advice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Aim {
    /// The guesses that the player has left, the next one included. It is never 0.
    pub guesses_left: Option<u32>,
    /// Whether each word is as likely as it is in real games. If not, all words are equally likely.
    pub weighs_words: bool,
    pub prefers_common_words: bool,
}

impl Aim {
    /// Returns the rarity by which tied guesses are ordered, if common words are preferred.
    pub(super) fn rarity(self, game: &Game, guess: Code) -> Option<Rarity> {
        if self.prefers_common_words && game.has_words() {
            Some(Rarity::of(&game.spell(guess)))
        } else {
            None
        }
    }
}

impl Advice {
    /// Looks for the best `count` guesses for `aim`. Of the guesses that are equal by symmetry,
    /// only one is listed.
    pub fn for_player(
        candidates: &Candidates,
        moves: &[Move],
        count: usize,
        aim: Aim,
        interrupt: &Interrupt,
    ) -> Result<Self, PlayError> {
        let mut advice = Self::without_guesses(candidates, moves, aim)?;
        if !advice.take_stored_opening(count.max(1)) {
            advice.search_for_player(count.max(1), interrupt)?;
        }
        Ok(advice)
    }

    pub(super) fn search_for_player(
        &mut self,
        count: usize,
        interrupt: &Interrupt,
    ) -> Result<(), Interrupted> {
        let (aim, size) = (self.aim, self.candidates.len());
        if aim.weighs_words || aim.guesses_left == Some(1) && size > 1 {
            self.suggest_by_playouts(interrupt)?;
        } else if size <= MAX_SEARCHED || !self.search_narrowly(interrupt) {
            let sought =
                if self.candidates.game().has_words() { count.max(LEAST_COUNT) } else { count };
            self.rate_guesses(sought, interrupt)?;
            match (aim.guesses_left, &self.evaluation) {
                (None, _) => self.consult_book(),
                (Some(_), Evaluation::Search) => {}
                // Only a sample of the candidates would be played out. A sample takes fewer guesses
                // than the whole set, so its chance to win would be misleading.
                (Some(_), _) if size > MAX_SECRETS => {}
                (Some(_), _) => self.suggest_by_playouts(interrupt)?,
            }
        }
        self.keep_best(count);
        Ok(())
    }

    /// Sorts the suggestions, and keeps the first `count` of those that differ by more than symmetry.
    fn keep_best(&mut self, count: usize) {
        let mut all = std::mem::take(&mut self.best);
        all.sort_by_key(|&Suggestion { guess, is_candidate, outlook }| {
            let rarity = self.aim.rarity(self.candidates.game(), guess);
            (
                self.cost(outlook),
                outlook.certainty != Certainty::Proven,
                !is_candidate,
                rarity,
                guess,
            )
        });
        let (game, classes) =
            (self.candidates.game(), self.symmetry.classes(self.candidates.iter()));
        // In Jotto, anagrams get the same clues unless one of them is the secret, so they count as one guess.
        let joins_anagrams =
            *game.clue_rule() == ClueRule::Jots && self.candidates.len() > LEAST_COUNT;
        let class_of = |guess| {
            let mut symbols = Vec::from_iter(game.spell(classes.representative(guess)).chars());
            if joins_anagrams {
                symbols.sort_unstable();
            }
            symbols
        };
        let mut seen = HashSet::new();
        self.best =
            all.into_iter().filter(|next| seen.insert(class_of(next.guess))).take(count).collect();
    }

    /// Makes advice whose only suggestion is `guess`. `guesses_for` gives the number of guesses that each secret takes.
    pub fn to_follow(
        candidates: &Candidates,
        moves: &[Move],
        guess: Code,
        guesses_for: impl Fn(Code) -> u64,
    ) -> Result<Self, PlayError> {
        let mut advice = Self::without_guesses(candidates, moves, Aim::default())?;
        let total = candidates.iter().map(guesses_for).sum();
        advice.best = vec![advice.suggestion(guess, total, Certainty::Estimate)];
        Ok(advice)
    }

    /// Checks whether the chances to win are known. They are unknown if the guesses are limited and
    /// the position is too large to work out the effect of that limit.
    pub fn knows_chances(&self) -> bool {
        self.aim.guesses_left.is_none()
            || !matches!(self.evaluation, Evaluation::Playout | Evaluation::Sizes(_))
    }

    /// Returns the figure by which guesses are ranked: the mean number of guesses, plus a penalty
    /// for the chance to lose.
    pub fn mean_cost(&self, outlook: Outlook) -> f64 {
        self.cost(outlook) as f64 / outlook.weight as f64
    }

    fn cost(&self, outlook: Outlook) -> u64 {
        match &self.evaluation {
            Evaluation::Weighted(_) => {
                outlook.total + loss_cost(self.aim.weighs_words) * outlook.lost
            }
            _ => outlook.total + outlook.weight.pow(2) * outlook.lost,
        }
    }

    pub(super) fn capped<'a>(&self, root: Node<'a>) -> Node<'a> {
        // A limit above the number of candidates is dropped. No set needs more guesses than it has
        // candidates, plus one for a first guess that tells nothing.
        Node {
            cap: Cap(self.aim.guesses_left.filter(|&left| left as usize <= root.set.len())),
            ..root
        }
    }

    /// Evaluates `guess` under the player's word weights or limit on guesses. It returns `None` if
    /// neither applies, so that the caller measures the guess in the ordinary way.
    pub(super) fn judge_for_player(
        &self,
        guess: Code,
        interrupt: &Interrupt,
    ) -> Result<Option<Outlook>, Interrupted> {
        let search = match &self.evaluation {
            Evaluation::Weighted(Some(search)) => search.clone(),
            Evaluation::Weighted(None) => self.weighted_search(interrupt)?.into(),
            Evaluation::Narrow | Evaluation::Search if self.aim.guesses_left.is_some() => {
                let measured = match self.evaluation {
                    Evaluation::Narrow => self
                        .narrow_totals(Some(guess), interrupt)
                        .map(|it| (it[0].0, Certainty::Estimate)),
                    _ => self.measure(guess, interrupt),
                };
                if let Some((total, certainty)) = measured.filter(|&(total, _)| total < IMPOSSIBLE)
                {
                    return Ok(Some(Outlook { total, certainty, ..self.outlook() }));
                }
                self.weighted_search(interrupt)?.into()
            }
            _ => return Ok(None),
        };
        Ok(Some(self.played_out(&search, guess)))
    }

    fn weighted_search(&self, interrupt: &Interrupt) -> Result<WeightedSearch, Interrupted> {
        WeightedSearch::new(
            &self.candidates,
            &self.moves,
            self.aim.weighs_words,
            self.aim.guesses_left,
            interrupt,
        )
    }

    fn played_out(&self, search: &WeightedSearch, guess: Code) -> Outlook {
        let Playout { guesses, lost } = search.play_out(guess, self.aim.guesses_left);
        Outlook {
            total: guesses,
            weight: search.total_weight(),
            lost,
            certainty: Certainty::Estimate,
        }
    }

    /// Finds the best guesses by playing them out with a [`WeightedSearch`].
    fn suggest_by_playouts(&mut self, interrupt: &Interrupt) -> Result<(), Interrupted> {
        let search = self.weighted_search(interrupt)?;
        let classes = self.symmetry.classes(self.candidates.iter());
        let is_few =
            self.candidates.len() <= 2 && !self.aim.weighs_words || self.candidates.len() == 1;
        let mut openers = search.openers(|guess| {
            classes.is_representative(guess) && (!is_few || self.candidates.contains(guess))
        });
        if openers.is_empty() {
            openers = search.openers(|_| true);
        }
        let suggest = |guess| {
            interrupt.check()?;
            Ok(Suggestion {
                guess,
                is_candidate: self.candidates.contains(guess),
                outlook: self.played_out(&search, guess),
            })
        };
        self.best = openers.into_iter().map(suggest).collect::<Result<_, _>>()?;
        self.evaluation = Evaluation::Weighted(Some(search.into()));
        Ok(())
    }

    /// Runs a narrow search, and returns whether it found any guess. It runs only for Wordle, since
    /// the large positions of other games need too many guesses.
    fn search_narrowly(&mut self, interrupt: &Interrupt) -> bool {
        let is_wordle = *self.candidates.game().clue_rule() == ClueRule::Tiles;
        let totals = if is_wordle {
            self.narrow_totals(None, interrupt).unwrap_or_default()
        } else {
            Vec::new()
        };
        let possible = totals.into_iter().filter(|&(total, _)| total < IMPOSSIBLE);
        self.best = possible
            .map(|(total, guess)| self.suggestion(guess, total, Certainty::Estimate))
            .collect();
        self.evaluation =
            if self.best.is_empty() { Evaluation::Search } else { Evaluation::Narrow };
        !self.best.is_empty()
    }

    /// Returns the totals that a narrow search finds for the guess `only`, or else for the most
    /// promising guesses. It is `None` if the work runs out.
    fn narrow_totals(&self, only: Option<Code>, interrupt: &Interrupt) -> Option<Vec<(u64, Code)>> {
        let position = Position::roomy(&self.candidates, &self.moves, &self.symmetry, only)?;
        let (board, effort) = (&position.board, Effort::of_work(NARROW_WORK, interrupt));
        let totals = board.with_table(self.capped(position.root()), |root| {
            narrow_totals(position.search(&effort), root, only.map(|guess| board.id(guess)))
        });
        Some(totals.ok()?.into_iter().map(|(total, guess)| (total, board.code(guess))).collect())
    }
}

fn narrow_totals(
    search: Search<'_>,
    root: Node<'_>,
    only: Option<CodeId>,
) -> Result<GuessTotals, Stopped> {
    let openers: Vec<CodeId> = match only {
        Some(guess) => vec![guess],
        None => search
            .best_rated(root, IMPOSSIBLE)?
            .0
            .iter()
            .take(NARROW_OPENERS)
            .map(|it| it.guess)
            .collect(),
    };
    let search = search.of_width(Some(NARROW_WIDTH));
    openers
        .into_iter()
        .map(|guess| Ok((search.cost_of_guess(root, guess, IMPOSSIBLE, Span::NONE)?, guess)))
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::solver::oracle::Oracle;
    use crate::games::solver::samples::small_game;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(80))]

        #[test]
        fn advice_within_a_limit_is_the_exhaustive_search_s_or_owns_up_to_a_loss(game in small_game(), left in 1..5_u32) {
            let (all, interrupt) = (Candidates::all(&game).unwrap(), Interrupt::default());
            let aim = Aim { guesses_left: Some(left), prefers_common_words: true, ..Aim::default() };
            let advice = Advice::for_player(&all, &[], 3, aim, &interrupt).unwrap();
            let (mut oracle, set) = (Oracle::new(&game), Vec::from_iter(all.iter()));
            let mut least = None;
            for guess in oracle.legal() {
                let (outlook, total) = (advice.judge(guess, &interrupt).unwrap(), oracle.total_after(guess, &set, Some(left)));
                prop_assert_eq!(Some(outlook.total).filter(|_| outlook.lost == 0), total);
                least = least.into_iter().chain(total).min();
            }
            let Suggestion { outlook, is_candidate, .. } = advice.best()[0];
            prop_assert_eq!(Some(outlook.total).filter(|_| outlook.lost == 0), least);
            prop_assert!(left > 1 || is_candidate && outlook.lost + 1 == outlook.weight);
        }
    }
}
