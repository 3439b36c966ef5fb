//! The state that native functions can use: the console, randomness, the word lists, and the means to stop a script.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::collections::HashSet;
use std::fmt::Display;
use std::path::Path;
use std::rc::{Rc, Weak};
use std::{io, thread};

use rhai::{
    Dynamic, DynamicReadLock, Engine, EvalAltResult, GlobalRuntimeState, ImmutableString, Module,
    NativeCallContext, Position,
};

use super::backtrace::BacktraceRecorder;
use super::catalog::Catalog;
use super::direct_calls::{DirectCalls, ShortCuts};
use super::lookups::LookupCachePool;
use super::natives::Natives;
use super::{Native, Source};
use crate::games::dialogues::DialogueError;
use crate::games::rules::{Dictionary, GuessRule};
use crate::support::chance::Chance;
use crate::support::console::{Console, ConsoleError, Redirected, Screen};
use crate::support::files::{Access, FileError, GivenFiles};
use crate::support::interrupt::{Interrupt, Interrupted};
use crate::support::memory::{self, MemoryLimit};
use crate::support::platform::{self, IS_BROWSER};

pub const MAX_CALL_DEPTH: usize = if IS_BROWSER { 500 } else { 20_000 };
/// The size of a session's stack. For a browser, `web/.cargo/config.toml` reserves it.
const STACK_BYTES: usize = if IS_BROWSER { 2 << 20 } else { 512 << 20 };

thread_local! {
    /// The size of this thread's stack, which is less than `STACK_BYTES` under `ulimit -v`.
    static OWN_STACK_BYTES: Cell<usize> = const { Cell::new(STACK_BYTES) };
}

/// Starts a thread with the stack that a [`super::Session`] counts on.
pub fn on_big_stack<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<thread::JoinHandle<T>> {
    let bytes = memory::stack_bytes(STACK_BYTES, 1);
    thread::Builder::new().stack_size(bytes).spawn(move || {
        OWN_STACK_BYTES.set(bytes);
        memory::flush_count_at_thread_exit();
        work()
    })
}

/// A reason to end a script, which no `try` can catch.
#[derive(Debug)]
pub enum Halt {
    Console(ConsoleError),
    StackFull,
    /// A class's `to_string` has failed. Rhai would ignore that error, and print the type's name.
    Failed(Box<EvalAltResult>),
}

/// Starts a progress bar, given the number of steps and what a step is called. The closure that it
/// returns owns the bar, and is called with the number of steps done.
pub type StartProgress = fn(Screen, u64, &'static str) -> Box<dyn Fn(u64)>;

pub struct Host {
    pub console: Rc<dyn Console>,
    /// The console as scripts see it, which is a redirectable wrapper around `console`.
    pub script_console: Redirected,
    pub interrupt: Interrupt,
    chance: RefCell<Chance>,
    /// The dictionary given with `--words`. `None` means the built-in lists, which are not loaded until a script needs
    /// them.
    dictionary: Option<Dictionary>,
    /// Why the script must end. It stays set, because Rhai's `map` and its like turn a termination
    /// into an error that `try` can catch.
    halt: RefCell<Option<Halt>>,
    is_halted: Cell<bool>,
    stack_top: Cell<usize>,
    /// How many bytes of stack a script's calls may use, which is half of the stack. The rest is for cloning, comparing
    /// and dropping deep values, which Rhai does by recursion.
    call_stack_bytes: Cell<usize>,
    pub access: RefCell<Access>,
    pub given_files: RefCell<GivenFiles>,
    pub memory_limit: Cell<MemoryLimit>,
    /// The guess rule that the command line will apply to the script's game. The game's clue table
    /// must suit it.
    pub usual_guess_rule: Cell<GuessRule>,
    pub start_progress: Cell<StartProgress>,
    /// Whether a contest forbids its entrants to use `solve` and the built-in players.
    pub bars_solver: Cell<bool>,
    /// Whether the fast path is on. If it is off, Rhai's evaluator runs all code. This must not
    /// change while a session lasts.
    pub uses_fast_path: Cell<bool>,
    pub short_cuts: ShortCuts,
    pub backtrace: BacktraceRecorder,
    /// The engine of the session that was started last.
    engine: RefCell<Weak<Engine>>,
    /// The functions, imports and constants of that session, for native code that has no context.
    definitions: RefCell<Option<GlobalRuntimeState>>,
    /// Whether the output ends in the middle of a line. Only `write` can leave it so.
    pub is_mid_line: Cell<bool>,
}

/// What a native function can reach from its engine.
#[derive(Clone)]
pub struct EngineTag {
    pub host: Rc<Host>,
    pub direct_calls: Rc<dyn DirectCalls>,
    pub natives: Rc<Natives>,
    /// The catalog is built when it is first asked for.
    pub catalog: Rc<OnceCell<Rc<Catalog>>>,
    pub lookups: Rc<LookupCachePool>,
    /// The names of the closures that have no side effects.
    pub pure_closures: Rc<RefCell<HashSet<ImmutableString>>>,
    /// The names of the closures that expect an item as a parameter: they name one, and never use `this`.
    pub closures_by_parameter: Rc<RefCell<HashSet<ImmutableString>>>,
}

pub fn catalog_of(engine: &Engine) -> Rc<Catalog> {
    let tag = EngineTag::of(engine);
    tag.catalog.get_or_init(|| Catalog::of(engine, &tag.natives).into()).clone()
}

impl EngineTag {
    pub fn of(engine: &Engine) -> DynamicReadLock<'_, Self> {
        engine.default_tag().read_lock().expect("a session's engine has one")
    }
}

