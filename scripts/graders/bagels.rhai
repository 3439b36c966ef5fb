// Grades Bagels, as scripts/bagels.rhai plays it.
// Change a copy, and run that: guesswork grade COPY.rhai --program COMMAND

const GAMES = 24;
// So many guesses of each game repeat and shuffle the digits of a candidate.
const PROBES = 12;
const WIN = "You got it right in ";

submission.check("rejects bad input", |command| {
    let game = spawn(command);
    game.expect_line("Welcome to the game of Bagels");
    reject(game, "How many digits? ", ["-8", "foo", "0", ""], "Enter a positive integer");
    answer(game, "How many digits? ", 1);
    reject(game, "Your guess? ", ["12", ""], "Please enter a 1-digit number");
    try_each_digit(game);
    reject(game, "Play again? ", ["maybe", "nope", ""], "Enter y or n");
    answer(game, "Play again? ", "y");
    begin(game, 3);
    reject(game, "Your guess? ", ["1234", "12"], "Please enter a 3-digit number");
});

submission.check("gives true clues", |command| {
    let game = spawn(command);
    for round in 0..global::GAMES {
        let digits = [3, 4, 3, 2][round % 4];
        begin(game, digits);
        find_secret(game, digits);
        answer(game, "Play again? ", "y");
    }
});

submission.check("counts guesses", |command| {
    let game = spawn(command);
    for rejected in [[], ["12"], ["12", "123"]] {
        begin(game, 1);
        reject(game, "Your guess? ", rejected, "Please enter a 1-digit number");
        let won = try_each_digit(game);
        if won.line != `${global::WIN}${won.guesses} guesses` {
            throw `after ${won.guesses} guesses, and ${rejected.length} rejected ones, it says "${won.line}"`;
        }
        answer(game, "Play again? ", "y");
    }
});

submission.check("prints statistics", |command| {
    // The mean of one game is a whole number. The longer session goes on until its mean is not.
    for wants_fraction in [false, true] {
        let game = spawn(command);
        let games = 0;
        let total = 0;
        loop {
            begin(game, 1);
            total += try_each_digit(game).guesses;
            games += 1;
            let is_done = !wants_fraction || total % games != 0 || games == global::GAMES;
            answer(game, "Play again? ", if is_done { "n" } else { "y" });
            if is_done { break; }
        }
        game.expect_line(`Total games = ${games}`);
        game.expect_line(`Total guesses = ${total}`);
        game.expect_line(`Guesses/game = ${total.to_float() / games}`);
        game.expect_end();
    }
});

fn answer(game, question, text) {
    game.expect_next(question);
    game.send(text);
}

fn reject(game, question, texts, complaint) {
    for text in texts {
        answer(game, question, text);
        game.expect_line(complaint);
    }
}

fn begin(game, digits) {
    game.expect_line("Welcome to the game of Bagels");
    answer(game, "How many digits? ", digits);
}

// The line that answers a guess.
fn guess(game, digits) {
    answer(game, "Your guess? ", digits);
    `${game.expect_next(["clue:", global::WIN])}${game.read_line()}`.strip()
}

// Wins a game of one digit without relying on its clues.
fn try_each_digit(game) {
    for digit in 1..=9 {
        let line = guess(game, digit);
        if line.starts_with(global::WIN) { return #{ guesses: digit, line: line }; }
    }
    throw "none of the digits 1 to 9 wins a game of one digit";
}

fn find_secret(game, digits) {
    let rules = Game("bagels", digits);
    let candidates = rules.candidates();
    let moves = [];
    loop {
        let tried = candidates[rand(candidates.length)];
        if moves.length < global::PROBES {
            tried = (0..digits).map(|place| tried[rand(digits)]).reduce(|text, digit| text + digit, "");
        }
        let line = guess(game, tried);
        let is_won = line.starts_with(global::WIN);
        if !is_won { check_wording(tried, line); }
        moves.push(#{ guess: tried, clue: if is_won { rules.win } else { line }, line: line });
        let few = rules.contradiction(moves).map(|told| `${told.guess} gets "${told.line}"`);
        if !few.is_empty() { throw few.reduce(|text, line| text + "\n" + line, "no secret fits:"); }
        candidates = candidates.filter(tried, moves[-1].clue);
        if is_won {
            if line != `${global::WIN}${moves.length} guesses` { throw `after ${moves.length} guesses it says "${line}"`; }
            return;
        }
    }
}

fn check_wording(tried, line) {
    let words = line.split(" ");
    let fermis = words.filter(|word| word == "fermi");
    let picas = words.filter(|word| word == "pica");
    let proper = if fermis + picas == [] { ["bagels"] } else { fermis + picas };
    proper = proper.reduce(|text, word| `${text} ${word}`, "clue:");
    if line != proper { throw `${tried} gets "${line}", which should read "${proper}"`; }
    if fermis.length == tried.length { throw `${tried} gets "${line}" but does not win`; }
}
