//! Each entry of Ruby that runs leaves the variables as real Ruby does.

use std::io::Write;
use std::process::{Command, Stdio};

use guesswork::{Error, Value};

use super::{Grammar, assert_none, expand, programs, session};

const START: [&str; 9] = [
    "# Ruby",
    "a = [1, 2]; b = [3]; g = [[1], [2, 3]]; s = \"ab\"; t = \"c\"; x = 1; y = -7; z = 0.5",
    "h = {} # Ruby",
    "def same(v) v end",
    "def wrap(v) [v] end",
    "def shifted(v) v << 1 end",
    "def odd?(v) v % 2 == 1 end",
    "f = -> { 0 }",
    "k = -> { 0 }",
];
const STATE: &str = "\"#{a.inspect} #{b.inspect} #{g.inspect} #{h.inspect} #{s} #{t} #{x.inspect} #{y.inspect} #{z.inspect}\" # Ruby";

const GRAMMAR: &Grammar = &[
    ('D', &["0", "1", "2", "-1", "3"]),
    ('I', &["x", "y"]),
    ('V', &["a", "b"]),
    ('W', &["s", "t"]),
    (
        'N',
        &[
            "$D",
            "$I",
            "$I",
            "$N + $N",
            "$N - $N",
            "$N / 2",
            "$N % 5",
            "($N) * $N",
            "-$I",
            "$A.size",
            "$A.sum",
            "$V[0]",
            "$T.length",
            "f.call",
            "same($N)",
            "shifted($N)",
            "(odd?($N) ? $N : $N)",
            "$A.max",
            "1 << $D + 1",
            "$F.floor",
            "$F.divmod($F)[0]",
            "$I.abs",
        ],
    ),
    (
        'F',
        &["z", "0.1", "1.0", "-2.5", "($N * 0.5)", "($F + $F)", "($F % 0.3)", "$F.divmod(0.1)[1]"],
    ),
    (
        'A',
        &[
            "$V",
            "$V",
            "[$N, $N]",
            "g[0]",
            "g.last",
            "($A + $A)",
            "$A.map { |v| v + $N }",
            "$A.dup",
            "$A.sort",
            "$A.to_a",
            "same($A)",
            "wrap($N)",
            "$A.reverse",
            "($D..2).to_a",
            "$V[0..-1]",
            "(h[0] || $A)",
            "$A.select { |v| v > $N }",
            "[0] * 2",
            "$A.compact",
        ],
    ),
    (
        'G',
        &[
            "g",
            "[$A, $A]",
            "[$A] * 2",
            "wrap($A)",
            "g.dup",
            "g.reverse",
            "Array.new(2) { $A }",
            "g.map { |r| r }",
            "g.map { |r| r.dup }",
            "g + [$A]",
        ],
    ),
    (
        'T',
        &[
            "$W",
            "$W",
            "\"d\"",
            "($T + $T)",
            "\"#{$N}\"",
            "$W.upcase",
            "$W.to_s",
            "$W.dup",
            "same($T)",
            "$W[1..-1]",
            "$W[0]",
        ],
    ),
    (
        'S',
        &[
            "$I = $N",
            "$I += $N",
            "$I -= $N",
            "$I = $F",
            "z = $F",
            "$V = $A",
            "$V = $A",
            "$V += $A",
            "g = $G",
            "$W = $T",
            "$W += $T",
            "$V << $N",
            "$V.push($N)",
            "$V[$D] = $N",
            "$V[0] += $N",
            "$V.pop",
            "$V.sort!",
            "$V.concat($A)",
            "$V.clear",
            "$W << $T",
            "g << $A",
            "g[0] << $N",
            "g[1][$D] = $N",
            "g[0] = $A",
            "h[$D] = $A",
            "h[0] << $N",
            "h[1] = $T",
            "(h[0] ||= []) << $N",
            "f = -> { $S; $N }",
            "k = -> { $S; nil }",
            "k.call",
            "2.times { k.call; $S }",
            "$S if $N > 0",
            "$S; $S",
            "$A.each { |v| $I += v }",
            "g.each { |r| $V = r }",
            "$V, $V = $A, $A",
            "shifted($A)",
            "for v in $A do $S end",
        ],
    ),
];

/// Reads a program from each line, and writes the state after each of its entries, up to an error.
const DRIVER: &str = r#"
    require "json"
    require "timeout"
    def scope = binding
    STDIN.each_line do |line|
      entries, state = JSON.parse(line)
      place, states = scope, []
      begin
        entries.each { |entry| Timeout.timeout(5) { place.eval(entry) }; states << place.eval("defined?(k) && #{state}") }
      rescue StandardError, SystemStackError
      end
      puts JSON.generate(states)
    end
"#;

/// The entries that ran, each with the state that it left.
fn run_here(entries: &[String], is_chosen: bool) -> Vec<(String, Option<String>)> {
    let mut session = session();
    if is_chosen {
        session.choose_ruby();
    }
    let mut ran = Vec::new();
    for entry in START {
        session.evaluate(entry).unwrap();
        ran.push((entry.to_owned(), None));
    }
    for entry in entries {
        match session.evaluate(entry) {
            Err(Error::Script(message)) if message.starts_with("error: this ") => continue,
            // It may have run in part.
            Err(_) => break,
            Ok(_) => {}
        }
        let Ok(Value::Text(state)) = session.evaluate(STATE) else { break };
        ran.push((entry.clone(), Some(state)));
    }
    ran
}

#[test]
fn several_entries_leave_what_real_ruby_does() {
    let ruby = Command::new("ruby")
        .args(["-W0", "-e", DRIVER])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn();
    let Ok(mut ruby) = ruby else { return eprintln!("skipped: there is no ruby") };
    let runs: Vec<_> = programs(150)
        .enumerate()
        .map(|(number, mut chance)| {
            run_here(&[0; 10].map(|_| expand(GRAMMAR, 'S', 3, &mut chance)), number % 3 > 0)
        })
        .collect();
    let line = |run: &Vec<(String, _)>| {
        format!("{}\n", serde_json::json!([Vec::from_iter(run.iter().map(|it| &it.0)), STATE]))
    };
    let (input, mut pipe): (String, _) =
        (runs.iter().map(line).collect(), ruby.stdin.take().unwrap());
    std::thread::spawn(move || pipe.write_all(input.as_bytes()));
    let output = String::from_utf8(ruby.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(output.lines().count(), runs.len());
    let (mut compared, mut differences) = (0, Vec::new());
    for (run, states) in runs.iter().zip(output.lines()) {
        let states: Vec<Option<String>> = serde_json::from_str(states).unwrap();
        let mut pairs = run.iter().zip(&states).skip(START.len()).inspect(|_| compared += 1);
        if let Some(at) =
            pairs.position(|((_, ours), rubys)| ours != rubys).map(|at| START.len() + at)
        {
            let entries = Vec::from_iter(run[START.len()..=at].iter().map(|it| &it.0));
            differences.push(format!("{entries:?}\n here {:?}\n Ruby {:?}", run[at].1, states[at]));
        }
    }
    assert_none(differences);
    assert!(compared > 3 * runs.len(), "only {compared} entries ran");
}
