//! The referee of a keeper's games against the panel.

use super::contest::{ChanceUse, Contest};
use super::entrant::BuiltIn;
use super::fault::{GamesPlayed, Opponent, Reason};
use super::finders::{BuiltInFinder, Guesser, random_finder};
use super::game_counter::GameCounter;
use super::outside::{EntrantProcess, EntrantSetup};
use crate::games::rules::{Clue, Code};
use crate::games::solver::{Candidates, FabulousKeeper, Keeper, Move, NaiveKeeper, contradiction};
use crate::support::interrupt::Interrupt;

/// A keeper as the referee sees it.
trait Responder {
    fn begin(&mut self, game: usize) -> Result<(), Reason>;
    fn respond(&mut self, guess: Code) -> Result<Clue, Reason>;
}

impl Responder for EntrantProcess<'_> {
    fn begin(&mut self, _: usize) -> Result<(), Reason> {
        EntrantProcess::begin(self)
    }

    fn respond(&mut self, guess: Code) -> Result<Clue, Reason> {
        self.clue_for(guess)
    }
}

/// A built-in keeper, made anew for each game.
struct BuiltInKeeper<'a, K> {
    keeper: K,
    renew: &'a dyn Fn(usize) -> K,
    interrupt: &'a Interrupt,
}

impl<K: Keeper> Responder for BuiltInKeeper<'_, K> {
    fn begin(&mut self, game: usize) -> Result<(), Reason> {
        self.keeper = (self.renew)(game);
        Ok(())
    }

    fn respond(&mut self, guess: Code) -> Result<Clue, Reason> {
        Ok(self.keeper.respond(guess, self.interrupt)?)
    }
}

/// The finder that always guesses the smallest candidate.
struct SmallestFinder(Candidates);

impl Guesser for SmallestFinder {
    fn guess(&mut self, last: Option<Move>) -> Result<Code, Reason> {
        self.0 = self.0.after_all(last.as_slice());
        self.0.iter().next().ok_or(Reason::GAVE_UP)
    }
}

pub fn judge_built_in(
    contest: &Contest,
    keeper: BuiltIn,
    counter: &GameCounter<'_>,
) -> GamesPlayed {
    let honest = |game| {
        let index = contest.chance(ChanceUse::Keeper, game).below(contest.game().secret_count());
        NaiveKeeper::new(contest.game(), contest.game().secret(index))
    };
    match keeper {
        BuiltIn::Naive => judge_native(contest, &|_| honest(0), counter),
        BuiltIn::Random => judge_native(contest, &honest, counter),
        BuiltIn::Fabulous => {
            let fresh = FabulousKeeper::new(contest.game());
            let fresh = fresh.expect("the contest holds as many candidates");
            judge_native(contest, &|_| fresh.clone(), counter)
        }
    }
}

pub fn judge_outsider(
    contest: &Contest,
    setup: &EntrantSetup<'_>,
    counter: &GameCounter<'_>,
) -> GamesPlayed {
    let mut process = setup.start();
    let histogram = judge(contest, &mut process, counter)?;
    process.dismiss();
    Ok(histogram)
}

fn judge_native<K: Keeper>(
    contest: &Contest,
    renew: &dyn Fn(usize) -> K,
    counter: &GameCounter<'_>,
) -> GamesPlayed {
    judge(
        contest,
        &mut BuiltInKeeper { keeper: renew(0), renew, interrupt: &contest.interrupt },
        counter,
    )
}

fn judge(contest: &Contest, keeper: &mut impl Responder, counter: &GameCounter<'_>) -> GamesPlayed {
    let (interrupt, random) = (&contest.interrupt, random_finder(contest));
    for game in 0..contest.panel_games() {
        let chance = contest.chance(ChanceUse::Panel, game);
        let (name, mut finder): (_, Box<dyn Guesser>) = match game {
            0 => (
                "fabulous",
                Box::new(BuiltInFinder { finder: contest.fabulous.clone(), chance, interrupt }),
            ),
            1 => ("smallest", Box::new(SmallestFinder(contest.candidates.clone()))),
            _ => ("random", Box::new(BuiltInFinder { finder: random.clone(), chance, interrupt })),
        };
        counter.add(Opponent::Finder(name).play_against(|moves| {
            keeper.begin(game)?;
            play_game(contest, keeper, &mut *finder, moves)
        })?);
    }
    Ok(counter.histogram())
}

/// Plays one game, and returns how many guesses the finder needed. The game ends, since each of its
/// guesses rules out a candidate.
fn play_game(
    contest: &Contest,
    keeper: &mut impl Responder,
    finder: &mut dyn Guesser,
    moves: &mut Vec<Move>,
) -> Result<usize, Reason> {
    let mut candidates = contest.candidates.clone();
    loop {
        let guess = finder.guess(moves.last().copied())?;
        let played = Move { guess, clue: keeper.respond(guess)? };
        moves.push(played);
        candidates = candidates.after(played);
        if candidates.is_empty() {
            let few = contradiction(&contest.candidates, moves, &contest.interrupt)?;
            let contradiction = few.into_iter().flatten().map(|index| moves[index]).collect();
            return Err(Reason::Cheated { contradiction });
        }
        if played.clue == contest.game().winning_clue() {
            return Ok(moves.len());
        }
    }
}
