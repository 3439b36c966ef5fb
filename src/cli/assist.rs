//! `guesswork assist`

use serde_json::{Value, json};

use super::game::GameArguments;
use super::{Context, Failure, Outcome, Status};
use crate::dialogues::wording::{self, CANDIDATES_SHOWN, GUESSES_SHOWN};
use crate::dialogues::{BadMove, DialogueError, Situation, Suspect, assist};
use crate::input::BadClue;
use crate::rules::Game;
use crate::solver::{Certainty, Suggestion};

#[derive(Debug, clap::Args)]
pub struct AssistArguments {
    #[command(flatten)]
    game: GameArguments,
    /// The moves so far, such as 1234=1,2 or crane=GY..G; with none, a terminal gets a dialogue
    #[arg(value_name = "GUESS=CLUE")]
    moves: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &AssistArguments, context: &Context) -> Outcome {
    let (console, interrupt) = (&*context.console, &context.interrupt);
    let mut situation = Situation::opening(&arguments.game.game(context)?)?;
    for (turn, (guess, clue)) in
        (1..).zip(split_moves(&arguments.moves, &situation.game().clone())?)
    {
        let played =
            situation.admit_guess(guess).and_then(|guess| Ok(situation.read_clue(guess, &clue)?));
        situation.play(played.map_err(|error| match error {
            DialogueError::Move(BadMove::Clue { cause: BadClue::Impossible { .. }, .. }) => {
                Failure::new(format!("move {turn}, {error}"))
            }
            _ => Failure::usage(format!("move {turn}, {error}")),
        })?);
    }
    if arguments.json {
        console.say(&format!("{:#}", as_json(&situation, context)?))?;
    } else if arguments.moves.is_empty() && console.is_interactive() {
        assist::converse(&mut situation, console, interrupt)?;
    } else {
        assist::report(&situation, console, interrupt)?;
    }
    Ok(Status::success_if(!situation.candidates().is_empty()))
}

/// A clue with spaces may come unquoted, as several arguments.
fn split_moves<'a>(words: &'a [String], game: &Game) -> Result<Vec<(&'a str, String)>, Failure> {
    let mut moves: Vec<(&str, String)> = Vec::new();
    for word in words {
        match (game.split_move(word).filter(|_| word.contains('=')), moves.last_mut()) {
            (Some((guess, clue)), _) => moves.push((guess, clue.to_owned())),
            (None, Some((_, clue))) => clue.extend([" ", word]),
            (None, None) => {
                return Err(Failure::usage(format!(
                    "{word:?} is not a move; write it as GUESS=CLUE"
                )));
            }
        }
    }
    Ok(moves)
}

fn as_json(situation: &Situation, context: &Context) -> Result<Value, Failure> {
    let (game, candidates) = (situation.game(), situation.candidates());
    let advice = (!candidates.is_empty())
        .then(|| situation.advice(GUESSES_SHOWN, &context.interrupt))
        .transpose()?;
    let best = advice.as_ref().map_or(&[][..], |advice| advice.best());
    let is_proven = |next: &Suggestion| next.outlook.certainty == Certainty::Proven;
    let suggestion = |next: &Suggestion| {
        json!({
            "guess": game.spell(next.guess),
            "total": next.outlook.total,
            "mean": next.outlook.mean(),
            "proven": is_proven(next),
            "candidate": next.is_candidate,
        })
    };
    let suspect = |suspect: &Suspect| {
        let corrections = suspect
            .corrections
            .iter()
            .map(|it| json!({"clue": it.clue.to_string(), "remaining": it.candidates.len()}));
        json!({
            "turn": suspect.turn,
            "guess": game.spell(suspect.played.guess),
            "clue": suspect.played.clue.to_string(),
            "corrections": corrections.collect::<Vec<_>>(),
        })
    };
    Ok(json!({
        "remaining": candidates.len(),
        "candidates": wording::some_of(candidates, CANDIDATES_SHOWN),
        "solved": situation.is_won(),
        "guess": best.first().map(|next| game.spell(next.guess)),
        "proven": best.first().is_some_and(is_proven),
        "guesses": best.iter().map(suggestion).collect::<Vec<_>>(),
        "suspects": situation.suspects(&context.interrupt)?.iter().map(suspect).collect::<Vec<_>>(),
    }))
}
