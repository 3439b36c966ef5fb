//! The language, inside another program.

use std::any::TypeId;
use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use rhai::{Dynamic, Engine};

use super::{Error, Value};
use crate::language::{Ending, Host, Language, Layout, RunError, Source, thrown};
use crate::library::Topic;
use crate::ruby::{MixedSession, SourceKind};
use crate::support::chance::Chance;
use crate::support::console::{self, ConsoleError, Picture};
use crate::support::files::Access;
use crate::support::interrupt::Interrupt;
use crate::support::memory::MemoryLimit;

/// Where a session's `puts` and games write, and where its `gets` and games read.
pub trait Console {
    /// Shows text, which need not end a line.
    fn write(&mut self, text: &str) -> io::Result<()>;

    /// Shows `prompt`, and reads a line without its line ending. `None` is the end of input.
    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>>;

    /// Shows text that comes from a [`Prompt`](crate::Prompt) and is not a script's output, so that
    /// a console can style it. By default it calls [`Self::write`].
    fn write_as(&mut self, _kind: TextKind, text: &str) -> io::Result<()> {
        self.write(text)
    }

    /// Shows a plot, which is given both as an SVG image and in characters. By default it writes the characters.
    fn draw(&mut self, _svg: &str, characters: &str) -> io::Result<()> {
        self.write(characters)
    }
}

/// The kinds of text that a [`Prompt`](crate::Prompt) shows apart from a script's output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextKind {
    /// The lines of an entry that is about to run, without their prompts.
    Entry,
    /// A pasted line that a question has taken.
    Answer,
    /// An error.
    Error,
    /// A warning, or the Rhai for a line of Ruby.
    Note,
}

struct CallersConsole(RefCell<Box<dyn Console>>);

impl console::Console for CallersConsole {
    fn write(&self, text: &str) -> Result<(), ConsoleError> {
        Ok(self.0.borrow_mut().write(text)?)
    }

    fn draw(&self, picture: &Picture) -> Result<(), ConsoleError> {
        Ok(self.0.borrow_mut().draw(&picture.svg, &picture.text)?)
    }

    fn write_error(&self, text: &str) {
        let _ = self.write(text);
    }

    fn read_line(&self, prompt: &str) -> Result<Option<String>, ConsoleError> {
        Ok(self.0.borrow_mut().read_line(prompt)?)
    }

    fn is_interactive(&self) -> bool {
        false
    }
}

type Registration = Box<dyn FnOnce(&mut Engine)>;

/// The choices that are made before a [`Session`] starts.
#[must_use]
pub struct SessionBuilder {
    console: Box<dyn Console>,
    seed: Option<u64>,
    memory_limit: MemoryLimit,
    access: Access,
    functions: Vec<Registration>,
}

impl SessionBuilder {
    /// Makes the same random choices as `guesswork --seed`.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Stops an entry once the whole program uses this many mebibytes. That needs
    /// [`CountingAllocator`](crate::CountingAllocator) as the global allocator. By default there is no limit.
    pub fn max_memory(self, mib: usize) -> Self {
        Self { memory_limit: MemoryLimit::of_mib(mib), ..self }
    }

    /// Lets entries read, write and import files, and read the environment, with this program's rights.
    pub fn allow_files(self) -> Self {
        Self { access: Access::Full, ..self }
    }

    /// Adds a function of `N` parameters. Its error is thrown, and a script can catch it.
    pub fn function<const N: usize>(
        mut self,
        name: &str,
        function: impl Fn([Value; N]) -> Result<Value, String> + 'static,
    ) -> Self {
        let name = name.to_owned();
        self.functions.push(Box::new(move |engine| {
            engine.register_raw_fn(
                name,
                [TypeId::of::<Dynamic>(); N],
                move |context, arguments| {
                    let values =
                        std::array::from_fn(|at| Value::of(context.engine(), arguments[at]));
                    function(values).map(Value::into_script).map_err(thrown)
                },
            );
        }));
        self
    }

