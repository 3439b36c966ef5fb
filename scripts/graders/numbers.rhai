// Grades the Number Game, as scripts/numbergame.rhai plays it, or as the Java course's last Main does.
// Only the last check demands the exact wording.

const SET = submission.parameters(#{
    lengths: [4, 3, 6, 1, 7],
    ask_manual: "Will you set the secret number manually (y/n)? ",
    ask_length: "Enter the number of digits: ",
    ask_secret: "Enter the secret number: ",
    ask_player: "Will you enter guesses manually (y/n)? ",
    ask_guess: "?> ",
    bad_guess: "Bad input!",
    clue: "{n} + {n} -",
    won: "Dammit!",
    count: "Num guesses: {n}",
});
const GAMES = 9;
const GUESSES = 20;
const BAD_NUMBERS = ["7909", "1111", "0123", "123", "12345"];

submission.check("rejects bad input", |command| {
    let rule = "A number has 4 different digits and no leading zero";
    let game = start(command, "y", 4);
    let question = [game.talk.prompt ?? "", SET.ask_secret];
    for text in BAD_NUMBERS {
        game.talk.answer(text);
        if game.talk.asks(game.length_question) { game.talk.answer(4); }
        if !game.talk.asks(question) { game.talk.fail(`${rule}, so it must refuse the secret ${text}.`); }
    }
    game.talk.answer(4097);
    game.begin();
    for text in BAD_NUMBERS {
        if game.guess(text) || game.clue() != nil { game.talk.fail(`${rule}, so it must refuse the guess ${text}.`); }
    }
});

submission.check("gives true clues for a secret that is typed in", |command| {
    for round in 0..GAMES {
        let length = SET.lengths[round % SET.lengths.length];
        let secret = random_number(length);
        let game = with_secret(command, secret);
        for turn in 0..GUESSES {
            let tried = random_number(length);
            let truth = tried.similarity_with(secret);
            if tried != secret && (game.guess(tried) || game.clue() != `${truth.plus},${truth.minus}`) {
                game.talk.fail(`The clue counts the digits in place, then those out of place: for the secret ${secret}, ${tried} gets ${truth}.`);
            }
        }
        if !game.guess(secret) { game.talk.fail("A guess that is the secret wins."); }
    }
});

submission.check("gives true clues for a random secret", |command| {
    for round in 0..GAMES {
        let length = [4, 3, 2][round % 3];
        let game = start(command, "n", length);
        game.begin();
        game.find_secret(Game("numbers", length));
    }
});

submission.check("shows the handout's messages", |command| {
    let talk = talk(command);
    for step in [[SET.ask_manual, "y"], [SET.ask_length, 4], [SET.ask_secret, 4097]] {
        talk.shows([], step[0]);
        talk.answer(step[1]);
    }
    if talk.asks(SET.ask_player) {
        talk.shows([], SET.ask_player);
        talk.answer("y");
    }
    talk.shows([], SET.ask_guess);
    talk.answer(4207);
    talk.shows([SET.clue], SET.ask_guess);
    talk.answer(7909);
    if numbers_in(talk.text).length != 2 { talk.shows([SET.bad_guess], SET.ask_guess); }
    talk.answer(4097);
    talk.shows(if talk.lines.length > 1 { [SET.won, SET.count] } else { [SET.won] }, nil);
});

// A question is known by the handout's wording or by the program's own.
fn start(command, is_manual, length) {
    let talk = talk(command);
    talk.answer(is_manual);
    let game = #{ talk: talk, length_question: [talk.prompt ?? "", global::SET.ask_length] };
    talk.answer(length);
    game
}

fn begin() {
    if this.talk.asks(global::SET.ask_player) { this.talk.answer("y"); }
    this.guess_question = [this.talk.prompt ?? "", global::SET.ask_guess];
}

fn with_secret(command, secret) {
    let game = start(command, "y", `${secret}`.length);
    game.talk.answer(secret);
    game.begin();
    game
}

// Gives whether the guess has won.
fn guess(number) {
    this.talk.answer(number);
    !this.talk.asks(this.guess_question)
}

// The last clue as a Game spells it, or nil if none was shown.
fn clue() {
    let counts = numbers_in(this.talk.text);
    if counts.length == 2 { counts.join(",") }
}

fn random_number(length) {
    let first = rand(9) + 1;
    [first, (0..=9).filter(|digit| digit != first).sample(length - 1)].join().to_i()
}

fn find_secret(rules) {
    let candidates = rules.candidates();
    let moves = [];
    loop {
        let tried = candidates[rand(candidates.length)];
        if this.guess(tried) { return; }
        let clue = this.clue() ?? this.talk.fail("A wrong guess must get a clue of two numbers.");
        if clue == rules.win { this.talk.fail("A guess with each digit in its place wins."); }
        moves.push(#{ guess: tried, clue: clue, line: this.talk.text.lines()[0] });
        candidates = candidates.partition(tried)[clue];
        if candidates == nil {
            let few = rules.contradiction(moves).map(|told| `| ${told.guess} gets "${told.line}"`);
            throw ["All clues of a game are about one secret. No secret fits these:", few].join("\n");
        }
    }
}
