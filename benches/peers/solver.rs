//! The solver beside mmstrat and Selby's Wordle solver, in CPU time on one thread.
//!
//! The variables `MMSTRAT` and `SELBY` name the peers' binaries, and `WORDLE_ANSWERS` and
//! `WORDLE_GUESSES` the published lists. `SOLVER_LONG` adds the proofs that take minutes.

use std::env;
use std::io::Write;
use std::process::Command;

use serde_json::Value;
use tempfile::NamedTempFile;

use crate::timing::{Timed, best_of, guesswork};

struct Race {
    ours: &'static str,
    mmstrat: &'static str,
    /// Both must reach it; a one-step rule's total depends on its tie-breaks.
    total: Option<u64>,
    runs: usize,
}

const RACES: [Race; 4] = [
    Race { ours: "mastermind", mmstrat: "-r mm -s optimal", total: Some(5625), runs: 5 },
    Race {
        ours: "mastermind --symbols 7",
        mmstrat: "-r p4c7r -s optimal",
        total: Some(11228),
        runs: 1,
    },
    Race { ours: "bulls", mmstrat: "-r bc -s optimal", total: Some(26274), runs: 1 },
    Race {
        ours: "mastermind --length 5 --symbols 8 --method knuth",
        mmstrat: "-r p5c8r -s minmax",
        total: None,
        runs: 2,
    },
];

struct WordleRace {
    ours: &'static str,
    selby: &'static str,
    total: u64,
    is_proof: bool,
}

const WORDLE_RACES: [WordleRace; 3] = [
    WordleRace { ours: "wordle --first salet", selby: "-w salet", total: 7920, is_proof: true },
    WordleRace {
        ours: "wordle --first salet --hard --max-guesses 6",
        selby: "-w salet -H",
        total: 8122,
        is_proof: true,
    },
    WordleRace { ours: "wordle --time-limit 1.5", selby: "-n10", total: 7920, is_proof: false },
];

/// The arguments, the field, and the value that must be proven for it.
const PROOFS: [(&str, &str, u64); 5] = [
    ("mastermind --symbols 7 --minimize worst", "worst", 6),
    ("bulls --minimize worst", "worst", 7),
    ("numbers --minimize worst", "worst", 7),
    ("numbers", "total", 23283),
    ("numbers --max-guesses 7", "total", 23283),
];

pub fn run() {
    println!("| solve | total | guesswork | peer | ratio |\n|---|---|---|---|---|");
    let results = RACES.each_ref().map(race_mmstrat);
    race_selby();
    println!("\nA ratio is the peer's CPU time over ours.\n");
    let alone = &results[RACES.iter().position(|race| race.ours == "bulls").expect("listed")];
    let (shared, figures) = solve("bulls --threads 2", &[], 2);
    assert_eq!(figures["total"], 26274);
    println!(
        "bulls, in wall time: {:.1?} on one thread, {:.1?} on two ({:.2}x), which took {:.1?} of CPU",
        alone.wall,
        shared.wall,
        alone.wall.div_duration_f64(shared.wall),
        shared.cpu
    );
    if env::var_os("SOLVER_LONG").is_some() {
        prove_the_long_results();
    }
    report_memory();
}

fn solve(arguments: &str, more: &[&NamedTempFile], runs: usize) -> (Timed, Value) {
    let mut command = guesswork(["solve", "--json"]);
    command.args(arguments.split(' '));
    for (option, file) in ["--words", "--guesses"].iter().zip(more) {
        command.arg(option).arg(file.path());
    }
    let timed = best_of(runs, &mut command).expect("guesswork is built");
    let figures = serde_json::from_str(&timed.stdout).expect("--json prints JSON");
    (timed, figures)
}

fn peer(variable: &str) -> Option<Command> {
    env::var_os(variable).map(Command::new)
}

fn print_row(work: &str, figures: &Value, ours: &Timed, peer: Option<Timed>) {
    let beside = peer.map_or("- | -".to_owned(), |peer| {
        format!("{:.2?} | {:.1}x", peer.cpu, peer.cpu.div_duration_f64(ours.cpu))
    });
    println!("| `{work}` | {} | {:.2?} | {beside} |", figures["total"], ours.cpu);
}

fn race_mmstrat(race: &Race) -> Timed {
    let (ours, figures) = solve(&format!("{} --threads 1", race.ours), &[], race.runs);
    let theirs = peer("MMSTRAT").and_then(|mut mmstrat| {
        best_of(race.runs, mmstrat.args(["-S", "-q"]).args(race.mmstrat.split(' ')))
    });
    if let Some(total) = race.total {
        assert!(figures["total"] == total && figures["optimal"] == true, "{figures}");
        assert!(theirs.iter().all(|theirs| theirs.stdout.starts_with(&format!("{total}:"))));
    }
    print_row(race.ours, &figures, &ours, theirs);
    ours
}

fn race_selby() {
    let (Some(answers), Some(guesses)) =
        (plain_list("WORDLE_ANSWERS"), plain_list("WORDLE_GUESSES"))
    else {
        return;
    };
    for race in &WORDLE_RACES {
        let WordleRace { ours: work, total, .. } = *race;
        let (ours, figures) = solve(&format!("{work} --threads 1"), &[&answers, &guesses], 3);
        assert!(figures["total"] == total && figures["optimal"] == race.is_proof, "{figures}");
        let theirs = peer("SELBY").and_then(|mut selby| {
            selby.arg("-h").arg(answers.path()).arg("-a").arg(guesses.path());
            best_of(3, selby.args(race.selby.split(' ')))
        });
        assert!(theirs.iter().all(|theirs| theirs.stdout.contains(&total.to_string())));
        print_row(work, &figures, &ours, theirs);
    }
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
        let (timed, figures) = solve(arguments, &[], 1);
        assert!(figures[field] == value && figures["optimal"] == true, "{figures}");
        println!("{arguments}: {field} {value}, proven in {:.1?} of CPU", timed.cpu);
    }
    let (_, figures) = solve("bulls --length 5 --time-limit 120", &[], 1);
    println!(
        "bulls --length 5, after 120 s: {}, at least {}",
        figures["total"], figures["lower_bound"]
    );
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
