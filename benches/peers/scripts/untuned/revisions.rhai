// This program revises a text many times, wraps each draft into lines, and lists the lines that changed.
const VOCABULARY =
    "the a river town morning slowly bridge under old market carried light stone and of boats".split(" ");
const WIDTH = 48;
const DRAFTS = 30;

fn below(limit) {
    this.seed = (this.seed * 1103515245 + 12345) % 2147483648;
    this.seed / 256 % limit
}

fn paragraph() {
    (0..20 + this.below(40)).map(|i| VOCABULARY[this.below(VOCABULARY.len())]).join(" ")
}

fn revise(paragraphs) {
    for edit in 0..6 {
        let place = this.below(paragraphs.len());
        switch this.below(4) {
            0 => paragraphs.insert(place, this.paragraph()),
            1 => { paragraphs.remove(place); }
            2 => paragraphs[place] = paragraphs[place].gsub("old", "ancient"),
            _ => paragraphs[place] += " at last",
        }
    }
    paragraphs
}

fn wrap(text) {
    let lines = [];
    for word in text.split(" ") {
        if lines.is_empty() || lines[-1].len() + word.len() >= WIDTH {
            lines.push(word);
        } else {
            lines[-1] += " " + word;
        }
    }
    lines
}

fn layout(paragraphs) { paragraphs.flat_map(|text| wrap(text) + [""]) }

fn diff(before, after) {
    let common = (0..=before.len()).map(|i| (0..=after.len()).map(|j| 0));
    for i in (0..before.len()).reversed() {
        for j in (0..after.len()).reversed() {
            common[i][j] = if before[i] == after[j] {
                common[i + 1][j + 1] + 1
            } else {
                max(common[i + 1][j], common[i][j + 1])
            };
        }
    }
    let changes = [];
    let [i, j] = [0, 0];
    while i < before.len() || j < after.len() {
        if before.at(i) == after.at(j) {
            i += 1;
            j += 1;
        } else if j == after.len() || (i < before.len() && common[i + 1][j] >= common[i][j + 1]) {
            changes.push(#{ sign: "-", line: i + 1, text: before[i] });
            i += 1;
        } else {
            changes.push(#{ sign: "+", line: j + 1, text: after[j] });
            j += 1;
        }
    }
    changes
}

let dice = #{ seed: 3 };
let drafts = [(1..=45).map(|n| dice.paragraph())];
for n in 1..DRAFTS { drafts.push(dice.revise(drafts.last())) }
let diffs = drafts.map(|draft| layout(draft)).each_cons(2).map(|[before, after]| diff(before, after));
let signs = diffs.flatten().map(|change| change.sign).tally();
puts `${DRAFTS} drafts added ${signs["+"]} lines and removed ${signs["-"]}.`;
for change in diffs.max_by(|changes| changes.len()).first(5) {
    printf("%s%4d |%s\n", change.sign, change.line, change.text);
}
