//! `guesswork test` and `guesswork record`: what passes, what fails, and what is rewritten.

use crate::common::{Folder, Ran, guesswork};

const BAGELS: &str = include_str!("../../transcripts/bagels.transcript");
const ASK: &str = r#"let name = prompt("Name? ", "no", |s| s != ""); puts `Hello, ${name}`;"#;

/// From the project's root, where the course logs find their scripts.
fn test_log(text: &str) -> Ran {
    let folder = Folder::new().with("log.transcript", text);
    guesswork(&["test", folder.path("log.transcript").to_str().unwrap()], "")
}

fn asking(transcript: &str) -> Folder {
    Folder::new().with("ask.rhai", ASK).with("a.transcript", transcript)
}

#[test]
fn an_altered_clue_fails_at_its_line() {
    let ran = test_log(&BAGELS.replacen("clue: fermi pica pica", "clue: pica fermi pica", 1));
    ran.shows(1, "log.transcript:13: ")
        .shows(1, "- clue: pica fermi pica")
        .shows(1, "+ clue: fermi pica pica");
    ran.shows(1, "0 passed, 1 failed");
}

#[test]
fn an_altered_prompt_fails() {
    test_log(&BAGELS.replacen("Your guess? 132", "Your Guess? 132", 1))
        .shows(1, "log.transcript:14: ");
    test_log(&BAGELS.replacen("Your guess? 132", "Your guess?132", 1))
        .shows(1, "log.transcript:14: ");
}

#[test]
fn a_prompt_that_lost_its_last_space_fails() {
    asking("$ guesswork ask.rhai\nName? Ada\nHello, Ada\n")
        .run(&["test", "."], "")
        .shows(0, "1 passed");
    let folder = asking("$ guesswork ask.rhai\nName? Ada\nHello,  Ada\n")
        .with("ask.rhai", ASK.replace("? ", "?"));
    folder.run(&["test", "."], "").shows(1, "a.transcript:2: ");
}

#[test]
fn a_log_that_is_cut_off_or_too_long_fails() {
    let first = |lines| BAGELS.split_inclusive('\n').take(lines).collect::<String>();
    test_log(&first(13)).shows(1, "no input left");
    test_log(&first(78)).shows(1, "+ Guesses/game = 4.8");
    test_log(&format!("{BAGELS}Goodbye\n")).shows(1, "log.transcript:80: the program ended");
}

#[test]
fn line_endings_a_byte_order_mark_and_trailing_spaces_make_no_difference() {
    test_log(&format!("\u{feff}{}", BAGELS.replace('\n', "  \r\n"))).shows(0, "1 passed, 0 failed");
}

#[test]
fn invisible_differences_are_shown() {
    test_log("$ guesswork -e '\"a b\"'\na\u{a0}b\n").shows(1, "- a\\u{a0}b");
    test_log("$ guesswork -e '\"a b\"'\na  b\n").shows(1, "- a··b");
}

#[test]
fn a_wildcard_stands_for_output_but_never_for_a_read() {
    test_log("$ guesswork -e '24.factors(|n| puts n)'\n1\n...\n24\n").shows(0, "1 passed");
    test_log("$ guesswork -e '24.factors(|n| puts n)'\n...\n25\n").shows(1, "1 failed");
    asking("$ guesswork ask.rhai\n...\nHello, Ada\n").run(&["test", "."], "").shows(1, "1 failed");
}

#[test]
fn the_exit_status_counts() {
    let ended = "$ guesswork ask.rhai\nName? «^D»\nerror: end of input\n";
    asking(&format!("{ended}[exit 1]\n")).run(&["test", "."], "").shows(0, "1 passed");
    asking(ended).run(&["test", "."], "").shows(1, "+ [exit 1]");
    test_log("$ guesswork -e 'throw 1'\n...\n").shows(1, "1 failed");
}

