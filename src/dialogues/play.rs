//! Any game between a person and the computer, either way round.

use super::painting::Painter;
use super::situation::Situation;
use super::wording::{self, counted};
use super::{Coaching, DialogueError};
use crate::chance::Chance;
use crate::console::Console;
use crate::interrupt::Interrupt;
use crate::rules::{BadCode, Code, Game, fold_case};
use crate::solver::{FabulousFinder, Finder, Keeper, Move};

/// Two words, so that it is no guess in any game.
const GIVE_UP: &str = "give up";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RoundEnd {
    Won,
    OutOfGuesses,
    GaveUp,
    /// The person has typed `quit`.
    Left,
}

/// A game in which the person guesses.
pub struct Round<'a> {
    pub game: Game,
    pub keeper: Box<dyn Keeper>,
    /// Its limit on guesses is the game's.
    pub coaching: Coaching,
    /// Whether every built-in word may be guessed, however rare.
    pub takes_rare_words: bool,
    pub moves: Vec<Move>,
    pub hints: u32,
    pub painter: Painter,
    pub console: &'a dyn Console,
    pub interrupt: &'a Interrupt,
}

impl Round<'_> {
    pub fn play(&mut self) -> Result<(), DialogueError> {
        self.introduce()?;
        loop {
            if let Some(end) = self.take_turn()? {
                return self.conclude(end);
            }
        }
    }

    pub fn introduce(&self) -> Result<(), DialogueError> {
        let limit = self
            .coaching
            .max_guesses
            .map(|most| format!(" You have {}.", counted(most as usize, "guess", "guesses")));
        self.console.say(&format!(
            "Find my secret: {}.{}",
            wording::kind_of_secret(&self.game),
            limit.unwrap_or_default()
        ))?;
        if let Some(legend) =
            wording::colour_legend(&self.game).filter(|_| self.coaching.is_detailed)
        {
            self.console.say(&legend)?;
        }
        Ok(self.console.say(&format!("Type ? for a hint, or {GIVE_UP}."))?)
    }

    /// Reads one line and answers it.
    pub fn take_turn(&mut self) -> Result<Option<RoundEnd>, DialogueError> {
        let line = self.console.ask(&format!("Guess {}? ", self.moves.len() + 1))?;
        if let Some(coloured) = self.game.in_colours_for(&line) {
            if let Err(cause) = coloured.parse_typed_guess(&line) {
                self.console.say(&format!("That is not a guess: {cause}."))?;
                return Ok(None);
            }
            self.game = coloured;
        }
        let reply = match (fold_case(&line).as_str(), self.read_guess(&line)) {
            (_, Ok(guess)) => match self.game.check_move(&self.moves, guess) {
                Ok(()) => {
                    self.make(guess)?;
                    return self.show_keyboard();
                }
                Err(cause) => format!("Sorry, {cause}."),
            },
            ("?", _) => self.hint()?,
            ("help" | "??", _) => self.help(),
            (GIVE_UP, _) => return Ok(Some(RoundEnd::GaveUp)),
            ("quit", _) => return Ok(Some(RoundEnd::Left)),
            (_, Err(cause)) => format!("That is not a guess: {cause}."),
        };
        self.console.say(&reply)?;
        Ok(None)
    }

    pub fn read_guess(&self, text: &str) -> Result<Code, BadCode> {
        let rare = self.takes_rare_words.then(|| self.game.parse_known_word(text).ok()).flatten();
        rare.map_or_else(|| self.game.parse_typed_guess(text), Ok)
    }

    /// Plays a guess, and shows its clue.
    pub fn make(&mut self, guess: Code) -> Result<(), DialogueError> {
        let played = Move { guess, clue: self.keeper.respond(guess, self.interrupt)? };
        self.moves.push(played);
        Ok(self.console.say(&self.painter.clue_line(&self.game, played))?)
    }

    /// Unless the moves have ended the game, which it then returns.
    pub fn show_keyboard(&self) -> Result<Option<RoundEnd>, DialogueError> {
        if self.moves.last().is_some_and(|last| last.clue == self.game.winning_clue()) {
            return Ok(Some(RoundEnd::Won));
        }
        if self.coaching.max_guesses.is_some_and(|most| self.moves.len() >= most as usize) {
            return Ok(Some(RoundEnd::OutOfGuesses));
        }
        let keyboard =
            self.painter.keyboard(&self.game, &self.moves).filter(|_| !self.moves.is_empty());
        self.console.write(&keyboard.unwrap_or_default())?;
        Ok(None)
    }

    pub fn conclude(&self, end: RoundEnd) -> Result<(), DialogueError> {
        let secret = self.painter.code(&self.game, self.keeper.reveal());
        Ok(self.console.say(&match end {
            RoundEnd::Won => {
                format!("You found it in {}.", counted(self.moves.len(), "guess", "guesses"))
            }
            RoundEnd::OutOfGuesses => format!("That was your last guess. The secret was {secret}."),
            RoundEnd::GaveUp | RoundEnd::Left => format!("The secret was {secret}."),
        })?)
    }

    fn help(&self) -> String {
        let game = &self.game;
        let lines = [
            Some(format!("Type a guess: {}.", wording::kind_of_secret(game))),
            wording::colour_legend(game),
            Some(format!("Its clue will be like {}.", game.clue_example())),
            Some(format!("Also: ? for a hint, ?? for this help, {GIVE_UP}, quit.")),
        ];
        lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }

    fn hint(&mut self) -> Result<String, DialogueError> {
        // A game can be too large for hints and still be played.
        let mut situation = match Situation::coached(&self.game, self.coaching) {
            Err(DialogueError::TooManyCodes(limit)) => return Ok(format!("No hint: {limit}.")),
            opening => opening?,
        };
        self.moves.iter().for_each(|&played| situation.play(played));
        let best =
            self.painter.code(&self.game, situation.advice(1, self.interrupt)?.best()[0].guess);
        self.hints += 1;
        Ok(format!("{}. Try {best}.", wording::remaining(situation.candidates())))
    }
}

/// The computer guesses.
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
                Aftermath::Over => return Ok(()),
                Aftermath::Undone => continue,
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

/// `fresh` has made no move.
fn next_guess(
    situation: &Situation,
    fresh: &FabulousFinder,
    interrupt: &Interrupt,
) -> Result<Code, DialogueError> {
    if situation.coaching().max_guesses.is_some() {
        return Ok(situation.advice(1, interrupt)?.best()[0].guess);
    }
    let mut finder = fresh.clone();
    situation
        .moves()
        .iter()
        .try_for_each(|&played| finder.learn(played))
        .map_err(crate::solver::PlayError::from)?;
    // This finder uses no chance.
    Ok(finder.guess(&mut Chance::from_seed(0), interrupt)?)
}

/// How the question for the secret has ended.
enum Aftermath {
    Over,
    Undone,
}

fn name_wrong_clues(
    situation: &mut Situation,
    console: &dyn Console,
) -> Result<Aftermath, DialogueError> {
    // The lie is reported already, so no answer is an answer too.
    while let Some(line) =
        console.read_line("What was your secret? ")?.filter(|line| !line.trim().is_empty())
    {
        if fold_case(&line) == "undo" && situation.game().parse_guess(&line).is_err() {
            situation.take_back(situation.moves().len())?;
            return Ok(Aftermath::Undone);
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
    Ok(Aftermath::Over)
}
