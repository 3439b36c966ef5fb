//! The solver beside its targets.

pub fn run() {}
