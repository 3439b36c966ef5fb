//! One game on a board: played against a secret, or assisted.

use chrono::NaiveDate;
use serde_json::{Value, json};

use super::game::game_error;
use super::{Error, Game};
use crate::games::dialogues::daily::{self, DailyResult};
use crate::games::dialogues::{
    self, Coaching, Palette, Round, Secret, Situation, TypedMove, known_letters, wording,
};
use crate::games::rules::{self, ClueRule, Move};
use crate::support::chance::Chance;
use crate::support::interrupt::Interrupt;

/// A game in progress. Mastermind is played in its usual colours. Views, advice and reviews are
/// JSON, whose fields `docs/embedding.md` lists.
#[derive(Debug, Clone)]
pub struct Board(pub(super) BoardState);

#[derive(Debug, Clone)]
pub(super) enum BoardState {
    Assisted {
        opening: Box<Situation>,
        now: Box<Situation>,
    },
    /// Only a daily game has a date.
    Dealt {
        round: Round,
        date: Option<NaiveDate>,
    },
}

impl Board {
    /// Starts a board for a game that is played elsewhere, so each move comes with its clue.
    pub fn assisted(game: &Game) -> Result<Self, Error> {
        let game = in_colours(game);
        let opening = Situation::coached(&game, Coaching::for_real_game(&game, None));
        let opening = Box::new(opening.map_err(refused)?);
        Ok(Self(BoardState::Assisted { now: opening.clone(), opening }))
    }

    /// Starts a game against the secret that `guesswork play --keeper random --seed` deals.
    pub fn dealt(game: &Game, seed: u64) -> Result<Self, Error> {
        let game = in_colours(game);
        let secret = game.random_secret(&mut Chance::from_seed(seed)).map_err(refused)?;
        let max_guesses = Some(daily::usual_guesses(&game));
        let round = Round::new(game.clone(), Secret::Fixed(secret), max_guesses).assuming(&game);
        Ok(Self(BoardState::Dealt { round, date: None }))
    }

    /// Starts a game against the secret of `guesswork play --daily` on a date such as `2026-01-31`.
    pub fn daily(game: &Game, date: &str) -> Result<Self, Error> {
        let date = parse_date(date)?;
        let round = daily::daily_round(&in_colours(game), date).map_err(game_error)?;
        Ok(Self(BoardState::Dealt { round, date: Some(date) }))
    }

    /// Makes a move. `clue` must be given on an assisted board, and on no other. An error changes
    /// nothing.
    pub fn play(&mut self, guess: &str, clue: Option<&str>) -> Result<(), Error> {
        if self.result().is_some() {
            return Err(Error::Code("the game is over".to_owned()));
        }
        match (&mut self.0, clue) {
            (BoardState::Assisted { now, .. }, Some(clue)) => {
                let mut next = now.clone();
                next.enter(guess, clue).map_err(|error| Error::Code(error.to_string()))?;
                *now = next;
            }
            (BoardState::Dealt { round, .. }, None) => {
                let guess = round.read_guess(guess);
                let guess =
                    guess.map_err(|cause| Error::Code(format!("that is not a guess: {cause}")))?;
                let legal = round.game.check_move(round.moves(), guess);
                legal.map_err(|cause| Error::Code(cause.to_string()))?;
                round.play(guess, &Interrupt::default()).map_err(|_| Error::Interrupted)?;
            }
            _ => return Err(refused("a move has a clue on an assisted board, and on no other")),
        }
        Ok(())
    }

    /// Ends a game against a secret as lost, unless it is over.
    pub fn give_up(&mut self) {
        if let BoardState::Dealt { round, .. } = &mut self.0 {
            round.give_up();
        }
    }

