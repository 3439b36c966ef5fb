//! The arena beside its targets.

pub fn run() {}
