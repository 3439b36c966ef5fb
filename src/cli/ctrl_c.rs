//! Ctrl-C raises the interrupt flag instead of ending the process.

use std::time::{Duration, Instant};

use super::Status;
use crate::interrupt::Interrupt;

/// Pressed again after being ignored for this long, Ctrl-C does end the process.
const PATIENCE: Duration = Duration::from_secs(3);

pub fn watch() -> Interrupt {
    let interrupt = Interrupt::default();
    let flag = interrupt.clone();
    let mut raised_at = Instant::now();
    // Where no handler can be installed, Ctrl-C keeps its usual meaning.
    let _ = ctrlc::set_handler(move || {
        if !flag.is_raised() {
            raised_at = Instant::now();
            flag.raise();
        } else if raised_at.elapsed() > PATIENCE {
            std::process::exit(Status::INTERRUPTED.code().into());
        }
    });
    interrupt
}
