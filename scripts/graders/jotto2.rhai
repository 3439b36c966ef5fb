// Grades the Jotto in which the program finds the word, as scripts/jotto2.rhai plays it, with the
// words of --words. Only one check demands the exact wording.

const SET = submission.parameters(#{
    length: 5,
    play2_welcome: "Welcome to Jotto. I'll try to guess your {length}-letter word.",
    guess: "I guess {word}",
    ask_right: "Am I right? ",
    bad_right: "Enter y or n",
    ask_jots: "Okay, how many jots? ",
    bad_jots: "between 0 and {length} please",
    play2_won: ["I got it right in {n} guess(es)"],
    gives_up: "I give up",
    ask_word: "What was your word? ",
    bad_length: "Enter a {length}-letter word",
    lie: "You said {word} gets {n} jot(s) when it really gets {n} jot(s)",
    denied: "I guessed that word and you said I was wrong",
    stumped: "Congratulations, you stumped me.",
    // Whether a command that plays game after game is graded, with the last check.
    plays_again: false,
});
const GAMES = 8;
// Far more than a game takes when each guess fits the clues.
const MAX_GUESSES = 100;
const WORDS = Game("jotto", SET.length).codes();
const ALL = Game("jotto", WORDS).candidates();
// Miscounted repeats are the fault of one check, so the others keep to words without any.
const PLAIN_WORDS = WORDS.filter(|word| is_plain(word));

