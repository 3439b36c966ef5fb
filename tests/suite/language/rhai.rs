//! The language: what guesswork adds to Rhai, and that the rest is still Rhai.

use crate::common::{Folder, check, check_errors, guesswork};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

fn samples<T: std::fmt::Debug>(strategy: impl Strategy<Value = T>, count: usize) -> Vec<T> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

fn near_the_edges() -> impl Strategy<Value = BigInt> {
    let bits = prop::sample::select(vec![0u32, 1, 6, 31, 32, 53, 62, 63, 63, 63, 64, 127]);
    (bits, -2..=2, any::<bool>()).prop_map(|(bits, offset, is_negative)| {
        let magnitude: BigInt = (BigInt::from(1) << bits) + offset;
        if is_negative { -magnitude } else { magnitude }
    })
}

fn exact(left: &BigInt, operator: &str, right: &BigInt) -> Option<String> {
    let short = right.to_i32().filter(|short| short.abs() < 70);
    let shifted = |places: i32| if places < 0 { left >> -places } else { left << places };
    Some(match operator {
        "+" => (left + right).to_string(),
        "-" => (left - right).to_string(),
        "*" => (left * right).to_string(),
        "/" | "%" if right.is_zero() => return None,
        "/" => (left / right).to_string(),
        "%" => (left % right).to_string(),
        "**" => left.pow(short?.try_into().ok()?).to_string(),
        "<<" => shifted(short?).to_string(),
        ">>" => shifted(-short?).to_string(),
        "&" => (left & right).to_string(),
        "|" => (left | right).to_string(),
        "^" => (left ^ right).to_string(),
        _ => unreachable!("{operator}"),
    })
}

#[test]
fn every_operator_agrees_with_num_bigint() {
    let mut cases = Vec::new();
    for (a, b) in samples((near_the_edges(), near_the_edges()), 150) {
        for operator in ["+", "-", "*", "/", "%", "**", "<<", ">>", "&", "|", "^"] {
            let Some(value) = exact(&a, operator, &b) else { continue };
            // Literals, variables, a closure, `eval` and an item each take another way to the result.
            for entry in [
                format!("({a}) {operator} ({b})"),
                format!("a = {a}; b = {b}; a {operator}= b"),
                format!("(|a, b| a {operator} b).call({a}, {b})"),
                format!("a = {a}; eval(\"a {operator} ({b})\")"),
                format!("row = [{a}]; row[0] {operator}= {b}"),
            ] {
                cases.push((entry, value.clone()));
            }
        }
        let tests = [a == b, a != b, a < b, a <= b, a > b, a >= b];
        let (least, most) = (a.clone().min(b.clone()), a.clone().max(b.clone()));
        cases.extend([
            (
                format!("a = {a}; b = {b}; [a == b, a != b, a < b, a <= b, a > b, a >= b]"),
                format!("{tests:?}"),
            ),
            (
                "[min(a, b), max(a, b), -a, abs(a)]".to_owned(),
                format!("[{least}, {most}, {}, {}]", -&a, a.abs()),
            ),
            ("row = [a, b]; row.sort(); row".to_owned(), format!("[{least}, {most}]")),
            ("row.sort(|x, y| y - x); row".to_owned(), format!("[{most}, {least}]")),
            (
                "[`${a}`, `${[a]}`, parse_int(`${a}`) == a]".to_owned(),
                format!("[\"{a}\", \"[{a}]\", true]"),
            ),
            ("parse_json(#{n: a}.to_json())".to_owned(), format!("#{{\"n\": {a}}}")),
            (
                "type_of(a + b - b)".to_owned(),
                if a.to_i64().is_some() { "\"i64\"" } else { "\"bigint\"" }.to_owned(),
            ),
        ]);
    }
    check(&cases);
}

