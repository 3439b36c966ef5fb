//! `guesswork play`

use std::num::NonZeroU32;

use chrono::NaiveDate;

use super::game::GameArguments;
use super::{Context, Failure, Outcome, Status, daily};
use crate::classroom::graders;
use crate::games::dialogues::play::{self, RoundDialogue};
use crate::games::dialogues::{Coaching, Painter, Palette, Round, Secret};
use crate::games::rules::Preset;
use crate::games::solver::FabulousKeeper;
use crate::language::Source;
use crate::repl::SessionSetup;
use crate::ruby::SourceKind;
use crate::support::files::GivenFiles;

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
    /// Play today's secret, which is the same for everyone, and keep your results
    #[arg(long, conflicts_with_all = ["keeper", "reverse", "max_guesses"])]
    daily: bool,
    /// With --daily, play the secret of an earlier day
    #[arg(long, value_name = "YYYY-MM-DD", requires = "daily")]
    date: Option<NaiveDate>,
    /// Allow only N guesses [default: no limit]
    #[arg(long, value_name = "N")]
    max_guesses: Option<NonZeroU32>,
    /// The colours of clues
    #[arg(long, default_value = "usual")]
    palette: Palette,
}

pub fn run(arguments: &PlayArguments, context: &Context) -> Outcome {
    let game = arguments.game.game(context)?;
    if let Some(driver) = course_driver(arguments) {
        if context.is_on_a_terminal() {
            let command = format!("guesswork play {} --keeper random", game.name());
            context.console.warn(&format!(
                "This is the course's own dialogue. For hints and `give up`: {command}\n"
            ));
        }
        let questions = include_str!("../../scripts/numbergame_questions.rhai");
        let setup =
            SessionSetup { language: None, topics: graders::all_topics(), arguments: Vec::new() };
        let host = context.host()?;
        host.given_files.replace(GivenFiles::new([("numbergame_questions.rhai", questions)]));
        return Ok(Status::new(setup.run(host, None, &driver, SourceKind::Script)?));
    }
    let has_no_choices =
        arguments.reverse || matches!(arguments.keeper, Some(KeeperChoice::Fabulous));
    if has_no_choices && !context.settings.picks.is_empty() {
        return Err(Failure::usage(
            "--picks has nothing to fix here: the fabulous players leave nothing to chance",
        ));
    }
    let (console, interrupt) = (&*context.console, &context.interrupt);
    let painter = Painter { screen: console.screen(), palette: arguments.palette };
    let max_guesses = arguments.max_guesses.map(Into::into);
    if arguments.reverse {
        let coaching = Coaching::for_real_game(&game, max_guesses);
        play::find_secret(&game, coaching, painter, console, interrupt)?;
        return Ok(Status::SUCCESS);
    }
    let dialogue = RoundDialogue { painter, console, interrupt };
    if arguments.daily {
        return daily::run(&game, arguments.date, dialogue, context);
    }
    let secret = match arguments.keeper {
        Some(KeeperChoice::Fabulous) => Secret::Open(FabulousKeeper::new(&game)?.into()),
        Some(KeeperChoice::Random) | None => {
            Secret::Fixed(game.random_secret(&mut context.chance())?)
        }
    };
    dialogue.play(&mut Round::new(game, secret, max_guesses))?;
    Ok(Status::SUCCESS)
}

/// Returns the script that plays the course's own dialogue, if the game is one of the course's and no option changes
/// it.
fn course_driver(arguments: &PlayArguments) -> Option<Source> {
    let is_plain = arguments.keeper.is_none()
        && !arguments.reverse
        && !arguments.daily
        && arguments.max_guesses.is_none();
    if !is_plain {
        return None;
    }
    let (name, text) = match arguments.game.unchanged_preset()? {
        Preset::Bagels => ("bagels.rhai", include_str!("../../scripts/bagels.rhai")),
        Preset::Jotto => ("jotto1.rhai", include_str!("../../scripts/jotto1.rhai")),
        Preset::Numbers => ("numbergame.rhai", include_str!("../../scripts/numbergame.rhai")),
        Preset::Bulls | Preset::Mastermind | Preset::Wordle => return None,
    };
    Some(Source::new(name, text))
}
