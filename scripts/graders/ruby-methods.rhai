// Calls the methods of a student's Bagels and Jotto, at a prompt of Ruby or of guesswork that has loaded them.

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
const FORMS = [|code| `"${code}"`, |code| code, |code| `[${code.join(", ")}]`, |code| `"${code}".chars`];

submission.check("clue_for gives the clue", |command| {
    let repl = Prompt(command, "Bagels");
    let digits = SET.digits.chars();
    let sample = [digits.first(3).join(), digits.first(3).reversed().join()];
    let clues = FORMS.map(|form| clue_words(repl, form, sample) ?? []);
    // Wrong work is shown in the first form that it gives any clue for.
    let fitting = [clues.index_of(|clue| clue == true_words(sample)), clues.index_of(|clue| !clue.is_empty()), 0];
    let form = FORMS[fitting.find(|index| index >= 0)];
    repl.talk.clear_screen();
    for round in 0..CALLS {
        // Codes of a few digits are full of repeats.
        let few = digits.sample(2 + round % 4);
        let pair = [0, 1].map(|side| (0..3 + round / 100).map(|place| few.sample()).join());
        if pair[0] != pair[1] && clue_words(repl, form, pair) != true_words(pair) {
            repl.talk.fail(`Each digit is matched at most once, in its own place first: the guess ${pair[0]} for the secret ${pair[1]} gets ${true_words(pair).join(" ")}.`);
        }
    }
});

submission.check("stats says when no game has been played", |command| {
    let repl = Prompt(command, "Bagels");
    repl.invoke("stats", []);
    if repl.talk.lines.first()?.strip() != SET.no_games { repl.talk.fail(`Before any game, stats must print "${SET.no_games}".`); }
});

submission.check("Bagels has no other public methods", |command| {
    Prompt(command, "Bagels").has_only(SET.bagels_methods);
});

submission.check("jots_for counts the jots", |command| {
    let repl = Prompt(command, "Jotto");
    let words = Game("jotto", SET.length).codes();
    let repeaters = words.filter(|word| word.uniq().length < word.length);
    for round in 0..CALLS {
        let word = if round % 3 > 0 && !repeaters.is_empty() { repeaters[rand(repeaters.length)] } else { words[rand(words.length)] };
        let other = (0..10).map(|trial| words[rand(words.length)]).max_by(|other| count_jots(word, other));
        let pair = [word, other].shuffle();
        let copies = pair.map(|word| `"${word}"` + if repl.is_ruby { ".dup" } else { "" });
        if repl.invoke("jots_for", copies) != `${count_jots(word, other)}` {
            repl.talk.fail(`A jot is a pair of equal letters, and each letter is paired at most once: ${word} and ${other} have ${count_jots(word, other)}.`);
        }
    }
});

submission.check("Jotto has no other public methods", |command| {
    Prompt(command, "Jotto").has_only(SET.jotto_methods);
});

// A prompt at which one object of the student's class has been made.
class Prompt {
    fn init(command, class) {
        this.talk = talk(command);
        // Ruby rounds this quotient down, and Rhai toward zero.
        this.is_ruby = this.value_of("-7 / 2") == "-4";
        this.class = class;
        this.object = if this.is_ruby { "$" } else { "" } + class.downcase();
        let is_made = if this.is_ruby {
            this.value_of(`(${this.object} = ${class}.new).class`) == class
        } else {
            this.value_of(`${this.object} = ${class}(); ${this.object}.methods(); type_of(${this.object})`) == `"${class}"`
        };
        if !is_made { this.talk.fail(`There must be a class ${class}, whose objects are made with no arguments.`); }
        this.talk.clear_screen();
    }

    // Gives the entry's value as it is shown, or nil if it has none.
    fn value_of(entry) {
        this.talk.answer(entry);
        let parts = this.talk.lines.join("\n").split("=> ");
        if parts.length > 1 { parts[-1].strip() }
    }

    fn invoke(method, arguments) { this.value_of(`${this.object}.${method}(${arguments.join(", ")})`) }

    fn has_only(allowed) {
        let listed = this.value_of(if this.is_ruby {
            `(${this.class}.instance_methods - Object.instance_methods).sort.join(" ")`
        } else {
            `${this.object}.methods().filter(|name| name !in ["to_string", "to_s"]).join(" ")`
        });
        let defined = (listed ?? "").gsub(`"`, "").split(" ").filter(|name| name != "");
        if defined.is_empty() || defined.any(|name| name !in allowed) {
            this.talk.fail(`The public methods of ${this.class} are ${allowed.join(", ")}. Any other must be private.`);
        }
    }
}

// Those that the call returns, or else those that it prints.
fn clue_words(repl, form, pair) {
    let known = [SET.in_place, SET.out_of_place, SET.no_match].map(|word| word.downcase());
    let value = repl.invoke("clue_for", pair.map(form)) ?? return nil;
    let found = [value, repl.talk.lines.join(" ")].map(|text| {
        let text = text.downcase();
        for word in known { text = text.gsub(word, ` ${word} `); }
        words_in(text).filter(|word| word in known)
    });
    if found[0].is_empty() { found[1] } else { found[0] }
}

fn true_words(pair) {
    let counts = numbers_in(Game("bagels", #{ length: pair[0].length, alphabet: SET.digits }).score(pair[0], pair[1]));
    let words = (0..counts[0].to_i()).map(|n| SET.in_place) + (0..counts[1].to_i()).map(|n| SET.out_of_place);
    if words.is_empty() { [SET.no_match.downcase()] } else { words.map(|word| word.downcase()) }
}
