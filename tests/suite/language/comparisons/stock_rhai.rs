//! Plain Rhai gives what Rhai's own engine does, unless it loses a change.

use guesswork::Error;

use super::{Grammar, assert_none, expand, programs, session};

const FUNCTIONS: &str = r#"
    fn show(v) {
        switch type_of(v) {
            "array" => v.reduce(|text, item| text + show(item) + ",", "[") + "]",
            "map" => show([v.keys(), v.values()]),
            "()" => "-",
            _ => "" + v
        }
    }
    fn grow(x) { this.push(x); this.len() }
    fn raise() { this += 1; this }
    fn count() { this.n += 1; this.n }
    fn plus(items, x) { items.push(x); items }
    fn each_of(f) { for x in this { f.call(x); } }
"#;
const START: &str = r#"let a = [1, 2, 3]; let b = [4, 5]; let g = [[1, 2], [3, 4]]; let n = 1; let i = 0; let s = "ab";
    let m = #{n: 1, list: [6, 7], inner: #{n: 2, list: [8, 9]}, next: || { this.n += 2; this.n }}; let all = [m.inner, m.inner];
    let peek = || n + a.len(); let add = |x| b.push(x);"#;

const GRAMMAR: &Grammar = &[
    ('D', &["0", "1", "-1", "i"]),
    (
        'L',
        &[
            "a",
            "b",
            "g[$D]",
            "m.list",
            "m.inner.list",
            "m[\"list\"]",
            "all[$D].list",
            "m?.inner?.list",
        ],
    ),
    ('O', &["m", "m.inner", "all[$D]"]),
    ('P', &["n", "$L[$D]", "$O.n"]),
    (
        'N',
        &[
            "$D",
            "n",
            "$P",
            "$P",
            "($N + $N)",
            "($N * $N % 7)",
            "$A.len()",
            "$A[$D]",
            "$L.grow($N)",
            "$P.raise()",
            "$O.count()",
            "m.next()",
            "peek.call()",
            "s.len()",
            "$A.reduce(|t, x| t + x, $N)",
            "$A.index_of(|x| x > $N)",
            "($L.pop() ?? 0)",
            "(if $N > $N { $N } else { $N })",
            "({ $S $N })",
            "(|x| x + $N).call($N)",
            "$A.reduce_rev(|t, x, k| t * 2 + k, 0)",
            "(switch $N { 0 => $N, 1..3 => $N, _ => 5 })",
            "($O.lost?.n ?? $N)",
            "len($L)",
        ],
    ),
    (
        'A',
        &[
            "$L",
            "$L",
            "[$N, $N]",
            "($A + $A)",
            "$A.map(|x| x + $N)",
            "$A.map(|x, k| k)",
            "$A.map(|| this * 2)",
            "($A.filter(|x| x != $N) + [0, 1])",
            "plus($A, $N)",
            "g.map(|row, k| row[0] + k)",
            "$A.zip($A, |x, y| x - y)",
            "all.map(|o| o.n)",
            "g.map(|row| row.pop() ?? 0)",
            "$A.extract(0, 2)",
        ],
    ),
    (
        'S',
        &[
            "$P += $N;",
            "$P = $N;",
            "$L = $A;",
            "$L += $A;",
            "$L.push($N);",
            "$L.insert($D, $N);",
            "$L.reverse();",
            "$L.sort();",
            "$L.sort(|x, y| y - x);",
            "$L.for_each(|| this += $D);",
            "$L.for_each(|k| this = k);",
            "$L.retain(|x, k| k < 3);",
            "add.call($N);",
            "$L.grow($N);",
            "$O.count();",
            "$P.raise();",
            "s += $N;",
            "s[0] = 'z';",
            "s.pad(4, 'x');",
            "i = 1 - i;",
            "for x in $A { n += x; $S }",
            "for (x, k) in $A { $P += k; }",
            "for (row, k) in g { n += row[0] * k; }",
            "if $N > 2 { $S } else { $S }",
            "try { $S throw 1; } catch (e) { if e != 1 { throw e; } $S }",
            "{ let c = $L; c[0] = $N; $L = c; }",
            "{ let f = || { $S 0 }; f.call(); $S f.call(); }",
            "$A.each_of(|x| n += x);",
            "for row in g { row.push(1); }",
        ],
    ),
];

#[test]
fn plain_rhai_gives_what_a_stock_engine_does() {
    let mut stock = rhai::Engine::new();
    stock.set_max_expr_depths(0, 0).set_max_call_levels(64);
    let mut ours = session();
    ours.choose_rhai();
    let (mut compared, mut tried, mut differences) = (0, 0, Vec::new());
    for mut chance in programs(600) {
        let statements = [0; 3].map(|_| expand(GRAMMAR, 'S', 4, &mut chance)).join("\n");
        let body =
            format!("{START}\n{statements}\nshow([a, b, g, n, s, m.n, m.list, m.inner, all])");
        let program = match tried % 2 {
            0 => format!("{FUNCTIONS}\n{body}"),
            _ => format!("{FUNCTIONS}\nfn main() {{ {body} }}\nmain()"),
        };
        tried += 1;
        let Ok(expected) = stock.eval::<String>(&program) else { continue };
        match ours.inspect(&program) {
            Ok(shown) if shown == format!("{expected:?}") => compared += 1,
            Err(Error::Script(message))
                if message.contains("this change is lost")
                    && statements.contains("for row in g") => {}
            other => differences.push(format!("{statements}\n here {other:?}\n Rhai {expected}")),
        }
    }
    assert_none(differences);
    assert!(compared * 2 > tried, "only {compared} of {tried} programs ran");
}
