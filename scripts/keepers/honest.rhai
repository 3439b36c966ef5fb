// Draws a secret, and tells the truth about it.
fn start(game) {
    this.secret = RandomSecretFinder(game.length).make_a_guess();
}

fn respond(guess) {
    guess.similarity_with(this.secret)
}