impl Host {
    /// Makes a host. The caller must be on a thread from [`on_big_stack`], or else use the host
    /// only within [`Self::on_own_stack`].
    pub fn new(
        console: Rc<dyn Console>,
        interrupt: Interrupt,
        chance: Chance,
        dictionary: Option<Dictionary>,
    ) -> Rc<Self> {
        Rc::new(Self {
            script_console: Redirected::new(console.clone()),
            console,
            interrupt,
            chance: RefCell::new(chance),
            dictionary,
            halt: RefCell::new(None),
            is_halted: Cell::new(false),
            stack_top: Cell::new(stack_position()),
            call_stack_bytes: Cell::new(OWN_STACK_BYTES.get() / 2),
            access: RefCell::default(),
            given_files: RefCell::default(),
            usual_guess_rule: Cell::default(),
            memory_limit: Cell::new(MemoryLimit::NONE),
            start_progress: Cell::new(|_, _, _| Box::new(|_| ())),
            bars_solver: Cell::new(false),
            uses_fast_path: Cell::new(true),
            short_cuts: ShortCuts::default(),
            backtrace: BacktraceRecorder::default(),
            engine: RefCell::default(),
            definitions: RefCell::default(),
            is_mid_line: Cell::new(false),
        })
    }

    /// Runs `work` on the calling thread, but on a stack as big as that of [`on_big_stack`].
    pub fn on_own_stack<T>(&self, work: impl FnOnce() -> T) -> T {
        let bytes = if IS_BROWSER { STACK_BYTES } else { memory::stack_bytes(STACK_BYTES, 1) };
        platform::on_new_stack(bytes, || {
            self.stack_top.set(stack_position());
            self.call_stack_bytes.set(bytes / 2);
            work()
        })
    }

    /// Returns the host of the engine that called a native function.
    pub fn of(engine: &Engine) -> Rc<Self> {
        EngineTag::of(engine).host.clone()
    }

    pub fn set_engine(&self, engine: &Rc<Engine>) {
        self.engine.replace(Rc::downgrade(engine));
    }

    pub fn engine(&self) -> Rc<Engine> {
        self.engine.borrow().upgrade().expect("only a session runs scripts")
    }

    pub fn remember_definitions(&self, global: &GlobalRuntimeState) {
        self.definitions.replace(Some(global.clone()));
    }

    pub fn forget_definitions(&self) {
        self.definitions.take();
    }

    /// Changes a session's library of functions in place, so that adding one costs the same however
    /// many there are.
    pub fn change_functions(
        &self,
        global: &mut GlobalRuntimeState,
        change: impl FnOnce(&mut Module),
    ) {
        let mut definitions = self.definitions.borrow_mut();
        definitions.iter_mut().for_each(|it| it.lib.clear());
        change(Rc::make_mut(&mut global.lib[0]));
        definitions.iter_mut().for_each(|it| it.lib.clone_from(&global.lib));
    }

    /// Runs script code for a caller that has no context, and cannot pass an error on. An error ends
    /// the script.
    pub fn call_back<T>(
        &self,
        engine: &Engine,
        call: impl FnOnce(&NativeCallContext) -> Native<T>,
    ) -> Result<T, Interrupted> {
        let global = self.definitions.borrow().clone().expect("only a session has instances");
        call(&(engine, "to_string", None, &global, Position::NONE).into()).map_err(|error| {
            if !self.is_stopped() {
                drop(self.stop(Halt::Failed(error)));
            }
            Interrupted
        })
    }

