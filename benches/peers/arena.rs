//! The arena beside its targets.

use std::fs;

use crate::timing::{Timed, best_of, guesswork};

const TARGET_SECONDS: u64 = 60;

/// Does all its work in the interpreter, on an array of the numbers, as a student's finder may.
const WITH_AN_ARRAY: &str = "
    fn start(game) { this.left = (1000..10000).filter(|n| n.is_valid(4)); }
    fn make_a_guess() { this.guess = this.left[rand(this.left.length)]; this.guess }
    fn process(clue) {
        let guess = this.guess;
        this.left = this.left.filter(|n| guess.similarity_with(n) == clue);
    }
";
const SHIPPED: &str = include_str!("../../scripts/finders/filter.rhai");

pub fn run() {
    println!("Filter-and-guess Rhai finders on all 4,536 secrets, with 2 threads.");
    println!(
        "Target: 30 of them in under {TARGET_SECONDS} s, and time in line with their number.\n"
    );
    println!("| finder | finders | seconds | CPU seconds | CPU seconds per finder |");
    println!("|---|---|---|---|---|");
    for (name, script, size) in [
        ("`filter`", SHIPPED, 10),
        ("`filter`", SHIPPED, 30),
        ("`filter`", SHIPPED, 90),
        ("filtering a Rhai array", WITH_AN_ARRAY, 30),
    ] {
        let timed = contest(script, size);
        let (wall, cpu) = (timed.wall.as_secs_f64(), timed.cpu.as_secs_f64());
        println!("| {name} | {size} | {wall:.1} | {cpu:.1} | {:.2} |", cpu / size as f64);
    }
}

fn contest(script: &str, size: usize) -> Timed {
    let class = tempfile::tempdir().expect("a temporary folder");
    for student in 0..size {
        // Each draws from another point of the seed's stream, and so plays its own games.
        let script = format!("{script} for draw in 0..{student} {{ rand(2); }}");
        fs::write(class.path().join(format!("{student}.rhai")), script).expect("a writable folder");
    }
    let mut arena = guesswork("arena numbers --seed 1 --threads 2 --json --finder".split(' '));
    let timed = best_of(1, arena.arg(class.path())).expect("guesswork is built");
    assert_eq!(timed.stdout.matches(r#""status":"ok""#).count(), size, "{}", timed.stdout);
    timed
}
