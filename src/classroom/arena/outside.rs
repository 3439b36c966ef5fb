//! An entrant in a child process, which is asked for guesses or clues like a built-in one.

use std::fs;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::contest::Contest;
use super::entrant::Outsider;
use super::fault::Reason;
use super::protocol::{
    GAME_VARIABLE, GUESSES_VARIABLE, INCONSISTENT, Request, THROWN, WORDS_VARIABLE,
};
use crate::games::input::BadClue;
use crate::games::rules::{Clue, Code, Game, GameFile};
use crate::process::{Command, LineProgram, ProcessError};
use crate::support::chance::Seed;

/// How much of an illegal answer is quoted.
const QUOTED_CHARACTERS: usize = 60;

#[derive(Default)]
struct TimeSpent {
    answering: Duration,
    /// The part of `answering` in which the entrant waited for a CPU core.
    starved: Duration,
}

/// What all the processes of one entrant share.
pub struct EntrantSetup<'a> {
    contest: &'a Contest,
    command: Command,
    is_script: bool,
    spent: Mutex<TimeSpent>,
    /// The folder with this entrant's own copy of the game's files, so that no entrant can change another's.
    _files: TempDir,
}

impl<'a> EntrantSetup<'a> {
    pub fn new(contest: &'a Contest, outsider: &Outsider) -> std::io::Result<Self> {
        let (game, terms) = (contest.game(), &contest.terms);
        let mut command = outsider.command.clone().with_memory_mib(terms.limits.memory_mib);
        let mut files =
            vec![(GAME_VARIABLE, "game.json", serde_json::to_string(&GameFile::of(game))?)];
        if game.symbol_codes().is_none() {
            let line = |code| game.spell(code) + "\n";
            files.push((WORDS_VARIABLE, "words.txt", game.secrets().map(line).collect()));
            files.push((GUESSES_VARIABLE, "guesses.txt", game.guesses().map(line).collect()));
        }
        let folder = TempDir::new()?;
        for (variable, name, text) in files {
            let path = std::path::absolute(folder.path().join(name))?;
            fs::write(&path, text)?;
            command = command.with_file(variable, &path);
        }
        let is_script = outsider.is_script;
        Ok(Self { contest, command, is_script, spent: Mutex::default(), _files: folder })
    }

    /// Prepares a process, which starts only at the first request. A failure to start is thus reported as a fault in a
    /// game.
    pub fn start(&self) -> EntrantProcess<'_> {
        self.start_with_seed(self.contest.terms.seed)
    }

    pub fn start_with_seed(&self, seed: Seed) -> EntrantProcess<'_> {
        EntrantProcess { setup: self, seed, program: None }
    }

    fn charge(&self, answering: Duration, starved: Duration) -> Result<(), Reason> {
        let limit = self.contest.terms.limits.all_games;
        let mut spent = self.spent.lock().expect("no holder panics");
        spent.answering += answering;
        spent.starved += starved;
        if spent.answering.saturating_sub(spent.starved) > limit {
            Err(Reason::TooSlow(limit))
        } else {
            Ok(())
        }
    }
}

/// One process of an entrant.
pub struct EntrantProcess<'a> {
    setup: &'a EntrantSetup<'a>,
    seed: Seed,
    program: Option<LineProgram>,
}

impl EntrantProcess<'_> {
    /// Asks a finder for its guess after this clue or, with no clue, for its first one in a new
    /// game.
    pub fn guess_after(&mut self, clue: Option<Clue>) -> Result<Code, Reason> {
        let game = self.setup.contest.game();
        let answer = match clue {
            Some(clue) => self.ask(Request::Clue(&clue.to_string())),
            None => self.ask(new_game(&game.name(), game)),
        }?;
        game.parse_guess(&answer).map_err(|cause| match answer.eq_ignore_ascii_case(INCONSISTENT) {
            true => Reason::GaveUp { last_words: self.last_words() },
            false => Reason::IllegalGuess { answer: shortened(&answer), cause },
        })
    }

    /// Tells a keeper that a game begins.
    pub fn begin(&mut self) -> Result<(), Reason> {
        let contest = self.setup.contest;
        let line = new_game(&contest.game().name(), contest.game()).to_string();
        Ok(self.program()?.tell(&line, contest.terms.limits.one_answer)?)
    }

    pub fn clue_for(&mut self, guess: Code) -> Result<Clue, Reason> {
        let game = self.setup.contest.game();
        let spelled = game.spell(guess);
        let answer = self.ask(Request::Guess(&spelled))?;
        match game.parse_typed_clue(guess, &answer) {
            // A clue that no secret could give is accepted here, and the referee then treats it as a lie.
            Ok(clue) | Err(BadClue::Impossible { clue, .. }) => Ok(clue),
            Err(BadClue::Unreadable { example, .. }) => {
                Err(Reason::IllegalClue { answer: shortened(&answer), guess: spelled, example })
            }
        }
    }

    /// Closes the process's input, so that it can end by itself. Dropping it would kill it at once.
    pub fn dismiss(self) {
        if let Some(program) = self.program {
            program.dismiss();
        }
    }

    fn ask(&mut self, request: Request<'_>) -> Result<String, Reason> {
        let setup = self.setup;
        let program = self.program()?;
        let (started, starved) = (Instant::now(), program.starved());
        let answer = program.ask(&request.to_string(), setup.contest.terms.limits.one_answer)?;
        setup.charge(started.elapsed(), program.starved() - starved)?;
        match answer.strip_prefix(THROWN) {
            Some(message) if setup.is_script => Err(Reason::Thrown(message.to_owned())),
            _ => Ok(answer),
        }
    }

    /// Returns the end of a program's stderr. What a script prints is never shown.
    fn last_words(&self) -> String {
        match &self.program {
            Some(program) if !self.setup.is_script => program.last_words(),
            _ => String::new(),
        }
    }

    fn program(&mut self) -> Result<&mut LineProgram, ProcessError> {
        let program = match self.program.take() {
            Some(program) => program,
            None => {
                let command = self.setup.command.clone();
                let seed = if self.setup.is_script {
                    self.seed.for_script()
                } else {
                    self.seed.for_program().into()
                };
                let command = command.with_seed(seed);
                LineProgram::start(&command, &self.setup.contest.interrupt)?
            }
        };
        Ok(self.program.insert(program))
    }
}

fn new_game<'a>(name: &'a str, game: &Game) -> Request<'a> {
    Request::New { name, length: game.length(), symbols: game.symbol_count() }
}

fn shortened(answer: &str) -> String {
    match answer.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{}…", &answer[..end]),
        None => answer.to_owned(),
    }
}
