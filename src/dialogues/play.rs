//! Any game between a person and the computer, either way round.

use super::DialogueError;
use super::situation::Situation;
use super::wording::{self, counted};
use crate::chance::Chance;
use crate::console::Console;
use crate::interrupt::Interrupt;
use crate::rules::{BadCode, Game, fold_case};
use crate::solver::{Finder, Keeper, Move};

/// Two words, so that it is no guess in any game.
const GIVE_UP: &str = "give up";

/// The person guesses.
pub fn keep_secret(
    game: &Game,
    keeper: &mut dyn Keeper,
    console: &dyn Console,
    interrupt: &Interrupt,
) -> Result<(), DialogueError> {
    console.say(&format!("Find my secret: {}.", wording::kind_of_secret(game)))?;
    console.say(&format!("Type ? for a hint, or {GIVE_UP}."))?;
    let mut moves = Vec::new();
    loop {
        let line = console.ask(&format!("Guess {}? ", moves.len() + 1))?;
        let guess = match (fold_case(&line).as_str(), game.parse_guess(&line)) {
            (_, Ok(guess)) => guess,
            ("?", _) => {
                console.say(&hint(game, &moves, interrupt)?)?;
                continue;
            }
            (GIVE_UP | "quit", _) => {
                return Ok(
                    console.say(&format!("The secret was {}.", game.spell(keeper.reveal())))?
                );
            }
            (_, Err(cause)) => {
                console.say(&format!("That is not a guess: {cause}."))?;
                continue;
            }
        };
        if let Err(cause) = game.check_move(&moves, guess) {
            console.say(&format!("Sorry, {cause}."))?;
            continue;
        }
        let played = Move { guess, clue: keeper.respond(guess, interrupt)? };
        moves.push(played);
        console.say(&wording::clue_line(game, played, console.screen()))?;
        if played.clue == game.winning_clue() {
            return Ok(console
                .say(&format!("You found it in {}.", counted(moves.len(), "guess", "guesses")))?);
        }
    }
}

fn hint(game: &Game, moves: &[Move], interrupt: &Interrupt) -> Result<String, DialogueError> {
    // A game can be too large for hints and still be played.
    let mut situation = match Situation::opening(game) {
        Err(DialogueError::TooManyCodes(limit)) => return Ok(format!("No hint: {limit}.")),
        opening => opening?,
    };
    moves.iter().for_each(|&played| situation.play(played));
    let best = situation.advice(1, interrupt)?.best()[0].guess;
    Ok(format!("{}. Try {}.", wording::remaining(situation.candidates()), game.spell(best)))
}

/// The computer guesses.
pub fn find_secret(
    game: &Game,
    finder: &mut dyn Finder,
    console: &dyn Console,
    chance: &mut Chance,
    interrupt: &Interrupt,
) -> Result<(), DialogueError> {
    let mut situation = Situation::opening(game)?;
    console.say(&format!("Think of a secret: {}.", wording::kind_of_secret(game)))?;
    console.say(&format!("Answer each guess with a clue like {}.", game.clue_example()))?;
    while !situation.candidates().is_empty() {
        let guess = finder.guess(chance, interrupt)?;
        let question =
            format!("Guess {} is {}. Clue? ", situation.moves().len() + 1, game.spell(guess));
        let clue = console.ask_until(&question, |line| {
            game.parse_typed_clue(guess, line).map_err(|cause| format!("Sorry, {cause}."))
        })?;
        let played = Move { guess, clue };
        situation.play(played);
        if situation.is_won() {
            return Ok(console.say(&format!(
                "I found it in {}.",
                counted(situation.moves().len(), "guess", "guesses")
            ))?);
        }
        if finder.learn(played).is_err() {
            break;
        }
    }
    console.write(&wording::contradiction(&situation, interrupt)?)?;
    name_wrong_clues(&mut situation, console)
}

fn name_wrong_clues(situation: &mut Situation, console: &dyn Console) -> Result<(), DialogueError> {
    // The lie is reported already, so no answer is an answer too.
    while let Some(line) =
        console.read_line("What was your secret? ")?.filter(|line| !line.trim().is_empty())
    {
        match situation.admit_guess(&line) {
            Ok(secret) if !situation.game().gives_clues(secret) => {
                console.say(&format!("That is not a secret: {}.", BadCode::OnlyAGuess))?;
            }
            Ok(secret) => {
                let wrong = wording::wrong_clues(situation, secret);
                let verdict = if wrong.is_empty() {
                    "Your clues were right: that word is not among my secrets.".to_owned()
                } else {
                    wrong.join("\n")
                };
                return Ok(console.say(&verdict)?);
            }
            Err(DialogueError::Move(super::BadMove::Guess { cause, .. })) => {
                console.say(&format!("That is not a secret: {cause}."))?
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
