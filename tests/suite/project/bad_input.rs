//! Whatever a user does, the answer is a message and a status: never a panic, an abort or a hang.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::{BINARY, Folder, guesswork};

#[test]
fn an_error_names_its_file_line_and_column_on_stderr() {
    let folder = Folder::new()
        .with("main.rhai", "puts 1;\nimport \"lib\" as lib;\nlib::f(0)")
        .with("lib.rhai", "fn f(x) {\n  1 / x\n}");
    let ran = folder.run(&["main.rhai"], "");
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), "1\n"));
    for part in ["division by zero", "lib.rhai:2:5", "2 |   1 / x", "in f, called at main.rhai:3:"]
    {
        assert!(ran.stderr.contains(part), "{}", ran.stderr);
    }
}

#[test]
fn wrong_usage_has_status_2() {
    for arguments in [
        &["--no-such-flag"][..],
        &["--seed", "x"],
        &["test"],
        &["slove", "bulls"],
        &["-e", "1", "a.rhai"],
        &["test", "--timeout", "0", "."],
    ] {
        guesswork(arguments, "").shows(2, "error");
    }
}

#[test]
fn files_that_cannot_be_used_are_named() {
    let folder = Folder::new()
        .with("binary", b"\x7fELF\0\xff")
        .with("empty", "")
        .with("short", "cat\ndog\n")
        .with("self.rhai", "import \"self\";");
    folder.run(&["missing.rhai"], "").shows(1, "cannot read missing.rhai");
    folder.run(&["binary"], "").shows(1, "binary:1: not a text file");
    folder.run(&["."], "").shows(1, "cannot read .");
    folder.run(&["self.rhai"], "").shows(1, "in a circle");
    folder.run(&["--words", "empty", "-e", "Jotto()"], "").shows(1, "no words");
    folder.run(&["--words", "short", "-e", "Jotto()"], "").shows(1, "no word of 5 letters");
}

#[test]
fn the_end_of_input_ends_the_program_with_one_line() {
    for code in [
        "loop { try { prompt(\"? \", \"no\", |s| false) } catch { } }",
        "loop { try { [1].map(|n| Bagels().play()) } catch { } }",
        "loop { try { [2, 1].sort(|a, b| prompt(\"? \", \"no\", |s| true)) } catch { } }",
    ] {
        let ran = guesswork(&["-e", code], "");
        assert_eq!((ran.status, ran.stderr.as_str()), (Some(1), "error: end of input\n"), "{code}");
    }
}

#[test]
fn piped_input_is_not_echoed_and_loses_only_its_line_ending() {
    let code = "[prompt(\"a? \", \"no\", |s| if s != \"x\" { 0 }), gets(), gets()]";
    assert_eq!(
        guesswork(&["-e", code], "x\r\n y \r\nlast").output(),
        "a? no\na? [\" y \", \"last\", nil]\n"
    );
}

#[test]
fn a_closed_output_ends_the_program_quietly() {
    for code in
        ["loop { try { puts 1 } catch { } }", "loop { print(1) }", "(10 ** 40).factors(|n| puts n)"]
    {
        let mut child = Command::new(BINARY)
            .args(["-e", code])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        assert_eq!(
            BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(),
            "1"
        );
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{code}");
    }
}

#[test]
fn tests_that_are_cut_short_do_not_pass() {
    let folder = Folder::new().with("a.transcript", "$ guesswork -e 1\n2\n");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = Command::new(BINARY)
        .arg("test")
        .arg(folder.path("a.transcript"))
        .stdout(writer)
        .status()
        .unwrap();
    assert_eq!(status.code(), Some(1));
}

#[test]
fn deep_recursion_works_and_runaway_recursion_is_an_error() {
    assert_eq!(
        guesswork(&["-e", "fn f(n) { if n == 0 { 0 } else { 1 + f(n - 1) } } f(5000)"], "")
            .output(),
        "5000\n"
    );
    let nested = format!("fn f() {{ {}f(){} }} f()", "[".repeat(400), "]".repeat(400));
    for code in [
        "fn f(n) { f(n + 1) } f(0)",
        "fn f(n) { [n].map(|n| f(n)) } f(0)",
        "fn f() { eval(\"f()\") } f()",
        &nested,
    ] {
        guesswork(&["-e", code], "").shows(1, "nested too deeply");
    }
    guesswork(&[], &"(".repeat(100_000)).shows(1, "error");
}

#[test]
fn what_is_too_large_is_refused_with_the_limit() {
    for code in [
        "fib(10 ** 12)",
        "fib(10 ** 30)",
        "9 ** 9 ** 12",
        "1 << (10 ** 12)",
        "x = 1 << 99999999; x *= x",
        "factorial(10 ** 9)",
        "(1..10 ** 12).to_array()",
        "[].pad(10 ** 12, 0)",
        "let s = \"\"; s.pad(10 ** 12, \"x\")",
        "blob(10 ** 12)",
    ] {
        guesswork(&["-e", code], "").shows(1, "the limit is");
    }
}

#[test]
fn deep_and_circular_values_print_and_drop() {
    let input = "a = []; for i in 0..10000 { a = [take(a)] } a\nputs a\na = nil\n\
                 m = #{}; m.f = || m; m\nf = || 0; for i in 0..100000 { let g = f; f = || g } f = nil\n";
    let shown = guesswork(&[], input).output();
    assert!(
        shown.len() < 400 && shown.contains("[[...]]") && shown.contains("#{\"f\": #<closure>}"),
        "{shown}"
    );
}

#[test]
fn a_pick_that_the_game_could_not_make_says_why() {
    guesswork(&["--picks", "102", "scripts/bagels.rhai"], "3\n").shows(1, "only the digits 1 to 9");
    guesswork(&["--picks", "12", "scripts/bagels.rhai"], "3\n").shows(1, "has 3 digits");
    guesswork(&["--picks", "zzzzz", "scripts/jotto1.rhai"], "").shows(1, "not in the dictionary");
    guesswork(&["--picks", "sugar,sweet", "scripts/jotto2.rhai"], "n\n0\n")
        .shows(1, "0 jot(s) for SUGAR has ruled it out");
}

#[test]
fn the_fuzz_targets_hold_for_real_files() {
    use guesswork::internals::fuzz_targets::{clue, rhai, ruby, strategy, transcript, word_list};
    rhai(include_str!("../../../scripts/homework/hw9.rhai"));
    include_str!("../../ruby/lines.txt").lines().for_each(ruby);
    transcript(include_str!("../../../docs/prompt.md"));
    ["1A2B", "GY..G", "fermi pica", "3 jots"].into_iter().for_each(clue);
    word_list(include_str!("../../transcripts/words.txt"));
    strategy(include_str!("../../released/0ed3c70/strategy.json"));
}

/// Each was found by a fuzzer.
#[test]
fn odd_texts_get_a_clear_answer_in_time() {
    guesswork(&[], &format!("{}?\n", "a[b { ".repeat(60))).shows(1, "syntax error");
    for code in ["let a = 0o19", "let a = 0x10.5", "let a = -0b1.%", "let a = \"0o0"] {
        guesswork(&["-e", code], "").shows(1, "syntax error");
    }
    assert_eq!(guesswork(&["-e", "[0x1f. abs(), -0x1_0, 1 -0b1]"], "").output(), "[31, -16, 0]\n");
    let folder = Folder::new().with("a.md", "```console\n$ guesswork -e 1\n2\n ");
    folder.run(&["test", "--update", "a.md"], "").shows(0, "1 passed");
}
