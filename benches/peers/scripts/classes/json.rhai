// Parses a JSON text, character by character, and measures what it holds.

class Parser {
    fn init(text) { this.text = text; this.at = 0 }
    fn parse() {
        let value = this.value();
        this.skip_spaces();
        if this.at < this.text.len() { throw `text left at ${this.at}` }
        value
    }
    private fn peek() { if this.at < this.text.len() { this.text[this.at] } else { nil } }
    private fn advance() { let c = this.peek(); this.at += 1; c }
    private fn accept(wanted) {
        this.skip_spaces();
        if this.peek() != wanted { return false }
        this.at += 1;
        true
    }
    private fn expect(wanted) { if !this.accept(wanted) { throw `expected ${wanted} at ${this.at}` } }
    private fn skip_spaces() { while this.peek() == ' ' || this.peek() == '\n' { this.at += 1 } }
    private fn value() {
        this.skip_spaces();
        switch this.peek() {
            '{' => this.object(),
            '[' => this.array(),
            '"' => this.string(),
            't' => this.word("true", true),
            'f' => this.word("false", false),
            'n' => this.word("null", nil),
            _ => this.number(),
        }
    }
    private fn word(word, value) {
        for c in word { if this.advance() != c { throw `expected ${word}` } }
        value
    }
    private fn object() {
        let members = Hash();
        this.expect('{');
        if this.accept('}') { return members }
        loop {
            let key = this.string();
            this.expect(':');
            members[key] = this.value();
            if !this.accept(',') { break }
        }
        this.expect('}');
        members
    }
    private fn array() {
        let items = [];
        this.expect('[');
        if this.accept(']') { return items }
        loop {
            items.push(this.value());
            if !this.accept(',') { break }
        }
        this.expect(']');
        items
    }
    private fn string() {
        this.expect('"');
        let text = "";
        loop {
            let c = this.advance();
            if c == '"' { return text }
            text += if c == '\\' { this.advance() } else { c };
        }
    }
    private fn is_digit() { let c = this.peek(); c != nil && c >= '0' && c <= '9' }
    private fn number() {
        let sign = if this.accept('-') { -1 } else { 1 };
        let start = this.at;
        while this.is_digit() { this.at += 1 }
        sign * this.text[start..this.at].to_i()
    }
}

fn weight(value) {
    switch type_of(value) {
        "Hash" => value.sum(|key, member| key.len() + weight(member)),
        "array" => value.sum(|item| weight(item)),
        "string" => value.len(),
        "i64" => value,
        _ => 1,
    }
}

let records = (0..400).map(|n| {
    let scores = (0..6).map(|k| (n * k * 37) % 101 - 20);
    `{"id": ${n}, "name": "player \"${n * 7}\"", "active": ${n % 2 == 0}, "scores": ${scores},
  "home": {"city": "Zürich", "floor": ${n % 9}, "lift": null, "tags": []}}`
});
let text = `[${records.join(", ")}]`;
puts (0..12).sum(|round| weight(Parser(text).parse()) + round);
