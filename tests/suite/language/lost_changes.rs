//! A change is made where it was meant, or it is an error. Each case runs with the fast path and without.

use crate::common::{Folder, screens};

const START: &str = "a = [[1], [2]]; objects = [#{n: 1, seen: Set()}]; fn bump() { this.n += 1 }";

fn screens_both_ways(cases: impl Iterator<Item = &'static str>) -> [Vec<String>; 2] {
    let entries: Vec<String> = cases.map(|case| format!("{START};\n{case}")).collect();
    [screens(&[], &entries), screens(&["--no-fast-path"], &entries)]
}

#[track_caller]
fn check_values(cases: &[(&'static str, &str)]) {
    for screens in screens_both_ways(cases.iter().map(|case| case.0)) {
        for (screen, (code, value)) in screens.iter().zip(cases) {
            assert_eq!(screen.trim_end(), format!("=> {value}"), "{code}");
        }
    }
}

#[track_caller]
fn check_lost(cases: &[(&'static str, &str)]) {
    for screens in screens_both_ways(cases.iter().map(|case| case.0)) {
        for (screen, (code, spelling)) in screens.iter().zip(cases) {
            assert!(
                screen.contains("error: this change is lost") && screen.contains(spelling),
                "{code}\n{screen}"
            );
        }
    }
}

#[test]
fn a_change_to_an_unread_copy_shows_the_spelling_that_works() {
    check_lost(&[
        ("for m in objects { m.n += 1 }", "`for i in 0..objects.len() { objects[i].n += 1 }`"),
        ("for m in objects { m.bump() }", "objects[i].bump()"),
        ("for m in objects { m.n += 1; puts m.seen }", "`m` is a copy"),
        ("for m in objects { if m.n > 0 { m.n -= 1 } }", "`m` is a copy"),
        (
            "for row in a { for i in 0..row.len() { if row[i] > 0 { row[i] = 0 } } }",
            "`row` is a copy",
        ),
        ("for x in [1, 2] { x *= 2 }", "`x` is a copy"),
        ("for (key, list) in [[1, [2]]].to_hash() { list.push(3) }", "`list` is a copy"),
        ("a.each(|r| r.push(2))", "`items.for_each(|| this.push(2))`"),
        ("a.each(|r| r.pop())", "`r` is a copy"),
        ("[[2, 1]].map(|r| r.sort())", "`r` is a copy"),
        ("[[2, 1]].map(|r| r.sort_by(|x, y| x - y))", "`r` is a copy"),
        ("objects.each(|m| m.bump())", "`m` is a copy"),
        (
            "fn f(a) { a[0] = 9; } f(a)",
            "drop the parameter, write `this[0] = 9` and call `a.f(...)`",
        ),
        ("for m in objects { m.n += m.n + 1 }", "objects[i].n += objects[i].n + 1"),
        ("for row in a { for i in 0..1 { row[i] = 1 } }", "for j in 0..a.len() { a[j][i] = 1 }"),
        ("{ let h = Hash(); let l = h[1] ?? []; l.push(1); h }", "`h[1] = l`"),
        ("{ let m = if a == [] { nil } else { objects[0] }; m.n = 2; objects }", "`m` is a copy"),
        ("{ let row = []; a.push(row); row.push(1); a }", "`a[-1].push(1)`"),
        (
            "{ let h = Hash(); let l = h[1]; if l == nil { l = []; h[1] = l } l.push(1); h }",
            "`h[1].push(1)`",
        ),
        ("{ let m = #{n: 1}; objects[0] = m; m.n += 1; objects }", "`objects[0].n += 1`"),
        ("{ push(a.last(), 1); a }", "`a[-1].push(1)`"),
        ("const B = [1]; push(B, 2); B", "a copy of a constant"),
        ("fs = [|b| { b.push(1); }]; fs[0].call([])", "`b` is a copy"),
        ("fn reset() { a = [] } reset()", "a `fn` cannot change the outer `a`"),
        ("const N = 0; fn set() { N = 1; true } set()", "the outer `N`"),
        ("class C { fn init() { this.n = 0 } fn set(x) { n = x } } C().set(1)", "`this.n = x`"),
        ("fn f(a) { a.push(1) } f(a)", "`a` is a copy"),
        ("fn f(a) { push(a, 1); } f(a)", "`a` is a copy"),
        ("fn f(a) { puts a; a += [1]; } f(a)", "`a` is a copy"),
        ("fn f(a) { a = []; } f(a)", "`a` is a copy"),
        ("fn f(s) { s.trim(); } f(\" x\")", "`s` is a copy"),
        ("fn f(a) { a[0] = 1; puts a; a[0] = 2; } f(a)", "a[0] = 2"),
        ("fn f(a, done) { if done { a.clear(); return } puts a } f(a, true)", "a.clear()"),
        ("fn f(a) { for i in 0..3 { puts i; a.push(i) } } f(a)", "`a` is a copy"),
        ("fn f(a) { (0..2).each(|i| a[i] = 0) } f(a)", "`a` is a copy"),
        ("fn f(m) { for i in 0..3 { m.bump() } } f(objects[0])", "`m` is a copy"),
        (
            "fn f(n, out) { if n > 0 { puts n; out.push(n); f(n - 1, out) } } f(2, [])",
            "`out` is a copy",
        ),
        (
            "fn f(a) { for j in 1..a.len() { if a[j - 1] > a[j] { let t = a[j]; a[j] = a[j - 1]; a[j - 1] = t } } } f([2, 1])",
            "`a` is a copy",
        ),
        (
            "fn root(up, x) { while up[x] != x { x = up[x] } x } fn join(up, x, y) { up[root(up, x)] = root(up, y); } join([0, 1], 0, 1)",
            "`up` is a copy",
        ),
        ("fn f(grid) { let row = grid[1]; row[0] = 7; grid } f(a)", "`grid[1][0] = 7`"),
        ("fn f(grid) { row = grid[1]; row[0] = 7; grid } f(a)", "`grid[1] = row`"),
        ("fn f(grid) { let row = grid.last(); row.push(7); grid } f(a)", "`row` is a copy"),
        ("(0..2).each(|i| { row = a[i]; row[0] = 7 })", "`a[i][0] = 7`"),
        ("{ let h = Hash([]); let list = h[1]; list.push(2); h }", "`h[1].push(2)`"),
        ("a.last().push(2)", "`a[-1].push(2)`"),
        ("a.first.push(2)", "`a[0].push(2)`"),
        ("for i in 0..1 { a.first[0] = 2 }", "`a[0][0] = 2`"),
        ("objects.last().bump();", "`objects[-1].bump()`"),
        ("objects.find(|m| m.n == 1).bump();", "by its index"),
        ("h = Hash(); k = 1; h.fetch(k, []).push(2)", "`h[k].push(2)`"),
        ("h = Hash(); (h[1] ?? []).push(2)", "no variable holds"),
        ("for i in 0..1 { a[0..1].push(2) }", "no variable holds"),
        ("fn items() { this.all } m = #{all: []}; m.items().push(1)", "no variable holds"),
    ]);
}

#[test]
fn the_same_code_changes_what_is_shared() {
    check_values(&[
        ("all = [Hash(0)]; for h in all { h[1] += 1 } all", "[{1 => 1}]"),
        ("all = [Set()]; all.each(|s| s.add(2)); all.last().add(3); all", "[Set[2, 3]]"),
        ("fn f(h) { h[0] = 9; } h = Hash(); f(h); h", "{0 => 9}"),
        ("fn f(h) { h[0].push(9); } h = Hash([]); f(h); h", "{0 => [9]}"),
        ("for m in objects { m.seen.add(1); } objects[0].seen", "Set[1]"),
        ("fn see() { this.seen.add(2); } for m in objects { m.see(); } objects[0].seen", "Set[2]"),
        ("fn f(k) { k.respond(1234); } k = NaiveSecretKeeper(4, 4097); f(k); k.guesses", "1"),
        (
            "fn f(m) { m.path.push(1); m.table[m.path] = 2; } m = #{path: [], table: Hash()}; f(m); m.table",
            "{[1] => 2}",
        ),
        ("const H = Hash(0); fn f() { global::H[1] += 1; } f(); H[2] = 5; H", "{1 => 1, 2 => 5}"),
    ]);
}

#[test]
fn a_change_that_is_read_or_is_no_change_is_no_error() {
    check_values(&[
        ("a.map(|r| r.pop())", "[1, 2]"),
        ("[[], [1]].map(|r| r.pop())", "[nil, 1]"),
        ("a.map(|r| { r.push(0); r })", "[[1, 0], [2, 0]]"),
        ("a.last().pop()", "2"),
        ("fn f(a) { a[0] = 9; a } f([1])", "[9]"),
        ("fn f(a) { a.pop() } f([1])", "1"),
        ("fn f() { let b = [1]; b[0] = 2; b.push(3); } f()", "nil"),
        ("fn f(a) { let b = a.sorted(); b.push(3); } f(a)", "nil"),
        ("fn f(n) { while n > 0 { n -= 1 } } f(3)", "nil"),
        ("fn f(i) { let b = [i]; i += 1; b.push(i); i += 1; b } f(1)", "[1, 2]"),
        ("fn f(a) { let n = 0; while !a.is_empty() { n += 1; a.pop(); } n } f(a)", "2"),
        ("fn f(a) { try { a.push(1); throw 1; } catch { return a.len() } } f([])", "1"),
        ("fn f(a) { let g = || a.len(); a.push(1); g.call() } f([])", "1"),
        ("fn f(a) { a.push(1); eval(\"a\") } f([])", "[1]"),
        ("fn f(a) { (0..2).each(|i| a.push(i)); a } f([])", "[0, 1]"),
        ("n = 0; for m in objects { m.n += 1; n += m.n } n", "2"),
        ("for row in a { row[0] = 5; if row[0] == 5 { break 7 } }", "7"),
        ("fn show() { this.n } for m in objects { m.show(); }", "nil"),
        (
            "fn full(b) { !(0 in b) } fn wins(b, i) { b[i] = 1; let won = full(b); b[i] = 0; won } wins([0], 0)",
            "true",
        ),
        (
            "fn walk(path, n) { if n == 0 { return path.len() } path.push(n); let d = walk(path, n - 1); path.pop(); d } walk([], 2)",
            "2",
        ),
        ("fn f() { a = 5; a + 1 } f()", "6"),
        ("fn f() { [a, b] = [1, 2]; b } f()", "2"),
        ("fn reset() { a = nil } reset!(); a = nil; reset!(); a", "nil"),
        (
            "class C { fn init() { this.q = List() } fn f() { q = this.q; q.push(1); } } c = C(); c.f(); c.q",
            "List[1]",
        ),
        ("fn f(h) { a = h; a[0] = 1; } h = Hash(); f(h); h", "{0 => 1}"),
        ("fn f() { a = |x| x + 1; a(1) } f()", "2"),
        ("fn f() { a = |x| x + 1; [1].map(|y| a(y)) } f()", "[2]"),
        ("fn f(g) { g = |x| x + 1; g(1) } f(0)", "2"),
        ("class A { fn init() { this.n = 1 } } class B { fn f() { n = 3; 1 } } B().f()", "1"),
        ("{ let path = [3]; a.push(path); path.truncate(0); a }", "[[1], [2], [3]]"),
        ("fn f(lists) { lists[0] += [1]; } l = List(); f([l]); l", "List[1]"),
        ("n = 0; a.for_each(|_| n += 1); n", "2"),
        ("fn f() { unused = 1; 2 } f()", "2"),
        ("{ let row = [3]; a.push(row); row.clear(); a }", "[[1], [2], [3]]"),
        (
            "{ let row = []; for n in 3..5 { row.push(n); a.push(row) } a }",
            "[[1], [2], [3], [3, 4]]",
        ),
        ("{ let row = List(); a.push(row); row.push(3); a[2].len() }", "1"),
        ("{ let all = [List()]; push(all.last(), 3); all[0].len() }", "1"),
        ("fn new_game() { #{n: 0} } new_game().bump();  1", "1"),
        ("row = a[1]; row[0] = 7; a", "[[1], [2]]"),
        ("a.for_each(|| this.push(0)); a.each(|| this.push(1)); a", "[[1, 0, 1], [2, 0, 1]]"),
        ("f = || a.len(); push(a, 3); push(a[0], 4); a", "[[1, 4], [2], 3]"),
        ("fn f(h) { clear(h); } fn clear(h) { h[0] = 1; } h = Hash(); f(h); h", "{0 => 1}"),
    ]);
}

#[test]
fn a_function_changes_its_first_argument_as_the_method_does() {
    check_values(&[
        ("let last = pop(a[0]); [last, a]", "[1, [[], [2]]]"),
        ("f = || a.len(); let last = pop(a); [last, a, f()]", "[[2], [[1]], 1]"),
        ("m = #{queue: [1, 2]}; n = 0; while m.queue != [] { n += shift(m.queue) } n", "3"),
        ("fn f(b) { b.each(|x| b); [pop(b), b] } f([1, 2])", "[2, [1]]"),
        ("fn size(g) { len(pop(g)) } [size(a), a]", "[1, [[1], [2]]]"),
        ("fn push(x) { push(this.all, x) } m = #{all: []}; m.push(1); m.all", "[1]"),
        ("fn pop() { 1 + pop(this.all) } m = #{all: [1]}; [m.pop(), m.all]", "[2, []]"),
        (
            "class Stack { fn init() { this.all = [1, 2] } fn pop() { let top = pop(this.all); top } } s = Stack(); [s.pop(), s.pop(), s.all]",
            "[2, 1, []]",
        ),
        ("m = #{all: [], put: |x| push(this.all, x)}; m.put(1); m.all", "[1]"),
        ("fn remove(t, k) { t + [k] } [remove(a[0], 0), a]", "[[1, 0], [[1], [2]]]"),
        ("fn f(g) { [shift(g[0]), g] };\nfn shift(row) { 7 };\nf(a)", "[7, [[1], [2]]]"),
        ("const TEXT = \"a b\"; fn f() { split(TEXT, \" \") } f()", "[\"a\", \"b\"]"),
    ]);
    check_lost(&[(
        "fn note() { push(this.all, 1) } for m in [#{all: []}] { m.note(); }",
        "`m` is a copy",
    )]);
}

#[test]
fn a_module_s_function_may_have_the_name_of_one_that_changes() {
    let library = "fn push(x) { push(this.all, x) } fn unshift(stack, x) { [x] + stack.all }
        fn filled() { let stack = #{all: []}; stack.push(4); stack }";
    let code = "import \"lib\"; fn top() { let stack = filled(); [unshift(stack, 3), stack.all] } puts top();";
    let folder = Folder::new().with("lib.rhai", library).with("s.rhai", code);
    for options in [&["s.rhai"][..], &["--no-fast-path", "s.rhai"]] {
        folder.run(options, "").shows(0, "[[3, 4], [4]]");
    }
}

#[test]
fn a_key_to_sort_by_may_use_what_is_sorted() {
    check_values(&[
        (
            "fn f() { this.all.sort_by(|n| n * this.sign) } m = #{all: [1, 2], sign: -1}; m.f()",
            "[2, 1]",
        ),
        (
            "fn f() { [sort_by(this.all, |n| n * this.sign)] } m = #{all: [1, 2], sign: -1}; m.f()",
            "[[2, 1]]",
        ),
        (
            "class C { fn init() { this.all = [2, 1] } fn f() { this.all.sort_by(|n| n * this.all.len()) } } C().f()",
            "[1, 2]",
        ),
        ("h = Hash(); h[1] = [1, 2]; h[1].sort_by(|x, y| y - x); h[1]", "[2, 1]"),
    ]);
}

#[test]
fn a_script_s_variables_end_with_it() {
    let code = "let grid = [[1]];\nlet row = grid[0];\nrow[0] = 7;\nputs grid;\n";
    let folder = Folder::new().with("s.rhai", code);
    folder.run(&["s.rhai"], "").shows(1, "s.rhai:3:1").shows(1, "`grid[0][0] = 7`");
    folder.run(&["-i", "s.rhai"], "row\n").shows(0, "=> [7]");
}

#[test]
fn a_saved_session_may_end_with_a_change_to_a_copy() {
    let folder = Folder::new();
    folder.run(&[], "grid = [[1]]\nrow = grid[0]\nrow[0] = 7\nputs grid\n:save s.rhai\n").output();
    assert_eq!(folder.run(&["s.rhai"], "").output(), "[[1]]\n");
}

#[test]
fn every_change_to_an_entry_is_stored() {
    check_values(&[
        (
            "fn up() { this += 1 } h = Hash(0); h[1].up(); h[1].up(); for k in 1..3 { h[k].up() } h",
            "{1 => 3, 2 => 1}",
        ),
        (
            "h = Hash(#{n: 0}); h[1].bump(); for k in 1..3 { h[k].bump() } h",
            r#"{1 => #{"n": 2}, 2 => #{"n": 1}}"#,
        ),
        (
            "h = Hash(\"ab\"); for k in [1, 1, 2] { h[k].pop().to_int(); } h",
            r#"{1 => "", 2 => "a"}"#,
        ),
        ("h = Hash([1, 2]); for k in [1] { h[k].pop().abs(); } h", "{1 => [1]}"),
        ("h = Hash(#{pts: 0}); h[\"b\"].pts += 0; h.keys()", r#"["b"]"#),
        (
            "h = Hash(#{seen: Set()}); h[1].seen.add(1); [h, h[2]]",
            r#"[{1 => #{"seen": Set[1]}}, #{"seen": Set[]}]"#,
        ),
        ("h = Hash([Hash([])]); h[1][0][2].push(3); [h, h[2]]", "[{1 => [{2 => [3]}]}, [{}]]"),
        (
            "h = Hash(Set()); s = h[1]; t = h[1]; before = h.len(); s.add(1); t.add(2); [before, h]",
            "[0, {1 => Set[1, 2]}]",
        ),
        ("fn put(s) { s.add(1); } h = Hash(Hash(Set())); put(h[1][2]); h", "{1 => {2 => Set[1]}}"),
        (
            "h = Hash(Set()); s = h[0]; for k in 1..1000 { 1 in h[k]; h[k].len(); } s.add(1); h",
            "{0 => Set[1]}",
        ),
        ("h = Hash(Set()); s = h[0]; h[0] = 5; s.add(1); h", "{0 => 5}"),
        (
            "fn fail() { this += 1; throw 1 } h = Hash(0); try { h[1].fail() } catch {} h",
            "{1 => 1}",
        ),
        ("h = Hash(); try { h[1] += 1 } catch {} h", "{}"),
    ]);
}

#[test]
fn a_closure_may_use_what_its_method_was_called_on() {
    check_values(&[
        (
            "g = Game(\"bulls\", #{length: 1}); g.secrets().map(|s| g.score(\"1\", s)).uniq().len()",
            "2",
        ),
        ("n = 12; n.primes().filter(|p| n % p == 0)", "[2, 3]"),
        ("fn f(n) { n.primes().filter(|p| n % p == 0) } f(12)", "[2, 3]"),
        ("top = || a.max(); for i in 0..1 { return a.filter(|x| x < top.call()) }", "[[1]]"),
        (
            "h = Hash([]); h[1] = [1, 2]; for i in 0..1 { return h[1].map(|x| x + h[1].len()) }",
            "[3, 4]",
        ),
        ("fn apply(f) { f.call(this.len()) } a.apply(|n| n + a.len())", "4"),
        ("let f; f = |n| if n < 2 { 1 } else { n * f.call(n - 1) }; f.call(5)", "120"),
        ("fn later() { || 1 } m = #{}; f = || m; for i in 0..1 { return m.later().call() }", "1"),
    ]);
}

#[test]
fn pairs_are_taken_apart_and_plain_items_come_with_their_index() {
    check_values(&[
        ("\"aab\".tally().sort_by(|k, v| -v).map(|k, v| v)", "[2, 1]"),
        ("\"abb\".tally().filter(|k, v| v > 0).sort_by(|k, v| -v).first(1).map(|k, v| k)", "['b']"),
        (
            "all = []; for (k, v) in \"aab\".tally() { all.push([v, k]) } all",
            "[[2, 'a'], [1, 'b']]",
        ),
        (
            "fn f(pairs) { let n = 0; for (x, y) in pairs { n += x * y } n } f(zip([2, 3], [4, 5]))",
            "23",
        ),
        ("pairs = zip([1], [2]); pairs.insert(0, [3, 4]); pairs.map(|x, y| y)", "[4, 2]"),
        (
            "[factorize(12).map(|p, e| e), (1..=3).each_cons(2).all(|x, y| y == x + 1)]",
            "[[2, 1], true]",
        ),
        (
            "zip([1], [2]).reduce(|sum, x, y| sum + x * y, 0) + zip([1], [5]).find_map(|x, y| y)",
            "7",
        ),
        (
            "all = []; for (pair, i) in \"a\".tally().with_index() { all.push([i, pair]) } all",
            "[[0, ['a', 1]]]",
        ),
        ("[[5, 6], [7, 8]].map(|row, i| i)", "[0, 1]"),
        ("all = []; for (row, i) in [[5, 6], [7, 8]] { all.push(i) } all", "[0, 1]"),
        ("(1..=6).each_slice(3).map(|row, i| i)", "[0, 1]"),
    ]);
}
