//! Patterns, calls of closures by name, and constants in functions.

use super::{check_both_ways, check_everywhere};

#[test]
fn a_pattern_takes_an_array_apart() {
    check_everywhere(
        "fn swap([a, b], c) { [b, a, c] }",
        &[
            ("let [a, b] = [1, 2]; let [a, b] = [b, a]; [a, b]", "=> [2, 1]"),
            ("[a, b] = [0, 1]; for _ in 0..10 { [a, b] = [b, a + b] } a", "=> 55"),
            (
                "let pair = [[1], [2]]; let [a, _] = pair; a.push(3); [a, pair]",
                "=> [[1, 3], [[1], [2]]]",
            ),
            (
                "let a = [1, 2, 3]; let m = #{}; [a[0], a[2], m.x] = [a[2], a[0], 7]; [a, m]",
                r#"=> [[3, 2, 1], #{"x": 7}]"#,
            ),
            (
                "let all = []; for [key, [x, y]] in [[1, [2, 3]], [4, List([5, 6])]] { all.push(key + x * y) } all",
                "=> [7, 34]",
            ),
            ("let all = []; for ([x, _], i) in [[7, 8]] { all.push([x, i]) } all", "=> [[7, 0]]"),
            (
                r#"let n = 0; for [_, count] in if true { "aab".tally() } else { [] } { n += count } n"#,
                "=> 3",
            ),
            ("[[1, 2], [3, 4]].map(|[a, _]| a)", "=> [1, 3]"),
            ("[[1, 2], [3, 4]].reduce(|sum, [a, b]| sum + a * b, 0)", "=> 14"),
            ("[[1, 2]].map(|[a, b]| [[a, b]].map(|[c, d]| { c + d + a }))", "=> [[4]]"),
            ("let [f, _] = [|a, b| a + b, 0]; f(1, 2)", "=> 3"),
            ("let [a, b] = [1, 2]; switch a { 1 => [a, b] = [b, a], _ => () } [a, b]", "=> [2, 1]"),
            ("swap([1, 2], 3)", "=> [2, 1, 3]"),
            ("const [A, B] = [1, 2]; A + B", "=> 3"),
            ("let [a, b] = [1, 2, 3];", "has 2 part(s), but the value has 3"),
            ("[[1]].map(|[a, b]| a)", "has 2 part(s), but the value has 1"),
            ("for [a, [b]] in [[1, 2]] {}", "but the value is int"),
            ("let [a, a] = [1, 2];", "in the pattern twice"),
            ("let [a, 1] = [1, 2];", "is a name, `_` or another pattern"),
            ("let [a, b];", "needs `=`"),
            ("for [key, row] in [[1, [2]]] { row.push(key) }", "this change is lost"),
        ],
    );
    check_both_ways(
        "",
        &[
            ("let [q, _, r] = [3, 0, 1]", "=> [3, nil, 1]"),
            ("let [a,\nb] =\n[1, 2]", "=> [1, 2]"),
            ("let x = 1; let [a, b] = [x];", ":1:16\n"),
            ("let [a, b] = [1, 2]; b / (a - 1)", ":1:24\n"),
        ],
    );
}

#[test]
fn a_call_reaches_a_closure_if_no_function_takes_it() {
    let prelude =
        "fn twice(f, x) { f(f(x)) } fn all_of(items, f) { items.map(|x| f(x)) } fn own(x) { 0 }";
    check_everywhere(
        prelude,
        &[
            (
                "let double = |x| 2 * x; [double(4), twice(double, 1), all_of([1], double)]",
                "=> [8, 4, [2]]",
            ),
            ("let add = |a, b| a + b; [add(1, 2), add(Set(), 1)]", "=> [3, true]"),
            ("let own = |x| 1; let abs = |x| 7; [own(1), abs(-1)]", "=> [0, 1]"),
            ("let max = 3; [1, 5].map(|x| max(x, max))", "=> [3, 5]"),
            ("fact = |n| if n < 2 { 1 } else { n * fact(n - 1) }; fact(5)", "=> 120"),
            (
                "let ways = memoize(|self, n| if n < 2 { 1 } else { self(n - 1) + self(n - 2) }); ways(80)",
                "=> 37889062373143906",
            ),
            (
                "let f = |x| x + 1; let all = [|x| f(x), |x| [x].map(|y| f(f(y)))]; all.map(|g| g(1))",
                "=> [2, [3]]",
            ),
            (
                "let step = 2; let sum_to = |n| if n == 0 { 0 } else { [n].sum(|k| k * step + sum_to(k - 1)) }; sum_to(3)",
                "=> 12",
            ),
            ("let f = || 1; let g = || f(); f = || 2; g()", "=> 2"),
            ("let f = Fn(\"fib\"); f(10)", "=> 55"),
            ("let f = 1; f(2)", "function not found: f"),
            ("let f = |x| 1 / x; f(0)", "in a closure, called at"),
        ],
    );
}

#[test]
fn a_function_sees_the_constants_of_its_script() {
    let prelude =
        "const N = 3; const TABLE = [[1], [2]]; const MEMO = Hash(0); const SQUARE = |x| x * x;";
    check_both_ways(
        prelude,
        &[
            ("fn f() { [N, TABLE[1], TABLE.len(), SQUARE(N)] } f()", "=> [3, [2], 2, 9]"),
            (
                "fn f() { [0, 1].map(|i| [i].map(|j| TABLE[j][0] * N + SQUARE(i))) } f()",
                "=> [[3], [7]]",
            ),
            (
                "fn g() { TABLE.len() } fn f() { let n = 0; for row in TABLE { n += g() + row[0] } n + TABLE.sum(|row| g()) } f()",
                "=> 11",
            ),
            ("fn f(k) { MEMO[k] += N } f(1); f(1); MEMO", "=> {1 => 6}"),
            (
                "fn f(N) { N } fn g() { let N = 4; N } fn h() { N = 5; N } [f(1), g(), h(), N]",
                "=> [1, 4, 5, 3]",
            ),
            (
                "fn f() { let copy = TABLE; copy[0].push(5); [copy, TABLE] } f()",
                "=> [[[1, 5], [2]], [[1], [2]]]",
            ),
            ("fn f() { [1].map(|x| x * LATER) }\nconst LATER = 7;\nf()", "=> [7]"),
            ("fn f() { N }\nconst N = 4;\nf()", "=> 4"),
            ("class A { fn f() { N } } A().f()", "=> 3"),
            ("fn f() { TABLE.push(1) } f()", "constant"),
            ("fn f() { TABLE[0][0] = 1 } f()", "constant"),
            ("fn f() { N += 1 } f()", "constant"),
            ("let v = 1; fn f() { v } f()", "cannot see outer variables"),
        ],
    );
}
