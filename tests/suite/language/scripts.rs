//! The homework and the everyday jobs in `scripts/`.

use crate::common::{Folder, ROOT, guesswork};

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

#[test]
fn what_follows_a_script_is_its_own_but_for_guessworks_options() {
    let folder = Folder::new().with("tool", "#!/usr/bin/env guesswork\nputs ARGS.join(\" \")");
    for (line, arguments) in [
        ("tool -n 5 play", "-n 5 play"),
        ("tool test --seed 1 --all -e x --picks=a,b - -5", "test --all -e x - -5"),
        ("--seed 1 tool a -- --seed 2 --", "a --seed 2 --"),
        ("--words tool --script tool --seed 2 --help -- -i", "--seed 2 --help -- -i"),
        ("record a.transcript tool -n --seed 1 play", "-n play"),
    ] {
        let line: Vec<&str> = line.split(' ').collect();
        assert_eq!(folder.run(&line, "").output(), format!("{arguments}\n"), "{line:?}");
    }
    assert!(folder.read("a.transcript").starts_with("$ guesswork --seed 1 tool -- -n play\n"));
    folder.run(&["tool", "--help"], "").shows(0, "Usage: guesswork");
    folder.run(&["tool", "-i", "x"], "ARGS\n").shows(0, "=> [\"x\"]");
}

#[test]
fn a_dash_runs_the_input_as_one_script() {
    let script = "\u{feff}puts f(ARGS)\r\n  .len();\r\nfn f(a) { a }\r\n";
    assert_eq!(guesswork(&["-", "a", "-b"], script).output(), "2\n");
    assert_eq!(guesswork(&["-"], "puts 1;\nlet = 2").shows(1, "stdin:2:").stdout, "");
    Folder::new()
        .run(&["record", "a.transcript", "-"], "puts 1;\nputs 2\n")
        .shows(0, "1\n2\nsaved");
}

#[test]
fn the_homework_takes_picks_and_a_log_that_fails_by_chance_says_so() {
    let read = |path: &str| std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap();
    let (library, log) =
        (read("scripts/homework/hw9.rhai"), read("tests/transcripts/bagels.transcript"));
    let folder = Folder::new()
        .with("scripts/bagels.rhai", read("scripts/homework/bagels.rhai"))
        .with("scripts/hw9.rhai", &library)
        .with("picked.transcript", &log)
        .with("unpicked.transcript", log.replace("--picks 132,683,194,542,777 ", ""));
    folder.run(&["test", "picked.transcript"], "").shows(0, "1 passed");
    folder.run(&["test", "unpicked.transcript"], "").shows(1, "the run made random choices");
    let folder = folder.with("scripts/hw9.rhai", library.replace("next_pick() ?? ", ""));
    folder.run(&["test", "picked.transcript"], "").shows(1, "takes one with next_pick()");
    folder.run(&["--picks", "a,b", "-e", "next_pick()"], "").shows(0, "picks were not used: b\n");
}