    /// Starts the session.
    pub fn build(self) -> Session {
        let console = Rc::new(CallersConsole(RefCell::new(self.console)));
        let chance = Chance::from_seed(self.seed.unwrap_or_else(Chance::fresh_seed));
        let host = Host::new(console, Interrupt::default(), chance, None);
        host.memory_limit.set(self.memory_limit);
        host.access.replace(self.access);
        let session = MixedSession::extended(host.clone(), &Topic::OWN, |engine| {
            for register in self.functions {
                register(engine);
            }
        });
        Session { session: Some(session), host, entries: 0 }
    }
}

/// The prompt's language, with variables and functions that last from one entry to the next.
///
/// It has every native function but `spawn`. Files need [`SessionBuilder::allow_files`]. An entry runs on the
/// calling thread, on a stack of its own, so runaway recursion is an error like any other.
pub struct Session {
    /// This is `None` only while the session is being dropped.
    session: Option<MixedSession>,
    host: Rc<Host>,
    entries: usize,
}

impl Session {
    /// Begins a session over `console`.
    pub fn builder(console: impl Console + 'static) -> SessionBuilder {
        let (console, memory_limit) = (Box::new(console), MemoryLimit::NONE);
        SessionBuilder {
            console,
            seed: None,
            memory_limit,
            access: Access::None,
            functions: Vec::new(),
        }
    }

    /// Reads all later entries as Ruby, as `:ruby` does.
    pub fn choose_ruby(&mut self) {
        self.choose(Language::Ruby);
    }

    /// Reads all later entries as Rhai, as `:rhai` does.
    pub fn choose_rhai(&mut self) {
        self.choose(Language::Rhai);
    }

    fn choose(&mut self, language: Language) {
        self.session.as_mut().expect("the session has not been dropped").choose(language);
    }

    /// Runs Rhai, or a line of Ruby, and gives its value.
    pub fn evaluate(&mut self, entry: &str) -> Result<Value, Error> {
        self.run(entry, |session, value| session.convert(|| Ok(Value::of(session.engine(), value))))
    }

    /// Runs an entry like [`Self::evaluate`], but returns the value as the prompt shows it.
    pub fn inspect(&mut self, entry: &str) -> Result<String, Error> {
        self.run(entry, |session, value| session.inspect(value, Layout::Plain))
    }

    /// Returns the session's interrupt. Raising it ends the running entry, or else the next one,
    /// and keeps the session. It is cleared when that entry returns [`Error::Interrupted`].
    pub fn interrupt(&self) -> Interrupt {
        self.host.interrupt.clone()
    }

    fn run<T>(
        &mut self,
        entry: &str,
        convert: impl FnOnce(&MixedSession, &Dynamic) -> Result<T, RunError>,
    ) -> Result<T, Error> {
        self.entries += 1;
        let session = self.session.as_mut().expect("the session has not been dropped");
        let result = self.host.on_own_stack(|| {
            let source = Source::new(&format!("entry {}", self.entries), entry);
            match session
                .in_rhai(&source, SourceKind::Expression)
                .and_then(|rhai| session.run_entry(&rhai))
            {
                Ok(Ending::Value(value)) => {
                    let converted = convert(session, &value);
                    self.host.interrupt.check().map_err(|_| Error::Interrupted)?;
                    converted.map_err(run_error)
                }
                Ok(Ending::Exit(status)) => Err(Error::Exit(status)),
                Err(error) => Err(run_error(error)),
            }
        });
        if matches!(result, Err(Error::Interrupted)) {
            self.host.interrupt.clear();
        }
        result
    }
}

impl Drop for Session {
    /// Rhai drops nested values by recursion, so this needs the session's big stack.
    fn drop(&mut self) {
        self.host.on_own_stack(|| drop(self.session.take()));
    }
}

fn run_error(error: RunError) -> Error {
    match error {
        RunError::Script(fault) => Error::Script(fault.render(false)),
        RunError::Console(error) => console_error(error),
    }
}

pub(super) fn console_error(error: ConsoleError) -> Error {
    match error {
        ConsoleError::Interrupted(_) => Error::Interrupted,
        ConsoleError::OutOfMemory(error) => Error::Script(error.to_string()),
        other => Error::Console(other.to_string()),
    }
}
