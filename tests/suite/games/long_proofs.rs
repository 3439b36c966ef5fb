//! `solve --checkpoint`, `--part` and `join`.

use crate::common::marks::has_program;
use crate::common::{BINARY, Folder, Ran};

const GAME: &str = "mastermind --symbols 7";

fn run(folder: &Folder, arguments: &str) -> Ran {
    folder.run(&arguments.split(' ').collect::<Vec<_>>(), "")
}

#[test]
fn a_tie_in_the_total_goes_to_the_lower_worst_case() {
    let folder = Folder::new();
    run(&folder, "solve numbers --length 2 --then-worst")
        .shows(0, "total    391\nmean     4.8272\nworst    6");
    // Mastermind's least total needs six guesses, and five cost one more.
    run(&folder, "solve mastermind --then-worst")
        .shows(0, "total    5625\nmean     4.3403\nworst    6");
    run(&folder, "solve mastermind --then-worst --minimize worst").shows(2, "least total");
}

#[test]
fn a_killed_search_leaves_a_checkpoint_that_is_taken_up() {
    let folder = Folder::new();
    let mut search = folder
        .command(&["solve", "numbers", "--threads", "1", "--checkpoint", "c.json"])
        .spawn()
        .unwrap();
    while !folder.path("c.json").exists() {
        assert!(search.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    search.kill().unwrap();
    search.wait().unwrap();
    let entries = || folder.read("c.json").matches("question").count();
    let before = entries();
    run(&folder, "solve numbers --checkpoint c.json --time-limit 0.1").shows(0, "stopped early");
    assert!(entries() >= before && folder.read("c.json").contains(r#""finished":false"#));
}

#[test]
fn a_checkpoint_of_anything_else_is_refused_and_kept() {
    let folder = Folder::new().with("notes.txt", "mine");
    run(&folder, &format!("solve {GAME} --checkpoint c.json")).shows(0, "total    11228");
    run(&folder, &format!("solve {GAME} --checkpoint c.json"))
        .shows(0, "total    11228")
        .shows(0, "optimal");
    let saved = folder.read("c.json");
    let folder = folder
        .with("later.json", saved.replacen(r#""checkpoint":3"#, r#""checkpoint":4"#, 1))
        .with("changed.json", saved.replace(r#""symbols":7"#, r#""symbols":6"#));
    for (arguments, complaint) in [
        ("solve mastermind --checkpoint c.json", "of another game"),
        (&format!("solve {GAME} --consistent --checkpoint c.json"), "of another game"),
        (&format!("solve {GAME} --part 1/2 --checkpoint c.json"), "of another part"),
        (&format!("solve {GAME} --checkpoint later.json"), "format 4"),
        ("solve mastermind --checkpoint changed.json", "damaged or changed"),
        ("solve mastermind --checkpoint notes.txt", "something other than a checkpoint"),
        ("join c.json", "not of a --part"),
    ] {
        run(&folder, arguments).shows(1, complaint);
    }
    assert_eq!(folder.read("c.json"), saved);
}

#[test]
fn parts_are_a_proof_only_when_all_are_finished() {
    let folder = Folder::new();
    let part = |options: &str| run(&folder, &format!("solve {GAME} --part {options}"));
    part("1/3 --checkpoint 1").shows(0, "part 1 of 3 is done");
    part("3/3 --checkpoint 3 --time-limit 0.000001").shows(0, "stopped early");
    run(&folder, "join 1 1 3").shows(1, "missing or unfinished: 2, 3");
    part("2/3 --checkpoint 2").output();
    part("3/3 --checkpoint 3").output();
    run(&folder, "join 3 1 2 --out best.json").shows(0, "total    11228").shows(0, "optimal");
    run(&folder, "verify best.json").shows(0, "total    11228");
    part("2/3 --checkpoint other --first 1111").output();
    run(&folder, "join 1 other 3").shows(1, "other is a part of another proof");
    part("0/3 --checkpoint 0").shows(2, "I from 1 to N");
}

#[test]
fn gnu_parallel_can_run_the_parts() {
    if !has_program("parallel", "a proof in parts") {
        return;
    }
    let folder = Folder::new();
    let arguments = "--will-cite -q BINARY solve bulls --length 3 --threads 1 --part {}/4 --checkpoint part-{}.json ::: 1 2 3 4";
    let arguments = arguments.split(' ').map(|word| if word == "BINARY" { BINARY } else { word });
    let ran = std::process::Command::new("parallel")
        .args(arguments)
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(ran.status.success(), "{ran:?}");
    run(&folder, "join part-1.json part-2.json part-3.json part-4.json")
        .shows(0, "total    3575")
        .shows(0, "optimal");
}
