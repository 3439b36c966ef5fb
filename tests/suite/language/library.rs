//! Sequences, collections, files and numbers, beyond the examples in the reference.

use crate::common::{Folder, check, check_errors, guesswork};

#[test]
fn every_sequence_has_every_function() {
    let sequences = [
        "[1, 2, 4]",
        "4.factors()",
        "Set([1, 2, 4, 2])",
        "(0..3).lazy().map(|n| 2 ** n)",
        "\"124\".map(|c| c.to_i())",
        "{ let b = blob(); for n in [1, 2, 4] { b.push(n) } b }",
    ];
    let uses = [
        (
            "[s.first(), s.last(), s.count(), s.sum(), s.product(), s.max(), s.at(1)]",
            "[1, 4, 3, 7, 8, 4, 2]",
        ),
        (
            "[s.join(\"-\"), s.take(2), s.drop(2).to_array(), s.reversed()]",
            "[\"1-2-4\", [1, 2], [4], [4, 2, 1]]",
        ),
        (
            "[s.find(|n| n > 1), s.all(|n| n > 1), s.any(|n| n > 3), s.min_by(|n| -n)]",
            "[2, false, true, 4]",
        ),
        (
            "[s.each_cons(2).to_array(), zip(s, \"a\"), s.tally()]",
            "[[[1, 2], [2, 4]], [[1, 'a']], {1 => 1, 2 => 1, 4 => 1}]",
        ),
        ("all = []; for n in s { all.push(n) } all", "[1, 2, 4]"),
    ];
    let cases = sequences
        .iter()
        .flat_map(|sequence| uses.map(|(code, value)| (format!("s = {sequence}; {code}"), value)));
    check(&cases.collect::<Vec<_>>());
}

#[test]
fn lazy_sequences_do_only_the_work_that_is_asked_for() {
    check(&[
        (
            "calls = 0; squares = (1..).map(|n| { calls += 1; n * n }); [squares.first(3), calls]",
            "[[1, 4, 9], 3]",
        ),
        ("[squares.drop(2).step(2).first(2), squares.each_slice(2).first()]", "[[9, 25], [1, 4]]"),
        ("for n in squares.filter(|n| n.is_even) { if n > 20 { break n } }", "36"),
        ("(1..100).permutations().at(1).last(2)", "[99, 98]"),
        ("zip(1.., squares).find(|n, square| square > 50)", "[8, 64]"),
    ]);
    check_errors(&[("(1..).sum()", "endless"), ("(1..).map(|n| n).sorted()", "endless")]);
}

#[test]
fn a_test_gives_a_bool_everywhere() {
    for items in ["[1, 2]", "(1..3)", "Set([1])"] {
        for function in ["filter", "find", "all", "any", "count", "take_while", "reject"] {
            check_errors(&[(&format!("{items}.{function}(|x| x % 2)"), "must give true or false")]);
        }
    }
    for call in ["[1].some", "[1].index_of", "[1].retain", "[1].drain", "#{a: 1}.filter"] {
        check_errors(&[(&format!("{call}(|x| 1)"), "must give true or false")]);
    }
    check(&[(
        "[[1, 2].filter(|x| if x > 1 { true }), (1..3).filter(|x| if x > 1 { true })]",
        "[[2], [2]]",
    )]);
}

