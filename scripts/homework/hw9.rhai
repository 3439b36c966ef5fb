// The whole Ruby homework in Rhai, with none of guesswork's own games or functions for it.
// Each random choice asks `next_pick` first, so that `--picks` can hold the games to the handout's logs.

/// The nth Fibonacci number.
fn fib(n) {
    let [a, b] = [0, 1];
    for _ in 0..n { [a, b] = [b, a + b] }
    a
}

/// Asks until `accept` takes the answer, and gives that answer.
fn prompt(message, error, accept) {
    loop {
        write(message);
        let line = gets() ?? exit(1);
        if accept(line) { return line }
        puts error;
    }
}

class Integer {
    /// Calls `action` with each divisor, in increasing order.
    fn factors(action) {
        let partners = List();
        for divisor in 1..=isqrt(max(this, 0)) {
            if this % divisor != 0 { continue }
            action(divisor);
            if divisor * divisor < this { partners.unshift(this / divisor) }
        }
        partners.each(action)
    }
}

/// Asks a question whose answer is y or n.
fn agrees(question) {
    prompt(question, "Enter y or n", |line| line.strip().downcase() in ["y", "n"]).strip().downcase() == "y"
}

// How many pairs of equal characters two strings have, whatever their places.
private fn pairs(a, b) { a.uniq().sum(|character| min(a.count(character), b.count(character))) }

class Bagels {
    fn init() { [this.games, this.guesses] = [0, 0] }

    fn play() {
        puts "Welcome to the game of Bagels";
        let size = prompt("How many digits? ", "Enter a positive integer", |line| line.to_i() > 0).to_i();
        let answer = next_pick() ?? (0..size).map(|_| 1 + rand(9)).join();
        for count in 1.. {
            let guess = prompt("Your guess? ", `Please enter a ${size}-digit number`, |line| line.length == size);
            if guess == answer {
                [this.games, this.guesses] = [this.games + 1, this.guesses + count];
                return puts `You got it right in ${count} guesses`;
            }
            puts `clue: ${this.clue_for(guess, answer)}`;
        }
    }

    fn stats() {
        if this.games == 0 { return puts "No games played." }
        puts `Total games = ${this.games}`;
        puts `Total guesses = ${this.guesses}`;
        puts `Guesses/game = ${this.guesses.to_f() / this.games}`;
    }

    fn clue_for(guess, answer) {
        let fermis = zip(guess, answer).count(|ours, theirs| ours == theirs);
        let words = ["fermi"] * fermis + ["pica"] * (pairs(guess, answer) - fermis);
        if words.is_empty() { "bagels" } else { words.join(" ") }
    }
}

class Jotto {
    fn init() { this.init("words.txt") }

    /// `dictionary` is a file with a word on each line.
    fn init(dictionary) {
        this.words = read_lines(dictionary).map(|word| word.strip().downcase()).filter(|word| word.length == 5);
    }

    fn play1() {
        puts "Welcome to Jotto. I'll let you try to guess my 5-letter word.";
        let [secret, count] = [next_pick() ?? this.words.sample(), 0];
        loop {
            let guess = this.ask_word("Your guess? ");
            if guess !in this.words {
                puts "Not in the dictionary...try again";
                continue;
            }
            count += 1;
            if guess == secret { return puts `You got it right in ${count} guess(es)` }
            puts `${this.jots_for(guess, secret)} jot(s)`;
        }
    }

    fn play2() {
        puts "Welcome to Jotto. I'll try to guess your 5-letter word.";
        let [left, clues] = [this.words, []];
        while !left.is_empty() {
            let guess = next_pick() ?? left.sample();
            puts `I guess ${guess.upcase()}`;
            if agrees("Am I right? ") { return puts `I got it right in ${clues.length + 1} guess(es)` }
            let jots = prompt("Okay, how many jots? ", "between 0 and 5 please", |line| line.to_i() in 0..=5).to_i();
            clues.push([guess, jots]);
            left = left.filter(|word| word != guess && this.jots_for(word, guess) == jots);
        }
        puts "I give up";
        this.report(clues, this.ask_word("What was your word? "));
    }

    fn jots_for(word1, word2) { pairs(word1, word2) }

    private fn ask_word(question) { prompt(question, "Enter a 5-letter word", |line| line.length == 5).downcase() }

    private fn report(clues, word) {
        let lies = clues.filter(|[guess, jots]| guess == word || this.jots_for(guess, word) != jots);
        for [guess, jots] in lies {
            puts if guess == word { "I guessed that word and you said I was wrong" } else {
                `You said ${guess.upcase()} gets ${jots} jot(s) when it really gets ${this.jots_for(guess, word)} jot(s)`
            };
        }
        if lies.is_empty() { puts "Congratulations, you stumped me." }
    }
}