/// Such a comparison is `false` in Rhai, and an error here.
fn refuse_unlike_orderings(engine: &mut rhai::Engine) {
    use std::any::TypeId;
    let numbers = [TypeId::of::<i64>(), TypeId::of::<f64>()];
    let texts = [TypeId::of::<rhai::ImmutableString>(), TypeId::of::<char>()];
    let kinds = [&numbers[..], &texts, &[TypeId::of::<bool>()]];
    let all = [&kinds.concat()[..], &[TypeId::of::<()>()]].concat();
    engine.set_fast_operators(false);
    for (left, right) in all.iter().flat_map(|left| all.iter().map(move |right| (left, right))) {
        if !kinds.iter().any(|kind| kind.contains(left) && kind.contains(right)) {
            for symbol in ["<", "<=", ">", ">="] {
                engine.register_raw_fn::<bool>(
                    symbol,
                    [*left, *right],
                    |_, _| Err("unlike".into()),
                );
            }
        }
    }
}

#[test]
fn whatever_plain_rhai_can_calculate_comes_out_the_same() {
    let atom = prop::sample::select(vec![
        "a", "b", "x", "s", "t", "0", "3", "-2", "0.5", "3.0", "\"z\"", "'c'", "row[1]", "()",
    ]);
    let operator = || {
        prop::sample::select(vec![
            "+", "-", "*", "/", "%", "&", "|", "^", ">>", "==", "!=", "<", "<=", ">", ">=", "&&",
        ])
    };
    let expression = atom.prop_map(str::to_owned).prop_recursive(3, 8, 2, move |inner| {
        prop_oneof![
            8 => (inner.clone(), operator(), inner.clone()).prop_map(|(left, sign, right)| format!("({left} {sign} {right})")),
            1 => inner.clone().prop_map(|operand| format!("(!{operand})")),
            1 => inner.prop_map(|operand| format!("({{ a += 1; {operand} }})")),
        ]
    });
    let update = (
        prop::sample::select(vec!["a", "x", "s", "row"]),
        prop::sample::select(vec!["+=", "-=", "*=", "="]),
    );
    let (plain, mut strict) = (rhai::Engine::new(), rhai::Engine::new());
    // The optimiser lets through mistakes such as `true && 3`, but only where it can fold them.
    strict.set_optimization_level(rhai::OptimizationLevel::None);
    refuse_unlike_orderings(&mut strict);
    let cases: Vec<(String, String)> = (samples((update, expression), 10_000).into_iter().enumerate())
        .filter_map(|(index, ((target, sign), value))| {
            let start = "let a = 7; let b = -3; let x = 0.1 * 30.0; let s = \"ab\"; let t = true; let row = [1, 2];";
            let body = format!("{start} {target} {sign} {value}; `${{[a, x, s, row]}}`");
            let entry = if index % 2 == 0 { format!("{{ {body} }}") } else { format!("fn f() {{ {body} }} f()") };
            strict.eval::<String>(&entry).ok()?;
            Some((entry.clone(), format!("{:?}", plain.eval::<String>(&entry).ok()?)))
        })
        .collect();
    assert!(cases.len() > 1000);
    check(&cases);
}

#[test]
fn branches_and_loops_mean_what_they_do_in_plain_rhai() {
    let programs = [
        "let n = 0; let i = 0; while i < 10 { i += 1; if i % 2 == 0 { continue } if i > 7 { break } n += i } n",
        "let i = 0; let found = loop { i += 1; if i * i > 50 { break i } }; found",
        "fn first(a) { for x in a { let y = x * 2; if y > 4 { return y } } -1 } first([1, 2, 3]) * 10 + first([])",
        "let n = 0; for i in 0..4 { n += i; for j in 0..4 { if j > i { break } n += 1 } } n",
        "let n = 1; if n > 0 { let n = 5; n += 1 } n",
        "let n = 1; if n > 0 { eval(\"let n = 5\"); n += 1 } n",
        "let n = 0; let f = || { n += 2; n > 3 }; while n < 9 && !f.call() || n == 4 { n = n + 1 } n",
        "const K = 2; let n = 0; n = K; n += 1; n = n * K; n + K",
        "let n = 1; n = \"text\"; n += 1; n.len()",
        "fn bump() { this += 1; if this < 5 { this.bump() } } let n = 0; n.bump(); n",
        "fn declare() { let n = 7; n + 1 } let n = 0; declare!() + n",
        "let n = 0; do { n += 3 } until n > 7; try { if n { n = 0 } } catch { n += 100 } n",
        "let n = switch 2 + 1 { 3 if 1 < 2 => 10 + 1, _ => 0 }; n",
    ];
    let plain = rhai::Engine::new();
    for program in programs {
        let expected =
            plain.eval::<i64>(program).unwrap_or_else(|error| panic!("{program}: {error}"));
        assert_eq!(guesswork(&["-e", program], "").output(), format!("{expected}\n"), "{program}");
    }
}

