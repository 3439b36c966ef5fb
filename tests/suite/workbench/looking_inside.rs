//! `breakpoint()`, `:where`, and the names of a module.

use crate::common::{Folder, screens};

#[track_caller]
fn check_screens(cases: &[(&str, &str)]) {
    let groups: Vec<&str> = cases.iter().map(|(entries, _)| *entries).collect();
    for options in [&[][..], &["--no-fast-path"]] {
        for (screen, (entries, ending)) in screens(options, &groups).iter().zip(cases) {
            let is_right = ending
                .split("…")
                .try_fold(screen.as_str(), |rest, part| Some(rest.split_once(part)?.1))
                == Some("\n");
            assert!(is_right, "{entries}\nwanted {ending}, got\n{screen}");
        }
    }
}

#[test]
fn a_breakpoint_reads_and_changes_the_running_code() {
    check_screens(&[
        (
            "fn f(a) { let b = 2; { let b = 3; breakpoint(); a += [b] } a + [b] } f([1])\nb *= 10; a.push(0); let c = 1;\n:continue",
            "=> [1, 0, 30, 2]",
        ),
        ("const K = 7; fn f() { breakpoint() } f();\nK\n:continue", "=> 7"),
        (
            "fn bump() { breakpoint(); this += 1 } n = 1; n.bump(); n\nthis = 10;\n:continue",
            "=> 11",
        ),
        (
            "class A { fn init() { this.n = 1 } private fn p() { 5 } fn f() { breakpoint(); this.n } } A().f()\nthis.n += this.p();\n:continue",
            "=> 6",
        ),
        (
            "x = 0; [1, 2].map(|n| { breakpoint(); n + x })\nx = 10;\n:continue\n:continue",
            "=> [11, 12]",
        ),
        ("fn f(g) { breakpoint(); g(1) } f(nil)\ng = |n| n + 1;\n:continue", "=> 2"),
        ("fn f(a) { a.push(1); breakpoint(); } f([]);\na\n:continue", "=> [1]"),
        (
            "fn f(n) { breakpoint(); n } f(1)\noops\nf(2)\n:continue\n:continue",
            "variable not found: oops…=> 2\n=> 1",
        ),
        (
            "kept = 1; try { breakpoint(); kept = 2 } catch { kept = 3 }\n:quit\nkept",
            "error: interrupted\n=> 1",
        ),
        ("fn breakpoint() { 4 } breakpoint()", "=> 4"),
        (":continue", "no code is stopped at a breakpoint()"),
    ]);
}

#[test]
fn a_script_stops_in_a_module() {
    let folder = Folder::new()
        .with(
            "lib.rhai",
            "const K = 3; private fn hidden() { 5 }\nfn f(n) {\n  breakpoint();\n  n\n}",
        )
        .with("main.rhai", "import \"lib\" as lib; puts lib::f(1);");
    folder
        .run(&["main.rhai"], "n = hidden() + K;\n:continue\n")
        .shows(0, "Stopped at lib.rhai:3:3: breakpoint();")
        .shows(0, "\n8\n");
    folder.run(&["main.rhai"], "exit(4)\n").shows(4, "Stopped");
    folder.run(&["main.rhai"], "").shows(1, "interrupted");
}

#[test]
fn where_lists_the_calls_of_the_last_error() {
    check_screens(&[
        ("fn f(a, n) { a[n] + a.len() } f([1], nil)\n1\n:where", "f(a: [1], n: nil) at entry…1:16"),
        (
            "fn g(x) { throw x } fn f(n) { try { g(1) } catch { } n / 0 } f(2)\n:where",
            "\nf(n: 2) at entry…:1:56",
        ),
        ("fn g(x) { throw x } try { g(1) } catch { } oops\n:where", "was in no call."),
        (
            "class A { fn init(n) { this.n = n; this.f(3) } fn f(k) { k / 0 + this.n } } A(1)\n:where",
            "f(this: #<A n: 1>, k: 3) at…init(this: #<A n: 1>, n: 1) at entry…:1:41",
        ),
        (
            "fn f(a) { 1 / 0 + a.len() } f((0..1000).to_a())\n:where",
            "f(a: [0, 1, 2, …, 16, 1...) at entry…:1:13",
        ),
        ("fn f(n) { f(n + 1) } f(0)\n:where", "f(n: 199…more calls"),
    ]);
}

#[test]
fn a_module_has_help() {
    let folder = Folder::new().with(
        "lib.rhai",
        "export const K = 3;\n/// Doubles.\nfn f(n) { 2 * n }\nclass A { fn g() { } }",
    );
    let ran = folder
        .run(&[], "import \"lib\" as lib;\n:help lib\n:help lib::f\n:help lib::A\n:help lib::K\n");
    ran.shows(0, "lib::K\nlib::A()\nlib::f(n)\n    Doubles.\nf(n)\n    Doubles.\n")
        .shows(0, "Methods of A: g\nlib::K: int\n");
}
