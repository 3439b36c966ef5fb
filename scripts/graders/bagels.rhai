// Grades Bagels, as scripts/bagels.rhai plays it. Only the last check demands the exact wording.

const SET = submission.parameters(#{
    digits: "123456789",
    lengths: [3, 4, 3, 2],
    in_place: "fermi",
    out_of_place: "pica",
    no_match: "bagels",
    welcome: "Welcome to the game of Bagels",
    ask_length: "How many digits? ",
    bad_length: "Enter a positive integer",
    ask_guess: "Your guess? ",
    bad_guess: "Please enter a {length}-digit number",
    clue: "clue: {words}",
    won: ["You got it right in {n} guesses", "You got it right in 1 guess"],
    ask_again: "Play again? ",
    bad_again: "Enter y or n",
    total_games: "Total games = {n}",
    total_guesses: "Total guesses = {n}",
    mean: "Guesses/game = {n}",
});
const GAMES = 24;
// So many guesses of each game repeat and shuffle the digits of a candidate.
const PROBES = 12;
// A secret with a digit that it should not have is the fault of one check, and the others allow for it.
const ANY_DIGIT = (SET.digits + "0123456789").uniq().join();
const CANDIDATES = ([1, 2] + SET.lengths).uniq().map(|length| [length, #{
    proper: Game("bagels", #{ length: length, alphabet: SET.digits }).candidates(),
    rules: Game("bagels", #{ length: length, alphabet: ANY_DIGIT }),
}]).to_hash();

submission.check("rejects bad input", |command| {
    let game = start(command);
    game.refuses(["-8", "foo", "0", ""], game.length_question, "The number of digits must be a positive integer");
    game.begin(1);
    game.refuses(["12", ""], game.guess_question, "A guess must be as long as the secret");
    game.try_each_digit();
    game.refuses(["maybe", "nope", ""], [game.talk.prompt ?? "", SET.ask_again], "Only y and n are answers");
    game.talk.answer("y");
    game.begin(3);
    game.refuses(["1234", "12"], game.guess_question, "A guess must be as long as the secret");
});

submission.check("gives true clues", |command| {
    let game = start(command);
    for round in 0..GAMES {
        game.begin(SET.lengths[round % SET.lengths.length]);
        game.follow_clues();
        game.talk.answer("y");
    }
});

submission.check("picks random secrets", |command| {
    // Right work shows no repeat in so many games less than once in four million runs.
    let count = SET.digits.length.to_float();
    let secrets = secrets_of(command, (-15.3 / ln(1.0 - 1.0 / count)).ceiling().to_int());
    let sample = `Its ${secrets.length} secrets of two digits began: ${secrets.first(8).join(", ")}.`;
    let stranger = secrets.find(|secret| secret.any(|digit| digit !in SET.digits));
    if stranger != nil { throw `A secret has only the digits ${SET.digits}, but one was ${stranger}.`; }
    let unused = SET.digits.reject(|digit| secrets.any(|secret| digit in secret));
    if !unused.is_empty() { throw `Each digit must come up in secrets, but ${unused.join(", ")} never did. ${sample}`; }
    if secrets.all(|secret| secret[0] != secret[1]) { throw `A secret may repeat a digit, but none did. ${sample}`; }
    let first = secrets.first((8.1 / ln(count)).ceiling().to_int());
    if !command.is_seeded && secrets_of(command, first.length) == first {
        throw `The secrets must be random, but each run has the same. ${sample}`;
    }
});

submission.check("counts guesses", |command| {
    let game = start(command);
    for mistyped in [[], ["12"], ["12", "123"], []] {
        game.begin(1);
        for text in mistyped {
            if !game.guess(text) && game.clue() == nil { game.guesses -= 1; }
        }
        game.try_each_digit();
        if game.count_shown() != game.guesses {
            game.talk.fail(`The winning guess counts, and a rejected one does not: this game took ${game.guesses}.`);
        }
        game.talk.answer("y");
    }
});

submission.check("prints statistics", |command| {
    // The mean of one game is a whole number. The longer session goes on until its mean is far from one.
    for most_games in [1, 40] {
        let game = start(command);
        let counts = [];
        loop {
            game.begin(1);
            game.try_each_digit();
            counts.push(game.count_shown() ?? game.guesses);
            let fraction = (counts.sum().to_float() / counts.length).fraction();
            if counts.length == most_games || fraction > 0.15 && fraction < 0.85 { break; }
            game.talk.answer("y");
        }
        game.talk.answer("n");
        let games = counts.length;
        let mean = counts.sum().to_float() / games;
        let shown = numbers_in(game.talk.text);
        if shown.length != 3 || shown[0] != `${games}` || shown[1] != `${counts.sum()}` || !is_rounded(shown[2], mean) {
            game.talk.fail(`The statistics are the games (${games}), the guesses (${counts.sum()}) and their mean, a real number (${round(mean, 3)}).`);
        }
    }
});

submission.check("shows the handout's messages", |command| {
    let game = start(command);
    for round in 0..3 {
        game.talk.shows([SET.welcome], SET.ask_length);
        if round == 0 {
            // A program that takes a bad answer cannot be followed, so that is tried in another run.
            let other = start(command);
            if other.asks_again("-8", other.length_question) { other.talk.shows([SET.bad_length], SET.ask_length); }
        }
        game.begin(if round == 2 { 2 } else { 1 });
        game.talk.shows([], SET.ask_guess);
        if !game.guess("1234") && game.clue() == nil {
            game.talk.shows([SET.bad_guess.gsub("{length}", `${game.length}`)], SET.ask_guess);
        }
        for tried in proper_first(game.length) {
            if game.guess(tried) { break; }
            let words = words_in(game.talk.text.downcase()).filter(|word| word in clue_words());
            game.talk.shows([SET.clue.gsub("{words}", words.map(|word| as_set(word)).join(" "))], SET.ask_guess);
        }
        game.talk.shows([SET.won], SET.ask_again);
        if round < 2 { game.talk.answer("y"); }
    }
    if game.asks_again("maybe", SET.ask_again) {
        game.talk.shows([SET.bad_again], SET.ask_again);
        game.talk.answer("n");
    }
    game.talk.shows([SET.total_games, SET.total_guesses, SET.mean], nil);
});

// A question is known by the handout's wording or by the program's own.
fn start(command) {
    let talk = talk(command);
    #{ talk: talk, length_question: [talk.prompt ?? "", global::SET.ask_length] }
}

fn begin(length) {
    this.talk.answer(length);
    if this.talk.prompt == nil || this.talk.asks(this.length_question) {
        this.talk.fail("After the number of digits it must ask for a guess.");
    }
    this.guess_question = [this.talk.prompt, global::SET.ask_guess];
    this.length = length;
    this.guesses = 0;
}

fn asks_again(text, question) {
    try { this.talk.answer(text); } catch { return false; }
    this.talk.asks(question)
}

fn refuses(texts, question, rule) {
    for text in texts {
        let demand = `${rule}, so it must refuse "${text}" and ask again.`;
        this.talk.answer(text, demand);
        if !this.talk.asks(question) || question == this.guess_question && this.clue() != nil { this.talk.fail(demand); }
    }
}

// Gives whether the guess has won.
fn guess(text) {
    this.talk.answer(text);
    this.guesses += 1;
    !this.talk.asks(this.guess_question)
}

fn clue_words() {
    let set = global::SET;
    [set.in_place, set.out_of_place, set.no_match].map(|word| word.downcase())
}

fn as_set(word) {
    let set = global::SET;
    [set.in_place, set.out_of_place, set.no_match].find(|it| it.downcase() == word)
}

// The last clue as a Game spells it, or nil if none was shown.
fn clue() {
    let text = this.talk.text.downcase();
    let counts = clue_words().map(|word| text.split(word).length - 1);
    if counts.sum() == 0 { nil } else { `${counts[0]},${counts[1]}` }
}

fn count_shown() {
    numbers_in(this.talk.text).first()?.to_i()
}

// Wins a game of one digit without relying on its clues.
fn try_each_digit() {
    for digit in global::ANY_DIGIT.chars() {
        if this.guess(digit) { return; }
    }
    this.talk.fail("A guess that is the secret wins, but no digit wins a game of one digit.");
}

fn follow_clues() {
    let known = global::CANDIDATES[this.length];
    let candidates = known.proper;
    let moves = [];
    loop {
        let tried = candidates[rand(candidates.length)];
        if moves.length < global::PROBES { tried = tried.map(|digit| tried.sample()).join(); }
        let is_won = this.guess(tried);
        let clue = if is_won { known.rules.win } else { this.checked_clue() };
        moves.push(#{ guess: tried, clue: clue, line: this.talk.text.lines()[0] });
        candidates = candidates.partition(tried)[clue] ?? widened(known.rules, moves);
        if is_won { return; }
    }
}

fn checked_clue() {
    let set = global::SET;
    let clue = this.clue() ?? this.talk.fail("A wrong guess must get a clue.");
    let counts = numbers_in(clue).map(|count| count.to_i());
    if counts.sum() > this.length { this.talk.fail("Each digit earns at most one word of the clue."); }
    if counts[0] == this.length { this.talk.fail("A guess with each digit in its place wins."); }
    let words = clue_words();
    let text = this.talk.text.downcase();
    if (words[2] in text) != (counts.sum() == 0) {
        this.talk.fail(`The clue is ${set.no_match} only when no digit matches.`);
    }
    if words[1] in text && text.index_of(words[0], text.index_of(words[1])) >= 0 {
        this.talk.fail(`Each ${set.in_place} comes before any ${set.out_of_place}.`);
    }
    clue
}

// The secrets of any digits that fit the moves. Throws if there are none.
fn widened(rules, moves) {
    let few = rules.contradiction(moves).map(|told| `| ${told.guess} gets "${told.line}"`);
    if !few.is_empty() {
        let rule = "Each digit of the guess and of the secret is matched at most once, in its own place first.";
        throw [rule + " No secret fits these clues:", few].join("\n");
    }
    moves.inject(rules.candidates(), |left, told| left.filter(told.guess, told.clue))
}

// The secrets of any digits.
fn proper_first(length) {
    let known = global::CANDIDATES[length];
    let proper = known.proper;
    proper.to_array() + known.rules.candidates().reject(|code| code in proper)
}

// The secrets of so many games of two digits. Wrong clues only make them slower to find.
fn secrets_of(command, games) {
    let known = global::CANDIDATES[2];
    let all = proper_first(2);
    let game = start(command);
    let secrets = [];
    while secrets.length < games {
        game.begin(2);
        let candidates = known.proper;
        let missed = [];
        loop {
            let tried = candidates?.find(|code| code !in missed) ?? all.find(|code| code !in missed)
                ?? game.talk.fail("A guess that is the secret wins, but none wins this game of two digits.");
            if game.guess(tried) {
                secrets.push(tried);
                break;
            }
            missed.push(tried);
            candidates = if tried in known.proper { candidates?.partition(tried)?[game.clue() ?? ""] };
        }
        game.talk.answer("y");
    }
    secrets
}

// Whether `shown` is `mean`, rounded or cut to any number of decimals. With none it must be within 0.1.
fn is_rounded(shown, mean) {
    let decimals = (shown.split(".").get(1)?.length ?? 1).min(9);
    (shown.parse_float() - mean).abs() < 0.1 ** decimals
}
