//! A rough estimate of how long a proof of the least total takes, which decides what is done before
//! it.

use crate::games::rules::ClueRule;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProofLength {
    Instant,
    Seconds,
    Minutes,
    Hours,
}

impl ProofLength {
    pub fn of(rule: &ClueRule, secrets: usize) -> Self {
        match secrets {
            ..1000 => Self::Instant,
            // Jotto is slow to prove, because it has few clues and no symmetry.
            _ if *rule == ClueRule::Jots => Self::Hours,
            1000..6000 => Self::Seconds,
            6000..=10_000 => Self::Minutes,
            _ => Self::Hours,
        }
    }
}
