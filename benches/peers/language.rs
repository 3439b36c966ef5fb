//! The language beside Ruby, PARI/GP and plain Rhai.

pub fn run() {}
