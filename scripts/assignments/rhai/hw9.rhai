// The file that a student starts from: the names that the checks and the drivers beside it call.
// Write the three functions, and one of the two games.
fn fib(n) { throw "fib is not written yet" }

fn prompt(message, error, accept) { throw "prompt is not written yet" }

class Integer {
    fn factors(action) { throw "factors is not written yet" }
}

class Bagels {
    fn play() { throw "play is not written yet" }
    fn stats() { throw "stats is not written yet" }
    fn clue_for(guess, answer) { throw "clue_for is not written yet" }
}

class Jotto {
    fn play1() { throw "play1 is not written yet" }
    fn play2() { throw "play2 is not written yet" }
    fn jots_for(word1, word2) { throw "jots_for is not written yet" }
}
