//! Scripts mean the same with and without the fast path.

use std::collections::HashMap;

use super::{check_both_ways, check_everywhere};
use crate::common::{Folder, guesswork};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

const GRAMMAR: &str = include_str!("../../fixtures/random_programs.txt");
const MOVES_GRAMMAR: &str = include_str!("../../fixtures/random_moves.txt");
const NESTING: usize = 4;

const LIBRARY: &str = "const FACTOR = 3;
    fn total(items) { let sum = 0; for item in items { sum += scaled(item); } items.clear(); sum }
    fn failing(n) { if n > 1 { throw n; } 6 / n }
    fn scaled(n) { n * global::FACTOR }";
const PRELUDE: &str = r#"import "lib" as lib; import "lib";
const LIMIT = 2; const TABLE = [3, 1]; const MEMO = Hash(0);
fn twice(x) { 2 * x } fn same(x) { x } fn grown(x) { x.push(9); x } fn reads_i() { i }
fn bump() { this += 1; this } fn bump_first() { this[0] += 1 } fn int.typed() { this - 1 }
fn apply(items, f) { let before = items.len(); try { f.call() } catch { f.call(before) } before + items.sum() }
fn first_sum(rows, i) { if rows.is_empty() || rows[0].is_empty() { return -1 } grown(rows[i]).sum() + rows[0].len() }
fn row_sums(rows, other) { let n = 0; for row in rows { n += row.sum() + other[0].len(); } n + pair(rows[0], other[0]) }
fn rows_and(rows, f) { let n = 0; for row in rows { n += f.call() + row.sum(); } n } fn pair(x, y) { x.len() * 10 + y.len() }
fn through(rows, f) { rows[0].map(f).sum() + rows.sum(|row| row.map(f).len()) + rows[0].sum() }
class Cell { fn init(n) { this.n = n; this.items = [1, 2]; this.other = this; this.table = Hash([]) } private fn hidden() { 1 }
    fn grow(by) { this.n += by + this.hidden(); this.n } fn itself() { this } fn total(f) { this.items.sum(|x| f(x) + this.n) } }
class Caller { fn init(action) { this.action = action } fn twice(x) { this.action(this.action(x)) } }
class Wide extends Cell { fn init(n) { this.width = 2; super.init(n) } fn grow(by) { super.grow(by * this.width) } }
fn p0(i, a, h) { a.len() + i } fn q0(a, i, h) { a[0] = i; a.sum() } fn r0(i, h) { this.len() }
"#;

