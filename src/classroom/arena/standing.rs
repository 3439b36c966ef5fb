//! One entrant's result in a contest.

use serde::{Deserialize, Serialize};

use super::entrant::Role;
use super::fault::{GamesPlayed, Opponent, Reason};
use crate::games::solver::Histogram;

#[derive(Debug, Clone)]
pub struct Standing {
    pub role: Role,
    pub name: String,
    pub public_name: String,
    pub outcome: GamesPlayed,
    /// Whether another seed would give other games.
    pub(super) is_sampled: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntrantStatus {
    Ok,
    Cheated,
    /// Its result is too good to be luck, so a person must look at it.
    Held,
    Failed,
}

impl EntrantStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Cheated => "cheated",
            Self::Held => "held",
            Self::Failed => "failed",
        }
    }
}

/// The part of a standing that a page with aliases shows. It can be serialized.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PublicResult {
    pub role: Role,
    /// The results of the games, or `None` if the entrant was disqualified.
    pub games: Option<Histogram>,
    has_cheated: bool,
    is_sampled: bool,
}

impl PublicResult {
    pub fn under_alias(&self, alias: &str) -> Standing {
        let reason = if self.has_cheated {
            Reason::Cheated { contradiction: Vec::new() }
        } else {
            Reason::GAVE_UP
        };
        let outcome = Opponent::AllSecrets.play_against(|_| self.games.clone().ok_or(reason));
        let (name, public_name) = (alias.to_owned(), alias.to_owned());
        Standing { role: self.role, name, public_name, outcome, is_sampled: self.is_sampled }
    }
}

impl Standing {
    /// Returns the margin of error of the mean, for 95% confidence.
    pub fn margin(&self) -> Option<f64> {
        match &self.outcome {
            Ok(games) if self.is_sampled => games.margin(),
            _ => None,
        }
    }

    pub fn status(&self) -> EntrantStatus {
        match self.outcome.as_ref().map_err(|fault| &fault.reason) {
            Ok(_) => EntrantStatus::Ok,
            Err(Reason::Cheated { .. }) => EntrantStatus::Cheated,
            Err(Reason::TooGood { .. }) => EntrantStatus::Held,
            Err(_) => EntrantStatus::Failed,
        }
    }

    pub fn to_public(&self) -> PublicResult {
        PublicResult {
            role: self.role,
            games: self.outcome.clone().ok(),
            has_cheated: self.status() == EntrantStatus::Cheated,
            is_sampled: self.is_sampled,
        }
    }

    /// Returns the key to rank by, where greater is better: few guesses for a finder, and many
    /// against a keeper.
    pub(super) fn merit(&self) -> Option<[i128; 2]> {
        let sign = if self.role == Role::Finder { -1 } else { 1 };
        let games = self.outcome.as_ref().ok()?;
        Some([sign * i128::from(games.total()), sign * i128::from(games.worst())])
    }
}
