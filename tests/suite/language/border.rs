//! The border between the two languages: an entry gives Ruby's value, or Rhai's, or says why not.

use std::fs;
use std::path::Path;

use crate::common::{Folder, ROOT, guesswork, screens};

/// What Ruby 3.1 prints for each program, or else the reason for which it is refused.
const PROGRAMS: [(&str, Result<&str, &str>); 13] = [
    ("alias", Err("Ruby would change both")),
    ("array-grows", Ok("[0, 1, 4]\n")),
    ("block-comment", Ok("done\n")),
    ("comment-line", Ok("3\n")),
    ("constant-in-def", Err("cannot see the constant `SIZES`")),
    ("heredoc-runs", Err("a heredoc is not translated")),
    ("interpolation", Ok("total: 42\n")),
    ("line-by-line", Ok("limit 10\n")),
    ("multi-line-string", Err("a string of several lines")),
    ("name-clash", Err("would both be `is_ok`")),
    ("no-reason", Err("syntax that is not translated")),
    ("refused-body-runs", Err("there are no `@`")),
    ("stale-type", Ok("4\n3\n2\n")),
];

fn path_of(program: &str) -> String {
    format!("tests/ruby/programs/{program}.rb")
}

fn without_results(screen: &str) -> String {
    screen.split_inclusive('\n').filter(|line| !line.starts_with("=> ")).collect()
}

#[test]
fn a_file_of_ruby_runs_or_is_refused_whole() {
    for (name, outcome) in PROGRAMS {
        let ran = guesswork(&[&path_of(name)], "");
        match outcome {
            Ok(output) => assert_eq!(ran.output(), output, "{name}"),
            Err(reason) => {
                ran.shows(1, reason);
                assert!(
                    ran.stderr.starts_with("error: this Ruby") && ran.stdout.is_empty(),
                    "{ran:?}"
                );
            }
        }
    }
}

#[test]
fn a_piped_program_prints_nothing_that_ruby_would_not() {
    for (name, outcome) in PROGRAMS {
        let program = fs::read_to_string(Path::new(ROOT).join(path_of(name))).unwrap();
        let (guessed, chosen) = (guesswork(&[], &program), guesswork(&["--ruby"], &program));
        match outcome {
            Ok(output) => assert_eq!(without_results(&chosen.output()), output, "{name}"),
            Err(reason) => drop(chosen.shows(1, reason)),
        }
        let printed = without_results(&guessed.stdout);
        if guessed.status == Some(0) {
            assert_eq!(Ok(printed.as_str()), outcome, "{name}");
        } else {
            guessed.shows(1, "Ruby");
            let rubys = [
                ("heredoc-runs", "still here\n"),
                ("line-by-line", "limit 10\n"),
                ("name-clash", "1\n"),
            ];
            assert!(printed.is_empty() || rubys.contains(&(name, &printed)), "{name}: {printed}");
        }
    }
}

#[test]
fn a_refusal_and_an_error_show_their_line_of_ruby() {
    let folder = Folder::new()
        .with("refused.rb", "puts 1\ndef f(a)\n  a.each do |x|\n    puts x.succ.frob\n  end\nend\n")
        .with("fails.rb", "def f(n)\n  m = n - 1\n\n  10 / m\nend\n=begin\n=end\nputs f(2)\nputs f(1)\n__END__\nend (");
    folder.run(&["refused.rb"], "").shows(1, "refused.rb:4:5").shows(1, "`frob` is not translated");
    let ran = folder.run(&["fails.rb"], "");
    ran.shows(1, "4 |   10 / m").shows(1, "in f, called at fails.rb:9");
    assert_eq!(ran.stdout, "10\n");
}

#[test]
fn a_chosen_language_holds_throughout() {
    let ruby = "a = [3, 1]\na << 4\na.sort\n-7 / 2\n:reset\n(1..3).to_a\n";
    let values = "=> [3, 1]\n=> [3, 1, 4]\n=> [1, 3, 4]\n=> -4\n=> [1, 2, 3]\n";
    assert_eq!(guesswork(&["--ruby"], ruby).output(), values);
    assert_eq!(
        guesswork(&[], &format!(":ruby\n{ruby}:rhai\n-7 / 2\n")).output(),
        format!("{values}=> -3\n")
    );
    assert_eq!(guesswork(&["--ruby", "-e", "-7 / 2"], "").output(), "-4\n");
    assert_eq!(guesswork(&["--ruby", "-"], "p(-7 / 2)\n").output(), "-4\n");
    guesswork(&[], ":rhai\n3.times { |n| puts n }\n").shows(1, "syntax error");
    let folder = Folder::new().with("a.rb", "x = -7 / 2\n");
    assert_eq!(folder.run(&["-i", "a.rb"], "x / 3\n").output(), "=> -2\n");
    assert_eq!(folder.run(&[], ":load a.rb\nx\n").output(), "=> -4\n");
}