submission.check("rejects bad input", |command| {
    let game = start(command);
    game.refuses(["maybe", "yup", ""], "ask_right", "Only y and n are answers");
    game.deny();
    game.refuses(["-8", `${SET.length + 4}`, `${SET.length + 1}`, "-1"], "ask_jots", `The jots are from 0 to ${SET.length}`);
    game = lost_game(command, no_word(), #{});
    game.refuses([no_word().slice(1..SET.length), no_word() + "y"], "ask_word", `The word has ${SET.length} letters`);
});

submission.check("finds a word", |command| {
    let repeaters = WORDS.reject(|word| is_plain(word));
    for round in 0..GAMES {
        for secret in [WORDS.sample(), repeaters.sample() ?? WORDS.sample()] {
            let game = start(command);
            if !game.play(secret, #{ judges: true }) {
                game.talk.fail(`It may give up only when no word fits the clues, but ${secret.upcase()} fits them all.`);
            }
        }
    }
});

submission.check("guesses at random", |command| {
    let openings = [];
    // At most this likely is it that right work takes only first and last words, as has been seen so far.
    let odds = 1.0;
    let has_chosen = false;
    for round in 0..25 {
        let game = start(command);
        game.play(plain_word(), #{});
        openings.push(game.moves[0].guess);
        for told in game.moves.drop(1).filter(|told| told.among.length > 2) {
            has_chosen |= told.guess !in [told.among[0], told.among[-1]];
            odds *= 2.0 / told.among.length;
        }
        if !has_chosen && odds < 1e-8 {
            throw `Each guess must be a random word of those that still fit, but it takes the first or last one: ${game.moves.map(|told| told.guess).join(", ")}.`;
        }
        if has_chosen && (command.is_seeded || openings.uniq().length > 1) { return; }
    }
    if !command.is_seeded && WORDS.length > 1 && openings.uniq().length == 1 {
        throw `The first guess must be random too, but it was ${openings[0].upcase()} in ${openings.length} runs.`;
    }
});

submission.check("counts guesses", |command| {
    for round in 0..3 {
        let game = won_game(command, round);
        if numbers_in(game.talk.text).first() != `${round + 1}` && game.moves.length == round + 1 {
            game.talk.fail(`Each guess counts, the right one too: this game took ${round + 1}.`);
        }
    }
});

submission.check("reports lies", |command| {
    for round in 0..GAMES {
        let secret = plain_word();
        let game = start(command);
        if game.play(secret, #{ lies_at: [[0], [0, 1], [1], [0, 2]][round % 4] }) { continue; }
        game.talk.answer(secret);
        let lies = game.moves.filter(|told| told.said != told.jots).map(|told| [told.guess, `${told.said}`, `${told.jots}`]);
        if game.accusations() != lies {
            let wanted = lies.map(|lie| `${lie[0].upcase()} was given ${lie[1]} and really gets ${lie[2]}`);
            game.talk.fail(`It must report each wrong clue, in order, and no other: ${wanted.join("; ")}.`);
        }
    }
});

submission.check("notices a denied word", |command| {
    let game = denied_game(command);
    if game.talk.says(SET.denied) { return; }
    let stumped = stumped_game(command).talk;
    if game.talk.lines.is_empty() || game.talk.text == stumped.text || game.talk.says(SET.stumped) {
        game.talk.fail("It had guessed the word and was told no, and it must say so.");
    }
});

submission.check("admits being stumped", |command| {
    let game = stumped_game(command);
    if game.talk.lines.is_empty() || !game.accusations().is_empty() || game.talk.says(SET.denied) {
        game.talk.fail("Each clue was true and the word is not in the dictionary, so it must admit being stumped.");
    }
});

submission.check("shows the handout's messages", |command| {
    let game = start(command);
    game.talk.shows([worded(SET.play2_welcome), game.announcement()], SET.ask_right);
    if game.asks_again("maybe", "ask_right") { game.talk.shows([SET.bad_right], SET.ask_right); }
    game = start(command);
    game.deny();
    game.talk.shows([], SET.ask_jots);
    if game.asks_again("-8", "ask_jots") { game.talk.shows([worded(SET.bad_jots)], SET.ask_jots); }
    won_game(command, 2).talk.shows([SET.play2_won], nil);

    game = lost_game(command, no_word(), #{});
    game.talk.shows([SET.gives_up], SET.ask_word);
    if game.asks_again("x" * (SET.length + 1), "ask_word") { game.talk.shows([worded(SET.bad_length)], SET.ask_word); }
    stumped_game(command).shows_a_report();
    let secret = plain_word();
    game = start(command);
    if !game.play(secret, #{ lies_at: [0, 1] }) {
        game.talk.answer(secret);
        game.shows_a_report();
    }
    // A program that never gives up on a denied word has no report to show for one.
    try { game = denied_game(command); } catch { return; }
    game.shows_a_report();
});

if SET.plays_again {
    submission.check("keeps its dictionary whole", |command| {
        let game = start(command);
        let first = game.guess();
        let related = WORDS.filter(|word| count_jots(word, first) > 0);
        let rule = "It must prune a copy of the dictionary, so that the next game has all the words.";
        game.deny();
        game.talk.answer(0);
        if game.is_at("ask_right") { game.talk.answer("y"); } else { game.talk.answer(first); }
        let odds = 1.0;
        while game.is_at("ask_right") && game.guess() !in related && odds > 1e-8 {
            odds *= 1.0 - related.length.to_float() / WORDS.length;
            game.talk.answer("y");
        }
        if odds <= 1e-8 || !game.is_at("ask_right") {
            game.talk.fail(`${rule} After ${first.upcase()} got 0 jots in the first game, no later game began with a word that shares a letter with it.`);
        }
        // The words that were guessed must come back too.
        for round in 0..GAMES {
            let secret = game.guess();
            game.moves = [];
            if !game.play(plain_word(), #{}) { game.talk.answer(no_word()); }
            if !game.is_at("ask_right") { game.talk.fail(rule); }
            game.moves = [];
            if game.play(secret, #{}) { continue; }
            if is_plain(secret) && game.moves.all(|told| is_plain(told.guess)) {
                game.talk.fail(`${rule} It cannot find ${secret.upcase()}, which it guessed in an earlier game.`);
            }
            game.talk.answer(secret);
        }
    });
}

fn is_plain(word) {
    word.uniq().length == word.length
}

fn plain_word() {
    let words = global::PLAIN_WORDS;
    if words.is_empty() { global::WORDS.sample() } else { words[rand(words.length)] }
}

fn no_word() {
    let word = plain_word();
    (0..100).map(|trial| word.shuffle().join()).find(|mixed| mixed !in global::ALL) ?? "q" * word.length
}

fn worded(message) {
    message.gsub("{length}", `${global::SET.length}`)
}

// A question is known by the handout's wording or by the program's own.
fn start(command) {
    let talk = talk(command);
    #{ talk: talk, own: #{ ask_right: talk.prompt }, moves: [] }
}

fn is_at(question) {
    this.talk.asks([this.own[question] ?? "", global::SET[question]])
}

fn asks_again(text, question) {
    try { this.talk.answer(text); } catch { return false; }
    this.is_at(question)
}

fn refuses(texts, question, rule) {
    for text in texts {
        let demand = `${rule}, so it must refuse "${text}" and ask again.`;
        this.talk.answer(text, demand);
        if !this.is_at(question) { this.talk.fail(demand); }
    }
}

// The word that the program has just guessed.
fn guess() {
    let set = global::SET;
    let after = this.talk.text.downcase().split(set.guess.split("{word}")[0].downcase());
    let words = if after.length > 1 { [after[-1].slice(0..set.length)] } else { words_in(this.talk.lines.join(" ")) };
    words.filter(|word| word.length == set.length).last()?.downcase() ?? this.talk.fail("It must show its guess.")
}

fn announcement() {
    global::SET.guess.gsub("{word}", this.guess().upcase())
}

fn deny() {
    this.talk.answer("n");
    if this.talk.prompt == nil || this.is_at("ask_right") { this.talk.fail("After a miss it must ask for the jots."); }
    if this.own.ask_jots == nil && !this.is_at("ask_word") { this.own.ask_jots = this.talk.prompt; }
}

// Keeps `secret` until the program wins, which gives true, or asks for the word. `plan.lies_at` counts
// among the guesses with no repeat, `plan.denies` says no to the secret, `plan.yields_at` says yes to
// any guess, and with `plan.judges` each guess must fit the clues.
fn play(secret, plan) {
    let candidates = global::ALL;
    let plain_guesses = 0;
    while this.is_at("ask_right") {
        let guess = this.guess();
        if plan.judges == true && guess !in candidates { this.talk.fail(this.objection(guess)); }
        if this.moves.length == global::MAX_GUESSES {
            this.talk.fail(`It must drop each word that cannot be the secret, but it still guesses after ${this.moves.length} clues.`);
        }
        let jots = count_jots(guess, secret);
        let told = #{ guess: guess, jots: jots, said: jots, among: candidates };
        if is_plain(guess) {
            if plain_guesses in (plan.lies_at ?? []) { told.said = if jots == 0 { 1 } else { jots - 1 }; }
            plain_guesses += 1;
        }
        this.moves.push(told);
        if guess == secret && plan.denies != true || this.moves.length - 1 == plan.yields_at {
            this.talk.answer("y");
            return true;
        }
        this.deny();
        if this.is_at("ask_jots") { this.talk.answer(told.said); }
        if this.is_at("ask_jots") { this.talk.fail(`The jots are from 0 to ${secret.length}, so it must take ${told.said}.`); }
        if guess in global::ALL { candidates = candidates.filter(guess, told.said); }
    }
    if this.talk.prompt == nil { this.talk.fail("When no word is left, it must give up and ask for the word."); }
    this.own.ask_word = this.talk.prompt;
    false
}

fn objection(guess) {
    for told in this.moves {
        if told.guess == guess { return `It must drop a word that was wrong, but it guesses ${guess.upcase()} twice.`; }
        let jots = count_jots(told.guess, guess);
        if jots != told.said {
            return `Each guess must fit the clues, but ${guess.upcase()} does not: ${told.guess.upcase()} got ${told.said} jot(s) and shares ${jots} with it.`;
        }
    }
    `Each guess must be in the dictionary that was handed out, but ${guess.upcase()} is not.`
}

// One in which the guess after so many misses is called right, if the program gets that far.
fn won_game(command, misses) {
    for round in 0..25 {
        let game = start(command);
        if game.play(plain_word(), #{ yields_at: misses }) { return game; }
    }
    throw "It gave up in each of 25 games, though its dictionary has the word.";
}

fn lost_game(command, secret, plan) {
    let game = start(command);
    game.play(secret, plan + #{ denies: true });
    game
}

fn stumped_game(command) {
    let secret = no_word();
    let game = lost_game(command, secret, #{});
    game.talk.answer(secret);
    game
}

// The secret is the first guess, so that the program is sure to name it.
fn denied_game(command) {
    let game = start(command);
    let secret = game.guess();
    game.play(secret, #{ denies: true });
    game.talk.answer(secret);
    game
}

// The guess that a line of the final report is about.
fn accused(line) {
    let guessed = this.moves.map(|told| told.guess);
    let named = words_in(line).filter(|word| word.downcase() in guessed);
    if numbers_in(line).is_empty() { nil } else { (named.find(|word| word == word.upcase()) ?? named.first())?.downcase() }
}

// Each is a guess with no repeat, and the numbers that stand with it.
fn accusations() {
    let found = [];
    for line in this.talk.lines {
        let guess = this.accused(line);
        if guess != nil && is_plain(guess) { found.push([guess] + numbers_in(line)); }
    }
    found
}

fn shows_a_report() {
    let set = global::SET;
    let lines = [];
    for line in this.talk.lines {
        let lie = set.lie.gsub("{word}", (this.accused(line) ?? "word").upcase());
        // The form that is nearest comes first, since a failure quotes that one.
        lines.push([lie, set.denied, set.stumped].sort_by(|form| -words_in(form).count(|word| word in line)));
    }
    this.talk.shows(lines, nil);
}
