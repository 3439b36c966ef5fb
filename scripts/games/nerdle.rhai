// A small Nerdle: find a true equation of six characters, with one operation and no leading zero.
// Each character is G in its place, P (purple) if it is elsewhere, and otherwise a dot.
let equations = [];
for a in 0..100 {
    for b in 0..100 {
        equations.push(`${a}+${b}=${a + b}`);
        equations.push(`${a}*${b}=${a * b}`);
        if a >= b { equations.push(`${a}-${b}=${a - b}`) }
        if b > 0 && a % b == 0 { equations.push(`${a}/${b}=${a / b}`) }
    }
}
// An operation with 0 would be too easy to make up.
equations.retain(|text| text.len() == 6 && !text.starts_with("0") && !text.ends_with("=0"));

fn tiles(guess, secret) {
    let unmatched = (0..6).filter(|place| guess[place] != secret[place]).map(|place| secret[place]).to_array();
    let clue = "";
    for (character, place) in guess {
        if character == secret[place] {
            clue += "G";
        } else if character in unmatched {
            unmatched.remove(unmatched.index_of(character));
            clue += "P";
        } else {
            clue += ".";
        }
    }
    clue
}

Game(#{ secrets: equations, score: tiles })
