//! Going over a finished game: what each move cost, and what luck did.

use super::situation::Situation;
use super::{BadMove, DialogueError};
use crate::interrupt::Interrupt;
use crate::rules::Code;
use crate::solver::{Certainty, Move, Outlook};

#[derive(Debug)]
pub struct Reviewed {
    pub played: Move,
    pub before: usize,
    pub after: usize,
    /// The guesses to the end, this one included, with this guess and with the best one.
    pub own: Outlook,
    pub best: Outlook,
    /// The guess that was played, if none is better.
    pub best_guess: Code,
    /// The guesses that this clue saved, beside the average clue to the same guess.
    pub luck: f64,
}

impl Reviewed {
    /// The guesses that the move costs on average, beyond the best one.
    pub fn loss(&self) -> f64 {
        self.own.mean() - self.best.mean()
    }

    pub fn certainty(&self) -> Certainty {
        if self.best.certainty == Certainty::Proven {
            self.own.certainty
        } else {
            Certainty::Estimate
        }
    }
}

/// Reviews `guesses`, of which only the last may be the secret.
///
/// The opening's best mean, plus all losses, minus all luck, is the length of a game that was won.
pub fn review(
    mut situation: Situation,
    secret: Code,
    guesses: &[Code],
    interrupt: &Interrupt,
) -> Result<Vec<Reviewed>, DialogueError> {
    let mut reviewed: Vec<Reviewed> = Vec::new();
    for &guess in guesses {
        situation.game().check_move(situation.moves(), guess).map_err(BadMove::from)?;
        let advice = situation.advice(1, interrupt)?;
        let (own, leader) = (advice.judge(guess, interrupt)?, advice.best()[0]);
        let (best, best_guess) = if own.total <= leader.outlook.total {
            (Outlook { total: own.total, ..leader.outlook }, guess)
        } else {
            (leader.outlook, leader.guess)
        };
        if let Some(previous) = reviewed.last_mut() {
            previous.luck -= best.mean();
        }
        let played = Move { guess, clue: situation.game().score(guess, secret) };
        let before = situation.candidates().len();
        situation.play(played);
        reviewed.push(Reviewed {
            played,
            before,
            after: situation.candidates().len(),
            own,
            best,
            best_guess,
            luck: own.mean() - 1.0,
        });
    }
    if let Some(last) = reviewed.last_mut().filter(|_| !situation.is_won()) {
        last.luck -= situation.advice(1, interrupt)?.outlook().mean();
    }
    Ok(reviewed)
}
