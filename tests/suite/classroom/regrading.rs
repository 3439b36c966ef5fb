//! A second run into one folder changes only the students that it marks, and nothing of the teacher's.
#![cfg(unix)]

use std::fs;

use crate::common::marks::{changed, course, grade_into_marks, zipped};
use crate::common::{Folder, ROOT, Ran};

const ROSTER: &str = "Student,ID,Section,Homework 9 (7),Comment\n\"Aa, Ann\",1,A,,\n\"Bb, Bob\",2,A,,\n\"Cc, Cy\",3,A,,\n";

fn grade(folder: &Folder, arguments: &str) -> Ran {
    grade_into_marks(folder, &format!("--submissions {arguments}"))
}

fn marked_class(options: &str) -> Folder {
    let export = zipped(&[
        ("aaann_1_9_hw.rhai", b"puts 42"),
        ("bbbob_2_9_hw.rhai", b"puts 41"),
        ("cccy_3_9_hw.rhai", b"puts 41"),
    ]);
    let folder = course().with("export.zip", export).with("roster.csv", ROSTER);
    grade(&folder, &format!("export.zip{options}")).output();
    folder
}

fn edit(folder: &Folder, name: &str, old: &str, new: &str) {
    fs::write(folder.path(name), changed(&folder.read(name), old, new)).unwrap();
}

#[test]
fn one_student_is_marked_again_however_the_work_is_given() {
    for (file, submissions) in [
        ("again/bbbob_2_10_hw.rhai", "again --roster roster.csv"),
        ("again/Bob Bb/hw.rhai", "again"),
        ("2/hw.rhai", "2"),
    ] {
        let folder = marked_class(" --roster roster.csv").with(file, "puts 42");
        let (before, others) =
            (folder.read("marks/gradebook.csv"), folder.read("marks/feedback/cc-cy-3.html"));
        let ran = grade(&folder, submissions);
        ran.shows(0, "Bb, Bob had 2.5, and now has 10.").shows(0, "kept: 2 students");
        assert!(!ran.stdout.contains("has no submission"), "{ran:?}");
        assert_eq!(folder.read("marks/gradebook.csv"), changed(&before, "2,A,2.5", "2,A,10"));
        assert_eq!(folder.read("marks/feedback/cc-cy-3.html"), others);
        assert!(folder.read("marks/feedback/bb-bob-2.html").contains("<b>10</b>"));
        assert_eq!(folder.read("marks/index.html").matches("href=\"feedback/").count(), 3);
        assert_eq!(folder.path("marks/feedback").read_dir().unwrap().count(), 3);
    }
}

#[test]
fn without_a_roster_a_student_is_known_by_name_or_id() {
    let folder =
        marked_class("").with("again/3/hw.rhai", "puts 42").with("again/Di/hw.rhai", "puts 42");
    grade(&folder, "again")
        .shows(0, "cccy had 2.5, and now has 10.")
        .shows(0, "Di is new, with 10.");
    let rows = "aaann,1,10,10,10,\nbbbob,2,2.5,10,2.5,\ncccy,3,10,10,10,\nDi,,10,10,10,\n";
    assert!(folder.read("marks/gradebook.csv").ends_with(rows));
}

#[test]
fn what_the_teacher_has_edited_stays_and_the_difference_is_listed() {
    let folder = marked_class(" --roster roster.csv").with("again/2/hw.rhai", "puts 42");
    // A spreadsheet saves it with other delimiters, decimals and line endings, and in another order.
    let saved = "Student;ID;Section;Homework 9 (7);Comment;Seen\r\nCc, Cy;3;A;2,50;Come and see me;\r\nBb, Bob;2;A;7;;\r\nAa, Ann;1;A;10;;yes\r\n";
    fs::write(folder.path("marks/gradebook.csv"), saved).unwrap();
    edit(&folder, "marks/feedback/bb-bob-2.html", "</h1>", "</h1>Well tried.");
    for _ in 0..2 {
        let ran = grade(&folder, "again");
        ran.shows(0, "has \"7\" in the gradebook, which stays; the work earns 10.")
            .shows(0, "the new page is bb-bob-2.new.html");
        let rows = "Comment,Seen\n\"Aa, Ann\",1,A,10,,yes\n\"Bb, Bob\",2,A,7,,\n\"Cc, Cy\",3,A,2.5,Come and see me,\n";
        assert!(
            folder.read("marks/gradebook.csv").ends_with(rows),
            "{}",
            folder.read("marks/gradebook.csv")
        );
        assert!(folder.read("marks/feedback/bb-bob-2.html").contains("Well tried."));
        assert!(folder.read("marks/feedback/bb-bob-2.new.html").contains("<b>10</b>"));
    }
}

