//! `List`, `Heap`, `Regex`, Ruby's short names, and the previews of lazy sequences.

use super::check_everywhere;
use crate::common::{check_errors, guesswork};

#[test]
fn a_list_is_a_shared_array() {
    check_everywhere(
        "fn grow(list) { list.push(1); list += [2]; }",
        &[
            (
                "let a = List(); let b = a; grow(b); a.unshift(0); [a, a.shift(), a.pop(), a]",
                "=> [List[1], 0, 2, List[1]]",
            ),
            (
                "let a = List(1..=4); a[0] = 5; a[-1] += 1; [a[0], a[1..3], a.last, a.sum, a.size, 5 in a, a.at(9)]",
                "=> [5, [2, 3], 5, 15, 4, true, nil]",
            ),
            (
                "let a = List([[1], #{ n: 1 }]); a[0].push(2); a[1].n += 1; a",
                r#"=> List[[1, 2], #{"n": 2}]"#,
            ),
            (
                "let grid = List((0..2).map(|_| List([0, 0]))); for row in grid { row[1] = 7 } grid[0][0] += 1; grid",
                "=> List[List[1, 7], List[0, 7]]",
            ),
            (
                "let q = List([1]); for n in q { if n < 4 { q.push(n + 1) } } q",
                "=> List[1, 2, 3, 4]",
            ),
            (
                "let a = List([3, 1, 2]); a.sort(|x, y| x - y + a.len() * 0); a.retain(|x| x > 1); a.insert(0, 9); a",
                "=> List[9, 2, 3]",
            ),
            (
                "let a = List([1]); [a + [2], a + a, [0] + a, a * 2, a == [1], a != List([1]), [a, [a]].flatten()]",
                "=> [List[1, 2], List[1, 1], [0, 1], List[1, 1], true, false, [1, 1]]",
            ),
            (
                "let h = Hash(List()); h[1].push(2); let kept = h[3]; kept.push(4); h",
                "=> {1 => List[2], 3 => List[4]}",
            ),
            ("let a = List(); a.push(a); a", "=> List[List[...]]"),
            ("List([1])[1]", "array index 1 out of bounds"),
            (
                "let a = List([1, 2]); a.retain(|x| { a.push(x); false })",
                "while a method is changing it",
            ),
            (
                "for row in [[1]] { row.push(2) }",
                "a `List`, a `Hash`, a `Set` and an instance of a class are shared",
            ),
        ],
    );
}

#[test]
fn lists_that_hold_themselves_cannot_be_compared() {
    check_errors(&[(
        "let a = List(); a.push(a); let b = List(); b.push(b); a == b",
        "nested too deeply",
    )]);
}

#[test]
fn a_list_does_what_an_array_does() {
    let calls = [
        "append([4])",
        "chop(2)",
        "clear()",
        "contains(1)",
        "dedup()",
        "drain(|x| x > 1)",
        "drain(0, 1)",
        "drain(0..2)",
        "extract(1)",
        "extract(1, 2)",
        "find(|x| x < 3, 2)",
        "find_map(|x| x * 2)",
        "for_each(|| this += 1)",
        "get(-1)",
        "index_of(2)",
        "index_of(|x| x == 1, 2)",
        "insert(1, 7)",
        "order()",
        "order_desc()",
        "order_by(|a, b| b - a)",
        "pad(6, 0)",
        "pop()",
        "push(5)",
        "reduce(|a, b| a + b, 0)",
        "reduce_rev(|a, b| a * 2 + b, 0)",
        "remove(1)",
        "retain(1..3)",
        "reverse()",
        "set(0, 9)",
        "shift()",
        "slice(1..)",
        "some(|x| x == 2)",
        "sort()",
        "sort_by(|x| -x)",
        "sort_by(|a, b| a - b)",
        "sort_desc()",
        "splice(1, 1, [8, 9])",
        "split(2)",
        "truncate(1)",
        "unshift(0)",
        "zip([1, 2], |a, b| a + b)",
        "map(|x, i| x * i)",
        "last(2)",
        "join(\"-\")",
        "to_json()",
        "take(2)",
        "drop(1)",
    ];
    let both = |call| {
        format!(
            "let a = [3, 1, 1, 2]; let l = List(a); assert_eq([a.{call}, a], [l.{call}, l.to_a()], `{call}`);\n"
        )
    };
    assert_eq!(guesswork(&[], &calls.map(both).concat()).output(), "");
}

