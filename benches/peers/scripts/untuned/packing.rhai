// Packs a text by the method of Lempel, Ziv and Welch, with a map for each side's state, and unpacks it.

const LETTERS = "abcdefgh ";

fn add_entry(text) {
    if this.size < 4096 { this.codes[text] = this.size; this.size += 1 }
}

fn packed(text) {
    let packer = #{ codes: Hash(), size: 0, output: [] };
    for letter in LETTERS { packer.add_entry(`${letter}`) }
    let run = "";
    for letter in text {
        let longer = run + letter;
        if longer in packer.codes {
            run = longer;
        } else {
            packer.output.push(packer.codes[run]);
            packer.add_entry(longer);
            run = `${letter}`;
        }
    }
    packer.output.push(packer.codes[run]);
    packer.output
}

fn unpacked(codes) {
    let state = #{ entries: LETTERS.chars().map(|letter| `${letter}`), text: "", last: nil };
    for code in codes {
        let entry = if code < state.entries.len() { state.entries[code] } else { state.last + state.last[0] };
        if state.last != nil && state.entries.len() < 4096 { state.entries.push(state.last + entry[0]) }
        state.text += entry;
        state.last = entry;
    }
    state.text
}

fn sample(seed, length) {
    let text = "";
    let state = seed;
    for place in 0..length {
        state = state * 48271 % 2147483647;
        text += LETTERS[state % 9 * (state % 5) / 4];
    }
    text
}

let size = 0;
for seed in 1..=30 {
    let text = sample(seed, 30000);
    let codes = packed(text);
    if unpacked(codes) != text { throw `text ${seed} has changed` }
    size += codes.len();
}
puts size;
