//! The referee of a finder's games.

use rayon::prelude::*;

use super::contest::{ChanceUse, Contest, Draw};
use super::entrant::BuiltIn;
use super::fault::{EntrantFault, GamesPlayed, Opponent, Reason};
use super::game_counter::GameCounter;
use super::liar::Liar;
use super::outside::{EntrantProcess, EntrantSetup};
use super::positions::Positions;
use crate::games::rules::Code;
use crate::games::solver::{Finder, Move, NaiveFinder, PlayError, RandomFinder};
use crate::support::chance::{Chance, Seed};
use crate::support::interrupt::Interrupt;

/// This many games are played to see whether a finder's guesses depend on chance.
const PROBING_GAMES: usize = 20;

/// A finder as the referee sees it.
pub trait Guesser {
    /// Returns the next guess. `last` is the previous move, or `None` at the start of a game.
    fn guess(&mut self, last: Option<Move>) -> Result<Code, Reason>;

    /// Tells the finder that there will be no more games.
    fn leave(self)
    where
        Self: Sized,
    {
    }
}

impl Guesser for EntrantProcess<'_> {
    fn guess(&mut self, last: Option<Move>) -> Result<Code, Reason> {
        self.guess_after(last.map(|played| played.clue))
    }

    fn leave(self) {
        self.dismiss();
    }
}

/// A built-in finder, for one game.
pub struct BuiltInFinder<'a, F> {
    pub finder: F,
    pub chance: Chance,
    pub interrupt: &'a Interrupt,
}

impl<F: Finder> Guesser for BuiltInFinder<'_, F> {
    fn guess(&mut self, last: Option<Move>) -> Result<Code, Reason> {
        self.interrupt.check()?;
        if let Some(last) = last {
            self.finder.learn(last).map_err(|_| Reason::GAVE_UP)?;
        }
        self.finder.guess(&mut self.chance, self.interrupt).map_err(|error| match error {
            PlayError::Interrupted(interrupted) => interrupted.into(),
            _ => Reason::GAVE_UP,
        })
    }
}

pub fn judge_built_in(
    contest: &Contest,
    finder: BuiltIn,
    counter: &GameCounter<'_>,
) -> GamesPlayed {
    match finder {
        BuiltIn::Naive => judge_native(contest, &NaiveFinder::new(contest.game()), counter),
        BuiltIn::Random => judge_native(contest, &random_finder(contest), counter),
        BuiltIn::Fabulous => judge_native(contest, &contest.fabulous, counter),
    }
}

/// Judges a finder that runs in a child process. One process plays all the games, as long as it follows a single
/// strategy. If it does not, it might be ruling out the secrets of earlier games, so all games are played again. A
/// finder that uses chance then gets secrets drawn with replacement, and any other gets a new process for each game.
pub fn judge_outsider(
    contest: &Contest,
    setup: &EntrantSetup<'_>,
    counter: &GameCounter<'_>,
) -> GamesPlayed {
    if contest.terms.draw == Draw::WithReplacement {
        return judge_in_one_process(contest, setup, &contest.secrets, counter);
    }
    let mut positions = Positions::new(contest.game(), &contest.secrets);
    let mut process = setup.start();
    for &secret in &contest.secrets {
        let game = play_game(contest, &mut process, secret);
        if positions.check(game.as_ref().unwrap_or_else(|fault| &fault.moves)).is_err() {
            process.leave();
            counter.clear();
            if !uses_chance(contest, setup) {
                return judge_afresh(contest, counter, |_| setup.start());
            }
            counter.note_own_secrets();
            let secrets = contest.drawn_with_replacement(contest.secrets.len() as u64);
            return judge_in_one_process(contest, setup, &secrets, counter);
        }
        counter.add(game?.len());
    }
    finish(contest, process, counter)
}

/// Checks whether two new processes with different seeds play the same secrets differently.
fn uses_chance(contest: &Contest, setup: &EntrantSetup<'_>) -> bool {
    let mut pair =
        [1, 2].map(|step| setup.start_with_seed(Seed(contest.terms.seed.0.wrapping_add(step))));
    for &secret in contest.secrets.iter().take(PROBING_GAMES) {
        match pair.each_mut().map(|process| play_game(contest, process, secret)) {
            [Ok(one), Ok(other)] if one == other => {}
            [Err(one), Err(other)] => return one.moves != other.moves,
            _ => return true,
        }
    }
    false
}