#[test]
fn rhais_functions_keep_their_meaning() {
    let plain = rhai::Engine::new();
    for program in [
        "[5, 6, 7].filter(|x, i| i != 1) + [5, 6].filter(|| this > 5)",
        "[[5, 6].find(|x| x > 5), [5, 6].find(|x| x > 0, -1), [5, 6].index_of(|x, i| i == 1), [5].index_of(|x| false)]",
        "let a = [1, 2, 3, 4]; [a.retain(|x| x > 1), a.drain(|x, i| i == 0), a]",
        "let m = #{a: 1, b: 2, c: 3}; [m.filter(|k, v| v > 1), m.drain(|k| this == 1), m.retain(|k, v| k == \"b\"), m]",
        "[[1, 2].reduce(|sum, x| (sum ?? 10) + x), [1, 2].reduce(|sum| sum + this, 0), [1, 2].reduce(|s, x| `${s}-${x}`)]",
        "let a = [1, 3, 2]; a.sort_by(|x, y| y - x); a",
        "let a = [1]; [take(a), a]",
        "let s = \"hello\"; s[1..3] = \"EL\"; s[0..1].make_upper(); [s, s[1..], s[..2], s[-3..-1], 13[0..2]]",
        "let all = []; for c in \"ab\".chars { all.push(c) } for n in range(9, 0, -4) { all.push(n) } all",
    ] {
        let program = format!("let result = {{ {program} }}; result.to_debug()");
        check(&[(&program, format!("{:?}", plain.eval::<String>(&program).unwrap()))]);
    }
}

#[test]
fn arrays_are_cut_repeated_and_compared() {
    check(&[
        (
            "a = [5, 6, 7]; [a[0..2], a[1..], a[1..=1], a[2..9], a[0..2][1], a[1..].sum()]",
            "[[5, 6], [6, 7], [6], [7], 6, 13]",
        ),
        ("[\"hello\"[1..=1], \"ab\" * 2, [0] * 3, [[0]] * 0]", "[\"e\", \"abab\", [0, 0, 0], []]"),
        (
            "[[1, 2] < [1, 3], [1] < [1, 0], [2] <= [1, 9], [[2, 1], [1, 9]].min()]",
            "[true, true, false, [1, 9]]",
        ),
        (
            "[[1, 2, 3].reduce(|a, b| a * b), a.sort_by(|n| -n), a.sort_by(Fn(\"abs\")), a]",
            "[6, [7, 6, 5], [5, 6, 7], [5, 6, 7]]",
        ),
    ]);
    check_errors(&[
        ("[0] * 10 ** 12", "the limit is"),
        ("\"ab\" * 10 ** 12", "the limit is"),
        ("[0] * -1", "cannot be negative"),
        ("[[1, 2], [3, 4]].sort_by(|k, v| v)", "compares two items"),
    ]);
}

#[test]
fn hashes_and_sets_are_shared_and_ordered() {
    check(&[
        (
            "h = Hash(); for key in [2 ** 70, \"ab\", 'c', [1, [2]], 1] { h[key] = 0 } h[2 ** 70] = 5; h.delete(1); h",
            "{1180591620717411303424 => 5, \"ab\" => 0, 'c' => 0, [1, [2]] => 0}",
        ),
        ("[h[\"c\"], h[9], 1.0 in Set([1])]", "[0, nil, false]"),
        (
            "fn put(h, s) { h[0] = 1; s.add(2) } h = Hash(); s = Set(); put(h, s); [h, s]",
            "[{0 => 1}, Set[2]]",
        ),
        (
            "h = Hash([]); h[1].push(2); h[1].push(3); copy = h[1]; copy.push(9); h[2] += []; h",
            "{1 => [2, 3], 2 => []}",
        ),
        (
            "h = Hash(Hash(0)); h[1][2] += 5; s = Hash(Set()); s[1].add(2); s[2].add(3); [h, s]",
            "[{1 => {2 => 5}}, {1 => Set[2], 2 => Set[3]}]",
        ),
        (
            "[\"ab\".tally() == \"ba\".tally(), Set([1]) != Set([2]), `${[Set([1])]}`]",
            "[true, true, \"[Set[1]]\"]",
        ),
        ("h = Hash(); h[1] = h; h", "{1 => {...}}"),
    ]);
    check_errors(&[
        ("Hash().size_of", "no property `size_of`"),
        ("Set([|| 1])", "cannot be a key"),
    ]);
}

#[test]
fn reading_a_hash_never_adds_a_key_and_assigning_always_does() {
    let defaults = [
        ("0", "+= 0"),
        ("0.5", "*= 1.0"),
        ("\"\"", "+= \"\""),
        ("[]", "+= []"),
        ("false", "|= false"),
        ("nil", "= nil"),
    ];
    check(&defaults.map(|(default, assignment)| {
        (format!("h = Hash({default}); h[1].to_string(); h[2].to_json(); h.keys.len(); h[3] {assignment}; h.keys"), "[3]")
    }));
}

