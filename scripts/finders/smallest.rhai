// Always guesses the smallest candidate.
fn start(game) {
    this.candidates = game.candidates();
}

fn make_a_guess() {
    if this.candidates.is_empty() { "inconsistent" } else { this.candidates[0] }
}

fn process(clue) {
    this.candidates = this.candidates.filter(this.candidates[0], clue);
}
