//! Going over a finished game: what each move cost, and what luck did.

use super::situation::Situation;
use super::{BadMove, DialogueError, TypedMove};
use crate::games::rules::Code;
use crate::games::solver::{Certainty, Move, Outlook};
use crate::support::interrupt::Interrupt;

/// Two estimates that differ by less, in guesses, tell nothing of which guess is better.
const ERROR_OF_AN_ESTIMATE: f64 = 0.03;
/// So few candidates are listed.
const FEW: usize = 6;
/// Best play is followed for at most so many guesses.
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
    /// At the end of the game.
    pub situation: Situation,
    pub moves: Vec<Reviewed>,
    /// What following the advice would have guessed. It is empty if the secret is not known.
    pub best_game: Vec<Code>,
}

#[derive(Debug)]
pub struct Reviewed {
    pub played: Move,
    pub before: usize,
    pub after: usize,
    /// Those that are left, if they are few.
    pub remaining: Vec<Code>,
    /// The guesses to the end, this one included, with this guess and with the best one.
    pub own: Outlook,
    pub best: Outlook,
    /// The guess that was played, if none is better.
    pub best_guess: Code,
    /// The guesses that this clue saved, beside the average clue to the same guess.
    pub luck: f64,
}

impl Reviewed {
    /// The guesses that the move costs on average, beyond the best one.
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

/// Without `secret`, the last guess is the secret unless it has another clue than the win.
///
/// The opening's best mean, plus all losses, minus all luck, is the length of a game that was won.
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
        // In a small position, a playout is as good as exact.
        let is_small = situation.candidates().len() <= FEW && !situation.coaching().weighs_words;
        let error = if is_sure || is_small { 0.0 } else { ERROR_OF_AN_ESTIMATE };
        let (best, best_guess) =
            match advice.mean_cost(own) <= advice.mean_cost(leader.outlook) + error {
                true => (Outlook { certainty: leader.outlook.certainty, ..own }, played.guess),
                false => (leader.outlook, leader.guess),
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
    if let Some(last) = reviewed.last_mut().filter(|_| !situation.is_won()) {
        last.luck -= situation.advice(1, interrupt)?.outlook().mean();
    }
    let best_game = match secret.zip(best_opener) {
        Some((secret, opener)) => best_game(opening, opener, secret, interrupt)?,
        None => Vec::new(),
    };
    Ok(GameReview { situation, moves: reviewed, best_game })
}

/// Admits all words first, since that changes their codes.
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
        secret = clue.as_ref().is_none_or(is_win).then_some(guess);
    }
    secret.map(|text| situation.admit_secret(text)).transpose()?;
    typed.iter().try_for_each(|it| situation.admit_guess(&it.guess).map(drop))?;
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
        if let Some(((said, truth), secret)) =
            said.zip(truth).filter(|(said, truth)| said != truth).zip(secret)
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

fn best_game(
    mut situation: Situation,
    opener: Code,
    secret: Code,
    interrupt: &Interrupt,
) -> Result<Vec<Code>, DialogueError> {
    let mut guesses = vec![opener];
    while let Some(&guess) =
        guesses.last().filter(|&&last| last != secret && guesses.len() < MAX_BEST_GAME)
    {
        situation.play(Move { guess, clue: situation.game().score(guess, secret) });
        guesses.push(situation.advice(1, interrupt)?.best()[0].guess);
    }
    Ok(guesses)
}
