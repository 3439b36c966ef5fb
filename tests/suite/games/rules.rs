//! Guess rules, alphabets and custom games, through every command that takes a game.

use crate::common::{Folder, ROOT, check, check_errors, guesswork};
use serde_json::Value;

const FAMILY: &str = "fight\nlight\nmight\nnight\nright\nsight\n";
const HALVES: &str = "Game(#{ secrets: 1..=7, guesses: [\"a=b\"], score: |guess, secret| {
    if guess == \"a=b\" || secret == \"a=b\" { \"x=y\" } else if secret > guess { \"Up\" } else { \"Down\" }
} })";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn folder() -> Folder {
    Folder::new().with("w.txt", FAMILY).with("g.txt", "flams\n").with("halves.rhai", HALVES)
}

fn json(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&folder.run(&words(&format!("{line} --json")), "").output()).unwrap()
}

#[test]
fn a_strategy_keeps_its_game() {
    let folder = folder();
    for (game, total) in [
        // FLAMS first finds four of the words with the next guess, and leaves two.
        ("wordle --words w.txt --guesses g.txt", 13),
        ("wordle --words w.txt --guesses g.txt --first night", 16),
        ("wordle --words w.txt --guesses g.txt --first night --hard", 21),
        ("wordle --words w.txt --guesses g.txt --first night --consistent", 21),
        ("mastermind --alphabet 123456", 5625),
        ("mastermind --alphabet RGBYOP", 5625),
        ("bulls --length 1 --repeats", 55),
        ("halves.rhai", 17),
        ("halves.rhai --consistent", 17),
    ] {
        let solved = json(&folder, &format!("solve {game} --out s.json"));
        let file: Value = serde_json::from_str(&folder.read("s.json")).unwrap();
        assert_eq!((&solved["total"], &file["format"]), (&total.into(), &2.into()), "{game}");
        let verified = json(&folder, "verify s.json");
        for field in ["total", "rule", "alphabet", "repeats"] {
            assert_eq!(verified[field], solved[field], "{game}");
        }
    }
}

#[test]
fn verify_names_a_guess_that_breaks_the_rule() {
    let folder = folder();
    json(&folder, "solve wordle --words w.txt --guesses g.txt --first night --out s.json");
    folder.run(&words("verify s.json --hard"), "").shows(1, "flams cannot follow night=.GGGG");
}

#[test]
fn hard_mode_demands_greens_and_counts_but_no_more() {
    let allows = |rule: &str, guess: &str| {
        format!("Game(\"wordle\", #{{ {rule}: true }}).allows(\"{guess}\", \"speed\", \"G.YY.\")")
    };
    check(&[
        (allows("hard", "speed"), "true"),
        (allows("hard", "sweet"), "true"),
        (allows("hard", "shell"), "false"),
        (allows("hard", "geese"), "false"),
        (allows("consistent", "sweet"), "false"),
        (allows("consistent", "seize"), "true"),
    ]);
}

#[test]
fn players_keep_to_the_rule() {
    let (folder, game) = (folder(), "wordle --words w.txt --guesses g.txt");
    assert_eq!(json(&folder, &format!("assist {game} night=.GGGG"))["guess"], "flams");
    assert_eq!(json(&folder, &format!("assist {game} --hard night=.GGGG"))["guess"], "fight");
    (folder.run(&words(&format!("play {game} --hard --picks sight")), "night\nflams\nsight\n"))
        .shows(0, "Sorry, with hard mode, flams cannot follow")
        .shows(0, "in 2 guesses");
    let folder = folder.with("e.rhai", "fn make_a_guess() { \"night\" } fn process(clue) {}");
    let entrants =
        "--finder naive random fabulous parts e.rhai --keeper fabulous greedy --timeout 100";
    let results = json(&folder, &format!("arena {game} --consistent {entrants}"));
    let finders = results["finders"].as_array().unwrap();
    assert!(finders[..4].iter().all(|finder| finder["status"] == "ok"), "{results}");
    assert!(finders[4]["reason"].as_str().unwrap().contains("night cannot follow night"));
    // Nine finders need all six words. The fabulous one opens with FLAMS, and needs three guesses.
    assert!(results["keepers"].as_array().unwrap().iter().all(|keeper| keeper["total"] == 57));
}

