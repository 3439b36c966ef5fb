//! `guesswork join`.

use std::num::NonZero;
use std::path::PathBuf;

use super::checkpoint;
use super::solve::{ResultOptions, search};
use crate::cli::outputs::{self, OutputKind};
use crate::cli::{Context, Failure, Outcome};
use crate::games::solver::{Checkpoint, Journal, Progress, ProofExtent, Share, SolveOptions};

const NUMBERS_SHOWN: usize = 20;

#[derive(Debug, clap::Args)]
pub struct JoinArguments {
    /// The checkpoints of all parts, in any order
    #[arg(value_name = "FILE", required = true)]
    parts: Vec<PathBuf>,
    /// Do what is left of the proof on N threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    result: ResultOptions,
}

pub fn run(arguments: &JoinArguments, context: &Context) -> Outcome {
    outputs::check(OutputKind::Strategy.if_at(&arguments.result.out), &arguments.parts, context)?;
    let (journal, mut finished) = (Journal::default(), Vec::new());
    let mut proof = None;
    for path in &arguments.parts {
        let Checkpoint { game, request, is_finished, entries } = checkpoint::read(path)?;
        let refuse = |what: &str| Failure::new(format!("{} {what}", path.display()));
        let ProofExtent::Share(Share { number, count }) = request.extent else {
            return Err(refuse("is the checkpoint of a whole search, and not of a --part"));
        };
        let terms = (game, request.first, request.max_guesses, request.then_worst, count);
        if *proof.get_or_insert_with(|| terms.clone()) != terms {
            return Err(refuse(&format!(
                "is a part of another proof than {}",
                arguments.parts[0].display()
            )));
        }
        if is_finished {
            finished.push(number);
        }
        journal.add(entries);
    }
    let (game, first, max_guesses, then_worst, count) = proof.expect("clap demands a file");
    let missing = (1..=count).filter(|number| !finished.contains(number)).take(NUMBERS_SHOWN);
    let missing: Vec<String> = missing.map(|number| number.to_string()).collect();
    if !missing.is_empty() {
        return Err(Failure::new(format!(
            "there is no proof yet: of {count} parts, these are missing or unfinished: {}",
            missing.join(", ")
        )));
    }
    let request = SolveOptions {
        first,
        max_guesses,
        then_worst,
        threads: arguments.threads,
        extent: ProofExtent::Joined,
        ..SolveOptions::default()
    };
    let solution = search(&game, &request, &Progress::with_journal(journal), context)?;
    arguments.result.deliver(&request, &solution, context)
}
