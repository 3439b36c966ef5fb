//! The flag that long work polls, so that Ctrl-C and time limits can stop it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// How long a waiting thread goes without looking at the flag.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Work stopped because the flag was raised.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// A request to stop. Clones share one flag.
#[derive(Debug, Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn clear(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<(), Interrupted> {
        if self.is_raised() { Err(Interrupted) } else { Ok(()) }
    }

    /// Waits for a message. `None` means that the sender is gone or the deadline has passed.
    pub fn receive<T>(
        &self,
        receiver: &Receiver<T>,
        deadline: Option<Instant>,
    ) -> Result<Option<T>, Interrupted> {
        loop {
            self.check()?;
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            match receiver.recv_timeout(left.map_or(POLL_INTERVAL, |left| left.min(POLL_INTERVAL)))
            {
                Ok(message) => return Ok(Some(message)),
                Err(RecvTimeoutError::Timeout) if left != Some(Duration::ZERO) => {}
                Err(_) => return Ok(None),
            }
        }
    }

    pub fn sleep(&self, duration: Duration) -> Result<(), Interrupted> {
        let (_sender, silence) = mpsc::channel::<()>();
        self.receive(&silence, Instant::now().checked_add(duration)).map(drop)
    }

    /// Runs work that cannot poll on a thread of its own, which an interrupt leaves to finish
    /// unheard.
    pub fn outlast<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Interrupted> {
        self.check()?;
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(work()).is_ok());
        Ok(self.receive(&receiver, None)?.expect("the worker sends before it ends"))
    }
}
