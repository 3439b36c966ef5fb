// The questions that the Number Game's scripts share.

// Asks for a plain decimal integer that `accept` takes.
fn integer(question, accept) {
    prompt(question, "Bad input!", |line| {
        let n = line.to_i();
        line.strip() == n.to_string() && accept.call(n)
    }).to_i()
}

fn digit_count() {
    integer("Enter the number of digits: ", |n| n >= 1 && n <= 10)
}

fn number(question, digits) {
    integer(question, |n| n.is_valid(digits))
}

// Takes guesses until one of them is the keeper's secret.
fn until_found(keeper, digits) {
    loop {
        let similarity = keeper.respond(number("?> ", digits));
        if similarity.plus == digits { break }
        puts similarity;
    }
    puts "Dammit!";
}
