//! What Linux shows of one process under `/proc`. A process that has gone looks empty and idle.
//!
//! These functions are polled often, so each reads one file of the process, or one of each thread.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use nix::libc::SYS_read;
use nix::unistd::Pid;
use procfs::FromRead;
use procfs::process::{Process, SmapsRollup, Stat, StatM, Syscall, Task};

pub fn children(process: Pid) -> Vec<Pid> {
    let ids = threads(process).flat_map(|thread| thread.children().unwrap_or_default());
    ids.map(|id| Pid::from_raw(id.cast_signed())).collect()
}

pub fn thread_count(process: Pid) -> usize {
    threads(process).count()
}

pub fn resident_bytes(process: Pid) -> Option<u64> {
    Some(read::<StatM>(process, "statm")?.resident * procfs::page_size())
}

/// Returns the resident memory, with each shared page divided among the processes that share it.
pub fn proportional_bytes(process: Pid) -> Option<u64> {
    let rollup = read::<SmapsRollup>(process, "smaps_rollup")?.memory_map_rollup;
    rollup.iter().next()?.extension.map.get("Pss").copied()
}

/// Returns the inode and the size of each file that has been removed, but is still open.
pub fn removed_open_files(process: Pid) -> Vec<(u64, u64)> {
    // procfs gives only the path behind a descriptor, and not the file's size or its count of links.
    let Ok(descriptors) = fs::read_dir(format!("/proc/{process}/fd")) else { return Vec::new() };
    let open = descriptors.flatten().flat_map(|descriptor| fs::metadata(descriptor.path()));
    let removed = open.filter(|file| file.is_file() && file.nlink() == 0);
    removed.map(|file| (file.ino(), file.len())).collect()
}

/// Returns the CPU time of the process, and of the ended children that it has waited for.
pub fn cpu_time(process: Pid) -> Option<Duration> {
    let stat = read::<Stat>(process, "stat")?;
    let ticks = stat.utime + stat.stime + u64::try_from(stat.cutime + stat.cstime).ok()?;
    Some(Duration::from_millis(ticks * 1000 / procfs::ticks_per_second()))
}

/// Checks whether a thread is blocked in a `read` of standard input.
pub fn is_reading(process: Pid) -> bool {
    threads(process).any(|thread| match thread.syscall() {
        Ok(Syscall::Blocked { syscall_number, argument_registers: [descriptor, ..], .. }) => {
            syscall_number == SYS_read && descriptor == 0
        }
        _ => false,
    })
}

/// Checks whether a thread is running, or is waiting for a core or a disk.
pub fn is_busy(process: Pid) -> bool {
    threads(process).any(|thread| thread.stat().is_ok_and(|stat| matches!(stat.state, 'R' | 'D')))
}

fn threads(process: Pid) -> impl Iterator<Item = Task> {
    let tasks = Process::new(process.as_raw()).and_then(|process| process.tasks());
    tasks.into_iter().flatten().flatten()
}

/// Parses one of the process's files by its path. This is cheaper than a [`Process`], which opens the folder first.
fn read<T: FromRead>(process: Pid, file: &str) -> Option<T> {
    T::from_file(format!("/proc/{process}/{file}")).ok()
}
