//! A child and its descendants, as Linux shows them under `/proc`. On other systems a family looks
//! empty, and only the child's process group can be ended.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::wait::waitpid;
use nix::unistd::{Pid, getpid, getsid};

use super::sandbox::Usage;

/// Linux shows times in hundredths of a second, whatever its own clock does.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// Whether this process takes in the orphans of its children, and ends them.
static ADOPTS: OnceLock<bool> = OnceLock::new();

/// Whether the family has more memory in use, with each page that its members share counted once.
pub fn uses_more_than(head: Pid, mib: u64) -> bool {
    let members = members(head);
    let kib_of = |member: &Pid, file: &str, field: &str| -> Option<u64> {
        let text = fs::read_to_string(format!("/proc/{member}/{file}")).ok()?;
        let value = text.lines().find_map(|line| line.strip_prefix(field))?;
        value.split_whitespace().next()?.parse().ok()
    };
    let resident = |member: &Pid| kib_of(member, "status", "VmRSS:");
    let share = |member: &Pid| kib_of(member, "smaps_rollup", "Pss:").or_else(|| resident(member));
    // The shares are slow to work out, and never add up to more than what is resident.
    members.iter().filter_map(resident).sum::<u64>() >> 10 > mib
        && members.iter().filter_map(share).sum::<u64>() >> 10 > mib
}

pub fn usage(head: Pid) -> Usage {
    let members = members(head);
    let descriptors =
        members.iter().flat_map(|member| fs::read_dir(format!("/proc/{member}/fd"))).flatten();
    let open = descriptors.flatten().flat_map(|descriptor| fs::metadata(descriptor.path()));
    let unnamed: HashSet<(u64, u64)> = open
        .filter(|file| file.is_file() && file.nlink() == 0)
        .map(|file| (file.ino(), file.len()))
        .collect();
    Usage {
        processes: members.len(),
        threads: members.into_iter().flat_map(threads).count(),
        unnamed_bytes: unnamed.iter().map(|(_, length)| length).sum(),
    }
}

/// That of the members, and of their children that have ended.
pub fn cpu_time(head: Pid) -> Duration {
    let ticks = |member: Pid| -> Option<u32> {
        let stat = fs::read_to_string(format!("/proc/{member}/stat")).ok()?;
        let times = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(4);
        times.map(|time| time.parse::<u32>().ok()).sum()
    };
    CLOCK_TICK * members(head).into_iter().filter_map(ticks).sum::<u32>()
}

/// Whether a thread is in a call that reads standard input.
pub fn is_reading(head: Pid) -> bool {
    #[cfg(target_os = "linux")]
    let call = format!("{} 0x0 ", nix::libc::SYS_read);
    #[cfg(not(target_os = "linux"))]
    let call = String::new();
    members(head).into_iter().flat_map(threads).any(|thread| {
        fs::read_to_string(thread.join("syscall")).is_ok_and(|state| state.starts_with(&call))
    })
}

/// Whether any thread is running, or waiting for a core or a disk.
pub fn is_busy(head: Pid) -> bool {
    members(head).into_iter().flat_map(threads).any(|thread| {
        let stat = fs::read_to_string(thread.join("stat")).unwrap_or_default();
        // The name before the state may hold any character.
        stat.rsplit_once(") ").is_some_and(|(_, state)| state.starts_with(['R', 'D']))
    })
}

/// Makes the calling process the parent of each of its descendants that loses its own.
pub fn adopt_orphans() {
    set_adopting(true);
}

/// To be called before a child starts. After `server & exec guesswork` this process has children that
/// it did not start. Their orphans could not be told from ours, so it then adopts none.
pub fn start_adopting() {
    ADOPTS.get_or_init(|| {
        let adopts = children(getpid()).next().is_none();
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

/// Has the calling process ended with the thread that started it, even if that is killed outright.
pub fn end_with_parent() {
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_pdeathsig(Signal::SIGKILL);
}

/// Ends a child and its descendants. The child is stopped first and ended last, so that it goes on
/// adopting those whose parents end.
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

/// Ends what ended children left behind. A living child adopts its own orphans, so those that have
/// come to this process are nobody's.
pub fn end_orphans(living: &[Pid]) {
    let is_orphan = |child: &Pid| !living.contains(child) && getsid(Some(*child)) != getsid(None);
    while ADOPTS.get() == Some(&true) {
        let mut orphans: Vec<Pid> = children(getpid()).filter(is_orphan).collect();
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
        members.extend(children(member));
        visited += 1;
    }
    members
}

fn children(parent: Pid) -> impl Iterator<Item = Pid> {
    threads(parent).flat_map(|thread| {
        let listed = fs::read_to_string(thread.join("children")).unwrap_or_default();
        let ids = listed.split_whitespace().filter_map(|id| id.parse().ok());
        ids.map(Pid::from_raw).collect::<Vec<_>>()
    })
}

fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten();
    entries.flatten().map(|entry| entry.path())
}
