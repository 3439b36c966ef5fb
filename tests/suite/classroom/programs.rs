//! `record --program`, `test --program` and `spawn`, with guesswork as the other program.
#![cfg(unix)]

use crate::common::{Folder, Ran};

const GREETER: &str = r#"
    puts "Hi";
    let name = prompt("Name? ", "Say something", |name| name != "");
    puts `Hello, ${name}`;
"#;
const GREETING: &str = "\
$ guesswork greeter.rhai
Hi
Name? «»
Say something
Name? «Zoë»
Hello, Zoë
";

fn hold(script: &str, transcript: &str, timeout: &str) -> Ran {
    let folder = Folder::new().with("student.rhai", script).with("log.transcript", transcript);
    let program = "guesswork student.rhai";
    folder.run(&["test", "log.transcript", "--program", program, "--timeout", timeout], "")
}

fn evaluate(code: &str) -> Ran {
    Folder::new().run(&["-e", code], "")
}

#[test]
fn a_recording_marks_input_where_it_was_read_though_all_of_it_came_at_once() {
    let dawdler = GREETER.replace("let name", "for i in 0..300000 {} let name");
    let folder = Folder::new().with("greeter.rhai", dawdler);
    let record = ["record", "log.transcript", "--seed", "7", "--program", "guesswork greeter.rhai"];
    folder.run(&record, "\nZoë\n").shows(0, "Hello, Zoë");
    assert_eq!(folder.read("log.transcript"), GREETING.replacen('\n', " # seed 7\n", 1));
}

#[test]
fn a_recording_keeps_the_end_of_input_and_the_status_and_replays() {
    let folder = Folder::new().with("greeter.rhai", GREETER);
    let program = ["log.transcript", "--program", "guesswork greeter.rhai"];
    folder.run(&[&["record"], &program[..]].concat(), "").output();
    let log = folder.read("log.transcript");
    assert!(log.contains("Name? «^D»\n") && log.ends_with("[exit 1]\n"), "{log}");
    folder.run(&[&["test"], &program[..]].concat(), "").shows(0, "1 passed, 0 failed");
}

#[test]
fn a_program_that_cannot_start_costs_no_recording() {
    let folder = Folder::new().with("log.transcript", GREETING);
    folder
        .run(&["record", "log.transcript", "--program", "./absent"], "")
        .shows(1, "cannot start ./absent");
    assert_eq!(folder.read("log.transcript"), GREETING);
}

#[test]
fn a_faithful_program_passes_however_the_transcript_was_saved() {
    let wildcards = "$ ruby greeter.rb\n...\nName? «Zoë»\n...\n\n";
    let headless = GREETING.split_once('\n').unwrap().1;
    let from_windows = format!("\u{feff}{}", GREETING.replace('\n', " \r\n"));
    for transcript in [GREETING, wildcards, headless, &from_windows] {
        hold(&format!("sleep(0.1); {GREETER}"), transcript, "100").shows(0, "1 passed, 0 failed");
    }
}

#[test]
fn each_difference_fails_at_its_line() {
    let no_reads = r#"write("Hi\nName? Say something\nName? Hello, Zoë\n")"#;
    for (script, report) in [
        (
            GREETER.replace("Hello", "Hallo"),
            "log.transcript:6: the output differs\n  - Hello, Zoë\n  + Hallo, Zoë",
        ),
        (
            GREETER.replace("Name?", "Who?"),
            "log.transcript:3: the output differs\n    Hi\n  - Name? «»\n",
        ),
        (GREETER.replace("Name? ", "Name?  "), "log.transcript:4: the output differs"),
        (format!("{GREETER} exit(3)"), "log.transcript:7: the exit status is 3"),
        (format!("{GREETER} write(`More? `); gets()"), "log.transcript:7: the output differs"),
        ("puts `Hi`".to_owned(), "log.transcript:3: the program ended, but the transcript goes on"),
        (no_reads.to_owned(), "the program ended without reading all that was typed"),
        ("let s = ``; s.pad(1 << 20, 'x'); loop { puts s }".to_owned(), "0 passed, 1 failed"),
    ] {
        hold(&script, GREETING, "100").shows(1, report);
    }
}

