//! The part of the public API that the page in `web/` is built on.

use std::cell::RefCell;
use std::rc::Rc;
use std::{fs, io};

use crate::common::{Folder, ROOT, guesswork};
use guesswork::{
    Board, Console, Error, Game, GuessRule, Highlight, NextEntry, Preset, Prompt, PromptOptions,
    TextKind, replay, replay_script,
};
use serde_json::Value;

#[derive(Clone, Default)]
struct Screen(Rc<RefCell<String>>);

impl Console for Screen {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.0.borrow_mut().push_str(text);
        Ok(())
    }

    fn write_as(&mut self, kind: TextKind, text: &str) -> io::Result<()> {
        self.write(&format!("{kind:?}: {text}"))
    }

    fn read_line(&mut self, _: &str) -> io::Result<Option<String>> {
        Ok(Some("typed".to_owned()))
    }
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_prompt_gives_each_line_to_whatever_reads_next() {
    let screen = Screen::default();
    let mut prompt = Prompt::new(screen.clone(), &PromptOptions::default());
    let next = prompt.enter("a = gets().strip()\r\npasted\n\n[a]\n  .len()\nfn f() {");
    assert_eq!(next, Ok(NextEntry::Unfinished("fn f() {\n  ".to_owned())));
    assert_eq!(
        screen.0.take(),
        "Entry: a = gets().strip()\nAnswer: pasted\n=> \"pasted\"\nEntry: [a]\n  .len()\n=> 1\n"
    );
    assert_eq!(prompt.enter("a.reverse"), Ok(NextEntry::Offered("a.reversed()".to_owned())));
    assert_eq!(prompt.load("job.rhai", "let answer_text = gets();"), Ok(()));
    assert_eq!(prompt.complete("1 + answer_").words, ["answer_text"]);
    assert_eq!(prompt.enter("exit(3)"), Err(Error::Exit(3)));
    assert_eq!(
        Prompt::colours("let é = 1", None),
        [(0..3, Highlight::Keyword), (9..10, Highlight::Number)]
    );
}

#[test]
fn the_command_passes_a_prompts_transcript() {
    let mut prompt = Prompt::new(Screen::default(), &PromptOptions::default());
    let entries = [
        "[rand(10 ** 9), gets()]",
        "nosuch",
        ":help",
        r#"spawn("true")"#,
        "fib(10 ** 5)",
        "6 *\n7",
    ];
    entries.iter().for_each(|entry| drop(prompt.enter(entry).unwrap()));
    let (transcript, file) =
        (prompt.transcript().unwrap(), tempfile::NamedTempFile::new().unwrap());
    assert!(transcript.contains(":\n  - :help\n  - spawn(\"true\")\n\n$ "), "{transcript}");
    assert!(transcript.ends_with("=> 42\n") && !transcript.contains("..."), "{transcript}");
    fs::write(&file, transcript).unwrap();
    guesswork(&["test", file.path().to_str().unwrap()], "").shows(0, "1 passed, 0 failed");
}

#[test]
fn the_courses_logs_replay_without_the_command() {
    let logs = fs::read_dir(format!("{ROOT}/tests/transcripts")).unwrap();
    let logs = logs.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("words.txt"));
    let log: String = logs.map(|path| fs::read_to_string(path).unwrap()).collect();
    let mut options = PromptOptions::default();
    options.allow_files = true;
    let runs = replay(&log, &options).unwrap();
    assert_eq!(Vec::from_iter(runs.into_iter().map(|run| run.fault)), vec![None; 9]);

    let mut options = PromptOptions::default();
    options.files.insert("given.rhai".to_owned(), "puts ARGS[0]".to_owned());
    let fault = |log| replay(log, &options).unwrap().remove(0).fault.unwrap_or_default();
    assert_eq!(fault("$ guesswork --seed=1 given.rhai a\na\n"), "");
    assert!(fault("\n>> 1\n=> 2\n").starts_with("line 3: the output differs"));
    assert!(fault("$ guesswork solve bulls\n...\n").contains("use `guesswork test`"));
    assert!(matches!(replay("prose", &options), Err(Error::Transcript(_))));
}

