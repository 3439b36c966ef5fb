//! A round, which is one game in which a person is the finder. The terminal and the web page both use it.

use super::{Coaching, DialogueError, GameReview, Situation, TypedMove};
use crate::games::rules::{BadCode, Code, Game, Move};
use crate::games::solver::{FabulousKeeper, Keeper};
use crate::support::interrupt::{Interrupt, Interrupted};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RoundEnd {
    Won,
    OutOfGuesses,
    GaveUp,
}

#[derive(Debug, Clone)]
pub enum Secret {
    Fixed(Code),
    /// No secret is fixed: the keeper gives the clues that make the game last longest.
    Open(Box<FabulousKeeper>),
}

#[derive(Debug, Clone)]
pub struct Round {
    /// The game that the secret was dealt from.
    pub game: Game,
    secret: Secret,
    pub max_guesses: Option<u32>,
    /// Whether every built-in word may be guessed, however rare.
    takes_rare_words: bool,
    /// The game that hints and the review assume. It is set if the player is not told which words can be the secret.
    assumed_game: Option<Game>,
    moves: Vec<Move>,
    pub hints: u32,
    /// How many moves had been made at the last hint.
    hinted_after: Option<usize>,
    is_given_up: bool,
}

impl Round {
    pub fn new(game: Game, secret: Secret, max_guesses: Option<u32>) -> Self {
        Self {
            takes_rare_words: game.has_built_in_words(),
            game,
            secret,
            max_guesses,
            assumed_game: None,
            moves: Vec::new(),
            hints: 0,
            hinted_after: None,
            is_given_up: false,
        }
    }

    /// Makes hints and the review assume the game `listed`, which is what the player knows. They
    /// then cannot reveal the shorter list that the secret was dealt from.
    pub fn assuming(self, listed: &Game) -> Self {
        if !listed.has_words() {
            return self;
        }
        let takes_rare_words = listed.has_built_in_words();
        Self { takes_rare_words, assumed_game: Some(listed.clone()), ..self }
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Returns a secret that fits all clues so far.
    pub fn secret(&self) -> Code {
        match &self.secret {
            Secret::Fixed(secret) => *secret,
            Secret::Open(keeper) => keeper.reveal(),
        }
    }

    /// Returns how the round ended, or `None` while it goes on.
    pub fn end(&self) -> Option<RoundEnd> {
        if self.moves.last().is_some_and(|last| last.clue == self.game.winning_clue()) {
            Some(RoundEnd::Won)
        } else if self.is_given_up {
            Some(RoundEnd::GaveUp)
        } else if self.max_guesses.is_some_and(|most| self.moves.len() >= most as usize) {
            Some(RoundEnd::OutOfGuesses)
        } else {
            None
        }
    }

    pub fn read_guess(&self, text: &str) -> Result<Code, BadCode> {
        match self.game.parse_known_word(text) {
            Ok(guess) if self.takes_rare_words => Ok(guess),
            _ => self.game.parse_typed_guess(text),
        }
    }

    /// Plays `guess`. The guess rule is not checked here, since a stored game may have been begun
    /// under another rule.
    pub fn play(&mut self, guess: Code, interrupt: &Interrupt) -> Result<Move, Interrupted> {
        let clue = match &mut self.secret {
            Secret::Fixed(secret) => self.game.score(guess, *secret),
            Secret::Open(keeper) => keeper.respond(guess, interrupt)?,
        };
        self.moves.push(Move { guess, clue });
        Ok(Move { guess, clue })
    }

    pub fn give_up(&mut self) {
        self.is_given_up = true;
    }

    /// Counts a hint. Asking again before the next move is free, since the hint is the same.
    pub fn count_hint(&mut self) {
        if self.hinted_after.replace(self.moves.len()) != Some(self.moves.len()) {
            self.hints += 1;
        }
    }

    /// Returns what the player knows after the moves so far.
    pub fn situation(&self) -> Result<Situation, DialogueError> {
        let mut situation = self.opening(self.max_guesses)?;
        for played in &self.moves {
            let guess = situation.admit_guess(&self.game.spell(played.guess))?;
            situation.play(Move { guess, ..*played });
        }
        Ok(situation)
    }

    pub fn review(&self, interrupt: &Interrupt) -> Result<GameReview, DialogueError> {
        let typed = |it: &Move| TypedMove { guess: self.game.spell(it.guess), clue: None };
        let moves: Vec<TypedMove> = self.moves.iter().map(typed).collect();
        let secret = self.game.spell(self.secret());
        super::review(self.opening(None)?, &moves, Some(&secret), interrupt)
    }

    fn opening(&self, max_guesses: Option<u32>) -> Result<Situation, DialogueError> {
        match &self.assumed_game {
            Some(game) => Situation::coached(game, Coaching::for_real_game(game, max_guesses)),
            None => Situation::coached(&self.game, Coaching { max_guesses, weighs_words: false }),
        }
    }
}
