//! Grading classes of two sizes, to show that the time grows in proportion.

use std::fs;
use std::path::Path;

use crate::timing::{best_of, guesswork};

const JAVA_CLASSES: [&str; 5] =
    ["Number", "Numbers", "RandomSecretKeeper", "FabulousSecretFinder", "FabulousSecretKeeper"];

pub fn run() {
    println!("Right work, named as Canvas names it, with 2 threads and the sandbox.");
    println!("Half of the Ruby class does Bagels, and half Jotto.\n");
    println!(
        "| assignment | students | seconds | seconds per student | seconds for a second run |"
    );
    println!("|---|---|---|---|---|");
    for (assignment, size) in
        [("ruby-homework", 30), ("ruby-homework", 300), ("java-number-game", 30)]
    {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let class = folder.path().join("class");
        fs::create_dir(&class).expect("a writable folder");
        for student in 0..size {
            for (name, text) in work(assignment, student) {
                fs::write(class.join(format!("student_{student}_1_{name}")), text)
                    .expect("a writable folder");
            }
        }
        let mut grade =
            guesswork(["grade", assignment, "--threads", "2", "--json", "--submissions"]);
        grade.arg(class).arg("--out").arg(folder.path().join("marks"));
        let [first, second] = [(); 2].map(|()| best_of(1, &mut grade).expect("guesswork is built"));
        assert_eq!(first.stdout.matches(r#""held_for":null"#).count(), size);
        // The Java work is plain, so it earns only most of the points of the contests that rank.
        assert!(!first.stdout.contains(r#""passed":false,"score":0,"#), "{}", first.stdout);
        assert!(second.stdout.contains("No mark has changed."));
        let [seconds, again] = [first, second].map(|timed| timed.wall.as_secs_f64());
        let each = seconds / size as f64;
        println!("| `{assignment}` | {size} | {seconds:.0} | {each:.2} | {again:.1} |");
    }
}

/// The names and texts of one student's files.
fn work(assignment: &str, student: usize) -> Vec<(String, String)> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/students");
    let read =
        |name: &str| fs::read_to_string(fixtures.join(name)).expect("the tests have this file");
    if assignment == "ruby-homework" {
        let game = ["bagels.rb", "jotto.rb"][student % 2];
        return vec![("hw9.rb".to_owned(), read("functions.rb") + read(game).as_str())];
    }
    JAVA_CLASSES
        .iter()
        .map(|class| format!("{class}.java"))
        .map(|name| (name.clone(), read(&name)))
        .collect()
}
