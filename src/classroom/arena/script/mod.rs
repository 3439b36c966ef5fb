//! The child process of a Rhai entrant: it calls the script's functions, and speaks the protocol.

mod background;
mod player;
mod snapshots;

use std::io::{self, BufRead, Write};

use super::entrant::{Role, Solver};
use super::protocol::{Request, THROWN};
use crate::games::rules::Game;
use crate::language::Source;
use crate::support::files::FileError;
use crate::support::printable::one_line;
pub use background::BackgroundConsole;
use player::{ScriptPlayer, Thrown};
use snapshots::Snapshots;

/// This limit keeps an answer within the length that the referee accepts, even at four bytes a character.
const MAX_ANSWER_CHARACTERS: usize = 250;

/// Answers the requests on standard input until it ends.
pub fn serve(
    role: Role,
    source: Result<Source, FileError>,
    seed: u64,
    game: Game,
    solver: Solver,
) -> io::Result<()> {
    let source = source.map_err(|error| Thrown(error.to_string()));
    let mut player =
        source.and_then(|source| ScriptPlayer::load(role, &source, seed, game, solver));
    let mut snapshots = Snapshots::default();
    // A keeper does not reply to a new game, so an error in starting one is kept and reported at the first guess.
    let mut started = Ok(());
    let mut output = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let line = line?;
        let request = Request::parse(&line).ok_or(io::ErrorKind::InvalidData)?;
        let player = player.as_mut().map_err(|thrown| thrown.clone());
        let answer = match (role, request) {
            (Role::Finder, _) => player.and_then(|player| snapshots.guess(player, request)),
            (Role::Keeper, Request::Guess(guess)) => {
                started.clone().and(player).and_then(|player| player.respond(guess))
            }
            (Role::Keeper, _) => {
                started = player.and_then(|player| player.handle(request));
                continue;
            }
        };
        let answer =
            one_line(&answer.unwrap_or_else(|Thrown(message)| format!("{THROWN}{message}")));
        output.write_all(
            answer.chars().take(MAX_ANSWER_CHARACTERS).chain(['\n']).collect::<String>().as_bytes(),
        )?;
    }
    Ok(())
}
