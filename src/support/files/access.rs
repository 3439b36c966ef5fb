//! What a script may do outside its session: with files, the environment and other programs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Debug, Clone, Default)]
pub enum Access {
    #[default]
    Full,
    /// Files can be read but not changed, as in the replays that check a recording. The flag is set
    /// once a change has been refused.
    ReadOnly(Arc<AtomicBool>),
    None,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum AccessDenied {
    #[error(
        "this session cannot use files or the environment; its host allows them with `allow_files`"
    )]
    NotAllowed,
    #[error("a replay for a recording changes no file and starts no program")]
    ReadOnly,
}

impl Access {
    pub fn check_reading(&self) -> Result<(), AccessDenied> {
        match self {
            Self::Full | Self::ReadOnly(_) => Ok(()),
            Self::None => Err(AccessDenied::NotAllowed),
        }
    }

    /// Checks that the script may write a file or start a program. The two go together, since a program could write any
    /// file.
    pub fn check_changing(&self) -> Result<(), AccessDenied> {
        match self {
            Self::Full => Ok(()),
            Self::ReadOnly(was_refused) => {
                was_refused.store(true, Ordering::Relaxed);
                Err(AccessDenied::ReadOnly)
            }
            Self::None => Err(AccessDenied::NotAllowed),
        }
    }
}