#[test]
fn a_custom_game_is_played_assisted_reviewed_and_ranked() {
    let folder = folder();
    folder
        .run(&words("play halves.rhai --picks 6"), "4\nA=B\n6\n")
        .shows(0, "Up\n")
        .shows(0, "x=y\n");
    folder.run(&words("play halves.rhai --reverse"), "up\nwin\n").shows(0, "Guess 2 is 6");
    assert_eq!(json(&folder, "assist halves.rhai a=b=x=y 4=up")["guess"], "6");
    assert_eq!(json(&folder, "review halves.rhai --secret 6 4 6")["moves"][0]["loss"], 0.0);
    let results =
        json(&folder, "arena halves.rhai --finder fabulous smallest --keeper greedy --timeout 100");
    assert_eq!([&results["finders"][0]["total"], &results["finders"][1]["total"]], [17, 28]);
    assert_eq!(results["keepers"][0]["status"], "ok");
}

#[test]
fn a_table_solves_as_the_rule_that_filled_it() {
    let code = "let rule = Game(\"bulls\", #{ length: 3, symbols: 5, repeats: true });
        for consistent in [false, true] {
            let table = Game(#{ secrets: rule.secrets(), guesses: rule.codes(), consistent: consistent,
                                score: |guess, secret| rule.score(guess, secret) });
            assert_eq(solve(table).total, solve(rule, #{ consistent: consistent }).total);
        } rule.codes().len()";
    assert_eq!(guesswork(&["-e", code], "").output(), "125\n");
}

#[test]
fn the_shipped_games_give_their_clues() {
    for (game, secret, guess, clue) in [
        ("black_pegs", "123", "132", "1"),
        ("primel", "10007", "70001", "YGGGY"),
        ("nerdle", "4*7=28", "8*4=32", "PGPG.P"),
    ] {
        let file = format!("{ROOT}/scripts/games/{game}.rhai");
        let review =
            guesswork(&["review", &file, "--secret", secret, guess, "--json"], "").output();
        assert_eq!(serde_json::from_str::<Value>(&review).unwrap()["moves"][0]["clue"], clue);
    }
}

#[test]
fn a_game_that_cannot_be_is_refused_with_the_cause() {
    check_errors(&[
        ("Game(#{ secrets: 0..20000, score: |a, b| { loop {} } })", "the limit is 100000000"),
        ("Game(#{ secrets: 0..2000, score: |a, b| b })", "the limit is 1000"),
        ("Game(#{ secrets: [], score: |a, b| 1 })", "needs a secret"),
        ("Game(#{ secrets: [1, 2], score: |a, b| \"win\" })", "only the secret itself wins"),
        ("Game(#{ secrets: [1, 2], score: |a, b| { let sum = a + b; } })", "gave nil for 1 and 1"),
        ("Game(#{ secrets: [\"a\\nb\"], score: |a, b| 1 })", "not one line"),
        ("Game(#{ secret: [1] })", "no option \"secret\""),
        (
            "solve(Game(#{ secrets: [1], guesses: [2], score: |a, b| 1 }), #{ consistent: true })",
            "must be made with",
        ),
    ]);
    let folder = folder().with("none.rhai", "1");
    for (line, status, complaint) in [
        ("bulls --hard", 2, "needs Wordle's tiles"),
        ("mastermind --repeats", 2, "an option of bulls"),
        ("mastermind --alphabet RGBR", 2, "it has R twice"),
        ("bulls --alphabet RGB", 2, "needs from 4"),
        ("wordle --alphabet abc", 2, "takes its letters from its words"),
        ("halves.rhai --length 3", 2, "has its own codes"),
        ("halves.rhai --out halves.rhai", 1, "is an input"),
        ("none.rhai", 1, "must end with a game"),
        ("wordel", 2, "wordle"),
    ] {
        folder.run(&words(&format!("solve {line}")), "").shows(status, complaint);
    }
}
