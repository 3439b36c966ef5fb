//! `solve` and `verify`, as a user runs them. The search itself is tested in `src/games/solver`.

use crate::common::{Folder, guesswork};
use serde_json::{Value, json};

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn figures(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&folder.run(&words(line), "").output()).unwrap()
}

#[test]
fn a_written_strategy_verifies_with_the_same_figures() {
    let folder = Folder::new().with("secrets", "cat cot cut tic tac act").with("more", "oak auk");
    for game in ["numbers --length 2", "bagels --symbols 4", "wordle", "jotto"] {
        let lists =
            if game.contains(' ') { "" } else { " --length 3 --words secrets --guesses more" };
        let solved = figures(&folder, &format!("solve {game}{lists} --json --out best.json"));
        assert_eq!((&solved["optimal"], &solved["lower_bound"]), (&json!(true), &solved["total"]));
        let verified = figures(&folder, "verify best.json --json");
        for field in ["secrets", "total", "worst", "histogram"] {
            assert!(
                verified[field] == solved[field] && !solved[field].is_null(),
                "{game}: {field}"
            );
        }
    }
    folder.run(&words("verify best.json --words secrets"), "").shows(0, "finds every secret");
    folder.run(&words("verify best.json --words more"), "").shows(1, "not the words of --words");
}

#[test]
fn the_file_has_the_documented_form() {
    let folder = Folder::new();
    folder.run(&words("solve mastermind --length 1 --symbols 2 --out s.json"), "").output();
    let expected = json!({
        "format": 2,
        "game": {"kind": "mastermind", "length": 1, "symbols": 2},
        "tree": {"guess": "1", "clues": {"0,0": {"guess": "2", "clues": {}}}},
    });
    assert_eq!(serde_json::from_str::<Value>(&folder.read("s.json")).unwrap(), expected);
}

#[test]
fn verify_names_what_is_wrong_with_a_file() {
    let with_tree = |tree: &str| {
        format!(r#"{{"format":1,"game":{{"kind":"bulls","length":1,"symbols":3}},"tree":{tree}}}"#)
    };
    let with_game = |game: &str| format!(r#"{{"format":1,"game":{game},"tree":{{"guess":"1"}}}}"#);
    let after =
        |key: &str| with_tree(&format!(r#"{{"guess":"0","clues":{{"{key}":{{"guess":"1"}}}}}}"#));
    let endless = r#"{"guess":"0","clues":{"0,0":"#.repeat(100_000);
    for (text, message) in [
        (after("0,0"), "fails on the secret 2: it has no guess after 0=0,0 1=0,0"),
        (after("1,0"), "a win needs no entry"),
        (after("0 0"), "must be written 0,0"),
        (after("soon"), "cannot read the clue"),
        (with_tree(r#"{"guess":"7"}"#), "\"7\" is not a legal guess"),
        (with_tree("[]"), "not a strategy"),
        (with_tree(&endless), "strategy"),
        (with_game(r#"{"kind":"chess","length":1}"#), "unknown variant `chess`"),
        (with_game(r#"{"kind":"bulls","length":99,"symbols":3}"#), "from 1 to 12"),
        (with_game(r#"{"kind":"bulls","length":1}"#), "needs the field \"symbols\""),
        (with_game(r#"{"kind":"jotto","length":2,"words":["ab","c"]}"#), "does not have 2 letters"),
        (r#"{"format":3}"#.to_owned(), "it has format 3"),
        (String::new(), "not a strategy"),
    ] {
        Folder::new().with("s.json", text).run(&["verify", "s.json"], "").shows(1, message);
    }
}

#[test]
fn what_cannot_be_done_is_refused_and_leaves_the_file_alone() {
    let before = include_str!("../../released/0ed3c70/strategy.json");
    let folder = Folder::new().with("s.json", before);
    for (arguments, status, message) in [
        ("mastermind --max-guesses 4", 1, "no strategy finds every secret within 4 guesses"),
        ("mastermind --max-guesses 5 --first 1111", 1, "no strategy that opens with 1111"),
        ("mastermind --max-guesses 5 --method parts", 1, "this rule needs 6 guesses"),
        ("mastermind --length 12 --symbols 35", 1, "the limit is 1048576"),
        ("numbers --first 0123", 2, "it starts with 0"),
        ("numbers --max-guesses 0", 2, "at least 1"),
        ("numbers --threads 100000", 2, "the limit is 256 threads"),
    ] {
        folder.run(&words(&format!("solve {arguments} --out s.json")), "").shows(status, message);
        assert_eq!(folder.read("s.json"), before);
    }
    folder.run(&words("solve bulls --length 6 --out no/such.json"), "").shows(1, "cannot write");
}

#[test]
fn a_time_limit_leaves_a_whole_strategy_that_is_not_called_optimal() {
    let folder = Folder::new();
    let solved = figures(&folder, "solve bulls --length 5 --time-limit 0.2 --json --out s.json");
    assert_eq!((&solved["optimal"], &solved["stopped"]), (&json!(false), &json!(true)));
    assert!(solved["lower_bound"].as_u64() < solved["total"].as_u64());
    assert_eq!(figures(&folder, "verify s.json --json")["total"], solved["total"]);
}

#[test]
fn the_commands_in_the_manual_rewrite_the_smaller_stored_strategies() {
    let folder = Folder::new();
    for (digits, cap) in [(1, 9), (2, 6), (3, 6)] {
        let line =
            format!("solve numbers --length {digits} --max-guesses {cap} --threads 1 --out s.json");
        folder.run(&words(&line), "").output();
        let stored = format!("{}/data/number-game/finder-{digits}.json", crate::common::ROOT);
        assert_eq!(folder.read("s.json"), std::fs::read_to_string(stored).unwrap());
    }
}

#[test]
fn scripts_are_told_what_is_wrong() {
    for (code, message) in [
        (r#"Game("chess")"#, "must be one of numbers, bulls"),
        (r#"Game("bulls", -1)"#, "the length cannot be -1"),
        (r#"Game("wordle", ["ab", "abc"])"#, "differ in length"),
        (r#"Game("wordle", [])"#, "needs a secret"),
        (r#"Game("mastermind", 12, 30).candidates()"#, "the limit is 10000000"),
        (r#"Game("mastermind", 12, 30).secrets()"#, "limit"),
        (r#"Game("bulls").candidates().filter(1234, "3,1")"#, "cannot exist"),
        (r#"Game("bulls").candidates()[5040]"#, "5040"),
        (r#"solve(Game("bulls"), #{ depth: 3 })"#, "no option \"depth\""),
        (r#"solve(Game("bagels"), #{ max_guesses: 3 })"#, "within 3 guesses"),
    ] {
        guesswork(&["-e", code], "").shows(1, message);
    }
}
