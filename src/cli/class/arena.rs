//! `guesswork arena`

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use super::aliases::Aliases;
use super::entrants::{Enrolment, EntrantArgument};
use super::key::private_seed;
use super::{ClassOptions, Reports, Workplaces};
use crate::classroom::arena::{Contest, Draw, Limits, Role, Solver, Terms};
use crate::cli::context::parse_seconds;
use crate::cli::game::GameArguments;
use crate::cli::outputs::{self, OutputKind};
use crate::cli::{Context, Failure, Outcome};
use crate::report;
use crate::support::chance::Seed;
use crate::support::files;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("entrants").required(true).multiple(true))]
#[command(mut_arg("submissions", |option| option.help("Enter each file and command once for each subfolder of DIR")))]
pub struct ArenaArguments {
    #[command(flatten)]
    game: GameArguments,
    /// naive, random, fabulous, a .rhai file, a folder of them, or cmd:COMMAND
    #[arg(long = "finder", value_name = "ENTRANT", num_args = 1.., group = "entrants")]
    finders: Vec<EntrantArgument>,
    /// As for --finder
    #[arg(long = "keeper", value_name = "ENTRANT", num_args = 1.., group = "entrants")]
    keepers: Vec<EntrantArgument>,
    /// Play the same N secrets with every finder, instead of all
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroU64>,
    /// Play N games against each keeper, and show how sure the result is [default: 10]
    #[arg(long, value_name = "N")]
    panel: Option<NonZeroU64>,
    /// Keep scripts from `solve` and the built-in players
    #[arg(long)]
    no_solver: bool,
    /// Also have each finder meet a liar, and fail it unless it gives up
    #[arg(long)]
    liar: bool,
    /// Fail a finder that needs more than N guesses in a game [default: the number of secrets]
    #[arg(long, value_name = "N")]
    max_guesses: Option<NonZeroU64>,
    /// Fail an entrant that takes longer than S seconds to answer
    #[arg(long, value_name = "S", default_value = "5", value_parser = parse_seconds)]
    timeout: Duration,
    /// Fail an entrant whose answers take longer than S seconds in all
    #[arg(long, value_name = "S", default_value = "1800", value_parser = parse_seconds)]
    time_limit: Duration,
    #[command(flatten)]
    class: ClassOptions,
    #[command(flatten)]
    reports: Reports,
    /// Write the leaderboard as one self-contained page
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    html: Option<PathBuf>,
    /// On that page, show the aliases of FILE, which has a name and an alias on each line
    #[arg(long, value_name = "FILE", requires = "html", help_heading = "Reports")]
    aliases: Option<PathBuf>,
    /// Print the results as JSON instead of the leaderboard
    #[arg(long, help_heading = "Reports")]
    json: bool,
}

pub fn run(arguments: &ArenaArguments, context: &Context) -> Outcome {
    if !context.settings.picks.is_empty() {
        return Err(Failure::usage("the arena takes no --picks; --seed makes it repeat"));
    }
    let game = arguments.game.game(context)?;
    let submissions = arguments.class.submissions(context)?;
    let entries = || arguments.finders.iter().chain(&arguments.keepers);
    let programs = entries().filter_map(|entry| entry.program.as_ref());
    let mut enrolment = Enrolment {
        submissions: submissions.as_deref(),
        solver: if arguments.no_solver { Solver::Barred } else { Solver::Allowed },
        aliases: arguments.aliases.as_deref().map(Aliases::read).transpose()?,
        workplaces: Workplaces::prepare(programs, submissions.as_deref(), &arguments.class)?,
        copies: Vec::new(),
    };
    let mut entrants = Vec::new();
    for (role, entries) in [(Role::Finder, &arguments.finders), (Role::Keeper, &arguments.keepers)]
    {
        let enrolled = enrolment.enrol(entries, role)?;
        entrants.extend(enrolled.into_iter().map(|entrant| (role, entrant)));
    }
    let inputs = entries().flat_map(|entry| entry.files(submissions.as_deref()));
    outputs::check(
        arguments.reports.outputs().chain(OutputKind::Html.if_at(&arguments.html)),
        inputs.chain(arguments.game.files()).chain(arguments.aliases.clone()),
        context,
    )?;

    let contest = Contest::new(&game, terms(arguments, context)?, &context.interrupt)?;
    let progress = report::progress_bar(context.console.screen(), 0, "games");
    let leaderboard = arguments.class.pool()?.install(|| contest.run(&entrants, &progress))?;
    drop(progress);

    let (table, sheet) = (leaderboard.to_table(), leaderboard.to_sheet());
    arguments.reports.write(&table, &[sheet], &leaderboard.to_scores())?;
    if let Some(path) = &arguments.html {
        let has_aliases = arguments.aliases.is_some();
        let page =
            if has_aliases { leaderboard.to_anonymous_html() } else { leaderboard.to_html() };
        files::write_atomically(path, &page)?;
    }
    context.print(&if arguments.json { leaderboard.to_json() } else { leaderboard.to_text() })
}

fn terms(arguments: &ArenaArguments, context: &Context) -> Result<Terms, Failure> {
    let seed = match (context.settings.seed, &arguments.class.submissions) {
        (None, Some(_)) => private_seed("arena")?,
        _ => Seed(context.seed()),
    };
    Ok(Terms {
        seed,
        sample: arguments.sample.map(NonZeroU64::get),
        draw: Draw::EachOnce,
        panel: arguments.panel.map(NonZeroU64::get),
        has_liar: arguments.liar,
        limits: Limits {
            one_answer: arguments.timeout,
            all_games: arguments.time_limit,
            memory_mib: arguments.class.memory_mib(),
            guesses: arguments.max_guesses.map(NonZeroU64::get),
        },
    })
}
