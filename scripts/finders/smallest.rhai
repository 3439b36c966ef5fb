// Always guesses the smallest number that is still possible.
fn start(game) {
    this.candidates = (10 ** (game.length - 1)..10 ** game.length).filter(|n| n.is_valid(game.length));
}

fn make_a_guess() {
    this.candidates.get(0) ?? "inconsistent"
}

fn process(clue) {
    let guess = this.candidates[0];
    this.candidates.retain(|n| guess.similarity_with(n) == clue);
}
