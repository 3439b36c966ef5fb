//! Times guesswork beside its peers in one run: `cargo bench -- [scripts] [growth] [language] [solver] [arena] [grading] [advice]`.
//!
//! `docs/benchmarks.md` has the method, the variables that name the peers, and the current figures.

mod advice;
mod arena;
mod grading;
mod growth;
mod language;
mod scripts;
mod solver;
mod timing;

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: [(&str, fn()); 7] = [
        ("scripts", scripts::run),
        ("growth", growth::run),
        ("language", language::run),
        ("solver", solver::run),
        ("arena", arena::run),
        ("grading", grading::run),
        ("advice", advice::run),
    ];
    for (name, run) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            run();
        }
    }
}
