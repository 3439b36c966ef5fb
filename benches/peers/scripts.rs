//! The jobs in `scripts/`, each written the same way in Rhai and in Ruby, in CPU time.

use std::path::{Path, PathBuf};

use crate::timing::{best_of, guesswork, ruby};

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

/// The least seconds of guesswork and of Ruby. They take turns, so that a slow spell falls on both.
fn race(script: &Path) -> Option<[f64; 2]> {
    let mut least = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        let ours = best_of(1, &mut guesswork([script]))?;
        let theirs = best_of(1, &mut ruby([script.with_extension("rb")]))?;
        assert_eq!(ours.stdout, theirs.stdout, "the results of {} differ", script.display());
        least = [least[0].min(ours.cpu.as_secs_f64()), least[1].min(theirs.cpu.as_secs_f64())];
    }
    Some(least)
}
