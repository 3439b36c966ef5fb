let letters = "abcdefghijklmnop";
let words = [];
let state = 1;
for i in 0..300000 {
    let word = "";
    for place in 0..5 {
        state = state * 48271 % 2147483647;
        word += letters[state % 16];
    }
    words.push(word);
}
let groups = Hash([]);
for word in words {
    groups[word.chars().sorted().join("")].push(word);
}
puts `${groups.len()} ${groups.values().map(|group| group.len()).max()}`;
