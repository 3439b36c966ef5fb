//! The language and its library.

mod border;
mod classes;
mod collections;
mod comparisons;
mod fast_path;
mod library;
mod limits;
mod lost_changes;
mod modules;
mod patterns;
mod rhai;
mod ruby;
mod scripts;

use crate::common::screens;

/// Runs each group of entries with and without the fast path, which must show the same. The last line
/// must be the expected one if that starts with `=>`. Any other expected text must be part of an error.
#[track_caller]
fn check_both_ways(prelude: &str, cases: &[(&str, &str)]) {
    let groups: Vec<String> = cases.iter().map(|(code, _)| format!("{prelude}\n{code}")).collect();
    let [fast, plain] = [&[][..], &["--no-fast-path"]].map(|options| screens(options, &groups));
    let mut faults = Vec::new();
    for ((code, expected), (fast, plain)) in cases.iter().zip(fast.iter().zip(&plain)) {
        let is_right = match expected.starts_with("=>") {
            true => fast.lines().last() == Some(expected) && !fast.contains("error: "),
            false => fast.contains("error: ") && fast.contains(expected),
        };
        if !is_right {
            faults.push(format!("{code}\nwanted {expected}, got\n{fast}"));
        } else if fast != plain {
            faults.push(format!("{code}\nwith the fast path\n{fast}without it\n{plain}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Works like [`check_both_ways`], and runs each case inside a function too, where it is compiled.
#[track_caller]
fn check_everywhere(prelude: &str, cases: &[(&str, &str)]) {
    let in_function: Vec<String> =
        cases.iter().map(|(code, _)| format!("fn run() {{ {code} }} run()")).collect();
    let expected = cases.iter().map(|(_, expected)| *expected);
    let compiled = in_function.iter().map(String::as_str).zip(expected);
    check_both_ways(prelude, &Vec::from_iter(cases.iter().copied().chain(compiled)));
}
