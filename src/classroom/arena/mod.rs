//! Contests of finders and keepers, under a referee that trusts none of them.

mod contest;
mod entrant;
mod fault;
mod finders;
mod game_counter;
mod keepers;
mod leaderboard;
mod liar;
mod outside;
mod positions;
mod protocol;
mod referee;
mod script;
mod standing;

pub use contest::{Contest, Draw, Limits, Terms};
pub use entrant::{BuiltIn, Entrant, Role, Solver};
pub use leaderboard::{Leaderboard, anonymous_page};
pub use protocol::GAME_VARIABLE;
pub use referee::ContestError;
pub use script::{BackgroundConsole, serve};
pub use standing::{EntrantStatus, PublicResult, Standing};