/// The page has no room for clap, and so reads these options by itself.
#[test]
fn a_replay_reads_a_command_line_as_the_command_does() {
    let script = r#"puts [ARGS, rand(1000), next_pick(), Game("jotto", 5).codes().len()]"#;
    let files = [("a.rhai", script), ("few.txt", "plate\nslate\n")];
    let mut options = PromptOptions::default();
    options.files.extend(files.map(|(name, text)| (name.to_owned(), text.to_owned())));
    let folder = files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    for line in [
        "--seed 1 --picks 5 a.rhai x y",
        "a.rhai x --seed=2 y --picks=6 --words few.txt",
        "--seed 3 --picks 7 a.rhai --ruby -e x",
        "--seed 4 --picks 8 a.rhai -- --seed 5",
        "--ruby -e 7/-2",
        "--eval=-7/2",
    ] {
        let output = folder.run(&Vec::from_iter(line.split(' ')), "").output();
        let run = replay(&format!("$ guesswork {line}\n{output}"), &options).unwrap().remove(0);
        assert_eq!(run.fault, None, "{line}");
    }
}

#[test]
fn a_script_is_held_to_a_handouts_log_with_the_picks_of_a_known_transcript() {
    let read = |path: &str| fs::read_to_string(format!("{ROOT}/{path}")).unwrap();
    let mut options = PromptOptions::default();
    for name in ["bagels.rhai", "hw9.rhai"] {
        options.files.insert(name.to_owned(), read(&format!("scripts/homework/{name}")));
    }
    let transcript = read("tests/transcripts/bagels.transcript");
    let body = transcript.split_once('\n').unwrap().1;
    let fault = |log: &str, picks: &str, options: &PromptOptions| {
        let picks: Vec<String> = picks.split_terminator(',').map(str::to_owned).collect();
        let run = replay_script(log, "bagels.rhai", &picks, options).unwrap().remove(0);
        assert_eq!(run.script.as_deref(), Some("bagels.rhai"));
        run.fault.unwrap_or_default()
    };
    let printed = format!("attu1% ruby bagels.rb\n{body}attu1%\n");
    assert!(fault(&printed, "", &options).contains("note: the run made random choices"));
    for log in [&printed, &format!("\n{body}"), &format!("C:\\hw> ruby bagels.rb\n{body}")] {
        assert_eq!(fault(log, "132,683,194,542,777", &options), "");
    }
    options.files.insert("bagels.transcript".to_owned(), transcript.clone());
    assert_eq!(fault(&printed, "", &options), "");
}

#[test]
fn a_transcript_leaves_out_what_a_replay_shows_otherwise() {
    let mut options = PromptOptions::default();
    options.seed = Some(1);
    options.files.insert("a.txt".to_owned(), "text".to_owned());
    let mut prompt = Prompt::new(Screen::default(), &options);
    let rest = prompt.enter_first("a = read_file(`./a.txt`)\nb = 2\n[a, b]\nb + 1");
    assert_eq!(rest, Ok(NextEntry::Waiting("b = 2\n[a, b]\nb + 1".to_owned())));
    prompt.enter("b = 2\n[a, b]\nb + 1").unwrap();
    assert_eq!(prompt.names(), ["a", "b"]);
    assert_eq!(
        prompt.transcript().unwrap(),
        "Left out, since the command would not show the same:\n  - a = read_file(`./a.txt`)\n  - [a, b]\n\n\
         $ guesswork --seed 1\n>> «b = 2»\n=> 2\n>> «b + 1»\n=> 3\n"
    );
}

#[test]
fn a_board_deals_the_commands_secret_and_keeps_it_to_the_end() {
    let game = Game::builder(Preset::Wordle).guess_rule(GuessRule::Hard).build().unwrap();
    let mut board = Board::dealt(&game, 7).unwrap();
    board.play("SLATE", None).unwrap();
    assert!(json(&board.view(0))["secret"].is_null() && board.review().is_err());
    assert!(board.play("qqqqq", None).is_err() && board.play("slate", Some("GGGGG")).is_err());
    board.give_up();
    let view = json(&board.view(0));
    let secret = view["secret"].as_str().unwrap();
    guesswork(&["play", "wordle", "--seed", "7"], "give up\n").shows(0, &format!("was {secret}."));
    assert_eq!(view["moves"][0]["clue"], game.score("slate", secret).unwrap());
    assert!(board.play(secret, None).is_err());
    assert!(json(&board.review().unwrap())["summary"].as_str().unwrap().starts_with("Not won"));
}

#[test]
fn an_assisted_board_gives_the_commands_advice() {
    let mut board = Board::assisted(&Game::builder(Preset::Bulls).build().unwrap()).unwrap();
    assert!(board.play("0123", Some("3,1")).is_err());
    board.play("0123", Some("1,2")).unwrap();
    let printed = guesswork(&["assist", "bulls", "0123=1,2", "--json"], "").output();
    assert_eq!(json(&board.advice(10).unwrap()), json(&printed));
}
