//! The teacher's own marks in `manual.csv`, and `--part`.
#![cfg(unix)]

use crate::common::Folder;
use crate::common::marks::{course_with, grade_into_marks, graded, scores, zipped};

const STYLE: &str = "[[parts]]\nname = \"style\"\nmanual = 40";
const HEADER: &str = "name,id,style,adjustment,days_late,comment\n";

fn marked_class() -> Folder {
    let export = zipped(&[
        ("Zoë Aa_007_assignsubmission_file/hw.rhai", b"puts 42 // <b>\tmine"),
        ("=Bob_1234567890123_assignsubmission_file/hw.rhai", b"puts 41"),
    ]);
    let folder = course_with("", STYLE).with("export.zip", export);
    grade_into_marks(&folder, "--submissions export.zip")
        .shows(0, "For 2 students, a part is not yet marked");
    folder
}

#[test]
fn a_blank_is_not_yet_marked_and_never_zero() {
    let folder = marked_class();
    let rows = "'=Bob,1234567890123,,,,\nZoë Aa,007,,,,\n";
    assert_eq!(folder.read("marks/manual.csv"), format!("\u{feff}{HEADER}{rows}"));
    assert!(
        folder
            .read("marks/gradebook.csv")
            .contains("Zoë Aa,007,,50,10,,\"10 so far, the rest not yet marked\"")
    );
    let page = folder.read("marks/feedback/zoë-aa-007.html");
    assert!(
        page.contains("<b>10</b> of 50 points so far") && page.contains("not yet marked, of 40")
    );

    let folder = folder.with("marks/manual.csv", format!("{HEADER}Zoë Aa,007,0,,,\n"));
    let class = graded(&folder, "small.toml --out marks");
    assert_eq!(scores(&class), ["=Bob 1234567890123 null", "Zoë Aa 007 10"]);
    assert_eq!(class["changes"][0], "Zoë Aa had 10 so far, and now has 10.");
}

#[test]
fn the_sheet_is_taken_in_however_it_was_saved_and_stays_as_it_is() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let excel = "Comment;Days late;Adjustment;ID;Name;Style;seen\r\n\"Good; <i>\nreally\";;-1,5;7;Zoë Aa;37,50;x\r\n\
                 ;0,00;+2;1,23457E+12;'=Bob;0;\r\n;;;;;;\r\n";
    let typed = "name, id, style, adjustment, days_late, comment\nzoe aa, 007, 37.5, \u{2212}1.5,,\"Good; <i>\r\nreally\"\n\n=Bob,,0,2";
    let mut folder = marked_class();
    for (bytes, options) in [
        (excel.as_bytes().to_vec(), ""),
        (format!("sep=;\r\n{excel}").into_bytes(), ""),
        (format!("Autumn term;;;;;;\r\n{excel}").into_bytes(), ""),
        (utf16(&excel.replace(";", "\t").replace("Good\t", "Good;")), ""),
        (excel.chars().map(|it| it as u8).collect(), " --encoding windows-1252"),
        (typed.as_bytes().to_vec(), " --submissions export.zip"),
    ] {
        folder = folder.with("marks/manual.csv", &bytes);
        let class = graded_again(&folder, options);
        assert_eq!(class, ["=Bob 1234567890123 4.5", "Zoë Aa 007 46"]);
        assert_eq!(std::fs::read(folder.path("marks/manual.csv")).unwrap(), bytes);
        let page = folder.read("marks/feedback/zoë-aa-007.html");
        for shown in
            ["Good; &lt;i&gt;\nreally", ">37.5 of 40<", ">-1.5<", "puts 42 // &lt;b&gt;    mine"]
        {
            assert!(page.contains(shown), "{shown} in {page}");
        }
    }
}

fn graded_again(folder: &Folder, options: &str) -> Vec<String> {
    let json = grade_into_marks(folder, &format!("--json{options}")).output();
    scores(&serde_json::from_str(&json).unwrap())
}

