// Draws a secret, and tells the truth about it.
fn start(game) {
    let secrets = game.candidates();
    this.game = game;
    this.secret = secrets[rand(secrets.length)];
}

fn respond(guess) {
    this.game.score(guess, this.secret)
}