#[test]
fn a_roster_that_has_our_earlier_mark_gets_the_new_one() {
    let folder = marked_class(" --roster roster.csv").with("again/2/hw.rhai", "puts 42");
    fs::write(
        folder.path("roster.csv"),
        changed(&folder.read("marks/gradebook.csv"), "3,A,2.5", "3,A,6"),
    )
    .unwrap();
    for options in [" --roster roster.csv", ""] {
        grade(&folder, &format!("again{options}"))
            .shows(0, "Cc, Cy has 6 in the roster, which stays");
        assert!(folder.read("marks/gradebook.csv").ends_with("2,A,10,\n\"Cc, Cy\",3,A,6,\n"));
    }
}

#[test]
fn a_folder_of_another_assignment_is_refused() {
    let folder = marked_class("");
    edit(&folder, "small.toml", "Homework 9", "Homework 10");
    grade(&folder, "export.zip").shows(1, "holds the marks of \"Homework 9\"");
}

#[test]
fn a_released_folder_keeps_its_other_students() {
    let mut folder = Folder::new()
        .with("s002/hw.rhai", "fn fib(n) { 0 }")
        .with("s001/hw.rhai", "fn fib(n) { 0 }");
    for name in ["gradebook.csv", "index.html", "feedback/s001.html", "feedback/s002.html"] {
        folder = folder.with(
            &format!("marks/{name}"),
            fs::read(format!("{ROOT}/tests/released/fac6ba9/marks/{name}")).unwrap(),
        );
    }
    let (assignment, page) = (
        format!("{ROOT}/scripts/assignments/example.toml"),
        folder.read("marks/feedback/s001.html"),
    );
    let grade = |student| {
        folder.run(&["grade", &assignment, "--out", "marks", "--submissions", student], "").output()
    };
    for _ in 0..2 {
        grade("s002");
        assert!(folder.read("marks/gradebook.csv").ends_with("s002,,0,5,0,\ns001,,5,5,5,\n"));
        assert_eq!(folder.read("marks/feedback/s001.html"), page);
    }
    grade("s001");
    assert!(folder.read("marks/gradebook.csv").ends_with("s001,,0,5,0,\n"));
}

#[test]
fn only_work_that_has_changed_is_run_again() {
    let grader = r#"
        submission.check("runs", |command| append_file("runs.log", "x"));
        submission.check("prints the answer", |command| talk(command).shows(["42"], nil));"#;
    let folder = course().with("answer.rhai", grader).with("class/ann/hw.rhai", "puts 42");
    let mut folder = folder.with("class/bob/hw.rhai", "puts 41");
    let runs = |folder: &Folder, options: &str| {
        fs::write(folder.path("runs.log"), "").unwrap();
        grade(folder, &format!("class {options}")).output();
        folder.read("runs.log").len()
    };
    assert_eq!([runs(&folder, ""), runs(&folder, ""), runs(&folder, "--regrade")], [2, 0, 2]);
    let assignment = folder.read("small.toml");
    for (file, text, expected) in [
        ("class/bob/hw.rhai", "puts 42".to_owned(), 1),
        ("class/ann/helper.txt", String::new(), 1),
        ("small.toml", format!("late_days = 1 # A comment.\n{assignment}"), 0),
        ("small.toml", changed(&assignment, "7.5", "8"), 2),
        ("answer.rhai", changed(grader, "42", "43"), 2),
    ] {
        folder = folder.with(file, text);
        assert_eq!(runs(&folder, ""), expected, "{file}");
    }
    assert_eq!(runs(&folder, "--seed 3"), 2);
}

