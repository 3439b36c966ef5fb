//! The sandbox on Linux: Landlock for files and signals, and seccomp for the calls that it does not see.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Sender};
use std::thread;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

use super::NoSandbox;
use super::calls::{FILTERS, Filters};
use super::supervisor::Listener;

/// The newest version of Landlock whose rights are used. An older kernel enforces those that it
/// knows.
const VERSION: ABI = ABI::V6;
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/tty"];

pub fn check_support() -> Result<(), NoSandbox> {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    strict
        .handle_access(AccessFs::from_all(ABI::V1))
        .and_then(Ruleset::create)
        .or(Err(NoSandbox::Landlock))?;
    // A filter stays on the thread that installs it, so the trial runs on a separate thread.
    let trial = thread::spawn(|| Listener::install(&filters()?.supervised).map(drop));
    if matches!(trial.join(), Ok(Ok(()))) { Ok(()) } else { Err(NoSandbox::Seccomp) }
}

fn filters() -> io::Result<&'static Filters> {
    FILTERS.as_ref().ok_or_else(|| io::Error::other(NoSandbox::Seccomp))
}

/// Keeps alive the thread that started a program. It must be kept for as long as the program runs.
pub struct Supervision {
    _parent: Sender<()>,
}

/// Starts the program from a thread that has the filter for the supervised calls, so that the program inherits the
/// filter. The thread then waits, since a program ends with the thread that started it.
pub fn spawn_supervised(mut command: Command, home: &Path) -> io::Result<(Child, Supervision)> {
    let ((started, start), (parent, released)) = (mpsc::channel(), mpsc::channel::<()>());
    thread::Builder::new().spawn(move || {
        let listener = filters().and_then(|filters| Listener::install(&filters.supervised));
        let spawned = listener.and_then(|listener| Ok((command.spawn()?, listener)));
        // The command is dropped now, since it would keep the program's ends of the streams open.
        drop(command);
        if started.send(spawned).is_ok() {
            let _ = released.recv();
        }
    })?;
    let (child, listener) = start.recv().map_err(io::Error::other)??;
    let home = home.to_owned();
    thread::Builder::new().spawn(move || listener.serve(&home))?;
    Ok((child, Supervision { _parent: parent }))
}

/// The rules for one process, made before it is forked.
pub struct Restriction {
    files: RulesetCreated,
    calls: &'static Filters,
}

impl Restriction {
    pub fn new(readable: &[PathBuf], writable: &[PathBuf]) -> io::Result<Self> {
        let files = || -> Result<RulesetCreated, RulesetError> {
            Ruleset::default()
                .handle_access(AccessFs::from_all(VERSION))?
                .handle_access(AccessNet::from_all(VERSION))?
                .scope(Scope::from_all(VERSION))?
                .create()?
                .add_rules(path_beneath_rules(readable, AccessFs::from_read(VERSION)))?
                .add_rules(path_beneath_rules(DEVICES, AccessFs::from_all(VERSION)))?
                .add_rules(path_beneath_rules(writable, own_rights()))
        };
        Ok(Self { files: files().map_err(io::Error::other)?, calls: filters()? })
    }

    /// Applies the rules to the calling process. This makes plain system calls, and neither allocates nor locks.
    pub fn enforce(self) -> io::Result<()> {
        self.files.restrict_self().map_err(|_| io::Error::last_os_error())?;
        for filter in &self.calls.refusing {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        Ok(())
    }
}

/// Returns a program's rights in its own folder. It may not make a device there, which would give a
/// program that runs as root the whole disk.
fn own_rights() -> landlock::BitFlags<AccessFs> {
    AccessFs::from_all(VERSION) & !(AccessFs::MakeBlock | AccessFs::MakeChar)
}
