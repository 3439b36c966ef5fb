// Turns the protocol's text into script values and back. `this` is the game.

fn arena_game(name, length, symbols) {
    #{ name: name, length: length, symbols: symbols }
}

fn arena_clue(text) {
    switch this.name {
        "jotto" => text.to_i(),
        "wordle" => text,
        _ => { let counts = text.split(","); Similarity(counts[0].to_i(), counts[1].to_i()) }
    }
}

fn arena_clue_text(clue) {
    if type_of(clue) == "Similarity" { `${clue.plus},${clue.minus}` } else { `${clue}` }
}

fn arena_guess(text) {
    if this.name == "numbers" && this.symbols <= 10 { Number(text.to_i()) } else { text }
}

fn arena_guess_text(guess) {
    `${guess}`
}

// A sample of each type whose copies share nothing that can change.
[nil, true, 0, 0.0, 'a', "", 0..1, 0..=1, 2 ** 64, Number(1), Similarity(0, 0)]