#[test]
fn a_heap_gives_its_least_item_first() {
    check_everywhere(
        "",
        &[
            (
                "let h = Heap(); for n in (1..=200).shuffle() { h.push(n % 50) } (0..200).map(|_| h.pop()) == (1..=200).map(|n| n % 50).sorted()",
                "=> true",
            ),
            (
                r#"let h = Heap(|[cost, _]| cost); h.push([2, "b"]); h.push([1, "z"]); h.push([1, "a"]); [h.first, h.length, h]"#,
                r#"=> [[1, "z"], 3, Heap[[1, "z"], [1, "a"], [2, "b"]]]"#,
            ),
            ("let h = Heap(); [h.pop(), h.first(), h.is_empty()]", "=> [nil, nil, true]"),
            (r#"let h = Heap([2, 1]); try { h.push("a") } catch {} h.to_a()"#, "=> [1, 2]"),
            (r#"Heap([2, "a"])"#, "have no order"),
        ],
    );
}

#[test]
fn a_regular_expression_finds_splits_and_replaces() {
    check_everywhere(
        "",
        &[
            (r#""a1".match(Regex("1"))"#, "a Regex goes with `matches`, `captures`"),
            (
                r#"["a1".matches(Regex(`^\d`)), '1'.matches(Regex(`\d`)), "ab".captures(Regex("x")), "a".captures(Regex("(a)(b)?"))]"#,
                r#"=> [false, true, nil, ["a", nil]]"#,
            ),
            (
                r#""x=1, y=22".scan(Regex(`(\w)=(\d+)`)).map(|name, value| name * value.to_i().min(2))"#,
                r#"=> ["x", "yy"]"#,
            ),
            (
                r#"["a b".gsub(Regex(`(\w) (\w)`), "$2-$1 $5"), "ab".gsub(Regex("b"), `[\0]`), "é".split(Regex(""))]"#,
                r#"=> ["b-a $5", "a[b]", ["", "é", ""]]"#,
            ),
            (r#"("a" * 5000).matches(Regex("(a*)*b"))"#, "=> false"),
            (r#"Regex("(")"#, "no valid regular expression"),
            (r#"Regex("(?i)é")"#, "knows only ASCII"),
            (r#""a".gsub(Regex("a"), `\1`)"#, "has no group 1"),
            (r#"Regex("\d")"#, "a string in backticks keeps its backslashes"),
        ],
    );
}

#[test]
fn rubys_short_names_convert_and_count() {
    check_everywhere(
        "",
        &[
            (
                r#"[1.to_s, 'a'.to_s(), 7.to_f / 2, "-.5e1x".to_f, "1_0.".to_f(), Rational(1, 4).to_f(), 2.9.to_i, 3.to_i()]"#,
                r#"=> ["1", "a", 3.5, -5.0, 10.0, 0.25, 2, 3]"#,
            ),
            (
                r#"["ab".to_a, "ab".tally().size, #{ a: 1 }.size(), 12.factors().size()]"#,
                "=> [['a', 'b'], 2, 1, 6]",
            ),
            ("(1..3).to_a", "has no property `to_a`"),
        ],
    );
}

#[test]
fn a_lazy_sequence_shows_its_first_items_if_that_can_do_no_harm() {
    check_everywhere(
        "",
        &[
            (
                "let k = 2; (1..).map(|n| fib(n) * k).filter(|n| n > 2)",
                "=> #<Lazy, endless: 4, 6, 10, 16, 26, ...>",
            ),
            ("permutations([1, 2])", "=> #<Lazy: [1, 2], [2, 1]>"),
            ("(1..).filter(|n| n < 3)", "=> #<Lazy, endless: 1, 2, ...>"),
            ("(1..).each_slice(1000)", "=> #<Lazy, endless>"),
            (
                "let calls = 0; let all = (1..).map(|n| { calls += 1; n }); [`${all}`, calls]",
                r##"=> ["#<Lazy, endless>", 0]"##,
            ),
            ("(1..).map(|n| rand(n))", "=> #<Lazy, endless>"),
            ("(1..5).lazy().map(|n| loop {})", "=> #<Lazy>"),
        ],
    );
}
