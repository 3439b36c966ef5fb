// Compares three strategies in Mastermind. With a name after it, it also writes NAME.csv and NAME.svg.
import "strategies" as strategies;

const COLUMNS = ["strategy", "mean", "median", "worst"];

let lengths = strategies::compare(Game("mastermind"));
let rows = lengths.map(|name, all| strategies::summary(name, all));
let counts = lengths.map(|name, all| [name, all.tally()]).to_hash();
let options = #{ x_label: "guesses", y_label: "secrets" };

table(rows, COLUMNS);
plot(counts, options);
for name in ARGS {
    write_csv(`${name}.csv`, rows, COLUMNS);
    plot(counts, options + #{ title: "Three strategies in Mastermind", file: `${name}.svg` });
}
