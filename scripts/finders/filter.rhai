// Filter and guess: guess any candidate, and keep those that would have given the same clue.
fn start(game) {
    this.candidates = game.candidates();
}

fn make_a_guess() {
    if this.candidates.is_empty() { throw "no secret fits the clues"; }
    this.guess = this.candidates[rand(this.candidates.length)];
    this.guess
}

fn process(clue) {
    this.candidates = this.candidates.filter(this.guess, clue);
}
