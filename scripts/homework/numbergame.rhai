// The Number Game's dialogue. With the argument `duel`, the fabulous finder plays the fabulous keeper.
import "numbers";

fn ask_integer(question, accept) {
    prompt(question, "Bad input!", |line| line.matches(Regex(`^\s*[1-9]\d*\s*$`)) && accept(line.to_i())).to_i()
}

fn ask_number(question, digits) { Number(ask_integer(question, |n| Number(n).is_valid(digits))) }

if "duel" in ARGS {
    let keeper = FabulousSecretKeeper(4);
    let secret = FabulousSecretFinder(keeper).find_secret_number();
    puts `The secret is ${secret}, after ${keeper.queries} guesses.`;
    exit();
}

let answer = prompt("Will you set the secret number manually (y/n)? ", "Bad input!", |line| line in ["y", "n"]);
let digits = ask_integer("Enter the number of digits: ", |n| n <= 10);
let keeper = if answer == "y" {
    NaiveSecretKeeper(digits, ask_number("Enter the secret number: ", digits))
} else {
    RandomSecretKeeper(digits)
};
loop {
    let clue = keeper.get_similarity(ask_number("?> ", digits));
    if clue.positive == digits { break }
    puts clue;
}
puts "Dammit!";