const NAMESAKES: &str = "Student,ID,Section,Homework 9 (7)\n\"Lee, Ann\",1,A,\n\"Lee, Ann\",2,A,\n";

#[test]
fn work_that_fits_two_namesakes_replaces_neither_s() {
    let folder = course()
        .with("roster.csv", NAMESAKES)
        .with("class/leeann_1_9_hw.rhai", "puts 42")
        .with("late/leeann/hw.rhai", "puts 41");
    grade(&folder, "class --roster roster.csv").output();
    let written = || {
        ["gradebook.csv", "feedback/lee-ann-1.html"].map(|it| folder.read(&format!("marks/{it}")))
    };
    let before = written();
    grade(&folder, "late").shows(0, "leeann fits several rows");
    assert_eq!(written(), before);
}

#[test]
fn namesakes_keep_their_own_marks_when_a_roster_comes_later() {
    let folder = course()
        .with("roster.csv", NAMESAKES)
        .with("first/leeann_2_8_hw.rhai", "puts 41")
        .with("second/leeann_1_9_hw.rhai", "puts 42")
        .with("marks/manual.csv", "name,id,adjustment,days_late,comment\nleeann,2,1,,\n");
    grade(&folder, "first").output();
    grade(&folder, "second --roster roster.csv").shows(0, "Lee, Ann is new, with 10.");
    let folder = folder.with("second/leeann_2_8_hw.rhai", "puts 40 + 2 // Better.");
    grade(&folder, "second")
        .shows(0, "Lee, Ann (2) had 3.5, and now has 11.")
        .shows(0, "2 students,");
    assert!(folder.read("marks/gradebook.csv").ends_with("1,A,10\n\"Lee, Ann\",2,A,11\n"));
}

#[test]
fn marks_out_of_other_points_are_no_marks() {
    let folder = marked_class(" --roster roster.csv");
    edit(&folder, "small.toml", "7.5", "17.5");
    grade_into_marks(&folder, "").shows(0, "Aa, Ann has no mark: the assignment has other points");
    assert!(folder.read("marks/gradebook.csv").contains("1,A,,"));
    grade(&folder, "export.zip").shows(0, "Aa, Ann had no mark, and now has 20.");
}

#[test]
fn a_known_student_s_folder_is_never_a_class() {
    for (options, file) in
        [(" --roster roster.csv", "bob-bb/src/hw.rhai"), ("", "bbbob/hw_fixed.rhai")]
    {
        let folder = marked_class(options).with(file, "puts 42");
        let ran = grade(&folder, file.split('/').next().unwrap());
        assert!(!ran.shows(0, "had 2.5, and now has 10.").stdout.contains("is new"), "{ran:?}");
        grade(&folder, file).shows(1, "put it into a folder");
    }
}

#[test]
fn an_older_export_undoes_a_resubmission_only_on_request() {
    let folder = marked_class("").with("again/2/hw.rhai", "puts 42");
    grade(&folder, "again").output();
    grade(&folder, "export.zip").shows(0, "No mark has changed.\n  bbbob keeps their resubmission");
    grade(&folder, "export.zip --remove 2").shows(0, "bbbob is new, with 2.5.");
}

#[test]
fn a_student_who_came_in_by_mistake_can_be_removed() {
    let folder = marked_class("").with("newfile/hw.rhai", "puts 42");
    let written = || ["gradebook.csv", "manual.csv"].map(|it| folder.read(&format!("marks/{it}")));
    let before = written();
    grade(&folder, "newfile").shows(0, "newfile is new");
    grade_into_marks(&folder, "--remove oldfile").shows(1, "of 0 students");
    edit(&folder, "marks/manual.csv", "newfile,,,,\n", "");
    grade_into_marks(&folder, "--remove newfile").output();
    assert_eq!(written(), before);
    assert!(!folder.path("marks/feedback/newfile.html").exists());
}
