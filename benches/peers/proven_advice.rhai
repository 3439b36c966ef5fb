// Follows `assist` in a hundred games for each row, and prints how often its guess was proven best.
const GAMES = 100;

fn row(name, game) {
    let [asked, proven, slowest] = [[0, 0, 0, 0], [0, 0, 0, 0], 0.0];
    let secrets = game.candidates().to_a();
    let known = Hash();
    for number in 0..GAMES {
        let secret = secrets[number * secrets.length / GAMES];
        let moves = [];
        while moves.is_empty() || moves[-1][1] != game.win {
            if moves !in known {
                let started = timestamp();
                known[moves] = assist(game, moves);
                slowest = max(slowest, started.elapsed);
            }
            let advice = known[moves];
            let column = min(moves.length, 3);
            asked[column] += 1;
            if advice.proven { proven[column] += 1; }
            moves.push([advice.guess, game.score(advice.guess, secret)]);
        }
    }
    let shares = (0..4).map(|column| `${100 * proven[column] / asked[column]}%`);
    puts `| ${name} | ${shares.join(" | ")} | ${format("%.2f", slowest)} s |`;
}

puts "| game | move 1 | move 2 | move 3 | later | slowest answer |\n|---|---|---|---|---|---|";
row("Mastermind", Game("mastermind"));
row("Mastermind 5x8", Game("mastermind", 5, 8));
row("Bulls and Cows", Game("bulls"));
row("the Number Game", Game("numbers"));
row("Jotto", Game("jotto"));
row("Wordle, with `--words`", Game("wordle", Game("wordle").candidates().to_a().drop(1)));
