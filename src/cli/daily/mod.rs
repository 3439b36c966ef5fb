//! `guesswork play --daily`

mod store;

use chrono::{Datelike, Local, NaiveDate};

use super::{Context, Failure, Outcome, Status, review};
use crate::games::dialogues::daily::{DailyRecord, daily_round, share_grid};
use crate::games::dialogues::play::{RoundDialogue, Turn};
use crate::games::dialogues::{DialogueError, Round};
use crate::games::rules::Game;
use crate::support::console::ConsoleError;
use store::DailyStore;

pub fn run(
    listed: &Game,
    date: Option<NaiveDate>,
    dialogue: RoundDialogue<'_>,
    context: &Context,
) -> Outcome {
    let today = Local::now().date_naive();
    let date = date.unwrap_or(today);
    if date > today || date.year() < 1 {
        let yet = if date > today { " yet" } else { "" };
        return Err(Failure::usage(format!("there is no game for {date}{yet}")));
    }
    if context.settings.seed.is_some() || !context.settings.picks.is_empty() {
        return Err(Failure::usage(
            "the date fixes the daily secret, so --seed and --picks cannot",
        ));
    }
    let (opening, console) = (daily_round(listed, date)?, &context.console);
    let mut store = DailyStore::new(context.profile.as_ref().map(|it| it.daily_results()));
    let show = |round: &Round| {
        if round.end().is_none() {
            dialogue.introduce(round)?;
        }
        dialogue.show_moves(round, round.moves())
    };
    let mut round = store.read()?.resume(opening.clone(), date)?;
    console.say(&format!("The daily {} for {date}.", listed.name()))?;
    show(&round)?;
    while round.end().is_none() {
        let before = DailyRecord::of(&round);
        match dialogue.take_turn(&mut round) {
            Ok(Turn::Left) | Err(DialogueError::Console(ConsoleError::EndOfInput)) => {
                return context.print("The game is saved, and the same command goes on with it.\n");
            }
            turn => turn?,
        };
        let lock = store.lock()?;
        let mut results = store.read()?;
        let stored = results.resume(opening.clone(), date)?;
        if DailyRecord::of(&stored) != before {
            drop(lock);
            console.say("This game has gone on in another terminal, and that is what counts:")?;
            round = stored;
            show(&round)?;
        } else if DailyRecord::of(&round) != before {
            results.keep(&round, date);
            store.write(results)?;
        }
    }
    dialogue.conclude(&round)?;
    let grid = share_grid(&round, date, dialogue.painter.palette);
    console.write(&format!("\n{grid}\n{}", store.read()?.statistics(&round, today)))?;
    offer_review(&round, context)
}

fn offer_review(round: &Round, context: &Context) -> Outcome {
    let is_wanted = |answer: String| answer.trim().to_lowercase().starts_with('y');
    if round.moves().is_empty()
        || !context.console.read_line("\nReview the game (y/n)? ")?.is_some_and(is_wanted)
    {
        return Ok(Status::SUCCESS);
    }
    context.print(&review::as_text(&round.review(&context.interrupt)?))
}
