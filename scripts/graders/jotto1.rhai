// Grades the Jotto in which the program keeps the word, as scripts/jotto1.rhai plays it, with the
// words of --words. Only one check demands the exact wording.

const SET = submission.parameters(#{
    length: 5,
    play1_welcome: "Welcome to Jotto. I'll let you try to guess my {length}-letter word.",
    ask_guess: "Your guess? ",
    bad_length: "Enter a {length}-letter word",
    unknown_word: "Not in the dictionary...try again",
    clue: "{n} jot(s)",
    play1_won: ["You got it right in {n} guess(es)"],
    // Whether a command that plays game after game is graded, with the last check.
    plays_again: false,
});
const GAMES = 16;
// So many guesses of each game repeat a letter, and share many with a candidate.
const PROBES = 16;
const WORDS = Game("jotto", SET.length).codes();
// A student may take any word of the dictionary as the secret.
const RULES = Game("jotto", WORDS);
const REPEATERS = WORDS.filter(|word| word.uniq().length < word.length);
const WRONG_LENGTHS = ["abcdefghijklmnopqrstuvwxyz".slice(0..SET.length + 2), "abcdefghijklmnopqrstuvwxyz".slice(0..SET.length - 2), ""];
const NO_WORD = ("zqxj" * SET.length).slice(0..SET.length);

submission.check("rejects bad input", |command| {
    let game = start(command);
    for text in WRONG_LENGTHS {
        if !game.refuses(text) { game.talk.fail(`A guess has ${SET.length} letters, so it must refuse "${text}" and ask again.`); }
    }
    if !game.refuses(NO_WORD) { game.talk.fail(`A guess must be in the dictionary, so it must refuse "${NO_WORD}" and ask again.`); }
});

submission.check("gives true clues", |command| {
    for round in 0..GAMES {
        let game = start(command);
        if game.find_secret(PROBES) { continue; }
        let few = RULES.contradiction(game.moves).map(|told| `| ${told.guess} gets "${told.line}"`);
        throw ["A jot is a pair of equal letters, and each letter is paired at most once. No word fits these clues:", few].join("\n");
    }
});

submission.check("does not let an anagram win", |command| {
    // How likely it is that right work lets all these guesses win, each one among its anagrams.
    let odds = 1.0;
    let examples = [];
    let secrets = [];
    for round in 0..200 {
        // A secret that never changes, and has no anagram, will show nothing.
        if examples.is_empty() && secrets.uniq().length == 1 && (command.is_seeded || round >= 25) { return; }
        let game = start(command);
        let is_found = game.find_secret(0);
        if game.moves.any(|told| told.clue == `${SET.length}`) { return; }
        if !is_found { continue; }
        let last = game.moves[-1];
        secrets.push(last.guess);
        let anagrams = last.among.partition(last.guess)[`${SET.length}`];
        if anagrams == nil { continue; }
        odds /= anagrams.length + 1;
        examples.push(`${last.guess} or ${anagrams[0]}`);
        if odds < 5e-7 {
            throw `Only the secret itself wins; an anagram gets ${SET.length} jots. In ${examples.length} games the clues left a choice of anagrams, such as ${examples[0]}, and the first one tried always won.`;
        }
    }
});

submission.check("picks a random secret", |command| {
    if command.is_seeded || global::WORDS.length == 1 { return; }
    let secrets = [];
    for round in 0..25 {
        let game = start(command);
        if game.find_secret(0) { secrets.push(game.moves[-1].guess); }
        // Anagrams count as one, since a program may let either win.
        if secrets.uniq(|secret| secret.sorted()).length > 1 { return; }
    }
    if secrets.length < 2 { throw "The secrets cannot be compared, because the clues do not lead to them."; }
    throw `The secret must be a random word of the dictionary, but it was ${secrets[0]} in ${secrets.length} runs.`;
});

submission.check("counts guesses", |command| {
    let game = won_game(command, WRONG_LENGTHS + [NO_WORD]);
    if numbers_in(game.talk.text).first() != `${game.guesses}` {
        game.talk.fail(`The winning guess counts, and a rejected one does not: this game took ${game.guesses}.`);
    }
});

submission.check("shows the handout's messages", |command| {
    let game = start(command);
    game.talk.shows([worded(SET.play1_welcome)], SET.ask_guess);
    if game.refuses(WRONG_LENGTHS[0]) { game.talk.shows([[worded(SET.bad_length), SET.unknown_word]], SET.ask_guess); }
    if game.refuses(NO_WORD) { game.talk.shows([SET.unknown_word], SET.ask_guess); }
    if !game.guess(WORDS.sample()) { game.talk.shows([SET.clue], SET.ask_guess); }
    won_game(command, []).talk.shows([SET.play1_won], nil);
});

if SET.plays_again {
    submission.check("picks a secret for each game", |command| {
        let game = start(command);
        let secrets = [];
        while secrets.length < 25 && global::WORDS.length > 1 {
            game.moves = [];
            // Wrong clues are the fault of another check.
            if !game.find_secret(0) { return; }
            secrets.push(game.moves[-1].guess);
            if secrets.uniq(|secret| secret.sorted()).length > 1 { return; }
            game.talk.answer("");
        }
        if !secrets.is_empty() {
            throw `Each call of play1 must pick a secret, but it was ${secrets[0]} in ${secrets.length} games of one object.`;
        }
    });
}

fn worded(message) {
    message.gsub("{length}", `${global::SET.length}`)
}

// The question is known by the handout's wording or by the program's own.
fn start(command) {
    let talk = talk(command);
    #{ talk: talk, question: [talk.prompt ?? "", global::SET.ask_guess], guesses: 0, moves: [] }
}

// Gives whether the guess has won.
fn guess(word) {
    this.talk.answer(word);
    this.guesses += 1;
    !this.talk.asks(this.question)
}

// A refusal may hold a number too, so a clue is known by its word or by having no other.
fn refuses(text) {
    if this.guess(text) { return false; }
    let unit = words_in(global::SET.clue.gsub("{n}", "")).first() ?? "";
    let said = this.talk.lines.join(" ");
    numbers_in(said).is_empty() || !words_in(said).is_empty() && unit.downcase() !in said.downcase()
}

fn probe_for(candidate) {
    let words = global::REPEATERS;
    if words.is_empty() { words = global::WORDS; }
    (0..40).map(|trial| words[rand(words.length)]).max_by(|word| if word == candidate { -1 } else { count_jots(word, candidate) })
}

// Gives false as soon as no word fits the clues.
fn find_secret(probes) {
    let candidates = global::RULES.candidates();
    loop {
        let tried = candidates[rand(candidates.length)];
        if this.moves.length < probes { tried = probe_for(tried); }
        let clue = if this.guess(tried) { "win" } else { numbers_in(this.talk.text).first() };
        if clue != "win" && (clue == nil || clue.to_i() > global::SET.length) {
            this.talk.fail("A word of the dictionary must get its number of jots. Is the dictionary the one that was handed out?");
        }
        this.moves.push(#{ guess: tried, clue: clue, line: this.talk.text.lines().first(), among: candidates });
        candidates = candidates.partition(tried)[clue];
        if candidates == nil || clue == "win" { return candidates != nil; }
    }
}

// Wrong clues are the fault of one check, so the others try again.
fn won_game(command, mistyped) {
    for round in 0..25 {
        let game = start(command);
        for text in mistyped {
            if game.refuses(text) { game.guesses -= 1; }
        }
        if game.find_secret(0) { return game; }
    }
    throw "No game could be won, because the clues do not lead to the secret.";
}
