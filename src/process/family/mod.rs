//! Measures and ends a family of processes: a child, which is called the head, and all its descendants. Only Linux
//! shows the descendants. On other systems a family looks empty, and only the child's process group can be ended.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
#[path = "unsupported.rs"]
mod linux;

use std::collections::HashSet;
use std::sync::OnceLock;
use std::time::Duration;

use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::wait::waitpid;
use nix::unistd::{Pid, getpid, getsid};

use super::sandbox::Usage;

/// Whether this process takes in the orphans of its children, and ends them.
static ADOPTS: OnceLock<bool> = OnceLock::new();

/// Checks whether the family uses more than `mib` of memory. A page that members share counts once.
pub fn uses_more_than(head: Pid, mib: u64) -> bool {
    let members = members(head);
    let resident = |&member: &Pid| linux::resident_bytes(member);
    let share = |member: &Pid| linux::proportional_bytes(*member).or_else(|| resident(member));
    // The proportional sizes are slow to read and never exceed the resident sizes, so those are tested first.
    members.iter().filter_map(resident).sum::<u64>() >> 20 > mib
        && members.iter().filter_map(share).sum::<u64>() >> 20 > mib
}

pub fn usage(head: Pid) -> Usage {
    let members = members(head);
    let removed_files: HashSet<(u64, u64)> =
        members.iter().copied().flat_map(linux::removed_open_files).collect();
    Usage {
        processes: members.len(),
        threads: members.into_iter().map(linux::thread_count).sum(),
        removed_file_bytes: removed_files.iter().map(|(_inode, size)| size).sum(),
    }
}

/// Returns the CPU time of the members, and of their children that have ended.
pub fn cpu_time(head: Pid) -> Duration {
    members(head).into_iter().filter_map(linux::cpu_time).sum()
}

/// Checks whether any thread of the family is in a call that reads standard input.
pub fn is_reading(head: Pid) -> bool {
    members(head).into_iter().any(linux::is_reading)
}

/// Checks whether any thread of the family is running, or is waiting for a core or a disk.
pub fn is_busy(head: Pid) -> bool {
    members(head).into_iter().any(linux::is_busy)
}

/// Makes the calling process the parent of each descendant whose own parent ends.
pub fn adopt_orphans() {
    set_adopting(true);
}

/// Makes this process adopt orphans. It must be called before a child starts. If this process
/// already has children that it did not start, as after `server & exec guesswork`, it adopts none,
/// since their orphans could not be told from ours.
pub fn start_adopting() {
    ADOPTS.get_or_init(|| {
        let adopts = linux::children(getpid()).is_empty();
        set_adopting(adopts);
        adopts
    });
}

pub fn without_adopting<T>(work: impl FnOnce() -> T) -> T {
    set_adopting(false);
    let result = work();
    set_adopting(ADOPTS.get() == Some(&true));
    result
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn set_adopting(adopts: bool) {
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_child_subreaper(adopts);
}

/// Makes the calling process end with the thread that started it, even if that is killed outright.
pub fn end_with_parent() {
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_pdeathsig(Signal::SIGKILL);
}

/// Ends a child and its descendants. The child is stopped first and killed last, so that it keeps adopting the
/// descendants whose parents are killed.
pub fn end(head: Pid) {
    let _ = killpg(head, Signal::SIGSTOP);
    let mut ended = HashSet::from([head]);
    loop {
        let found: Vec<Pid> = members(head).into_iter().filter(|&it| ended.insert(it)).collect();
        if found.is_empty() {
            break;
        }
        for member in found {
            let _ = kill(member, Signal::SIGKILL);
        }
    }
    let _ = killpg(head, Signal::SIGKILL);
}

/// Ends the processes that ended children have left behind. A living child adopts its own orphans, so an orphan that
/// this process has adopted belongs to no running program.
pub fn end_orphans(living: &[Pid]) {
    let is_orphan = |child: &Pid| !living.contains(child) && getsid(Some(*child)) != getsid(None);
    while ADOPTS.get() == Some(&true) {
        let mut orphans = linux::children(getpid());
        orphans.retain(is_orphan);
        orphans.retain(|&orphan| kill(orphan, Signal::SIGKILL).is_ok());
        if orphans.is_empty() {
            return;
        }
        for orphan in orphans {
            let _ = waitpid(orphan, None);
        }
    }
}

fn members(head: Pid) -> Vec<Pid> {
    let mut members = vec![head];
    let mut visited = 0;
    while let Some(&member) = members.get(visited) {
        members.extend(linux::children(member));
        visited += 1;
    }
    members
}
