//! What every subcommand is given: the console, the interrupt, and the options that all share.

use std::cell::OnceCell;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use encoding_rs::Encoding;

use super::{Failure, Outcome, Status, words};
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

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Chance, words and memory")]
pub struct Settings {
    /// Make the same random choices on every run
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Fix the games' next random choices: a secret, or the computer's guess
    #[arg(long, global = true, value_name = "A,B,...", value_delimiter = ',')]
    pub picks: Vec<String>,
    /// Play with these words instead of the built-in lists
    #[arg(long, global = true, value_name = "FILE")]
    pub words: Option<PathBuf>,
    /// In a word list, read this column or JSON field: its name, or its number from 1
    #[arg(long, global = true, value_name = "NAME")]
    pub column: Option<String>,
    /// In a word list, leave out the first N lines, and take no other for a title
    #[arg(long, global = true, value_name = "N")]
    pub skip: Option<usize>,
    /// Read a word list in this encoding, such as latin1 or windows-1251 [default: UTF-8]
    #[arg(long, global = true, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
    /// Stop a script or an entry that takes more than MIB mebibytes [default: 2048]
    #[arg(long, global = true, value_name = "MIB")]
    pub max_memory: Option<NonZeroUsize>,
    /// Run scripts in Rhai's own evaluator alone, which is much slower and means the same
    #[arg(long, global = true)]
    pub no_fast_path: bool,
}

impl Settings {
    /// The options for reading a word list, as words of a command line.
    pub fn list_options(&self) -> Vec<String> {
        let options = [
            ("--column", self.column.clone()),
            ("--skip", self.skip.map(|lines| lines.to_string())),
            ("--encoding", self.encoding.map(|encoding| encoding.name().to_owned())),
        ];
        options
            .into_iter()
            .filter_map(|(name, value)| Some([name.to_owned(), value?]))
            .flatten()
            .collect()
    }
}

#[derive(Clone)]
pub struct Context {
    pub console: Rc<dyn Console>,
    pub interrupt: Interrupt,
    pub settings: Settings,
    /// The line editor behind the console, when a person is at a terminal.
    pub terminal: Option<Rc<Terminal>>,
    /// The user's history and init file, which a recording or a replay does without.
    pub profile: Option<Profile>,
    /// How many transcripts this command is being replayed within.
    pub replay_depth: usize,
    pub access: Access,
    /// The list of `--words`, read when first asked for.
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

    /// With `writes_files`, a closed output does not stop the command. In a replay it always does,
    /// since that is how a transcript ends its run.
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

    /// The user's seed, that of a grader which runs this program, or a new one on each call.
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

    /// That of `--words`.
    pub fn own_dictionary(&self) -> Result<Option<Dictionary>, Failure> {
        if let Some(known) = self.own_dictionary.get() {
            return Ok(known.clone());
        }
        let file =
            self.settings.words.as_deref().map(|path| words::read(path, self)).transpose()?;
        Ok(self.own_dictionary.get_or_init(|| file.map(|file| Dictionary::new(file.words))).clone())
    }
}

/// For an option that takes a time in seconds.
pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a positive number of seconds")
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    let found = Encoding::for_label_no_replacement(name.as_bytes());
    found.ok_or("expected the name of an encoding, such as latin1, iso-8859-2 or windows-1251")
}
