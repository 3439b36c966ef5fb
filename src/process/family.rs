//! A child and its descendants, as Linux shows them under `/proc`. On other systems a family looks
//! empty, and only the child's process group can be ended.

use std::fs;
use std::path::PathBuf;

use nix::sys::signal::{Signal, kill};
use nix::sys::wait::waitpid;
use nix::unistd::{Pid, getpid, getsid};

pub fn resident_mib(head: Pid) -> u64 {
    let resident_kib = |member: Pid| -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{member}/status")).ok()?;
        let field = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
        field.split_whitespace().next()?.parse().ok()
    };
    members(head).into_iter().filter_map(resident_kib).sum::<u64>() >> 10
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
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_child_subreaper(true);
}

/// Has the calling process ended with the thread that started it, even if that is killed outright.
pub fn end_with_parent() {
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_pdeathsig(Signal::SIGKILL);
}

/// Ends what ended children left behind. A living child adopts its own orphans, so those that have
/// come to this process are nobody's.
pub fn end_orphans(living: &[Pid]) {
    let is_orphan = |child: &Pid| !living.contains(child) && getsid(Some(*child)) != getsid(None);
    loop {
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
