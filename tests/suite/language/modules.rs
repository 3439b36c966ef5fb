//! `import`: what a module shares with its importer, and what it keeps apart.

use crate::common::Folder;

const LIBRARY: &str = r#"
count = 7;
const STEP = 1;
export const NAME = "lib";
fn helper() { "lib" }
fn uses_helper() { [helper(), eval("helper()"), Fn("hel" + "per").call()] }
fn apply(f) { f.call() }
fn inc() { |x| x + global::STEP }
private fn bump() { this.n += 1; this.n }
fn Counter() { #{ n: 0, a: Fn("bump"), b: bump, c: || { this.n += 10; helper() } } }
fn reset() { this.n = 0 }
fn fib(n) { "own" }
fn max(a, b) { "own" }
fn fail() { || 1 / 0 }
"#;

#[track_caller]
fn value(code: &str) -> String {
    Folder::new().with("lib.rhai", LIBRARY).run(&["-e", code], "").output().trim_end().to_owned()
}

#[test]
fn imports_are_relative_to_the_importing_file() {
    let folder = Folder::new()
        .with("app/main.rhai", "\u{feff}#!/usr/bin/env guesswork\r\nimport \"lib/a\" as a;\r\nputs [a::twice(), ARGS]\r\n")
        .with("app/lib/a.rhai", "\u{feff}import \"b\" as b; fn twice() { b::BIG * 2 }")
        .with("app/lib/b.rhai", "export const BIG = 10000000000000000000;");
    let shown = folder.run(&["app/main.rhai", "--seed", "1", "--", "x", "--y"], "").output();
    assert_eq!(shown, "[20000000000000000000, [\"x\", \"--y\"]]\n");
    folder.run(&["app/main.rhai", "x", "y"], "").shows(0, "[\"x\", \"y\"]");
    assert_eq!(
        folder.run(&[], "import \"app/lib/a\" as a;\na::twice()\n").output(),
        "=> 20000000000000000000\n"
    );
}

#[test]
fn an_import_inside_a_function_is_relative_to_its_file_too() {
    let script = r#"
        fn plain(n) { import "u" as u; if n > 0 { return u::who() + n } u::who() }
        class A { fn init() { import "u"; this.who = who() } fn again() { import "u" as u; this.who += u::who() } }
        let a = A(); a.again();
        puts [plain(0), plain(1), a.who, [1].map(|n| { import "u" as u; u::who() })];"#;
    let folder = Folder::new()
        .with("app/main.rhai", script)
        .with("app/u.rhai", "fn who() { \"in\" }")
        .with("u.rhai", "fn who() { \"out\" }");
    assert_eq!(
        folder.run(&["app/main.rhai"], "").output(),
        "[\"in\", \"in1\", \"inin\", [\"in\"]]\n"
    );
}

#[test]
fn a_module_cannot_change_its_importers_variables() {
    assert_eq!(value("count = 1; import \"lib\" as l; count"), "1");
    let folder = Folder::new().with("lib.rhai", "count += 1; puts [count, ARGS];");
    let shown = folder.run(&["-e", "count = 1; import \"lib\"; count", "--", "x"], "").output();
    assert_eq!(shown, "[2, [\"x\"]]\n1\n");
}

#[test]
fn each_side_calls_its_own_functions() {
    let code = "fn helper() { \"main\" } import \"lib\" as l; \
                [helper(), helper(), l::uses_helper(), l::apply(|| helper()), l::apply(Fn(\"helper\"))]";
    assert_eq!(value(code), r#"["main", "main", ["lib", "lib", "lib"], "main", "main"]"#);
}

#[test]
fn closures_and_objects_leave_their_module() {
    assert_eq!(value("import \"lib\" as l; [l::inc().call(1), [5].map(l::inc())]"), "[2, [6]]");
    let code = "import \"lib\" as l; o = l::Counter(); all = [o.a(), o.b(), o.c(), o.n]; o.reset(); all + [o.n, o.a.name]";
    assert_eq!(value(code), r#"[1, 2, "lib", 12, 0, "bump"]"#);
    let folder = Folder::new().with("lib.rhai", LIBRARY);
    assert_eq!(
        folder.run(&[], "import \"lib\" as l; f = l::inc();\nf.call(1)\n").output(),
        "=> 2\n"
    );
    folder.run(&["-e", "import \"lib\" as l; l::fail().call()"], "").shows(1, "lib.rhai:14:18");
}

#[test]
fn an_import_with_no_name_gives_the_functions() {
    assert_eq!(value("import \"lib\"; [helper(), fib(1), max(1, 2)]"), r#"["lib", "own", 2]"#);
    assert_eq!(value("{ import \"lib\"; } fib(1)"), "1");
    let folder = Folder::new().with("lib.rhai", LIBRARY);
    folder.run(&["-e", "import \"lib\"; #{n: 0}.bump()"], "").shows(1, "not found: bump");
    folder.run(&["-e", "import \"lib\"; NAME"], "").shows(1, "`lib::NAME`");
    folder.run(&["-e", "import \"lib\" as l; helper()"], "").shows(1, "write `l::helper`");
}

#[test]
fn a_missing_module_is_named_as_it_was_written() {
    Folder::new().run(&["-e", r#"import "lost""#], "").shows(1, "module not found: lost\n");
}
