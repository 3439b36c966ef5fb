//! The players that do not look ahead.

use super::{Finder, Keeper, narrowed};
use crate::games::rules::{BadCode, Clue, Code, Game};
use crate::games::solver::{Candidates, Move, NoSecretFits, PlayError, TooManyCodes};
use crate::support::chance::{BadPick, Chance};
use crate::support::interrupt::{Interrupt, Interrupted};

/// A keeper that has one fixed secret and gives true clues about it.
#[derive(Debug, Clone)]
pub struct NaiveKeeper {
    game: Game,
    secret: Code,
}

impl NaiveKeeper {
    pub fn new(game: &Game, secret: Code) -> Self {
        Self { game: game.clone(), secret }
    }

    /// Makes a keeper with a random secret.
    pub fn random(game: &Game, chance: &mut Chance) -> Result<Self, BadPick> {
        Ok(Self::new(game, game.random_secret(chance)?))
    }
}

impl Keeper for NaiveKeeper {
    fn respond(&mut self, guess: Code, _: &Interrupt) -> Result<Clue, Interrupted> {
        Ok(self.game.score(guess, self.secret))
    }

    fn reveal(&self) -> Code {
        self.secret
    }
}

/// A finder that tries every secret in order. It ignores the clues, except to skip guesses that the guess rule forbids.
#[derive(Debug, Clone)]
pub struct NaiveFinder {
    game: Game,
    next: u64,
    moves: Vec<Move>,
}

impl NaiveFinder {
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), next: 0, moves: Vec::new() }
    }

    fn next_secret(&self) -> Option<Code> {
        if self.next < self.game.secret_count() { Some(self.game.secret(self.next)) } else { None }
    }
}

impl Finder for NaiveFinder {
    fn guess(&mut self, _: &mut Chance, _: &Interrupt) -> Result<Code, PlayError> {
        Ok(self.next_secret().ok_or(NoSecretFits)?)
    }

    fn learn(&mut self, played: Move) -> Result<(), NoSecretFits> {
        if self.next_secret() == Some(played.guess) && played.clue != self.game.winning_clue() {
            self.next += 1;
        }
        if !self.game.guess_rule().is_any() {
            self.moves.push(played);
            while self.next_secret().is_some_and(|next| !self.game.allows(&self.moves, next)) {
                self.next += 1;
            }
        }
        Ok(())
    }
}

/// A finder that guesses a random candidate.
#[derive(Debug, Clone)]
pub struct RandomFinder {
    candidates: Candidates,
    moves: Vec<Move>,
}

#[derive(Debug, thiserror::Error)]
enum NotACandidate {
    #[error(transparent)]
    Code(#[from] BadCode),
    #[error("it would have given {guess} the clue {would}, not {given}")]
    RuledOut { guess: String, would: Clue, given: Clue },
}

impl RandomFinder {
    pub fn new(game: &Game) -> Result<Self, TooManyCodes> {
        Ok(Self { candidates: Candidates::all(game)?, moves: Vec::new() })
    }

    pub fn candidates(&self) -> &Candidates {
        &self.candidates
    }

    fn parse_candidate(&self, text: &str) -> Result<Code, NotACandidate> {
        let game = self.candidates.game();
        let code = game.parse_secret(text)?;
        match self.moves.iter().find(|played| game.score(played.guess, code) != played.clue) {
            Some(played) => Err(NotACandidate::RuledOut {
                guess: game.spell(played.guess),
                would: game.score(played.guess, code),
                given: played.clue,
            }),
            None => Ok(code),
        }
    }
}

impl Finder for RandomFinder {
    fn guess(&mut self, chance: &mut Chance, _: &Interrupt) -> Result<Code, PlayError> {
        let count = self.candidates.len() as u64;
        Ok(chance.pick_or_draw(
            |pick| self.parse_candidate(pick),
            |chance| self.candidates.get(chance.below(count) as usize),
        )?)
    }

    fn learn(&mut self, played: Move) -> Result<(), NoSecretFits> {
        self.candidates = narrowed(&self.candidates, played)?;
        self.moves.push(played);
        Ok(())
    }
}
