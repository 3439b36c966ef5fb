// Filter and guess: guess any number that is still possible, and drop those that the clue rules out.
fn start(game) {
    this.candidates = (10 ** (game.length - 1)..10 ** game.length).filter(|n| n.is_valid(game.length));
}

fn make_a_guess() {
    if this.candidates.is_empty() { throw "no number fits the clues"; }
    this.guess = this.candidates[rand(this.candidates.length)];
    this.guess
}

fn process(clue) {
    let guess = this.guess;
    this.candidates.retain(|n| guess.similarity_with(n) == clue);
}