#[test]
fn a_prompt_that_lost_its_space_and_a_loop_meet_the_time_limit() {
    for script in [&GREETER.replace("Name? ", "Name?"), "loop {}"] {
        hold(script, GREETING, "0.3").shows(1, "within the time limit of 0.3 s");
    }
}

#[test]
fn a_class_is_one_table() {
    let folder = Folder::new()
        .with("log.transcript", GREETING)
        .with("class/right/main.rhai", GREETER)
        .with("class/=wrong\x1b/main.rhai", GREETER.replace("Hello", "Hallo"))
        .with("class/missing/notes.txt", "")
        .with("class/.git/HEAD", "");
    let options =
        "test log.transcript --submissions class --timeout 100 --csv class.csv --junit class.xml";
    let arguments: Vec<&str> =
        options.split(' ').chain(["--program", "guesswork main.rhai"]).collect();
    let ran = folder.run(&arguments, "");
    ran.shows(1, "+ Hallo, Zoë").shows(1, "1 passed, 2 failed");
    assert!(!ran.stdout.contains('\x1b'));
    assert_eq!(
        folder.read("class.csv"),
        "submission,passed,failed,log.transcript\n'=wrong\\u{1b},0,1,FAIL\nmissing,0,1,FAIL\nright,1,0,ok\n"
    );
    assert_eq!(folder.read("class.xml").matches("<failure").count(), 2);
}

#[test]
fn options_that_cannot_work_are_refused() {
    let folder = Folder::new().with("log.transcript", GREETING);
    for (options, status, complaint) in [
        (&["--submissions", "."][..], 2, "--program"),
        (&["--program", "a | b"], 2, "cannot use |"),
        (&["--program", "'a"], 2, "unclosed quote"),
        (&["--program", ""], 2, "the command is empty"),
        (&["--program", "a", "--update"], 2, "cannot be used with"),
        (&["--program", "a", "--seed", "1"], 2, "put its options in --program"),
        (&["--program", "a", "--submissions", "."], 1, "has no subfolders"),
        (&["--junit", "absent/out.xml"], 1, "cannot write absent/out.xml"),
    ] {
        folder.run(&[&["test", "log.transcript"], options].concat(), "").shows(status, complaint);
    }
}

#[test]
fn an_update_keeps_what_may_have_been_typed_at_a_prompt_that_is_gone() {
    let log = "$ guesswork greeter.rhai\nHi\nAge: 21\nName? Zoë\nHello, Zoë\n";
    let folder = Folder::new().with("greeter.rhai", GREETER).with("log.transcript", log);
    folder
        .run(&["test", "--update", "log.transcript"], "")
        .shows(1, ":3: cannot tell what was typed");
    assert_eq!(folder.read("log.transcript"), log);
}

#[test]
fn output_that_looks_like_an_exit_line_can_be_recorded() {
    let folder = Folder::new();
    folder.run(&["record", "log.transcript", "-e", "`[exit 3]`"], "").output();
    assert!(folder.read("log.transcript").ends_with("[exit 3]\n[exit 0]\n"));
}

#[test]
fn a_wait_that_fails_can_be_caught_and_loses_no_output() {
    let script = r#"
        let program = spawn("guesswork -e 'gets(); puts 1; puts 2'");
        program.timeout = 0.1;
        try { program.expect("1") } catch (error) { puts error }
        program.timeout = 100;
        program.send("go");
        try { program.expect_line("2") } catch (error) { puts error.split("\n")[0] }
        [program.wait(), program.read_line(), program.expect(["3", "2"])]
    "#;
    assert_eq!(
        evaluate(script).output(),
        "expected: \"1\"\nbut got:  nothing within the time limit of 0.1 s\nafter:    «go»\n[0, \"1\", \"2\"]\n"
    );
}

#[test]
fn misuse_of_a_program_is_a_clear_error() {
    for (code, complaint) in [
        (r#"spawn("./absent")"#, "cannot start ./absent"),
        (r#"spawn("guesswork").send("a\nb")"#, "one line at a time"),
        (r#"spawn("guesswork").expect([])"#, "no text to expect"),
        (r#"let p = spawn("guesswork"); p.timeout = -1"#, "positive number of seconds"),
        (r#"spawn("guesswork -e 1").expect("2")"#, "the program ended with status 0"),
    ] {
        evaluate(code).shows(1, complaint);
    }
}
