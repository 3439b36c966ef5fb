//! Games that are played elsewhere: real Wordle, its share grid, and a board of pegs.

use crate::common::{Folder, check, guesswork};
use serde_json::{Value, json};

/// `arguments` are split at spaces.
#[track_caller]
fn json_in(folder: &Folder, arguments: &str) -> Value {
    let arguments: Vec<&str> = arguments.split(' ').chain(["--json"]).collect();
    serde_json::from_str(&folder.run(&arguments, "").output()).unwrap()
}

#[track_caller]
fn json_of(arguments: &str) -> Value {
    json_in(&Folder::new(), arguments)
}

#[test]
fn rare_words_remain_and_plain_ones_come_first() {
    assert_eq!(json_of("assist wordle ninth=GGG.. mocha=....G")["candidates"], json!(["ninja"]));
    let advice = json_of("assist wordle clamp=GGG.. --all");
    let place = |word: &str| {
        advice["candidates"].as_array().unwrap().iter().position(|it| it == word).unwrap()
    };
    assert!(
        place("class") < place("claws")
            && advice["candidates"].as_array().unwrap().len() == advice["remaining"]
    );
    assert_eq!((&advice["proven"], &advice["weighted"]), (&json!(false), &json!(true)));
}

#[test]
fn the_last_guess_is_one_that_can_win() {
    let folder =
        Folder::new().with("words.txt", "batch catch hatch latch patch").with("more.txt", "blimp");
    let advice = |limit| {
        json_in(
            &folder,
            &format!("assist wordle --words words.txt --guesses more.txt --max-guesses {limit}"),
        )
    };
    let (last, roomy) = (advice(1), advice(2));
    assert!(last["guesses"].as_array().unwrap().iter().all(|it| it["candidate"] == true));
    assert!((last["guesses"][0]["win_chance"].as_f64().unwrap() - 0.2).abs() < 1e-9);
    assert_eq!(
        (&roomy["guess"], &roomy["guesses"][0]["groups"], &roomy["guesses"][0]["worst"]),
        (&json!("blimp"), &json!(4), &json!(2))
    );

    let five = "assist wordle fuzzy=..... jiffy=..... vivid=..... gonzo=..... retch=..GGG";
    let sixth = json_of(five);
    assert!(
        sixth["guesses_left"] == 1 && sixth["guess"].as_str().unwrap().ends_with("atch"),
        "{sixth}"
    );
    assert_eq!(json_of(&format!("{five} --max-guesses 9"))["guesses"][0]["candidate"], false);
}

#[test]
fn past_answers_can_be_left_out_and_any_word_can_have_won() {
    let folder = Folder::new().with("past.txt", "NINJA\r\n");
    let ran = folder
        .run(&["assist", "wordle", "ninth=GGG..", "mocha=....G", "--exclude", "past.txt"], "");
    assert!(ran.shows(1, "corrections").stdout.starts_with("No known word fits"));
    guesswork(&["assist", "wordle", "crane=GY..Y", "cyber=win"], "")
        .shows(0, "the secret is cyber");
    assert_eq!(json_of("review wordle --length 4 --secret zyxt next")["moves"][0]["clue"], "..GG");
}

#[test]
fn any_word_opens_and_the_famous_openers_can_be_played() {
    let played =
        guesswork(&["play", "wordle", "--picks", "those"], "salet\nsoare\ntarse\n?\nthose\n");
    played.shows(0, "Y..YY").shows(0, "You found it in 4 guesses.");
    guesswork(&["play", "wordle", "--keeper", "fabulous"], "tarse\ngive up\n")
        .shows(0, "The secret was");
    let folder = Folder::new().with("words.txt", "cat cot cut");
    assert_eq!(
        json_in(&folder, "solve wordle --length 3 --words words.txt --first ouñ")["total"],
        6
    );
    check(&[(
        r#"Game("wordle", ["cat", "cot"]).candidates().filter("oñx", "Y..").to_array()"#,
        r#"["cot"]"#,
    )]);
}

#[test]
fn there_are_words_of_four_to_eight_letters() {
    for word in ["help", "garden", "picture", "elephant"] {
        let length = word.len().to_string();
        guesswork(&["play", "wordle", "--length", &length, "--picks", word], &format!("{word}\n"))
            .shows(0, "in 1 guess.");
    }
    guesswork(&["play", "jotto", "--no-repeats", "--picks", "tires"], "geese\ntires\n")
        .shows(0, "it has e twice");
    guesswork(&["play", "jotto", "--no-repeats", "--picks", "geese"], "").shows(1, "cannot pick");
}

#[test]
fn a_share_grid_goes_with_its_words() {
    let grid =
        "Wordle 1,234 3/6*\n\n⬛⬛🟨🟨⬛\n:green_square::large_green_square:🟩⬜⬛\n🟩🟩🟩🟩🟩";
    let review = guesswork(&["review", "wordle", grid, "crane", "ninth", "ninja", "--json"], "");
    let review: Value = serde_json::from_str(&review.output()).unwrap();
    assert_eq!(
        (&review["moves"][1]["clue"], review["best_game"].as_array().unwrap().last()),
        (&json!("GGG.."), Some(&json!("ninja")))
    );
    guesswork(&["assist", "wordle", grid, "crane"], "").shows(2, "3 rows and 1 word");
}

#[test]
fn a_board_is_read_in_colours_and_twins_come_once() {
    let digits = json_of("assist mastermind 1122=1,1");
    for moves in ["red,red,green,green=BW", "R R G G=1 red 1 white", "rrgg=●○··"] {
        let colours = json_of(&format!("assist mastermind {moves}"));
        assert_eq!(
            (&colours["remaining"], &colours["guesses"][0]["total"]),
            (&digits["remaining"], &digits["guesses"][0]["total"])
        );
        assert!(colours["guess"].as_str().unwrap().chars().all(|peg| "RGBYOP".contains(peg)));
    }
    assert_eq!(
        json_of("assist mastermind --colors red,black --blank red,b,blank,.=bbbb")["candidates"],
        json!(["RK__"])
    );
    guesswork(&["assist", "mastermind", "red,white,red,red=B"], "").shows(2, "--colors");
    assert_eq!(json_of("assist bulls --length 3")["guesses"].as_array().unwrap().len(), 1);
}

#[test]
fn a_review_gives_no_verdict_within_the_error_of_an_estimate() {
    for opener in ["slate", "crane"] {
        let first = &json_of(&format!("review wordle {opener}"))["moves"][0];
        assert_eq!((&first["best_guess"], &first["loss"]), (&json!(opener), &json!(0.0)));
    }
    assert!(json_of("review wordle fuzzy")["moves"][0]["loss"].as_f64().unwrap() > 0.3);
}

#[test]
fn a_review_needs_a_move() {
    let arguments = ["review", "wordle", "--secret", "smart", "Wordle 1,234 2/6"];
    crate::common::guesswork(&arguments, "").shows(2, "there is no move to review");
}
