//! The homework and the everyday jobs in `scripts/`.

use crate::common::marks::{graded, scores};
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

#[test]
fn the_homework_replays_the_courses_logs() {
    let read = |path: &str| std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap();
    let words = format!("{ROOT}/tests/transcripts/words.txt");
    for log in [
        "bagels",
        "jotto1",
        "jotto2-denied",
        "jotto2-found",
        "jotto2-lies",
        "jotto2-stumped",
        "numbergame",
    ] {
        let log = read(&format!("tests/transcripts/{log}.transcript"));
        let log = log.replace("--words tests/transcripts/words.txt ", "");
        let log = log.replace(" scripts/", &format!(" {ROOT}/scripts/homework/"));
        let log = log.replace(".rhai\n", &format!(".rhai {words}\n"));
        Folder::new()
            .with("a.transcript", log)
            .run(&["test", "a.transcript"], "")
            .shows(0, "1 passed");
    }
    guesswork(&["scripts/homework/numbergame.rhai", "duel"], "").shows(0, "The secret is ");
    guesswork(&["scripts/homework/numbergame.rhai"], "n\n1\n1\n2\n3\n4\n5\n6\n7\n8\n9\n")
        .shows(0, "Dammit!");
}

#[test]
fn the_homework_is_no_longer_than_in_ruby_and_java() {
    let lines =
        |path: String| std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap().lines().count();
    let students = |names: &[&str]| -> usize {
        names.iter().map(|name| lines(format!("tests/fixtures/students/{name}"))).sum()
    };
    assert!(
        lines("scripts/homework/hw9.rhai".into())
            <= students(&["functions.rb", "bagels.rb", "jotto.rb"])
    );
    let java = [
        "Number.java",
        "Numbers.java",
        "RandomSecretKeeper.java",
        "FabulousSecretFinder.java",
        "FabulousSecretKeeper.java",
    ];
    assert!(lines("scripts/homework/numbers.rhai".into()) <= students(&java));
}

#[test]
fn the_homework_in_rhai_is_marked_with_its_public_methods() {
    let right = std::fs::read_to_string(format!("{ROOT}/scripts/homework/hw9.rhai")).unwrap();
    let open = right.replace("private fn report", "fn report");
    let only_bagels = right.replace("class Jotto", "class Unfinished");
    let folder = Folder::new()
        .with("class/open/hw9.rhai", open)
        .with("class/right/hw9.rhai", &right)
        .with("class/short/hw9.rhai", only_bagels);
    let class = graded(&folder, "rhai-homework --submissions class");
    assert_eq!(scores(&class), ["open - 96", "right - 100", "short - 90"]);
}

#[test]
fn an_entrant_of_the_arena_may_be_a_class() {
    let finder =
        "class Player { fn init(game) { this.left = game.candidates(); this.guess = nil } }
        class Finder extends Player {
            fn make_a_guess() { this.guess = this.left[rand(this.left.length)]; this.guess }
            fn process(clue) { this.left = this.left.filter(this.guess, clue) }
        }";
    let keeper = "class Honest {
        fn init(game) { this.game = game; this.secret = game.candidates().sample() }
        fn respond(guess) { this.game.score(guess, this.secret) }
    }";
    let folder = Folder::new().with("own.rhai", finder).with("keeper.rhai", keeper);
    let folder =
        folder.with("two.rhai", format!("{keeper} class Other {{ fn respond(guess) {{}} }}"));
    let contest = |entrants: &str| {
        let line = format!("arena numbers --length 3 --seed 1 {entrants}");
        folder.run(&Vec::from_iter(line.split(' ')), "").output()
    };
    // The class plays exactly as the sample finder does, whose total is in the manual.
    let ranking = contest("--finder own.rhai");
    assert!(ranking.contains(" ok ") && ranking.contains(" 3361 "), "{ranking}");
    assert!(contest("--keeper keeper.rhai").contains(" ok "));
    assert!(contest("--keeper two.rhai").contains("both Honest and Other could play"));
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
        std::fs::read_dir(format!("{ROOT}/scripts/examples"))
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().path().is_file())
            .count(),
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
