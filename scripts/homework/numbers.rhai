// The Java course's Number Game in Rhai, with none of guesswork's own classes for it.

// The classes that the course supplies.

class Similarity {
    fn init(positive, negative) { [this.positive, this.negative] = [positive, negative] }
    fn equals(other) { this.positive == other.positive && this.negative == other.negative }
    fn to_string() { `${this.positive} + ${this.negative} -` }
}

/// Answers guesses, and counts them. A subclass has `calculate_similarity(guess)`.
class SecretKeeper {
    fn init(digits) { [this.digits, this.queries] = [digits, 0] }

    fn get_similarity(guess) {
        this.queries += 1;
        this.calculate_similarity(guess)
    }
}

class NaiveSecretKeeper extends SecretKeeper {
    fn init(digits, secret) { super.init(digits); this.secret = secret }
    private fn calculate_similarity(guess) { this.secret.similarity_with(guess) }
}

/// Guesses until each digit is in place. A subclass has `make_a_guess()` and `process(clue)`.
class SecretFinder {
    fn init(keeper) { this.keeper = keeper }

    fn find_secret_number() {
        loop {
            let guess = this.make_a_guess();
            let clue = this.keeper.get_similarity(guess);
            if clue.positive == this.keeper.digits { return guess }
            this.process(clue);
        }
    }
}

// Part 1: numbers, and a keeper of a random secret.

class Number {
    fn init(value) { [this.value, this.text] = [value, value.to_s()] }
    fn is_valid(digits) { this.value > 0 && this.text.length == digits && this.text.uniq().length == digits }
    fn as_int() { this.value }
    fn to_string() { this.text }

    fn similarity_with(other) {
        let positive = zip(this.text, other.text).count(|ours, theirs| ours == theirs);
        Similarity(positive, this.text.count(|digit| digit in other.text) - positive)
    }
}

private fn all_numbers(digits) {
    permutations("1234567890", digits).filter(|all| all[0] != '0').map(|all| Number(all.join().to_i()))
}

class RandomSecretKeeper extends NaiveSecretKeeper {
    fn init(digits) {
        let number = || Number("1234567890".sample(digits).join().to_i());
        super.init(digits, (1..).map(|_| number()).find(|it| it.is_valid(digits)));
    }
}

// Part 2: a finder that guesses only what could still be the secret.

class FabulousSecretFinder extends SecretFinder {
    fn init(keeper) {
        super.init(keeper);
        [this.left, this.guess] = [all_numbers(keeper.digits), nil];
    }

    private fn make_a_guess() {
        this.guess = this.left.sample() ?? throw "The keeper has lied.";
        this.guess
    }

    private fn process(clue) { this.left.retain(|number| number.similarity_with(this.guess).equals(clue)); }
}

// Part 3: a keeper that gives the clue which leaves the most numbers.

class FabulousSecretKeeper extends SecretKeeper {
    fn init(digits) { super.init(digits); this.left = all_numbers(digits) }

    private fn calculate_similarity(guess) {
        let groups = this.left.group_by(|number| number.similarity_with(guess).to_s()).values();
        this.left = groups.max_by(|group| [group.length, -group[0].similarity_with(guess).positive]);
        this.left[0].similarity_with(guess)
    }
}
