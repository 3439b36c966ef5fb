//! `guesswork solve`.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use super::checkpoint::Checkpointing;
use super::{figures, progress};
use crate::cli::context::parse_seconds;
use crate::cli::game::GameArguments;
use crate::cli::outputs::{self, OutputKind};
use crate::cli::{Context, Failure, Outcome};
use crate::games::rules::Game;
use crate::games::solver::{
    Method, Objective, Progress, ProofExtent, Share, Solution, SolveError, SolveOptions, Summary,
    SymmetryUse, solve,
};
use crate::support::files;

#[derive(Debug, clap::Args)]
pub struct SolveArguments {
    #[command(flatten)]
    game: GameArguments,
    /// What to make as small as possible
    #[arg(long, value_name = "WHAT", default_value = "total")]
    minimize: Objective,
    /// Among the strategies of the least total, find one with the least worst case
    #[arg(long)]
    then_worst: bool,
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
    /// Use less of a digit game's symmetry, to check a total with a second, slower search
    #[arg(long, value_name = "USE", default_value = "both", conflicts_with = "checkpoint")]
    symmetry: SymmetryUse,
    /// Save the progress to FILE at least every 30 s, and go on from what it has
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Do only the Ith of N shares of the proof, for `guesswork join`
    #[arg(long, value_name = "I/N", requires = "checkpoint", conflicts_with = "out", value_parser = parse_share)]
    part: Option<Share>,
    #[command(flatten)]
    result: ResultOptions,
}

#[derive(Debug, clap::Args)]
pub struct ResultOptions {
    /// Write the strategy to FILE, as JSON
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

fn at_least_one<Count: std::str::FromStr>(text: &str) -> Result<Count, &'static str> {
    text.parse().or(Err("expected a whole number, at least 1"))
}

fn parse_share(text: &str) -> Result<Share, &'static str> {
    let share = text.split_once('/').and_then(|(number, count)| {
        Some(Share { number: number.parse().ok()?, count: count.parse().ok()? })
    });
    share
        .filter(|it| (1..=it.count).contains(&it.number))
        .ok_or("expected I/N, such as 2/8, with I from 1 to N")
}

impl SolveArguments {
    fn request(&self, game: &Game) -> Result<SolveOptions, Failure> {
        if (self.then_worst || self.part.is_some())
            && (self.minimize, self.method) != (Objective::Total, Method::Exact)
        {
            return Err(Failure::usage(
                "--then-worst and --part are for an exact search of the least total",
            ));
        }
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
            then_worst: self.then_worst,
            extent: self.part.map_or(ProofExtent::Whole, ProofExtent::Share),
            symmetry: self.symmetry,
        })
    }
}

pub fn run(arguments: &SolveArguments, context: &Context) -> Outcome {
    let game = arguments.game.game(context)?;
    let unlisted = arguments.first.as_ref().filter(|first| game.parse_guess(first).is_err());
    let game = unlisted.and_then(|first| game.with_guess(first)).unwrap_or(game);
    let request = arguments.request(&game)?;
    let files = [
        OutputKind::Strategy.if_at(&arguments.result.out),
        OutputKind::Checkpoint.if_at(&arguments.checkpoint),
    ];
    outputs::check(files.into_iter().flatten(), arguments.game.files(), context)?;
    let Some(path) = &arguments.checkpoint else {
        return arguments.result.deliver(
            &request,
            &search(&game, &request, &Progress::default(), context)?,
            context,
        );
    };
    let checkpointing = Checkpointing { path, game: &game, request: &request };
    let progress = Progress::with_journal(checkpointing.journal()?);
    let journal = progress.journal.as_ref().expect("it was given one");
    let solution =
        checkpointing.while_saving(journal, || search(&game, &request, &progress, context));
    let saved = checkpointing.save(journal, solution.as_ref().is_ok_and(|it| !it.was_stopped));
    let status = arguments.result.deliver(&request, &solution?, context);
    saved?;
    status
}

pub fn search(
    game: &Game,
    request: &SolveOptions,
    progress: &Progress,
    context: &Context,
) -> Result<Solution, Failure> {
    let work = || solve(game, request, &context.interrupt, progress);
    let solution = progress::with_bar(context.console.screen(), progress, work).map_err(
        |error| match error {
            SolveError::TooManyThreads => Failure::usage(error),
            _ => error.into(),
        },
    )?;
    // Ctrl-C only stops the search, so the interrupt is cleared and the result is shown. In a replay it stays raised,
    // since the transcript's time limit must still end the run.
    if context.replay_depth == 0 {
        context.interrupt.clear();
    }
    Ok(solution)
}

impl ResultOptions {
    pub fn deliver(
        &self,
        request: &SolveOptions,
        solution: &Solution,
        context: &Context,
    ) -> Outcome {
        // Saving and printing are both tried before either error is returned, so that a closed pipe or a full disk does
        // not lose both results of a long search.
        let saved = self.out.as_deref().map(|path| -> Result<(), Failure> {
            Ok(files::write_atomically(path, &solution.strategy.to_json()?)?)
        });
        let status = context.print(&match (self.json, request.extent) {
            (true, _) => serde_json::to_string(&Summary::new(request, solution))? + "\n",
            (false, ProofExtent::Share(Share { number, count })) => match solution.was_stopped {
                true => format!(
                    "part {number} of {count} was stopped early; the same command goes on with it\n"
                ),
                false => format!("part {number} of {count} is done\n"),
            },
            (false, _) => describe(request, solution),
        });
        saved.transpose()?;
        status
    }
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
        let tie = match (request.then_worst, solution.was_stopped) {
            (false, _) => "",
            (true, false) => ", or the same with a lower worst case",
            (true, true) => "; the search for a lower worst case was stopped early",
        };
        format!("optimal: no strategy{conditions} has a lower {measure}{tie}")
    } else {
        let ending = if solution.was_stopped { "stopped early" } else { "a one-step rule" };
        format!("{ending}: the least {measure}{conditions} is at least {bound}")
    };
    figures::describe(game, &solution.histogram, &[("opening", opening), ("result", proof)])
}
