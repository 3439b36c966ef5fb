//! The homework and the everyday jobs in `scripts/`.

mod common;

use common::{Folder, ROOT, guesswork};

#[test]
fn the_homework_passes_its_graders() {
    let words = "tests/transcripts/words.txt";
    for (grader, program) in [
        ("functions", "guesswork -i scripts/homework/hw9.rhai".to_owned()),
        ("bagels", "guesswork scripts/homework/bagels.rhai".to_owned()),
        ("jotto1", format!("guesswork scripts/homework/jotto1.rhai {words}")),
        ("jotto2", format!("guesswork scripts/homework/jotto2.rhai {words}")),
    ] {
        let arguments =
            ["grade", grader, "--words", words, "--timeout", "100", "--program", &program];
        guesswork(&arguments, "").shows(0, " 0 failed");
    }
}

/// The answers to Project Euler's problems are the published ones.
#[test]
fn the_examples_give_their_answers() {
    let folder = Folder::new().with("w.txt", "cold\ncord\ncard\nward\nwarm\ndraw\nclod\nworm\n");
    let examples: [(&str, &[&str], &str); 10] = [
        ("even_fibonacci", &[], "4613732\n"),
        ("palindrome_product", &[], "906609\n"),
        ("triangle_divisors", &[], "76576500\n"),
        ("collatz", &["10000"], "6171 has a chain of 262\n"),
        ("coin_sums", &[], "73682\n"),
        ("pandigital_prime", &[], "7652413\n"),
        ("convergents", &[], "272\n"),
        ("anagrams", &["w.txt"], "cold clod\nward draw\ncord\n"),
        ("word_ladder", &["w.txt", "cold", "worm"], "cold cord card ward warm worm\n"),
        (
            "letter_report",
            &["w.txt", "r.csv"],
            "d     6  75.0%\nr     6  75.0%\na     4  50.0%\nc     4  50.0%\no     4  50.0%\n",
        ),
    ];
    assert_eq!(
        std::fs::read_dir(format!("{ROOT}/scripts/examples")).unwrap().count(),
        examples.len()
    );
    for (name, arguments, answer) in examples {
        let script = format!("{ROOT}/scripts/examples/{name}.rhai");
        assert_eq!(
            folder.run(&[&[script.as_str()], arguments].concat(), "").output(),
            answer,
            "{name}"
        );
    }
    assert!(folder.read("r.csv").starts_with("letter,words\nd,6\nr,6\n"));
}
