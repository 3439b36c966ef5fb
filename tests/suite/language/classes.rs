//! Classes.

use super::{check_both_ways, check_everywhere};
use crate::common::{Folder, guesswork};

const CLASSES: &str = r#"class Keeper {
    fn init(digits) { this.digits = digits; this.queries = 0 }
    fn ask(guess) { this.count(); this.clue_for(guess) }
    private fn count() { this.queries += 1 }
}
class Honest extends Keeper {
    fn init(digits, secret) { super.init(digits); this.secret = secret }
    fn clue_for(guess) { this.secret.similarity_with(guess) }
}
class Node {
    fn init(value) { this.value = value; this.next = nil; this.items = []; this.table = Hash([]) }
    fn sum() { this.value + (this.next?.sum() ?? 0) }
    fn total(extra) { this.items.map(|n| n + this.items.len() + extra).sum() }
    fn adder() { |n| n + this.value }
    fn double_all() { this.items.for_each(|| this *= 2) }
    fn visit(parent) { parent.items.len() + parent.table.len() }
    fn run(name) { #{ up: || this.value += 1, down: || this.value -= 1 }[name].call() }
    fn eval() { this.value }
    fn match(it) { it == this.value }
}"#;

#[test]
fn instances_are_shared_and_have_fields_and_methods() {
    check_everywhere(
        CLASSES,
        &[
            (
                "let k = Honest(4, Number(4097)); [k.ask(4207), k.queries, type_of(k), k.type_of()]",
                r#"=> [2 + 1 -, 1, "Honest", "Honest"]"#,
            ),
            (
                "let all = [Node(1), Node(2)]; for n in all { n.value += 1 } all.map(|n| n.value)",
                "=> [2, 3]",
            ),
            (
                "let all = [Node(1)]; all.last().value += 5; all.last.value *= 2; all.each(|n| n.items.push(1)); all",
                "=> [#<Node value: 12, next: nil, items: [1], table: {}>]",
            ),
            (
                "let n = Node(1); let get = || n; get().value = 4; (nil ?? n).items += [2]; [n.value, n.items]",
                "=> [4, [2]]",
            ),
            (
                "let n = Node(1); let m = n; [n == m, n == Node(1), n != nil, n in [m], Set([n, m, Node(1)]).len()]",
                "=> [true, false, true, true, 2]",
            ),
            (
                "let n = Node(1); n.next = Node(2); n.next.next = Node(3); n.next.next.value += 1; n.sum()",
                "=> 7",
            ),
            ("let n = Node(1); n.items = [1, 2]; n.double_all(); n.total(10)", "=> 30"),
            ("let n = Node(1); let add = n.adder(); n.value = 5; add(1)", "=> 6"),
            (
                "let n = Node(1); n.items.push(Node(2)); n.table[1] = Node(3); [n.items[0].visit(n), n.items.last.visit(n), n.table[1].visit(n)]",
                "=> [2, 2, 2]",
            ),
            (
                "let n = Node(1); n.table[1].push(2); n.table[1].each(|x| n.table[x].push(0)); n.table",
                "=> {1 => [2], 2 => [0]}",
            ),
            (
                r#"let n = Node(1); n.run("up"); n.run("up"); n.run("down"); [n.eval(), n.match(2)]"#,
                "=> [2, true]",
            ),
            (
                "let n = Node(1); n.next = |k| if k == 0 { 0 } else { 1 + n.next.call(k - 1) }; [n.next(3), n.next.call(2)]",
                "=> [3, 2]",
            ),
            ("const N = Node(1); N.value = 2; N.items.push(3); [N.sum(), N.items]", "=> [2, [3]]"),
            (
                "let h = Hash(Node(0)); h[1].value += 1; h[2].items.push(2); [h[1].value, h[1].items, h[2].value]",
                "=> [1, [], 0]",
            ),
            ("[1, 2].map(Node).map(|n| n.value)", "=> [1, 2]"),
            ("let class = 1; let extends = class + 1; extends", "=> 2"),
            (
                "[Honest(4, 1).methods(), Node(1).to_json()]",
                r#"=> [["ask", "clue_for"], "{\"value\":1,\"next\":null,\"items\":[],\"table\":{}}"]"#,
            ),
        ],
    );
}

#[test]
fn a_wrong_use_says_what_is_near() {
    check_everywhere(
        CLASSES,
        &[
            ("Keeper(4).querys", "did you mean `queries`?"),
            ("let k = Keeper(4); k.querys = 1", "Keeper has no field `querys`"),
            ("let k = Keeper(4); k.other = 1", "`init` makes the fields"),
            ("let k = Keeper(4); k.ask", "`ask` is a method"),
            ("let k = Keeper(4); k.digits()", "`digits` is a field"),
            ("let k = Honest(4, 1); k.count()", "`count` is a private method of Honest"),
            ("[Keeper(4)][0].count()", "private method"),
            ("Keeper(4).init(3)", "private method"),
            ("Keeper(4).ask(1)", "Keeper has no method `clue_for`"),
            ("Keeper(4).aks(1)", "did you mean `ask`?"),
            ("Keeper(4).first()", "Keeper has no method `first`"),
            ("Keeper(4).ask()", "it is ask(guess)"),
            ("Keeper()", "it is Keeper(digits)"),
            ("fib(Keeper(4))", "found Keeper"),
            ("let n = Node(1); n.items = [[1]]; n.items.last().push(2); 0", "this change is lost"),
            ("[#{ n: 1 }].last().n = 2; 0", "this change is lost"),
            (
                "let n = Node(1); n.items = [1, 2]; n.items.retain(|x| n.items.len() > 1)",
                "while a method is changing it",
            ),
        ],
    );
}

#[test]
fn a_mistake_in_a_definition_is_an_error_at_its_place() {
    check_both_ways(
        "",
        &[
            ("class A { let x = 1; }", ":1:11\n"),
            ("class A { fn new() {} }", "is named `init`"),
            ("class A { fn f() { this = 1 } }", "but not `this` itself"),
            ("class A { fn f() { super.f() } }", "has no `super`"),
            ("class A { fn f() {} fn f() {} }", "function f with no parameters already exists"),
            ("class A { fn f() { 1 + } }", ":1:24\n"),
            ("fn f() { class A {} }", "outside all functions"),
            ("class Base {} class A extends Bse {}", "did you mean `Base`?"),
            ("class A extends Bagels {}", "cannot be extended"),
            ("class A extends B {} class B extends A {}", "would extend itself"),
            ("class Integer { fn init() {} }", "only public methods"),
            (
                "class A { fn init() { this.x = 1 } } class B extends A { fn init() {} } B().x",
                "call `super.init(...)` first",
            ),
            ("class A { fn init() {} fn f() { this.x = 1 } } A().f()", "A has no field `x`"),
            ("class A {\n fn f() {\n  1 / 0 } }\nA().f()", ":3:5\n"),
            ("class A { fn init(n) { 1 / n } }\nA(0)", "|\n  = note: in init, called at entry"),
            ("class A { fn to_string() { 1 } }\nA()", "must give a string"),
            ("class A { fn to_string() { throw \"no\" } }\n`${A()}`", "error: no"),
            ("class A {} fn swap() { this = 1 } let a = A(); a.swap()", "cannot replace it"),
            ("class Bagels\n def play\n end\nend", "fn init(start)"),
        ],
    );
}

#[test]
fn classes_inherit_hide_and_can_be_defined_again() {
    check_both_ways(
        "",
        &[
            (
                "let b = B(); class B extends A { fn f() { super() + super.f() } } class A { fn f() { 2 } } b.f()",
                "=> 4",
            ),
            (
                "class A { fn init(n) { this.n = n } } class B extends A {} class C extends B { fn init() { super.init(3) } } [B(1), C()]",
                "=> [#<B n: 1>, #<C n: 3>]",
            ),
            (
                "class A {} class B extends A { fn init() { super.init(); this.reset() } fn reset() { this.n = 0 } } B()",
                "=> #<B n: 0>",
            ),
            (
                "class A { fn f(x) { x } } class B extends A { fn f(x) { [x].map(|it| super.f(it) + 1) } } B().f(1)",
                "=> [2]",
            ),
            ("class A { fn to_s() { \"an A\" } } [A(), A().to_string()]", "=> [an A, \"an A\"]"),
            ("class Bagels { fn play() { 1 } }\nBagels().play()", "=> 1"),
            ("class Set { fn init() {} }\nSet([1])", "Set does not take 1 argument"),
            (
                "class A { fn f() { 1 } } class B extends A {} fn g(x) { x.f() } b = B(); g(b)\nclass A { fn f() { 2 } }\n[g(b), g(A())]",
                "=> [2, 2]",
            ),
            (
                "class A { fn f() { 1 } }\na = A()\nclass A { fn init() { this.n = 1 } }\na.n",
                "A has no field `n`",
            ),
            (
                "class A { fn f() { 1 } } x = A().f(); class A { fn f() { 2 } } [x, A().f()]",
                "=> [1, 2]",
            ),
            ("class A { fn count() { 1 } } let count = 5; [1].map(|x| x + count)", "=> [6]"),
            (
                "class Integer { fn double() { this * 2 } }\nfn f() { [21.double(), (2 ** 64).double()] } f()",
                "=> [42, 36893488147419103232]",
            ),
            (
                "class String { fn shout() { this.upcase() } } class Array { fn add2(x) { this.push(x); this.push(x) } }\na = []; l = List(); a.add2(\"a\".shout()); l.add2(1); [a, l]",
                r#"=> [["A", "A"], List[1, 1]]"#,
            ),
            (
                "class Integer { fn double() { this * 2 } }\n\"a\".double()",
                "wrong arguments: double(string)",
            ),
            (
                "class Own { fn respond(guess) { guess.similarity_with(123) } }\nFabulousSecretFinder(3).find(Own())",
                "=> 123",
            ),
        ],
    );
}

#[test]
fn an_instance_shows_its_fields_or_its_own_text() {
    let prelude = "class Link { fn init(next) { this.next = next } }
        class Point { fn init(x) { this.x = x } fn to_string() { `(${this.x})` } }";
    check_everywhere(
        prelude,
        &[
            (
                "let a = Link(nil); a.next = [Link(a)]; a",
                "=> #<Link next: [#<Link next: #<Link ...>>]>",
            ),
            ("let a = Link(1); [a, a]", "=> [#<Link next: 1>, #<Link next: 1>]"),
            (
                "let p = Point(1); [p, `${p}`, \"\" + p, p.to_s(), [p].join(), format(\"%s\", p), Link(p)]",
                r#"=> [(1), "(1)", "(1)", "(1)", "(1)", "(1)", #<Link next: (1)>]"#,
            ),
            (
                "let a = Link(nil); for _ in 0..35 { a = Link([a, a]) } `${a}`.len() < 2000",
                "=> true",
            ),
        ],
    );
}

#[test]
fn a_long_chain_is_dropped_without_recursion() {
    let code = "class Link { fn init(next) { this.next = next } }
        fn chain(n) { let link = nil; for _ in 0..n { link = Link(List([link])) } n } chain(3_000_000)";
    assert_eq!(guesswork(&["-e", code], "").output(), "3000000\n");
}

#[test]
fn a_class_of_a_module_works_wherever_it_goes() {
    let library = "const STEP = 2; fn helper(n) { n + STEP }
        class Counter { fn init() { this.n = 0 } fn bump() { this.n = helper(this.n); this } fn to_string() { `#${helper(this.n)}` } }
        class Integer { fn stepped() { helper(this) } }";
    let folder = Folder::new().with("lib.rhai", library);
    for (code, expected) in [
        (
            r#"import "lib" as lib; fn helper(n) { 0 } [lib::Counter().bump().n, lib::Counter(), 1.stepped()]"#,
            "[2, #2, 3]\n",
        ),
        (
            r#"import "lib" as lib; class Twice extends lib::Counter { fn bump() { super.bump(); super.bump() } } Twice().bump().n"#,
            "4\n",
        ),
        (
            r#"import "lib"; class Own extends Counter {} [Own().bump().n, type_of(Counter())]"#,
            "[2, \"Counter\"]\n",
        ),
        (r#"class A { fn to_string() { `${lib::helper(1)}` } } import "lib" as lib; A()"#, "3\n"),
    ] {
        for options in [&["-e", code][..], &["--no-fast-path", "-e", code]] {
            assert_eq!(folder.run(options, "").output(), expected, "{code}");
        }
    }
}

#[test]
fn the_prompt_has_help_on_a_class_and_saves_it() {
    let entries = "/// A die.\nclass Die {\n fn init(sides) { this.sides = sides }\n /// Rolls high.\n fn roll() { return this.sides }\n}
        class Integer { fn twice() { 2 * this } }\nputs Die(6).roll().twice()
        class Die { fn init(sides) { this.sides = sides } fn roll() { 1 } } class Integer { fn twice() { this } }
        puts Die(6).roll().twice()\n:save kept.rhai\n";
    let folder = Folder::new();
    let ran = folder.run(&[], entries);
    assert_eq!(ran.stderr, "");
    assert_eq!(folder.run(&["kept.rhai"], "").output(), "12\n1\n");
    let first = entries.split("class Integer").next().unwrap();
    let help = guesswork(&[], &format!("{first}\n:help Die\n:help Die.roll\n:vars\n")).output();
    for text in [
        "Die(sides)\n    A die.",
        "Methods of Die: roll",
        "roll()\n    Rolls high.",
        "class Die(sides)\n",
    ] {
        assert!(help.contains(text), "{text} is not in\n{help}");
    }
}

#[test]
fn methods_of_one_name_are_told_apart_by_their_parameters() {
    check_everywhere(
        "class Box {
            fn init() { this.init(1) }
            fn init(n) { this.n = n }
            fn grow(by) { this.n += by; this }
            fn grow() { this.grow(10) }
        }",
        &[("[Box().n, Box(2).n, Box().grow().n, Box().grow(2).n]", "=> [1, 2, 11, 3]")],
    );
}
