//! What the system lets this process have, as Linux shows it. Elsewhere no limit is known.

use std::fs;

/// Under `ulimit -v`, new stacks take at most this part of the address space that is left.
const STACK_SHARE: usize = 8;
const MIN_STACK_BYTES: usize = 2 << 20;

/// The size for each of `threads` stacks. Without a limit on address space it is `wanted`, since only
/// the part of a stack that is used costs memory.
pub fn stack_bytes(wanted: usize, threads: usize) -> usize {
    let share = spare_address_space().map_or(wanted, |spare| spare / STACK_SHARE / threads);
    // Some systems want whole pages.
    wanted.min(share >> 20 << 20).max(MIN_STACK_BYTES)
}

/// glibc reserves 64 MiB of address space for each thread that calls its allocator, which can leave
/// no room for stacks under `ulimit -v`. The command allocates with mimalloc, so one arena is enough.
#[cfg(all(feature = "cli", target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "process limits")]
pub fn use_one_malloc_arena() {
    // SAFETY: the call takes two integers, and only sets a limit inside glibc.
    unsafe { nix::libc::mallopt(nix::libc::M_ARENA_MAX, 1) };
}

pub fn spare_bytes() -> usize {
    let limits = [
        spare_address_space(),
        number_after("/proc/self/limits", "Max data size").map(less_what_is_mapped),
        number_after("/proc/meminfo", "MemTotal:").map(|kib| kib.saturating_mul(1 << 10)),
        // A container's.
        number_after("/sys/fs/cgroup/memory.max", ""),
    ];
    limits.into_iter().flatten().min().unwrap_or(usize::MAX)
}

fn spare_address_space() -> Option<usize> {
    number_after("/proc/self/limits", "Max address space").map(less_what_is_mapped)
}

fn less_what_is_mapped(limit: usize) -> usize {
    limit.saturating_sub(number_after("/proc/self/status", "VmSize:").unwrap_or(0) << 10)
}

fn number_after(file: &str, label: &str) -> Option<usize> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}
