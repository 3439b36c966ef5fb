// This program fills a spreadsheet with formulas, edits its numbers, and recomputes only the cells that depend on them.
const COLUMNS = ["A", "B", "C", "D", "E", "F"];
const ROWS = 60;
const EDITS = 1400;

class Cell {
    fn init() { this.text = "0"; this.value = nil; this.readers = Set() }
}

class Sheet {
    fn init() { this.cells = Hash(); this.computed = 0 }
    fn set(name, text) {
        this.cell(name).text = text;
        this.forget(name);
    }
    fn value(name) {
        let cell = this.cell(name);
        if cell.value == nil { cell.value = this.compute(name, cell.text) }
        cell.value
    }
    private fn cell(name) {
        if name !in this.cells { this.cells[name] = Cell() }
        this.cells[name]
    }
    private fn forget(name) {
        let cell = this.cell(name);
        if cell.value == nil { return }
        cell.value = nil;
        cell.readers.each(|reader| this.forget(reader));
    }
    private fn expand(argument) {
        if ":" !in argument { return [argument] }
        let [first, last] = argument.split(":");
        (first[1..].to_i()..=last[1..].to_i()).map(|row| `${first[0]}${row}`)
    }
    private fn compute(name, text) {
        this.computed += 1;
        if !text.starts_with("=") { return text.to_i() }
        let [operation, arguments] = text.captures(Regex(`^=(\w+)\((.*)\)$`));
        let sources = arguments.split(",").flat_map(|argument| this.expand(argument));
        for source in sources { this.cell(source).readers.add(name); }
        let values = sources.map(|source| this.value(source));
        switch operation {
            "SUM" => values.sum(),
            "PRODUCT" => values.product(),
            "MAX" => values.max(),
            "AVERAGE" => values.sum() / values.len(),
            _ => throw `unknown function ${operation}`,
        }
    }
}

let seed = 11;
let below = |limit| {
    seed = (seed * 1103515245 + 12345) % 2147483648;
    seed / 256 % limit
};

let sheet = Sheet();
for row in 1..=ROWS {
    sheet.set(`A${row}`, below(20).to_s());
    sheet.set(`B${row}`, below(500).to_s());
    sheet.set(`C${row}`, `=PRODUCT(A${row},B${row})`);
    sheet.set(`D${row}`, if row == 1 { "=SUM(C1)" } else { `=SUM(D${row - 1},C${row})` });
    sheet.set(`E${row}`, `=AVERAGE(C${max(row - 4, 1)}:C${row})`);
}
sheet.set("F1", `=MAX(E1:E${ROWS})`);
sheet.set("F2", `=SUM(F1,D${ROWS})`);

let history = (1..=EDITS).map(|edit| {
    sheet.set(`${COLUMNS[below(2)]}${1 + below(ROWS)}`, below(300).to_s());
    sheet.value("F2")
});
for row in 1..=3 {
    puts COLUMNS.map(|column| sheet.value(`${column}${row}`).to_s().rjust(9)).join();
}
puts `The total ranged from ${history.min()} to ${history.max()}, after ${sheet.computed} computations.`;
