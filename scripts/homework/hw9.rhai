// The whole Ruby homework in Rhai, with none of guesswork's own games or functions for it.
// The drivers beside this file use it with `import "hw9";`.
// Each random choice asks `next_pick` first, so that `--picks` can hold the games to the handout's logs.

/// The nth Fibonacci number.
fn fib(n) {
    let pair = [0, 1];
    for step in 0..n { pair = [pair[1], pair.sum()] }
    pair[0]
}

/// Asks until `accept` takes the answer, and gives that answer.
fn prompt(message, error, accept) {
    loop {
        write(message);
        let line = gets() ?? exit(1);
        if accept.call(line) { return line }
        puts error;
    }
}

/// Calls `action` with each divisor of this integer, in increasing order.
fn factors(action) {
    let partners = [];
    for divisor in 1..=isqrt(max(this, 0)) {
        if this % divisor != 0 { continue }
        action.call(divisor);
        if divisor * divisor < this { partners.push(this / divisor) }
    }
    partners.reversed().each(action)
}

/// Asks a question whose answer is y or n.
fn agrees(question) {
    let answer = prompt(question, "Enter y or n", |line| line.strip().downcase() in ["y", "n"]);
    answer.strip().downcase() == "y"
}

// How many pairs of equal characters two strings have, whatever their places.
private fn pairs(a, b) {
    let counts = b.tally();
    a.tally().sum(|character, count| min(count, counts[character] ?? 0))
}

fn Bagels() {
    #{ games: 0, guesses: 0, play: Fn("play_bagels"), stats: Fn("show_stats"), clue_for: Fn("bagels_clue") }
}

private fn bagels_clue(guess, answer) {
    let fermis = zip(guess, answer).count(|ours, theirs| ours == theirs);
    let words = ["fermi"] * fermis + ["pica"] * (pairs(guess, answer) - fermis);
    "clue: " + if words.is_empty() { "bagels" } else { words.join(" ") }
}

private fn play_bagels() {
    puts "Welcome to the game of Bagels";
    let size = prompt("How many digits? ", "Enter a positive integer", |line| line.to_i() > 0).to_i();
    let answer = next_pick() ?? (0..size).map(|place| 1 + rand(9)).join();
    for count in 1.. {
        let guess = prompt("Your guess? ", `Please enter a ${size}-digit number`, |line| line.length == size);
        if guess == answer {
            puts `You got it right in ${count} guesses`;
            this.games += 1;
            this.guesses += count;
            return;
        }
        puts this.clue_for(guess, answer);
    }
}

private fn show_stats() {
    if this.games == 0 { return puts "No games played." }
    puts `Total games = ${this.games}`;
    puts `Total guesses = ${this.guesses}`;
    puts `Guesses/game = ${this.guesses.to_float() / this.games}`;
}

/// `dictionary` is a file with a word on each line.
fn Jotto(dictionary) {
    let words = read_lines(dictionary).map(|word| word.strip().downcase());
    #{ words: words.filter(|word| word.length == 5), play1: Fn("keep_word"), play2: Fn("find_word"), jots_for: Fn("pairs") }
}

private fn ask_word(question) {
    prompt(question, "Enter a 5-letter word", |line| line.length == 5).downcase()
}

private fn keep_word() {
    puts "Welcome to Jotto. I'll let you try to guess my 5-letter word.";
    let secret = next_pick() ?? this.words.sample();
    let count = 0;
    loop {
        let guess = ask_word("Your guess? ");
        if guess !in this.words {
            puts "Not in the dictionary...try again";
            continue;
        }
        count += 1;
        if guess == secret { return puts `You got it right in ${count} guess(es)` }
        puts `${this.jots_for(guess, secret)} jot(s)`;
    }
}

private fn find_word() {
    puts "Welcome to Jotto. I'll try to guess your 5-letter word.";
    let left = this.words;
    let clues = Hash();
    while !left.is_empty() {
        let guess = next_pick() ?? left.sample();
        puts `I guess ${guess.upcase()}`;
        if agrees("Am I right? ") { return puts `I got it right in ${clues.length + 1} guess(es)` }
        let jots = prompt("Okay, how many jots? ", "between 0 and 5 please", |line| line.to_i() in 0..=5).to_i();
        clues[guess] = jots;
        left = left.filter(|word| word != guess && this.jots_for(word, guess) == jots);
    }
    puts "I give up";
    let word = ask_word("What was your word? ");
    let lies = clues.filter(|guess, jots| guess == word || this.jots_for(guess, word) != jots).to_hash();
    lies.each(|guess, jots| puts if guess == word {
        "I guessed that word and you said I was wrong"
    } else {
        `You said ${guess.upcase()} gets ${jots} jot(s) when it really gets ${this.jots_for(guess, word)} jot(s)`
    });
    if lies.is_empty() { puts "Congratulations, you stumped me." }
}