    /// Borrows the source of chance. The borrow must end before any script code runs.
    pub fn chance(&self) -> RefMut<'_, Chance> {
        self.chance.borrow_mut()
    }

    /// Returns the dictionary given with `--words`, or else the built-in one for words of this
    /// length.
    pub fn dictionary(&self, length: usize) -> Dictionary {
        self.dictionary.clone().unwrap_or_else(|| Dictionary::of_length(length))
    }

    pub fn read_source(&self, path: &Path) -> Result<Source, FileError> {
        let text = self.given_files.borrow().read(path, &self.access.borrow())?;
        Ok(Source::new(&path.to_string_lossy(), &text))
    }

    /// Reports, at the end of a run, any picks that were not used, and any use of chance that a log
    /// cannot repeat.
    pub fn report_on_chance(&self, has_succeeded: bool) {
        let chance = self.chance.borrow();
        if let Some(cause) = chance.cause_of_difference() {
            self.console.explain_difference(cause);
        }
        let unused: Vec<&str> = chance.unused_picks().collect();
        if has_succeeded && !unused.is_empty() {
            self.console.warn(&format!(
                "warning: these picks were not used: {}\nA script's own game takes one with next_pick().\n",
                unused.join(", ")
            ));
        }
    }

    pub fn check_reading(&self) -> Native<()> {
        self.access.borrow().check_reading().map_err(thrown)
    }

    pub fn check_changing(&self) -> Native<()> {
        self.access.borrow().check_changing().map_err(thrown)
    }

    pub fn check_solver_is_allowed(&self) -> Native<()> {
        if self.bars_solver.get() {
            return Err(thrown("this contest bars `solve` and the built-in finders and keepers"));
        }
        Ok(())
    }

    /// Uses the console. If it fails, the script ends.
    pub fn talk<T>(&self, talk: impl FnOnce(&dyn Console) -> Result<T, ConsoleError>) -> Native<T> {
        if self.must_stop() {
            return Err(terminated());
        }
        self.is_mid_line.set(false);
        talk(&self.script_console).map_err(|error| self.stop(Halt::Console(error)))
    }

    /// Runs one of the games' dialogues.
    pub fn play<T>(
        &self,
        dialogue: impl FnOnce(&dyn Console, &mut Chance) -> Result<T, DialogueError>,
    ) -> Native<T> {
        self.is_mid_line.set(false);
        dialogue(&self.script_console, &mut self.chance()).map_err(|error| match error {
            DialogueError::Console(error) => self.stop(Halt::Console(error)),
            other => thrown(other),
        })
    }

    /// Whether the script must end. This is checked before each of its operations.
    #[inline]
    pub fn must_stop(&self) -> bool {
        if self.is_stopped() {
            return true;
        }
        let is_full = self.is_stack_full();
        if is_full {
            drop(self.stop(Halt::StackFull));
        }
        is_full
    }

    #[inline]
    fn is_stack_full(&self) -> bool {
        // The stack grows downward.
        let used = self.stack_top.get().saturating_sub(stack_position());
        used > self.call_stack_bytes.get() || (IS_BROWSER && platform::is_browsers_stack_full(used))
    }

    /// Works like [`Self::must_stop`] without checking the stack. It suits a step that needs no
    /// more stack than the one before.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.interrupt.is_raised() | self.is_halted.get() | memory::is_exceeded()
    }

    /// Returns why the last run was stopped, if it was, and resets that for the next run. The
    /// interrupt stays raised.
    pub fn take_halt(&self) -> Option<Halt> {
        self.is_halted.set(false);
        match self.halt.take() {
            None if self.interrupt.is_raised() => Some(Halt::Console(Interrupted.into())),
            halt => halt,
        }
    }

    #[cold]
    fn stop(&self, halt: Halt) -> Box<EvalAltResult> {
        self.halt.borrow_mut().get_or_insert(halt);
        self.is_halted.set(true);
        terminated()
    }
}

/// Fails if the stack is full. Native code that recurses into a value must call this, since values
/// can be nested to any depth.
pub fn check_stack(engine: &Engine) -> Native<()> {
    if EngineTag::of(engine).host.is_stack_full() {
        return Err(thrown("this value is nested too deeply, or holds itself"));
    }
    Ok(())
}

/// Makes an error that a script can catch. The script gets the message as a string.
pub fn thrown(error: impl Display) -> Box<EvalAltResult> {
    error.to_string().into()
}

fn terminated() -> Box<EvalAltResult> {
    EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE).into()
}

#[inline]
fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).expose_provenance()
}
