// A shortest way from one word to another, a letter at a time: FILE FROM TO.
fn patterns(word) { (0..word.length).map(|at| word[0..at] + "?" + word[at + 1..]) }

let similar = Hash([]);
for word in read_lines(ARGS[0]) {
    for pattern in patterns(word) { similar[pattern].push(word) }
}

let ladders = [[ARGS[1]]];
let seen = Set([ARGS[1]]);
while !ladders.is_empty() && ARGS[2] !in seen {
    ladders = ladders.flat_map(|ladder| {
        let steps = patterns(ladder.last()).flat_map(|pattern| similar[pattern]);
        steps.filter(|word| seen.add(word)).map(|word| ladder + [word])
    });
}
puts ladders.find(|ladder| ladder.last() == ARGS[2])?.join(" ") ?? "There is no ladder.";
