//! The sandbox on Linux: Landlock for files and signals, and a seccomp filter for connections.

use std::io;
use std::path::PathBuf;
use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use nix::libc;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::SandboxGap;

/// The newest whose rights are used. An older kernel enforces those that it knows.
const VERSION: ABI = ABI::V6;
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/tty"];
/// On x86-64 each call has a second number, with this bit set.
const X32_BIT: i64 = 0x4000_0000;

/// Landlock covers only TCP, so this refuses to make any socket. `None` on an unknown processor.
static NO_SOCKETS: LazyLock<Option<BpfProgram>> = LazyLock::new(|| {
    let calls = [libc::SYS_socket, libc::SYS_io_uring_setup].map(Into::<i64>::into);
    let rules =
        calls.into_iter().flat_map(|call| [(call, Vec::new()), (call | X32_BIT, Vec::new())]);
    let refusal = SeccompAction::Errno(libc::EACCES.cast_unsigned());
    let processor = std::env::consts::ARCH.try_into().ok()?;
    let filter = SeccompFilter::new(rules.collect(), SeccompAction::Allow, refusal, processor);
    filter.ok()?.try_into().ok()
});

/// The filter, if this system takes it. Tried on a thread, since it binds only the one that asks.
static USABLE_FILTER: LazyLock<Option<&'static BpfProgram>> = LazyLock::new(|| {
    let filter = NO_SOCKETS.as_ref()?;
    let trial = std::thread::spawn(|| seccompiler::apply_filter(filter).is_ok());
    trial.join().ok()?.then_some(filter)
});

pub fn gap() -> Option<SandboxGap> {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    match strict.handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create) {
        Ok(_) => USABLE_FILTER.is_none().then_some(SandboxGap::Connections),
        Err(_) => Some(SandboxGap::Files),
    }
}

/// The rules for one process, made before it is forked.
pub struct Restriction {
    files: RulesetCreated,
    sockets: Option<&'static BpfProgram>,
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
        Ok(Self { files: files().map_err(io::Error::other)?, sockets: *USABLE_FILTER })
    }

    /// Binds the calling process. It makes plain system calls, and neither allocates nor locks.
    pub fn enforce(self) -> io::Result<()> {
        self.files.restrict_self().map_err(|_| io::Error::last_os_error())?;
        let filtered = self.sockets.map(|filter| seccompiler::apply_filter(filter)).transpose();
        filtered.map(drop).map_err(|_| io::Error::last_os_error())
    }
}

/// A device made in its own folder would give a program of root's the whole disk.
fn own_rights() -> landlock::BitFlags<AccessFs> {
    AccessFs::from_all(VERSION) & !(AccessFs::MakeBlock | AccessFs::MakeChar)
}
