// Grades the Number Game, as scripts/numbergame.rhai plays it.
// Change a copy, and run that: guesswork grade COPY.rhai --program COMMAND

const GAMES = 9;
const GUESSES = 20;
const BAD_NUMBERS = ["7909", "1111", "0123", "123", "12345", "abcd", "-123", ""];

submission.check("rejects bad input", |command| {
    let game = begin(command, "y", 4);
    reject(game, "Enter the secret number: ");
    answer(game, "Enter the secret number: ", 4097);
    reject(game, "?> ");
    win(game, 4097);
});

submission.check("gives true clues for a secret that is typed in", |command| {
    for round in 0..global::GAMES {
        let digits = [4, 3, 6, 1, 10][round % 5];
        let secret = random_number(digits);
        let game = begin(command, "y", digits);
        answer(game, "Enter the secret number: ", secret);
        for turn in 0..global::GUESSES {
            let tried = random_number(digits);
            if tried == secret { continue; }
            answer(game, "?> ", tried);
            try {
                game.expect_line(`${tried.similarity_with(secret)}`);
            } catch (evidence) {
                throw `secret:   ${secret}${"\n"}${evidence}`;
            }
        }
        win(game, secret);
    }
});

submission.check("gives true clues for a random secret", |command| {
    for round in 0..global::GAMES {
        let digits = [4, 3, 2][round % 3];
        find_secret(begin(command, "n", digits), digits);
    }
});

fn answer(game, question, text) {
    game.expect_next(question);
    game.send(text);
}

fn reject(game, question) {
    for text in global::BAD_NUMBERS {
        answer(game, question, text);
        game.expect_line("Bad input!");
    }
}

fn begin(command, is_manual, digits) {
    let game = spawn(command);
    answer(game, "Will you set the secret number manually (y/n)? ", is_manual);
    answer(game, "Enter the number of digits: ", digits);
    game
}

fn win(game, secret) {
    answer(game, "?> ", secret);
    game.expect_line("Dammit!");
    game.expect_end();
}

fn random_number(digits) {
    let unused = (1..=9).to_array();
    let number = unused.remove(rand(9));
    unused.push(0);
    for place in 1..digits { number = number * 10 + unused.remove(rand(unused.length)); }
    number
}

fn find_secret(game, digits) {
    let rules = Game("numbers", digits);
    let candidates = rules.candidates();
    let moves = [];
    loop {
        let tried = candidates[rand(candidates.length)];
        answer(game, "?> ", tried);
        let line = (game.read_line() ?? "").strip();
        if line == "Dammit!" { return game.expect_end(); }

        let plus = line.to_i();
        let minus = (line.split("+").get(1) ?? "").to_i();
        if line != `${plus} + ${minus} -` { throw `${tried} gets "${line}", not a clue such as "1 + 2 -"`; }
        if plus == digits { throw `${tried} gets "${line}" instead of "Dammit!"`; }
        moves.push(#{ guess: tried, clue: line });
        let few = rules.contradiction(moves).map(|told| `${told.guess} gets "${told.clue}"`);
        if !few.is_empty() { throw few.reduce(|text, line| text + "\n" + line, "no secret fits:"); }
        candidates = candidates.filter(tried, line);
    }
}
