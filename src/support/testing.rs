//! Settings shared by the property tests.

use proptest::test_runner::{Config, RngSeed};

/// Returns settings that try the same cases on every run, and leave no files behind.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
