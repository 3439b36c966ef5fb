//! Help, move by move, with a game that is played elsewhere.

use super::situation::Situation;
use super::wording::{self, GUESSES_SHOWN};
use super::{BadMove, DialogueError};
use crate::console::Console;
use crate::input::BadClue;
use crate::interrupt::Interrupt;
use crate::rules::Code;

/// Says where the game stands, and returns the best guess if there is one to make.
pub fn report(
    situation: &Situation,
    console: &dyn Console,
    interrupt: &Interrupt,
) -> Result<Option<Code>, DialogueError> {
    if situation.candidates().is_empty() {
        console.write(&wording::contradiction(situation, interrupt)?)?;
        return Ok(None);
    }
    if situation.is_won() {
        console.say(&format!(
            "Solved: the secret is {}.",
            situation.game().spell(situation.candidates().get(0))
        ))?;
        return Ok(None);
    }
    let advice = situation.advice(GUESSES_SHOWN, interrupt)?;
    console.write(&wording::advice(situation, &advice))?;
    Ok(Some(advice.best()[0].guess))
}

/// Goes on until the game is won or the person leaves.
pub fn converse(
    situation: &mut Situation,
    console: &dyn Console,
    interrupt: &Interrupt,
) -> Result<(), DialogueError> {
    console.say(&format!(
        "Type each move as GUESS=CLUE, with a clue like {}.",
        situation.game().clue_example()
    ))?;
    console.say("A clue alone is for the first guess listed. Also: undo, undo N, quit.")?;
    let mut best = report(situation, console, interrupt)?;
    while !situation.is_won() {
        let Some(line) = console.read_line(&format!("Move {}? ", situation.moves().len() + 1))?
        else {
            break;
        };
        let line = line.trim();
        let complaint = match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            [] => continue,
            ["quit" | "exit"] => break,
            ["undo"] => undo(situation, Some(situation.moves().len()))?,
            ["undo", turn] => undo(situation, turn.parse().ok())?,
            _ => match enter_move(situation, line, best, console) {
                Err(DialogueError::Move(mistake)) => Some(format!("Sorry, {mistake}.")),
                entered => entered.map(|()| None)?,
            },
        };
        match complaint {
            Some(complaint) => console.say(&complaint)?,
            None => best = report(situation, console, interrupt)?,
        }
    }
    Ok(())
}

/// Returns a complaint if there is no such turn.
fn undo(situation: &mut Situation, turn: Option<usize>) -> Result<Option<String>, DialogueError> {
    let Some(turn) = turn.filter(|turn| (1..=situation.moves().len()).contains(turn)) else {
        return Ok(Some("There is no such move to undo.".to_owned()));
    };
    situation.take_back(turn).map(|()| None)
}

/// Changes nothing unless the whole move is good.
fn enter_move(
    situation: &mut Situation,
    line: &str,
    best: Option<Code>,
    console: &dyn Console,
) -> Result<(), DialogueError> {
    match best.map(|best| situation.read_clue(best, line)) {
        None | Some(Err(BadMove::Clue { cause: BadClue::Unreadable { .. }, .. })) => {}
        Some(alone) => {
            situation.play(alone?);
            return Ok(());
        }
    }
    let mut next = situation.clone();
    let (guess, clue) = situation.game().split_move(line).unwrap_or((line, ""));
    let guess = next.admit_guess(guess)?;
    let clue = if clue.is_empty() { console.ask("Clue? ")? } else { clue.to_owned() };
    next.play(next.read_clue(guess, &clue)?);
    *situation = next;
    Ok(())
}
