//! Ctrl-C, SIGTERM and SIGHUP raise the interrupt flag instead of ending the process.

use std::time::{Duration, Instant};

use super::Status;
use crate::support::interrupt::Interrupt;

/// If an interrupt has been ignored for this long, another Ctrl-C does end the process.
const FORCED_EXIT_DELAY: Duration = Duration::from_secs(3);

/// Installs the handlers, and returns the flag that they raise. It must be called on the thread
/// that reads the keyboard.
pub fn watch() -> Interrupt {
    let interrupt = Interrupt::default();
    let flag = interrupt.clone();
    let mut raised_at = Instant::now();
    // Where no handler can be installed, a signal keeps its usual meaning.
    let _ = ctrlc::set_handler(move || {
        if flag.ending_signal().is_some() {
            return;
        }
        if !flag.is_raised() {
            raised_at = Instant::now();
            flag.raise();
        } else if raised_at.elapsed() > FORCED_EXIT_DELAY {
            exit_at_once(Status::INTERRUPTED);
        }
    });
    #[cfg(unix)]
    let _ = ending::watch(interrupt.clone());
    #[cfg(unix)]
    let _ = suspension().thread_unblock();
    interrupt
}

/// Blocks Ctrl-Z in the calling thread and the threads that it starts, except the one that calls [`watch`]. If another
/// thread received the signal, rustyline would set the terminal up again before the process had stopped.
pub fn block_ctrl_z() {
    #[cfg(unix)]
    let _ = suspension().thread_block();
}

#[cfg(unix)]
fn suspension() -> nix::sys::signal::SigSet {
    nix::sys::signal::Signal::SIGTSTP.into()
}

fn exit_at_once(status: Status) -> ! {
    crate::process::end_all();
    std::process::exit(status.code().into())
}

#[cfg(unix)]
mod ending {
    use std::time::{Duration, Instant};
    use std::{io, thread};

    use nix::sys::pthread::{pthread_kill, pthread_self};
    use nix::sys::signal::Signal;
    use signal_hook::consts::SIGTERM;
    use signal_hook::iterator::Signals;

    use super::{Interrupt, Status};

    /// The time that a command gets to save its work.
    const GRACE: Duration = Duration::from_secs(10);
    const WAKE_INTERVAL: Duration = Duration::from_millis(50);

    pub fn watch(interrupt: Interrupt) -> io::Result<()> {
        let mut signals = Signals::new([SIGTERM].into_iter().chain(hang_up_unless_ignored()))?;
        let reader = pthread_self();
        let watcher = move || {
            let Some(signal) = signals.forever().next() else { return };
            interrupt.end(signal as u8);
            let started = Instant::now();
            while started.elapsed() < GRACE {
                // rustyline stops waiting for a key only when its own thread gets SIGINT.
                let _ = pthread_kill(reader, Signal::SIGINT);
                thread::sleep(WAKE_INTERVAL);
            }
            super::exit_at_once(Status::after_signal(signal as u8));
        };
        thread::Builder::new().spawn(watcher).map(drop)
    }

    /// Returns SIGHUP, unless it is ignored: a run under `nohup` must go on.
    #[cfg(target_os = "linux")]
    fn hang_up_unless_ignored() -> Option<i32> {
        use procfs::FromRead;
        use signal_hook::consts::SIGHUP;

        let status = procfs::process::Status::from_file("/proc/self/status").ok()?;
        let is_ignored = status.sigign & (1 << (SIGHUP - 1)) != 0;
        if is_ignored { None } else { Some(SIGHUP) }
    }

    /// Only Linux shows whether SIGHUP is ignored, so elsewhere the signal is left alone.
    #[cfg(not(target_os = "linux"))]
    fn hang_up_unless_ignored() -> Option<i32> {
        None
    }
}
