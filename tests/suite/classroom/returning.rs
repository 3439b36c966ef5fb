//! Feedback on its way back to the students, and finding copies.
#![cfg(unix)]

use std::io::Read;

use crate::common::Folder;
use crate::common::marks::{
    course, failures, grade_into_marks, graded, graded_with_own_key, student,
};

fn entries(folder: &Folder, zip: &str) -> Vec<(String, String)> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(folder.path(zip)).unwrap()).unwrap();
    let count = archive.len();
    let read = |index| {
        let (mut entry, mut text) = (archive.by_index(index).unwrap(), String::new());
        entry.read_to_string(&mut text).unwrap();
        (entry.name().unwrap().into_owned(), text)
    };
    (0..count).map(read).collect()
}

#[test]
fn moodle_gets_each_page_under_the_participant_s_number() {
    let folder = course()
        .with("class/Ann_de Aa_17_assignsubmission_file/hw.rhai", "puts 42")
        .with("class/Bob_18_assignsubmission_file_hw.rhai", "puts 41")
        .with("class/cy/hw.rhai", "puts 40")
        .with("again/Bob/hw.rhai", "puts 6 * 7");
    grade_into_marks(&folder, "--submissions class --feedback back.zip")
        .shows(0, "cy is not in the zip");
    grade_into_marks(&folder, "--submissions again --feedback back.zip").output();
    let page = |name| folder.read(&format!("marks/feedback/{name}.html"));
    assert_eq!(
        entries(&folder, "back.zip"),
        [
            ("Ann de Aa_17_assignsubmission_file_feedback.html".to_owned(), page("ann-de-aa-17")),
            ("Bob_18_assignsubmission_file_feedback.html".to_owned(), page("bob-18")),
        ]
    );
    assert!(page("bob-18").contains("puts 6 * 7") && !page("bob-18").contains("Ann"));
    grade_into_marks(&folder, "--feedback small.toml").shows(1, "is an input");
}

#[test]
fn canvas_gets_plain_text_under_the_ids_of_a_student_and_a_file() {
    let folder = course()
        .with("class/aaann_LATE_17_text.html", "Hello")
        .with("class/aaann_LATE_17_4097_hw.rhai", "puts 41")
        .with("class/anon_x7Qa_4098_hw.rhai", "puts 42")
        .with("marks/manual.csv", "name,id,adjustment,days_late,comment\naaann,17,1,,Nearly.\n");
    grade_into_marks(&folder, "--submissions class --seed 5 --feedback back.zip").output();
    let (names, texts): (Vec<_>, Vec<_>) = entries(&folder, "back.zip").into_iter().unzip();
    assert_eq!(names, ["aaann_LATE_17_4097_feedback.txt", "anon_x7Qa_4098_feedback.txt"]);
    let end = "    To see it again: guesswork grade small.toml --part answer --seed 5\nadjustment: +1\nHomework 9: 3.5 of 10\n\nNearly.\n";
    assert!(texts[0].ends_with(end), "{}", texts[0]);
    assert!(texts[1].ends_with("Homework 9: 10 of 10\n") && !texts[1].contains("aaann"));
}

#[test]
fn a_team_gets_no_member_s_own_comment() {
    let roster = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,Ann Aa,Blue,,10\nParticipant 2,Bob Bb,Blue,,10\n";
    let folder = course()
        .with("roster.csv", roster)
        .with("class/Blue_7_assignsubmission_file/hw.rhai", "puts 42");
    grade_into_marks(&folder, "--submissions class --roster roster.csv --feedback back.zip")
        .output();
    assert_eq!(entries(&folder, "back.zip").len(), 1);
    let folder = folder
        .with("marks/manual.csv", "name,id,adjustment,days_late,comment\nAnn Aa,,,,Private\n");
    grade_into_marks(&folder, "--feedback back.zip")
        .shows(0, "Bob Bb is not in the zip, since a team gets one file");
    assert_eq!(entries(&folder, "back.zip"), []);
}

#[test]
fn a_student_sees_a_failure_again_without_the_teacher_s_key() {
    let grader = r#"
        submission.check("runs", |command| { throw `the grader drew ${rand(1000000000)}` });
        submission.check("prints the answer", |command| talk(command).shows(["42"], nil));"#;
    let work = "puts rand(1000000000)";
    let teacher = course().with("answer.rhai", grader).with("class/ann/hw.rhai", work);
    let class = graded(&teacher, "small.toml --submissions class --out marks");
    let (ann, page) = (student(&class, "ann"), teacher.read("marks/feedback/ann.html"));
    assert!(!page.contains(&class["seed"].to_string()));

    let home = course().with("answer.rhai", grader).with("hw.rhai", work);
    assert_eq!(failures(ann).len(), 2);
    for (index, check) in ann["parts"][0]["checks"].as_array().unwrap().iter().enumerate() {
        let command = check["command"].as_str().unwrap();
        assert!(page.contains(command));
        let arguments: Vec<&str> = command.split(' ').skip(1).chain(["--json"]).collect();
        let again: serde_json::Value =
            serde_json::from_str(&home.run(&arguments, "").stdout).unwrap();
        let checks = &again["students"][0]["parts"][0]["checks"];
        assert_eq!(checks[index]["output"], check["output"]);
        // One check's seed says nothing of another's.
        assert_ne!(checks[1 - index]["output"], failures(ann)[1 - index].1);
    }
}

#[test]
fn work_that_differs_only_in_comments_spacing_and_names_is_listed() {
    let code =
        "let total = 0;\nfor n in [1, 2, 3, 4, 5, 6] { if n > 0 { total += 2 * n } }\nputs total;";
    let folder = course()
        .with("class/ann/hw.rhai", code)
        .with(
            "class/bob.rhai",
            format!("/* Mine. */ {}", code.replace("total", "sum").replace(", ", ",\n")),
        )
        .with("class/cy/src/HW.rhai", code.replace("2 * n", "n + n"))
        .with("class/cy/src/helper.rhai", "1");
    let class =
        graded_with_own_key(&folder, "small.toml --submissions class --out marks --unpack code");
    assert_eq!(
        class["remarks"],
        serde_json::json!(["The same hw.rhai, but for comments, spacing and names: ann; bob."])
    );
    assert!(!folder.read("marks/feedback/ann.html").contains("bob"));
    assert_eq!(
        [folder.read("code/ann/hw.rhai"), folder.read("code/cy/src/helper.rhai")],
        [code, "1"]
    );
    assert!(folder.read("code/bob/hw.rhai").starts_with("/* Mine."));
    grade_into_marks(&folder, "--unpack code").shows(2, "new or empty");
}
