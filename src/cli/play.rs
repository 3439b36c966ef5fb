//! `guesswork play`

use super::game::GameArguments;
use super::{Context, Failure, Outcome, Status, run};
use crate::dialogues::play;
use crate::programs;
use crate::rules::Preset;
use crate::script::{Session, Source};
use crate::solver::{FabulousFinder, FabulousKeeper, NaiveKeeper};

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum KeeperChoice {
    /// Chooses a secret at the start
    Random,
    /// Dodges for as long as it can, without ever lying
    Fabulous,
}

#[derive(Debug, clap::Args)]
pub struct PlayArguments {
    #[command(flatten)]
    game: GameArguments,
    /// Your opponent [default: random]
    #[arg(long, conflicts_with = "reverse")]
    keeper: Option<KeeperChoice>,
    /// Keep the secret yourself, and let the computer find it
    #[arg(long)]
    reverse: bool,
}

pub fn run(arguments: &PlayArguments, context: &Context) -> Outcome {
    let game = arguments.game.game(context)?;
    if let Some(driver) = course_driver(arguments) {
        let mut session = Session::new(context.host()?, &programs::all_topics());
        let questions = include_str!("../../scripts/numbergame_questions.rhai");
        session.provide_module(Source::new("numbergame_questions.rhai", questions));
        return run::conclude(session.run_script(&driver), context);
    }
    let (console, interrupt) = (&*context.console, &context.interrupt);
    let has_no_choices =
        arguments.reverse || matches!(arguments.keeper, Some(KeeperChoice::Fabulous));
    if has_no_choices && !context.settings.picks.is_empty() {
        return Err(Failure::usage(
            "--picks has nothing to fix here: the fabulous players leave nothing to chance",
        ));
    }
    match arguments.keeper {
        _ if arguments.reverse => play::find_secret(
            &game,
            &mut FabulousFinder::new(&game)?,
            console,
            &mut context.chance(),
            interrupt,
        )?,
        Some(KeeperChoice::Fabulous) => {
            play::keep_secret(&game, &mut FabulousKeeper::new(&game)?, console, interrupt)?
        }
        Some(KeeperChoice::Random) | None => {
            let secret = game.random_secret(&mut context.chance())?;
            play::keep_secret(&game, &mut NaiveKeeper::new(&game, secret), console, interrupt)?;
        }
    }
    Ok(Status::SUCCESS)
}

/// The course's own dialogue, for one of its games with no option that changes the game.
fn course_driver(arguments: &PlayArguments) -> Option<Source> {
    let is_plain = arguments.keeper.is_none() && !arguments.reverse;
    let (name, text) = match arguments.game.unchanged_preset().filter(|_| is_plain)? {
        Preset::Bagels => ("bagels.rhai", include_str!("../../scripts/bagels.rhai")),
        Preset::Jotto => ("jotto1.rhai", include_str!("../../scripts/jotto1.rhai")),
        Preset::Numbers => ("numbergame.rhai", include_str!("../../scripts/numbergame.rhai")),
        Preset::Bulls | Preset::Mastermind | Preset::Wordle => return None,
    };
    Some(Source::new(name, text))
}
