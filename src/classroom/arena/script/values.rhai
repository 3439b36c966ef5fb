// Turns the protocol's text into script values and back.

fn arena_number() {
    Number(parse_int(this))
}

fn arena_similarity() {
    let counts = this.split(",");
    Similarity(parse_int(counts[0]), parse_int(counts[1]))
}

fn arena_text() {
    if this == nil { "nil" } else { `${this}` }
}

// A sample of each type whose copies share nothing that can change.
[nil, true, 0, 0.0, 'a', "", 0..1, 0..=1, 2 ** 64, Rational(1, 2), Number(1), Similarity(0, 0)]
