//! Times guesswork beside its peers in one run: `cargo bench -- [scripts] [language] [solver] [arena] [grading] [advice]`.
//!
//! `docs/benchmarks.md` has the method, the variables that name the peers, and the current figures.

mod advice;
mod arena;
mod grading;
mod language;
mod scripts;
mod solver;
mod timing;

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: [(&str, fn()); 6] = [
        ("scripts", scripts::run),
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
