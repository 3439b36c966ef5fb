//! The reasons why a finder, or advice, can give no guess.

use crate::support::chance::BadPick;
use crate::support::interrupt::Interrupted;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("no secret fits the clues")]
pub struct NoSecretFits;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PlayError {
    #[error(transparent)]
    NoSecretFits(#[from] NoSecretFits),
    #[error(transparent)]
    Pick(#[from] BadPick),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}
