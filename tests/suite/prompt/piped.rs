//! The prompt with its input piped. `terminal.rs` has what needs a terminal.

use crate::common::{Folder, guesswork};

#[test]
fn piped_entries_show_only_their_results() {
    let input = "x = 2\nlet y = x + 1;\n\n// nothing\nfn f(n) { n * 2 }\ng = |n| f(n) + y;\ng.call(x)\n\"a\"\n_ + \"b\"\n";
    assert_eq!(guesswork(&[], input).output(), "=> 2\n=> nil\n=> 7\n=> \"a\"\n=> \"ab\"\n");
}

#[test]
fn a_failed_entry_keeps_the_session_and_sets_the_status() {
    let ran = guesswork(&[], "x = 1; y = typo\nx\ny\n");
    assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), "=> 1\n"));
    assert!(ran.stderr.contains("not found: y"), "{}", ran.stderr);
    guesswork(&[], "[1,\n").shows(1, "syntax error");
    guesswork(&[], "exit(3)\nputs 1\n").shows(3, "");
}

#[test]
fn unfinished_input_continues() {
    for entry in [
        "1 +\n2",
        "[1, 2].\nsum()",
        "(1\n+ 2)",
        "if true {\n3 }",
        "if true\n{ 3 }",
        "x =\n3",
        "(|x|\nx).call(3)",
        "f = |x|\nx; 3",
        "/* ( \n*/ 3",
        "`a\n${1 +\n2}`.length",
        "#{a:\n3}.a",
        "switch 1 { 1 => 3,\n_ => 4 }",
        "do { }\nwhile false; 3",
        "try { }\ncatch { } 3",
        "fn f(a,\nb)\n{ 3 } f(1, 2)",
        "/// Three.\nfn f() { 3 } f()",
        "/** Three. */\nfn f() { 3 } f()",
        "#\"a\nb\"#.length",
        "if false { 1 } else\n{ 3 }",
        "true &&\ntrue; 3",
    ] {
        assert_eq!(guesswork(&[], &format!("{entry}\n")).output(), "=> 3\n", "{entry}");
    }
}

#[test]
fn a_mistake_does_not_swallow_the_next_entry() {
    for entry in ["\"open", "f(1 2", "1 +)", "x.empty?", "'"] {
        let ran = guesswork(&[], &format!("{entry}\n3\n"));
        assert_eq!((ran.status, ran.stdout.as_str()), (Some(1), "=> 3\n"), "{entry}");
    }
}

#[test]
fn a_property_that_cannot_be_set_is_named_in_script_types() {
    guesswork(&["-e", "a = [1]; a.length = 3"], "")
        .shows(1, "array has no property `length` that can be set");
}

#[test]
fn a_saved_session_is_a_script_that_runs() {
    let input = "x = 6 // six\noops\n/// Old.\nfn f(n) { n }\nfn f(n) { n * 7 }\nf(x)\nlet y = _ + 1\nif y > 0 { _ + 1 }\nputs [x, y, _]\n:save s.rhai\n";
    let folder = Folder::new().with("s.rhai", "precious");
    folder.run(&[], input).shows(1, "[6, 43, 44]").shows(1, "s.rhai.bak");
    assert_eq!(folder.run(&["s.rhai"], "").output(), "[6, 43, 44]\n");
    assert_eq!(folder.read("s.rhai.bak"), "precious");
}

#[test]
fn a_script_can_be_loaded_and_forgotten() {
    let folder = Folder::new().with("a b.rhai", "let x = 1; fn f() { 2 }");
    assert_eq!(folder.run(&["-i", "a b.rhai"], "x + f()\n").output(), "=> 3\n");
    folder
        .run(&[], ":load \"a b.rhai\"\n:vars\n:reset\nf()\n")
        .shows(1, "x: int = 1\nfn f()\n")
        .shows(1, "not found: f");
    folder.run(&[], ":time 1 +\n2\nquit\nputs 9\n").shows(0, "=> 3\ntime: ");
    assert_eq!(
        folder.run(&[], "help = 1; quit = 2; vars = 3\nhelp + quit\nquit\n").output(),
        "=> 3\n=> 3\n=> 2\n"
    );
}

#[test]
fn the_init_file_runs_only_at_the_prompt() {
    let folder = Folder::new()
        .with("config/guesswork/init.rhai", "fn mine() { 7 }")
        .with("a.transcript", "$ guesswork\n>> is_def_fn(\"mine\", 0)\n=> false\n");
    assert_eq!(folder.run(&[], "mine()\n:reset\nmine()\n").output(), "=> 7\n=> 7\n");
    folder.run(&["-e", "mine()"], "").shows(1, "not found");
    folder.run(&["test", "a.transcript"], "").shows(0, "1 passed");
}

