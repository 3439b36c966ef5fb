//! `guesswork grade ruby-homework`: right work in several styles, and one faulty submission for each rule.
#![cfg(unix)]

use crate::common::Folder;
use crate::common::marks::{
    Fault, assert_costs, changed, failures, fault, graded, has_program, scores, student,
    student_file, students,
};

fn homework(game: &str) -> String {
    student_file("functions.rb") + student_file(game).as_str()
}

/// Every tenth word, with all anagrams of those, so that the games are short.
fn few_words() -> String {
    let letters = |word: &str| {
        let mut letters: Vec<char> = word.chars().collect();
        letters.sort_unstable();
        letters
    };
    let all = || include_str!("../../../data/answers.txt").lines();
    let kept: std::collections::HashSet<_> =
        all().step_by(10).chain(["plate"]).map(letters).collect();
    all().filter(|word| kept.contains(&letters(word))).map(|word| format!("{word}\n")).collect()
}

#[track_caller]
fn assert_each_costs(game: &str, options: &str, faults: &[Fault<'_>]) {
    if !has_program("ruby", "a class of Ruby homework") {
        return;
    }
    let folder = faults.iter().enumerate().fold(Folder::new(), |folder, (index, fault)| {
        folder.with(
            &format!("class/{index}/hw9.rb"),
            changed(&homework(game), fault.right, fault.wrong),
        )
    });
    let arguments = format!("ruby-homework --submissions class --seed 1 --words few.txt{options}");
    assert_costs(&graded(&folder.with("few.txt", few_words()), &arguments), faults);
}

#[test]
fn right_work_in_any_style_gets_all_its_points() {
    if !has_program("ruby", "right Ruby homework") {
        return;
    }
    let bagels = homework("bagels.rb");
    let utf16: Vec<u8> =
        format!("\u{feff}{bagels}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = Folder::new()
        .with("class/arrays/hw9.rb", student_file("bagels_with_arrays.rb"))
        .with("class/both/hw9.rb", homework("jotto.rb") + student_file("bagels.rb").as_str())
        .with("class/helper/hw9.rb", student_file("bagels.rb") + "require_relative 'lib/functions'")
        .with("class/helper/lib/functions.rb", student_file("functions.rb"))
        .with(
            "class/latin1/hw9.rb",
            [b"# Z\xe9ro\n", bagels.replace('\n', "\r\n").as_bytes()].concat(),
        )
        .with(
            "class/own driver/hw9.rb",
            changed(&bagels, "#{@guesses.to_f / @games}", "#{(@guesses.to_f / @games).round(2)}"),
        )
        .with("class/own driver/bagels.rb", "exit 3")
        .with("class/utf16/HW9.RB", utf16);
    let class = graded(&folder, "ruby-homework --submissions class");
    let wanted = [
        "arrays - 90",
        "both - 100",
        "helper - 90",
        "latin1 - 90",
        "own driver - 90",
        "utf16 - 90",
    ];
    assert_eq!(scores(&class), wanted, "{class}");
    assert_eq!(
        student(&class, "both")["notes"][0],
        "Only the best of these parts counts: Bagels earns 65, Jotto earns 75."
    );
}

#[test]
fn the_dictionary_is_the_teachers_own_file_or_has_any_name_and_case() {
    if !has_program("ruby", "the dictionary of the Ruby homework") {
        return;
    }
    let in_capitals =
        changed(&homework("jotto.rb"), "{ |s| s.length == 5 }", "{ |s| s.length == 5 }.upcase");
    let folder =
        Folder::new().with("class/a/hw9.rb", changed(&in_capitals, "words.txt", "./Jotto.dict"));
    assert_eq!(scores(&graded(&folder, "ruby-homework --submissions class")), ["a - 100"]);

    let list = few_words().to_uppercase().replace('\n', "\r\n");
    let demands_bytes = format!("File.binread('words.txt') == {list:?} or exit!\n{in_capitals}");
    let shown = folder.run(&["grade", "ruby-homework", "--show"], "").output();
    let provides = changed(&shown, "[provided]\n", "[provided]\n\"words.txt\" = \"WORDS\"\n");
    let folder =
        folder.with("class/a/hw9.rb", demands_bytes).with("WORDS", list).with("own.toml", provides);
    for assignment in ["ruby-homework --words WORDS", "own.toml"] {
        assert_eq!(
            scores(&graded(&folder, &format!("{assignment} --submissions class"))),
            ["a - 100"]
        );
    }
}

#[test]
fn each_fault_in_the_functions_costs_its_own_points() {
    assert_each_costs(
        "bagels.rb",
        " --timeout 2",
        &[
            fault(
                "a, b = 0, 1",
                "a, b = 1, 1",
                85.0,
                &["fib: small numbers", "fib: large numbers, exactly and in time"],
                "fib(2) is 1",
            ),
            fault(
                "a, b = 0, 1",
                "return n < 3 ? 1 : fib(n - 1) + fib(n - 2)",
                87.0,
                &["fib: large numbers, exactly and in time"],
                "time limit",
            ),
            fault(
                "gets.chomp",
                "gets.strip",
                87.0,
                &["prompt: returns the line without its ending"],
                "otherwise as typed",
            ),
            fault("    nil\n", "", 89.0, &["factors: returns nil"], "must return nil"),
            fault(
                " if d * d != self",
                "",
                86.0,
                &["factors: each divisor once, in order"],
                "1, 2, 4, 8, 16.",
            ),
            fault(
                "(1..Math.sqrt(self)).each do |d|",
                "(1..self).each do |d|\n next if d * d > self",
                87.0,
                &["factors: tries only up to the square root"],
                "square root",
            ),
            fault(
                "(1..Math.sqrt(self)).each do |d|",
                "(1..Math.sqrt(self)).select { |d| self % d == 0 }.each do |d|",
                88.0,
                &["factors: is lazy"],
                "as soon as it finds it",
            ),
            fault(
                "    partners = []\n",
                "require 'prime'; return if self < 1\n prime_division.inject([1]) { |all, (p, n)| all.product((0..n).map { p**_1 }).map { _1 * _2 } }.sort.each { yield _1 }; return\n",
                88.0,
                &["factors: is lazy"],
                "as soon as it finds it",
            ),
            fault(
                "    partners.each { |d| yield d }\n",
                "return (2..self).each { |d| yield d if self % d == 0 } && nil if partners == [self] && Integer.sqrt(self)**2 != self\n partners.each { |d| yield d }\n",
                87.0,
                &["factors: tries only up to the square root"],
                "square root",
            ),
            fault(
                "    partners.each { |d| yield d }\n",
                "Integer.sqrt(self).downto(1) { |d| yield self / d if self % d == 0 && d * d != self }\n",
                87.0,
                &["factors: tries only up to the square root"],
                "remember the partner",
            ),
        ],
    );
}

#[test]
fn each_fault_in_bagels_costs_its_own_points() {
    assert_each_costs(
        "bagels.rb",
        "",
        &[
            fault(
                r#""Your guess? ""#,
                r#""Your guess?""#,
                85.0,
                &["shows the handout's messages"],
                r#"but got:  "Your guess?""#,
            ),
            fault(
                r#""Your guess? ""#,
                r#""Guess: ""#,
                85.0,
                &["shows the handout's messages"],
                r#"expected: "Your guess? ""#,
            ),
            fault(
                "print msg",
                "puts msg",
                83.0,
                &[
                    "prompt: shows the question and the error as given",
                    "shows the handout's messages",
                ],
                "expected:",
            ),
            fault("s.to_i > 0", "s.to_i != 0", 82.0, &["rejects bad input"], r#"refuse "-8""#),
            fault("s.length == n", "s.length <= n", 82.0, &["rejects bad input"], r#"refuse """#),
            fault("rand(1..9)", "7", 82.0, &["picks random secrets"], "never did"),
            fault("rand(1..9)", "rand(1...9)", 82.0, &["picks random secrets"], "but 9 never did"),
            fault(
                "rand(1..9)",
                "rand(10)",
                82.0,
                &["picks random secrets"],
                "only the digits 123456789",
            ),
            fault(
                "Array.new(n) { rand(1..9) }",
                "(1..9).to_a.sample(n)",
                82.0,
                &["picks random secrets"],
                "may repeat a digit",
            ),
            fault(
                "@games = 0\n",
                "@games = 0\n srand(42)\n",
                82.0,
                &["picks random secrets"],
                "each run has the same",
            ),
            fault(
                "guess.chars.uniq.sum { |digit| [guess.count(digit), answer.count(digit)].min }",
                "guess.chars.count { |digit| answer.include?(digit) }",
                65.0,
                &["gives true clues", "clue_for gives the clue"],
                "No secret fits",
            ),
            fault(
                r#"words.join(" ")"#,
                r#"words.reverse.join(" ")"#,
                65.0,
                &["gives true clues", "clue_for gives the clue"],
                "comes before any pica",
            ),
            fault("count = 0", "count = -1", 85.0, &["counts guesses"], "The winning guess counts"),
            fault(
                "@guesses.to_f / @games",
                "@guesses / @games",
                83.0,
                &["prints statistics"],
                "a real number",
            ),
            fault(
                "clue_for",
                "hint",
                76.0,
                &["clue_for gives the clue", "Bagels has no other public methods"],
                "NoMethodError",
            ),
            fault(
                r#"return puts("No games played.") if @games == 0"#,
                "",
                87.0,
                &["stats says when no game has been played"],
                "No games played.",
            ),
            fault("  private\n", "", 86.0, &["Bagels has no other public methods"], "shared"),
        ],
    );
}

#[test]
fn each_fault_in_jotto_costs_its_own_points() {
    assert_each_costs(
        "jotto.rb",
        "",
        &[
            fault(
                "break if guess == secret",
                "break if jots_for(guess, secret) == 5",
                96.0,
                &["play1: does not let an anagram win"],
                "Only the secret itself wins",
            ),
            fault(
                "secret = @words.sample",
                "secret = @words.first",
                97.0,
                &["play1: picks a random secret", "play1: picks a secret for each game"],
                "in 25 runs",
            ),
            fault(
                "secret = @words.sample",
                "secret = @secret ||= @words.sample",
                99.0,
                &["play1: picks a secret for each game"],
                "games of one object",
            ),
            fault(
                "@words.include?(guess)",
                "true",
                96.0,
                &["play1: rejects bad input"],
                "must be in the dictionary",
            ),
            fault(
                "        next\n",
                "        next count += 1\n",
                97.0,
                &["play1: counts guesses"],
                "a rejected one does not",
            ),
            fault(
                r##""#{jots_for(guess, secret)} jot(s)""##,
                r##""#{jots_for(guess, secret)} jots""##,
                98.0,
                &["play1: shows the handout's messages"],
                r#"expected: "{n} jot(s)""#,
            ),
            fault(
                "rest.slice!(letter)",
                "rest.include?(letter)",
                73.0,
                &["play1: gives true clues", "play2: finds a word", "jots_for counts the jots"],
                "No word fits",
            ),
            fault(
                "jots_for",
                "jots",
                86.0,
                &["jots_for counts the jots", "Jotto has no other public methods"],
                "NoMethodError",
            ),
            fault("  private\n", "", 96.0, &["Jotto has no other public methods"], "report"),
            fault(
                "left.sample",
                "left.first",
                97.0,
                &["play2: guesses at random"],
                "the first or last one",
            ),
            fault(
                "left.sample",
                "misses.empty? ? 'plate' : left.sample",
                97.0,
                &["play2: guesses at random"],
                "PLATE in 25 runs",
            ),
            fault(
                "@words.dup",
                "@words",
                96.0,
                &["play2: keeps its dictionary whole"],
                "prune a copy",
            ),
            fault(
                "left.delete(guess)",
                "left.delete(@words.delete(guess))",
                96.0,
                &["play2: keeps its dictionary whole"],
                "in an earlier game",
            ),
            fault(
                "between?(0, 5)",
                "between?(0, 6)",
                96.0,
                &["play2: rejects bad input"],
                r#"refuse "6""#,
            ),
            fault(
                "misses.length + 1",
                "misses.length",
                98.0,
                &["play2: counts guesses"],
                "the right one too",
            ),
            fault(
                r#"me." : lines"#,
                r#"me." : lines.first"#,
                93.0,
                &["play2: reports lies"],
                "each wrong clue, in order",
            ),
            fault(
                r#"me." : lines"#,
                r#"me." : lines.reverse"#,
                93.0,
                &["play2: reports lies"],
                "each wrong clue, in order",
            ),
            fault(
                "if guess == word",
                "if false",
                97.0,
                &["play2: notices a denied word"],
                "must say so",
            ),
            fault(
                r#""Congratulations, you stumped me.""#,
                r#""I guessed that word and you said I was wrong""#,
                98.0,
                &["play2: admits being stumped"],
                "admit being stumped",
            ),
            fault(
                "I guess #{guess.upcase}",
                "I guess #{guess}",
                97.0,
                &["play2: shows the handout's messages"],
                "expected:",
            ),
        ],
    );
}

#[test]
fn copies_of_a_file_that_fails_by_chance_get_one_mark_on_each_run() {
    if !has_program("ruby", "copies of Ruby homework") {
        return;
    }
    let moody = changed(&homework("bagels.rb"), "count = 0", "count = Random.new.rand(8) / 7");
    let folder = (0..4)
        .fold(Folder::new(), |folder, copy| folder.with(&format!("class/{copy}/hw9.rb"), &moody));
    let class = graded(&folder, "ruby-homework --submissions class --threads 1");
    assert!(students(&class).iter().all(|copy| copy["parts"] == students(&class)[0]["parts"]));
    assert_eq!(graded(&folder, "ruby-homework --submissions class --threads 4"), class);
}

#[test]
fn errors_are_shown_with_the_students_own_lines() {
    if !has_program("ruby", "errors in Ruby homework") {
        return;
    }
    let folder = Folder::new()
        .with("class/syntax/hw9.rb", changed(&homework("bagels.rb"), "  a\nend", "  a"))
        .with("class/crash/hw9.rb", changed(&homework("bagels.rb"), "@games += 1", "@game += 1"));
    let class = graded(&folder, "ruby-homework --submissions class");
    assert_eq!(scores(&class), ["crash - 42", "syntax - 0"]);
    assert_eq!(student(&class, "syntax")["parts"][3]["name"], "Bagels");
    assert!(failures(student(&class, "syntax"))[0].1.contains("| SyntaxError: hw9.rb:"), "{class}");
    let (_, crash) = failures(student(&class, "crash"))[0];
    assert!(crash.contains("|   at hw9.rb:46:in ") && !crash.contains("bagels.rb"), "{crash}");
}

#[test]
fn a_variant_needs_only_a_changed_copy_of_the_assignment() {
    if !has_program("ruby", "a variant of the Ruby homework") {
        return;
    }
    let vary = |text: &str| {
        let words = text
            .replace("\"fermi\"", "\"Bull\"")
            .replace("\"pica\"", "\"Cow\"")
            .replace("Your guess? ", "Try: ");
        words
            .replace("hw9.rb", "hw10.rb")
            .replace("length = 5", "length = 4")
            .replace("== 5", "== 4")
    };
    let variant = vary(&Folder::new().run(&["grade", "ruby-homework", "--show"], "").output());
    let short_words: String = few_words().lines().map(|word| format!("{}\n", &word[..4])).collect();
    let jotto = vary(&homework("jotto.rb"))
        .replace("5-letter", "4-letter")
        .replace("0, 5", "0, 4")
        .replace("and 5", "and 4");
    let folder = Folder::new()
        .with("term/variant.toml", format!("dictionary = \"short.txt\"\n{variant}"))
        .with("term/short.txt", short_words)
        .with("class/bagels/hw10.rb", vary(&homework("bagels.rb")))
        .with("class/jotto/hw10.rb", jotto);
    let class = graded(&folder, "term/variant.toml --submissions class");
    assert_eq!(scores(&class), ["bagels - 90", "jotto - 100"], "{class}");
}

#[test]
fn a_student_checks_their_own_folder_and_finds_it_unchanged() {
    if !has_program("ruby", "a student's own check") {
        return;
    }
    let folder = Folder::new().with("hw9.rb", homework("bagels.rb"));
    folder.run(&["grade", "ruby-homework"], "").shows(0, "Ruby homework: 90 of 100");
    // The tests keep the user's own data, and so the key, in this folder too.
    std::fs::remove_dir_all(folder.path("data")).unwrap();
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
    let folder = folder.with("hw9.rb", changed(&homework("bagels.rb"), "gets.chomp", "gets.strip"));
    folder
        .run(&["grade", "ruby-homework"], "")
        .shows(1, "FAIL prompt: returns the line without its ending (0 of 3)");
}
