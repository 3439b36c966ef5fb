//! Advice and reviews as `--json` prints them and scripts get them.

use serde_json::{Value, json};

use super::wording::{GUESSES_SHOWN, Groups};
use super::{DialogueError, GameReview, Reviewed, Situation, Suspect};
use crate::games::rules::Code;
use crate::games::solver::{Certainty, Suggestion};
use crate::support::interrupt::Interrupt;

impl Situation {
    /// Returns the situation and the advice as JSON, with up to `shown` candidates.
    pub fn to_json(&self, shown: usize, interrupt: &Interrupt) -> Result<Value, DialogueError> {
        let (game, candidates) = (self.game(), self.candidates());
        let advice =
            if candidates.is_empty() { None } else { Some(self.advice(GUESSES_SHOWN, interrupt)?) };
        let best = advice.as_ref().map_or(&[][..], |advice| advice.best());
        let knows_chances =
            self.stored_guess().is_none() && advice.as_ref().is_some_and(|it| it.knows_chances());
        let is_proven = |next: &Suggestion| next.outlook.certainty == Certainty::Proven;
        let suggestion = |next: &Suggestion| {
            let groups = Groups::of(candidates, next.guess);
            json!({
                "guess": game.spell(next.guess),
                "total": (next.outlook.mean() * candidates.len() as f64).round() as u64,
                "mean": next.outlook.mean(),
                "proven": is_proven(next),
                "candidate": next.is_candidate,
                "groups": groups.count,
                "worst": groups.largest,
                "win_chance": if knows_chances { Some(next.outlook.chance_to_win()) } else { None },
            })
        };
        let suspect = |suspect: &Suspect| {
            let corrections = suspect
                .corrections
                .iter()
                .map(|it| json!({"clue": it.clue.to_string(), "remaining": it.candidates.len()}));
            json!({
                "turn": suspect.turn,
                "guess": game.spell(suspect.played.guess),
                "clue": suspect.played.clue.to_string(),
                "corrections": corrections.collect::<Vec<_>>(),
            })
        };
        Ok(json!({
            "remaining": candidates.len(),
            "candidates": self.spell_all(&self.some_of(candidates, shown)),
            "solved": self.is_won(),
            "guess": best.first().map(|next| game.spell(next.guess)),
            "proven": best.first().is_some_and(is_proven),
            "guesses": best.iter().map(suggestion).collect::<Vec<_>>(),
            "suspects": self.suspects(interrupt)?.iter().map(suspect).collect::<Vec<_>>(),
            "guesses_left": self.coaching().guesses_left(self.moves().len()),
            "weighted": self.coaching().weighs_words,
            "unlikely": self.has_only_unlikely_words(),
        }))
    }

    pub fn spell_all(&self, codes: &[Code]) -> Vec<String> {
        codes.iter().map(|&code| self.game().spell(code)).collect()
    }
}

impl GameReview {
    pub fn to_json(&self) -> Value {
        let (situation, game) = (&self.situation, self.situation.game());
        let row = |(turn, it): (usize, &Reviewed)| {
            json!({
                "turn": turn,
                "guess": game.spell(it.played.guess),
                "clue": it.played.clue.to_string(),
                "before": it.before,
                "after": it.after,
                "mean": it.own.mean(),
                "best_guess": game.spell(it.best_guess),
                "best_mean": it.best.mean(),
                "loss": it.loss(),
                "luck": it.luck,
                "proven": it.certainty() == Certainty::Proven,
                "candidates": situation.spell_all(&it.remaining),
            })
        };
        json!({
            "moves": (1..).zip(&self.moves).map(row).collect::<Vec<_>>(),
            "best_game": situation.spell_all(&self.best_game),
        })
    }
}
