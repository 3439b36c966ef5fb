// Follows `assist` on the built-in words for each secret of the file that ARGS names. Prints the
// secrets, those found within six guesses, and the guesses that those took.
fn follow(game, moves, secrets) {
    let guess = assist(game, moves).guess;
    let totals = [0, 0];
    if guess == nil || moves.length == 6 { return totals; }
    let groups = secrets.partition(guess);
    for clue in groups.keys() {
        let below = if clue == game.win { [1, moves.length + 1] } else { follow(game, moves + [[guess, clue]], groups[clue]) };
        totals = [totals[0] + below[0], totals[1] + below[1]];
    }
    totals
}

let secrets = Game("wordle", read_lines(ARGS[0]).filter(|line| line.length == 5)).candidates();
puts [secrets.length, follow(Game("wordle"), [], secrets)].join(" ");
