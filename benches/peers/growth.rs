//! Everyday lines at two sizes, to show that their cost grows as the job does.

use std::fs;

use crate::timing::{best_of, guesswork};

const SMALL: usize = 100_000;
const RUNS: usize = 3;

/// In each script, `SIZE` stands for the size.
const RHAI_JOBS: &[(&str, &str)] = &[
    (
        "`a = add(a, i)`",
        r#"fn add(a, i) { a.push(i); a } let a = []; for i in 0..SIZE { a = add(a, i) }"#,
    ),
    ("`a = a + [i]`", r#"let a = []; for i in 0..SIZE { a = a + [i] }"#),
    (
        "`t.left = insert(t.left, k)`",
        r#"fn insert(t, k) {
        if t == nil { return #{ key: k, left: nil, right: nil } }
        if k < t.key { t.left = insert(t.left, k) } else { t.right = insert(t.right, k) }
        t
    }
    let t = nil; for i in 0..SIZE / 5 { t = insert(t, i * 48271 % 1000003) }"#,
    ),
    (
        "`s \\|= Set([i])`, `s.last()`",
        r#"let s = Set(); for i in 0..SIZE { s |= Set([i]); s.last(); }"#,
    ),
    (
        "a linked list of maps",
        r#"fn sum(list) { let sum = 0; while list != nil { sum += list.n; list = list.rest } sum }
    let list = nil; for i in 0..SIZE / 5 { list = #{ n: i, rest: list } }
    for round in 0..10 { sum(list); }"#,
    ),
    (
        "`text.len()`, `text[i]`",
        r#"let text = "aé日" * SIZE; let i = 0;
    while i < text.len() { if text[i] == text[-1 - i] { i += 1 } i += 1 }"#,
    ),
    ("`text[i] = c`", r#"let text = "αβγ" * SIZE; for i in 0..text.len() { text[i] = 'ω' }"#),
    ("`text += c` up to a length", r#"let text = ""; while text.len() < 5 * SIZE { text += 'é' }"#),
    ("`h[k] += \"text\"`", r#"let h = Hash(""); for i in 0..SIZE { h[i % 3] += "text" }"#),
    (
        "`f(global::A)`",
        r#"const A = [1] * SIZE; fn at(a, i) { a[i] }
    fn run() { for i in 0..SIZE { at(global::A, i); } } run();"#,
    ),
    (
        "`f(grid[i + 1])`",
        r#"fn at(a, i) { a[i] } let grid = [[1] * SIZE] * 3;
    for i in 0..SIZE { at(grid[i % 2 + 1], i); }"#,
    ),
    (
        "an item given to a method or a closure",
        r#"fn of(a) { a[this] } let item = |a, i| a[i]; let grid = [[1] * SIZE] * 2;
    for i in 0..SIZE { i.of(grid[0]); item(grid[1], i); item.call(grid[1], i); }"#,
    ),
    (
        "a field as an argument",
        r#"class Box { fn init() { this.items = [1] * SIZE } } fn at(a, i) { a[i] }
    let box = Box(); for i in 0..SIZE { box.items[i] += at(box.items, i) }"#,
    ),
    (
        "an argument that a closure reads",
        r#"fn near(a, i) { [0, 1].sum(|step| a[i - step]) } let a = [1] * SIZE;
    for i in 0..SIZE { near(a, i); }"#,
    ),
    (
        "an item that a closure passes on, in a script",
        r#"fn at(a, i) { a[i] } let grid = [[1] * SIZE] * 2; (0..SIZE).sum(|i| at(grid[1], i));"#,
    ),
    (
        "a script's method on an argument",
        r#"fn item(i) { this[i] } fn at(a, i) { a.item(i) } let a = [1] * SIZE;
    for i in 0..SIZE { at(a, i); }"#,
    ),
    (
        "`key in map`, on an argument and a field",
        r#"fn has(map, key) { key in map } let map = #{}; for i in 0..SIZE / 5 { map[`${i}`] = i }
    class Box { fn init(map) { this.map = map } fn has(key) { key in this.map } } let box = Box(map);
    for i in 0..SIZE / 5 { assert(has(map, `${i}`) && box.has(`${i}`)) }"#,
    ),
    (
        "an entry of a `Hash` as an argument",
        r#"fn at(a, i) { a[i] } let h = Hash(); h[1] = [1] * SIZE; for i in 0..SIZE { at(h[1], i); }"#,
    ),
    (
        "`==` on nested arrays",
        r#"fn nest() { let a = [0.5]; for i in 0..SIZE / 10 { a = [a] } a }
    let a = nest(); let b = nest(); for round in 0..10 { assert(a == b) }"#,
    ),
];

const RUBY_JOBS: &[(&str, &str)] = &[
    (
        "Ruby's `g[i][j]` and `a[i]`",
        r#"def sum(g, n)
      t = 0
      n.times { |i| t += g[i % 2][i] + g[0].length }
      t
    end
    sum([[1] * SIZE] * 2, SIZE)"#,
    ),
    (
        "Ruby's `s[i]`",
        r#"def accents(s)
      (0...s.length).count { |i| s[i] == "é" }
    end
    accents("aé" * SIZE)"#,
    ),
    (
        "Ruby's `h[k] << x`",
        r#"h = {}
    SIZE.times { |i| h[i % 3] ||= []; h[i % 3] << i }"#,
    ),
];

pub fn run() {
    println!("| job | small | ten times the size | ratio |\n|---|---|---|---|");
    for (extension, jobs) in [("rhai", RHAI_JOBS), ("rb", RUBY_JOBS)] {
        for (name, code) in jobs {
            measure(name, extension, |size| code.replace("SIZE", &size.to_string()));
        }
    }
    let lines = |size| (0..size / 20).map(|n| format!("v{n} = {n};\n")).collect();
    measure("many lines of `vN = N;`", "rhai", lines);
    println!("\nA ratio near 10 is linear growth, and one near 100 is quadratic.");
}

fn measure(name: &str, extension: &str, code: impl Fn(usize) -> String) {
    let script = format!("{}/growth.{extension}", env!("CARGO_TARGET_TMPDIR"));
    let [small, large] = [SMALL, 10 * SMALL].map(|size| {
        fs::write(&script, code(size)).expect("Cargo has made the folder");
        let timed = best_of(RUNS, &mut guesswork([&script])).expect("guesswork is built");
        timed.cpu.as_secs_f64()
    });
    println!("| {name} | {small:.3} s | {large:.3} s | {:.1} |", large / small);
}
