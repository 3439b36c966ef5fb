//! The `play` dialogue: any game between a person and the computer, with either of them guessing.

use super::painting::Painter;
use super::round::{Round, RoundEnd};
use super::situation::Situation;
use super::wording::{self, counted};
use super::{Coaching, DialogueError};
use crate::games::rules::{BadCode, Code, Game, fold_case};
use crate::games::solver::{FabulousFinder, Finder, Move, PlayError};
use crate::support::chance::Chance;
use crate::support::console::Console;
use crate::support::interrupt::Interrupt;

/// The command to give up. It has two words, so that it is not a guess in any built-in game.
const GIVE_UP: &str = "give up";

/// The outcome of one line that the person typed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Taken,
    /// The person has typed `quit`.
    Left,
}

/// Plays a [`Round`] over a console.
#[derive(Clone, Copy)]
pub struct RoundDialogue<'a> {
    pub painter: Painter,
    pub console: &'a dyn Console,
    pub interrupt: &'a Interrupt,
}

impl RoundDialogue<'_> {
    pub fn play(self, round: &mut Round) -> Result<(), DialogueError> {
        self.introduce(round)?;
        while round.end().is_none() {
            if self.take_turn(round)? == Turn::Left {
                round.give_up();
            }
        }
        self.conclude(round)
    }

    pub fn introduce(self, round: &Round) -> Result<(), DialogueError> {
        let limit = match round.max_guesses {
            Some(most) => format!(" You have {}.", counted(most as usize, "guess", "guesses")),
            None => String::new(),
        };
        self.console
            .say(&format!("Find my secret: {}.{limit}", wording::kind_of_secret(&round.game)))?;
        if let Some(legend) = wording::colour_legend(&round.game) {
            self.console.say(&legend)?;
        }
        Ok(self.console.say(&format!("Type ? for a hint, or {GIVE_UP}."))?)
    }

    /// Reads one line and answers it.
    pub fn take_turn(self, round: &mut Round) -> Result<Turn, DialogueError> {
        let line = self.console.ask(&format!("Guess {}? ", round.moves().len() + 1))?;
        if let Some(coloured) = round.game.in_colours_for(&line) {
            if let Err(cause) = coloured.parse_typed_guess(&line) {
                self.console.say(&format!("That is not a guess: {cause}."))?;
                return Ok(Turn::Taken);
            }
            round.game = coloured;
        }
        match (fold_case(&line).as_str(), round.read_guess(&line)) {
            (_, Ok(guess)) => match round.game.check_move(round.moves(), guess) {
                Ok(()) => {
                    let played = round.play(guess, self.interrupt)?;
                    self.show_moves(round, &[played])?;
                }
                Err(cause) => self.console.say(&format!("Sorry, {cause}."))?,
            },
            ("?", _) => self.console.say(&self.hint(round)?)?,
            ("help" | "??", _) => self.console.say(&help(&round.game))?,
            (GIVE_UP, _) => round.give_up(),
            ("quit", _) => return Ok(Turn::Left),
            (_, Err(cause)) => self.console.say(&format!("That is not a guess: {cause}."))?,
        }
        Ok(Turn::Taken)
    }

    /// Shows the clues of these moves and then, if the game goes on, the keyboard.
    pub fn show_moves(self, round: &Round, moves: &[Move]) -> Result<(), DialogueError> {
        for &played in moves {
            self.console.say(&self.painter.clue_line(&round.game, played))?;
        }
        if round.end().is_none() && !moves.is_empty() {
            let keyboard = self.painter.keyboard(&round.game, round.moves());
            self.console.write(&keyboard.unwrap_or_default())?;
        }
        Ok(())
    }

    pub fn conclude(self, round: &Round) -> Result<(), DialogueError> {
        let secret = self.painter.code(&round.game, round.secret());
        Ok(self.console.say(&match round.end() {
            Some(RoundEnd::Won) => {
                format!("You found it in {}.", counted(round.moves().len(), "guess", "guesses"))
            }
            Some(RoundEnd::OutOfGuesses) => {
                format!("That was your last guess. The secret was {secret}.")
            }
            Some(RoundEnd::GaveUp) | None => format!("The secret was {secret}."),
        })?)
    }

    fn hint(self, round: &mut Round) -> Result<String, DialogueError> {
        // A game can be too large for hints and still be played.
        let situation = match round.situation() {
            Err(DialogueError::TooManyCodes(limit)) => return Ok(format!("No hint: {limit}.")),
            situation => situation?,
        };
        let best = situation.advice(1, self.interrupt)?.best()[0].guess;
        round.count_hint();
        let remaining = wording::remaining(situation.candidates());
        Ok(format!("{remaining}. Try {}.", self.painter.code(situation.game(), best)))
    }
}

