//! A running program on Unix. Dropping it ends the program and all that it started.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use nix::libc;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::pty::{Winsize, openpty};
use nix::sys::resource::{Resource, setrlimit};
use nix::sys::termios::{self, FlowArg, LocalFlags, OutputFlags, SetArg};
use nix::unistd::{Pid, setsid, ttyname};

use super::load::{Activity, LoadMeter};
use super::sandbox::{MAX_FILE_BYTES, Supervision, Usage, spawn_supervised};
use super::{Command, Deadline, Exit, ProcessError, Received, Wiring, family};
use crate::support::interrupt::Interrupt;

/// While waiting, the program's end and Ctrl-C are checked for at least this often.
const TICK: Duration = Duration::from_millis(2);
/// How often memory and load are measured. The memory limit is enforced by measuring what is in use, since a limit on
/// reserved memory would keep Java from starting.
const MEASURING_INTERVAL: Duration = Duration::from_millis(50);
const READ_BYTES: usize = 16 << 10;
/// The terminal is wide, so that programs that fit their output to the terminal do not wrap it.
const WINDOW: Winsize = Winsize { ws_row: 1000, ws_col: 1000, ws_xpixel: 0, ws_ypixel: 0 };

/// The children that have not been waited for. The lock is held while a child starts, so that the
/// child is never taken for an orphan and never inherits the terminal of another.
static LIVING: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

fn living() -> MutexGuard<'static, Vec<Pid>> {
    LIVING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends all children. It is for when this process must exit at once, with no time to drop them.
pub fn end_all() {
    let living = living();
    for &child in living.iter() {
        family::end(child);
    }
    family::end_orphans(&living);
    // The lock is never released, so that no other thread starts a program in the meantime.
    std::mem::forget(living);
}

/// Runs one of the user's own programs, such as an editor. Any process that it leaves running is not ended.
pub fn run_unwatched(command: &mut std::process::Command) -> io::Result<ExitStatus> {
    family::without_adopting(|| command.status())
}

/// This process's ends of a child's streams. All are non-blocking, and a closed one is `None`.
struct Streams {
    input: Option<File>,
    output: Option<File>,
    errors: Option<File>,
    /// The program's side of its terminal. Typed input is visible here until the program reads it.
    keyboard: Option<File>,
    /// The path of the program's side of its terminal.
    terminal: Option<PathBuf>,
}

pub struct Child {
    process: std::process::Child,
    streams: Streams,
    exit: Option<Exit>,
    buffer: Vec<u8>,
    memory_mib: u64,
    /// The folder of a sandboxed program.
    home: Option<PathBuf>,
    _supervision: Option<Supervision>,
    last_moment: Option<Instant>,
    load: LoadMeter,
    next_measuring: Deadline,
    interrupt: Interrupt,
}

impl Child {
    pub fn start(
        command: &Command,
        wiring: Wiring,
        interrupt: &Interrupt,
    ) -> Result<Self, ProcessError> {
        // The folder is also checked at the start, so that runs that are too short to be measured cannot fill it.
        if let Some(home) = command.home() {
            Usage::default().check(home)?;
        }
        let mut living = living();
        let (process, streams, supervision) = spawn(command, wiring).map_err(|cause| {
            ProcessError::Start { program: command.program(), cause: cause.to_string() }
        })?;
        living.push(Pid::from_raw(process.id().cast_signed()));
        Ok(Self {
            process,
            streams,
            exit: None,
            buffer: vec![0; READ_BYTES],
            memory_mib: command.memory_mib,
            home: command.home().map(Into::into),
            _supervision: supervision,
            last_moment: command.last_moment,
            load: LoadMeter::new(Instant::now()),
            next_measuring: Deadline::after(MEASURING_INTERVAL),
            interrupt: interrupt.clone(),
        })
    }

