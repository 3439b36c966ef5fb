// The Number Game: find a secret of distinct digits.
import "numbergame_questions" as ask;

let manually = prompt("Will you set the secret number manually (y/n)? ", "Bad input!",
    |answer| answer.strip().downcase() in ["y", "n"]);
let digits = ask::digit_count();
let keeper = if manually.strip().downcase() == "y" {
    NaiveSecretKeeper(digits, ask::number("Enter the secret number: ", digits))
} else {
    RandomSecretKeeper(digits)
};
ask::until_found(keeper, digits);
