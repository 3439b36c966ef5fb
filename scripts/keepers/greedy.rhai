// Fixes no secret: it gives the clue that leaves the most candidates, and loses only when it must.
fn start(game) {
    this.candidates = game.candidates();
    this.win = game.win;
}

fn respond(guess) {
    let parts = this.candidates.partition(guess);
    let best = this.win;
    for clue in parts.keys() {
        if clue != this.win && (best == this.win || parts[clue].length > parts[best].length) { best = clue; }
    }
    this.candidates = parts[best];
    best
}
