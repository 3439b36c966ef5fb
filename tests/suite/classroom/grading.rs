//! `guesswork grade`, on correct programs and on students' usual mistakes.
#![cfg(unix)]

use crate::common::marks::{changed, has_program};
use crate::common::{Folder, ROOT, Ran, guesswork};
use serde_json::{Value, json};

const PATIENT: [&str; 4] = ["--seed", "1", "--timeout", "100"];
const WORDS: [&str; 2] = ["--words", "tests/fixtures/class/words.txt"];

fn grade(grader: &str, program: &str, options: &[&str]) -> Ran {
    guesswork(&[&["grade", grader, "--program", program], &PATIENT[..], options].concat(), "")
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/tests/fixtures/class/{name}.rhai")).unwrap()
}

/// Each mistake must fail its own check with this evidence, and no mistake must fail none.
#[track_caller]
fn assert_caught(grader: &str, options: &[&str], mistakes: &[(&str, &str, &str)]) {
    let script = grader.trim_end_matches(['1', '2']);
    let program = format!("guesswork --seed 4 tests/fixtures/class/{script}.rhai -- {grader}");
    grade(grader, &program, options).shows(0, " 0 failed");
    for (mistake, check, evidence) in mistakes {
        let ran = grade(grader, &format!("{program} {mistake}"), options);
        ran.shows(1, &format!("FAIL {check}")).shows(1, evidence);
    }
}

#[test]
fn our_own_games_pass() {
    let words = ["--words", "tests/transcripts/words.txt"];
    for (grader, script) in [
        ("bagels", "bagels"),
        ("jotto1", "jotto1"),
        ("jotto2", "jotto2"),
        ("numbers", "numbergame"),
    ] {
        let program = format!("guesswork scripts/{script}.rhai {}", words.join(" "));
        grade(grader, &program, &words).shows(0, " 0 failed");
    }
}

#[test]
fn mistakes_in_bagels_are_caught() {
    let mistakes = [
        ("guess-repeats-twice", "gives true clues", "No secret fits these"),
        ("secret-repeats-twice", "gives true clues", "No secret fits these"),
        ("picas-first", "gives true clues", "Each fermi comes before any pica"),
        ("counts-rejected", "counts guesses", "a rejected one does not"),
        ("integer-mean", "prints statistics", "their mean, a real number"),
        ("rounded-mean", "prints statistics", "their mean, a real number"),
        ("takes-zero", "rejects bad input", "| How many digits? «foo»"),
    ];
    assert_caught("bagels", &[], &mistakes);
}

#[test]
fn mistakes_in_jotto1_are_caught() {
    let mistakes = [
        ("guess-repeats-twice", "gives true clues", "No word fits these"),
        ("secret-repeats-twice", "gives true clues", "No word fits these"),
        ("repeats-once", "gives true clues", "No word fits these"),
        ("counts-rejected", "counts guesses", "a rejected one does not"),
    ];
    assert_caught("jotto1", &WORDS, &mistakes);
}

#[test]
fn mistakes_in_jotto2_are_caught() {
    let mistakes = [
        ("guess-repeats-twice", "finds a word", "fit"),
        ("secret-repeats-twice", "finds a word", "fit"),
        ("repeats-once", "finds a word", "fit"),
        ("misses-lies", "reports lies", "must report each wrong clue"),
        ("misses-denial", "notices a denied word", "was told no, and it must say so"),
        ("takes-six", "rejects bad input", "how many jots? «6»"),
    ];
    assert_caught("jotto2", &WORDS, &mistakes);
}

#[test]
fn mistakes_in_the_number_game_are_caught() {
    let mistakes = [
        ("takes-repeats", "rejects bad input", "«7909»"),
        ("plus-counts-twice", "gives true clues for a secret that is typed in", "for the secret "),
        ("changes-secret", "gives true clues for a random secret", "No secret fits these"),
    ];
    assert_caught("numbers", &[], &mistakes);
}

