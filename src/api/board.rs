//! One game on a board: played against a secret, or assisted.

use chrono::NaiveDate;
use serde_json::{Value, json};

use super::game::game_error;
use super::{Error, Game};
use crate::chance::Chance;
use crate::dialogues::daily::{self, DailyRecord, DailyResult};
use crate::dialogues::{self, Coaching, Palette, Situation, TypedMove, known_letters, wording};
use crate::interrupt::Interrupt;
use crate::rules::{self, ClueRule, Code, Move};

/// A game in progress. Mastermind is played in its usual colours. What it tells is JSON, whose fields
/// `docs/embedding.md` lists.
#[derive(Debug, Clone)]
pub struct Board {
    /// What the player knows.
    opening: Situation,
    situation: Situation,
    deal: Option<Deal>,
}

#[derive(Debug, Clone)]
struct Deal {
    game: rules::Game,
    secret: Code,
    date: Option<NaiveDate>,
    takes_rare_words: bool,
    moves: Vec<Move>,
    is_given_up: bool,
}

impl Board {
    /// For a game that is played elsewhere: each move comes with its clue.
    pub fn assisted(game: &Game) -> Result<Self, Error> {
        let game = in_colours(game);
        let opening = Situation::coached(&game, Coaching::for_real_game(&game, None, true));
        let opening = opening.map_err(refused)?;
        Ok(Self { situation: opening.clone(), opening, deal: None })
    }

    /// Against the secret that `guesswork play --keeper random --seed` deals.
    pub fn dealt(game: &Game, seed: u64) -> Result<Self, Error> {
        let dealt_from = in_colours(game);
        let secret = dealt_from.random_secret(&mut Chance::from_seed(seed)).map_err(refused)?;
        Self::against(game, dealt_from, secret, None)
    }

    /// Against the secret of `guesswork play --daily` on a date such as `2026-01-31`.
    pub fn daily(game: &Game, date: &str) -> Result<Self, Error> {
        let date = date.parse().map_err(|_| refused(format!("{date:?} is not a date")))?;
        let dealt_from = daily::daily_game(&in_colours(game)).map_err(game_error)?;
        let secret = daily::daily_secret(&dealt_from, daily::day_number(date));
        Self::against(game, dealt_from, secret, Some(date))
    }

    fn against(
        listed: &Game,
        game: rules::Game,
        secret: Code,
        date: Option<NaiveDate>,
    ) -> Result<Self, Error> {
        let takes_rare_words = listed.0.has_built_in_words();
        let deal =
            Deal { game, secret, date, takes_rare_words, moves: Vec::new(), is_given_up: false };
        Ok(Self { deal: Some(deal), ..Self::assisted(listed)? })
    }

    /// Makes a move. It has a clue on an assisted board, and on no other. An error changes nothing.
    pub fn play(&mut self, guess: &str, clue: Option<&str>) -> Result<(), Error> {
        if self.result().is_some() {
            return Err(Error::Code("the game is over".to_owned()));
        }
        let scored = self.deal.as_ref().map(|deal| deal.score(guess)).transpose()?;
        let clue = match (scored, clue) {
            (Some(played), None) => played.clue.to_string(),
            (None, Some(clue)) => clue.to_owned(),
            _ => return Err(refused("a move has a clue on an assisted board, and on no other")),
        };
        let mut situation = self.situation.clone();
        situation.enter(guess, &clue).map_err(|error| Error::Code(error.to_string()))?;
        self.situation = situation;
        self.deal.iter_mut().for_each(|deal| deal.moves.extend(scored));
        Ok(())
    }

    /// Ends a game against a secret as lost, unless it is over.
    pub fn give_up(&mut self) {
        self.deal.iter_mut().for_each(|deal| deal.is_given_up = true);
    }

