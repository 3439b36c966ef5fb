//! What `:help` says of the language's keywords.

/// Each row has some keywords, what they do, an example, and the example's value.
const KEYWORD_HELP: [(&[&str], &str, &str, &str); 18] = [
    (
        &["let"],
        "Declares a variable, or with a pattern several. A plain assignment does too.",
        "let [a, b] = [6, 7]; a * b",
        "42",
    ),
    (
        &["const"],
        "Declares a variable that cannot change. At the top level, every function sees it.",
        "const SIZE = 4; SIZE",
        "4",
    ),
    (
        &["global"],
        "Names a top-level constant, even where a variable of its name hides it.",
        "const SIZE = 4; fn size() { global::SIZE } size()",
        "4",
    ),
    (
        &["fn"],
        "Defines a function, whose value is that of its last statement. A closure is |n| n + 1.",
        "fn square(n) { n * n } square(12)",
        "144",
    ),
    (
        &["class", "extends", "super", "init"],
        "Defines a class. init makes the fields of an instance, and super calls the parent's method.",
        "class A { fn init(n) { this.n = n } } class B extends A { fn init() { super.init(7) } } B()",
        "#<B n: 7>",
    ),
    (
        &["return"],
        "Leaves a function with a value.",
        "fn sign(n) { if n < 0 { return -1 } 1 } sign(-5)",
        "-1",
    ),
    (
        &["this"],
        "In a function called as a method, the value before the dot.",
        "fn double() { this *= 2 } let n = 21; n.double(); n",
        "42",
    ),
    (
        &["if", "else"],
        "Chooses by a condition, which must be true or false. It has a value.",
        "if 1 > 2 { \"a\" } else if 1 > 1 { \"b\" } else { \"c\" }",
        "\"c\"",
    ),
    (
        &["switch"],
        "Chooses by comparing a value with constants and ranges. _ takes the rest.",
        "switch 7 { 0 | 1 => \"few\", 2..10 => \"some\", _ => \"many\" }",
        "\"some\"",
    ),
    (
        &["for", "in"],
        "Runs a block for each item of a sequence. Alone, `x in items` asks whether it is there.",
        "let sum = 0; for n in 1..=4 { sum += n } sum",
        "10",
    ),
    (
        &["while"],
        "Repeats a block while a condition holds.",
        "let n = 1; while n < 100 { n *= 2 } n",
        "128",
    ),
    (
        &["do", "until"],
        "Runs a block, and repeats it while or until a condition holds.",
        "let n = 1; do { n *= 2 } until n > 100; n",
        "128",
    ),
    (
        &["loop", "break", "continue"],
        "loop repeats a block. break leaves any loop, with a value; continue starts its next round.",
        "let n = 0; loop { n += 1; if n < 5 { continue } break n }",
        "5",
    ),
    (
        &["throw", "try", "catch"],
        "throw raises any value as an error, and catch takes an error raised inside try.",
        "let why = nil; try { throw \"no\" } catch (error) { why = error } why",
        "\"no\"",
    ),
    (
        &["import", "as"],
        "Runs a script as a module. Without `as`, its functions need no prefix.",
        "import \"scripts/homework/hw9\" as hw9; hw9::fib(10)",
        "55",
    ),
    (
        &["export", "private"],
        "In a module, export shows a variable to importers. private hides a function, or a method.",
        "export const SIZE = 4; private fn helper() { 1 } helper()",
        "1",
    ),
    (&["true", "false"], "The two values of a condition.", "1 < 2 && !false", "true"),
    (&["nil"], "No value, also written (). `a ?? b` is b if a is nil.", "nil ?? 7", "7"),
];

pub fn page(keyword: &str) -> Option<String> {
    let (keywords, purpose, example, value) =
        KEYWORD_HELP.iter().find(|(keywords, ..)| keywords.contains(&keyword))?;
    Some(format!(
        "{}\n    {purpose}\n\n      >> {example}\n      => {value}\n",
        keywords.join(", ")
    ))
}
