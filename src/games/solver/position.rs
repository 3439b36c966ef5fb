//! A position in the middle of a game, set up for a search with a fixed amount of work.

use super::search::{Board, Cap, Effort, Member, Node, ProgressMeter, Rule, Search, Symmetry};
use super::{Candidates, lookahead};
use crate::games::rules::{Code, GuessRule, Move};

/// The work allowed for rating every guess once, counted in clues scored. It limits how many guesses a board has.
const SCORINGS: u64 = 32_000_000;
/// Putting a guess on the board takes as much work as scoring this many clues.
const SCORINGS_PER_GUESS: u64 = 180;
/// In a game with more guesses than this, they are not checked one by one to find the legal ones.
const MAX_FILTERED: u64 = 1 << 20;
const SAMPLED_GUESSES: u64 = 8_000;

pub struct Position {
    pub board: Board,
    /// Whether every legal guess is on the board. If not, almost no result of a search is a proof.
    pub has_every_guess: bool,
    set: Vec<Member>,
    symmetry: Symmetry,
    estimates: Vec<u64>,
    meter: ProgressMeter,
}

impl Position {
    /// Sets up a position, or returns `None` if there are too many candidates. `guess`, which must
    /// be legal, is put on the board even if the other guesses are sampled.
    pub fn new(
        candidates: &Candidates,
        moves: &[Move],
        symmetry: &Symmetry,
        guess: Option<Code>,
    ) -> Option<Self> {
        Self::of_scorings(SCORINGS, candidates, moves, symmetry, guess)
    }

    /// Sets up a position as [`Self::new`] does, but with room for all guesses of Wordle's opening.
    pub fn roomy(
        candidates: &Candidates,
        moves: &[Move],
        symmetry: &Symmetry,
        guess: Option<Code>,
    ) -> Option<Self> {
        Self::of_scorings(2 * SCORINGS, candidates, moves, symmetry, guess)
    }

    fn of_scorings(
        scorings: u64,
        candidates: &Candidates,
        moves: &[Move],
        symmetry: &Symmetry,
        guess: Option<Code>,
    ) -> Option<Self> {
        let (game, size) = (candidates.game(), candidates.len());
        let affordable = scorings / (size as u64 + SCORINGS_PER_GUESS);
        let legal = legal_guesses(candidates, moves, affordable);
        let has_every_guess = legal.is_some();
        let (codes, symmetry) = if let Some(legal) = legal {
            (legal, symmetry.clone())
        } else {
            let outside = affordable.checked_sub(2 * size as u64)?.min(SAMPLED_GUESSES);
            let mut codes = lookahead::some_guesses(candidates, moves, size, outside as usize);
            if let Some(guess) = guess
                && let Err(at) = codes.binary_search(&guess)
            {
                codes.insert(at, guess);
            }
            (codes, Symmetry::default())
        };
        let board = Board::new(game, codes);
        let (set, estimates) =
            (board.members(candidates.iter()), Rule::LeastEstimate.weights(size));
        Some(Self {
            board,
            has_every_guess,
            set,
            symmetry,
            estimates,
            meter: ProgressMeter::default(),
        })
    }

    pub fn search<'a>(&'a self, effort: &'a Effort) -> Search<'a> {
        Search::new(&self.board, effort, &self.meter, &self.estimates)
    }

    /// Returns the members of `root` that are in `part`.
    pub fn subset(&self, root: Node, part: &Candidates) -> Vec<Member> {
        let is_in = |member: &Member| part.contains(self.board.code(member.code));
        root.set.iter().copied().filter(is_in).collect()
    }

    pub fn root(&self) -> Node<'_> {
        self.board.root(&self.set, &self.symmetry, Cap::NONE)
    }
}

/// Returns all legal guesses, or `None` if there are more than `most` or they would take long to
/// find.
fn legal_guesses(candidates: &Candidates, moves: &[Move], most: u64) -> Option<Vec<Code>> {
    let game = candidates.game();
    let legal: Vec<Code> = match game.guess_rule() {
        GuessRule::Any if game.guess_count() > most => return None,
        GuessRule::Consistent if game.guess_count() == game.secret_count() => {
            candidates.iter().take(most as usize + 1).collect()
        }
        _ if game.guess_count() > MAX_FILTERED => return None,
        _ => game.guesses().filter(|&guess| game.allows(moves, guess)).collect(),
    };
    if legal.len() as u64 <= most { Some(legal) } else { None }
}