    /// Waits for output or for the program's end. Output that is already waiting is returned even after the deadline.
    pub fn receive(&mut self, deadline: Deadline) -> Result<Received<'_>, ProcessError> {
        loop {
            self.check_limits()?;
            let left = deadline.limit.saturating_sub(deadline.used(self.starved()));
            let wait = if self.exit.is_some() { Duration::ZERO } else { left.min(TICK) };
            let Streams { output, errors, .. } = &mut self.streams;
            let [has_errors, has_output] = ready([errors, output], PollFlags::POLLIN, wait)?;
            if has_errors && let Some(length) = read_or_close(errors, &mut self.buffer) {
                return Ok(Received::Errors(&self.buffer[..length]));
            }
            if has_output && let Some(length) = read_or_close(output, &mut self.buffer) {
                return Ok(Received::Output(&self.buffer[..length]));
            }
            if let Some(exit) = self.exit {
                return Ok(Received::End(exit));
            }
            if self.process.try_wait().map_err(broken)?.is_some() {
                self.end();
            } else if self.is_past(deadline) {
                return Ok(Received::Nothing);
            }
        }
    }

    /// Writes to the program's input. If the program has closed it, the bytes are dropped with no
    /// error, since its output will show what happened.
    pub fn send(&mut self, mut bytes: &[u8], deadline: Deadline) -> Result<(), ProcessError> {
        while !bytes.is_empty()
            && let Some(input) = &mut self.streams.input
        {
            match input.write(bytes) {
                Ok(written) => bytes = &bytes[written..],
                Err(error) if !is_transient(&error) => self.close_input(),
                Err(_) if deadline.has_passed() => {
                    return Err(ProcessError::InputNotRead(deadline.limit));
                }
                Err(_) => {
                    self.check_limits()?;
                    ready([&self.streams.input], PollFlags::POLLOUT, TICK)?;
                }
            }
        }
        Ok(())
    }

    pub fn close_input(&mut self) {
        self.streams.input = None;
    }

    /// Checks whether the terminal holds input that the program has not read.
    pub fn has_unread_input(&self) -> Result<bool, ProcessError> {
        Ok(ready([&self.streams.keyboard], PollFlags::POLLIN, Duration::ZERO)? == [true])
    }

    /// Removes a line that the program has not read from the terminal's input, and returns its length.
    pub fn take_back_input(&mut self) -> Option<usize> {
        self.streams.keyboard.as_mut()?.read(&mut self.buffer).ok()
    }

    /// Makes the program's writes to its terminal wait, as Ctrl-S does.
    pub fn hold_output(&self) -> Result<(), ProcessError> {
        self.flow(FlowArg::TCOOFF)
    }

    pub fn release_output(&self) -> Result<(), ProcessError> {
        self.flow(FlowArg::TCOON)
    }

    /// Returns how long the program has waited for a core, in all.
    pub fn starved(&self) -> Duration {
        self.load.starved()
    }

    pub fn is_reading(&self) -> bool {
        self.exit.is_none() && family::is_reading(self.id())
    }

    /// Checks whether the program reads single keys, as a line editor does. Such a program echoes its input itself.
    pub fn edits_lines(&self) -> bool {
        let Some(keyboard) = &self.streams.keyboard else { return false };
        termios::tcgetattr(keyboard)
            .is_ok_and(|settings| !settings.local_flags.contains(LocalFlags::ICANON))
    }

    pub fn is_busy(&self) -> bool {
        self.exit.is_none() && family::is_busy(self.id())
    }

    /// Ends the program, unless it has ended, and all that it started.
    pub fn end(&mut self) {
        if self.exit.is_some() {
            return;
        }
        let id = self.id();
        family::end(id);
        let status = self.process.wait().unwrap_or_default();
        self.exit = Some(match status.signal() {
            Some(signal) => Exit::Signal(signal as u8),
            None => Exit::Status(status.code().unwrap_or_default() as u8),
        });
        let mut living = living();
        living.retain(|&other| other != id);
        family::end_orphans(&living);
    }

    fn id(&self) -> Pid {
        Pid::from_raw(self.process.id().cast_signed())
    }

    fn flow(&self, flow: FlowArg) -> Result<(), ProcessError> {
        let Some(keyboard) = &self.streams.keyboard else { return Ok(()) };
        termios::tcflow(keyboard, flow).map_err(broken)
    }

    /// Fails on an interrupt, or if the program has passed a limit. It also measures the load.
    fn check_limits(&mut self) -> Result<(), ProcessError> {
        self.interrupt.check()?;
        if self.last_moment.is_some_and(|moment| Instant::now() > moment) {
            return Err(ProcessError::Overdue);
        }
        if self.exit.is_none() && self.next_measuring.has_passed() {
            let activity = Activity { is_busy: self.is_busy(), cpu: family::cpu_time(self.id()) };
            self.load.note(Instant::now(), activity);
            if family::uses_more_than(self.id(), self.memory_mib) {
                self.end();
                return Err(ProcessError::Memory(self.memory_mib));
            }
            if let Some(home) = &self.home
                && let Err(excess) = family::usage(self.id()).check(home)
            {
                self.end();
                return Err(excess.into());
            }
            self.next_measuring = Deadline::after(MEASURING_INTERVAL);
        }
        Ok(())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
    }
}