#[test]
fn failed_attempts_at_a_memo_lead_to_memoize() {
    check(&[(
        "f = memoize(|self, n| if n < 2 { n } else { self.call(n - 1) + self.call(n - 2) }); f.call(3000) == fib(3000)",
        "true",
    )]);
    check_errors(&[
        ("memo = Hash(); fn f(n) { memo[n] ?? n } f(1)", "memoize(|self, n|"),
        ("let f = |n| if n < 2 { n } else { f.call(n - 1) }; f.call(3)", "memoize(|self, n|"),
        ("let f = memoize(|_, n| if n < 2 { n } else { f(n - 1) }); f(3)", "memoize(|self, n|"),
        ("memoize(|n| n)", "first parameter is itself"),
    ]);
}

#[test]
fn files_are_read_as_people_save_them() {
    let utf16: Vec<u8> = "\u{feff}café\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for contents in
        [b"caf\xc3\xa9\nb\n".to_vec(), b"\xef\xbb\xbfcaf\xc3\xa9\r\nb\r\n".to_vec(), utf16]
    {
        let folder = Folder::new().with("w.txt", contents);
        assert_eq!(
            folder.run(&["-e", "read_lines(\"w.txt\")"], "").output(),
            "[\"café\", \"b\"]\n"
        );
    }
    let folder = Folder::new().with("out", "old").with("latin", b"caf\xe9");
    let ran = folder.run(&["-e", "write_file(\"out\", \"a\"); append_file(\"out\", \"b\"); eprint(env(\"XDG_DATA_HOME\") != nil)"], "");
    assert_eq!(
        (folder.read("out").as_str(), ran.stdout.as_str(), ran.stderr.as_str()),
        ("ab", "", "true\n")
    );
    folder.run(&["-e", "read_file(\"latin\")"], "").shows(1, "latin:1: not a text file");
    folder.run(&["-e", "read_lines(\"none\")"], "").shows(1, "cannot read none");
}

#[test]
fn an_arena_entrant_has_no_files() {
    for call in [
        "read_file(\"a\")",
        "read_lines(\"a\")",
        "write_file(\"a\", \"\")",
        "append_file(\"a\", \"\")",
        "env(\"HOME\")",
        "eprint(1)",
        "ruby_read(\"a\")",
    ] {
        let folder = Folder::new()
            .with("e.rhai", format!("fn make_a_guess() {{ {call} }} fn process(clue) {{}}"));
        let ran = folder.run(&["arena", "numbers", "--length", "1", "--finder", "e.rhai"], "");
        assert!(ran.stdout.contains("function not found"), "{call}: {ran:?}");
    }
}

#[test]
fn fractions_and_huge_numbers_are_exact() {
    check(&[
        (
            "r = Rational(7, 2); r += 1; [r, -r, r * 2 == 9, r > 4.4, r.floor(), r.ceiling(), r % 2, r ** -2, r * 1.0]",
            "[9/2, -9/2, true, true, 4, 5, 1/2, 4/81, 4.5]",
        ),
        (
            "[[Rational(1, 2), 0.3, 1].sorted(), Rational(10 ** 400 + 1, 10 ** 400).to_float()]",
            "[[0.3, 1/2, 1], 1.0]",
        ),
        (
            "[div(-7, 2), div(7, -2), div(-(2 ** 64), 3), modulo(7, -3), modulo(-7.5, 2), div(-7.5, 2)]",
            "[-4, -4, -6148914691236517206, -2, 0.5, -4]",
        ),
        (
            "[factorize(1), factorize(1000000000039 * 3000000000013), factorize(1031 ** 40)]",
            "[[], [[1000000000039, 1], [3000000000013, 1]], [[1031, 40]]]",
        ),
        (
            "[mod_inverse(-3, 7), binomial(5, 7), primes(1), next_prime(-5), is_prime(-7), digits(0, 2)]",
            "[2, 0, [], 2, false, [0]]",
        ),
        ("[([0.1] * 10).sum(), log(10 ** 5000), sqrt(Rational(1, 4))]", "[1.0, 5000.0, 0.5]"),
    ]);
    check_errors(&[
        ("Rational(1, 0)", "division by zero"),
        ("mod_inverse(2, 4)", "no inverse"),
        ("factorize(0)", "at least 1"),
        ("sqrt(-1)", "negative"),
        ("sqrt(10 ** 1000)", "isqrt"),
        ("primes(10 ** 12)", "the limit is"),
    ]);
}

