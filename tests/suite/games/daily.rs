//! `guesswork play --daily`, and the file of its results.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use crate::common::{Folder, Ran};

const RESULTS: &str = "data/guesswork/daily.json";

fn play(folder: &Folder, game: &str, date: &str, input: &str) -> Ran {
    folder.run(&["play", game, "--daily", "--date", date], input)
}

fn secret_of(game: &str, date: &str) -> String {
    let screen = play(&Folder::new(), game, date, "give up\n").output();
    screen.split("The secret was ").nth(1).unwrap().split('.').next().unwrap().to_owned()
}

/// Players compare their results, so these must never change.
#[test]
fn a_date_fixes_the_secret() {
    let secrets =
        ["wordle", "jotto", "mastermind", "numbers"].map(|game| secret_of(game, "2024-02-29"));
    assert_eq!(secrets, ["apart", "since", "5342", "1968"]);
    play(&Folder::new(), "wordle", "9999-01-01", "").shows(2, "no game for 9999-01-01 yet");
}

#[test]
fn a_game_is_resumed_counted_once_and_lost_after_six() {
    let (folder, secret) = (Folder::new(), secret_of("wordle", "2024-03-01"));
    play(&folder, "wordle", "2024-03-01", "salet\n?\n").shows(0, "The game is saved");
    play(&folder, "wordle", "2024-03-01", &format!("{secret}\n"))
        .shows(0, " S  A  L  E  T ")
        .shows(0, "with 1 hint 2/6\n");
    play(&folder, "wordle", "2024-03-01", "").shows(0, "🟩🟩🟩🟩🟩\n\nPlayed 1, won 1.");
    let secret = secret_of("wordle", "2024-03-02");
    play(&folder, "wordle", "2024-03-02", &format!("{secret}\n"))
        .shows(0, "longest 2.\n1  1  #\n2  1  #");
    play(&folder, "wordle", "2024-03-03", &"salet\n".repeat(7))
        .shows(0, "X/6")
        .shows(0, "Played 3, won 2.");
    let other = folder
        .run(&["play", "wordle", "--daily", "--date", "2024-03-01", "--palette", "colorblind"], "");
    other.shows(0, "🟧🟧🟧🟧🟧");
}

#[test]
fn of_two_terminals_the_first_to_move_counts() {
    let folder = Folder::new();
    let mut slow = folder.command(&["play", "bulls", "--daily", "--date", "2024-03-01"]);
    let mut slow = slow.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut screen = BufReader::new(slow.stdout.take().unwrap());
    screen.read_line(&mut String::new()).unwrap();
    play(&folder, "bulls", "2024-03-01", "0123\n").output();
    slow.stdin.take().unwrap().write_all(b"4567\n8901\n").unwrap();
    let mut rest = String::new();
    screen.read_to_string(&mut rest).unwrap();
    assert!(slow.wait().unwrap().success() && rest.contains("another terminal"), "{rest}");
    assert!(folder.read(RESULTS).contains(r#"["0123","8901"]"#));
}

#[test]
fn games_at_the_same_time_are_all_kept() {
    let folder = Folder::new();
    std::thread::scope(|scope| {
        for day in 10..26 {
            let folder = &folder;
            scope.spawn(move || {
                play(folder, "bagels", &format!("2024-03-{day}"), "give up\n").output()
            });
        }
    });
    play(&folder, "bagels", "2024-03-10", "").shows(0, "Played 16, won 0.");
}

#[test]
fn results_that_cannot_be_read_are_left_alone() {
    for (text, complaint) in
        [("{\"format\": 2}", "a later release"), ("{\"format\": 1, \"ga", "move it away")]
    {
        let folder = Folder::new().with(RESULTS, text);
        play(&folder, "bulls", "2024-03-01", "0123\n").shows(1, complaint);
        assert_eq!(folder.read(RESULTS), text);
    }
}

#[test]
fn a_hint_counts_once_and_agrees_with_the_review() {
    let arguments = ["play", "wordle", "--daily", "--date", "2025-03-14"];
    let screen = Folder::new().run(&arguments, "crane\n?\n?\nbacon\ny\n").output();
    let before_hint = screen.split_once(" secrets remain").unwrap().0;
    let hinted = before_hint.rsplit(' ').next().unwrap();
    let reviewed = screen.lines().find(|line| line.trim_start().starts_with("1  crane")).unwrap();
    assert_eq!(reviewed.split_whitespace().nth(4), Some(hinted), "{screen}");
    assert!(screen.contains("with 1 hint 2/6"), "{screen}");
}
