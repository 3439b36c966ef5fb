//! `guesswork review`

use std::num::NonZeroU32;

use super::assist::typed_moves;
use super::game::GameArguments;
use super::{Context, Failure, Outcome};
use crate::games::dialogues::{Coaching, DialogueError, GameReview, Situation, review};
use crate::games::solver::Certainty;
use crate::support::table::Table;

#[derive(Debug, clap::Args)]
pub struct ReviewArguments {
    #[command(flatten)]
    game: GameArguments,
    /// The secret of the game [default: the last guess, unless it has another clue than the win]
    #[arg(long, value_name = "CODE")]
    secret: Option<String>,
    /// Your guesses in order, each with or without =CLUE; or a share grid and its words
    #[arg(value_name = "GUESS", required = true)]
    played: Vec<String>,
    /// The game has N guesses in all [default: 6 in wordle, else no limit]
    #[arg(long, value_name = "N")]
    max_guesses: Option<NonZeroU32>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &ReviewArguments, context: &Context) -> Outcome {
    let game = arguments.game.game(context)?;
    let moves = typed_moves(&arguments.played, &game, context)?;
    let coaching = Coaching::for_real_game(&game, arguments.max_guesses.map(Into::into));
    let situation = Situation::coached(&game, coaching)?;
    let reviewed = review(situation, &moves, arguments.secret.as_deref(), &context.interrupt)
        .map_err(|error| match error {
            DialogueError::Move(crate::games::dialogues::BadMove::Illegal(_)) => error.into(),
            DialogueError::Move(_) | DialogueError::Review(_) => Failure::usage(error),
            _ => error.into(),
        })?;
    context.print(&if arguments.json {
        format!("{:#}\n", reviewed.to_json())
    } else {
        as_text(&reviewed)
    })
}

/// Formats a number with its sign. A value that rounds to zero gets a plus sign.
fn signed(guesses: f64) -> String {
    format!("{guesses:+.3}").replace("-0.000", "+0.000")
}

/// Lists the candidates after each move that left only a few, and how best play would have gone.
fn details(GameReview { situation, moves, best_game }: &GameReview) -> String {
    let few = (1..).zip(moves).filter(|(_, it)| it.remaining.len() > 1);
    let left = few.map(|(turn, it)| {
        format!("After move {turn}: {}\n", situation.spell_all(&it.remaining).join(" "))
    });
    let mut text: String = left.collect();
    if !best_game.is_empty() {
        let best = situation.spell_all(best_game).join(" ");
        text += &format!("Best play would have gone: {best}\n");
    }
    text
}

pub fn as_text(whole: &GameReview) -> String {
    let (game, reviewed) = (whole.situation.game(), &whole.moves);
    let mut table = Table::new([
        "move", "guess", "clue", "before", "after", "yours", "best", "luck", "verdict",
    ]);
    for (turn, it) in (1..).zip(reviewed) {
        let rough = if it.certainty() == Certainty::Proven { "" } else { "~" };
        table.rows.push(vec![
            turn.to_string(),
            game.spell(it.played.guess),
            it.played.clue.to_string(),
            it.before.to_string(),
            it.after.to_string(),
            format!("{rough}{:.3}", it.own.mean()),
            format!("{rough}{:.3}", it.best.mean()),
            signed(it.luck),
            whole.verdict(it),
        ]);
    }
    let mut lines = vec![table.to_text()];
    let details = details(whole);
    if !details.is_empty() {
        lines.push(details);
    }
    lines.push("yours, best: the mean number of guesses from that move to the end. luck: guesses that the clue saved.".to_owned());
    if reviewed.iter().any(|it| it.certainty() == Certainty::Estimate) {
        lines.push("~ marks an estimate; the rest is proven.".to_owned());
    }
    lines.push(whole.summary() + "\n");
    lines.join("\n")
}
