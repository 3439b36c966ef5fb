//! Reviews a finished game: how many guesses each move cost, and how many were gained or lost by luck.

use super::situation::Situation;
use super::{BadMove, DialogueError, TypedMove};
use crate::games::rules::Code;
use crate::games::solver::{Certainty, Move, Outlook};
use crate::support::interrupt::Interrupt;

/// If two estimates differ by at most this many guesses, neither guess counts as better.
const ERROR_OF_AN_ESTIMATE: f64 = 0.03;
/// The remaining candidates are listed if there are at most this many.
const FEW: usize = 6;
/// The game with the best play is followed for at most this many guesses.
const MAX_BEST_GAME: usize = 30;

#[derive(Debug, thiserror::Error)]
pub enum BadReview {
    #[error("move {0} is the secret, so no guess can follow it")]
    AfterWin(usize),
    #[error("move {turn}: {guess} has no clue; give it as GUESS=CLUE, or give the secret")]
    NoClue { turn: usize, guess: String },
    #[error("move {turn}: {guess} gets {truth} from the secret {secret}, not {said}")]
    WrongClue { turn: usize, guess: String, secret: String, truth: String, said: String },
    #[error("no secret fits the clues up to move {0}")]
    Contradiction(usize),
    #[error("there is no move to review; give your guesses, and with a share grid its rows too")]
    NoMoves,
}

#[derive(Debug)]
pub struct GameReview {
    /// The situation at the end of the game.
    pub situation: Situation,
    pub moves: Vec<Reviewed>,
    /// The guesses of a player who follows the advice. It is empty if the secret is not known.
    pub best_game: Vec<Code>,
}

/// The review of one move.
#[derive(Debug)]
pub struct Reviewed {
    pub played: Move,
    /// The number of candidates before the move.
    pub before: usize,
    /// The number of candidates after the move.
    pub after: usize,
    /// The candidates after the move, or none if they are too many to list.
    pub remaining: Vec<Code>,
    /// The outlook of the guess that was played: the guesses needed to finish, this one included.
    pub own: Outlook,
    /// The outlook of the best guess.
    pub best: Outlook,
    /// The best guess, which is the one that was played if none is clearly better.
    pub best_guess: Code,
    /// The guesses that this clue saved, compared with the average clue to the same guess.
    pub luck: f64,
}

impl Reviewed {
    /// Returns how many more guesses the move costs on average than the best one.
    pub fn loss(&self) -> f64 {
        self.own.mean() - self.best.mean()
    }

    pub fn certainty(&self) -> Certainty {
        if self.best.certainty == Certainty::Proven {
            self.own.certainty
        } else {
            Certainty::Estimate
        }
    }
}

/// Reviews each move of a game. If `secret` is `None`, the last guess is taken as the secret,
/// unless it has a clue other than the win.
///
/// The length of a game that was won equals the opening's best mean, plus all losses, minus all
/// luck.
pub fn review(
    mut situation: Situation,
    typed: &[TypedMove],
    secret: Option<&str>,
    interrupt: &Interrupt,
) -> Result<GameReview, DialogueError> {
    let (moves, secret) = read_game(&mut situation, typed, secret)?;
    if moves.is_empty() {
        return Err(BadReview::NoMoves.into());
    }
    let opening = situation.clone();
    let mut reviewed: Vec<Reviewed> = Vec::new();
    let mut best_opener = None;
    for (turn, played) in (1..).zip(moves) {
        let advice = situation.advice(1, interrupt)?;
        let (own, leader) = (advice.judge(played.guess, interrupt)?, advice.best()[0]);
        let is_sure = [own, leader.outlook].iter().all(|it| it.certainty == Certainty::Proven);
        // In a small position, a playout is treated as exact.
        let is_small = situation.candidates().len() <= FEW && !situation.coaching().weighs_words;
        let error = if is_sure || is_small { 0.0 } else { ERROR_OF_AN_ESTIMATE };
        let (best, best_guess) =
            if advice.mean_cost(own) <= advice.mean_cost(leader.outlook) + error {
                (Outlook { certainty: leader.outlook.certainty, ..own }, played.guess)
            } else {
                (leader.outlook, leader.guess)
            };
        best_opener = best_opener.or(Some(best_guess));
        if let Some(previous) = reviewed.last_mut() {
            previous.luck -= best.mean();
        }
        let before = situation.candidates().len();
        situation.play(played);
        let left = situation.candidates();
        if left.is_empty() {
            return Err(BadReview::Contradiction(turn).into());
        }
        let remaining = if left.len() <= FEW { situation.some_of(left, FEW) } else { Vec::new() };
        reviewed.push(Reviewed {
            played,
            before,
            after: left.len(),
            remaining,
            own,
            best,
            best_guess,
            luck: own.mean() - 1.0,
        });
    }
    if !situation.is_won()
        && let Some(last) = reviewed.last_mut()
    {
        last.luck -= situation.advice(1, interrupt)?.outlook().mean();
    }
    let best_game = match secret.zip(best_opener) {
        Some((secret, opener)) => best_game(opening, opener, secret, interrupt)?,
        None => Vec::new(),
    };
    Ok(GameReview { situation, moves: reviewed, best_game })
}