fn judge_in_one_process(
    contest: &Contest,
    setup: &EntrantSetup<'_>,
    secrets: &[Code],
    counter: &GameCounter<'_>,
) -> GamesPlayed {
    let mut process = setup.start();
    for &secret in secrets {
        counter.add(play_game(contest, &mut process, secret)?.len());
    }
    finish(contest, process, counter)
}

/// Checks that the result is not too good to be luck, and then plays the liar.
fn finish(contest: &Contest, guesser: impl Guesser, counter: &GameCounter<'_>) -> GamesPlayed {
    let games = counter.histogram();
    if contest.is_too_good(&games) {
        let [mean, least] = [games.mean(), contest.least_mean()].map(|mean| format!("{mean:.2}"));
        return Opponent::AllSecrets
            .play_against(|_| Err(Reason::TooGood { games: games.secrets(), mean, least }));
    }
    match play_liar(contest, guesser) {
        Ok(()) => Ok(games),
        Err(fault) => {
            let before_liar = if games.secrets() > 0 { Some(games) } else { None };
            Err(Box::new(EntrantFault { before_liar, ..*fault }))
        }
    }
}

pub fn random_finder(contest: &Contest) -> RandomFinder {
    RandomFinder::new(contest.game()).expect("the contest holds as many candidates")
}

fn judge_native(
    contest: &Contest,
    finder: &(impl Finder + Clone + Sync),
    counter: &GameCounter<'_>,
) -> GamesPlayed {
    judge_afresh(contest, counter, |game| BuiltInFinder {
        finder: finder.clone(),
        chance: contest.chance(ChanceUse::RandomFinder, game),
        interrupt: &contest.interrupt,
    })
}

/// Plays each game with a new guesser. If several games have a fault, the earliest game's is returned.
fn judge_afresh<G: Guesser>(
    contest: &Contest,
    counter: &GameCounter<'_>,
    guesser_for: impl Fn(usize) -> G + Sync,
) -> GamesPlayed {
    let fault = contest.secrets.par_iter().enumerate().find_map_first(|(game, &secret)| {
        let mut guesser = guesser_for(game);
        let played = play_game(contest, &mut guesser, secret).map(|moves| counter.add(moves.len()));
        played.map(|()| guesser.leave()).err()
    });
    if let Some(fault) = fault {
        return Err(fault);
    }
    finish(contest, guesser_for(contest.secrets.len()), counter)
}

fn play_game(
    contest: &Contest,
    guesser: &mut impl Guesser,
    secret: Code,
) -> Result<Vec<Move>, Box<EntrantFault>> {
    let game = contest.game();
    let limit = contest.terms.limits.guesses.unwrap_or(u64::MAX).min(game.secret_count());
    Opponent::Secret(secret).play_against(|moves| {
        while (moves.len() as u64) < limit {
            let guess = guesser.guess(moves.last().copied())?;
            game.check_move(moves, guess)?;
            moves.push(Move { guess, clue: game.score(guess, secret) });
            if guess == secret {
                return Ok(std::mem::take(moves));
            }
        }
        Err(Reason::TooManyGuesses(limit))
    })
}

/// Plays one last game against the liar, if the contest has one. The finder need not notice the lie at once.
fn play_liar(contest: &Contest, mut guesser: impl Guesser) -> Result<(), Box<EntrantFault>> {
    if contest.terms.has_liar {
        let mut liar = Liar::new(&contest.candidates);
        Opponent::Liar.play_against(|moves| {
            while moves.len() as u64 <= contest.game().secret_count() {
                let guess = match guesser.guess(moves.last().copied()) {
                    Err(Reason::GaveUp { .. } | Reason::Thrown(_)) if liar.has_lied() => {
                        return Ok(());
                    }
                    guess => guess?,
                };
                let Some(clue) = liar.respond(guess) else { return Ok(()) };
                moves.push(Move { guess, clue });
            }
            Err(Reason::Fooled)
        })?;
    }
    guesser.leave();
    Ok(())
}
