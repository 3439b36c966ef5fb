//! Late days, from an export or from the teacher's sheet, and what they cost.
#![cfg(unix)]

use crate::common::Folder;
use crate::common::marks::{course_with, grade_into_marks, graded, scores};

const RULES: &str = "late_days = 2\nlate_penalty = \"10%\"";

fn gradescope_class(due: &str) -> Folder {
    let mut folder = course_with(&format!("due = {due}\n{RULES}"), "");
    let mut index = String::new();
    for (name, time) in [
        ("ann", "13 04:59:59"),
        ("bob", "15 04:00:00"),
        ("cy", "15 05:00:00"),
        ("di", "31 00:00:00"),
    ] {
        folder = folder.with(&format!("class/submission_{name}/hw.rhai"), "puts 42");
        index += &format!(
            "submission_{name}:\n  :submitters:\n  - :name: {name}\n  :created_at: 2027-03-{time}.123456000 Z\n"
        );
    }
    folder.with("class/submission_metadata.yml", index)
}

#[test]
fn each_day_beyond_those_allowed_costs_the_penalty() {
    let folder = gradescope_class("2027-03-12T23:59:00-05:00");
    let class = graded(&folder, "small.toml --submissions class --out marks");
    assert_eq!(scores(&class), ["ann - 10", "bob - 10", "cy - 9", "di - 0"]);
    let page = folder.read("marks/feedback/cy.html");
    assert!(page.contains("3 days late, with 2 allowed</td><td class=\"points\">-1<"), "{page}");

    let folder = folder
        .with("marks/manual.csv", "name,id,adjustment,days_late,comment\ndi,,,0,\nann,,,4,\n");
    grade_into_marks(&folder, "")
        .shows(0, "ann had 10, and now has 8.\n  di had 0, and now has 10.")
        .shows(0, "di has 0 for days_late in manual.csv, which counts; the export says 18.");

    // The time of earlier work says nothing of new work.
    let folder = folder.with("again/cy/hw.rhai", "puts 6 * 7");
    grade_into_marks(&folder, "--submissions again").shows(0, "cy's work has no time");
}

#[test]
fn neither_a_time_zone_nor_a_share_is_guessed() {
    grade_into_marks(&gradescope_class("2027-03-12"), "--submissions class")
        .shows(1, "`due` needs one too");
    grade_into_marks(&gradescope_class("23:59:00"), "").shows(1, "expected a date");
    grade_into_marks(&course_with("late_penalty = 0.1", ""), "").shows(1, "points or a share");
}

#[test]
fn moodle_s_times_are_in_its_worksheet() {
    let roster = "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\n\
                  Participant 1,Ann Aa,,10,\"Friday, 12 March 2027, 11:59 PM\"\n\
                  Participant 2,Bob Bb,,10,\"Saturday, 13 March 2027, 12:00 AM\"\n";
    let folder = course_with("due = 2027-03-12\nlate_penalty = 1.5", "")
        .with("roster.csv", roster)
        .with("class/Ann Aa_1_assignsubmission_file/hw.rhai", "puts 42")
        .with("class/Bob Bb_2_assignsubmission_file/hw.rhai", "puts 42");
    for roster in [" --roster roster.csv", ""] {
        let class = graded(&folder, &format!("small.toml --submissions class --out marks{roster}"));
        assert_eq!(scores(&class), ["Ann Aa 1 10", "Bob Bb 2 8.5"]);
        assert!(folder.read("marks/gradebook.csv").contains("Bob Bb,8.5,"));
    }
    let extended = roster.replace("12:00 AM\"", "12:00 AM\",Extension granted until: Monday");
    let folder = folder.with("roster.csv", extended);
    let line = ["grade", "small.toml", "--submissions", "class", "--roster", "roster.csv"];
    folder.run(&line, "").shows(0, "Bob Bb's work has no time, or an extension");
}

#[test]
fn canvas_s_late_with_no_number_is_listed_until_the_sheet_has_one() {
    let folder = course_with(RULES, "").with("class/ann_LATE_1_9_hw.rhai", "puts 42");
    let listed = "ann is late, but the export does not say by how much";
    grade_into_marks(&folder, "--submissions class").shows(0, listed);
    let folder =
        folder.with("marks/manual.csv", "name,id,adjustment,days_late,comment\nann,1,,3,\n");
    let report = grade_into_marks(&folder, "--submissions class").output();
    assert!(report.contains("ann had 10, and now has 9.") && !report.contains(listed), "{report}");
}
