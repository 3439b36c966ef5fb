//! From an LMS's export and roster to a gradebook, pages and an autograder.
#![cfg(unix)]

use std::io::Cursor;

use crate::common::marks::{SMALL_ASSIGNMENT, changed, course, graded, scores, student, zipped};
use crate::common::{Folder, ROOT, Ran};
use serde_json::{Value, json};

const RIGHT: &[u8] = b"puts 42";
const WRONG: &[u8] = b"puts 41";

fn grade(folder: &Folder, arguments: &str) -> Ran {
    folder.run(&["grade"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(), "")
}

#[test]
fn a_canvas_export_fills_in_its_gradebook() {
    let nested = zipped(&[(
        "work/inner.zip",
        &zipped(&[("HW.rhai", RIGHT), ("__MACOSX/._HW.rhai", WRONG)]),
    )]);
    let export = zipped(&[
        ("ngstrmone_11_901_hw-1.rhai", RIGHT),
        ("studenttwo_LATE_12_902_homework.zip", &nested),
        ("studenttwo_13_903_my_answer.rhai", WRONG),
        ("studentfour_14_link.html", b"<a>"),
        ("studentfive_15_905_hw.rhai", RIGHT),
        ("studentfive_15_906_hw-1.rhai", WRONG),
        ("studentsix_16_907_hw.rhai", WRONG),
        ("dropped_99_908_hw.rhai", RIGHT),
        ("notes.txt", b""),
    ]);
    let roster = |marks: [&str; 7]| {
        let names = [
            "Ångström, One",
            "Student, Two",
            "Student, Two",
            "Student, Four",
            "Student, Five",
            "Student, Six",
            "Student, Seven",
        ];
        let rows = (11..)
            .zip(names)
            .zip(marks)
            .map(|((id, name), mark)| format!("{name};{id};s{id};A;8,00;{mark};80,00\n"));
        "\u{feff}Student;ID;SIS Login ID;Section;Homework 8 (70);Homework 9 (71);Current Score\n    Points Possible;;;;10,00;10,00;(read only)\n"
            .to_owned()
            + rows.collect::<String>().as_str()
    };
    let folder = course()
        .with("export.zip", export)
        .with("roster.csv", roster(["", "1", "", "", "", "EX", ""]));
    let class =
        graded(&folder, "small.toml --submissions export.zip --roster roster.csv --out marks");

    assert_eq!(folder.read("marks/gradebook.csv"), roster(["10", "1", "2,5", "0", "", "EX", ""]));
    assert_eq!(
        (student(&class, "Student, Two")["late"].clone(), class["absent"].clone()),
        (json!(true), json!(["Student, Seven"]))
    );
    let held = student(&class, "Student, Five");
    assert!(held["score"].is_null() && held["held_for"].as_str().unwrap().contains("hw-1.rhai"));
    let page = folder.read("marks/index.html");
    for line in [
        "dropped is not on the roster",
        "notes.txt is in no student",
        "Graded my_answer.rhai as hw.rhai",
        "Handed in: link.html",
        "has 1 in the roster, which stays; the work earns 10",
    ] {
        assert!(page.contains(line), "{line}");
    }
    assert!(folder.read("marks/feedback/student-two-13.html").contains("but got:  &quot;41&quot;"));
}

#[test]
fn a_moodle_export_fills_in_its_worksheet_in_any_language() {
    let export = zipped(&[
        ("Élève Un_7_assignsubmission_file/hw.rhai", RIGHT),
        ("Élève Un_7_assignsubmission_onlinetext/onlinetext.html", b""),
        ("Élève Deux_8_assignsubmission_file_hw.rhai", WRONG),
    ]);
    let english = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\nParticipant 8,Élève Deux,=,{2},10.00,-\nParticipant 7,Élève Un,Submitted,{1},10.00,-\n";
    let french = "Identifiant,Nom complet,Statut,Note,Note maximale,Modifiée\nParticipant8,Élève Deux,Remis,{2},\"20,00\",-\nParticipant7,Élève Un,Remis,{1},\"20,00\",-\n";
    for (worksheet, low, warns) in [(english, "2.5", false), (french, "\"2,5\"", true)] {
        let filled = |one, two| worksheet.replace("{1}", one).replace("{2}", two);
        let folder = course().with("export.zip", &export).with("roster.csv", filled("", ""));
        let ran =
            grade(&folder, "small.toml --submissions export.zip --roster roster.csv --out marks");
        assert_eq!(ran.stderr.contains("is out of 20, and the marks out of 10"), warns, "{ran:?}");
        assert_eq!(folder.read("marks/gradebook.csv"), filled("10", low));
    }
}

/// Grades a case of `tests/fixtures/exports`, and gives the summary and the gradebook.
fn grade_example(submissions: &str, roster: &str) -> (Ran, String) {
    let (folder, cases) = (Folder::new(), format!("{ROOT}/tests/fixtures/exports"));
    let [assignment, submissions, roster] = [
        format!("{ROOT}/scripts/assignments/example.toml"),
        format!("{cases}/{submissions}"),
        format!("{cases}/{roster}"),
    ];
    let mut arguments = vec!["grade", &assignment, "--submissions", &submissions, "--out", "marks"];
    if roster.ends_with(".csv") {
        arguments.extend(["--roster", &roster]);
    }
    let ran = folder.run(&arguments, "");
    ran.shows(0, "wrote marks/gradebook.csv");
    (ran, folder.read("marks/gradebook.csv"))
}

#[test]
fn each_kind_of_export_reaches_the_right_students() {
    let cases: [(&str, &[&str], &str); 6] = [
        (
            "moodle-teams-collide",
            &[
                "Aa,Submitted,Blue,5,",
                "Bb,Submitted,Blue,5,",
                "Cc,Submitted,Red,0,",
                "Dd,Submitted,Red,0,",
            ],
            "4 students",
        ),
        (
            "moodle-blind",
            &["11,Submitted for grading,5,", "12,Submitted for grading,0,"],
            "Participant 13 is on the roster",
        ),
        ("moodle-no-decimals", &["Aa,Submitted,5,100"], "is out of 100, and the marks out of 5"),
        ("canvas-quiz", &["ann,A,5,", "bob,A,0,", "cy,A,0,"], "3 students"),
        (
            "canvas-group",
            &["ann,A,5,", "bob,A,,", "cy,A,0,"],
            "a teammate with no submission may share that mark",
        ),
        ("gradescope-dots", &["Ann Aa,s1,5,", "Bob Bb,s2,0,"], "2 students"),
    ];
    for (case, rows, remark) in cases {
        let roster =
            if case == "gradescope-dots" { String::new() } else { format!("{case}/roster.csv") };
        let (ran, gradebook) = grade_example(&format!("{case}/export.zip"), &roster);
        assert!(rows.iter().all(|row| gradebook.contains(row)), "{case}: {gradebook}");
        assert_eq!(ran.shows(0, remark).stdout.contains("like a group"), case == "canvas-group");
    }
    let (ran, gradebook) = grade_example("autolab/export", "autolab/roster.csv");
    ran.shows(0, "Graded version 2, the last");
    assert!(gradebook.ends_with("Kim Example,kim@example.edu,5\n"), "{gradebook}");
    for (roster, opening) in [
        ("roster-with-sep-line.csv", "sep=,\n"),
        ("roster-with-title.csv", "Autumn term,,,\n,,,\n"),
    ] {
        let (_, gradebook) = grade_example("../../../scripts/assignments/example-class", roster);
        let rows = "id,name,email,Fibonacci\ns001,Ann Lee,ann@example.org,5\ns002,Bob Ray,bob@example.org,2\ns003,Cy Doe,cy@example.org,\n";
        assert_eq!(gradebook, format!("\u{feff}{opening}{rows}"));
    }
}

#[test]
fn evidence_that_disagrees_gives_no_mark() {
    let moodle = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ann Aa,,10.00\nParticipant 2,Bob Bb,,10.00\n";
    let canvas = "Student,ID,Section,Homework 9 (7)\n\"Aa, Ann\",1,A,\n\"Bb, Bob\",2,A,\n";
    for (file, roster) in [
        ("Bob Bb_1_assignsubmission_file/hw.rhai", moodle),
        ("Red_1_assignsubmission_file/hw.rhai", moodle),
        ("bbbob_1_9_hw.rhai", canvas),
    ] {
        let folder =
            course().with("export.zip", zipped(&[(file, RIGHT)])).with("roster.csv", roster);
        grade(&folder, "small.toml --submissions export.zip --roster roster.csv --out marks")
            .shows(0, "has no mark: the submission fits the roster's");
        assert_eq!(folder.read("marks/gradebook.csv"), roster);
    }
}

#[test]
fn a_gradescope_export_gives_each_member_of_a_group_the_mark() {
    let index = "---\nsubmission_1:\n  :submitters:\n  - :name: Student One\n    :sid: '007'\n    :email: one@example.org\n  - :name: Student Two\n    :sid: 12\n    :email: two@example.org\n  :created_at: 2024-01-02 03:04:05.000000000 Z\n  :score: 0.0\nsubmission_2:\n  :submitters:\n  - :name: Student Three\n    :sid:\n    :email: three@example.org\nsubmission_3:\n  :submitters:\n  - :name: Student Four\n";
    let export = zipped(&[
        ("assignment_5_export/submission_metadata.yml", index.as_bytes()),
        ("assignment_5_export/submission_1/hw.rhai", RIGHT),
        ("assignment_5_export/submission_2/hw.rhai", WRONG),
    ]);
    let folder = course()
        .with("export.zip", export)
        .with("roster.csv", "Name\tEmail\nThree\tTHREE@example.org\n");
    let class = graded(&folder, "small.toml --submissions export.zip");
    assert_eq!(scores(&class), ["Student One 007 10", "Student Two 12 10", "Student Three - 2.5"]);
    assert!(class["unplaced"][0].as_str().unwrap().contains("submission_3 of Student Four"));
    graded(&folder, "small.toml --submissions export.zip --roster roster.csv --out marks");
    assert_eq!(
        folder.read("marks/gradebook.csv"),
        "\u{feff}Name\tEmail\tHomework 9\nThree\tTHREE@example.org\t2.5\n"
    );
}

#[test]
fn the_clones_of_github_classroom_are_matched_by_login() {
    let roster = "\"identifier\",\"github_username\",\"github_id\",\"name\"\n\"s1\",\"Login-1\",\"5\",\"\"\n\"s2\",\"other\",\"6\",\"Student Two\"\n\"s3\",\"\",\"\",\"\"\n";
    let folder = course()
        .with("hw-9-submissions/hw-9-login-1/hw.rhai", RIGHT)
        .with("hw-9-submissions/hw-9-login-1/.git/hw.rhai", WRONG)
        .with("hw-9-submissions/hw-9-other-2/src/hw.rhai", WRONG)
        .with("roster.csv", roster);
    let class = graded(&folder, "small.toml --submissions hw-9-submissions --roster roster.csv");
    assert_eq!(
        (scores(&class), &class["absent"]),
        (vec!["s1 login-1 10".into(), "Student Two other-2 2.5".into()], &json!(["s3"]))
    );
}

/// Compresses one mebibyte only once, since compressing them all would take most of the test's time.
fn zip_of_zeros(mebibytes: usize) -> Vec<u8> {
    let one = Cursor::new(zipped(&[("0", &vec![0; 1 << 20])]));
    let mut writer = zip::ZipWriter::new_append(one).unwrap();
    for number in 1..mebibytes {
        writer.deep_copy_file("0", &number.to_string()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn nobody_vanishes_from_a_plain_folder_and_no_archive_leaves_its_own() {
    let folder = course()
        .with("class/all/backup/hw.rhai", RIGHT)
        .with("class/all/backup/old/hw.rhai", WRONG)
        .with("class/all/bomb.zip", zip_of_zeros(300))
        .with("class/all/damaged.zip", "PK")
        .with("class/all/empty/essay.pdf", "")
        .with("class/all/escapes.zip", zipped(&[("../../escaped.rhai", WRONG), ("hw.rhai", RIGHT)]))
        .with("class/all/hw.rhai", RIGHT)
        .with("class/all/loose.rhai", RIGHT)
        .with("class/all/rar/hw.rar", "")
        .with("class/all/twice/a/hw.rhai", RIGHT)
        .with("class/all/twice/b/hw.rhai", RIGHT)
        .with("class/all/linked/essay.pdf", "");
    std::os::unix::fs::symlink("../loose.rhai", folder.path("class/all/linked/hw.rhai")).unwrap();
    let class = graded(&folder, "small.toml --submissions class/all");
    let wanted = [
        "backup - 10",
        "bomb - null",
        "damaged - null",
        "empty - 0",
        "escapes - 10",
        "linked - 0",
        "loose - 10",
        "rar - null",
        "twice - 10",
    ];
    assert_eq!(scores(&class), wanted);
    assert!(student(&class, "bomb")["held_for"].as_str().unwrap().contains("limit of 256 MiB"));
    assert!(
        student(&class, "escapes")["notes"][0].as_str().unwrap().contains("../../escaped.rhai")
    );
    assert_eq!(class["unplaced"], json!(["hw.rhai is in no student's folder, and was not graded"]));

    let wrapped =
        course().with("class.zip", zipped(&[("term/a/hw.rhai", RIGHT), ("term/b.rhai", WRONG)]));
    assert_eq!(
        scores(&graded(&wrapped, "small.toml --submissions class.zip")),
        ["a - 10", "b - 2.5"]
    );
}

#[test]
fn a_doubtful_row_or_column_gets_no_mark() {
    let folder = course()
        .with("class/Student One/hw.rhai", RIGHT)
        .with("class/twin/hw.rhai", RIGHT)
        .with("class/s3/hw.rhai", RIGHT)
        .with("class/three/hw.rhai", WRONG)
        .with("plain.csv", "id,name\ns1,\"One, Student\"\ns2,Twin\ns4,twin\ns3,Three\n")
        .with("canvas.csv", "Student,ID,Section,Quiz (1),Lab (2)\nOne Student,5,A,,\n")
        .with("other.csv", "id,name\n9,Nobody\n");
    let with = |options: &str| {
        grade(&folder, &format!("small.toml --submissions class --out marks --roster {options}"))
    };
    with("plain.csv").shows(0, "twin fits several rows").shows(0, "s3 fits the same row");
    assert_eq!(
        folder.read("marks/gradebook.csv"),
        "\u{feff}id,name,Homework 9\ns1,\"One, Student\",10\ns2,Twin,\ns4,twin,\ns3,Three,\n"
    );
    with("canvas.csv").shows(1, "--grade-column, among [\"Quiz (1)\", \"Lab (2)\"]");
    with("other.csv").shows(1, "no submission, such as that of s3, fits");
    with("canvas.csv --grade-column lab").shows(0, "in the column \"Lab (2)\"");
    assert!(folder.read("marks/gradebook.csv").ends_with("One Student,5,A,,10\n"));
    assert!(folder.read("marks/gradebook.csv.1.bak").contains("Twin"));
}

#[test]
fn names_and_output_stay_text_and_only_our_own_files_are_replaced() {
    let folder = course()
        .with("class/=<b>Zoë/hw.rhai", "puts `<script>`")
        .with("class/left/hw.rhai", "(")
        .with("marks/feedback/mine.html", "mine")
        .with("site/index.html", "mine");
    grade(&folder, "small.toml --submissions class --out marks")
        .shows(0, "2 of 2  answer: prints the answer")
        .shows(0, "left has no points for answer.");
    assert_eq!(
        folder.read("marks/gradebook.csv"),
        "\u{feff}name,id,score,max_score,answer,remark\n'=<b>Zoë,,2.5,10,2.5,\nleft,,0,10,0,\n"
    );
    for page in [folder.read("marks/index.html"), folder.read("marks/feedback/b-zoë.html")] {
        assert!(page.contains("=&lt;b&gt;Zoë") && !page.contains("<script"), "{page}");
    }
    grade(&folder, "small.toml --submissions class --out marks").output();
    assert_eq!(folder.read("marks/feedback/mine.html"), "mine");
    grade(&folder, "small.toml --submissions class --out site").shows(1, "no page of guesswork's");
    grade(&folder, "small.toml --submissions class --out class/marks")
        .shows(1, "among the submissions");
}

#[test]
fn a_teachers_mistake_stops_the_run() {
    let folder = course().with("class/a/hw.rhai", RIGHT).with(
        "odd.rhai",
        "for name in [`runs`, `prints the answer`] { submission.check(name, |command| [][1]) }",
    );
    let contest = "\n[[parts.contests]]\nname = 'c'\npoints = 1\nrole = 'finder'\nscript = 'hw.rhai'\ngame = 'numbers'\ngames = 5\n";
    let mut folder = folder;
    for (right, wrong, complaint) in [
        ("guesswork hw", "rubby hw", "there is no program rubby"),
        ("guesswork hw", "guesswork hw9", "names hw9.rhai, which is in neither"),
        ("guesswork hw.rhai", "./run", "names ./run"),
        ("text_files", "needs = 'guesswork -e 1/0'\ntext_files", "division by zero"),
        ("text_files", "txt_files", "unknown field `txt_files`"),
        ("text_files", "provided = { a = 'absent.txt' }\ntext_files", "no file absent.txt"),
        ("[\"hw.rhai\"]", "['../hw.rhai']", "within the student's folder"),
        ("answer.rhai", "odd.rhai", "while grading a, the grader failed"),
        ("answer.rhai", "bagles", "bagles is neither"),
        ("\"runs\"", "\"run\"", "did you mean \"runs\"?"),
        ("2.5", "-1", "points are from 0"),
        ("name = \"answer\"", "name = 'a'\nparameters = { answr = 1 }", "did you mean \"answer\"?"),
        (
            "name = \"answer\"",
            "name = 'a'\nparameters = { answer = 'x' }",
            "must be a whole number",
        ),
        ("7.5 }", &format!("7.5 }}{contest}full_at = 9\nzero_at = 5"), "`full_at` below `zero_at`"),
        ("7.5 }", &format!("7.5 }}{contest}length = 11"), "has no game"),
    ] {
        folder = folder.with("wrong.toml", changed(SMALL_ASSIGNMENT, right, wrong));
        grade(&folder, "wrong.toml --submissions class --out marks").shows(1, complaint);
        assert!(!folder.path("marks/gradebook.csv").exists());
    }
    let without_ruby =
        folder.command(&["grade", "ruby-homework"]).env("PATH", "").output().unwrap();
    assert!(String::from_utf8_lossy(&without_ruby.stderr).contains("there is no program ruby"));
    grade(&folder, "small.toml --submissions small.toml").shows(1, "as a folder or a zip file");
    grade(&folder, "small.toml --program ruby").shows(2, "takes no --program");
    grade(&folder, "bagels --submissions class --out marks").shows(2, "is a grader");
}

#[test]
fn a_contest_of_scripts_gives_points_by_its_rule_and_can_bar_the_solver() {
    let contest = "title = 'Finder'\nfiles = ['finder.rhai']\n[[parts]]\nname = 'finder'\n[[parts.contests]]\nname = 'few'\npoints = 10\nfull_at = 5\nzero_at = 60\nrole = 'finder'\nscript = 'finder.rhai'\nsolver = 'barred'\ngame = 'numbers'\nlength = 2\ngames = 400\n";
    let in_order = "fn start(game) { this.left = game.secrets(); } fn make_a_guess() { this.left.shift() } fn process(clue) {}";
    let folder = Folder::new()
        .with("contest.toml", contest)
        .with("class/filter/finder.rhai", include_str!("../../../scripts/finders/filter.rhai"))
        .with("class/in order/finder.rhai", in_order)
        .with(
            "class/solver/finder.rhai",
            in_order.replace("this.left =", "solve(game); this.left ="),
        );
    let class = graded(&folder, "contest.toml --submissions class");
    assert_eq!([&student(&class, "filter")["score"], &student(&class, "solver")["score"]], [10, 0]);
    assert!(student(&class, "solver").to_string().contains("bars `solve`"));
    // Its true mean is 41, worth 3.45 points, and the margin is about 2.3 guesses in its favour.
    assert!(
        (3.4..4.3).contains(&student(&class, "in order")["score"].as_f64().unwrap()),
        "{class}"
    );
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn the_autograder_writes_results_whatever_is_handed_in() {
    let folder = course();
    grade(&folder, "small.toml --autograder autograder.zip --time-limit 3 --timeout 100")
        .shows(0, "wrote autograder.zip");
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(folder.path("autograder.zip")).unwrap()).unwrap();
    let root = Folder::new();
    archive.extract(root.path("source")).unwrap();
    std::fs::copy(root.path("source/run_autograder"), root.path("run_autograder")).unwrap();
    let run = |script| {
        assert!(
            std::process::Command::new("sh")
                .arg(root.path(script))
                .output()
                .unwrap()
                .status
                .success()
        )
    };
    run("source/setup.sh");

    for (files, score, text) in [
        (&[][..], 0.0, "hw.rhai was not handed in"),
        (&[("HW.rhai", RIGHT)], 10.0, r#""max_score":7.5"#),
        (&[("hw.rhai", WRONG)], 2.5, "but got:"),
        (&[("hw.rhai", b"loop {}")], 0.0, "whole submission has run out"),
        (&[("hw.zip", b"PK")], 0.0, "Hand it in again"),
    ] {
        let _ = std::fs::remove_dir_all(root.path("submission"));
        std::fs::create_dir(root.path("submission")).unwrap();
        files.iter().for_each(|(name, contents)| {
            std::fs::write(root.path("submission").join(name), contents).unwrap()
        });
        run("run_autograder");
        let results: Value = serde_json::from_str(&root.read("results/results.json")).unwrap();
        assert!(results["score"] == score && results.to_string().contains(text), "{results}");
    }
}
