//! Assignments whose tests are recordings of the teacher's solution.
#![cfg(unix)]

use crate::common::marks::{changed, failures, graded, has_program, scores, student};
use crate::common::{Folder, ROOT};

fn assignment(keys: &str, file: &str, command: &str) -> String {
    format!(
        "title = \"Dice\"\nfiles = [\"{file}\"]\n{keys}\n[[parts]]\nname = \"game\"\n\
         [[parts.tests]]\ntranscript = \"roll.transcript\"\ncommand = \"{command}\"\npoints = 5\n"
    )
}

#[test]
fn a_solution_that_draws_at_random_passes_its_own_recording() {
    let java = "import java.util.*; class Dice { public static void main(String[] words) {
        System.out.print(\"Name? \");
        System.out.println(new Scanner(System.in).nextLine() + new Random().nextInt() + \" \" + Math.random()); } }";
    for (language, file, code) in [
        (
            "python3",
            "dice.py",
            "import random\nprint(input('Name? '), random.random(), list(set('abcdefg')))",
        ),
        (
            "ruby",
            "dice.rb",
            "class Seed; end\nprint 'Name? '\nputs gets.chomp + [rand, Random.new.rand, [*1..99].sample].to_s",
        ),
        ("java", "Dice.java", java),
        ("guesswork", "dice.rhai", "write(\"Name? \"); puts gets() + rand(1000000000)"),
    ] {
        if language != "guesswork" && !has_program(language, "a seeded recording") {
            continue;
        }
        let command = format!("{language} {file}");
        let folder = Folder::new().with(file, code).with(&format!("solution/{file}"), code);
        folder
            .run(&["record", "roll.transcript", "--program", &command, "--seed", "7"], "Zoe\n")
            .output();
        let recording = folder.read("roll.transcript");
        assert!(
            recording.starts_with(&format!("$ {command} # seed 7\nName? «Zoe»\n")),
            "{recording}"
        );
        let test = ["test", "roll.transcript", "--timeout", "100", "--program", &command];
        folder.run(&test, "").shows(0, "1 passed");

        let folder = folder.with("dice.toml", assignment("timeout = 100", file, &command));
        folder
            .run(&["grade", "dice.toml", "--solution", "solution"], "")
            .shows(0, "earns full marks with 5 seeds")
            .shows(0, "\"game: roll\" passes only with the seed of its recording");
        folder
            .with("roll.transcript", changed(&recording, "seed 7", "seed 8"))
            .run(&test, "")
            .shows(1, "differs");
    }
}

#[test]
fn a_solution_that_fails_with_one_seed_stops_the_run() {
    let folder = Folder::new()
        .with("dice.toml", assignment("", "dice.rhai", "guesswork dice.rhai"))
        .with("solution/dice.rhai", "puts rand(1000000000)")
        .with("class/ann/dice.rhai", "puts 1")
        .with("roll.transcript", "none\n");
    let grade = |folder: &Folder| {
        let line = "grade dice.toml --seed 1 --solution solution --submissions class --out marks";
        folder.run(&Vec::from_iter(line.split(' ')), "")
    };
    let first = grade(&folder);
    first.shows(1, "does not earn full marks with seed 1 of 5");
    // The transcript now has what the solution draws with the class's seed.
    let drawn = first.stderr.rsplit_once("| + ").unwrap().1;
    let folder = folder.with("roll.transcript", drawn);
    grade(&folder).shows(1, "does not earn full marks with seed 2 of 5");
    assert!(!folder.path("marks").exists());
}

#[test]
fn a_file_beside_the_solution_does_not_hide_that_it_is_not_provided() {
    let folder = Folder::new()
        .with("dice.toml", assignment("", "dice.rhai", "guesswork dice.rhai"))
        .with("solution/dice.rhai", "puts read_file(\"sides.txt\")")
        .with("solution/sides.txt", "6")
        .with("roll.transcript", "6\n");
    let trial = ["grade", "dice.toml", "--solution", "solution"];
    folder.run(&trial, "").shows(1, "cannot read sides.txt");
    let keys = "provided = { \"sides.txt\" = \"solution/sides.txt\" }";
    folder
        .with("dice.toml", assignment(keys, "dice.rhai", "guesswork dice.rhai"))
        .run(&trial, "")
        .output();
}

#[test]
fn a_folder_that_is_named_like_a_word_list_costs_nothing() {
    let own_list = "provided = { \"words.txt\" = \"one.txt\" }\n";
    let settings =
        assignment("words = \"words.txt\"", "dice.rhai", "guesswork dice.rhai") + own_list;
    let folder = Folder::new()
        .with("dice.toml", settings)
        .with("one.txt", "plate")
        .with("roll.transcript", "words\nplate\n")
        .with("class/ann/dice.rhai", r#"puts "words"; puts read_file("words.txt")"#)
        .with("class/ann/words/notes.md", "notes");
    assert_eq!(scores(&graded(&folder, "dice.toml --submissions class")), ["ann - 5"]);
}

#[test]
fn spacing_and_case_alone_cost_a_share() {
    let right = r#"write("Your name? "); let name = gets(); puts "Hello, " + name; puts "rolling"; puts "You got 1 2""#;
    let recording = "Your name? «Zoë»\nHello, Zoë\n...\nYou got {{...}} 2\n";
    let mut folder = Folder::new().with("roll.transcript", recording);
    let variants = [
        ("Hello", "Hello", 5.0),
        ("Your name? \")", "your  NAME?\\n\\n\")", 4.0),
        ("\"Hello, \" + name", "\"Hello,\\n\" + name.upcase()", 4.0),
        ("Hello,", "hello", 0.0),
        ("You got 1 2", "you got 1 3", 0.0),
        ("You got 1 2\"", "you got 1 2\"; exit(1)", 0.0),
        ("You got 1 2\"", "you got 1 2\"; puts \"Bye\"", 0.0),
        ("gets()", "\"zoë\"", 0.0),
    ];
    for (index, (old, new, _)) in variants.iter().enumerate() {
        folder = folder.with(&format!("class/{index}/dice.rhai"), changed(right, old, new));
    }
    for (keys, forgives) in [("spacing_and_case_penalty = \"20%\"", true), ("", false)] {
        folder = folder.with("dice.toml", assignment(keys, "dice.rhai", "guesswork dice.rhai"));
        let class = graded(&folder, "dice.toml --submissions class");
        for (index, (_, new, score)) in variants.iter().enumerate() {
            let expected = if *score == 4.0 && !forgives { 0.0 } else { *score };
            assert_eq!(student(&class, &index.to_string())["score"], expected, "{new}");
        }
    }
}

#[test]
fn the_hangman_example_is_fair_to_any_way_of_drawing_a_word() {
    if !has_program("python3", "the Hangman example") {
        return;
    }
    let example = format!("{ROOT}/scripts/assignments/hangman");
    let solution = std::fs::read_to_string(format!("{example}/solution/hangman.py")).unwrap();
    let other = changed(&solution, "random.choice(", "random.SystemRandom().choice(");
    let folder = Folder::new()
        .with("class/ann/hangman.py", other + "open('words.txt', 'w').write('spoilt')\n")
        .with("class/ann/words.txt", "own words")
        .with("class/bob/hangman.py", changed(&solution, ".lower()", ""));
    let (assignment, own) = (format!("{example}/hangman.toml"), format!("{example}/solution"));
    let trial = folder.run(&["grade", &assignment, "--solution", &own], "");
    assert_eq!(
        (&*trial.stdout, &*trial.stderr),
        ("The solution earns full marks with 5 seeds.\n", "")
    );
    let class = graded(&folder, &format!("{assignment} --submissions class --part game"));
    assert_eq!(scores(&class), ["ann - 15", "bob - 10"]);
    let [(name, evidence)] = failures(student(&class, "bob"))[..] else { panic!("{class}") };
    assert!(name == "bad-input" && evidence.starts_with("bad-input.transcript:10: "), "{evidence}");
    assert!(!class.to_string().contains(ROOT));
}

#[test]
fn a_mistake_in_a_recorded_test_is_named() {
    let right = assignment("", "dice.rhai", "guesswork dice.rhai");
    for (old, new, complaint) in [
        ("roll.transcript", "none.transcript", "cannot read none.transcript"),
        ("roll.transcript", "empty.transcript", "has no run"),
        ("points = 5", "points = { a = 5 }", "the points of \"roll\""),
        ("points = 5", "points = 5\ngrader = \"bagels\"", "either `grader` or `transcript`"),
        ("points = 5", "points = 5\nprovided = { \"a.txt\" = \"b.txt\" }", "no file b.txt"),
        ("title", "spacing_and_case_penalty = 0.2\ntitle", "expected a share"),
    ] {
        let folder = Folder::new().with("roll.transcript", "1\n").with("empty.transcript", "");
        folder
            .with("dice.toml", changed(&right, old, new))
            .run(&["grade", "dice.toml"], "")
            .shows(1, complaint);
    }
}
