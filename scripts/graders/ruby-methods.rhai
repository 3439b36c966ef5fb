// Calls the methods of a student's Bagels and Jotto, at a Ruby prompt that has loaded them.

const SET = submission.parameters(#{
    digits: "123456789",
    in_place: "fermi",
    out_of_place: "pica",
    no_match: "bagels",
    no_games: "No games played.",
    length: 5,
    bagels_methods: ["play", "stats", "clue_for"],
    jotto_methods: ["play1", "play2", "jots_for"],
});
const CALLS = 150;
// The handout leaves open in which form clue_for gets its numbers.
const FORMS = [|code| `"${code}"`, |code| code, |code| `[${code.join(", ")}]`, |code| `%w[${code.join(" ")}]`];

submission.check("clue_for gives the clue", |command| {
    let repl = open(command, "Bagels");
    let digits = SET.digits.chars();
    let sample = [digits.first(3).join(), digits.first(3).reversed().join()];
    let clues = FORMS.map(|form| clue_words(repl, form, sample) ?? []);
    // Wrong work is shown in the first form that it gives any clue for.
    let fitting = [clues.index_of(|clue| clue == true_words(sample)), clues.index_of(|clue| !clue.is_empty()), 0];
    let form = FORMS[fitting.find(|index| index >= 0)];
    repl.clear_screen();
    for round in 0..CALLS {
        // Codes of a few digits are full of repeats.
        let few = digits.sample(2 + round % 4);
        let pair = [0, 1].map(|side| (0..3 + round / 100).map(|place| few.sample()).join());
        if pair[0] != pair[1] && clue_words(repl, form, pair) != true_words(pair) {
            repl.fail(`Each digit is matched at most once, in its own place first: the guess ${pair[0]} for the secret ${pair[1]} gets ${true_words(pair).join(" ")}.`);
        }
    }
});

submission.check("stats says when no game has been played", |command| {
    let repl = open(command, "Bagels");
    repl.answer("Bagels.new.stats");
    if repl.lines.first()?.strip() != SET.no_games { repl.fail(`Before any game, stats must print "${SET.no_games}".`); }
});

submission.check("Bagels has no other public methods", |command| {
    has_only(open(command, "Bagels"), "Bagels", SET.bagels_methods);
});

submission.check("jots_for counts the jots", |command| {
    let repl = open(command, "Jotto");
    let words = Game("jotto", SET.length).codes();
    let repeaters = words.filter(|word| word.uniq().length < word.length);
    for round in 0..CALLS {
        let word = if round % 3 > 0 && !repeaters.is_empty() { repeaters[rand(repeaters.length)] } else { words[rand(words.length)] };
        let other = (0..10).map(|trial| words[rand(words.length)]).max_by(|other| count_jots(word, other));
        let pair = [word, other].shuffle();
        repl.answer(`$jotto.jots_for("${pair[0]}".dup, "${pair[1]}".dup)`);
        if value(repl) != `${count_jots(word, other)}` {
            repl.fail(`A jot is a pair of equal letters, and each letter is paired at most once: ${word} and ${other} have ${count_jots(word, other)}.`);
        }
    }
});

submission.check("Jotto has no other public methods", |command| {
    has_only(open(command, "Jotto"), "Jotto", SET.jotto_methods);
});

// Makes one object, in a global variable that has the name of its class.
fn open(command, class) {
    let repl = talk(command);
    repl.answer(`($${class.downcase()} = ${class}.new).class`);
    if value(repl) != class { repl.fail(`There must be a class ${class}, whose new takes no arguments.`); }
    repl.clear_screen();
    repl
}

// That of the last entry as it is shown, or nil if the entry has not given one.
fn value(repl) {
    let parts = repl.lines.join("\n").split("=> ");
    if parts.length > 1 { parts[-1].strip() }
}

fn has_only(repl, class, allowed) {
    repl.answer(`(${class}.instance_methods - Object.instance_methods).sort.join(" ")`);
    let defined = (value(repl) ?? "").gsub(`"`, "").split(" ").filter(|name| name != "");
    let extra = defined.filter(|name| name !in allowed);
    if !extra.is_empty() || defined.is_empty() {
        repl.fail(`The public methods of ${class} are ${allowed.join(", ")}. Any other must be private.`);
    }
}

// Those that the call returns, or else those that it prints.
fn clue_words(repl, form, pair) {
    let set = global::SET;
    let known = [set.in_place, set.out_of_place, set.no_match].map(|word| word.downcase());
    repl.answer(`$bagels.clue_for(${form.call(pair[0])}, ${form.call(pair[1])})`);
    if value(repl) == nil { return nil; }
    let found = [value(repl), repl.lines.join(" ")].map(|text| {
        let text = text.downcase();
        for word in known { text = text.gsub(word, ` ${word} `); }
        words_in(text).filter(|word| word in known)
    });
    if found[0].is_empty() { found[1] } else { found[0] }
}

fn true_words(pair) {
    let set = global::SET;
    let counts = numbers_in(Game("bagels", #{ length: pair[0].length, alphabet: set.digits }).score(pair[0], pair[1]));
    let words = (0..counts[0].to_i()).map(|n| set.in_place) + (0..counts[1].to_i()).map(|n| set.out_of_place);
    if words.is_empty() { [set.no_match.downcase()] } else { words.map(|word| word.downcase()) }
}
