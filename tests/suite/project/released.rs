//! What users stored with a release still opens. The files were written by the commit that names
//! their folder, and are never updated.

use crate::common::{Folder, ROOT, guesswork};

#[test]
fn a_strategy_of_format_1_verifies() {
    guesswork(&["verify", "tests/released/0ed3c70/strategy.json"], "").shows(0, "total    206");
}

#[test]
fn transcripts_replay_and_seeds_deal_the_same() {
    guesswork(&["test", "tests/released/0ed3c70"], "").shows(0, "12 passed, 0 failed");
}

#[test]
fn a_checkpoint_of_format_2_is_joined_whatever_version_wrote_it() {
    let part = |number: u8| {
        std::fs::read_to_string(format!("{ROOT}/tests/released/fac6ba9/part-{number}.json"))
            .unwrap()
    };
    let folder =
        Folder::new().with("1.json", part(1)).with("2.json", part(2).replace("0.1.0", "0.0.9"));
    folder.run(&["join", "1.json", "2.json"], "").shows(0, "total    5625");
    let folder =
        folder.with("2.json", part(2).replace("\"then_worst\":false", "\"then_worst\":true"));
    folder.run(&["join", "1.json", "2.json"], "").shows(1, "damaged");
}

#[test]
fn an_assignment_gives_the_same_marks() {
    let arguments = [
        "grade",
        "tests/released/fac6ba9/example.toml",
        "--submissions",
        "scripts/assignments/example-class",
    ];
    guesswork(&arguments, "").shows(0, "s001      5    5\ns002      2    2");
}
