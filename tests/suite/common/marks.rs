//! Making submissions, and reading the marks of `guesswork grade --json`.

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::write::SimpleFileOptions;

use super::{Folder, ROOT, Ran};

/// A part in Rhai, which needs no other program: hw.rhai must print 42, and end without a crash.
pub const SMALL_ASSIGNMENT: &str = r#"
title = "Homework 9"
files = ["hw.rhai"]
text_files = ["rhai"]

[[parts]]
name = "answer"

[[parts.tests]]
grader = "answer.rhai"
command = "guesswork hw.rhai"
points = { "runs" = 2.5, "prints the answer" = 7.5 }
"#;

const SMALL_GRADER: &str = r#"
const SET = submission.parameters(#{ answer: 42 });
submission.check("runs", |command| talk(command));
submission.check("prints the answer", |command| talk(command).shows([`${SET.answer}`], nil));
"#;

/// With `small.toml` and its grader.
pub fn course() -> Folder {
    Folder::new().with("small.toml", SMALL_ASSIGNMENT).with("answer.rhai", SMALL_GRADER)
}

/// With `keys` before the parts of `small.toml`, and `parts` after them.
pub fn course_with(keys: &str, parts: &str) -> Folder {
    course().with("small.toml", format!("{keys}\n{SMALL_ASSIGNMENT}\n{parts}"))
}

/// Runs `guesswork grade small.toml --out marks` with these further arguments, which are split at spaces.
pub fn grade_into_marks(folder: &Folder, arguments: &str) -> Ran {
    let line = format!("grade small.toml --out marks {arguments}");
    folder.run(&Vec::from_iter(line.split_whitespace()), "")
}

/// `eprintln!` would be captured with the rest of a passing test's output.
pub fn say_skipped(why: &str) {
    std::io::stderr().write_all(format!("SKIPPED {why}\n").as_bytes()).unwrap();
}

/// Says so if the test must be skipped.
pub fn has_program(name: &str, test: &str) -> bool {
    let is_there = which::which(name).is_ok();
    if !is_there {
        say_skipped(&format!("{test}: it needs {name}"));
    }
    is_there
}

pub fn student_file(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/tests/fixtures/students/{name}")).unwrap()
}

#[track_caller]
pub fn changed(text: &str, right: &str, wrong: &str) -> String {
    assert!(text.contains(right), "nothing to change: {right}");
    text.replace(right, wrong)
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The result of `guesswork grade --json` with these arguments, which are split at spaces.
#[track_caller]
/// Grades with one key in every folder, so that marks which rest on chance are the same on each run.
pub fn graded(folder: &Folder, arguments: &str) -> Value {
    let key = folder.path("data/guesswork/class.key");
    std::fs::create_dir_all(key.parent().unwrap()).unwrap();
    std::fs::write(key, "0123456789abcdef".repeat(4)).unwrap();
    graded_with_own_key(folder, arguments)
}

pub fn graded_with_own_key(folder: &Folder, arguments: &str) -> Value {
    let arguments: Vec<&str> =
        ["grade", "--json"].into_iter().chain(arguments.split(' ')).collect();
    serde_json::from_str(&folder.run(&arguments, "").output()).unwrap()
}

pub fn students(class: &Value) -> &[Value] {
    class["students"].as_array().unwrap()
}

#[track_caller]
pub fn student<'a>(class: &'a Value, name: &str) -> &'a Value {
    students(class)
        .iter()
        .find(|it| it["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {class}"))
}

/// A line for each student: the name, the id and the score.
pub fn scores(class: &Value) -> Vec<String> {
    let line = |it: &Value| {
        format!(
            "{} {} {}",
            it["name"].as_str().unwrap(),
            it["id"].as_str().unwrap_or("-"),
            it["score"]
        )
    };
    students(class).iter().map(line).collect()
}

/// The name and the output of each check that a student has failed.
pub fn failures(student: &Value) -> Vec<(&str, &str)> {
    let checks = student["parts"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|part| part["checks"].as_array().unwrap());
    let failed = checks.filter(|check| check["passed"] == false);
    failed
        .map(|check| (check["name"].as_str().unwrap(), check["output"].as_str().unwrap()))
        .collect()
}

/// A faulty submission, as a change to right work, and exactly what it must cost.
pub struct Fault<'a> {
    pub right: &'a str,
    pub wrong: &'a str,
    pub score: f64,
    pub fails: &'a [&'a str],
    /// Part of the first failure's output.
    pub says: &'a str,
}

pub fn fault<'a>(
    right: &'a str,
    wrong: &'a str,
    score: f64,
    fails: &'a [&'a str],
    says: &'a str,
) -> Fault<'a> {
    Fault { right, wrong, score, fails, says }
}

/// The student of each fault has its index as a name.
#[track_caller]
pub fn assert_costs(class: &Value, faults: &[Fault<'_>]) {
    let mut complaints = String::new();
    for (index, Fault { wrong, score, fails, says, .. }) in faults.iter().enumerate() {
        let student = student(class, &index.to_string());
        let (names, outputs): (Vec<_>, Vec<_>) = failures(student).into_iter().unzip();
        if student["score"] != *score
            || names != *fails
            || !outputs.first().unwrap_or(&"").contains(says)
        {
            complaints += &format!(
                "\n{index} `{wrong}` has {} and fails {names:?}:\n{}\n",
                student["score"],
                outputs.join("\n--\n")
            );
        }
    }
    assert!(complaints.is_empty(), "{complaints}");
}
