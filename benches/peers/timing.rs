//! Running a whole program and timing it.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

#[derive(Debug, Clone)]
pub struct Timed {
    pub wall: Duration,
    /// User and system time, of the program's children too. Zero where the system does not tell.
    pub cpu: Duration,
    pub stdout: String,
}

pub fn guesswork(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_guesswork"));
    command.args(arguments);
    command
}

/// Without the loading of RubyGems, which takes longer than a short job.
pub fn ruby(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new("ruby");
    command.arg("--disable-gems").args(arguments);
    command
}

/// The quickest of `runs` runs, or `None` if the program is not installed.
///
/// # Panics
/// If the program fails, since the time of a failure means nothing.
pub fn best_of(runs: usize, command: &mut Command) -> Option<Timed> {
    let all: Option<Vec<Timed>> = (0..runs).map(|_| once(command)).collect();
    all?.into_iter().min_by_key(|timed| timed.wall)
}

/// For each program, the run with the least `time`. They take turns, so that a slow spell of the
/// machine falls on all of them.
pub fn best_in_turns<const N: usize>(
    rounds: usize,
    time: impl Fn(&Timed) -> Duration,
    round: impl Fn() -> [Option<Timed>; N],
) -> [Option<Timed>; N] {
    let rounds: Vec<_> = (0..rounds).map(|_| round()).collect();
    std::array::from_fn(|at| rounds.iter().filter_map(|round| round[at].clone()).min_by_key(&time))
}

fn once(command: &mut Command) -> Option<Timed> {
    let (cpu_before, started) = (children_cpu(), Instant::now());
    let output = command.stdin(Stdio::null()).output().ok()?;
    let (wall, cpu) = (started.elapsed(), children_cpu() - cpu_before);
    assert!(
        output.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Some(Timed { wall, cpu, stdout: String::from_utf8_lossy(&output.stdout).into_owned() })
}

#[cfg(unix)]
fn children_cpu() -> Duration {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("a process may ask about its children");
    Duration::from_micros(
        (usage.user_time() + usage.system_time()).num_microseconds().unsigned_abs(),
    )
}

#[cfg(not(unix))]
fn children_cpu() -> Duration {
    Duration::ZERO
}
