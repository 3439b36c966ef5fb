//! `guesswork check`

use serde_json::Value;

use crate::common::{Folder, guesswork};

const LIBRARY: &str =
    "export const SIZE = 4; let hidden = 1; fn double(n) { 2 * n } private fn secret() { 1 }
class Point { fn init(x) { this.x = x } fn norm() { this.x } private fn inner() { 1 } }
write_file(\"ran\", \"\");";

/// Checks all scripts in one run. Returns the severity and the message of each one's findings.
fn findings(scripts: &[&str]) -> Vec<Vec<String>> {
    let folder = Folder::new().with("lib.rhai", LIBRARY);
    let folder = scripts
        .iter()
        .enumerate()
        .fold(folder, |folder, (at, code)| folder.with(&format!("{at}.rhai"), code));
    let all: Vec<Value> =
        serde_json::from_str(&folder.run(&["check", "--json", "."], "").stdout).unwrap();
    assert!(!folder.path("ran").exists());
    let of_script = |at: usize| {
        let own = all.iter().filter(|finding| finding["file"] == format!("./{at}.rhai"));
        own.map(|it| {
            format!("{}: {}", it["severity"].as_str().unwrap(), it["message"].as_str().unwrap())
        })
        .collect()
    };
    (0..scripts.len()).map(of_script).collect()
}

/// Each has one mistake, at which a run fails too.
const MISTAKES: [(&str, &str); 32] = [
    (
        "let n = 1; const N = 2; fn f() { global::N + global::n } f();",
        "variable not found: global::n",
    ),
    ("let total = 1; puts totl;", "variable not found: totl"),
    ("fn f() { puts x; let x = 1; x } f();", "variable not found: x"),
    ("let n = 1; fn f() { n } f();", "variable not found: n"),
    ("puts [1].map(|x| x + y);", "variable not found: y"),
    ("{ let a = 1; puts a; } puts a;", "variable not found: a"),
    ("count += 1;", "variable not found: count"),
    ("puts fibb(3);", "function not found: fibb"),
    ("puts fib(1, 2);", "wrong arguments: fib(int, int)"),
    ("fn f(a) { a } f();", "wrong arguments: f()"),
    ("fn f(a) { a.to_ff() } f(1);", "no value has a method `to_ff`"),
    ("fn f(a) { a.first(1, 2) } f([1]);", "`first` does not take 2 argument(s)"),
    ("let n = fib(3); n.push(1);", "wrong arguments: push(int, int)"),
    ("let a = ARGS.join(); puts a.lenght;", "string has no property `lenght`"),
    (
        "class A { fn init() { this.score = 1 } fn f() { this.socre } } A().f();",
        "A has no field `socre`",
    ),
    (
        "class A { fn init() { this.n = 1 } fn f() { [1].map(|x| this.m) } } A().f();",
        "A has no field `m`",
    ),
    ("class A { fn f() { this.g() } } A().f();", "A has no method `g`"),
    (
        "class A { fn f() { 1 } } class B extends A { fn f() { super.g() } } B().f();",
        "A has no method `g`",
    ),
    ("class A { fn init(n) { this.n = n } } A();", "A does not take 0 argument(s)"),
    ("class A extends Nothing { } puts 1;", "there is no class `Nothing` to extend"),
    ("import \"lib\" as lib; p = lib::Point(1); p.y = 2;", "Point has no field `y`"),
    ("import \"lib\"; Point(1).inner();", "`inner` is a private method of Point"),
    ("import \"lib\" as lib; lib::secret();", "the module `lib` has no public function `secret`"),
    ("import \"lib\" as lib; lib::double();", "`lib::double` does not take 0 argument(s)"),
    ("import \"lib\" as lib; puts lib::hidden;", "the module `lib` has no variable `hidden`"),
    ("import \"lib\" as lib; double(1);", "function not found: double"),
    ("puts lib::double(1);", "module not found: lib"),
    ("import \"missing\" as m; m::f();", "module not found"),
    ("fn f(a) { a.push(1); } f(ARGS);", "this change is lost"),
    ("let l = List(); fn f(a) { a[0] = 1; } f([0]);", "this change is lost"),
    (
        "class A { fn init() { this.n = 0 } } let all = [#{n: 1}]; for m in all { m.n += 1 }",
        "this change is lost",
    ),
    ("let rows = [[1]]; rows.last().push(2); puts rows;", "this change is lost"),
];

#[test]
fn what_it_reports_does_fail() {
    let scripts: Vec<&str> = MISTAKES.iter().map(|(code, _)| *code).collect();
    let folder = Folder::new().with("lib.rhai", LIBRARY);
    for ((code, expected), found) in MISTAKES.iter().zip(findings(&scripts)) {
        assert!(
            found.len() == 1 && found[0].starts_with(&format!("error: {expected}")),
            "{code}: {found:?}"
        );
        folder.run(&["-"], code).shows(1, "error: ");
    }
}

#[test]
fn what_runs_raises_no_alarm() {
    let scripts = [
        "x = 1; for i in 0..2 { y = i } puts x + y + ARGS.len();",
        "const N = 2; fn f() { [1].map(|x| x * N + global::N) } f();",
        "fn twice(f, x) { f(f(x)) } fn inc(n) { n + 1 } twice(inc, 1); let walk = |n| if n > 0 { walk(n - 1) }; walk(2);",
        "let m = #{ jump: || 1 }; m.hop = || 2; m[\"skip\"] = || 3; m.jump() + m.hop() + m.skip();",
        "fn f() { outer } let outer = 1; f!();",
        "eval(\"let made = 1\"); puts made;",
        "if is_def_fn(\"extra\", 0) { extra() } if is_def_var(\"maybe\") { puts maybe }",
        "fn add(list) { list.push(1); } add(List());",
        "fn set(h) { h[1] = 2; } set(Hash()); set([1].tally());",
        "class A { fn init() { this.n = 0 } } for a in [A()] { a.n += 1 }",
        "class A { fn f() { this.g() + this.m } } class B extends A { fn init() { this.m = 1 } fn g() { 1 } } B().f();",
        "class A { fn init() { this.act = || 1 } } fn describe() { 2 } A().act() + A().describe(); A().type_of();",
        "class Integer { fn half() { this / 2 } } fn int.third() { this / 3 } 6.half() + 6.third();",
        "let x = 1; x = \"a\"; x.len(); let y = 1; let f = || y = [1]; f(); y.len();",
        "fn become() { this = [1] } let x = 1; x.become(); x.len();",
        "import \"lib\"; import \"lib\" as lib; let [a, b] = [double(lib::SIZE), Point(1)]; b.norm() + a;",
        "let name = \"lib\" + ARGS.join(); import name as lib; lib::double(1); fn f() { import \"lib\" as inner; inner::double(1) } f();",
        "1234.similarity_with(1243); 4097.is_valid(4); (1..3).length; [1].sum; \"a\".upcase;",
    ];
    let folder = Folder::new().with("lib.rhai", LIBRARY);
    for (code, found) in scripts.iter().zip(findings(&scripts)) {
        assert_eq!(found, [""; 0], "{code}");
        folder.run(&["-"], code).output();
    }
}

#[test]
fn the_project_s_own_scripts_raise_no_alarm() {
    guesswork(&["check", "scripts", "benches", "tests/fixtures/class"], "")
        .shows(0, "0 errors and 0 warnings");
}

#[test]
fn a_library_s_importer_may_pass_any_object() {
    let found = findings(&[
        "fn f(player) { player.choose_wisely() + player.to_ff() + \"a\".len().choose() }",
    ]);
    assert_eq!(
        found[0],
        ["warning: no value has a method `to_ff`", "error: function not found: choose"]
    );
}

#[test]
fn it_goes_on_after_syntax_errors_and_blames_nothing_on_them() {
    let code = "fn f(a) {\n  let é = a +;\n  let x = [a;\n  puts x + y;\n}\nclass A {\n  fn g() { this. }\n  fn h(,) { }\n}\nA().h(); f(1, 2)";
    let found = findings(&[
        code,
        "fn a() {\n  if x {\n}\nfn b() { c }\nb(2);",
        "puts 1; /* open",
        "}",
        "puts `a${",
    ]);
    let kinds: Vec<&str> = found[0].iter().map(|it| it.split(':').nth(1).unwrap().trim()).collect();
    assert_eq!(
        kinds,
        [
            "syntax error",
            "syntax error",
            "variable not found",
            "syntax error",
            "syntax error",
            "wrong arguments"
        ]
    );
    assert!(
        found[1..]
            .iter()
            .all(|found| found.len() == 1 && found[0].starts_with("error: syntax error")),
        "{found:?}"
    );
}

#[test]
fn modules_are_checked_once_and_a_circle_is_an_error() {
    let folder = Folder::new()
        .with("a.rhai", "import \"sub/b\" as b; b::f();")
        .with("c.rhai", "import \"sub/b\" as b; b::f();")
        .with("sub/b.rhai", "\u{feff}fn f() {\r\n  \"😀\" + oops\r\n}")
        .with("loop.rhai", "import \"loop\" as again;")
        .with("bad.rb", "def f(\n");
    folder
        .run(&["check", "a.rhai", "c.rhai"], "")
        .shows(1, "sub/b.rhai:2:9")
        .shows(1, "1 error and 0 warnings in 3 files");
    folder.run(&["check", "loop.rhai"], "").shows(1, "imports itself in a circle");
    folder.run(&["check", "bad.rb"], "").shows(1, "1 error");
    folder.run(&["check", "none.rhai"], "").shows(1, "cannot read none.rhai");
}

#[test]
fn a_closure_under_a_computed_key_may_be_any_method() {
    let script = r#"let m = #{}; for n in ["add"] { m["on_" + n] = || 1; } puts m.on_add();"#;
    Folder::new().with("a.rhai", script).run(&["check", "a.rhai"], "").shows(0, "0 errors");
}
