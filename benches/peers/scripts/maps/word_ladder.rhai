// This program makes up a dictionary and finds the shortest ladders between words, changing one letter at a time.
const CONSONANTS = "bcdfghklmnprstvw";
const VOWELS = "aeiou";
const WORDS = 5000;
const PUZZLES = 20;

fn below(limit) {
    this.seed = (this.seed * 1103515245 + 12345) % 2147483648;
    this.seed / 256 % limit
}

fn pick(items) { items[this.below(items.len())] }

fn make_words(count) {
    let dice = #{ seed: 5 };
    let words = Set();
    while words.len() < count {
        words.add((0..5).map(|i| dice.pick(if i.is_even { CONSONANTS } else { VOWELS })).join());
    }
    words.to_a()
}

fn patterns(word) {
    (0..word.len()).map(|i| word[0..i] + "_" + word[i + 1..])
}

fn build_index(words) {
    let index = Hash([]);
    for word in words {
        for pattern in patterns(word) { index[pattern].push(word) }
    }
    index
}

fn trace(parents, word) {
    let path = [];
    while word != nil {
        path.unshift(word);
        word = parents[word];
    }
    path
}

fn ladder(index, start, goal) {
    let parents = Hash();
    parents[start] = nil;
    let queue = List([start]);
    while !queue.is_empty() {
        let word = queue.shift();
        if word == goal { return trace(parents, word) }
        for other in patterns(word).flat_map(|pattern| index[pattern]) {
            if other in parents { continue }
            parents[other] = word;
            queue.push(other);
        }
    }
    nil
}

let words = make_words(WORDS);
let index = build_index(words);
let dice = #{ seed: 77 };
let ladders = (1..=PUZZLES).map(|n| ladder(index, dice.pick(words), dice.pick(words))).filter(|path| path != nil);
puts `${ladders.len()} of ${PUZZLES} puzzles have a ladder.`;
puts "Lengths: " + ladders.map(|path| path.len()).tally().sorted().map(|size, count| `${size}:${count}`).join(" ");
puts "Longest: " + ladders.max_by(|path| path.len()).join(" > ");
let [pattern, group] = index.max_by(|pattern, group| group.len());
puts `The pattern ${pattern} fits ${group.sorted().join(", ")}.`;
