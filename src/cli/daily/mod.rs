//! `guesswork play --daily`

mod store;

use chrono::{Datelike, Local, NaiveDate};

use super::{Context, Failure, Outcome, Status, review};
use crate::console::ConsoleError;
use crate::dialogues::daily::{
    DailyRecord, DailyResult, daily_game, daily_name, daily_secret, day_number, share_grid,
    statistics, usual_guesses,
};
use crate::dialogues::play::{Round, RoundEnd};
use crate::dialogues::{self, DialogueError, Situation, TypedMove};
use crate::rules::{Code, Game};
use crate::solver::{Keeper, NaiveKeeper};
use store::DailyStore;

/// Makes a round of a game, with its keeper and its limit on guesses.
type NewRound<'a> = dyn Fn(&Game, Box<dyn Keeper>, Option<u32>) -> Round<'a> + 'a;

pub fn run<'a>(
    listed: &Game,
    date: Option<NaiveDate>,
    new_round: &NewRound<'a>,
    context: &Context,
) -> Outcome {
    let today = Local::now().date_naive();
    let date = date.unwrap_or(today);
    if date > today || date.year() < 1 {
        return Err(Failure::usage(format!("there is no game for {date} yet")));
    }
    if context.settings.seed.is_some() || !context.settings.picks.is_empty() {
        return Err(Failure::usage(
            "the date fixes the daily secret, so --seed and --picks cannot",
        ));
    }
    let (game, console) = (daily_game(listed)?, &context.console);
    let secret = daily_secret(&game, day_number(date));
    let mut store =
        DailyStore::new(context.profile.as_ref().map(|it| it.daily_results()), daily_name(&game));
    let fresh = DailyRecord { max_guesses: usual_guesses(&game), ..DailyRecord::default() };
    let mut record = store.read()?.remove(&date).unwrap_or(fresh);

    console.say(&format!("The daily {} for {date}.", game.name()))?;
    let resume = |record: &DailyRecord| -> Result<_, Failure> {
        let mut round =
            new_round(&game, Box::new(NaiveKeeper::new(&game, secret)), Some(record.max_guesses));
        if record.result.is_none() {
            round.introduce()?;
        }
        for guess in &record.guesses {
            round.make(read_stored(&round, guess).ok_or_else(|| store::unplayable(guess))?)?;
        }
        round.hints = record.hints;
        let end = match record.result {
            Some(DailyResult::Won) => Some(RoundEnd::Won),
            Some(DailyResult::Lost) => Some(RoundEnd::GaveUp),
            None => round.show_keyboard()?,
        };
        Ok((round, end))
    };
    let (mut round, mut end) = resume(&record)?;
    let end = loop {
        if let Some(end) = end {
            break end;
        }
        end = match round.take_turn() {
            Ok(Some(RoundEnd::Left)) | Err(DialogueError::Console(ConsoleError::EndOfInput)) => {
                return context.print("The game is saved, and the same command goes on with it.\n");
            }
            turn => turn?,
        };
        let ours = DailyRecord {
            guesses: round
                .moves
                .iter()
                .map(|played| spell_stored(&round.game, played.guess))
                .collect(),
            hints: round.hints,
            result: end
                .map(|end| if end == RoundEnd::Won { DailyResult::Won } else { DailyResult::Lost }),
            ..record
        };
        record = store.advance(date, &record, &ours)?;
        if record != ours {
            console.say("This game has gone on in another terminal, and that is what counts:")?;
            (round, end) = resume(&record)?;
        }
    };
    round.conclude(end)?;
    let records =
        store.read()?.into_iter().map(|(date, record)| (day_number(date), record)).collect();
    console.write(&format!(
        "\n{}\n{}",
        share_grid(&round.game, &round.moves, date, &record, round.painter.palette),
        statistics(&records, day_number(today))
    ))?;
    offer_review(listed, &round, context)
}

/// Pegs are stored as their numbers, so that a game goes on in colours or in digits alike.
fn spell_stored(game: &Game, guess: Code) -> String {
    match game.symbol_codes() {
        Some(_) => guess
            .symbols()
            .iter()
            .filter_map(|&symbol| char::from_digit(symbol.into(), 36))
            .collect(),
        None => game.spell(guess),
    }
}

fn read_stored(round: &Round<'_>, stored: &str) -> Option<Code> {
    let Some(codes) = round.game.symbol_codes() else { return round.read_guess(stored).ok() };
    let symbols: Option<String> =
        stored.chars().map(|it| codes.alphabet().get(it.to_digit(36)? as usize)).collect();
    round.read_guess(&symbols?).ok()
}

/// The review knows no more of the secret than a player does.
fn offer_review(listed: &Game, round: &Round<'_>, context: &Context) -> Outcome {
    let is_wanted = |answer: String| answer.trim().to_lowercase().starts_with('y');
    if round.moves.is_empty()
        || !context.console.read_line("\nReview the game (y/n)? ")?.is_some_and(is_wanted)
    {
        return Ok(Status::SUCCESS);
    }
    let game = if listed.has_words() { listed } else { &round.game };
    let situation = Situation::coached(game, context.coaching(game, None, true))?;
    let moves: Vec<TypedMove> = round
        .moves
        .iter()
        .map(|it| TypedMove { guess: round.game.spell(it.guess), clue: None })
        .collect();
    let secret = round.game.spell(round.keeper.reveal());
    context.print(&review::as_text(&dialogues::review(
        situation,
        &moves,
        Some(&secret),
        &context.interrupt,
    )?))
}
