// Three ways to choose the next guess among the candidates, and how each does on every secret of a game.

/// Guesses the first candidate.
fn first_candidate(candidates) {
    candidates[0]
}

/// Guesses the candidate whose largest group of secrets with one clue is smallest.
fn smallest_worst_case(candidates) {
    candidates.min_by(|guess| candidates.partition(guess).values().map(|group| group.len()).max())
}

/// Guesses the candidate that can get the most different clues.
fn most_clues(candidates) {
    candidates.max_by(|guess| candidates.partition(guess).len())
}

/// The number of guesses that `choose` needs for each of the candidates, in no special order.
fn game_lengths(game, candidates, choose) {
    let groups = candidates.partition(choose(candidates));
    groups.keys().flat_map(|clue| {
        if clue == game.win { [1] } else { game_lengths(game, groups[clue], choose).map(|length| length + 1) }
    })
}

/// The lengths of all games under each strategy, by the strategy's name.
fn compare(game) {
    let strategies = #{ "first candidate": first_candidate, "worst case": smallest_worst_case, "most clues": most_clues };
    strategies.keys().map(|name| [name, game_lengths(game, game.candidates(), strategies[name])]).to_hash()
}

/// A row of figures for a table.
fn summary(name, lengths) {
    #{ strategy: name, mean: lengths.mean(), median: lengths.median(), worst: lengths.max() }
}
