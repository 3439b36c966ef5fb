// Grades the Jotto in which the program keeps the word, as scripts/jotto1.rhai plays it.
// Change a copy, and run that: guesswork grade COPY.rhai --program COMMAND --words FILE

const GAMES = 16;
// So many guesses of each game repeat a letter, and share many with a candidate.
const PROBES = 16;
const WIN = "You got it right in ";
const WORDS = Game("jotto").codes();
// A student may take any word of the dictionary as the secret.
const RULES = Game("jotto", WORDS);
const REPEATERS = WORDS.filter(has_a_repeat);

submission.check("rejects bad input", |command| {
    let game = begin(command);
    reject_some(game);
    game.expect_next("Your guess? ");
});

submission.check("gives true clues", |command| {
    for round in 0..global::GAMES { find_secret(begin(command), global::PROBES); }
});

submission.check("counts guesses", |command| {
    let game = begin(command);
    reject_some(game);
    find_secret(game, 0);
});

fn begin(command) {
    let game = spawn(command);
    game.expect_line("Welcome to Jotto. I'll let you try to guess my 5-letter word.");
    game
}

fn guess(game, word) {
    game.expect_next("Your guess? ");
    game.send(word);
}

fn reject_some(game) {
    for text in ["abc", "abcdefg", ""] {
        guess(game, text);
        game.expect_line("Enter a 5-letter word");
    }
    guess(game, "zqxjq");
    game.expect_line("Not in the dictionary...try again");
}

fn has_a_repeat(word) {
    for letter in word.chars() { if word.split(letter).length > 2 { return true; } }
    false
}

fn any_of(words) {
    words[rand(words.length)]
}

fn probe_for(candidate) {
    let rules = Jotto();
    let words = global::REPEATERS;
    if words.is_empty() { words = global::WORDS; }
    let best = any_of(words);
    for trial in 0..40 {
        let word = words[rand(words.length)];
        if word != candidate && rules.jots_for(word, candidate) > rules.jots_for(best, candidate) { best = word; }
    }
    best
}

fn find_secret(game, probes) {
    let rules = global::RULES;
    let candidates = rules.candidates();
    let moves = [];
    loop {
        let tried = any_of(candidates);
        if moves.length < probes { tried = probe_for(tried); }
        guess(game, tried);
        let line = (game.read_line() ?? "").strip();
        let is_won = line.starts_with(global::WIN);
        let jots = line.to_i();
        if !is_won && line != `${jots} jot(s)` {
            throw `${tried} gets "${line}", not a clue such as "2 jot(s)"; is --words the program's dictionary?`;
        }
        moves.push(#{ guess: tried, clue: if is_won { "win" } else { jots }, line: line });
        let few = rules.contradiction(moves).map(|told| `${told.guess} gets "${told.line}"`);
        if !few.is_empty() { throw few.reduce(|text, line| text + "\n" + line, "no word fits:"); }
        candidates = candidates.filter(tried, moves[-1].clue);
        if is_won {
            if line != `${global::WIN}${moves.length} guess(es)` {
                throw `after ${moves.length} guesses, not counting rejected ones, it says "${line}"`;
            }
            return game.expect_end();
        }
    }
}
