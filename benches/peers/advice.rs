//! How often `assist` proves its advice, and how well following it does on a published list of answers.

use crate::timing::{best_of, guesswork};

pub fn run() {
    let mut proofs =
        guesswork([concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/proven_advice.rhai")]);
    println!("{}", best_of(1, &mut proofs).expect("guesswork is built").stdout);
    follow_on_published_list();
}

fn follow_on_published_list() {
    let Some(answers) = std::env::var_os("WORDLE_ANSWERS") else {
        return println!("Skipped: WORDLE_ANSWERS must name a list of answers, one to a line.");
    };
    println!("Target: 99.5% within six guesses, with a mean under 3.7.\n");
    let mut follow =
        guesswork([concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/follow_assist.rhai"), "--"]);
    let timed = best_of(1, follow.arg(answers)).expect("guesswork is built");
    let counts: Vec<f64> = timed.stdout.split_whitespace().flat_map(str::parse).collect();
    let [secrets, found, guesses] = counts[..] else {
        panic!("three numbers, not {}", timed.stdout)
    };
    println!("| answers | found within six | their mean | CPU seconds |");
    println!("|---|---|---|---|");
    let (share, mean) = (100.0 * found / secrets, guesses / found);
    println!(
        "| {secrets} | {found}, or {share:.1}% | {mean:.3} | {:.0} |",
        timed.cpu.as_secs_f64()
    );
}
