//! Contests of finders and keepers, under a referee that trusts none of them.

mod contest;
mod entrant;
mod fault;
mod finders;
mod keepers;
mod leaderboard;
mod liar;
mod outside;
mod positions;
mod protocol;
mod referee;
mod script;
mod tally;

pub use contest::{Contest, Draw, Limits, Terms};
pub use entrant::{BuiltIn, Entrant, Role, Solver};
pub use leaderboard::{Leaderboard, Standing, anonymous_page};
pub use protocol::GAME_VARIABLE;
pub use referee::ContestError;
pub use script::{BackgroundConsole, serve};