#[test]
fn a_new_student_or_part_adds_to_the_sheet_and_loses_no_cell() {
    let saved = "Marks;;;;;;\nseen;name;id;style;adjustment;days_late;comment\nyes;Zoë Aa;7;37,5;;;\"a\nb\"\nnote to self;;;;;;\n";
    let folder = marked_class().with("marks/manual.csv", saved).with("late/Cy/hw.rhai", "puts 42");
    let assignment = folder.read("small.toml") + "\n[[parts]]\nname = \"talk\"\nmanual = 5";
    let folder = folder.with("small.toml", assignment);
    grade_into_marks(&folder, "--submissions late")
        .shows(0, "manual.csv has new, empty columns: talk.");
    let grown = "\u{feff}Marks;;;;;;\nseen;name;id;style;adjustment;days_late;comment;talk\nyes;Zoë Aa;7;37,5;;;\"a\nb\";\n\
                 note to self;;;;;;;\n;'=Bob;1234567890123;;;;;\n;Cy;;;;;;\n";
    assert_eq!(folder.read("marks/manual.csv"), grown);
    assert_eq!(folder.read("marks/manual.csv.1.bak"), saved);
}

#[test]
fn a_mistake_in_the_sheet_stops_the_run_before_anything_is_written() {
    let mut folder = marked_class().with("late/Cy/hw.rhai", "puts 42");
    let written = |folder: &Folder| {
        ["gradebook.csv", "record.json"].map(|it| folder.read(&format!("marks/{it}")))
    };
    let before = written(&folder);
    for (rows, complaint) in [
        (
            "Zoë Aa,7,40.5",
            "row 2: \"Zoë Aa\" has \"40.5\" for style, which must be a number from 0 to 40",
        ),
        ("Zoë Aa,7,-1", "for style"),
        ("Zoë Aa,7,B+", "for style"),
        ("Zoë Aa,7,,-51", "from -50 to 50"),
        ("Zoë Aa,7,,,1.5", "a whole number"),
        ("Zoë Aa,7,,,,#NAME?", "for a formula"),
        ("Zed,,3", "\"Zed\" is none of the students"),
        (",,3", "row 2: \"\" is none of the students"),
        ("=Bob,7,3", "another student's"),
        ("Zoë Aa,7,3\n,7,4", "row 3: \"7\" has an earlier row too"),
        ("Zoë Aa,7,3,5,,,", "row 2 has more cells"),
        ("Zoë Aa,7,3,,,\"Good\n=Bob,,4,,,Poor", "row 2 has a quote that is never closed"),
    ] {
        let sheet = format!("{HEADER}{rows}\n");
        folder = folder.with("marks/manual.csv", &sheet);
        grade_into_marks(&folder, "--submissions late").shows(1, complaint);
        assert_eq!((folder.read("marks/manual.csv"), written(&folder)), (sheet, before.clone()));
    }
}

#[test]
fn a_misspelt_column_is_not_ignored() {
    for (right, wrong) in [("adjustment", "adjustmnet"), ("comment", "Comments")] {
        let folder = marked_class().with("marks/manual.csv", HEADER.replace(right, wrong));
        grade_into_marks(&folder, "").shows(1, &format!("it has no column \"{right}\""));
    }
}

#[test]
fn a_manual_part_is_only_a_name_and_its_points() {
    for (part, complaint) in [
        ("name = \"Comment\"\nmanual = 5", "another column of manual.csv"),
        ("name = \"a\"\nmanual = 5\nchoice = \"b\"", "only that and its name"),
    ] {
        grade_into_marks(&course_with("", &format!("[[parts]]\n{part}")), "").shows(1, complaint);
    }
}

#[test]
fn some_parts_are_marked_apart_from_the_whole() {
    let folder = marked_class();
    let early = graded(&folder, "small.toml --submissions export.zip --part Answer --out early");
    assert_eq!(scores(&early), ["=Bob 1234567890123 2.5", "Zoë Aa 007 10"]);
    assert_eq!(early["title"], "Homework 9 (answer)");
    grade_into_marks(&folder, "--submissions export.zip --part answer")
        .shows(1, "choose another folder");
    grade_into_marks(&folder, "--part anser").shows(1, r#"there are ["answer", "style"]"#);
}
