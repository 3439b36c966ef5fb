// The Number Game the other way round: you keep the secret, and the computer finds it.
import "numbergame_questions" as ask;

// The counts in an answer such as `1 + 2 -`, `1 2` or `1,2`; nil for anything else.
fn read_counts(line, digits) {
    for sign in ["+", "-", ","] { line.replace(sign, " ") }
    let words = line.split();
    let counts = words.map(|word| word.to_i());
    if words.len() == 2 && counts.map(|n| n.to_string()) == words && counts.sum() <= digits { counts }
}

let digits = ask::digit_count();
puts "Think of a number. Answer each guess with its digits in place and out of place, as 1 + 2 -";
let you = #{
    respond: |guess| {
        let answer = read_counts(prompt(`${guess}? `, "Bad input!", |line| read_counts(line, digits)), digits);
        Similarity(answer[0], answer[1])
    }
};
try {
    puts `Your number is ${FabulousSecretFinder(digits).find(you)}.`;
} catch (lie) {
    puts `That cannot be: ${lie}`;
}
