//! `guesswork assist`

use std::num::NonZeroU32;
use std::path::PathBuf;

use super::game::GameArguments;
use super::solving::read_strategy;
use super::{Context, Failure, Outcome, Status, words};
use crate::games::dialogues::assist::Assistance;
use crate::games::dialogues::wording::CANDIDATES_SHOWN;
use crate::games::dialogues::{
    BadMove, Coaching, DialogueError, Painter, Palette, Situation, TypedMove,
};
use crate::games::input::BadClue;
use crate::games::rules::Game;

#[derive(Debug, clap::Args)]
#[command(mut_arg("game", |game| game.index(1).required(false).required_unless_present("strategy")))]
pub struct AssistArguments {
    #[command(flatten)]
    game: GameArguments,
    /// The moves so far, such as 1234=1,2 or crane=GY..G, or a share grid and its words; with none, a
    /// terminal gets a dialogue
    #[arg(index = 2, value_name = "GUESS=CLUE")]
    moves: Vec<String>,
    /// The game has N guesses in all [default: 6 in wordle, else no limit]
    #[arg(long, value_name = "N")]
    max_guesses: Option<NonZeroU32>,
    /// List every secret that remains
    #[arg(long)]
    all: bool,
    /// The words of FILE, such as past answers, are not the secret
    #[arg(long, value_name = "FILE")]
    exclude: Option<PathBuf>,
    /// Follow this stored strategy, which also says what the game is
    #[arg(long, value_name = "FILE")]
    strategy: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &AssistArguments, context: &Context) -> Outcome {
    let mut situation = opening(arguments, context)?;
    let candidates_shown = if arguments.all { usize::MAX } else { CANDIDATES_SHOWN };
    let assistance = Assistance { candidates_shown, ..assistance(context) };
    let words: Vec<String> =
        arguments.game.first_move().into_iter().chain(&arguments.moves).cloned().collect();
    for (turn, TypedMove { guess, clue }) in
        (1..).zip(typed_moves(&words, &situation.game().clone(), context)?)
    {
        let clue = clue.ok_or_else(|| {
            Failure::usage(format!("{guess:?} is not a move; write it as GUESS=CLUE"))
        })?;
        situation.enter(&guess, &clue).map_err(|error| match error {
            DialogueError::Move(BadMove::Clue { cause: BadClue::Impossible { .. }, .. }) => {
                Failure::new(format!("move {turn}, {error}"))
            }
            _ => Failure::usage(format!("move {turn}, {error}")),
        })?;
    }
    if arguments.json {
        context
            .console
            .say(&format!("{:#}", situation.to_json(candidates_shown, &context.interrupt)?))?;
    } else if words.is_empty() && context.console.is_interactive() {
        assistance.converse(&mut situation)?;
    } else {
        assistance.report(&situation)?;
    }
    Ok(Status::success_if(!situation.candidates().is_empty()))
}

fn opening(arguments: &AssistArguments, context: &Context) -> Result<Situation, Failure> {
    let max_guesses = arguments.max_guesses.map(Into::into);
    let mut situation = match &arguments.strategy {
        Some(path) => {
            let (strategy, _) = read_strategy(path, None, context)?;
            arguments.game.check_describes(&strategy.game, context)?;
            Situation::following(strategy, max_guesses)?
        }
        None => {
            let game = arguments.game.game(context)?;
            Situation::coached(&game, Coaching::for_real_game(&game, max_guesses))?
        }
    };
    if let Some(path) = &arguments.exclude {
        if !situation.game().has_words() {
            return Err(Failure::usage("--exclude is for word games"));
        }
        situation.exclude(&words::read(path, context)?.words)?;
    }
    Ok(situation)
}

fn assistance(context: &Context) -> Assistance<'_> {
    Assistance {
        console: &*context.console,
        painter: Painter { screen: context.console.screen(), palette: Palette::Usual },
        candidates_shown: CANDIDATES_SHOWN,
        interrupt: &context.interrupt,
    }
}

/// Parses the moves on a command line. If a share grid has more rows than words, a user at a terminal is asked for the
/// missing words.
pub fn typed_moves(
    arguments: &[String],
    game: &Game,
    context: &Context,
) -> Result<Vec<TypedMove>, Failure> {
    let Some(mut grid) = TypedMove::grid_in(arguments, game) else {
        return Ok(TypedMove::of_arguments(arguments, game));
    };
    if grid.words.len() < grid.rows.len() && context.console.is_interactive() {
        grid = assistance(context).complete(grid, game.length(), Vec::new(), None)?;
    }
    TypedMove::of_grid(grid).map_err(Failure::usage)
}
