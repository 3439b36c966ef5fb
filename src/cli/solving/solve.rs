//! `guesswork solve`.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use super::{figures, progress};
use crate::cli::context::parse_seconds;
use crate::cli::game::GameArguments;
use crate::cli::outputs::{self, OutputKind};
use crate::cli::{Context, Failure, Outcome};
use crate::files;
use crate::rules::Game;
use crate::solver::{Method, Objective, Solution, SolveError, SolveOptions, Summary, solve};

#[derive(Debug, clap::Args)]
pub struct SolveArguments {
    #[command(flatten)]
    game: GameArguments,
    /// What to make as small as possible
    #[arg(long, value_name = "WHAT", default_value = "total")]
    minimize: Objective,
    /// How to choose the guesses
    #[arg(long, default_value = "exact")]
    method: Method,
    /// Allow no secret more than N guesses
    #[arg(long, value_name = "N", value_parser = at_least_one::<NonZero<u32>>)]
    max_guesses: Option<NonZero<u32>>,
    /// Open with this guess; in a word game, any word of the right length
    #[arg(long, value_name = "GUESS")]
    first: Option<String>,
    /// Search on N threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = at_least_one::<NonZero<usize>>)]
    threads: Option<NonZero<usize>>,
    /// Stop after S seconds, as on Ctrl-C, with the best strategy so far
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// Write the strategy to FILE, as JSON
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

fn at_least_one<Count: std::str::FromStr>(text: &str) -> Result<Count, &'static str> {
    text.parse().or(Err("expected a whole number, at least 1"))
}

impl SolveArguments {
    fn request(&self, game: &Game) -> Result<SolveOptions, Failure> {
        let opening = |text: &String| {
            let refuse = |fault| Failure::usage(format!("cannot open with {text:?}: {fault}"));
            game.parse_typed_guess(text).map_err(refuse)
        };
        Ok(SolveOptions {
            objective: self.minimize,
            method: self.method,
            max_guesses: self.max_guesses,
            first: self.first.as_ref().map(opening).transpose()?,
            threads: self.threads,
            time_limit: self.time_limit,
        })
    }
}

pub fn run(arguments: &SolveArguments, context: &Context) -> Outcome {
    let game = arguments.game.game(context)?;
    let unlisted = arguments.first.as_ref().filter(|first| game.parse_guess(first).is_err());
    let game = unlisted.and_then(|first| game.with_guess(first)).unwrap_or(game);
    let request = arguments.request(&game)?;
    outputs::check(OutputKind::Strategy.if_at(&arguments.out), arguments.game.files(), context)?;
    let screen = context.console.screen();
    let solution = progress::showing(screen, |bar| solve(&game, &request, &context.interrupt, bar))
        .map_err(|error| match error {
            SolveError::TooManyThreads => Failure::usage(error),
            _ => error.into(),
        })?;
    // Here Ctrl-C asks for the result, but a transcript's time limit must still end its run.
    if context.replay_depth == 0 {
        context.interrupt.clear();
    }
    // Neither a closed pipe nor a full disk may cost the other result of a long search.
    let saved = arguments.out.as_deref().map(|path| -> Result<(), Failure> {
        Ok(files::write_atomically(path, &solution.strategy.to_json()?)?)
    });
    let status = context.print(&match arguments.json {
        true => serde_json::to_string(&Summary::new(&request, &solution))? + "\n",
        false => describe(&request, &solution),
    });
    saved.transpose()?;
    status
}

fn describe(request: &SolveOptions, solution: &Solution) -> String {
    let (game, bound) = (&solution.strategy.game, solution.lower_bound);
    let opening = game.spell(solution.strategy.tree.guess);
    let conditions = [
        request.first.map(|_| format!(" with the opening {opening}")),
        request.max_guesses.map(|cap| format!(" within {cap} guesses")),
    ];
    let conditions: String = conditions.into_iter().flatten().collect();
    let measure = match request.objective {
        Objective::Total => "total",
        Objective::Worst => "worst case",
    };
    let proof = if solution.is_optimal() {
        format!("optimal: no strategy{conditions} has a lower {measure}")
    } else {
        let ending = if solution.was_stopped { "stopped early" } else { "a one-step rule" };
        format!("{ending}: the least {measure}{conditions} is at least {bound}")
    };
    figures::describe(game, &solution.histogram, &[("opening", opening), ("result", proof)])
}