fn spawn(
    ours: &Command,
    wiring: Wiring,
) -> io::Result<(std::process::Child, Streams, Option<Supervision>)> {
    let mut command = ours.prepare()?;
    let streams = match wiring {
        Wiring::Pipes => connect_pipes(&mut command)?,
        Wiring::Terminal => connect_terminal(&mut command)?,
    };
    let mut restriction = ours.restriction(streams.terminal.clone())?;
    let confine = move || {
        // In a session of its own, a program that signals its group reaches nobody else.
        setsid()?;
        setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
        family::adopt_orphans();
        family::end_with_parent();
        if wiring == Wiring::Terminal {
            #[expect(unsafe_code, reason = "binds the program's session to its terminal")]
            // SAFETY: this request takes an integer, and touches no memory.
            Errno::result(unsafe { libc::ioctl(libc::STDIN_FILENO, libc::TIOCSCTTY as _, 0) })?;
        }
        if let Some(restriction) = restriction.take() {
            // This fails if a lower limit is already set, and that limit is good enough.
            let _ = setrlimit(Resource::RLIMIT_FSIZE, MAX_FILE_BYTES, MAX_FILE_BYTES);
            restriction.enforce()?;
        }
        Ok(())
    };
    #[expect(unsafe_code, reason = "limits can only be set between fork and exec")]
    // SAFETY: `confine` makes plain system calls; it neither allocates nor locks.
    unsafe {
        command.pre_exec(confine)
    };
    family::start_adopting();
    match ours.home() {
        Some(home) => {
            let (process, supervision) = spawn_supervised(command, home)?;
            Ok((process, streams, Some(supervision)))
        }
        None => Ok((command.spawn()?, streams, None)),
    }
}

fn connect_pipes(command: &mut std::process::Command) -> io::Result<Streams> {
    let ((stdin, input), (output, stdout), (errors, stderr)) =
        (io::pipe()?, io::pipe()?, io::pipe()?);
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    Ok(Streams {
        input: Some(non_blocking(input.into())?),
        output: Some(non_blocking(output.into())?),
        errors: Some(non_blocking(errors.into())?),
        keyboard: None,
        terminal: None,
    })
}

fn connect_terminal(command: &mut std::process::Command) -> io::Result<Streams> {
    let pair = openpty(&WINDOW, None)?;
    for side in [&pair.master, &pair.slave] {
        fcntl(side, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC))?;
    }
    // Echo is turned off, so that all the output is the program's own, no matter when the input was typed.
    let mut settings = termios::tcgetattr(&pair.slave)?;
    settings.local_flags.remove(LocalFlags::ECHO);
    settings.local_flags.insert(LocalFlags::NOFLSH);
    settings.output_flags.remove(OutputFlags::OPOST);
    termios::tcsetattr(&pair.slave, SetArg::TCSANOW, &settings)?;
    // The terminal is opened again by name, because a duplicated descriptor would share its
    // non-blocking flag with the program.
    let flags = OFlag::O_NONBLOCK | OFlag::O_NOCTTY;
    let name = ttyname(&pair.slave)?;
    let keyboard = Some(File::options().read(true).custom_flags(flags.bits()).open(&name)?);
    let side = || pair.slave.try_clone().map(Stdio::from);
    command.stdin(side()?).stdout(side()?).stderr(side()?);
    let master = non_blocking(pair.master)?;
    let input = Some(master.try_clone()?);
    Ok(Streams { input, output: Some(master), errors: None, keyboard, terminal: Some(name) })
}

fn non_blocking(stream: OwnedFd) -> io::Result<File> {
    fcntl(&stream, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    Ok(stream.into())
}

/// Waits up to `wait`, and returns which of the streams can be used, or have been closed at the
/// other end.
fn ready<const N: usize>(
    streams: [&Option<File>; N],
    wanted: PollFlags,
    wait: Duration,
) -> Result<[bool; N], ProcessError> {
    let open = streams.iter().copied().flatten();
    let mut polled: Vec<PollFd<'_>> = open.map(|file| PollFd::new(file.as_fd(), wanted)).collect();
    let millis = u8::try_from(wait.as_micros().div_ceil(1000)).unwrap_or(u8::MAX);
    while let Err(error) = poll(&mut polled, PollTimeout::from(millis)) {
        if error != Errno::EINTR {
            return Err(broken(error));
        }
    }
    let mut events = polled.iter().map(|file| file.any().unwrap_or(true));
    Ok(streams.map(|stream| stream.is_some() && events.next() == Some(true)))
}

fn read_or_close(stream: &mut Option<File>, buffer: &mut [u8]) -> Option<usize> {
    match stream.as_mut()?.read(buffer) {
        Ok(length @ 1..) => return Some(length),
        Err(error) if is_transient(&error) => {}
        _ => *stream = None,
    }
    None
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

fn broken(error: impl ToString) -> ProcessError {
    ProcessError::Broken(error.to_string())
}
