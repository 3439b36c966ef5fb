//! A game some moves in: what is still possible and, if nothing is, which moves may be wrong.

use super::DialogueError;
use crate::input::BadClue;
use crate::interrupt::Interrupt;
use crate::rules::{BadCode, Clue, Code, Game, IllegalMove};
use crate::solver::{Advice, Candidates, Move, contradiction};

#[derive(Debug, thiserror::Error)]
pub enum BadMove {
    #[error("{text:?} is not a guess in this game: {cause}")]
    Guess { text: String, cause: BadCode },
    #[error("{guess}: {cause}")]
    Clue { guess: String, cause: BadClue },
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

/// A move whose correction alone would make all clues fit.
#[derive(Debug)]
pub struct Suspect {
    /// From 1.
    pub turn: usize,
    pub played: Move,
    pub corrections: Vec<Correction>,
}

#[derive(Debug)]
pub struct Correction {
    pub clue: Clue,
    pub candidates: Candidates,
}

#[derive(Debug, Clone)]
pub struct Situation {
    /// Without the words that were admitted as guesses.
    listed: Game,
    all: Candidates,
    moves: Vec<Move>,
    candidates: Candidates,
}

impl Situation {
    pub fn opening(game: &Game) -> Result<Self, DialogueError> {
        let all = Candidates::all(game)?;
        Ok(Self { listed: game.clone(), candidates: all.clone(), all, moves: Vec::new() })
    }

    pub fn game(&self) -> &Game {
        self.all.game()
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn candidates(&self) -> &Candidates {
        &self.candidates
    }

    pub fn play(&mut self, played: Move) {
        self.candidates = self.candidates.after(played);
        self.moves.push(played);
    }

    /// `turn` counts from 1, and must have been played.
    pub fn take_back(&mut self, turn: usize) -> Result<(), DialogueError> {
        self.moves.remove(turn - 1);
        self.move_to(&self.listed.clone())
    }

    /// Plays the same moves in a game with other guesses.
    fn move_to(&mut self, game: &Game) -> Result<(), DialogueError> {
        let mut moved = Self { listed: self.listed.clone(), ..Self::opening(game)? };
        for played in &self.moves {
            let guess = moved.admit_guess(&self.game().spell(played.guess))?;
            moved.play(Move { guess, ..*played });
        }
        *self = moved;
        Ok(())
    }

    /// Reads a guess made elsewhere. Another game's dictionary may be larger than ours, so any word
    /// of the right length becomes legal, which can change the codes of all others.
    pub fn admit_guess(&mut self, text: &str) -> Result<Code, DialogueError> {
        if self.game().parse_guess(text) == Err(BadCode::UnknownWord)
            && let Some(wider) = self.game().with_guess(text)
        {
            self.move_to(&wider)?;
        }
        Ok(self
            .game()
            .parse_guess(text)
            .map_err(|cause| BadMove::Guess { text: text.trim().to_owned(), cause })?)
    }

    pub fn read_clue(&self, guess: Code, text: &str) -> Result<Move, BadMove> {
        self.game().check_move(&self.moves, guess)?;
        let clue = self.game().parse_typed_clue(guess, text);
        clue.map(|clue| Move { guess, clue })
            .map_err(|cause| BadMove::Clue { guess: self.game().spell(guess), cause })
    }

    pub fn is_won(&self) -> bool {
        !self.candidates.is_empty()
            && self.moves.iter().any(|played| played.clue == self.game().winning_clue())
    }

    pub fn advice(&self, count: usize, interrupt: &Interrupt) -> Result<Advice, DialogueError> {
        Ok(Advice::new(&self.candidates, &self.moves, count, interrupt)?)
    }

    /// None unless the clues contradict each other.
    pub fn suspects(&self, interrupt: &Interrupt) -> Result<Vec<Suspect>, DialogueError> {
        let mut suspects = Vec::new();
        let mut before = self.all.clone();
        for (index, &played) in self.moves.iter().enumerate().filter(|_| self.candidates.is_empty())
        {
            interrupt.check()?;
            let cells = before.after_all(&self.moves[index + 1..]).partition(played.guess);
            let mut corrections: Vec<Correction> = cells
                .into_iter()
                .map(|(clue, candidates)| Correction { clue, candidates })
                .collect();
            // The likeliest is the smallest slip, and then the clue that most secrets would give.
            corrections.sort_by_key(|it| {
                (slip(played.clue, it.clue), std::cmp::Reverse(it.candidates.len()))
            });
            if !corrections.is_empty() {
                suspects.push(Suspect { turn: index + 1, played, corrections });
            }
            before = before.after(played);
        }
        Ok(suspects)
    }

    /// The turns, from 1, of a few clues that cannot all be true.
    pub fn clashing_turns(&self, interrupt: &Interrupt) -> Result<Vec<usize>, DialogueError> {
        let indexes = contradiction(&self.all, &self.moves, interrupt)?;
        Ok(indexes.into_iter().flatten().map(|index| index + 1).collect())
    }
}

/// How many pegs or tiles apart two clues are.
fn slip(said: Clue, meant: Clue) -> usize {
    match (said, meant) {
        (Clue::Pairs(said), Clue::Pairs(meant)) => {
            (said.in_place.abs_diff(meant.in_place) + said.total().abs_diff(meant.total())).into()
        }
        (Clue::Jots(said), Clue::Jots(meant)) => said.abs_diff(meant).into(),
        (Clue::Tiles(said), Clue::Tiles(meant)) => {
            said.iter().zip(meant.iter()).filter(|(a, b)| a != b).count()
        }
        _ => usize::MAX,
    }
}