const AFTER_RUBY: &str = "# Ruby\ns = \"abc\"; n = 3; a = [3, 1];\ndef twice(x) x * 2 end;\n";

#[test]
fn after_ruby_an_entry_with_two_meanings_does_not_run() {
    let entries = [
        "r = 1..5",
        "s[1..-1]",
        "1 << n - 1",
        "\"#{n}\"",
        "-7 / 2",
        "a.sort()",
        "print(n)",
        "h = {}",
        "puts twice(a)",
        "-n ** 2",
        "b = a; b.push(1)",
    ];
    let groups = entries.map(|entry| format!("{AFTER_RUBY}{entry}"));
    for (screen, entry) in screens(&[], &groups).iter().zip(entries) {
        assert!(
            screen.starts_with("error: ") && screen.contains("`:ruby` or `:rhai`"),
            "{entry}: {screen}"
        );
    }
}

#[test]
fn after_ruby_an_entry_with_one_meaning_runs() {
    let cases = [
        ("n += 1", "=> 4\n"),
        ("a[0] + n / 2", "=> 4\n"),
        ("a[0] = 5; a.push(2); a", "=> [5, 1, 2]\n"),
        ("n > 1 && n < 5", "=> true\n"),
        ("puts twice(n)", "6\n=> nil\n"),
        ("puts \"n\"", "n\n=> nil\n"),
        ("fib(100) + 100000000000000000000", "=> 454224848179261915075\n"),
        ("(1..5).map(|x| -x / 2)", "=> [0, -1, -1, -2]\n"),
        ("let r = 1..3; r.sum()", "=> 3\n"),
        ("a.sorted()", "=> [1, 3]\n"),
        ("let begin = 0; let end = 1;\nfor i in begin..end {\nputs i }", "0\n=> nil\n"),
    ];
    let groups = cases.map(|(entry, _)| format!("{AFTER_RUBY}{entry}"));
    for (screen, (entry, expected)) in screens(&[], &groups).iter().zip(cases) {
        assert_eq!(screen, expected, "{entry}");
    }
}

#[test]
fn a_built_in_does_not_answer_for_a_definition_that_was_refused() {
    let groups = [
        "class Bagels\n  def play\n    @n = 1\n  end\nend\nBagels.new.play",
        "def fib(n)\n  $memo[n]\nend\n(1..3).map { |n| fib(n) }",
        "class Integer\n  def factors\n    yield 1\n  end\nend\n6.factors { |n| puts n }",
        "fn fib(n) { n + }\nfib(10)",
    ];
    for screen in screens(&[], &groups) {
        assert!(screen.contains("was refused in entry") && !screen.contains("=> "), "{screen}");
    }
    let mended = screens(&[], &["def fib(n)\n  $memo[n]\nend\ndef fib(n) 7 end\nfib(10)"]);
    assert!(mended[0].ends_with("=> 7\n"), "{mended:?}");
}

#[test]
fn a_value_that_two_entries_share_is_not_changed() {
    let run = |entries: &str| guesswork(&["--ruby"], entries);
    for entries in [
        "a = [1]\nb = a\na << 2\n",
        "g = [[0]] * 2\ng[0][0] = 1\n",
        "s = 'a'\nh = {1 => s}\ns << 'b'\n",
        "a = [1]\nadd = -> { a << 1; nil }\nb = a\n",
        "a = [1]; g = []\nkeep = -> { g << a; 1 }\na << 1\nkeep.call; a << 2\n",
        "a = [1]\nreset = -> { a = []; 1 }\na.push(reset.call)\n",
        "[1]\nb = _\nc = b\nc << 1\n",
    ] {
        run(entries).shows(1, "Ruby would change both");
    }
    let separate = "a = []\nb = []\ndef size(x) x.size end\nsize(a)\nc = a.dup\nb << 2\nb << 3\ng = Array.new(2) { [0] }\ng[0][0] = 1\ng\n";
    assert!(run(separate).output().ends_with("=> [[1], [0]]\n"));
    run("def add(l) l << 1 end\nadd([])\n").shows(1, "would change a value from outside");
}

#[test]
fn what_follows_the_end_mark_is_data() {
    assert_eq!(guesswork(&[], "1\n__END__\nputs 2\n").output(), "=> 1\n");
    let ran = guesswork(&[], "begin\n  puts 1\nrescue\n  puts 2\nend\n# it's `done\n3\n");
    assert_eq!(ran.shows(1, "`begin` and `rescue`").stdout, "=> 3\n");
}