/// Parses the typed moves and the secret. All words are admitted to the game first, since admitting
/// a word changes the codes of the others.
fn read_game(
    situation: &mut Situation,
    typed: &[TypedMove],
    secret: Option<&str>,
) -> Result<(Vec<Move>, Option<Code>), DialogueError> {
    let mut secret = secret;
    if let (None, Some(TypedMove { guess, clue })) = (secret, typed.last()) {
        let code = situation.admit_guess(guess)?;
        let is_win = |clue: &String| {
            situation.game().parse_typed_clue(code, clue) == Ok(situation.game().winning_clue())
        };
        if clue.as_ref().is_none_or(is_win) {
            secret = Some(guess);
        }
    }
    if let Some(text) = secret {
        situation.admit_secret(text)?;
    }
    for it in typed {
        situation.admit_guess(&it.guess)?;
    }
    let secret = secret.map(|text| situation.admit_secret(text)).transpose()?;

    let mut replay = situation.clone();
    for (turn, TypedMove { guess: text, clue }) in (1..).zip(typed) {
        if replay.is_won() {
            return Err(BadReview::AfterWin(turn - 1).into());
        }
        let guess = replay.admit_guess(text)?;
        let game = replay.game();
        game.check_move(replay.moves(), guess).map_err(BadMove::from)?;
        let said =
            clue.as_ref().map(|clue| replay.read_clue(guess, clue)).transpose()?.map(|it| it.clue);
        let truth = secret.map(|secret| game.score(guess, secret));
        if let (Some(said), Some(truth), Some(secret)) = (said, truth, secret)
            && said != truth
        {
            let [guess, secret] = [guess, secret].map(|code| game.spell(code));
            return Err(BadReview::WrongClue {
                turn,
                guess,
                secret,
                truth: truth.to_string(),
                said: said.to_string(),
            }
            .into());
        }
        let clue =
            said.or(truth).ok_or_else(|| BadReview::NoClue { turn, guess: game.spell(guess) })?;
        replay.play(Move { guess, clue });
    }
    Ok((replay.moves().to_vec(), secret))
}

/// Returns the guesses of a player who starts with `opener` and then follows the advice.
fn best_game(
    mut situation: Situation,
    opener: Code,
    secret: Code,
    interrupt: &Interrupt,
) -> Result<Vec<Code>, DialogueError> {
    let mut guesses = vec![opener];
    while let Some(&guess) = guesses.last()
        && guess != secret
        && guesses.len() < MAX_BEST_GAME
    {
        situation.play(Move { guess, clue: situation.game().score(guess, secret) });
        guesses.push(situation.advice(1, interrupt)?.best()[0].guess);
    }
    Ok(guesses)
}
