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

pub use contest::{Contest, Limits, Terms};
pub use entrant::{BuiltIn, Entrant, Role};
pub use protocol::{GAME_VARIABLE, SEED_VARIABLE};
pub use script::{BackgroundConsole, serve};
