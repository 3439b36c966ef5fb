// Of a few random candidates, guesses the one that splits the others into the most parts.
fn start(game) {
    this.candidates = (10 ** (game.length - 1)..10 ** game.length).filter(|n| n.is_valid(game.length));
}

fn make_a_guess() {
    if this.candidates.is_empty() { throw "no number fits the clues"; }
    let most = 0;
    for trial in 0..min(20, this.candidates.length) {
        let guess = this.candidates[rand(this.candidates.length)];
        let parts = #{};
        for n in this.candidates { parts[`${guess.similarity_with(n)}`] = true; }
        if parts.len() > most { most = parts.len(); this.guess = guess; }
    }
    this.guess
}

fn process(clue) {
    let guess = this.guess;
    this.candidates.retain(|n| guess.similarity_with(n) == clue);
}
