//! The system's limits on this process's memory. They are known only on Linux.

#[cfg(target_os = "linux")]
use linux::{known_limits, spare_address_space};

/// Under `ulimit -v`, new stacks take at most the remaining address space divided by this number.
const STACK_SHARE: usize = 8;
const MIN_STACK_BYTES: usize = 2 << 20;

/// Returns the size for each of `threads` stacks. Without a limit on address space it is `wanted`,
/// since only the part of a stack that is used costs memory.
pub fn stack_bytes(wanted: usize, threads: usize) -> usize {
    let share = spare_address_space().map_or(wanted, |spare| spare / STACK_SHARE / threads);
    // The size is rounded down to whole MiB, since some systems require whole pages.
    wanted.min(share >> 20 << 20).max(MIN_STACK_BYTES)
}

/// Limits glibc to one malloc arena. It otherwise reserves 64 MiB of address space for each thread that calls its
/// allocator, which can leave no room for stacks under `ulimit -v`. The command allocates with mimalloc, so one arena
/// is enough.
#[cfg(all(feature = "cli", target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "process limits")]
pub fn use_one_malloc_arena() {
    // SAFETY: the call takes two integers, and only sets a limit inside glibc.
    unsafe { nix::libc::mallopt(nix::libc::M_ARENA_MAX, 1) };
}

/// Returns the tightest of the system's limits on this process's memory.
pub fn spare_bytes() -> usize {
    known_limits().into_iter().flatten().min().unwrap_or(usize::MAX)
}

#[cfg(not(target_os = "linux"))]
fn known_limits() -> [Option<usize>; 0] {
    []
}

#[cfg(not(target_os = "linux"))]
fn spare_address_space() -> Option<usize> {
    None
}

#[cfg(target_os = "linux")]
mod linux {
    use procfs::process::{Limit, LimitValue, Limits, Stat};
    use procfs::{Current, FromRead, Meminfo};

    pub fn known_limits() -> [Option<usize>; 4] {
        let limits = own_limits();
        [
            limits.as_ref().and_then(|limits| spare_under(limits.max_address_space)),
            limits.as_ref().and_then(|limits| spare_under(limits.max_data_size)),
            Meminfo::current().ok().and_then(|memory| memory.mem_total.try_into().ok()),
            container_limit(),
        ]
    }

    pub fn spare_address_space() -> Option<usize> {
        spare_under(own_limits()?.max_address_space)
    }

    fn own_limits() -> Option<Limits> {
        Limits::from_file("/proc/self/limits").ok()
    }

    /// Returns what is left of a limit after all that this process has mapped.
    fn spare_under(limit: Limit) -> Option<usize> {
        let LimitValue::Value(limit) = limit.soft_limit else { return None };
        let mapped_bytes = Stat::from_file("/proc/self/stat").map_or(0, |stat| stat.vsize);
        limit.saturating_sub(mapped_bytes).try_into().ok()
    }

    /// Returns the cgroup's memory limit. The file is read directly, because procfs does not cover `/sys`. With no
    /// limit it holds `max`, which gives `None`.
    fn container_limit() -> Option<usize> {
        std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok()?.trim().parse().ok()
    }
}
