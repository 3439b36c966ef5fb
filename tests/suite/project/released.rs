//! What users stored with a release still opens. The files were written by the commit that names
//! their folder, and are never updated.

use crate::common::guesswork;

#[test]
fn a_strategy_of_format_1_verifies() {
    guesswork(&["verify", "tests/released/0ed3c70/strategy.json"], "").shows(0, "total    206");
}

#[test]
fn transcripts_replay_and_seeds_deal_the_same() {
    guesswork(&["test", "tests/released/0ed3c70"], "").shows(0, "12 passed, 0 failed");
}
