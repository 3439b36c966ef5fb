// Fixes no secret: it gives whichever clue leaves the most candidates.
fn start(game) {
    this.candidates = (10 ** (game.length - 1)..10 ** game.length).filter(|n| n.is_valid(game.length));
}

fn respond(guess) {
    let parts = #{};
    for n in this.candidates {
        if n == guess { continue; }
        let clue = `${guess.similarity_with(n)}`;
        if clue in parts { parts[clue].push(n); } else { parts[clue] = [n]; }
    }
    this.candidates = parts.values().reduce(|most, part| if part.length > most.length { part } else { most }, []);
    if this.candidates.is_empty() { "win" } else { guess.similarity_with(this.candidates[0]) }
}
