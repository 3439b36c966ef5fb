//! What a review says of each move, and of the whole game.

use super::wording::{counted, percent};
use super::{GameReview, Reviewed};
use crate::games::solver::Certainty;

/// A difference in the chance to win is mentioned only if it is larger than this.
const NOTABLE_RISK: f64 = 0.01;

impl GameReview {
    pub fn verdict(&self, it: &Reviewed) -> String {
        let situation = &self.situation;
        let (best, own) = (it.best.chance_to_win(), it.own.chance_to_win());
        let best_guess = situation.game().spell(it.best_guess);
        let is_rough = it.certainty() == Certainty::Estimate && it.before > 1;
        match it.best_guess == it.played.guess {
            true if is_rough => "none is clearly better".to_owned(),
            true => "as good as any".to_owned(),
            false if best - own > NOTABLE_RISK => {
                format!("{best_guess} wins {} in time, not {}", percent(best), percent(own))
            }
            false if it.loss() <= 0.0 => format!("{best_guess} is a little safer"),
            false => format!("{best_guess} saves {:.3}", it.loss()),
        }
    }

    /// Sums up the game in two sentences. The game must have at least one move.
    pub fn summary(&self) -> String {
        let (moves, win) = (&self.moves, self.situation.game().winning_clue());
        let loss: f64 = moves.iter().map(Reviewed::loss).sum();
        let luck: f64 = moves.iter().map(|it| it.luck).sum();
        let is_won = moves.last().is_some_and(|last| last.played.clue == win);
        format!(
            "{} {}. Best play averages {:.3}; your choices cost {loss:.3}, and luck {} {:.3}.",
            if is_won { "Won in" } else { "Not won after" },
            counted(moves.len(), "guess", "guesses"),
            moves[0].best.mean(),
            if luck < 0.0 { "cost" } else { "saved" },
            luck.abs(),
        )
    }
}
