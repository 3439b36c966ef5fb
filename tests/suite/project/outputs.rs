//! No command costs a user a file.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::common::Folder;

const PASSING: &str = "$ guesswork -e 1\n1\n";
const FAILING: &str = "$ guesswork -e 1\n2\n";
const ARENA: &str = "arena numbers --length 1 --finder";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn an_output_never_replaces_an_input_or_a_file_of_another_kind() {
    let files = [
        ("a.transcript", PASSING),
        ("b.transcript", PASSING),
        ("logs/empty.transcript", ""),
        ("e.rhai", include_str!("../../../scripts/finders/smallest.rhai")),
        ("w.txt", "hello\nworld\n"),
        ("roster.csv", "name,mark\nAda,10\n"),
        ("index.html", "<!DOCTYPE html><title>Course</title>"),
        ("package.json", "{\"name\": \"x\"}"),
        ("photo", "\0\u{1}"),
    ];
    let folder = files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    symlink("w.txt", folder.path("link")).unwrap();
    for (command, complaint) in [
        ("test --junit a.transcript b.transcript", "a.transcript holds something other than"),
        ("test --junit logs/empty.transcript logs", "is an input"),
        ("test --csv roster.csv a.transcript", "other than a --csv report"),
        ("test --csv photo a.transcript", "other than"),
        ("test --csv r --junit ./r a.transcript", "two outputs"),
        ("grade bagels --program true --gradescope package.json", "other than"),
        (&format!("{ARENA} e.rhai --csv e.rhai"), "e.rhai is an input"),
        (&format!("{ARENA} naive --html index.html"), "other than"),
        ("solve wordle --words w.txt --out link", "link is an input"),
        ("solve wordle --guesses w.txt --out w.txt", "is an input"),
        ("solve numbers --out package.json", "other than a strategy"),
        ("record w.txt -e 1", "other than a recording"),
    ] {
        assert_eq!(folder.run(&words(command), "").shows(1, complaint).stdout, "", "{command}");
    }
    for (name, text) in files {
        assert_eq!(folder.read(name), text);
    }
}

#[test]
fn an_earlier_output_of_the_same_kind_is_replaced_in_silence() {
    let folder = Folder::new().with("a.transcript", PASSING).with("r.csv", "");
    let reports = "--csv r.csv --junit r.xml --gradescope r.json";
    for command in [
        &format!("test a.transcript {reports}"),
        &format!("{ARENA} naive --html r.html {reports}"),
        "solve numbers --length 1 --out s.json",
    ] {
        for _ in 0..2 {
            assert_eq!(folder.run(&words(command), "").shows(0, "").stderr, "");
        }
    }
    assert!(folder.read("r.csv").starts_with("role,"));
}

#[test]
fn a_report_to_stdout_is_added_to_the_log() {
    let folder = Folder::new().with("a.transcript", PASSING).with("log", "before\n");
    let report = "submission,passed,failed,a.transcript\nguesswork,1,0,ok\n1 passed, 0 failed\n";
    let run = |log: File| {
        let mut command = folder.command(&words("test --csv /dev/stdout a.transcript"));
        assert!(command.stdout(log).status().unwrap().success());
        folder.read("log")
    };
    let appended = File::options().append(true).open(folder.path("log")).unwrap();
    assert_eq!(run(appended), format!("before\n{report}"));
    assert_eq!(run(File::create(folder.path("log")).unwrap()), report);
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = Folder::new().with("a.transcript", FAILING).with("r.csv", "");
    for name in ["a.transcript", "r.csv"] {
        fs::set_permissions(folder.path(name), Permissions::from_mode(0o444)).unwrap();
    }
    for command in ["test --csv r.csv .", "test --update .", r#"-e write_file("r.csv","x")"#] {
        folder.run(&words(command), "").shows(1, "it is read-only");
    }
    folder.run(&[], "1\n:save a.transcript\n").shows(1, "it is read-only");
    assert_eq!([folder.read("a.transcript"), folder.read("r.csv")], [FAILING, ""]);
}

#[test]
fn a_link_stays_and_its_target_is_written() {
    let folder = Folder::new().with("a.transcript", PASSING);
    for (link, target) in [("r.csv", "new.csv"), ("lost", "absent/x"), ("circle", "circle")] {
        symlink(target, folder.path(link)).unwrap();
    }
    folder.run(&words("test --csv r.csv a.transcript"), "").output();
    assert!(folder.path("r.csv").is_symlink() && folder.read("new.csv").starts_with("submission"));
    folder.run(&words("test --csv lost a.transcript"), "").shows(1, "cannot write lost");
    folder.run(&words("test --csv circle a.transcript"), "").shows(1, "in a circle");
}

#[test]
fn an_update_keeps_edits_that_were_made_while_it_ran() {
    let log = "$ guesswork -e 'append_file(\"a.transcript\", \"edit\\n\"); 1'\n2\n";
    let folder = Folder::new().with("a.transcript", log).with("b.transcript", FAILING);
    folder
        .run(&words("test --update ."), "")
        .shows(1, "a.transcript has changed since it was read");
    assert!(folder.read("a.transcript").starts_with(&format!("{log}edit\n")));
    assert_eq!(folder.read("b.transcript"), PASSING);
}

#[test]
fn files_are_written_though_the_output_is_closed() {
    let folder = Folder::new().with("a.transcript", FAILING).with("b.transcript", FAILING);
    for (command, status, file, part) in [
        ("test --junit r.xml .", 1, "r.xml", "b.transcript"),
        ("grade bagels --program true --csv r.csv", 1, "r.csv", "FAIL"),
        ("test --update .", 0, "b.transcript", PASSING),
        ("record c.transcript -e puts(7)", 0, "c.transcript", "\n7\n"),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(&words(command)).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{command}");
        assert!(folder.read(file).contains(part), "{command}");
    }
}
