//! The solver beside mmstrat and Selby's Wordle solver, in CPU time on one thread.
//!
//! The variables `MMSTRAT` and `SELBY` name those binaries, and `WORDLE_ANSWERS` and
//! `WORDLE_GUESSES` the published lists. `SOLVER_LONG` adds the proofs that take minutes.

use std::env;
use std::io::Write;
use std::process::Command;

use serde_json::Value;
use tempfile::NamedTempFile;

use crate::timing::{Timed, best_of, guesswork};

#[derive(Clone, Copy)]
enum Peer {
    Mmstrat(&'static str),
    Selby(&'static str),
    /// The proof is timed alone.
    None,
}

impl Peer {
    fn reports(self, total: u64, output: &str) -> bool {
        match self {
            Self::Mmstrat(_) => output.starts_with(&format!("{total}:")),
            Self::Selby(_) => output.contains(&format!("Best first guess score = {total}")),
            Self::None => false,
        }
    }
}

#[derive(Clone, Copy)]
enum Total {
    Proven(u64),
    /// Within a time limit.
    Reached(u64),
    /// A one-step rule's total depends on its tie-breaks.
    Any,
}

struct Race {
    ours: &'static str,
    peer: Peer,
    total: Total,
    peer_runs: usize,
}

const fn race(ours: &'static str, peer: Peer, total: Total, peer_runs: usize) -> Race {
    Race { ours, peer, total, peer_runs }
}

const RACES: [Race; 8] = [
    race("mastermind", Peer::Mmstrat("-r mm -s optimal"), Total::Proven(5625), 5),
    race("mastermind --symbols 7", Peer::Mmstrat("-r p4c7r -s optimal"), Total::Proven(11228), 1),
    race("bulls", Peer::Mmstrat("-r bc -s optimal"), Total::Proven(26274), 1),
    race(
        "mastermind --length 5 --symbols 8 --method knuth",
        Peer::Mmstrat("-r p5c8r -s minmax"),
        Total::Any,
        2,
    ),
    race("wordle --first salet", Peer::Selby("-w salet"), Total::Proven(7920), 5),
    race(
        "wordle --first salet --hard --max-guesses 6",
        Peer::Selby("-w salet -H"),
        Total::Proven(8122),
        5,
    ),
    race("wordle --time-limit 1", Peer::Selby("-n10"), Total::Reached(7920), 3),
    race("wordle", Peer::None, Total::Proven(7920), 1),
];

/// The arguments, the field, and the value that must be proven for it.
const PROOFS: [(&str, &str, u64); 8] = [
    ("mastermind --symbols 8", "total", 20471),
    ("mastermind --symbols 9", "total", 34666),
    ("mastermind --length 5", "total", 36721),
    ("mastermind --symbols 7 --minimize worst", "worst", 6),
    ("bulls --minimize worst", "worst", 7),
    ("numbers --minimize worst", "worst", 7),
    ("numbers", "total", 23283),
    ("numbers --max-guesses 7", "total", 23283),
];

struct WordleLists {
    answers: NamedTempFile,
    guesses: NamedTempFile,
}

pub fn run() {
    let lists = plain_list("WORDLE_ANSWERS").zip(plain_list("WORDLE_GUESSES"));
    let lists = lists.map(|(answers, guesses)| WordleLists { answers, guesses });
    println!(
        "| solve | total | guesswork | peer | ratio | two threads |\n|---|---|---|---|---|---|"
    );
    for race in &RACES {
        match (race.ours.starts_with("wordle"), &lists) {
            (false, _) => race.run(None),
            (true, Some(lists)) => race.run(Some(lists)),
            (true, None) => {}
        }
    }
    println!(
        "\nA ratio is the peer's CPU time over ours. Two threads are beside one, in wall time.\n"
    );
    if env::var_os("SOLVER_LONG").is_some() {
        prove_the_long_results();
    }
    report_memory();
}

impl Race {
    fn run(&self, lists: Option<&WordleLists>) {
        let on_threads = |threads: usize| {
            let arguments = format!("{} --threads {threads}", self.ours);
            // Only that race takes us more than a second or so.
            let runs = if matches!(self.peer, Peer::None) { 1 } else { 5 };
            let (timed, figures) = solve(&arguments, lists, runs);
            match self.total {
                Total::Proven(total) => {
                    assert!(figures["total"] == total && figures["optimal"] == true)
                }
                Total::Reached(total) => {
                    assert!(figures["total"] == total && figures["optimal"] == false)
                }
                Total::Any => {}
            }
            (timed, figures)
        };
        let (ours, figures) = on_threads(1);
        let gain = match self.total {
            Total::Reached(_) => "-".to_owned(),
            _ => format!("{:.1}x", ours.wall.div_duration_f64(on_threads(2).0.wall)),
        };
        let theirs =
            self.peer_command(lists).and_then(|mut peer| best_of(self.peer_runs, &mut peer));
        let beside = theirs.map_or("- | -".to_owned(), |peer| {
            if let Total::Proven(total) | Total::Reached(total) = self.total {
                assert!(self.peer.reports(total, &peer.stdout), "{}", peer.stdout);
            }
            format!("{:.2?} | {:.1}x", peer.cpu, peer.cpu.div_duration_f64(ours.cpu))
        });
        println!(
            "| `{}` | {} | {:.2?} | {beside} | {gain} |",
            self.ours, figures["total"], ours.cpu
        );
    }

    fn peer_command(&self, lists: Option<&WordleLists>) -> Option<Command> {
        let named = |variable| env::var_os(variable).map(Command::new);
        let mut command;
        match self.peer {
            Peer::Mmstrat(arguments) => {
                command = named("MMSTRAT")?;
                command.args(["-S", "-q"]).args(arguments.split(' '));
            }
            Peer::Selby(arguments) => {
                command = named("SELBY")?;
                command.arg("-h").arg(lists?.answers.path()).arg("-a").arg(lists?.guesses.path());
                command.args(arguments.split(' '));
            }
            Peer::None => return None,
        }
        Some(command)
    }
}

fn solving(mut program: Command, arguments: &str, lists: Option<&WordleLists>) -> Command {
    program.args(["solve", "--json"]).args(arguments.split(' '));
    if let Some(WordleLists { answers, guesses }) = lists {
        program.arg("--words").arg(answers.path()).arg("--guesses").arg(guesses.path());
    }
    program
}

fn solve(arguments: &str, lists: Option<&WordleLists>, runs: usize) -> (Timed, Value) {
    let mut command = solving(guesswork([""; 0]), arguments, lists);
    let timed = best_of(runs, &mut command).expect("guesswork is built");
    let figures = serde_json::from_str(&timed.stdout).expect("--json prints JSON");
    (timed, figures)
}

/// A copy with one word to a line and nothing else, which is all that the peer can read.
fn plain_list(variable: &str) -> Option<NamedTempFile> {
    let words = best_of(1, guesswork(["words"]).arg(env::var_os(variable)?))?.stdout;
    let mut copy = NamedTempFile::new().expect("a temporary file");
    copy.write_all(words.as_bytes()).expect("a temporary file");
    Some(copy)
}

fn prove_the_long_results() {
    for (arguments, field, value) in PROOFS {
        let (timed, figures) = solve(&format!("{arguments} --threads 1"), None, 1);
        assert!(figures[field] == value && figures["optimal"] == true, "{figures}");
        println!("{arguments}: {field} {value}, proven in {:.1?} of CPU", timed.cpu);
    }
}

#[cfg(target_os = "linux")]
fn report_memory() {
    use nix::sys::resource::{UsageWho, getrusage};

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("a process may ask about its children");
    println!(
        "No program so far, the peers included, used more than {} MiB.",
        usage.max_rss() >> 10
    );
}

#[cfg(not(target_os = "linux"))]
fn report_memory() {}
