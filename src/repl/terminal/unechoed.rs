//! Keeping the terminal from echoing keys between rustyline's reads of one entry.
//!
//! An echo there would add rows that the entry's editor does not know of.

#[cfg(unix)]
pub fn while_unechoed<T>(work: impl FnOnce() -> T) -> T {
    use nix::sys::termios::{LocalFlags, SetArg, tcgetattr, tcsetattr};

    let Ok(usual) = tcgetattr(std::io::stdin()) else { return work() };
    let mut unechoed = usual.clone();
    unechoed.local_flags.remove(LocalFlags::ECHO | LocalFlags::ICANON | LocalFlags::ISIG);
    let _ = tcsetattr(std::io::stdin(), SetArg::TCSANOW, &unechoed);
    let result = work();
    let _ = tcsetattr(std::io::stdin(), SetArg::TCSANOW, &usual);
    result
}

#[cfg(not(unix))]
pub fn while_unechoed<T>(work: impl FnOnce() -> T) -> T {
    work()
}
