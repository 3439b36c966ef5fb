// Of up to 200 candidates, guesses the one that splits all of them into the most parts.
fn start(game) {
    this.candidates = game.candidates();
}

fn make_a_guess() {
    let count = this.candidates.length;
    if count == 0 { throw "no secret fits the clues"; }
    let most = 0;
    for index in range(0, count, count / 200 + 1) {
        let guess = this.candidates[index];
        let parts = this.candidates.partition(guess).len();
        if parts > most { most = parts; this.guess = guess; }
    }
    this.guess
}

fn process(clue) {
    this.candidates = this.candidates.filter(this.guess, clue);
}
