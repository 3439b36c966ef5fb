fn clue(guess, secret) {
    let bulls = 0;
    let cows = 0;
    for place in 0..4 {
        if guess[place] == secret[place] {
            bulls += 1;
        } else if secret.contains(guess[place]) {
            cows += 1;
        }
    }
    bulls * 10 + cows
}
fn guesses_for(secret, candidates) {
    let count = 1;
    while candidates[0] != secret {
        let guess = candidates[0];
        let given = clue(guess, secret);
        candidates = candidates.filter(|candidate| clue(guess, candidate) == given);
        count += 1;
    }
    count
}
let codes = (0..10).to_array().permutations(4).to_array();
let total = 0;
for n in 0..200 {
    total += guesses_for(codes[n * 25], codes);
}
puts total;
