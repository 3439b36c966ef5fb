//! `play`, `assist`, `review` and `words`. Their dialogues are in `dialogues/`.

use std::collections::HashMap;

use crate::common::{Folder, guesswork};
use serde_json::{Value, json};

fn json_of(arguments: &[&str], status: i32) -> Value {
    let ran = guesswork(&[arguments, &["--json"]].concat(), "");
    serde_json::from_str(&ran.shows(status, "").stdout).unwrap()
}

#[test]
fn the_courses_games_play_from_any_folder() {
    Folder::new()
        .run(&["play", "jotto", "--picks", "names"], "names\n")
        .shows(0, "You got it right in 1 guess(es)");
    Folder::new().run(&["play", "numbers"], "y\n2\n12\n12\n").shows(0, "Dammit!");
}

#[test]
fn assist_counts_what_remains() {
    // Of 4,536 numbers, 5 * 5 * 4 * 3 use none of four digits other than 0.
    let advice = json_of(&["assist", "numbers", "1234=0,0"], 0);
    assert_eq!((&advice["remaining"], &advice["suspects"]), (&json!(300), &json!([])));
    assert_eq!(advice, json_of(&["assist", "numbers", "1234=0", "+", "0", "-"], 0));

    let last =
        json_of(&["assist", "mastermind", "1111=3,0", "1112=2,2", "1121=2,2", "1211=2,2"], 0);
    assert_eq!(
        (&last["remaining"], &last["guess"], &last["proven"]),
        (&json!(1), &json!("2111"), &json!(true))
    );
}

#[test]
fn a_contradiction_names_exactly_the_moves_whose_correction_would_help() {
    // The true clues for 4097, but for the third, which is 2,1.
    let moves = ["1234=0,1", "5678=0,1", "4207=0,0", "7904=0,4", "4098=3,0"];
    let report = json_of(&[&["assist", "numbers"], &moves[..]].concat(), 1);
    assert_eq!((&report["remaining"], &report["guess"]), (&json!(0), &Value::Null));
    assert_eq!(
        report["suspects"],
        json!([{"turn": 3, "guess": "4207", "clue": "0,0", "corrections": [{"clue": "2,1", "remaining": 1}]}])
    );
    guesswork(&["assist", "wordle", "fuzzy=GGG.G"], "").shows(1, "missing from the word list");
}

#[test]
fn bad_moves_are_named() {
    guesswork(&["assist", "bulls", "1234=3,1"], "").shows(1, "3,1 cannot exist");
    guesswork(&["assist", "bulls", "1234=0,0", "1123=0,0"], "")
        .shows(2, "move 2, \"1123\" is not a guess in this game: it has 1 twice");
    guesswork(&["assist", "wordle", "crane=GY"], "").shows(2, "cannot read the clue");
    guesswork(&["assist", "wordle", "crane"], "").shows(2, "GUESS=CLUE");
    guesswork(&["review", "bulls", "--secret", "1234", "1234", "5678"], "")
        .shows(2, "move 1 is the secret");
    guesswork(&["review", "wordle", "--secret", "zz1zz", "crane"], "")
        .shows(2, "is not a secret in this game");
    guesswork(&["review", "wordle", "crane=GG...", "crony"], "")
        .shows(2, "gets GG.G. from the secret crony");
    guesswork(&["review", "bulls", "1234", "5678=0,0"], "").shows(2, "move 1: 1234 has no clue");
    guesswork(&["play", "bulls", "--length", "11"], "").shows(2, "symbols");
}

#[test]
fn a_guess_from_another_dictionary_is_accepted() {
    let folder = Folder::new().with("words.txt", "cab\nbad\ndab\n");
    let advice = folder.run(
        &[
            "assist",
            "wordle",
            "--length",
            "3",
            "--words",
            "words.txt",
            "dab=.GG",
            "añb=Y.G",
            "--json",
        ],
        "",
    );
    assert_eq!(
        serde_json::from_str::<Value>(&advice.output()).unwrap()["candidates"],
        json!(["cab"])
    );
}

#[test]
fn a_review_accounts_for_every_guess() {
    let review = json_of(
        &["review", "bagels", "--symbols", "5", "--secret", "352", "111", "123", "234", "352"],
        0,
    );
    let moves = review["moves"].as_array().unwrap();
    let sum = |field: &str| moves.iter().map(|it| it[field].as_f64().unwrap()).sum::<f64>();
    assert!(moves.iter().all(|it| it["proven"] == true) && sum("loss") > 0.0);
    assert!(
        (moves[0]["best_mean"].as_f64().unwrap() + sum("loss") - sum("luck") - 4.0).abs() < 1e-9
    );
    assert_eq!((&moves[0]["before"], &moves[0]["after"]), (&json!(125), &json!(64)));
}

#[test]
fn equally_good_moves_count_as_equal() {
    for guess in ["012", "987", "503"] {
        let first = &json_of(&["review", "bulls", "--length", "3", "--secret", "456", guess], 0)["moves"]
            [0];
        assert_eq!((&first["loss"], &first["best_guess"]), (&json!(0.0), &json!(guess)));
    }
}

#[test]
fn luck_averages_out_over_all_secrets() {
    let mut by_clue = HashMap::new();
    for secret in ["11", "12", "13", "21", "22", "23", "31", "32", "33"] {
        let review = json_of(
            &["review", "bagels", "--length", "2", "--symbols", "3", "--secret", secret, "12"],
            0,
        );
        *by_clue.entry(review["moves"][0]["clue"].to_string()).or_insert(0.0) +=
            review["moves"][0]["luck"].as_f64().unwrap();
    }
    assert!(by_clue["\"2,0\""] > 0.0 && by_clue.values().sum::<f64>().abs() < 1e-9, "{by_clue:?}");
}

#[test]
fn words_are_printed_as_read_with_a_summary() {
    let utf16: Vec<u8> =
        "\u{feff}Word,Count\r\nSEÑOR,3\r\nabout,2\r\ndon't,1\r\nAbout,1\r\ncat,1\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
    let folder = Folder::new().with("list.csv", utf16).with("latin.txt", b"about\nse\xf1or\n");
    let ran = folder.run(&["words", "list.csv", "--length", "5"], "");
    assert_eq!(ran.stdout, "about\nseñor\n");
    for part in ["2 words", "1 of other lengths", "1 repeated", "don't", "Word Count"] {
        assert!(ran.stderr.contains(part), "{}", ran.stderr);
    }
    folder
        .run(&["play", "wordle", "--words", "list.csv", "--picks", "señor"], "SEN\u{303}OR\n")
        .shows(0, "found it in 1 guess.");
    folder
        .run(&["words", "latin.txt"], "")
        .shows(1, "latin.txt:2: not a text file: it must be UTF-8");
    assert_eq!(guesswork(&["words"], "").output(), include_str!("../../../data/answers.txt"));
    assert_eq!(
        guesswork(&["words", "--all"], "").output(),
        include_str!("../../../data/guesses.txt")
    );
}

#[test]
fn a_word_list_past_the_limit_is_refused() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.txt")).unwrap().set_len(65 << 20).unwrap();
    folder.run(&["words", "huge.txt"], "").shows(1, "the limit of 64 MiB");
}