#[test]
fn a_loop_fails_and_the_rest_go_on() {
    let log = "$ guesswork\n>> loop { try { loop {} } catch {} }\n>> 1\n$ guesswork -e 2\n2\n";
    let ran = Folder::new().with("a.transcript", log).run(&["test", "--timeout", "2", "."], "");
    ran.shows(1, "time limit").shows(1, "1 passed, 1 failed");
}

#[test]
fn markdown_runs_only_guesswork_in_console_blocks() {
    let page = "```sh\n$ guesswork -e 1\nwrong\n```\n\n- item\n\n  ```console\n  $ ls\n  x\n  $ guesswork -e 1\n  1\n  ```\n";
    Folder::new().with("a.md", page).run(&["test", "a.md"], "").shows(0, "1 passed, 0 failed");
}

#[test]
fn finding_nothing_is_a_failure() {
    Folder::new().with("notes.txt", "hello").run(&["test", "."], "").shows(1, "0 passed, 0 failed");
    Folder::new().run(&["test", "missing"], "").shows(1, "missing");
}

#[test]
fn update_keeps_prose_input_wildcards_and_line_endings() {
    let old = "Prose.\n$ guesswork ask.rhai\nName? Ada\nHi, Ada\n\n$ guesswork -e '6.factors(|n| puts n)'\n0\n...\n5\n[exit 3]\n";
    let new = old.replace("Hi", "Hello").replace("0\n...\n5\n[exit 3]", "1\n...\n6");
    let folder = asking(&old.replace('\n', "\r\n"));
    folder.run(&["test", "--update", "."], "").shows(0, "2 passed, 0 failed");
    assert_eq!(folder.read("a.transcript"), new.replace('\n', "\r\n"));
}

#[test]
fn update_changes_a_prompt_only_where_the_input_is_marked() {
    let marked = asking("$ guesswork ask.rhai\nWho: «Ada»\nHi\n");
    marked.run(&["test", "--update", "."], "").output();
    assert_eq!(marked.read("a.transcript"), "$ guesswork ask.rhai\nName? «Ada»\nHello, Ada\n");

    for unclear in
        ["$ guesswork ask.rhai\nWho: Ada\nHi\n", "$ guesswork ask.rhai\nName? Ada\nHi\nName? Bo\n"]
    {
        let folder = asking(unclear);
        folder.run(&["test", "--update", "."], "").shows(1, "cannot tell what was typed");
        assert_eq!(folder.read("a.transcript"), unclear);
    }
}

#[test]
fn a_recording_has_its_seed_and_marked_input_and_passes() {
    let folder =
        Folder::new().with("ask.rhai", format!("puts rand(10 ** 9); {ASK} gets(); throw \"done\""));
    folder.run(&["record", "run.transcript", "ask.rhai"], "\n Ada \n");
    let recorded = folder.read("run.transcript");
    assert!(recorded.starts_with("$ guesswork --seed "), "{recorded}");
    assert!(
        recorded.contains("Name? «»\nno\nName? « Ada »\nHello,  Ada\n«^D»\nerror: done"),
        "{recorded}"
    );
    folder.run(&["test", "run.transcript"], "").shows(0, "1 passed");
}

#[test]
fn the_prompt_can_be_recorded() {
    let folder = Folder::new();
    folder.run(&["record", "run.transcript", "--seed", "1"], "[1,\n 2]\n").output();
    assert_eq!(
        folder.read("run.transcript"),
        "$ guesswork --seed 1\n>> «[1,»\n.. « 2]»\n=> [1, 2]\n>> «^D»\n"
    );
}

#[test]
fn recording_never_replaces_a_script() {
    let folder = Folder::new().with("ask.rhai", ASK);
    folder.run(&["record", "ask.rhai"], "1\n").shows(1, "ask.rhai");
    assert_eq!(folder.read("ask.rhai"), ASK);
}

#[test]
fn a_difference_late_in_a_long_line_is_shown() {
    let right = guesswork(&["-e", "fib(1000)"], "").output();
    test_log(&format!("$ guesswork -e 'fib(1000)'\n{}", right.replace("875\n", "876\n")))
        .shows(1, "228876  (differs at column 209)\n")
        .shows(1, "228875  (differs at column 209)\n");
    test_log("$ guesswork -e '\"cat\"'\nc\u{430}t\n").shows(1, "- c\\u{430}t");
}

