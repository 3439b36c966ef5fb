// This program makes sudoku puzzles and solves each by always filling the square that has the fewest choices.
const PUZZLES = 48;
const BLANKS = 52;
const DIGITS = [1, 2, 3, 4, 5, 6, 7, 8, 9];

fn box_of(square) { square / 27 * 3 + square % 9 / 3 }

fn are_peers(a, b) {
    a != b && (a / 9 == b / 9 || a % 9 == b % 9 || box_of(a) == box_of(b))
}

const PEERS = (0..81).map(|a| (0..81).filter(|b| are_peers(a, b)));

fn below(limit) {
    this.seed = (this.seed * 1103515245 + 12345) % 2147483648;
    this.seed / 256 % limit
}

fn shuffled(items) {
    items.sort_by(|item| this.below(100000) * 100 + item)
}

fn make_puzzle() {
    let labels = this.shuffled(DIGITS);
    let grid = (0..81).map(|square| labels[(square / 9 * 3 + square / 27 + square % 9) % 9]);
    for square in this.shuffled(0..81).first(BLANKS) { grid[square] = 0 }
    grid
}

fn choices(grid, square) {
    let used = PEERS[square].map(|peer| grid[peer]);
    DIGITS.filter(|digit| digit !in used)
}

fn fill(grid, counts) {
    let open = (0..81).filter(|square| grid[square] == 0);
    if open.is_empty() { return grid }
    let [square, digits] = open.map(|square| [square, choices(grid, square)]).min_by(|[_, digits]| digits.len());
    counts[if digits.len() > 1 { "guesses" } else { "forced" }] += 1;
    for digit in digits {
        grid[square] = digit;
        let solved = fill(grid, counts);
        if solved != nil { return solved }
    }
    counts["retreats"] += 1;
    nil
}

fn is_solved(grid) {
    (0..81).all(|square| choices(grid, square) == [grid[square]])
}

fn show(grid) {
    grid.each_slice(9).map(|row| row.join().gsub("0", ".")).join("/")
}

let dice = #{ seed: 31 };
let results = (1..=PUZZLES).map(|number| {
    let puzzle = dice.make_puzzle();
    let counts = Hash(0);
    #{ number: number, puzzle: puzzle, solution: fill(puzzle, counts), counts: counts }
});
puts `${results.count(|result| is_solved(result.solution))} of ${PUZZLES} puzzles are solved.`;
for kind in ["forced", "guesses", "retreats"] {
    puts `${kind}: ${results.sum(|result| result.counts[kind])}`;
}
let hardest = results.max_by(|result| result.counts["guesses"]);
puts `Puzzle ${hardest.number} was the hardest.`;
puts show(hardest.puzzle);
puts show(hardest.solution);