#[test]
fn functions_are_graded_at_the_prompt() {
    let correct = fixture("functions");
    let grade = |homework: &str, timeout| {
        let arguments =
            ["grade", "functions", "--program", "guesswork -i hw.rhai", "--timeout", timeout];
        // The teacher's own init file must not stand in for the student.
        let folder = Folder::new().with("config/guesswork/init.rhai", "fn fib(n) { 1 }");
        folder.with("hw.rhai", homework).run(&arguments, "")
    };
    grade(&correct, "100").shows(0, "9 passed, 0 failed");
    grade("", "100").shows(1, "does not define a fib of its own").shows(1, "0 passed, 9 failed");
    for (right, wrong, check) in [
        ("[0, 1]", "[1, 1]", "fib: small numbers"),
        ("= gets()", "= gets().strip()", "prompt: returns the line"),
        ("divisor * divisor != this", "true", "factors: each divisor once"),
    ] {
        grade(&correct.replace(right, wrong), "100").shows(1, &format!("FAIL {check}"));
    }
    let eager = correct
        .replace("action.call(divisor);", "found.push(divisor);")
        .replace("let partners", "let found = []; let partners")
        .replace(
            "while !partners",
            "for divisor in found { action.call(divisor); } while !partners",
        );
    let searches_back = changed(
        &correct,
        "while !partners.is_empty() { action.call(partners.pop()); }",
        "while divisor > 1 { divisor -= 1; if this % divisor == 0 && divisor * divisor != this { action.call(this / divisor); } }",
    );
    grade(&searches_back, "100").shows(1, "remember the partner").shows(1, "8 passed, 1 failed");
    grade(&eager, "1").shows(1, "FAIL factors: is lazy");
}