#[test]
fn help_knows_rhais_functions_and_the_users_own() {
    guesswork(&[], ":help sort\n")
        .shows(0, "sort(array: array, comparer: function)")
        .shows(0, "Sort the array");
    guesswork(&[], "/// Twice n.\nfn twice(n) { 2 * n }\n:help twice\n")
        .shows(0, "twice(n)\n    Twice n.");
    let every_name = guesswork(
        &[],
        ":help int\n:help float\n:help string\n:help array\n:help map\n:help range\n",
    )
    .output();
    let requests: String =
        every_name.split_whitespace().map(|name| format!(":help {name}\n")).collect();
    for signature in guesswork(&[], &requests)
        .stdout
        .lines()
        .filter(|line| !line.starts_with(' ') && line.contains('('))
    {
        assert!(
            !["::", "&", "i64", "Dynamic", "<"].iter().any(|rust| signature.contains(rust)),
            "{signature}"
        );
    }
}

#[test]
fn shells_get_completion_scripts() {
    for shell in ["bash", "zsh", "fish"] {
        guesswork(&["completions", shell], "").shows(0, "picks");
    }
}

#[test]
fn a_piped_line_can_continue_a_whole_entry() {
    for entry in [
        "[1, 2]\n  .map(|n| n)\n\n  // and then\n  .sum()",
        "if false { 1 }\nelse if false { 2 }\nelse { 3 }",
        "x = 0; try { throw 3 }\ncatch (e) { x = e } x",
        "nil\n?? 3",
        ">> (1 +\n.. 2)\n=> 3",
    ] {
        assert_eq!(guesswork(&[], &format!("{entry}\n")).output(), "=> 3\n", "{entry}");
    }
    assert_eq!(guesswork(&[], "gets()\nelse\ngets()\n.5\n").output(), "=> \"else\"\n=> \".5\"\n");
}

#[test]
fn a_program_that_waits_for_each_result_gets_it() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    let folder = Folder::new();
    let mut child =
        folder.command(&[]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut results = BufReader::new(child.stdout.take().unwrap()).lines();
    for n in 0..3 {
        writeln!(child.stdin.as_mut().unwrap(), "{n}").unwrap();
        assert_eq!(results.next().unwrap().unwrap(), format!("=> {n}"));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_rest_of_a_faulty_function_does_not_run() {
    let ran = guesswork(&[], "fn f() {\n  let a = 1\n  let b = 2;\n  puts 9;\n}\n3\n");
    assert_eq!((ran.stdout.as_str(), ran.stderr.matches("syntax error").count()), ("=> 3\n", 1));
}

#[test]
fn long_entries_end_where_they_should() {
    for (start, line, end) in [
        ("n = 0; if true {", "n += 1;", "n - 997 }"),
        ("`", "a ( \" ${0}", "`.len() - 7997"),
        ("/*", "( /* */", "*/ 3"),
        ("#\"", "\" `", "\"#.len() - 3998"),
        ("3 +", "0 +", "0"),
        ("3 +", "// (", "0"),
        ("begin_at = 0; 3.times do", "begin_at += 1", "end; begin_at / 1000"),
        ("[3]", ".map(|n| n)", ".sum()"),
    ] {
        let input = format!("{start}\n{}{end}\n4\n", format!("{line}\n").repeat(1000));
        assert_eq!(guesswork(&[], &input).output(), "=> 3\n=> 4\n", "{line}");
    }
}

#[test]
fn history_lists_and_searches_entries() {
    let input = "a = 1;\nfn f() {\n2 } f();\nb = 3;\n:history\n:history 1\n:history a =\n";
    let listed = "  a = 1;\n  fn f() {\n  2 } f();\n  b = 3;\n  b = 3;\n  a = 1;\n";
    assert_eq!(guesswork(&[], input).output(), listed);
}

#[test]
fn help_shows_the_source_of_the_newest_definition() {
    let input = "fn f(n) { 1 };\nx = 1; fn g() {} fn f(n) {\n  n * 2\n} x;\n:help f\n";
    assert_eq!(guesswork(&[], input).output(), "f(n)\n\n    fn f(n) {\n      n * 2\n    }\n");
}

#[test]
fn each_keyword_has_help_with_an_example_that_holds() {
    let keywords = "as break catch const continue do else export false fn for global if import in \
                    let loop nil private return switch this throw true try until while";
    for keyword in keywords.split(' ') {
        let page = guesswork(&[], &format!(":help {keyword}\n")).output();
        let (example, value) = page.split_once(">> ").unwrap().1.split_once("\n      ").unwrap();
        assert_eq!(guesswork(&[], example).output(), value, "{keyword}");
    }
}

#[test]
fn a_file_name_may_be_typed_in_any_usual_way() {
    let folder = Folder::new().with("my work/it's.rhai", "puts 3");
    for name in
        ["my work/it's.rhai", "my\\ work/it's.rhai", "\"my work/it's.rhai\"", "\"my work/it's.rhai"]
    {
        assert_eq!(folder.run(&[], &format!(":load {name}\n")).output(), "3\n", "{name}");
    }
}
