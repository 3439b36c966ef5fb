// Scans formulas into tokens, parses them into trees of maps, and evaluates the trees.

fn is_digit(c) { c >= '0' && c <= '9' }
fn is_letter(c) { c >= 'a' && c <= 'z' }

fn scan(text) {
    let tokens = [];
    let i = 0;
    while i < text.len() {
        let start = i;
        if text[i] == ' ' {
            i += 1;
        } else if is_digit(text[i]) {
            while i < text.len() && is_digit(text[i]) { i += 1 }
            tokens.push(#{ kind: "number", value: text[start..i].to_i() });
        } else if is_letter(text[i]) {
            while i < text.len() && is_letter(text[i]) { i += 1 }
            tokens.push(#{ kind: "name", value: text[start..i] });
        } else {
            tokens.push(#{ kind: "symbol", value: text[i] });
            i += 1;
        }
    }
    tokens
}

fn accept(symbol) {
    if this.at == this.tokens.len() || this.tokens[this.at].kind != "symbol" { return false }
    if this.tokens[this.at].value != symbol { return false }
    this.at += 1;
    true
}

fn operand() {
    if this.accept('(') {
        let inner = this.terms();
        if !this.accept(')') { throw "a bracket is not closed" }
        return inner;
    }
    this.at += 1;
    this.tokens[this.at - 1]
}

fn product_of() {
    let tree = this.operand();
    while this.accept('*') { tree = #{ kind: "times", left: tree, right: this.operand() } }
    tree
}

fn terms() {
    let tree = this.product_of();
    loop {
        if this.accept('+') {
            tree = #{ kind: "plus", left: tree, right: this.product_of() };
        } else if this.accept('-') {
            tree = #{ kind: "minus", left: tree, right: this.product_of() };
        } else {
            return tree;
        }
    }
}

fn evaluate(tree, names) {
    switch tree.kind {
        "number" => tree.value,
        "name" => names[tree.value],
        "plus" => (evaluate(tree.left, names) + evaluate(tree.right, names)) % 10007,
        "minus" => (evaluate(tree.left, names) + 10007 - evaluate(tree.right, names)) % 10007,
        "times" => evaluate(tree.left, names) * evaluate(tree.right, names) % 10007,
    }
}

fn formula(depth, seed) {
    if depth == 0 { return ["width", "height", `${seed % 1000}`][seed % 3] }
    let symbol = ["+", "-", "*"][seed % 3];
    let text = `${formula(depth - 1, seed * 7 % 1009)} ${symbol} ${formula(depth - 1, seed * 11 % 1013)}`;
    if seed % 2 == 0 { `(${text})` } else { text }
}

let total = 0;
for seed in 1..=120 {
    let parser = #{ tokens: scan(formula(9, seed)), at: 0 };
    let tree = parser.terms();
    for width in 0..8 { total += evaluate(tree, #{ width: width, height: seed }) }
}
puts total;