#[test]
fn a_wildcard_inside_a_line_passes_and_survives_an_update() {
    let log =
        "$ guesswork\n>> fib(1000)\n=> 4346{{...}}875\n>> puts fib(90); 1\n288{{...}}\n=> 2\n";
    let folder = Folder::new().with("a.transcript", log);
    folder.run(&["test", "."], "").shows(1, "a.transcript:6: ");
    folder.run(&["test", "--update", "."], "").output();
    assert_eq!(folder.read("a.transcript"), log.replace("=> 2", "=> 1"));
    for line in ["4346{{...}}876", "4346...875", "4346[...]875", "4346…875"] {
        test_log(&format!("$ guesswork -e 'fib(1000)'\n{line}\n")).shows(1, "1 failed");
    }
}

#[test]
fn ctrl_c_can_be_pressed_while_the_program_works() {
    let log = "$ guesswork\n>> x = 7; loop {}\n«^C after 0.1 s»\nerror: interrupted\n\
               >> loop { x += 1; puts x }\n8\n9\n«^C after 60 s»\nerror: interrupted\n\
               >> loop { write(\".\") }\n...«^C after 60 s»\nerror: interrupted\n>> x\n=> 10\n";
    test_log(log).shows(0, "1 passed");
    test_log(&log.replace("\n9\n", "\n10\n")).shows(1, "1 failed");
}

#[test]
fn a_run_may_state_a_longer_time_limit() {
    let folder = Folder::new().with("a.transcript", "$ guesswork -e 'sleep(0.3)' # timeout 100\n");
    folder.run(&["test", "--timeout", "0.1", "."], "").shows(0, "1 passed");
}

#[test]
fn whatever_is_recorded_replays() {
    for (entries, part) in [
        (":time 1\n", "time: {{...}}\n"),
        (
            "let start = timestamp(); sleep(0.001); `took ${start.elapsed} seconds`\n",
            "=> \"took {{...}} seconds\"\n",
        ),
        ("puts \"a\\x00b\\rc\"\nputs \"$ guesswork\"\nputs \"```\"\n", "a{{...}}b{{...}}c\n"),
        ("[1]\n.sum()\n>> 2\nfn f() {\n1 2\n3\n}\n[1,\n", ".. «.sum()»\n=> 1\n>> «2»\n"),
    ] {
        for file in ["a.transcript", "a.md"] {
            let folder = Folder::new();
            for _ in 0..2 {
                folder.run(&["record", file], entries).output();
            }
            assert!(folder.read(file).contains(part), "{}", folder.read(file));
            folder.run(&["test", file], "").shows(0, "1 passed");
        }
    }
}

#[test]
fn an_update_lengthens_a_fence_that_the_output_would_close() {
    let page = "> ```console\n> $ guesswork -e '\"```\\n$ ls\"'\n> old\n> ```\n\nProse.\n";
    let folder = Folder::new().with("a.md", page);
    folder.run(&["test", "--update", "a.md"], "").shows(0, "1 passed");
    let updated =
        "> ````console\n> $ guesswork -e '\"```\\n$ ls\"'\n> ```\n> ...\n> ````\n\nProse.\n";
    assert_eq!(folder.read("a.md"), updated);
}

#[test]
fn a_recording_changes_the_users_files_only_once() {
    let script = "let lines = read_lines(`todo`); puts lines.shift(); write_file(`todo`, lines.join(\"\\n\"));";
    let folder = Folder::new().with("next.rhai", script).with("todo", "a\nb\nc\nd");
    folder.run(&["record", "next.transcript", "next.rhai"], "").shows(0, "was not replayed");
    assert_eq!(folder.read("todo"), "b\nc\nd");
    assert!(folder.read("next.transcript").ends_with("\na\n"));
}
