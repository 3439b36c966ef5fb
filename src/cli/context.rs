//! What every subcommand is given: the console, the interrupt, and the options that all share.

use std::cell::OnceCell;
use std::rc::Rc;
use std::time::Duration;

pub use super::settings::Settings;
use super::{Failure, Outcome, Status, word_list};
use crate::games::rules::Dictionary;
use crate::language::Host;
use crate::process::SEED_VARIABLE;
use crate::repl::{Profile, Terminal};
use crate::report::progress_bar;
use crate::support::chance::Chance;
use crate::support::console::{Console, IgnoringClosedOutput};
use crate::support::files::Access;
use crate::support::interrupt::Interrupt;
use crate::support::memory::MemoryLimit;

#[derive(Clone)]
pub struct Context {
    pub console: Rc<dyn Console>,
    pub interrupt: Interrupt,
    pub settings: Settings,
    /// The line editor behind the console, when a person is at a terminal.
    pub terminal: Option<Rc<Terminal>>,
    /// The user's history and init file. It is `None` during a recording or a replay.
    pub profile: Option<Profile>,
    /// The number of nested transcript replays that this command is running inside.
    pub replay_depth: usize,
    pub access: Access,
    /// The dictionary from `--words`, which is read on first use.
    pub(super) own_dictionary: OnceCell<Option<Dictionary>>,
}

impl Context {
    pub fn new(console: Rc<dyn Console>, interrupt: Interrupt) -> Self {
        Self {
            console,
            interrupt,
            settings: Settings::default(),
            terminal: None,
            profile: None,
            replay_depth: 0,
            access: Access::Full,
            own_dictionary: OnceCell::new(),
        }
    }

    /// If `writes_files` is set, returns a context in which a closed output does not stop the command. In a replay a
    /// closed output always stops it, since that is how a transcript ends its run.
    pub fn ignoring_closed_output_if(&self, writes_files: bool) -> Self {
        if !writes_files || self.replay_depth > 0 {
            return self.clone();
        }
        Self { console: Rc::new(IgnoringClosedOutput(self.console.clone())), ..self.clone() }
    }

    pub fn is_on_a_terminal(&self) -> bool {
        self.console.screen().width.is_some()
    }

    /// Writes a command's whole result.
    pub fn print(&self, text: &str) -> Outcome {
        self.console.write(text)?;
        Ok(Status::SUCCESS)
    }

    /// Returns the seed from `--seed`, or else the one that a grader has put in the environment. With neither, each
    /// call returns a new seed.
    pub fn seed(&self) -> u64 {
        self.chosen_seed().unwrap_or_else(Chance::fresh_seed)
    }

    fn chosen_seed(&self) -> Option<u64> {
        self.settings.seed.or_else(|| std::env::var(SEED_VARIABLE).ok()?.parse().ok())
    }

    pub fn chance(&self) -> Chance {
        Chance::of_run(self.chosen_seed(), self.settings.picks.clone())
    }

    pub fn dictionary(&self) -> Result<Dictionary, Failure> {
        Ok(self.own_dictionary()?.unwrap_or_else(Dictionary::built_in))
    }

    pub fn host(&self) -> Result<Rc<Host>, Failure> {
        let host = Host::new(
            self.console.clone(),
            self.interrupt.clone(),
            self.chance(),
            self.own_dictionary()?,
        );
        let chosen = self.settings.max_memory.map(|mib| MemoryLimit::of_mib(mib.get()));
        host.memory_limit.set(chosen.unwrap_or_else(MemoryLimit::for_this_system));
        host.access.replace(self.access.clone());
        host.uses_fast_path.set(!self.settings.no_fast_path);
        host.start_progress.set(|screen, length, unit| {
            let bar = progress_bar(screen, length, unit);
            Box::new(move |done| bar.set_position(done))
        });
        Ok(host)
    }

    /// Returns the dictionary of `--words`, if that option was given.
    pub fn own_dictionary(&self) -> Result<Option<Dictionary>, Failure> {
        if let Some(known) = self.own_dictionary.get() {
            return Ok(known.clone());
        }
        let dictionary = match &self.settings.words {
            Some(path) => {
                Some(Dictionary::new(word_list::read(path, &self.settings, &*self.console)?.words))
            }
            None => None,
        };
        Ok(self.own_dictionary.get_or_init(|| dictionary).clone())
    }
}

/// Parses the value of an option that takes a time in seconds.
pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a positive number of seconds")
}
