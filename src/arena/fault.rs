//! Why an entrant is out, and the game that shows it.

use std::time::Duration;

use crate::interrupt::Interrupted;
use crate::process::ProcessError;
use crate::rules::{BadCode, Code, IllegalMove};
use crate::solver::{Histogram, Move};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    #[error("no secret fits its clues")]
    Cheated { contradiction: Vec<Move> },
    #[error("{answer:?} is not a legal guess: {cause}")]
    IllegalGuess { answer: String, cause: BadCode },
    #[error(transparent)]
    IllegalMove(#[from] IllegalMove),
    #[error("{answer:?} is not a clue for {guess}; a clue looks like {example}")]
    IllegalClue { answer: String, guess: String, example: String },
    #[error("it did not find the secret within the limit of {0} guesses")]
    TooManyGuesses(u64),
    #[error("it gave up, though a secret fits the clues")]
    GaveUp,
    #[error("it never gave up, though no secret fits the clues")]
    Fooled,
    #[error("{0}")]
    Thrown(String),
    #[error("its games took longer than the time limit of {} s", .0.as_secs_f64())]
    TooSlow(Duration),
    #[error(transparent)]
    Process(#[from] ProcessError),
}

impl From<Interrupted> for Reason {
    fn from(interrupted: Interrupted) -> Self {
        Self::Process(interrupted.into())
    }
}

/// Whom an entrant was playing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opponent {
    Secret(Code),
    Liar,
    /// One of the panel, by name.
    Finder(&'static str),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EntrantFault {
    pub reason: Reason,
    pub opponent: Opponent,
    /// The game so far.
    pub moves: Vec<Move>,
}

/// The guesses that each game took, or what ended the games.
pub type GamesPlayed = Result<Histogram, Box<EntrantFault>>;

impl Opponent {
    /// Plays a game that notes its moves, which are the evidence if it goes wrong.
    pub fn meet<T>(
        self,
        game: impl FnOnce(&mut Vec<Move>) -> Result<T, Reason>,
    ) -> Result<T, Box<EntrantFault>> {
        let mut moves = Vec::new();
        game(&mut moves).map_err(|reason| Box::new(EntrantFault { reason, opponent: self, moves }))
    }
}
