//! Stands in for `linux.rs` on other Unix systems, where every process looks empty and idle.

use std::time::Duration;

use nix::unistd::Pid;

pub fn children(_: Pid) -> Vec<Pid> {
    Vec::new()
}

pub fn thread_count(_: Pid) -> usize {
    0
}

pub fn resident_bytes(_: Pid) -> Option<u64> {
    None
}

pub fn proportional_bytes(_: Pid) -> Option<u64> {
    None
}

pub fn removed_open_files(_: Pid) -> Vec<(u64, u64)> {
    Vec::new()
}

pub fn cpu_time(_: Pid) -> Option<Duration> {
    None
}

pub fn is_reading(_: Pid) -> bool {
    false
}

pub fn is_busy(_: Pid) -> bool {
    false
}