const MOVES_PRELUDE: &str = "
fn tree(n) { if n == 0 { nil } else { #{n: n, next: tree(n - 1), kids: [tree(n - 1), tree(n / 2)]} } }
const TREE = tree(3);
fn total(t) { if t == nil { 0 } else { (t.n + 3 * total(t.next) + 5 * total(t.kids[0]) + 7 * total(t.kids[1])) % 9973 } }
fn depth(t) { let n = 0; while t != nil { n += t.n; t = if n % 2 == 0 { t.next } else { t.kids[0] } } n }
fn same(t) { t } fn second(t, u) { u } fn pass(t) { t } fn f0(t) { t?.next ?? t }
fn changed(t) { if t != nil { t.n += 1; t.next = changed(t.next) } t }
fn failing(t, fails) { t = changed(t); if fails { throw 1 } t }
fn twins(a, b) { let n = 0; for x in a { let c = b; c[0] = x; c[1] = nil; n += total(c[0]) + total(b[1]) + total(x) } n }
class Holder { fn init(t) { this.tree = t } fn keep(t) { let old = this.tree; this.tree = t ?? old; old }
    fn meddle(t) { this.tree.n += 1; total(t.next) + total(t) + total(this.tree) }
    fn meddle_later(p) { let read = || total(p); this.tree.n += 1; read.call() + total(this.tree) } }
fn both(t, u) { let h = Hash(); h[0] = t; h[1] = u; h }
fn meddle_with(h, p) { h[0].n += 1; h[1].kids.reverse(); total(p) + total(h[1]) }
fn grown() { this.n += 1; this.next } fn itself(p) { if this.n > total(p) % 5 { this } else { p } }
fn grown_copy(t) { t.grown(); t.itself(t) } fn getter(p) { let get = || p; get }
fn captures(p, q) { for x in q.kids { if x != nil { return [0, 1].map(|k| p.kids[k] ?? q)[x.n % 2] } } [1].map(|k| p.next ?? q)[0] }
fn weigh(p, q) { let n = [0, 1].sum(|k| total(p.kids[k]) + p.kids.len()); n + q.kids.sum(|x| total(x) + depth(p)) + total(p) }
";

#[derive(Default)]
struct Forms {
    all: Vec<&'static str>,
    ends: Vec<&'static str>,
}

struct Writer {
    forms: HashMap<&'static str, Forms>,
    random: Xoshiro256PlusPlus,
}

impl Writer {
    fn new(grammar: &'static str, seed: u64) -> Self {
        let mut forms: HashMap<_, Forms> = HashMap::new();
        for line in grammar.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
            let (kind, form) = line.split_once(' ').unwrap();
            let of_kind = forms.entry(kind.trim_end_matches([':', '.'])).or_default();
            of_kind.all.push(form);
            of_kind.ends.extend(kind.ends_with('.').then_some(form));
        }
        Self { forms, random: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    fn expand(&mut self, form: &str, nesting: usize) -> String {
        let mut parts = form.split('<');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            match part.split_once('>').filter(|(kind, _)| self.forms.contains_key(kind)) {
                Some((kind, rest)) => {
                    let Forms { all, ends } = &self.forms[kind];
                    let form =
                        *if nesting == 0 { ends } else { all }.choose(&mut self.random).unwrap();
                    text += &self.expand(form, nesting.saturating_sub(1));
                    text += rest;
                }
                None => text += &format!("<{part}"),
            }
        }
        text
    }

    /// Entries for the prompt. What an error leaves behind is compared too.
    fn program(&mut self) -> String {
        let start = "let i = 1; let a = [3, 1, 2]; let h = Hash(0);";
        let mut entries = vec![(0, format!("{start} <variables>"))];
        for level in 1..=2 {
            let body = "<variables> <guarded> <statement> <show>; <int>";
            entries.push((level - 1, format!("fn p{level}(i, a, h) {{ {body} }}")));
            entries.push((level - 1, format!("fn q{level}(a, i, h) {{ {body} }}")));
            entries.push((level - 1, format!("fn r{level}(i, h) {{ let a = [0]; {body} }}")));
        }
        for level in [0, 0, 1, 2] {
            entries.push((level, "for round in 0..3 { <statement> <guarded> }".to_owned()));
            entries.push((level, "<show>".to_owned()));
            let body = "<variables> for round in 0..2 { <guarded> <guarded> } <statement> <show>";
            entries.push((level, format!("fn run() {{ {start} {body} }} b.run(); b.run()")));
        }
        let line = |(level, form): (usize, String)| {
            self.expand(&form, NESTING).replace('@', &level.to_string()) + "\n"
        };
        entries.into_iter().map(line).collect()
    }

    /// A script for the grammar of moves. Its last loop is outside any `try`, so an error ends it.
    fn script_of_moves(&mut self) -> String {
        let show = "puts [total(t), total(u), total(v), total(o.tree), total(h[0]), total(h[1]), total(global::TREE)];";
        let mut lines = Vec::new();
        for level in 1..=2 {
            let body = "<variables> <statement> <statement> <tree>";
            lines.push((level - 1, format!("fn f{level}(t) {{ t = t ?? tree(2); {body} }}")));
        }
        let calls =
            "for round in 0..2 { try { puts total(f@(<tree>)); } catch (e) { puts type_of(e); } }";
        lines.push((0, "let t = tree(4); <variables>".to_owned()));
        lines.extend([1, 2, 1, 2].map(|level| (level, format!("{calls} {show}"))));
        lines.push((0, format!("<fold> <fold> {show}")));
        lines.push((0, format!("for round in 0..3 {{ <statement> <statement> }} {show}")));
        let line = |(level, form): (usize, String)| {
            self.expand(&form, NESTING - 1).replace('@', &level.to_string()) + "\n"
        };
        lines.into_iter().map(line).collect()
    }
}

/// The prompt's output and its errors, line by line.
fn run(folder: &Folder, entries: &str, options: &[&str]) -> Vec<String> {
    let ran = folder.run(options, entries);
    ran.stdout.lines().chain(ran.stderr.lines()).map(without_closure_names).collect()
}

/// Rhai names a closure by a hash that differs from run to run.
fn without_closure_names(line: &str) -> String {
    let parts = line.split("anon$").enumerate();
    parts.map(|(at, part)| if at == 0 { part } else { &part[16..] }).collect()
}

/// The options that run `code` with the fast path, and without it.
fn both_ways(code: &str) -> [Vec<&str>; 2] {
    [vec!["-e", code], vec!["--no-fast-path", "-e", code]]
}

fn program_count() -> u64 {
    std::env::var("FAST_PATH_PROGRAMS").map_or(150, |count| count.parse().unwrap())
}

#[test]
fn random_moves_and_loans_cannot_be_told_from_copies() {
    let mut lines = 0;
    for seed in 0..2 * program_count() {
        let script =
            format!("{MOVES_PRELUDE}{}", Writer::new(MOVES_GRAMMAR, seed).script_of_moves());
        let folder = Folder::new().with("a.rhai", &script);
        let [fast, plain] = [&["a.rhai"][..], &["--no-fast-path", "a.rhai"]]
            .map(|options| run(&folder, "", options));
        assert_eq!(fast, plain, "seed {seed}:\n{script}");
        lines += fast.iter().filter(|line| line.starts_with('[')).count() as u64;
    }
    assert!(lines > 6 * program_count(), "too few statements ran: {lines}");
}

#[test]
fn random_programs_give_the_same_output_and_errors() {
    let programs = program_count();
    let folder = Folder::new().with("lib.rhai", LIBRARY);
    let (mut lines, mut errors) = (0, 0);
    for seed in 0..programs {
        let entries = format!("{PRELUDE}{}", Writer::new(GRAMMAR, seed).program());
        let [fast, plain] =
            [&[][..], &["--no-fast-path"]].map(|options| run(&folder, &entries, options));
        let differing = fast.iter().zip(&plain).find(|(fast, plain)| fast != plain);
        assert_eq!(differing, None, "seed {seed}:\n{entries}");
        assert_eq!(fast.len(), plain.len(), "seed {seed}:\n{entries}");
        lines += fast.iter().filter(|line| line.starts_with('[')).count();
        errors += fast.iter().filter(|line| line.starts_with("error")).count();
    }
    assert!(lines > 10 * programs as usize, "too few statements ran: {lines}");
    assert!(errors > programs as usize, "too few errors came up: {errors}");
}

/// Each holds an array of 1.6 MB in 200 nested calls.
#[test]
fn what_is_only_read_is_not_copied() {
    for code in [
        "fn f(n, a) { if n == 0 { a.len() } else { f(n - 1, a) + a[0] } } f(200, big)",
        "fn f(n, g) { if n == 0 { big_of(0, g[0]) } else { f(n - 1, g) + g[0][0] } } f(200, [big])",
        "fn f(t) { if t.next == nil { t.items.len() } else { f(t.next) + t.depth * 0 } }
         let t = #{items: big}; for depth in 0..200 { let inner = t; t = #{next: inner, depth: depth}; } f(t)",
        "fn f(t) { for next in t.all { return f(next) + 0; } t.items.len() }
         let t = #{items: big, all: []}; for depth in 0..200 { let inner = t; t = #{all: [inner]}; } f(t)",
        "fn f(n, a) { if n == 0 { a.len() } else { n.m(a) + a[0] } } fn m(a) { f(this - 1, a) } f(200, big)",
        "fn f(n, g) { if n == 0 { g[0].len() } else { g[1].sum(|x| x) + f(n - 1, g) + g[0][0] } } f(200, [big, [0]])",
        "fn f(n, a) { if n == 0 { a.len() } else { a.find(|x| true) + f(n - 1, a) + a[0] } } f(200, big)",
        "const G = [big, [0]]; fn f(n) { if n == 0 { G[0].len() } else { G[1].sum(|x| x) + f(n - 1) } } f(200)",
        "const A = big; fn f(n, a) { if n == 0 { a.len() } else { f(n - 1, global::A) + a[0] } } f(200, [0])",
        "class Box { fn init(a) { this.a = a } fn f(n, a) { if n == 0 { a.len() } else { this.f(n - 1, this.a) + a[0] } } }
         Box(big).f(200, [0])",
        "fn f(n, a) { if n == 0 { a.len() } else { [0].sum(|i| f(n - 1, a) + a[i]) } } f(200, big)",
        "fn f(n, g) { if n == 0 { g[0].len() } else { [0].sum(|i| f(n - 1, g) + g[i].first()) } } f(200, [big])",
        "const A = big; fn f(n, a) { if n == 0 { a.len() } else { [0].sum(|i| f(n - 1, A) + a[i]) } } f(200, [0])",
        "fn f(n, a) { a.m(n) + a[0] } fn m(n) { if n == 0 { this.len() } else { f(n - 1, this) } } f(200, big)",
        "fn f(n, h, a) { if n == 0 { a.len() } else { f(n - 1, h, h[0]) + a[0] } } let h = Hash(); h[0] = big; f(200, h, [0])",
        "class Box { fn init(a) { this.a = a } fn f(n) { if n == 0 { len(this.a) } else { index_of(this.a, this.f(n - 1) - 1) + 1 } } }
         Box(big).f(200)",
    ] {
        let code = format!("fn big_of(n, a) {{ a.len() }} let big = (0..100000).to_array(); {code}");
        guesswork(&["--max-memory", "100", "-e", &code], "").shows(0, "100000");
        guesswork(&["--max-memory", "100", "--no-fast-path", "-e", &code], "").shows(1, "out of memory");
    }
}

#[test]
fn a_variable_keeps_its_value_if_the_call_that_would_replace_it_fails() {
    let add = "fn add(a, i) { a.push(i); if i == 2 { throw i } a } fn fill() { a = []; for i in 0..3 { a = add(a, i) } }";
    let fill = "for i in 0..3 { a = add(a, i) }";
    let at_prompt = guesswork(&[], &format!("{add}\na = []\n{fill}\na\n"));
    assert_eq!(at_prompt.stdout.lines().last(), Some("=> [0, 1]"));
    for code in [
        format!("let a = []; try {{ {fill} }} catch {{}} a"),
        format!("fn run() {{ let a = []; try {{ {fill} }} catch {{}} a }} run()"),
        "let a = nil; try { fill!() } catch {} a".to_owned(),
    ] {
        guesswork(&["-e", &format!("{add} {code}")], "").shows(0, "[0, 1]");
    }
}

#[test]
fn a_closure_and_its_function_see_each_change_to_a_captured_variable() {
    let library = "fn bump() { this += 1 } fn ignore(x) {}
        class Counter { fn init() { this.n = 0 } fn step() { this.n += 1 } }";
    for (value, change, expected) in [
        ("1", "v += 1", "2"),
        ("1", "v.bump()", "2"),
        ("1", "v.call(|| this += 1)", "2"),
        ("1", "curry(|x| { x += 1; x }, v).call()", "2"),
        ("1", "call(|x| { x += 1; x }, v)", "2"),
        ("1", "v.set_bit(1, true)", "3"),
        ("5", "v[0..2].set_bit(1, true)", "7"),
        ("1", "[0].each(|_| { v = 2; })", "2"),
        ("[1]", "v = v.zip(v)", "[[1, 1]]"),
        ("[1]", "v.each(|x| v.push(x))", "[1, 1]"),
        ("[1]", "try { [0].each(|_| { v.push(2); throw 1 }) } catch {}", "[1, 2]"),
        (r#"[#{f: Fn("clear")}]"#, "v[0].f()", "[#{}]"),
        ("[1]", "v[0] = 2", "[2]"),
        ("[1]", "v.push(2)", "[1, 2]"),
        ("[1]", "push(v, 2)", "[1, 2]"),
        ("[1]", "v[0].bump()", "[2]"),
        ("[1]", "v.each(|| this += 1)", "[2]"),
        ("[[1]]", "v[0].push(2)", "[[1, 2]]"),
        ("#{n: 1, sum: || this.n += 1}", "v.sum()", r#""n": 2"#),
        ("[#{n: 1, len: || this.n += 1}]", "v[0].len()", r#""n": 2"#),
        ("Counter()", "v.step()", "n: 1"),
    ] {
        for body in [
            format!("let read = || v; {change}; ignore(v); read.call()"),
            format!("let change = || {{ {change}; v }}; change.call(); v"),
            format!("[0].each(|_| {{ {change}; }}); v"),
            format!("let read = [0].map(|_| || v)[0]; {change}; read.call()"),
        ] {
            let code = format!(
                "{library} fn f(v) {{ {body} }}
                 fn main() {{ let own = {value}; let kept = own.to_string(); let seen = f(own); [seen, own.to_string() == kept] }} main()"
            );
            let [fast, plain] = both_ways(&code).map(|options| guesswork(&options, "").output());
            assert!(fast == plain && fast.contains(expected), "{code}\n{fast}{plain}");
        }
    }
}

#[test]
fn a_function_style_call_treats_a_variable_alike_after_any_closure() {
    for (call, expected) in [
        ("let last = pop(a)", "[[], 0]"),
        ("map(a, || this += 1)", "[[1], 0]"),
        ("let seen = is_shared(a)", "[[1], true]"),
    ] {
        let body = format!("let seen = 0; let a = [1]; [0].each(|x| a); {call}; puts [a, seen];");
        for code in [format!("fn f() {{ {body} }} f();"), body] {
            let folder = Folder::new().with("s.rhai", &code);
            for options in [&["s.rhai"][..], &["--no-fast-path", "s.rhai"]] {
                folder.run(options, "").shows(0, expected);
            }
        }
    }
}

#[test]
fn a_switch_takes_a_character_for_the_string_that_it_equals() {
    check_everywhere(
        "",
        &[
            (r#""ab+".map(|c| switch c { "a" => 1, 'b' => 2, _ => 3 })"#, "=> [1, 2, 3]"),
            (
                r#"["é", "b", "ab", ""].map(|s| switch s { 'é' | 'a' => 1, "b" => 2, _ => 3 })"#,
                "=> [1, 2, 3, 3]",
            ),
            (
                r#"['a', "a", 97].map(|x| switch x { 'a' => 1, "a" => 2, 0..100 => 3 })"#,
                "=> [1, 2, 3]",
            ),
            (r#""aa".map(|c, i| switch c { "a" if i > 0 => 1, _ => 2 })"#, "=> [2, 1]"),
        ],
    );
}

#[test]
fn a_constant_array_can_be_read_with_get() {
    check_everywhere(
        "",
        &[("const A = [1, 2]; [A.get(0), A.get(-1), A.get(2), A.get(-3)]", "=> [1, 2, nil, nil]")],
    );
}

#[test]
fn a_method_with_a_written_closure_gives_what_its_native_function_does() {
    let methods = [
        "all", "any", "count", "each", "filter", "find", "map", "max_by", "min_by", "reject", "sum",
    ];
    let receivers = [
        "[]",
        "[3, 1, 2, 1]",
        "[[2], [1], [2, 0]]",
        "[0.1, 2 ** 70, 0.2]",
        "(2..5)",
        "(2..=5)",
        "(5..2)",
        r#""ab""#,
        "List([2, 1])",
        "[1, 1, 2].tally()",
        "#{a: 1}",
        "#{sum: |f| 7, map: |f| this.map = 1}",
        "Bag([2, 1])",
        "nil",
    ];
    let results = [
        "x",
        "x == 1",
        "nil",
        "1",
        "[x, n]",
        "{ n += 1; n < 2 }",
        "{ if n == 1 { throw x } n += 1; true }",
    ];
    let mut entries = String::from(
        "class Bag { fn init(items) { this.items = items } private fn each(f) { 8 } fn any(f) { this.each(|x| x) } };\n",
    );
    for method in methods {
        for result in results {
            for receiver in receivers {
                let call = format!(".{method}(|x| {result})");
                let calls = ["a", "copy(a)", "bag.items", "rows[0]"]
                    .map(|it| format!("try {{ puts [{it}{call}] }} catch (e) {{ puts [e] }}"));
                entries += &format!(
                    "fn copy(a) {{ a }} fn f(a) {{ let n = 0; let bag = Bag(a); let rows = [a]; {} puts [n, a, rows] }} f({receiver});\n",
                    calls.join(" ")
                );
            }
        }
    }
    let [fast, plain] =
        [&[][..], &["--no-fast-path"]].map(|options| run(&Folder::new(), &entries, options));
    assert_eq!(fast.iter().zip(&plain).find(|(fast, plain)| fast != plain), None);
    assert_eq!([fast.len(), plain.len()], [5 * methods.len() * results.len() * receivers.len(); 2]);
}

#[test]
fn a_copy_that_is_made_during_a_loop_shares_no_item() {
    check_both_ways(
        "fn run(rows, same) { let copy = nil; for row in rows { copy = copy ?? same } copy }",
        &[(
            "fn main() { let g = [[1], [2]]; let a = run(g, g); let b = a; b[0][0] = 9; [a, b, g] } main()",
            "=> [[[1], [2]], [[9], [2]], [[1], [2]]]",
        )],
    );
}

#[test]
fn the_short_cuts_for_text_sets_and_equality_give_the_usual_values() {
    check_everywhere(
        r#"const LONG = "aé日" * 20;"#,
        &[
            (
                "let s = LONG; let copy = s; s[40] = '🎲'; s += 'z'; s[-2] = 'y'; [s.len(), s[41], s[39..42], s[-2..], copy[40]]",
                r#"=> [61, '日', "a🎲日", "yz", 'é']"#,
            ),
            (
                r#"let a = ["abcd", "abcd"]; a[0][-1] = 'x'; a[1][-1].make_upper(); a"#,
                r#"=> ["abcx", "abcD"]"#,
            ),
            ("let s = LONG; s[60] = 'x'; s", "out of bounds"),
            (
                "let a = Set([1]); let b = a; a |= Set([2]); a |= Set([3]); a -= Set([1]); a |= a; [a, b]",
                "=> [Set[2, 3], Set[1]]",
            ),
            (
                "let s = Set(1..5); s.delete(4); [s.last(), s.last(2), [1, 1].tally().last()]",
                "=> [3, [2, 3], [1, 2]]",
            ),
            (
                r#"[[[1.0]] == [[1]], #{a: [1]} != #{a: [1]}, #{a: 1} == #{b: 1}, [1, "a"] == [1, 2]]"#,
                "=> [true, false, false, false]",
            ),
            (
                "(0..5).map(|n| switch n { 1 if n > 5 => 'a', 1 => 'b', 0..4 if n % 2 == 0 => 'c', 3..9 => 'd' })",
                "=> ['c', 'b', 'c', 'd', 'd']",
            ),
            (
                "let n = -7; [div(n, 2), modulo(n, 2), div(n, -2), modulo(7, -2)]",
                "=> [-4, 1, 3, -1]",
            ),
        ],
    );
}

#[test]
fn variables_with_and_without_let_keep_their_places() {
    let code = r#"a = 1; let x = 10; b = 2; let x = 20; let y = 30; a = 3; eval("let z = 40"); c = 4; b = 5; [a, b, c, x, y, z]"#;
    guesswork(&["-e", code], "").shows(0, "[3, 5, 4, 20, 30, 40]");
}

#[test]
fn a_lent_item_is_back_in_its_place_after_an_error() {
    let entries = "fn f(row) { row.push(3); throw 1; } g = [[1], [2]];
        for n in 0..1 { f(g[1]); }
        for row in g { f(row); }
        g\n";
    guesswork(&[], entries).shows(1, "=> [[1], [2]]\n");
}

#[test]
fn the_variable_of_a_loop_over_a_constant_can_change() {
    let code =
        "const T = [1, 2]; fn f() { let n = 0; for i in global::T { i *= 5; n += i; } n } [f(), T]";
    for options in both_ways(code) {
        guesswork(&options, "").shows(0, "[15, [1, 2]]");
    }
}

#[test]
fn a_copy_of_a_constant_can_change_and_the_constant_cannot() {
    let folder = Folder::new().with("lib.rhai", "export const T = [[1], [2]];");
    for constant in ["global::T", "lib::T"] {
        for (body, status, shown) in [
            ("let a = []; a += @; a[-1] += 5; [a, @]", 0, "[[[1], [2, 5]], [[1], [2]]]"),
            ("let h = Hash(); h[1] = @; h[1][0][0] = 5; h[1]", 0, "[[5], [2]]"),
            ("let a = [0]; a.push(@); a[1][0].push(5); a", 0, "[0, [[1, 5], [2]]]"),
            ("@.push(5); @", 1, "constant"),
        ] {
            let body = body.replace('@', constant);
            let code =
                format!(r#"import "lib" as lib; const T = [[1], [2]]; fn f() {{ {body} }} f()"#);
            for options in both_ways(&code) {
                folder.run(&options, "").shows(status, shown);
            }
        }
    }
}

#[test]
fn methods_that_read_an_entry_leave_it() {
    for (entry, links) in [
        (r#""a b""#, ".split().len()"),
        (r#""a b""#, ".chars.to_array()"),
        (r#""a b""#, "?.to_upper().to_chars().len()"),
        ("123", ".digits().sum()"),
        ("10 ** 30", ".digits().len()"),
        ("[1, 2]", ".lazy().map(|x| x).first()"),
        ("[1, 2]", ".zip([3, 4])[0].len()"),
        ("[1, 2]", "[0..1].len()"),
        ("[1, 2].tally()", ".keys().len()"),
    ] {
        let code = format!(
            "let stored = Hash(); stored[1] = {entry}; let missing = Hash({entry}); let rows = [stored];
             let results = [stored[1]{links}, missing[1]{links}, rows[0][1]{links}];
             for n in 0..2 {{ results += [stored[1]{links}, missing[n]{links}, rows[0][1]{links}]; }}
             [stored[1] == {entry}, missing.len(), results.uniq().len()]"
        );
        for options in both_ways(&code) {
            assert_eq!(guesswork(&options, "").output(), "[true, 0, 1]\n", "{entry}{links}");
        }
    }
}

#[test]
fn an_entry_can_be_changed_through_its_fields_and_set_to_nil() {
    let code =
        "let h = Hash(#{items: []}); h[1].items.push(5); for n in 2..4 { h[n].items.push(n); }
                h[3] = nil; h";
    for options in both_ways(code) {
        guesswork(&options, "")
            .shows(0, r#"{1 => #{"items": [5]}, 2 => #{"items": [2]}, 3 => nil}"#);
    }
}

#[test]
fn a_captured_text_prints_as_itself() {
    let code = r#"let s = "%d"; let f = || { puts s; puts format(s, 1); }; f.call();"#;
    for options in both_ways(code) {
        assert_eq!(guesswork(&options, "").output(), "%d\n1\n");
    }
}