    /// What there is to draw. `hints` is how often the player has asked for advice.
    pub fn view(&self, hints: u32) -> String {
        let (game, moves) = (self.situation.game(), self.situation.moves());
        let (known, colours) = (known_letters(game, moves), game.colours());
        let symbols = game.symbol_codes().map(|it| it.alphabet()).or(game.word_alphabet());
        let key = |(place, symbol): (usize, &char)| {
            let colour = colours.as_ref().map(|colours| colours[place].names[0]);
            json!({"symbol": symbol, "colour": colour, "tile": known.get(symbol).map(|it| it.mark())})
        };
        let row = |it: &Move| json!({"guess": game.spell(it.guess), "clue": it.clue.to_string()});
        let ended = self.deal.as_ref().filter(|_| self.result().is_some());
        let view = json!({
            "description": wording::kind_of_secret(game),
            "clues": match game.clue_rule() {
                ClueRule::Pairs => "pairs",
                ClueRule::Jots => "jots",
                ClueRule::Tiles => "tiles",
                ClueRule::Table(_) => "text",
            },
            "length": game.length(),
            "keys": Value::from_iter(symbols.unwrap_or_default().iter().enumerate().map(key)),
            "max_guesses": self.deal.as_ref().map(Deal::max_guesses),
            "moves": Value::from_iter(moves.iter().map(row)),
            "result": self.result(),
            "secret": ended.map(|deal| deal.game.spell(deal.secret)),
            "share_grid": ended.and_then(|deal| deal.share_grid(self.result(), hints)),
        });
        view.to_string()
    }

    /// As `guesswork assist --json`, with up to so many candidates listed.
    pub fn advice(&self, candidates: usize) -> Result<String, Error> {
        let advice = self.situation.to_json(candidates, &Interrupt::default());
        Ok(advice.map_err(refused)?.to_string())
    }

    /// As `guesswork review --json`, with each move's `verdict` and a `summary`. It is refused while
    /// it could give a secret away.
    pub fn review(&self) -> Result<String, Error> {
        let (game, moves) = (self.situation.game(), self.situation.moves());
        if moves.is_empty() || (self.deal.is_some() && self.result().is_none()) {
            return Err(refused("only a game that is over, and has a move, can be reviewed"));
        }
        let typed =
            |it: &Move| TypedMove { guess: game.spell(it.guess), clue: Some(it.clue.to_string()) };
        let moves: Vec<TypedMove> = moves.iter().map(typed).collect();
        let secret = self.deal.as_ref().map(|deal| deal.game.spell(deal.secret));
        let review = dialogues::review(
            self.opening.clone(),
            &moves,
            secret.as_deref(),
            &Interrupt::default(),
        );
        let review = review.map_err(refused)?;
        let mut fields = review.to_json();
        for (turn, reviewed) in review.moves.iter().enumerate() {
            fields["moves"][turn]["verdict"] = review.verdict(reviewed).into();
        }
        fields["summary"] = review.summary().into();
        Ok(fields.to_string())
    }

    fn result(&self) -> Option<DailyResult> {
        let is_lost =
            |deal: &Deal| deal.is_given_up || deal.moves.len() >= deal.max_guesses() as usize;
        match self.situation.is_won() {
            true => Some(DailyResult::Won),
            false => self.deal.as_ref().is_some_and(is_lost).then_some(DailyResult::Lost),
        }
    }
}

impl Deal {
    fn max_guesses(&self) -> u32 {
        daily::usual_guesses(&self.game)
    }

    fn score(&self, text: &str) -> Result<Move, Error> {
        let game = &self.game;
        let rare = self.takes_rare_words.then(|| game.parse_known_word(text).ok()).flatten();
        let guess = rare.map_or_else(|| game.parse_typed_guess(text), Ok);
        let guess = guess.map_err(|cause| Error::Code(format!("that is not a guess: {cause}")))?;
        game.check_move(&self.moves, guess).map_err(|cause| Error::Code(cause.to_string()))?;
        Ok(Move { guess, clue: game.score(guess, self.secret) })
    }

    fn share_grid(&self, result: Option<DailyResult>, hints: u32) -> Option<String> {
        let record =
            DailyRecord { max_guesses: self.max_guesses(), hints, result, ..Default::default() };
        Some(daily::share_grid(&self.game, &self.moves, self.date?, &record, Palette::Usual))
    }
}

fn in_colours(game: &Game) -> rules::Game {
    game.0.in_usual_colours().unwrap_or_else(|| game.0.clone())
}

fn refused(reason: impl ToString) -> Error {
    Error::Game(reason.to_string())
}