#[test]
fn a_closure_cannot_use_what_a_method_is_changing() {
    let input = "h = Hash([]); h[1].push(1); same = h; f = |x| same[1].len();\nh[1].for_each(|| f.call(this))\n1 + 1\n";
    for options in [&[][..], &["--no-fast-path"]] {
        guesswork(options, input).shows(1, "while a method is changing it").shows(1, "=> 2\n");
    }
}

#[test]
fn traps_that_are_valid_rhai_get_a_warning() {
    for (code, warning) in [
        ("x = 1; \"x is #{x}\"", "`... ${x}`"),
        ("x = 1; \"x is ${x}\"", "`... ${x}`"),
        ("h = {};", "`Hash()`"),
        ("a = #{all: [2, 1]}.all.sort();", "`sorted()` gives a new value"),
        ("a = [2, 1]; a.sort_by(|n| n); a", "`sort_by` gives a new value"),
        ("s = [\" a\"]; if true { 1 } s[0].strip(); s", "`strip` gives a new value"),
        ("fn f() { try { throw 1 } catch (error) { -1 } }", "write `return`"),
        ("fn f() { try { throw 1 } catch { puts 1; [] } }", "write `return`"),
        ("a = [2, 1]; a = a.sort();", "`sorted()` gives a new value"),
    ] {
        let ran = guesswork(&["-e", code], "");
        assert!(
            ran.status == Some(0)
                && ran.stderr.starts_with("warning: ")
                && ran.stderr.contains(warning),
            "{ran:?}"
        );
    }
    for code in [
        "\"#{a: 1}\"",
        "fn add(list) { list.push(1); list }",
        "a = [1]; a.sort(); if true {} else {}",
        "try { throw 1 } catch (e) { if e == 1 { e + 1; } } \"echo ${HOME}\"",
        "n = 1; t = `a ${n}`.upcase(); puts [2, 1].sorted(); k = #{a: 1}.keys().sorted(); 1",
        "\"ab\".gsub(Regex(`(a)`), \"${1}x\")",
        "a = [2, 1]; a.sort_by(|x, y| x - y); a",
        "fn f(a) { puts a.sorted(); b = a.uniq(); return b.sorted(); 1 } fn g(a) { a.sorted(); }",
        "fn f() { try { throw 1 } catch { return 0 } try {} catch { nil } try {} catch {} }",
    ] {
        assert_eq!(guesswork(&["-e", code], "").stderr, "", "{code}");
    }
    check_errors(&[
        ("[2, 1].sort().first()", "`sorted()` gives"),
        ("m = #{}; m[1] = 2", "`Hash()`"),
        ("m = #{}; m['a'] = 2", "`Hash()`"),
        ("h = Hash(); h[1] += 1", "`Hash(0)`"),
        ("h = Hash(); h[1].push(1)", "`Hash([])`"),
        ("m = #{a: 1}; for (key, value) in m {}", "`to_hash()`"),
        ("const A = [1]; A.push(2)", "a constant `List`"),
        ("class A { fn init() { this.n = 1 } fn f() { n } } A().f()", "`this.n`"),
        ("fn f() { this.total } fn g() { total } total = 1; g()", "cannot see outer variables"),
        ("class A { fn init() { self.n = 1 } } A()", "`self` is written `this`"),
        ("class A { fn f() { other() } fn other() { 1 } } A().f()", "`this.other(...)`"),
        ("[10, 20].for_each(|x| print(x))", "`each(|item| ...)`"),
    ]);
}
