//! The flag that long work polls, so that Ctrl-C and time limits can stop it.

mod polling;
mod timer;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::memory;
use super::platform::{IS_BROWSER, Instant};
pub use polling::Watcher;
pub use timer::Timer;

/// A waiting thread checks the flag at least this often.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Work stopped because the flag was raised.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// A request to stop. Clones share one flag.
#[derive(Debug, Clone, Default)]
pub struct Interrupt(Arc<Flags>);

#[derive(Debug, Default)]
struct Flags {
    is_raised: AtomicBool,
    /// The number of the signal that has asked the process to end, or 0 if none has.
    ending_signal: AtomicU8,
}

impl Interrupt {
    /// Asks the work to stop. Any thread may call this, and so may a signal handler.
    pub fn raise(&self) {
        self.0.is_raised.store(true, Ordering::Relaxed);
    }

    /// Withdraws the request.
    pub fn clear(&self) {
        self.0.is_raised.store(false, Ordering::Relaxed);
    }

    /// Returns whether the work has been asked to stop.
    #[inline]
    pub fn is_raised(&self) -> bool {
        if IS_BROWSER {
            polling::count_check();
        }
        self.0.is_raised.load(Ordering::Relaxed)
    }

    /// Raises the flag for a signal such as SIGTERM, which, unlike Ctrl-C, also asks the REPL to exit.
    pub(crate) fn end(&self, signal: u8) {
        self.0.ending_signal.store(signal, Ordering::SeqCst);
        self.raise();
    }

    /// Returns the signal that was given to [`Self::end`]. Clearing the flag does not reset it.
    pub(crate) fn ending_signal(&self) -> Option<u8> {
        match self.0.ending_signal.load(Ordering::SeqCst) {
            0 => None,
            signal => Some(signal),
        }
    }

    /// Fails if the flag is raised, or if this thread's script has passed its memory limit.
    pub(crate) fn check(&self) -> Result<(), Interrupted> {
        if self.is_raised() || memory::is_exceeded() { Err(Interrupted) } else { Ok(()) }
    }

    /// Waits for a message. `None` means that the sender is gone or the deadline has passed.
    pub(crate) fn receive<T>(
        &self,
        receiver: &Receiver<T>,
        deadline: Option<Instant>,
    ) -> Result<Option<T>, Interrupted> {
        loop {
            self.check()?;
            let left = time_to_wait(deadline);
            match receiver.recv_timeout(left) {
                Ok(message) => return Ok(Some(message)),
                Err(RecvTimeoutError::Timeout) if !left.is_zero() => {}
                Err(_) => return Ok(None),
            }
        }
    }

    pub(crate) fn sleep(&self, duration: Duration) -> Result<(), Interrupted> {
        let deadline = Instant::now().checked_add(duration);
        if !IS_BROWSER {
            let (_sender, silence) = mpsc::channel::<()>();
            return self.receive(&silence, deadline).map(drop);
        }
        while let left = time_to_wait(deadline)
            && !left.is_zero()
        {
            polling::poll(left);
            self.check()?;
        }
        Ok(())
    }

    /// Runs `work` on a new thread, for work that cannot poll the flag. After an interrupt the thread keeps running,
    /// and its result is dropped. In a browser the work always runs to its end.
    pub(crate) fn run_detached<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Interrupted> {
        self.check()?;
        if IS_BROWSER {
            let result = work();
            polling::poll(Duration::ZERO);
            return self.check().map(|()| result);
        }
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            memory::flush_count_at_thread_exit();
            sender.send(work()).is_ok()
        });
        Ok(self.receive(&receiver, None)?.expect("the worker sends before it ends"))
    }

    /// Runs work that polls a flag but is slow to stop. Like [`Self::run_detached`], this returns at once after an
    /// interrupt, but it also raises the flag that `work` was given.
    pub(crate) fn run_stoppable<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T, Interrupted> {
        let (stop, own) = (Self::default(), self.clone());
        let flag = if IS_BROWSER { own } else { stop.clone() };
        let result = self.run_detached(move || work(&flag));
        stop.raise();
        result
    }
}

/// Returns how long to wait before the flag is checked again.
fn time_to_wait(deadline: Option<Instant>) -> Duration {
    let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
    left.map_or(POLL_INTERVAL, |left| left.min(POLL_INTERVAL))
}
