// Fixes no secret, as greedy.rhai does, but looks two guesses ahead: a smaller group of candidates may be harder to
// tell apart than the largest.
const DEPTH = 2;
const GUESSES_TRIED = 10;
const CLUES_TRIED = 3;

fn start(game) {
    this.candidates = game.candidates();
    this.win = game.win;
}

/// The clues that leave the most candidates, without the one that ends the game.
fn best_clues(groups, win) {
    groups.keys().filter(|clue| clue != win).sort_by(|clue| -groups[clue].length).take(CLUES_TRIED)
}

/// About how many guesses a finder still needs, if it guesses among these candidates at random.
fn guesses_left(candidates, win, depth) {
    let count = candidates.length;
    if count <= 2 { return count.to_float() }
    if depth == 0 { return 1.6 + 0.7 * count.to_float().ln() }
    let tried = min(count, GUESSES_TRIED);
    let lengths = (0..tried).map(|index| {
        let groups = candidates.partition(candidates[index * count / tried]);
        best_clues(groups, win).map(|clue| guesses_left(groups[clue], win, depth - 1)).max()
    });
    1 + lengths.mean()
}

fn respond(guess) {
    let [groups, win] = [this.candidates.partition(guess), this.win];
    let clue = best_clues(groups, win).max_by(|clue| guesses_left(groups[clue], win, DEPTH)) ?? win;
    this.candidates = groups[clue];
    clue
}
