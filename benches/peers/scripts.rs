//! The jobs in `scripts/`, each written the same way in Rhai and in Ruby, in CPU time.

use std::path::{Path, PathBuf};

use crate::timing::{best_in_turns, best_of, guesswork, ruby};

const ROUNDS: usize = 5;

pub fn run() {
    println!("| job | guesswork | Ruby | ratio |\n|---|---|---|---|");
    let mut ratios = Vec::new();
    for script in scripts() {
        let Some([ours, theirs]) = race(&script) else { return println!("Ruby is not installed.") };
        let name = script.file_stem().unwrap_or_default().display();
        println!("| {name} | {ours:.2} s | {theirs:.2} s | {:.2} |", theirs / ours);
        ratios.push(theirs / ours);
    }
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("\nA ratio is Ruby's time over ours. Their geometric mean is {mean:.2}.");
}

fn scripts() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/scripts");
    let files = folder.read_dir().expect("the folder is in the repository").flatten();
    let mut scripts: Vec<PathBuf> = files.map(|file| file.path()).collect();
    scripts.retain(|path| path.extension().is_some_and(|extension| extension == "rhai"));
    scripts.sort();
    scripts
}

/// The least seconds of guesswork and of Ruby.
fn race(script: &Path) -> Option<[f64; 2]> {
    let commands = || [guesswork([script]), ruby([script.with_extension("rb")])];
    let round = || commands().map(|mut command| best_of(1, &mut command));
    let [ours, theirs] = best_in_turns(ROUNDS, |timed| timed.cpu, round);
    let (ours, theirs) = (ours?, theirs?);
    assert_eq!(ours.stdout, theirs.stdout, "the results of {} differ", script.display());
    Some([ours, theirs].map(|timed| timed.cpu.as_secs_f64()))
}