fn help(game: &Game) -> String {
    let mut lines = vec![format!("Type a guess: {}.", wording::kind_of_secret(game))];
    lines.extend(wording::colour_legend(game));
    lines.push(format!("Its clue will be like {}.", game.clue_example()));
    lines.push(format!("Also: ? for a hint, ?? for this help, {GIVE_UP}, quit."));
    lines.join("\n")
}

/// Plays a game in which the computer guesses the person's secret.
pub fn find_secret(
    game: &Game,
    coaching: Coaching,
    painter: Painter,
    console: &dyn Console,
    interrupt: &Interrupt,
) -> Result<(), DialogueError> {
    let (mut situation, finder) = (Situation::coached(game, coaching)?, FabulousFinder::new(game)?);
    let explanation = format!("Answer each guess with a clue like {}.", game.clue_example());
    console.say(&format!("Think of a secret: {}.", wording::kind_of_secret(game)))?;
    console.say(&explanation)?;
    while !situation.is_won() {
        if situation.candidates().is_empty() {
            console.write(&wording::contradiction(&situation, painter, interrupt)?)?;
            match name_wrong_clues(&mut situation, console)? {
                AfterContradiction::Over => return Ok(()),
                AfterContradiction::Undone => continue,
            }
        }
        let (guess, turn) =
            (next_guess(&situation, &finder, interrupt)?, situation.moves().len() + 1);
        let question = format!("Guess {turn} is {}. Clue? ", painter.code(situation.game(), guess));
        loop {
            let line = console.ask(&question)?;
            let complaint = match (
                situation.game().parse_typed_clue(guess, &line),
                fold_case(&line).as_str(),
            ) {
                (Ok(clue), _) => break situation.play(Move { guess, clue }),
                (_, "undo") if turn > 1 => break situation.take_back(turn - 1)?,
                (_, "undo") => "There is no clue to undo.".to_owned(),
                (_, "?" | "help") => format!("{explanation} Also: undo, {GIVE_UP}."),
                (_, GIVE_UP | "quit") => {
                    return Ok(
                        console.say(&format!("{}.", wording::remaining(situation.candidates())))?
                    );
                }
                (Err(cause), _) => format!("Sorry, {cause}."),
            };
            console.say(&complaint)?;
        }
    }
    Ok(console
        .say(&format!("I found it in {}.", counted(situation.moves().len(), "guess", "guesses")))?)
}

/// Chooses the computer's next guess. `fresh` must be a finder that has made no move.
fn next_guess(
    situation: &Situation,
    fresh: &FabulousFinder,
    interrupt: &Interrupt,
) -> Result<Code, DialogueError> {
    if situation.coaching().max_guesses.is_some() {
        return Ok(situation.advice(1, interrupt)?.best()[0].guess);
    }
    let mut finder = fresh.clone();
    for &played in situation.moves() {
        finder.learn(played).map_err(PlayError::from)?;
    }
    // This finder uses no randomness, so the seed does not matter.
    Ok(finder.guess(&mut Chance::from_seed(0), interrupt)?)
}

/// What follows once the person's clues have contradicted each other.
enum AfterContradiction {
    Over,
    Undone,
}

/// Asks for the person's secret, and says which of their clues it would not have given.
fn name_wrong_clues(
    situation: &mut Situation,
    console: &dyn Console,
) -> Result<AfterContradiction, DialogueError> {
    // The contradiction has been reported already, so an empty answer just ends the game.
    while let Some(line) =
        console.read_line("What was your secret? ")?.filter(|line| !line.trim().is_empty())
    {
        if fold_case(&line) == "undo" && situation.game().parse_guess(&line).is_err() {
            situation.take_back(situation.moves().len())?;
            return Ok(AfterContradiction::Undone);
        }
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
                console.say(&verdict)?;
                break;
            }
            Err(DialogueError::Move(super::BadMove::Guess { cause, .. })) => {
                console.say(&format!("That is not a secret: {cause}."))?
            }
            Err(error) => return Err(error),
        }
    }
    Ok(AfterContradiction::Over)
}
