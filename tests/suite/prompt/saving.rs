//! `:save` writes a script that prints what the session printed, or says what it could not keep.

use crate::common::Folder;

/// Gives what `:save` noted.
#[track_caller]
fn saved_alike(folder: &Folder, file: &str, entries: &str) -> String {
    let session = folder.run(&[], &format!("{entries}\n:save {file}\n"));
    let is_printed = |line: &&str| !line.starts_with("=> ") && !line.starts_with("saved ");
    let printed: Vec<&str> = session.stdout.lines().filter(is_printed).collect();
    assert!(!printed.is_empty(), "{}", session.stderr);
    let script = folder.run(&[file], "");
    assert_eq!(
        script.stdout.lines().collect::<Vec<_>>(),
        printed,
        "{}{}",
        folder.read(file),
        script.stderr
    );
    script.output();
    session.stderr.lines().filter(|line| line.starts_with("note: ")).collect::<Vec<_>>().join("\n")
}

#[test]
fn what_ran_before_an_error_is_kept() {
    for entries in [
        "a = 5; 1/0\nputs a",
        "a = [1]; for n in 2..4 { a.push(n) } oops(); a.push(9)\nputs a",
        "1/0; fn f() { 5 }\nputs f()",
        "fn g() {\n\n1/0 }\na = 5; g(); a = 6\nputs a",
    ] {
        let note = saved_alike(&Folder::new(), "s.rhai", entries);
        assert!(note.contains("is left out of entry "), "{note}");
    }
}

#[test]
fn each_call_keeps_the_definition_that_it_had() {
    for entries in [
        "fn f() { 1 }\na = f()\nfn f() { 2 }\nputs [a, f()]",
        "fn f(n) { n }\nfn g() { [1].map(|n| f(n)) }\nputs g()\nfn f(n) { n * 2 }\nputs g()",
        "fn f(a, b) { a - b }\nputs f(1, 2)\nfn f(b, a) { return a - b; }\nputs f(1, 2)",
        "c = || f();\nfn f() { 1 }\nputs c.call()\nputs c.call(); fn f() { 2 }\nfn f() { 1 }\nputs c.call()",
        "fn f(n) { n }\ns = (1..).map(Fn(\"f\"));\nputs s.first(2)\nfn f(n) { -n }\nputs s.first(2)",
        "fn add() { this += 1 }\nn = 0; n.add()\nfn add() { this += 10 }\nn.add(); puts n",
        "def f(n)\nn + 1\nend\nputs f(1)\ndef f(n)\nn + 2\nend\nputs f(1)",
    ] {
        assert_eq!(saved_alike(&Folder::new(), "s.rhai", entries), "");
    }
}

#[test]
fn a_definition_that_was_never_called_is_dropped() {
    let folder = Folder::new();
    saved_alike(&folder, "s.rhai", "fn f() { 1 }\nx = 3\n/// Two.\nfn f() { 2 }\nputs f()");
    let script = "// Saved from the guesswork prompt.\nx = 3;\n/// Two.\nfn f() { 2 }\nputs f();\n";
    assert_eq!(folder.read("s.rhai"), script);
}

#[test]
fn imports_are_found_from_the_folder_of_the_saved_script() {
    let folder = Folder::new()
        .with("top.rhai", "fn a() { 1 }")
        .with("lib/near.rhai", "fn b() { 2 }")
        .with("lib/main.rhai", "import \"near\" as near; puts near::b();");
    for file in ["s.rhai", "lib/s.rhai"] {
        saved_alike(
            &folder,
            file,
            "import \"top\" as top; x = 1; oops\n:load lib/main.rhai\nputs top::a() + x",
        );
    }
}

#[test]
fn what_may_differ_is_said() {
    for (entries, note) in [
        ("a = fib(10)\nfn fib(n) { 0 }", "entry 1 may have used the built-in `fib`"),
        ("1\nif true { return 5 }", "entry 2 has a `return`"),
        ("rand(6)", "run it with --seed 7"),
    ] {
        Folder::new().run(&["--seed", "7"], &format!("{entries}\n:save s.rhai\n")).shows(0, note);
    }
    assert_eq!(saved_alike(&Folder::new(), "s.rhai", "puts [1].map(|n| { return n })"), "");
}
