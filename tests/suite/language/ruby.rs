//! Lines of Ruby at the prompt. `ruby/values.transcript` holds their values to real Ruby's.

use crate::common::{Folder, check, check_errors, guesswork};

#[test]
fn a_line_runs_at_once_and_a_pipe_sees_only_its_result() {
    let ran = guesswork(&[], "x = 3\nprint \"x = \", x, \"\\n\"\n(1..x).map { |n| -n / 2 };\n_\n");
    assert_eq!(
        (ran.stdout.as_str(), ran.stderr.as_str()),
        ("=> 3\nx = 3\n=> nil\n=> [-1, -1, -2]\n", "")
    );
    assert_eq!(guesswork(&["-e", "(1..4).inject(:*)"], "").output(), "24\n");
}

#[test]
fn valid_rhai_stays_rhai() {
    check(&[
        ("(1..4).map(|n| n)", "[1, 2, 3]"),
        ("-7 / 2", "-3"),
        ("x = 3; -x ** 2", "9"),
        ("digits(12)", "[1, 2]"),
    ]);
}

#[test]
fn the_sessions_variables_and_functions_are_used() {
    check(&[
        ("a = [1, -3]; x = 0.5; fn twice(n) { 2 * n } letters = \"ab\".chars; 0", "0"),
        ("a.map { |n| twice(n) / 4 + n / 2 + x }", "[0.5, -3.5]"),
        ("letters.map { |c| c.upcase + c }", "[\"Aa\", \"Bb\"]"),
        ("g = Bagels.new; g.clue_for \"12\", \"21\"", "\"clue: pica pica\""),
    ]);
}

#[test]
fn a_definition_may_take_several_lines() {
    let input = "def collatz(n)\n  steps = 0\n  until n == 1\n    n = n.even? ? n / 2 : 3 * n + 1\n    steps += 1\n  end\n  steps\nend\n\
                 [27].each do |n|\n  puts collatz(n)\nend\n";
    assert_eq!(guesswork(&[], input).output(), "=> nil\n111\n=> [27]\n");
    let ran = guesswork(&[], "class Integer\n  def double\n    self * 2\n  end\nend\n3\n");
    assert_eq!((ran.stdout.as_str(), ran.stderr.matches(" --> ").count()), ("=> 3\n", 1));
    assert!(ran.stderr.contains("class Integer { fn double() { this * 2 } }"), "{}", ran.stderr);
}

#[test]
fn a_subject_or_an_index_is_evaluated_once_and_in_order() {
    let code = r#"def f(x)
          print x
          x
        end
        h = {}
        puts(case f(3) when 1 then "a" when 2, 3 then (case f(4) when 3 then "b" else "c" end) end)
        h[f(1)] ||= 0
        h[f(1)] += f(2)
        (h[f(5)] ||= []) << 6
        y = h[f(7)] = f(8)
        print [f(3), 9].sort.first(f(1)).join
        puts " #{y} #{h[1]} #{h[5][0]} #{h[7]}"
    "#;
    let ran = Folder::new().with("s.rb", code).run(&["s.rb"], "");
    assert_eq!(ran.output(), "34c\n112578313 8 2 6 8\n");
}

#[test]
fn a_saved_session_holds_the_rhai() {
    let folder = Folder::new();
    folder.run(&[], "24.factors {|n| puts n if n > 8}\n:save s.rhai\n").output();
    assert!(folder.read("s.rhai").contains("24.factors(|n| if n > 8 { puts n });"));
    assert_eq!(folder.run(&["s.rhai"], "").output(), "12\n24\n");
}

#[test]
fn what_could_differ_from_ruby_is_refused_with_the_reason() {
    check_errors(&[
        ("a = [1]; b = a; b << 2 if true; a", "Rhai only its own copy"),
        ("g = [[0] * 2] * 2; g[0][0] = 1 if true; g", "Rhai only its own copy"),
        ("row = []; all = [row]; row << 1 if true; all", "Rhai only its own copy"),
        ("[[1], [2]].each { |row| row.push(0) }", "Rhai only its own copy"),
        ("def add(list) list.push(1) end", "Rhai only its own copy"),
        ("def set(list) list[0] = 1 end; set([0])", "has only a copy"),
        ("a = [1]; a.each { |n| a << n if a.size < 3 }", "while a loop goes through it"),
        ("Hash.new([]).size if true", "share this default"),
        ("{a: 1}.size", "no symbols"),
        ("'a1'.scan(/\\d/)", "text.scan(Regex("),
        ("[1, 2].each_slice(1) if true", "enumerator"),
        ("[1].cycle.first 3", "`cycle` is not translated"),
        ("puts 'x = ' + 1", "for a string and an integer"),
        ("-12.digits if true", "cannot be negative"),
        ("def div(a, b) 0 end; -7 / 2", "your own `div`"),
    ]);
}

/// These parse as Rhai, so they fail, and the error offers the Rhai.
#[test]
fn an_offer_gives_rubys_value() {
    for (ruby, value) in [
        ("[3, 1, 2].sort.reverse", "[3, 2, 1]"),
        ("(1..10).sum", "55"),
        ("x = 3; (-x ** 2).inspect", "\"-9\""),
        ("1234.digits", "[4, 3, 2, 1]"),
        ("Math.sqrt(16)", "4.0"),
        ("gets.chomp", "\"typed\""),
        ("a = [1]; a << 2", "[1, 2]"),
    ] {
        let error = guesswork(&["-e", ruby], "").stderr;
        let offer = error.split_once("in Rhai it is\n").unwrap_or_else(|| panic!("{error}")).1;
        let input = format!("{}\ntyped\n", offer.lines().next().unwrap());
        assert!(
            guesswork(&[], &input).stdout.starts_with(&format!("=> {value}\n")),
            "{ruby}: {offer}"
        );
    }
}

#[test]
fn ruby_in_a_file_gets_only_the_offer() {
    let folder = Folder::new().with("a.rhai", "let x = 1;\n24.factors {|n| puts n}\n");
    folder.run(&["a.rhai"], "").shows(1, "in Rhai it is\n          24.factors(|n| puts n)\n");
}
