//! Raising an interrupt after a delay.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{Interrupt, Watcher};
use crate::support::platform::{IS_BROWSER, Instant};

/// Raises an interrupt after a delay, unless it is dropped first.
pub struct Timer {
    waiter: Option<(Sender<()>, JoinHandle<()>)>,
    _watcher: Option<Watcher>,
}

impl Timer {
    pub fn start(delay: Duration, interrupt: Interrupt) -> Self {
        if IS_BROWSER {
            let (started, pending) = (Instant::now(), std::cell::Cell::new(Some(interrupt)));
            let watcher = Watcher::start(move || {
                if started.elapsed() >= delay
                    && let Some(interrupt) = pending.take()
                {
                    interrupt.raise();
                }
            });
            return Self { waiter: None, _watcher: Some(watcher) };
        }
        let (sender, cancelled) = mpsc::channel();
        let waiter = thread::Builder::new().spawn(move || {
            if cancelled.recv_timeout(delay) == Err(RecvTimeoutError::Timeout) {
                interrupt.raise();
            }
        });
        Self { waiter: waiter.ok().map(|waiter| (sender, waiter)), _watcher: None }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        if let Some((sender, waiter)) = self.waiter.take() {
            drop(sender);
            let _ = waiter.join();
        }
    }
}
