// Grades the Jotto in which the program finds the word, as scripts/jotto2.rhai plays it.
// Change a copy, and run that: guesswork grade COPY.rhai --program COMMAND --words FILE

const GAMES = 8;
const WORDS = Game("jotto").codes();
const ALL = Game("jotto", WORDS).candidates();

submission.check("rejects bad input", |command| {
    play(command, any_word(), #{ mistypes: true, denies: true });
});

submission.check("finds a word", |command| {
    for round in 0..global::GAMES {
        play(command, any_word(), #{});
        play(command, word_with_a_repeat(), #{});
    }
});

submission.check("reports lies", |command| {
    for round in 0..global::GAMES {
        play(command, word_with_a_repeat(), #{ lies_at: [[0], [1], [0, 2]][round % 3], denies: true });
    }
});

submission.check("notices a denied word", |command| {
    play(command, any_word(), #{ denies: true });
});

submission.check("admits being stumped", |command| {
    play(command, "zq" + any_word().sub_string(0, 2) + "q", #{});
});

fn any_word() {
    global::WORDS[rand(global::WORDS.length)]
}

fn word_with_a_repeat() {
    let words = global::WORDS;
    for trial in 0..100 {
        let word = words[rand(words.length)];
        for letter in word.chars() { if word.split(letter).length > 2 { return word; } }
    }
    words[0]
}

// Answers a question, after some answers that must be refused if the plan has mistyping in it.
fn answer(game, plan, question, text, refused, complaint) {
    for text in if plan.mistypes == true { refused } else { [] } {
        game.expect_next(question);
        game.send(text);
        game.expect_line(complaint);
    }
    game.expect_next(question);
    game.send(text);
}

// `plan.lies_at` holds the turns that get a wrong count, and `plan.denies` says no to the secret.
fn play(command, secret, plan) {
    let rules = Jotto();
    let game = spawn(command);
    let candidates = global::ALL;
    let misses = [];
    game.expect_line("Welcome to Jotto. I'll try to guess your 5-letter word.");
    while game.expect_next(["I guess ", "I give up"]) == "I guess " {
        let guess = read_guess(game, candidates, misses);
        let is_won = guess == secret && plan.denies != true;
        answer(game, plan, "Am I right? ", if is_won { "y" } else { "n" }, ["maybe", "yup", ""], "Enter y or n");
        if is_won {
            game.expect_line(`I got it right in ${misses.length + 1} guess(es)`);
            return game.expect_end();
        }
        let jots = rules.jots_for(guess, secret);
        if misses.length in (plan.lies_at ?? []) { jots = (jots + 1) % 4; }
        answer(game, plan, "Okay, how many jots? ", jots, ["-8", "9", "6", "-1"], "between 0 and 5 please");
        misses.push(#{ guess: guess, jots: jots });
        candidates = candidates.filter(guess, jots);
    }
    game.expect_line("");
    if !candidates.is_empty() {
        let told = misses.reduce(|text, miss| `${text} ${miss.guess}=${miss.jots}`, "");
        throw `it gives up, though ${candidates[0]} fits all the clues:${told}`;
    }
    answer(game, plan, "What was your word? ", secret, ["spek", "speaky"], "Enter a 5-letter word");
    for line in report(misses, secret) { game.expect_line(line); }
    game.expect_end();
}

fn read_guess(game, candidates, misses) {
    let shown = (game.read_line() ?? "").strip();
    let guess = shown.downcase();
    if shown != shown.upcase() { throw `"I guess ${shown}" should show the word in capitals`; }
    if guess in candidates { return guess; }
    for miss in misses {
        if miss.guess == guess { throw `it guesses ${shown} twice`; }
        let jots = Jotto().jots_for(miss.guess, guess);
        if jots != miss.jots {
            throw `it guesses ${shown}, though ${miss.guess.upcase()} got ${miss.jots} jot(s) and shares ${jots} with it`;
        }
    }
    throw `it guesses ${shown}, which is not in the dictionary; is --words the program's?`;
}

fn report(misses, secret) {
    let lines = [];
    for miss in misses {
        let jots = Jotto().jots_for(miss.guess, secret);
        if miss.guess == secret {
            lines.push("I guessed that word and you said I was wrong");
        } else if jots != miss.jots {
            lines.push(`You said ${miss.guess.upcase()} gets ${miss.jots} jot(s) when it really gets ${jots} jot(s)`);
        }
    }
    if lines.is_empty() { ["Congratulations, you stumped me."] } else { lines }
}
