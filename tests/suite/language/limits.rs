//! The limit on a session's memory, and running where the system sets its own.

use crate::common::{Folder, guesswork};

#[test]
fn an_entry_past_the_memory_limit_fails_and_the_session_goes_on() {
    for entry in [
        "s = \"ab\"; loop { s = `${s}${s}` }",
        "s = blob(1); loop { s += s }",
        "s = blob(40000000).to_array()",
        "s = \"a\" * 100000; s.replace(\"a\", s)",
        "s = \"a\" * 100000; s.replace('a', s)",
        "s = []; s.pad(1000000, #{a: 1})",
        "s = [#{a: 1}] * 1000000",
        "s = (\"a,\" * 10000000).split(\",\")",
        "s = (\"a\" * 20000000).to_chars()",
        "s = []; loop { try { s.push(#{a: 1}) } catch {} }",
        "s = [1]; loop { s = [s, s] }",
        "s = Hash(); for i in 0.. { s[i] = `item ${i}` }",
        "s = (0..1000).map(|i| blob(1000000))",
        "s = [\"a\" * 1000000] * 100000",
        "s = [\"a\" * 1000000] * 100000; s.to_json();",
        "s = [\"a\" * 1000000] * 100000; `${s}`;",
    ] {
        let input = format!("kept = 7;\n{entry}\ns = nil;\n(0..1000000).to_array().len() + kept\n");
        let ran = guesswork(&["--max-memory", "64"], &input);
        assert_eq!(ran.stdout, "=> 1000007\n", "{entry}: {}", ran.stderr);
        ran.shows(1, "the limit is");
    }
}

#[test]
fn a_script_past_the_memory_limit_is_told_where() {
    guesswork(&["--max-memory", "32", "-e", "s = \"ab\";\nloop { s = `${s}${s}` }"], "")
        .shows(1, "out of memory: the limit is 32 MiB")
        .shows(1, "-e:2:");
}

#[test]
fn memory_that_was_freed_does_not_count() {
    let code = "for i in 0..200 { let a = (0..100000).to_array() } 1";
    assert_eq!(guesswork(&["--max-memory", "16", "-e", code], "").output(), "1\n");
}

#[test]
fn splitting_and_replacing_give_what_rhai_gives() {
    let plain = rhai::Engine::new();
    let mut calls = vec!["s.split()".to_owned(), "s.to_chars()".to_owned()];
    for delimiter in ["\"\"", "\",\"", "','", "\"x\""] {
        calls.push(format!("s.replace({delimiter}, \"--\"); [s]"));
        for (name, count) in ["split", "split_rev"]
            .iter()
            .flat_map(|name| ["", ", -1", ", 0", ", 1", ", 2", ", 9"].map(|count| (name, count)))
        {
            calls.push(format!("s.{name}({delimiter}{count})"));
        }
    }
    let cases = ["", " ", "a", ",é, b,"]
        .iter()
        .flat_map(|text| calls.iter().map(move |call| format!("let s = {text:?}; {call}")));
    let cases: Vec<_> = cases
        .map(|code| (format!("{:?}", plain.eval::<rhai::Array>(&code).unwrap()), code))
        .map(|(value, code)| (code, value))
        .collect();
    crate::common::check(&cases);
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_address_space_is_kept_to() {
    let folder = Folder::new().with("a.transcript", "$ guesswork -e 1\n1\n".repeat(100));
    for (kib, command, shown) in [
        (3_000_000, "test a.transcript", "100 passed"),
        (500_000, "test a.transcript", "100 passed"),
        (500_000, "solve mastermind --length 3 --threads 4", "optimal"),
        (500_000, "-e 'fn f(n) { [n].map(|n| f(n)) } f(0)'", "nested too deeply"),
        (500_000, "-e 's = blob(1); loop { s += s }'", "out of memory"),
    ] {
        let line = format!("ulimit -v {kib}; exec '{}' {command} 2>&1", crate::common::BINARY);
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &line]).current_dir(folder.path("")).output().unwrap();
        let screen = String::from_utf8_lossy(&output.stdout);
        assert!(screen.contains(shown), "{command}: {screen}");
    }
}

#[test]
fn what_a_set_cannot_hold_is_refused() {
    crate::common::check_errors(&[
        ("let a = []; for i in 0..1000000 { a = [take(a)]; } Set([a])", "nested too deeply"),
        ("Set(0..50000001)", "the limit is 50000000 items"),
    ]);
}
