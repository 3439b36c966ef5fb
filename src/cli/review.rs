//! `guesswork review`

use serde_json::{Value, json};

use super::game::GameArguments;
use super::{Context, Failure, Outcome};
use crate::dialogues::wording::counted;
use crate::dialogues::{Reviewed, Situation, review};
use crate::report::Table;
use crate::rules::Game;
use crate::solver::Certainty;

#[derive(Debug, clap::Args)]
pub struct ReviewArguments {
    #[command(flatten)]
    game: GameArguments,
    /// The secret of the game
    #[arg(long, value_name = "CODE")]
    secret: String,
    /// Your guesses, in order
    #[arg(value_name = "GUESS", required = true)]
    played: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &ReviewArguments, context: &Context) -> Outcome {
    let mut situation = Situation::opening(&arguments.game.game(context)?)?;
    for guess in &arguments.played {
        situation.admit_guess(guess).map_err(Failure::usage)?;
    }
    let game = situation.game().clone();
    let secret = game.parse_secret(&arguments.secret).map_err(|cause| {
        let hint = if game.has_words() { "; --words FILE gives other secrets" } else { "" };
        Failure::usage(format!(
            "{:?} is not a secret in this game: {cause}{hint}",
            arguments.secret
        ))
    })?;
    let guesses = arguments
        .played
        .iter()
        .map(|guess| game.parse_guess(guess))
        .collect::<Result<Vec<_>, _>>()?;
    if let Some(won) =
        guesses.iter().position(|&guess| guess == secret).filter(|won| won + 1 < guesses.len())
    {
        return Err(Failure::usage(format!(
            "move {} is the secret, so no guess can follow it",
            won + 1
        )));
    }
    let reviewed = review(situation, secret, &guesses, &context.interrupt)?;
    context.print(&if arguments.json {
        format!("{:#}\n", as_json(&game, &reviewed))
    } else {
        as_text(&game, &reviewed)
    })
}

/// With no minus sign on what rounds to zero.
fn signed(guesses: f64) -> String {
    format!("{guesses:+.3}").replace("-0.000", "+0.000")
}

fn as_text(game: &Game, reviewed: &[Reviewed]) -> String {
    let mut table = Table::new([
        "move", "guess", "clue", "before", "after", "yours", "best", "luck", "verdict",
    ]);
    for (turn, it) in (1..).zip(reviewed) {
        let rough = if it.certainty() == Certainty::Proven { "" } else { "~" };
        let verdict = if it.own.total == it.best.total {
            "as good as any".to_owned()
        } else {
            format!("{} saves {:.3}", game.spell(it.best_guess), it.loss())
        };
        table.rows.push(vec![
            turn.to_string(),
            game.spell(it.played.guess),
            it.played.clue.to_string(),
            it.before.to_string(),
            it.after.to_string(),
            format!("{rough}{:.3}", it.own.mean()),
            format!("{rough}{:.3}", it.best.mean()),
            signed(it.luck),
            verdict,
        ]);
    }
    let (loss, luck): (f64, f64) =
        (reviewed.iter().map(Reviewed::loss).sum(), reviewed.iter().map(|it| it.luck).sum());
    let is_won = reviewed.last().is_some_and(|last| last.played.clue == game.winning_clue());
    let mut lines = vec![table.to_text()];
    lines.push("yours, best: the mean number of guesses from that move to the end. luck: guesses that the clue saved.".to_owned());
    if reviewed.iter().any(|it| it.certainty() == Certainty::Estimate) {
        lines.push("~ marks an estimate; the rest is proven.".to_owned());
    }
    lines.push(format!(
        "{} {}. Best play averages {:.3}; your choices cost {loss:.3}, and luck {} {:.3}.\n",
        if is_won { "Won in" } else { "Not won after" },
        counted(reviewed.len(), "guess", "guesses"),
        reviewed[0].best.mean(),
        if luck < 0.0 { "cost" } else { "saved" },
        luck.abs(),
    ));
    lines.join("\n")
}

fn as_json(game: &Game, reviewed: &[Reviewed]) -> Value {
    let row = |(turn, it): (usize, &Reviewed)| {
        json!({
            "turn": turn,
            "guess": game.spell(it.played.guess),
            "clue": it.played.clue.to_string(),
            "before": it.before,
            "after": it.after,
            "mean": it.own.mean(),
            "best_guess": game.spell(it.best_guess),
            "best_mean": it.best.mean(),
            "loss": it.loss(),
            "luck": it.luck,
            "proven": it.certainty() == Certainty::Proven,
        })
    };
    json!({"moves": (1..).zip(reviewed).map(row).collect::<Vec<_>>()})
}