#[test]
fn integers_and_floats_compare_exactly() {
    check(&[
        ("[2 ** 64 > 0.5, 0.5 < 2 ** 64, -(2 ** 64) < 0.5]", "[true, true, true]"),
        (
            "[2 ** 64 == 2.0 ** 64, 2 ** 64 + 1 == 2.0 ** 64, 2 ** 53 + 1 > 2.0 ** 53]",
            "[true, false, true]",
        ),
        (
            "[10 ** 400 < 1.0 / 0.0, 1 < 1.0 / 0.0, 2 ** 64 != 0.0 / 0.0, 2 ** 64 < 0.0 / 0.0]",
            "[true, true, true, false]",
        ),
        (
            "[2 ** 64 * 0.5, 1.0 + 2 ** 64, to_float(2 ** 64)]",
            "[9.223372036854776e18, 1.8446744073709552e19, 1.8446744073709552e19]",
        ),
        ("x = 2 ** 64; x /= 2.0", "9.223372036854776e18"),
        ("to_int(1e20)", "100000000000000000000"),
        ("[max(2 ** 64, 0.5), min(2 ** 64, 0.5)]", "[18446744073709551616, 0.5]"),
    ]);
}

#[test]
fn literals_of_any_size() {
    check(&[
        (
            "[0xFFFFFFFFFFFFFFFF, -0x10, 0b11 - 0o7, 0x1_0000_0000_0000_0000 -1]",
            "[18446744073709551615, -16, -4, 18446744073709551615]",
        ),
        (
            "[-(-9223372036854775808), 1_000_000_000_000_000_000_000]",
            "[9223372036854775808, 1000000000000000000000]",
        ),
        ("[1e20, 100000000000000000000.0]", "[1e20, 1e20]"),
        ("fn big() { || 100000000000000000000 } big().call()", "100000000000000000000"),
        ("switch 255 { 0xFF => \"yes\", _ => \"no\" }", "\"yes\""),
        (
            "[1 << 2 ** 3, 1 << (10 ** 2), 0 << (10 ** 30), -5 >> 10 ** 2]",
            "[64, 1267650600228229401496703205376, 0, 1]",
        ),
        ("[1 ** (10 ** 30), (-1) ** (10 ** 30 + 1), (-5) >> (10 ** 30)]", "[1, -1, -1]"),
    ]);
}

#[test]
fn ranges_have_rubys_methods() {
    check(&[
        (
            "[(1..4).to_array(), (1..=4).sum(), (4..1).sum(), (1..=4).length]",
            "[[1, 2, 3], 10, 0, 4]",
        ),
        (
            "[(1..4).map(|n, i| n * i), (1..4).map(Fn(\"fib\")), (1..4).filter(|| this > 1)]",
            "[[0, 2, 6], [1, 1, 2], [2, 3]]",
        ),
        ("range(0, 10, 4).map(|n| n + 1)", "[1, 5, 9]"),
        ("n = 6; all = []; n.factors(|d| all.push(n / d)); all", "[6, 3, 2, 1]"),
        ("(2 ** 64..2 ** 64 + 2).to_array()", "[18446744073709551616, 18446744073709551617]"),
        (
            "[2 ** 64 in 1..10, 2 ** 64 in 1..2 ** 65, 2 ** 64 in [2 ** 64], 5 in 1..=2 ** 65]",
            "[false, true, true, true]",
        ),
    ]);
}

