//! What users stored with a release still opens. The files were written by the commit that names
//! their folder, and are never updated.

use crate::common::{Folder, ROOT, guesswork};

#[test]
fn a_strategy_of_format_1_verifies() {
    guesswork(&["verify", "tests/released/0ed3c70/strategy.json"], "").shows(0, "total    206");
}

#[test]
fn a_strategy_of_format_2_verifies() {
    guesswork(&["verify", "tests/released/fac6ba9/strategy.json"], "").shows(0, "total    549");
}

#[test]
fn daily_results_of_format_1_go_on_with_the_same_secrets() {
    let stored = std::fs::read(format!("{ROOT}/tests/released/fac6ba9/daily.json")).unwrap();
    let folder = Folder::new().with("data/guesswork/daily.json", stored);
    let play = |game, input| folder.run(&["play", game, "--daily", "--date", "2025-03-14"], input);
    play("wordle", "bacon\n").shows(0, "with 1 hint 2/6").shows(0, "Played 2, won 2.");
    play("mastermind", "").shows(0, "The secret was 1316.");
}

#[test]
fn transcripts_replay_and_seeds_deal_the_same() {
    let folder = ["seeds", "session", "advice"].into_iter().fold(Folder::new(), |folder, name| {
        let stored = std::fs::read(format!("{ROOT}/tests/released/0ed3c70/{name}.transcript"));
        folder.with(&format!("{name}.transcript"), stored.unwrap())
    });
    // Advice shows more than it did, so its transcripts need the update that the changelog names.
    let advice = folder.path("advice.transcript");
    guesswork(&["test", "--update", advice.to_str().unwrap()], "").shows(0, "updated");
    guesswork(&["test", folder.path("").to_str().unwrap()], "").shows(0, "12 passed, 0 failed");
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
