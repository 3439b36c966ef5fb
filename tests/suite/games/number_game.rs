//! The Number Game's classes, as scripts use them.

use crate::common::guesswork;

fn value(code: &str) -> String {
    guesswork(&["--seed", "1", "-e", code], "").output().trim_end().to_owned()
}

#[test]
fn the_fabulous_finder_reaches_the_least_total() {
    let totals = r#"(1..=4).map(|digits| Game("numbers", digits).secrets().map(|secret| {
        let keeper = NaiveSecretKeeper(digits, secret.to_i());
        if FabulousSecretFinder(digits).find(keeper) != secret.to_i() { throw secret }
        keeper.guesses
    }).sum())"#;
    assert_eq!(value(totals), "[45, 391, 3151, 23283]");
}

#[test]
fn the_fabulous_keeper_holds_the_best_finder_to_the_least_worst_case() {
    let guesses = "(1..=4).map(|digits| {
        let keeper = FabulousSecretKeeper(digits);
        FabulousSecretFinder(digits).find(keeper);
        keeper.guesses
    })";
    assert_eq!(value(guesses), "[9, 6, 6, 7]");
}

#[test]
fn no_random_finder_beats_the_fabulous_keeper() {
    let fewest = "[[2, 200], [3, 60], [4, 4]].map(|trial| (0..trial[1]).map(|game| {
        let keeper = FabulousSecretKeeper(trial[0]);
        RandomSecretFinder(trial[0]).find(keeper);
        keeper.guesses
    }).min())";
    let fewest: Vec<u32> = serde_json::from_str(&value(fewest)).unwrap();
    assert!(matches!(fewest[..], [(6..), (6..), (7..)]), "{fewest:?}");
}

#[test]
fn the_fabulous_pair_play_long_numbers_to_an_honest_end() {
    for digits in [5, 10] {
        let code = format!(
            "let keeper = FabulousSecretKeeper({digits}); let told = [];
            let noting = #{{ respond: |guess| {{ told.push([guess, keeper.respond(guess)]); told[-1][1] }} }};
            let number = FabulousSecretFinder({digits}).find(noting);
            [number.is_valid({digits}), told.all(|it| number.similarity_with(it[0]) == it[1]), told.len() in 6..16]"
        );
        assert_eq!(value(&code), "[true, true, true]");
    }
}

#[test]
fn a_keeper_that_always_says_three_out_of_place_is_caught() {
    for class in ["Naive", "Random", "Fabulous"] {
        let code = format!(
            "let said = nil;
            try {{ {class}SecretFinder(4).find(#{{ respond: |guess| Similarity(0, 3) }}) }} catch (error) {{ said = error }}
            said"
        );
        assert!(value(&code).starts_with("no number fits the answers"), "{class}");
    }
}

#[test]
fn a_script_s_keeper_may_keep_state_in_this() {
    let method = "{ this.asked += 1; Similarity(if this.asked == 3 { 2 } else { 0 }, 0) }";
    let in_the_map =
        format!("NaiveSecretFinder(2).find(#{{ asked: 0, respond: |guess| {method} }})");
    let in_the_script =
        format!("fn respond(guess) {method} NaiveSecretFinder(2).find(#{{ asked: 0 }})");
    assert_eq!([value(&in_the_map), value(&in_the_script)], ["13", "13"]);
}

#[test]
fn a_copy_is_the_same_keeper_and_shows_no_secret() {
    let code = "let a = NaiveSecretKeeper(4, 4097); let b = a; b.respond(1234); a";
    assert_eq!(value(code), "#<NaiveSecretKeeper digits: 4, guesses: 1>");
}

#[test]
fn a_pick_that_the_clues_rule_out_says_why() {
    let code = "RandomSecretFinder(4).find(NaiveSecretKeeper(4, 4097))";
    guesswork(&["--picks", "1234,1235", "-e", code], "")
        .shows(1, "cannot pick \"1235\": it would have given 1234 the clue 3,0, not 0,1");
}

#[test]
fn misuse_is_an_error_that_names_the_cause() {
    for (code, message) in [
        ("FabulousSecretKeeper(11)", "must be from 1 to 10"),
        ("NaiveSecretFinder(10 ** 30)", "must be from 1 to 10"),
        ("NaiveSecretKeeper(4, 7909)", "it has 9 twice"),
        ("RandomSecretKeeper(4).respond(123)", "its length is 3, not 4"),
        ("Number(12).similarity_with(123)", "differ in length"),
        ("Similarity(-1, 0)", "counts from 0 to 10"),
        ("RandomSecretFinder(4).process(Similarity(0, 0))", "call make_a_guess"),
        ("RandomSecretFinder(4).find(RandomSecretKeeper(3))", "has 4 digits, the keeper 3"),
        ("RandomSecretFinder(4).find(7)", "an object with respond"),
        ("RandomSecretFinder(4).find(#{ respond: |guess| 7 })", "a Similarity from respond"),
    ] {
        guesswork(&["-e", code], "").shows(1, message);
    }
}
