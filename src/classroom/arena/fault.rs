//! The reason why an entrant is disqualified, and the game that shows it.

use std::time::Duration;

use crate::games::rules::{BadCode, Code, Game, IllegalMove};
use crate::games::solver::{Histogram, Move};
use crate::process::{ProcessError, after_colon};
use crate::support::interrupt::Interrupted;

/// Evidence shows at most this many moves. In a longer game, the middle is left out.
const MOVES_SHOWN: usize = 12;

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
    #[error("it gave up, though a secret fits the clues{}", after_colon(.last_words))]
    GaveUp { last_words: String },
    #[error("it never gave up, though no secret fits the clues")]
    Fooled,
    #[error(
        "its mean of {mean} guesses in {games} games is too good to be luck, since no strategy averages less than {least}"
    )]
    TooGood { games: u64, mean: String, least: String },
    #[error("{0}")]
    Thrown(String),
    #[error("its games took longer than the time limit of {} s", .0.as_secs_f64())]
    TooSlow(Duration),
    #[error(transparent)]
    Process(#[from] ProcessError),
}

impl Reason {
    pub const GAVE_UP: Self = Self::GaveUp { last_words: String::new() };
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
    /// The fault is in all the games together, and not in one of them.
    AllSecrets,
    /// A finder of the panel, with its name.
    Finder(&'static str),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EntrantFault {
    pub reason: Reason,
    pub opponent: Opponent,
    /// The game so far.
    pub moves: Vec<Move>,
    /// The results of the finder's other games, if it finished them and then failed against the liar.
    pub before_liar: Option<Histogram>,
}

impl EntrantFault {
    /// Describes the reason, and the game that shows it.
    pub fn evidence(&self, game: &Game) -> String {
        let spell = |moves: &[Move]| {
            let spell = |played: &Move| format!("{}={}", game.spell(played.guess), played.clue);
            moves.iter().map(spell).collect::<Vec<_>>().join(" ")
        };
        if self.opponent == Opponent::AllSecrets {
            return self.reason.to_string();
        }
        let mut lines = vec![self.reason.to_string()];
        if let Reason::Cheated { contradiction } = &self.reason {
            lines.push(format!("these cannot all be true: {}", spell(contradiction)));
        }
        let (opponent, moves) = (self.opponent.name(game), &self.moves[..]);
        lines.push(match moves.len() {
            0 => format!("at the start of the game against {opponent}"),
            1..=MOVES_SHOWN => format!("the game against {opponent}: {}", spell(moves)),
            count => format!(
                "the game against {opponent}: {} ({} more) {}",
                spell(&moves[..MOVES_SHOWN / 2]),
                count - MOVES_SHOWN,
                spell(&moves[count - MOVES_SHOWN / 2..])
            ),
        });
        if let Some(games) = &self.before_liar {
            let (total, mean, worst) = (games.total(), games.mean(), games.worst());
            lines.push(format!("its other games: total {total}, mean {mean:.3}, worst {worst}"));
        }
        lines.join("\n")
    }
}

/// The number of guesses that each game took, or the fault that disqualified the entrant.
pub type GamesPlayed = Result<Histogram, Box<EntrantFault>>;

impl Opponent {
    pub fn name(self, game: &Game) -> String {
        match self {
            Self::Secret(secret) => format!("the secret {}", game.spell(secret)),
            Self::AllSecrets => "all secrets".to_owned(),
            Self::Liar => "the liar".to_owned(),
            Self::Finder(name) => format!("the {name} finder"),
        }
    }

    /// Runs `game`, which records its moves in the given list. If it fails, those moves become the fault's evidence.
    pub fn play_against<T>(
        self,
        game: impl FnOnce(&mut Vec<Move>) -> Result<T, Reason>,
    ) -> Result<T, Box<EntrantFault>> {
        let mut moves = Vec::new();
        game(&mut moves).map_err(|reason| {
            Box::new(EntrantFault { reason, opponent: self, moves, before_liar: None })
        })
    }
}
