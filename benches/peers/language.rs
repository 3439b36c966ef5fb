//! Integers beside Ruby and PARI/GP, in wall time for the whole process.

use std::io::Write;
use std::process::Command;
use std::time::Duration;

use crate::timing::{Timed, best_in_turns, best_of, guesswork, ruby};

/// Fast doubling, as ours.
const RUBY_FIB: &str =
    "def pair(n) = n == 0 ? [0, 1] : (a, b = pair(n / 2); c = a * (2 * b - a); d = a * a + b * b; \
                        n.even? ? [c, d] : [d, c + d])
                        def fib(n) = pair(n)[0]";
const RUBY_FACTORS: &str = "def factors(n)
                              partners = []; d = 1
                              while d * d <= n
                                if n % d == 0 then yield d; partners << n / d if d * d != n end
                                d += 1
                              end
                              partners.reverse_each { |partner| yield partner }
                            end";

struct Work {
    title: &'static str,
    runs: usize,
    rhai: &'static str,
    /// Ruby's trial division would never end on some of the work.
    ruby: Option<&'static str>,
    gp: Option<&'static str>,
}

const fn numbers(
    title: &'static str,
    runs: usize,
    rhai: &'static str,
    ruby: &'static str,
    gp: &'static str,
) -> Work {
    Work { title, runs, rhai, ruby: Some(ruby), gp: Some(gp) }
}

const fn divisors(title: &'static str, rhai: &'static str, gp: &'static str) -> Work {
    Work { title, runs: 30, rhai, ruby: None, gp: Some(gp) }
}

const WORK: [Work; 10] = [
    numbers("fib(200)", 30, "fib(200)", "puts fib(200)", "print(fibonacci(200))"),
    numbers(
        "fib(10 ** 6) printed",
        5,
        "fib(10 ** 6)",
        "puts fib(10 ** 6)",
        "print(fibonacci(10^6))",
    ),
    numbers(
        "fib(10 ** 7) printed",
        5,
        "fib(10 ** 7)",
        "puts fib(10 ** 7)",
        "print(fibonacci(10^7))",
    ),
    numbers(
        "20 products of two numbers of that size",
        3,
        "let a = fib(10 ** 7); (1..=20).sum(|n| (a + n) * (a - n) % 1000003)",
        "a = fib(10 ** 7); puts (1..20).sum { |n| (a + n) * (a - n) % 1000003 }",
        "a = fibonacci(10^7); print(sum(n = 1, 20, (a + n) * (a - n) % 1000003))",
    ),
    numbers(
        "20 quotients of that size, by a divisor as long",
        3,
        "let a = fib(10 ** 7); let b = a * a; (1..=20).sum(|n| b / (a + n) % 1000003)",
        "a = fib(10 ** 7); b = a * a; puts (1..20).sum { |n| b / (a + n) % 1000003 }",
        "a = fibonacci(10^7); b = a * a; print(sum(n = 1, 20, (b \\ (a + n)) % 1000003))",
    ),
    numbers(
        "factors of 10 ** 14",
        5,
        "(10 ** 14).factors(|d| puts d)",
        "factors(10 ** 14) { |d| puts d }",
        "fordiv(10^14, d, print(d))",
    ),
    divisors(
        "factors of 2 ** 67 - 1",
        "(2 ** 67 - 1).factors(|d| puts d)",
        "fordiv(2^67 - 1, d, print(d))",
    ),
    divisors("factors of 2 ** 100", "(2 ** 100).factors(|d| puts d)", "fordiv(2^100, d, print(d))"),
    divisors("factors of 10 ** 18", "(10 ** 18).factors(|d| puts d)", "fordiv(10^18, d, print(d))"),
    divisors(
        "factors of two 13-digit primes' product",
        "(3141592653601 * 9182736455467).factors(|d| puts d)",
        "fordiv(3141592653601 * 9182736455467, d, print(d))",
    ),
];

pub fn run() {
    println!("| work | guesswork | Ruby | PARI/GP |\n|---|---|---|---|");
    for work in &WORK {
        let [ours, peers @ ..] = race(work);
        let ours = ours.expect("guesswork is built");
        let cells = peers.map(|peer| {
            peer.map_or("-".to_owned(), |peer| {
                assert!(peer.stdout == ours.stdout, "the results of {} differ", work.title);
                format!(
                    "{} ({:.2}x)",
                    milliseconds(peer.wall),
                    peer.wall.div_duration_f64(ours.wall)
                )
            })
        });
        println!("| {} | {} | {} |", work.title, milliseconds(ours.wall), cells.join(" | "));
    }
    println!("\nA ratio is the peer's time over ours.\n");
    time_a_long_session();
    time_a_long_word_list();
}

fn milliseconds(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}

/// The best times of guesswork, Ruby and PARI/GP.
fn race(work: &Work) -> [Option<Timed>; 3] {
    let program = work.ruby.map(|ruby| [RUBY_FIB, RUBY_FACTORS, ruby].join("\n"));
    let round = || {
        [
            best_of(1, &mut guesswork(["-e", work.rhai])),
            program.as_ref().and_then(|program| best_of(1, &mut ruby(["-e", program]))),
            work.gp.and_then(time_gp),
        ]
    };
    best_in_turns(work.runs, |timed| timed.wall, round)
}

fn time_gp(code: &str) -> Option<Timed> {
    let mut script = tempfile::NamedTempFile::new().expect("a temporary file");
    writeln!(script, "{code}; quit").expect("a temporary file");
    best_of(1, Command::new("gp").args(["-q", "-f", "-s", "200000000"]).arg(script.path()))
}

/// Each entry defines a function and a variable. The session times itself.
fn time_a_long_session() {
    const BATCH: usize = 250;
    let mut entries = tempfile::NamedTempFile::new().expect("a temporary file");
    for entry in 0..5000 {
        let start = if entry % BATCH == 0 { "t = timestamp(); " } else { "" };
        let end = if (entry + 1) % BATCH == 0 { " puts t.elapsed;" } else { "" };
        writeln!(
            entries,
            "{start}fn f{entry}(n) {{ n + 1 }} let v{entry} = f{entry}({entry});{end}"
        )
        .expect("a temporary file");
    }
    let output = guesswork([""; 0])
        .stdin(entries.reopen().expect("a temporary file"))
        .output()
        .expect("guesswork is built");
    let seconds: Vec<f64> = String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| line.parse().ok())
        .collect();
    let [first, .., last] = seconds[..] else { panic!("the session failed") };
    let each = |seconds: f64| seconds * 1e6 / BATCH as f64;
    println!(
        "One entry takes {:.0} us among the first {BATCH}, and {:.0} us among the last of 5,000.",
        each(first),
        each(last)
    );
}

/// A million different words with counts, in no order.
fn time_a_long_word_list() {
    let spell = |number: u64| {
        (0..5)
            .map(|place| char::from(b'a' + (number / 26u64.pow(place) % 26) as u8))
            .collect::<String>()
    };
    let rows: String =
        (0..1_000_000).map(|row| format!("{},{row}\n", spell(row * 7_654_321))).collect();
    let mut list = tempfile::NamedTempFile::new().expect("a temporary file");
    write!(list, "word,count\n{rows}").expect("a temporary file");
    let read = best_of(3, guesswork(["words"]).arg(list.path())).expect("guesswork is built");
    println!(
        "A CSV of {} words is read and printed in {}.",
        read.stdout.lines().count(),
        milliseconds(read.wall)
    );
}
