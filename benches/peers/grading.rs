//! Grading classes of two sizes, to show that the time grows in proportion.

use std::fs;
use std::path::Path;

use crate::timing::{best_of, guesswork};

const JAVA_CLASSES: [&str; 5] =
    ["Number", "Numbers", "RandomSecretKeeper", "FabulousSecretFinder", "FabulousSecretKeeper"];

pub fn run() {
    println!("Right work, named as Canvas names it, with 2 threads and the sandbox.");
    println!("Half of the Ruby class does Bagels, and half Jotto.\n");
    println!("| assignment | students | seconds | seconds per student |");
    println!("|---|---|---|---|");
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
        let timed = best_of(1, grade.arg(class).arg("--out").arg(folder.path().join("marks")))
            .expect("guesswork is built");
        assert_eq!(timed.stdout.matches(r#""held_for":null"#).count(), size);
        assert!(!timed.stdout.contains(r#""passed":false"#), "{}", timed.stdout);
        let seconds = timed.wall.as_secs_f64();
        println!("| `{assignment}` | {size} | {seconds:.0} | {:.2} |", seconds / size as f64);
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