    /// Returns JSON with all that is needed to draw the board. `hints` is how often the player has
    /// asked for advice.
    pub fn view(&self, hints: u32) -> String {
        let (game, moves) = match &self.0 {
            BoardState::Assisted { now, .. } => (now.game(), now.moves()),
            BoardState::Dealt { round, .. } => (&round.game, round.moves()),
        };
        let (known, colours) = (known_letters(game, moves), game.colours());
        let symbols = game.symbol_codes().map(|it| it.alphabet()).or(game.word_alphabet());
        let key = |(place, symbol): (usize, &char)| {
            let colour = colours.as_ref().map(|colours| colours[place].names[0]);
            json!({"symbol": symbol, "colour": colour, "tile": known.get(symbol).map(|it| it.mark())})
        };
        let row = |it: &Move| json!({"guess": game.spell(it.guess), "clue": it.clue.to_string()});
        let mut view = json!({
            "description": wording::kind_of_secret(game),
            "clues": match game.clue_rule() {
                ClueRule::Pairs => "pairs",
                ClueRule::Jots => "jots",
                ClueRule::Tiles => "tiles",
                ClueRule::Table(_) => "text",
            },
            "length": game.length(),
            "keys": Value::from_iter(symbols.unwrap_or_default().iter().enumerate().map(key)),
            "max_guesses": null,
            "moves": Value::from_iter(moves.iter().map(row)),
            "result": self.result(),
            "secret": null,
            "share_grid": null,
        });
        if let BoardState::Dealt { round, date } = &self.0 {
            view["max_guesses"] = round.max_guesses.into();
            if round.end().is_some() {
                let mut round = round.clone();
                round.hints = hints;
                view["secret"] = game.spell(round.secret()).into();
                view["share_grid"] =
                    date.map(|date| daily::share_grid(&round, date, Palette::Usual)).into();
            }
        }
        view.to_string()
    }

    /// Returns the JSON of `guesswork assist --json`, with at most `candidates` of the candidates
    /// listed.
    pub fn advice(&self, candidates: usize) -> Result<String, Error> {
        let situation: &Situation = match &self.0 {
            BoardState::Assisted { now, .. } => now,
            BoardState::Dealt { round, .. } => &round.situation().map_err(refused)?,
        };
        let advice = situation.to_json(candidates, &Interrupt::default());
        Ok(advice.map_err(refused)?.to_string())
    }

    /// Returns the JSON of `guesswork review --json`, with each move's `verdict` and a `summary`.
    /// It is refused while it could give a secret away.
    pub fn review(&self) -> Result<String, Error> {
        let interrupt = Interrupt::default();
        let review = match &self.0 {
            BoardState::Assisted { opening, now } => {
                let typed = |it: &Move| TypedMove {
                    guess: now.game().spell(it.guess),
                    clue: Some(it.clue.to_string()),
                };
                let moves: Vec<TypedMove> = now.moves().iter().map(typed).collect();
                dialogues::review(Situation::clone(opening), &moves, None, &interrupt)
            }
            BoardState::Dealt { round, .. } if round.end().is_some() => round.review(&interrupt),
            BoardState::Dealt { .. } => {
                return Err(refused("only a game that is over can be reviewed"));
            }
        };
        let review = review.map_err(refused)?;
        let mut fields = review.to_json();
        for (turn, reviewed) in review.moves.iter().enumerate() {
            fields["moves"][turn]["verdict"] = review.verdict(reviewed).into();
        }
        fields["summary"] = review.summary().into();
        Ok(fields.to_string())
    }

    fn result(&self) -> Option<DailyResult> {
        match &self.0 {
            BoardState::Assisted { now, .. } if now.is_won() => Some(DailyResult::Won),
            BoardState::Assisted { .. } => None,
            BoardState::Dealt { round, .. } => round.end().map(DailyResult::from),
        }
    }
}

pub(super) fn parse_date(date: &str) -> Result<NaiveDate, Error> {
    date.parse().map_err(|_| refused(format!("{date:?} is not a date")))
}

fn in_colours(game: &Game) -> rules::Game {
    game.0.in_usual_colours().unwrap_or_else(|| game.0.clone())
}

fn refused(reason: impl ToString) -> Error {
    Error::Game(reason.to_string())
}
