import "strategies" as strategies;

fn test_with_one_digit_every_guess_rules_out_one_secret() {
    for (name, lengths) in strategies::compare(Game("bulls", 1)) {
        assert_eq(lengths.sorted(), (1..=10).to_a(), name);
    }
}

fn test_no_strategy_beats_the_solver() {
    let game = Game("bulls", 2);
    for lengths in strategies::compare(game).values() {
        assert_eq(lengths.len(), game.candidates().len());
        assert(lengths.sum() >= solve(game).total);
    }
}

fn test_a_summary_prints_as_a_row() {
    let row = strategies::summary("simple", [1, 2, 2, 6]);
    assert_eq(output_of(|| table([row], ["strategy", "mean", "worst"])), "strategy  mean  worst\nsimple    2.75      6\n");
}

fn test_no_games_have_no_summary() {
    assert_throws(|| strategies::summary("idle", []), "no items");
}
