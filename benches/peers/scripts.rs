//! The programs in `scripts/`, each written in Rhai and in Ruby, in CPU time.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::timing::{best_in_turns, best_of, guesswork, ruby};

const ROUNDS: usize = 3;

/// The folders of programs. The last is not used for tuning, and so shows whether that carries over.
const GROUPS: [&str; 4] = ["loops", "classes", "maps", "untuned"];

pub fn run() {
    for group in GROUPS {
        println!(
            "| {group} | guesswork | Ruby | ratio | ratio beside YJIT |\n|---|---|---|---|---|"
        );
        let (mut ratios, mut yjit_ratios) = (Vec::new(), Vec::new());
        for script in scripts(group) {
            let [Some(ours), Some(theirs), yjit] = race(&script) else {
                return println!("Ruby is not installed.");
            };
            let name = script.file_stem().unwrap_or_default().display();
            let beside_yjit = yjit.map_or(String::new(), |yjit| format!("{:.2}", yjit / ours));
            println!(
                "| {name} | {ours:.2} s | {theirs:.2} s | {:.2} | {beside_yjit} |",
                theirs / ours
            );
            ratios.push(theirs / ours);
            yjit_ratios.extend(yjit.map(|yjit| yjit / ours));
        }
        let [mean, yjit_mean] = [ratios, yjit_ratios].map(|ratios| geometric_mean(&ratios));
        println!("| geometric mean | | | {mean} | {yjit_mean} |\n");
    }
    println!("A ratio is Ruby's time over ours.");
}

fn geometric_mean(ratios: &[f64]) -> String {
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    if ratios.is_empty() { String::new() } else { format!("{mean:.2}") }
}

fn scripts(group: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/scripts").join(group);
    let files = folder.read_dir().expect("the folder is in the repository").flatten();
    let mut scripts: Vec<PathBuf> = files.map(|file| file.path()).collect();
    scripts.retain(|path| path.extension().is_some_and(|extension| extension == "rhai"));
    scripts.sort();
    scripts
}

/// The least seconds of guesswork, of Ruby, and of the Ruby that `RUBY_WITH_YJIT` names.
fn race(script: &Path) -> [Option<f64>; 3] {
    let in_ruby = script.with_extension("rb");
    let with_yjit = || {
        let mut command = Command::new(std::env::var_os("RUBY_WITH_YJIT")?);
        command.args(["--disable-gems", "--yjit"]).arg(&in_ruby);
        Some(command)
    };
    let commands = || [Some(guesswork([script])), Some(ruby([&in_ruby])), with_yjit()];
    let round = || commands().map(|command| best_of(1, &mut command?));
    let runs = best_in_turns(ROUNDS, |timed| timed.cpu, round);
    let mut outputs = runs.iter().flatten().map(|timed| &timed.stdout);
    let ours = outputs.next();
    assert!(
        outputs.all(|theirs| Some(theirs) == ours),
        "the results of {} differ",
        script.display()
    );
    runs.map(|timed| Some(timed?.cpu.as_secs_f64()))
}
