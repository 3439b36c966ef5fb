//! `guesswork test` on a script's own tests.

use crate::common::{Folder, check, check_errors};

const TESTS: &str = r#"
const SEEN = List();
fn test_first() { SEEN.push(1); assert_eq(SEEN.len(), 1); append_file("draws", `${rand(1000000)}` + "\n") }
fn test_fails() { puts "on the way"; assert_eq(1, 2) }
fn test_asks() { prompt("Name? ", "", |name| true) }
fn test_exits() { exit(0) }
fn test_hangs() { loop { } }
fn test_stops() { breakpoint() }
fn test_helper(x) { }
fn test_last() { test_first(); puts "unseen" }
fn helper() { throw 1 }
"#;

#[test]
fn each_test_starts_fresh_and_a_failure_does_not_stop_the_rest() {
    let folder = Folder::new()
        .with("a_test.rhai", TESTS)
        .with("other.rhai", "throw 1")
        .with("b.transcript", "$ guesswork -e 1\n1\n");
    let ran = folder.run(&["test", ".", "--timeout", "2", "--junit", "report.xml"], "typed\n");
    for shown in [
        "FAIL ./a_test.rhai: test_fails\n  error: assertion failed: 1 != 2\n   --> ./a_test.rhai:4:38",
        "  it printed:\n    on the way\n",
        "test_asks\n  it reads more input",
        "test_exits\n  it called exit(0)",
        "test_hangs\n  it took longer than the time limit of 2 s",
        "test_stops\n  error: there is no prompt here",
        "test_helper\n  a test has no parameters",
        "3 passed, 6 failed",
    ] {
        ran.shows(1, shown);
    }
    assert!(!ran.stdout.contains("unseen"));
    let draws = folder.read("draws");
    assert_eq!(draws, draws.lines().next().map(|first| format!("{first}\n{first}\n")).unwrap());
    assert_eq!(folder.read("report.xml").matches("<testcase ").count(), 9);
}

#[test]
fn a_script_with_no_test_or_a_syntax_error_fails() {
    let folder = Folder::new().with("none.rhai", "puts 1").with("bad.rhai", "fn test_a() { 1 + }");
    folder
        .run(&["test", "none.rhai"], "")
        .shows(1, "has no function whose name starts with `test_`");
    folder.run(&["test", "bad.rhai"], "").shows(1, "syntax error").shows(1, "0 passed, 1 failed");
}

#[test]
fn a_difference_is_placed() {
    check_errors(&[
        ("assert_eq([1, [2, 3]], [1, [2]])", "at [1][1]: 3 != (missing)"),
        ("assert_eq(#{a: 1}, #{a: 1, \"b c\": 2})", "at [\"b c\"]: (missing) != 2"),
        ("assert_eq([1, 1].tally(), [1].tally())", "at [1]: 2 != 1"),
        ("assert_eq([\"a\\nb\"], [\"a\\nc\"])", "at [0] line 2: \"b\" != \"c\""),
        ("assert_eq(\"a\" * 30 + \"b\", \"a\" * 30 + \"c\")", "at character 31: 'b' != 'c'"),
        ("assert_throws(|| fibb(1))", "function not found: fibb"),
        ("assert_throws(|| fib(-1), \"positive\")", "does not contain \"positive\""),
        ("assert_throws(|n| n)", "takes a closure with no parameters"),
    ]);
}

#[test]
fn input_and_output_are_redirected_in_any_order_and_only_for_the_call() {
    check(&[
        ("assert_throws(|| { throw #{code: 7} }).code", "7"),
        ("assert_throws(|| fib(\"a\")).length > 0", "true"),
        ("with_input([\"a\"], || output_of(|| { write(\"? \"); print(gets()) }))", r#""? a\na\n""#),
        (
            "output_of(|| { puts 1; output_of(|| puts 2); try { output_of(|| { throw 3 }) } catch { puts 4 } })",
            r#""1\n4\n""#,
        ),
        ("output_of(|| with_input([], || puts gets() == nil))", r#""\ntrue\n""#),
    ]);
}

#[test]
fn captured_output_is_shown_if_its_code_fails() {
    let folder =
        Folder::new().with("a.rhai", r#"fn test_a() { output_of(|| { puts "clue"; throw 1 }) }"#);
    folder.run(&["test", "a.rhai"], "").shows(1, "it printed:\n    clue\n");
}