#[test]
fn the_additions_leave_rhais_names_alone() {
    check(&[
        ("#{puts: 1, length: 2}.puts + #{length: 2}.length", "3"),
        ("{ let puts = 3; puts + 1 }", "4"),
        ("fn puts(x) { x * 2 } puts(1) + puts (2)", "6"),
        ("const K = 2; fn k() { global::K } k()", "2"),
    ]);
    guesswork(&["-e", "const K = 2; fn f() { K += 1 } f!()"], "").shows(1, "constant");
}

#[test]
fn puts_works_in_methods_and_callbacks() {
    let code = "fn show() { puts this.n; puts } #{n: 1}.show(); [2].for_each(|| puts this); [3].map(|n| puts n);";
    assert_eq!(guesswork(&[], code).output(), "1\n\n2\n3\n");
}

#[test]
fn code_on_the_command_line_prints_its_value_as_puts_would() {
    for (code, shown) in [
        ("\"a\"", "a\n"),
        ("x = [nil]", "[nil]\n"),
        ("nil", ""),
        ("x = 1; x += 1;", ""),
        ("-1", "-1\n"),
    ] {
        assert_eq!(guesswork(&["-e", code], "").output(), shown);
    }
}

#[test]
fn format_follows_printf() {
    check(&[
        (
            r#"format("%5d|%-5d|%05d|%+d|%.3d", 42, 42, -42, 42, 7)"#,
            r#""   42|42   |-0042|+42|007""#,
        ),
        (
            r#"format("%.2f|%8.1f|%.2e|%.1f", 3.14159, -2.25, 12345.6, 10 ** 20 + 1)"#,
            r#""3.14|    -2.2|1.23e+04|100000000000000000001.0""#,
        ),
        (
            r#"format("%x|%X|%o|%08b|%.3e", 2 ** 64, 255, 8, 5, 10 ** 400)"#,
            r#""10000000000000000|FF|10|00000101|1.000e+400""#,
        ),
        (r#"format("%6s|%.2s|%p|100%%", "señor", "señor", "a")"#, r#"" señor|se|\"a\"|100%""#),
    ]);
    for (code, complaint) in [
        (r#"format("%d")"#, "needs more"),
        (r#"format("{}", 1)"#, "uses 0 of 1"),
        (r#"format("%d", "a")"#, "found string"),
        (r#"format("%99999999999d", 1)"#, "limit"),
    ] {
        guesswork(&["-e", code], "").shows(1, complaint);
    }
}

#[test]
fn seeds_give_the_same_run_in_every_release() {
    let code = "[rand(6), rand(1000), rand(10 ** 30)]";
    assert_eq!(
        guesswork(&["--seed", "1", "-e", code], "").output(),
        "[5, 965, 945942263937830839705386079605]\n"
    );
}

#[test]
fn literals_are_read_wherever_they_stand() {
    check(&[
        (r"x = `\${`; 0x10", "16"),
        (
            r##"[`a``b`, "c""d", 0x11, `${0x12}`, #"e"#, 0b11]"##,
            r#"["a`b", "c\"d", 17, "18", "e", 3]"#,
        ),
        (r"x = 5; `\${`; _ + [1].map(|_| _)", r#"["a`b", "c\"d", 17, "18", "e", 3, 1]"#),
        ("eval(\"[0xFFFFFFFFFFFFFFFF, -0x10]\")", "[18446744073709551615, -16]"),
        ("for n in 1.. { if n > 0x2 { break n } }", "3"),
        ("for n in 1.. { 3 } { x = n } x", "2"),
    ]);
    for filler in [" ", "\n"] {
        let script =
            format!("let x = 1;{} let _ = 0x10; puts [_, 0x20, x];", filler.repeat(70_000));
        assert_eq!(
            Folder::new().with("a.rhai", script).run(&["a.rhai"], "").output(),
            "[16, 32, 1]\n"
        );
    }
}

#[test]
fn the_tolerance_of_floats_is_only_relative() {
    check(&[
        ("[1.0 / factorial(20) > 0, 2.5 < 1.0 / 0.0, 1e-200 == 2e-200]", "[true, true, false]"),
        (
            "[0.1 + 0.2 == 0.3, 0.1 + 0.2 > 0.3, 1e-300 != 0.0, 0.0 == -0.0]",
            "[true, false, true, true]",
        ),
        (
            "inf = 1.0 / 0.0; [inf == inf, inf >= inf, -inf < inf, inf == 1e308]",
            "[true, true, true, false]",
        ),
        ("[[1e-200] == [2e-200], 1e-200 in [0.0], eval(\"1e-30 > 0.0\")]", "[false, false, true]"),
    ]);
}

#[test]
fn operands_are_read_in_order() {
    for program in [
        "let x = 1; x + { x = 10; 5 }",
        "let x = 1; let n = 0; for i in x..{ x = 3; 5 } { n += 1 } n",
        "fn f() { this * { this = 10; 5 } } let x = 2; x.f()",
    ] {
        let expected = rhai::Engine::new().eval::<i64>(program).unwrap().to_string();
        check(&[(program, &expected)]);
        if !program.contains("fn") {
            check(&[(format!("eval({program:?})"), &expected)]);
        }
    }
}

#[test]
fn json_keeps_every_value() {
    check(&[
        (
            r##"#{a: "\uFDD0", b: "\uFDD01\uFDD0"}.to_json() == `{"a":"${"\uFDD0"}","b":"${"\uFDD01\uFDD0"}"}`"##,
            "true",
        ),
        (r#"parse_json(`["\uFDD01"]`) == ["\uFDD01"]"#, "true"),
        (
            r#"parse_json("[1.0999999999999999, 1e2, -0, null]")"#,
            "[1.0999999999999999, 100.0, -0.0, nil]",
        ),
        (r#"["ab".tally(), Set([1])].to_json()"#, r#""[{\"a\":1,\"b\":1},[1]]""#),
    ]);
    check_errors(&[
        ("let m = #{n: 1}; m.f = || m.n; m.to_json()", "cannot hold a function"),
        ("h = Hash(); h[1] = h; h.to_json()", "holds itself"),
        ("parse_json(\"[\" * 100000 + \"]\" * 100000)", "nested too deeply"),
    ]);
}

#[test]
fn ranges_are_exact_at_any_size() {
    check(&[
        ("range(0, 2 ** 63 - 1, 2 ** 62).to_array()", "[0, 4611686018427387904]"),
        (
            "range(2 ** 64 + 1, 2 ** 64 - 2, -2).to_array()",
            "[18446744073709551617, 18446744073709551615]",
        ),
        (
            "[range(2 ** 64, 2 ** 64 + 5).length, range(0..10, 3).sum(), 7 in range(1, 9, 3)]",
            "[5, 18, true]",
        ),
        ("[2 ** 64 in (5..), 2 ** 63 - 1 in (5..), 2 ** 64 in (2 ** 63..)]", "[true, true, true]"),
        ("[2 ** 64 in 5..2 ** 63 - 1, 2 ** 64 in 5..=9223372036854775807]", "[false, false]"),
        ("(9223372036854775807..).first(2)", "[9223372036854775807, 9223372036854775808]"),
        ("switch 7 { 5..9223372036854775807 => 1, _ => 2 }", "1"),
    ]);
    check_errors(&[("range(0, 5, 0)", "cannot be zero"), ("(1..).length", "endless")]);
}

#[test]
fn a_variable_needs_no_let_in_a_function_or_a_closure() {
    check(&[
        (
            "fn f(p) { y = 2; for i in 0..2 { y += p } let p = y; p } [f(5), is_def_var(\"y\")]",
            "[12, false]",
        ),
        ("y = 0; fn g() { y = 7; y } g(); y", "0"),
        ("g!(); y", "7"),
        ("(1..4).each(|n| y = n); y", "3"),
        (
            "[(1..3).map(|n| { square = n * n; square + 1 }), is_def_var(\"square\")]",
            "[[2, 5], false]",
        ),
        ("h = |n| { t = n; t }; t = 5; [h.call(1), t]", "[1, 5]"),
        (
            "(|| memoize(|self, n| { if n < 2 { return n } a = self.call(n - 1); b = self.call(n - 2); a + b })).call().call(20)",
            "6765",
        ),
    ]);
}

#[test]
fn a_closure_may_use_its_receiver_and_this() {
    check(&[
        ("a = [1, 5, 3]; a.filter(|x| x < a.max()).map(|x| x + a.len())", "[4, 6]"),
        ("m = #{rows: [[1, 2]], k: 2}; m.rows[0].filter(|x| x < m.k)", "[1]"),
        ("h = \"aab\".tally(); h.keys().map(|k| h[k])", "[2, 1]"),
        (
            "fn keep() { this.left = this.left.filter(|c| c > this.k); (1..3).each(|i| this.k += i) } \
             o = #{left: [1, 2, 3], k: 1}; o.keep(); o",
            r##"#{"k": 4, "left": [2, 3]}"##,
        ),
        // Each closure keeps the `this` of the call that made it.
        (
            "fn walk(f) { f.call(this.v); this.kids.each(|kid| kid.walk(|v| f.call(this.v + v))) } all = []; \
             #{v: 1, kids: [#{v: 10, kids: [#{v: 100, kids: []}]}]}.walk(|v| all.push(v)); all",
            "[1, 11, 111]",
        ),
        (
            "fn double() { this.items.for_each(|| this *= 2) } o = #{items: [1, 2]}; o.double(); o.items",
            "[2, 4]",
        ),
    ]);
    check_errors(&[
        ("a = [1, 2]; a.retain(|x| x < a.max())", "make a copy"),
        (
            "fn f() { this.a.retain(|x| x < this.k) } #{a: [1], k: 1}.f()",
            "copy what it needs first",
        ),
        (
            "fn f() { this.all.push(|| this.k) } o = #{all: [], k: 1}; o.f(); o.all[0].call()",
            "`this` is set only",
        ),
        (
            "o = #{n: 0, find: |f| this.n += f.call()}; o.find(|| o.n + 1)",
            "while a method is changing it",
        ),
    ]);
}

#[test]
fn a_mistyped_name_is_taken_for_the_users_own_function_if_that_is_closer() {
    check_errors(&[("fn square(n) { n * n } sqare(12)", "did you mean `square`?")]);
}

#[test]
fn an_endless_range_may_stand_before_a_brace_and_a_range_may_be_an_index() {
    check(&[
        ("for n in 1..{ if n > 2 { break n } }", "3"),
        ("for n in 1..\n{ if n > 2 { break n } }", "3"),
        ("let r = 0..2; [1, 2, 3][r]", "[1, 2]"),
    ]);
}

#[test]
fn what_would_give_a_wrong_answer_is_an_error_with_its_cause() {
    crate::common::check_errors(&[
        ("\"10\" > 9", "cannot apply `>` to string and int"),
        ("nil < 5", "cannot apply `<` to nil and int"),
        ("1 \u{2212} 2", "typographic minus"),
        ("1 +\u{a0}2", "no-break space"),
        ("puts \u{201c}a\u{201d}", "curly quote"),
        ("h = Hash(); h[1][2] = 3", "`Hash(Hash())`"),
    ]);
    guesswork(&["-e", "puts 1; /* puts 2"], "").shows(1, "no `*/` to close it");
}

#[test]
fn a_shift_binds_before_a_power_at_any_size() {
    guesswork(&["-e", "1 << 10 ** 12 == 1024 ** 12"], "").shows(0, "true");
}
