//! A strategy, which has a guess for every position, and the check that it finds every secret.

use crate::games::rules::{Clue, Code, Game, IllegalMove, Move};
use crate::support::interrupt::{Interrupt, Interrupted};

/// A guess, and the subtree that follows each of its clues except the win.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tree {
    pub guess: Code,
    /// The subtree after each clue, sorted by clue.
    branches: Vec<(Clue, Tree)>,
}

impl Tree {
    pub fn new(guess: Code, mut branches: Vec<(Clue, Self)>) -> Self {
        branches.sort_by_key(|&(clue, _)| clue);
        Self { guess, branches }
    }

    pub fn branches(&self) -> &[(Clue, Self)] {
        &self.branches
    }

    pub fn depth(&self) -> usize {
        1 + self.branches.iter().map(|(_, next)| next.depth()).max().unwrap_or(0)
    }

    pub fn after(&self, clue: Clue) -> Option<&Self> {
        let found = self.branches.binary_search_by_key(&clue, |&(clue, _)| clue);
        found.ok().map(|index| &self.branches[index].1)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Strategy {
    pub game: Game,
    pub tree: Tree,
}

/// How many secrets are found with 1, 2, 3... guesses.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Histogram(Vec<u64>);

impl Histogram {
    pub fn add(&mut self, guesses: usize) {
        self.0.resize(self.0.len().max(guesses), 0);
        self.0[guesses - 1] += 1;
    }

    pub fn counts(&self) -> &[u64] {
        &self.0
    }

    pub fn secrets(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn total(&self) -> u64 {
        self.0.iter().zip(1..).map(|(secrets, guesses)| secrets * guesses).sum()
    }

    pub fn mean(&self) -> f64 {
        self.total() as f64 / self.secrets() as f64
    }

    /// Returns the 95% margin of error of the mean, if the games are a random sample. It is `None`
    /// for fewer than two games.
    pub fn margin(&self) -> Option<f64> {
        let (games, mean) = (self.secrets() as f64, self.mean());
        let square =
            |(&count, guesses): (&u64, u32)| count as f64 * (f64::from(guesses) - mean).powi(2);
        let freedom = games - 1.0;
        if freedom <= 0.0 {
            return None;
        }
        let variance = self.0.iter().zip(1..).map(square).sum::<f64>() / freedom;
        // This approximates the quantile of Student's t, to within 1% from five games up.
        let quantile = 1.96 + 2.4 / freedom + 3.0 / freedom.powi(2);
        Some(quantile * (variance / games).sqrt())
    }

    pub fn worst(&self) -> u32 {
        self.0.len() as u32
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum VerifyError {
    #[error("the strategy fails on the secret {secret}: it has no guess after {moves}")]
    Fails { secret: String, moves: String },
    #[error("the strategy breaks the rules: {0}")]
    Illegal(#[from] IllegalMove),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl Strategy {
    /// Plays the strategy against every secret. It uses only the game's own rules, and no code of the search.
    pub fn verify(&self, interrupt: &Interrupt) -> Result<Histogram, VerifyError> {
        let (game, mut histogram) = (&self.game, Histogram::default());
        let mut moves = Vec::new();
        for secret in game.secrets() {
            interrupt.check()?;
            let mut tree = &self.tree;
            moves.clear();
            while tree.guess != secret {
                game.check_move(&moves, tree.guess)?;
                let clue = game.score(tree.guess, secret);
                moves.push(Move { guess: tree.guess, clue });
                tree = tree.after(clue).ok_or_else(|| self.failure(secret, &moves))?;
            }
            histogram.add(moves.len() + 1);
        }
        Ok(histogram)
    }

    fn failure(&self, secret: Code, moves: &[Move]) -> VerifyError {
        let told =
            moves.iter().map(|&Move { guess, clue }| format!("{}={clue}", self.game.spell(guess)));
        let moves = told.collect::<Vec<_>>().join(" ");
        VerifyError::Fails { secret: self.game.spell(secret), moves }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_is_that_of_students_t() {
        // Ten games with a variance of 10/9, and t = 2.262.
        let margin = Histogram(vec![0, 0, 0, 5, 0, 5]).margin().unwrap();
        assert!((margin - 0.754).abs() < 0.002, "{margin}");
        assert_eq!(Histogram(vec![0, 1]).margin(), None);
    }
}
