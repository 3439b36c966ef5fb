//! Running a transcript's command within a time limit.

use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::document::{Document, Run};
use super::fault::{Fault, Problem};
use super::loosening::loosen;
use super::marks::{Commands, read_time_limit};
use super::replayer::{Mode, Replayer};
use crate::games::input::{BadCommand, split_command};
use crate::language::on_big_stack;
use crate::support::console::Console;
use crate::support::interrupt::{Interrupt, Interrupted, Watcher};
use crate::support::platform::{IS_BROWSER, Instant};

/// How long to wait for a run that was told to stop.
const GRACE: Duration = Duration::from_secs(1);

/// How many times wildcards are added to a recording before it is reported as not replayable.
const MAX_LOOSENINGS: usize = 3;

/// Runs `guesswork` with these arguments, and gives its exit status.
pub type Runner = Arc<dyn Fn(Vec<String>, Rc<dyn Console>, Interrupt) -> u8 + Send + Sync>;

pub struct Replay {
    pub runner: Runner,
    pub time_limit: Duration,
    pub interrupt: Interrupt,
}

impl Replay {
    pub fn check(&self, run: &Run) -> Result<Option<Fault>, Interrupted> {
        Ok(self.play(run, Mode::Check)?.err())
    }

    /// Returns the document's text, changed so that the failed runs pass. `failed` has a flag for
    /// each of the document's runs.
    pub fn update(
        &self,
        document: &Document,
        failed: &[bool],
    ) -> Result<Result<String, Fault>, Interrupted> {
        let mut runs = document.runs.clone();
        for (run, _) in runs.iter_mut().zip(failed).filter(|(_, failed)| **failed) {
            match self.play(run, Mode::Update)? {
                Ok(screen) => *run = run.showing(screen),
                Err(fault) => return Ok(Err(fault)),
            }
        }
        // The new text is parsed and replayed once more, so that an update never saves a run that fails.
        let text = document.text_with(&runs);
        let reread = Document::parse(&document.path, text.clone(), Commands::Guesswork);
        for (index, old) in document.runs.iter().enumerate().filter(|&(index, _)| failed[index]) {
            if reread.runs.len() != runs.len() || self.check(&reread.runs[index])?.is_some() {
                return Ok(Err(Fault::at(old.line, Problem::Unrepeatable)));
            }
        }
        Ok(Ok(text))
    }

    /// Replays a new recording, and returns it with wildcards wherever the replay differs.
    pub fn loosened(&self, recording: &Run) -> Result<Result<Run, Fault>, Interrupted> {
        let mut run = recording.clone();
        for _ in 0..MAX_LOOSENINGS {
            match self.play(&run, Mode::Update)? {
                Ok(screen) if screen == run.screen => return Ok(Ok(run)),
                Ok(screen) => run = run.showing(loosen(&run.screen, &screen)),
                Err(_) => break,
            }
        }
        Ok(self.check(&run)?.map_or(Ok(run), Err))
    }

    fn play(&self, run: &Run, mode: Mode) -> Result<Result<Vec<String>, Fault>, Interrupted> {
        let failure = |problem| Ok(Err(Fault::at(run.line, problem)));
        let arguments = match split_command(&run.arguments) {
            Ok(arguments) => arguments,
            Err(BadCommand::Shell(operator)) => return failure(Problem::Shell(operator)),
            Err(_) => return failure(Problem::Quoting),
        };
        let (stop, expired) = (Interrupt::default(), Interrupt::default());
        let job = {
            let (run, runner, stop, expired) =
                (run.clone(), self.runner.clone(), stop.clone(), expired.clone());
            move || {
                let replayer = Rc::new(Replayer::new(&run, mode, expired, stop.clone()));
                let status = runner(arguments, replayer.clone(), stop);
                replayer.finish(status)
            }
        };
        let end = move || {
            expired.raise();
            stop.raise();
        };
        let time_limit = self.time_limit.max(read_time_limit(&run.arguments).unwrap_or_default());
        let outcome = if IS_BROWSER {
            self.on_this_thread(job, end, time_limit)?
        } else {
            self.on_new_thread(job, end, time_limit)?
        };
        outcome.map_or_else(failure, Ok)
    }

    /// Runs the job on a new thread, and calls `end` if the time limit passes or the replay is interrupted.
    fn on_new_thread<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
        end: impl Fn(),
        time_limit: Duration,
    ) -> Result<Result<T, Problem>, Interrupted> {
        let (sender, receiver) = mpsc::channel();
        let worker = match on_big_stack(move || drop(sender.send(job()))) {
            Ok(worker) => worker,
            Err(error) => return Ok(Err(Problem::NoThread(error.to_string()))),
        };
        let deadline = Instant::now().checked_add(time_limit);
        let waited = self.interrupt.receive(&receiver, deadline);
        if let Ok(Some(outcome)) = waited {
            // The thread is joined, so that its stack is freed before the next run allocates one.
            let _ = worker.join();
            return Ok(Ok(outcome));
        }
        end();
        let _ = receiver.recv_timeout(GRACE);
        waited?;
        let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        Ok(Err(if is_late { Problem::TimedOut(time_limit) } else { Problem::Crashed }))
    }

    fn on_this_thread<T>(
        &self,
        job: impl FnOnce() -> T,
        end: impl Fn() + 'static,
        time_limit: Duration,
    ) -> Result<Result<T, Problem>, Interrupted> {
        let (started, interrupt) = (Instant::now(), self.interrupt.clone());
        let is_late = move || started.elapsed() >= time_limit;
        let _watcher = Watcher::start(move || {
            if is_late() || interrupt.is_raised() {
                end();
            }
        });
        let outcome = job();
        self.interrupt.check()?;
        Ok(if is_late() { Err(Problem::TimedOut(time_limit)) } else { Ok(outcome) })
    }
}