#[test]
fn a_class_is_graded_from_any_folder_and_reported_to_gradescope() {
    let bagels = fixture("bagels");
    let folder = Folder::new()
        .with("class/correct/bagels.rhai", &bagels)
        .with("class/integer mean/bagels.rhai", bagels.replace("total.to_float()", "total"))
        .with("class/markup/bagels.rhai", r#"puts "<b>&\x1b]0;title\x07\x07""#);
    let options = "grade bagels --submissions class --csv class.csv --gradescope results.json --junit class.xml";
    let arguments: Vec<&str> =
        options.split(' ').chain(PATIENT).chain(["--program", "guesswork bagels.rhai"]).collect();
    folder
        .run(&arguments, "")
        .shows(1, "FAIL integer mean: prints statistics")
        .shows(1, "1 passed, 2 failed");

    let rows: Vec<String> = folder.read("class.csv").lines().skip(1).map(Into::into).collect();
    assert_eq!(
        rows,
        [
            "correct,6,0,ok,ok,ok,ok,ok,ok",
            "integer mean,5,1,ok,ok,ok,ok,FAIL,ok",
            "markup,0,6,FAIL,FAIL,FAIL,FAIL,FAIL,FAIL"
        ]
    );
    let results: Value = serde_json::from_str(&folder.read("results.json")).unwrap();
    let first = json!({
        "name": "correct: rejects bad input", "name_format": "text", "score": 1, "max_score": 1,
        "status": "passed", "output": "", "output_format": "text",
    });
    assert_eq!((&results["tests"][0], &results["leaderboard"]), (&first, &json!([])));
    assert_eq!(
        (&results["tests"][10]["status"], &results["tests"][10]["score"]),
        (&json!("failed"), &json!(0))
    );
    let junit = folder.read("class.xml");
    assert!(junit.contains("&lt;b&gt;&amp;") && !junit.contains("<b>"), "{junit}");
}

#[test]
fn a_copy_of_a_grader_can_be_changed() {
    let script = Folder::new().run(&["grade", "numbers", "--show"], "").output();
    let program = fixture("numbers");
    let folder = Folder::new()
        .with("polite.rhai", script.replace("Dammit!", "Well done!"))
        .with("game.rhai", program.replace("Dammit!", "Well done!"));
    for (grader, status) in [("polite.rhai", 0), ("numbers", 1)] {
        let arguments =
            [&["grade", grader, "--program", "guesswork game.rhai"], &PATIENT[..]].concat();
        folder.run(&arguments, "").shows(status, "passed");
    }
}

#[test]
fn a_broken_grader_is_a_clear_error() {
    let folder = Folder::new()
        .with("idle.rhai", "")
        .with("typo.rhai", "submision.check(`a`, |command| true)")
        .with("odd.rhai", "submission.check(`a`, |command| [][1])");
    for (grader, status, complaint) in [
        ("bagles", 2, "bagles is neither a script nor one of bagels"),
        ("absent.rhai", 1, "cannot read absent.rhai"),
        ("idle.rhai", 1, "never calls submission.check"),
        ("typo.rhai", 1, "typo.rhai:1:1"),
        ("odd.rhai", 1, "error: the grader failed"),
    ] {
        folder.run(&["grade", grader, "--program", "guesswork"], "").shows(status, complaint);
    }
}

#[test]
fn the_courses_last_main_is_right_too() {
    let asks_again = r#"
        fn ask_secret(digits) {
            loop {
                let text = prompt("Enter the secret number: ", "", |s| true);
                if `${text.to_i()}` == text && text.to_i().is_valid(digits) { return text.to_i(); }
                puts "That is no valid secret.";
                digits = prompt("Enter the number of digits: ", "", |s| true).to_i();
            }
        }
        puts "Picked up JAVA_TOOL_OPTIONS: -Dfile.encoding=UTF-8";
    "#;
    let program = changed(
        &fixture("numbers"),
        r#"ask_number("Enter the secret number: ", digits, ARGS)"#,
        "ask_secret(digits)",
    );
    let program = changed(
        &program,
        "\nloop {",
        r#"prompt("Will you enter guesses manually (y/n)? ", "", |s| true); loop {"#,
    );
    let folder =
        Folder::new().with("main.rhai", format!("{asks_again}{program} puts `Num guesses: 3`;"));
    let arguments =
        [&["grade", "numbers", "--program", "guesswork main.rhai"], &PATIENT[..]].concat();
    folder.run(&arguments, "").shows(0, "4 passed, 0 failed");
}

#[test]
fn the_echo_of_a_line_editor_is_not_taken_for_output() {
    if !has_program("ruby", "a line editor's echo") {
        return;
    }
    // It takes single keys, and draws its prompt again with each.
    let editor = r#"
        require 'io/console'
        loop do
          line = +''
          $stdin.raw do
            print 'Name? '
            until ["\r", "\n"].include?(key = $stdin.getc) do print "\rName? #{line << key}" end
            print "\r\n"
          end
          puts "Hello, #{line}"
        end
    "#;
    let script = "p = talk(`ruby editor.rb`); for name in [`a`, `bc`, ``] { p.answer(name); p.shows([`Hello, ${name}`], `Name? `) }";
    Folder::new().with("editor.rb", editor).run(&["-e", script], "").output();
}

#[test]
fn a_class_is_not_graded_with_a_command_that_works_for_nobody() {
    let folder = Folder::new().with("class/a/hw9.rb", "").with("class/loose.rb", "");
    for (program, complaint) in [
        ("rubby hw9.rb", "there is no program rubby"),
        ("guesswork bagels.rb", "names bagels.rb, which no submission has"),
    ] {
        let ran =
            folder.run(&["grade", "bagels", "--submissions", "class", "--program", program], "");
        ran.shows(1, complaint).shows(1, "loose.rb is in no subfolder");
    }
    let alone = folder.run(&["grade", "bagels", "--program", "rubby", "--csv", "a.csv"], "");
    assert!(
        alone.shows(1, "there is no program rubby").stdout.is_empty()
            && !folder.path("a.csv").exists()
    );
}
