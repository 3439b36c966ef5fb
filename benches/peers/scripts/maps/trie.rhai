// Puts made-up words into a trie of maps, and counts the words that have each of some prefixes.

fn empty() { #{ words: 0, children: (0..6).map(|_| nil) } }

fn added(node, word, at) {
    node = node ?? empty();
    node.words += 1;
    if at < word.len() {
        let letter = word[at].to_int() - 97;
        node.children[letter] = added(node.children[letter], word, at + 1);
    }
    node
}

fn with_prefix(node, prefix) {
    for letter in prefix {
        node = node.children[letter.to_int() - 97];
        if node == nil { return 0 }
    }
    node.words
}

fn word_of(number) {
    let word = "";
    while number > 0 {
        word += "abcdef"[number % 6];
        number /= 7;
    }
    word
}

let root = empty();
let found = 0;
for n in 1..=60000 {
    root = added(root, word_of(n * 7919 % 200003), 0);
    found += with_prefix(root, word_of(n));
}
puts found;
