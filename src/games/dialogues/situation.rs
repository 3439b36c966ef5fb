//! A game in progress: which secrets are still possible and, if none is, which moves may be wrong.

use std::cmp::Reverse;
use std::rc::Rc;

use super::{Coaching, DialogueError};
use crate::games::input::BadClue;
use crate::games::rules::lexicon;
use crate::games::rules::{BadCode, Clue, Code, Game, IllegalMove, WordList};
use crate::games::solver::{Advice, Candidates, Move, Strategy, Tree, contradiction};
use crate::support::interrupt::Interrupt;

#[derive(Debug, thiserror::Error)]
pub enum BadMove {
    #[error("{text:?} is not a guess in this game: {cause}")]
    Guess { text: String, cause: BadCode },
    #[error("{text:?} is not a secret in this game: {cause}")]
    Secret { text: String, cause: BadCode },
    #[error("{guess}: {cause}")]
    Clue { guess: String, cause: BadClue },
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

/// A move whose clue may be wrong, because correcting that clue alone would make all the clues fit.
#[derive(Debug)]
pub struct Suspect {
    /// The number of the move, counted from 1.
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
    /// The game without the unlisted words that were admitted as guesses.
    listed: Game,
    all: Candidates,
    moves: Vec<Move>,
    candidates: Candidates,
    coaching: Coaching,
    /// A stored strategy, which the advice follows for as long as the game does.
    strategy: Option<Rc<Strategy>>,
}

impl Situation {
    fn new(game: &Game, coaching: Coaching) -> Result<Self, DialogueError> {
        let all = Candidates::all(game)?;
        Ok(Self {
            listed: game.clone(),
            candidates: all.clone(),
            all,
            moves: Vec::new(),
            coaching,
            strategy: None,
        })
    }

    /// Starts a game. If `coaching` weighs words, every word that a real game might use is a
    /// possible secret.
    pub fn coached(game: &Game, coaching: Coaching) -> Result<Self, DialogueError> {
        if !coaching.weighs_words {
            return Self::new(game, coaching);
        }
        Self::new(&game.with_every_possible_secret()?, coaching)
    }

    /// Starts a game whose advice follows `strategy`, which must find every secret of its game.
    pub fn following(strategy: Strategy, max_guesses: Option<u32>) -> Result<Self, DialogueError> {
        let coaching = Coaching {
            weighs_words: false,
            ..Coaching::for_real_game(&strategy.game, max_guesses)
        };
        let opening = Self::coached(&strategy.game, coaching)?;
        Ok(Self { strategy: Some(strategy.into()), ..opening })
    }

    /// Drops these words from the secrets of a word game.
    pub fn exclude(&mut self, words: &WordList) -> Result<(), DialogueError> {
        let is_kept =
            |word: &str| words.words().binary_search_by(|it| it.as_str().cmp(word)).is_err();
        self.listed =
            self.listed.with_words(&self.listed.dictionary().with_answers_where(is_kept))?;
        self.replay_in(&self.listed.clone())
    }

    pub fn coaching(&self) -> Coaching {
        self.coaching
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

    /// Removes the move of `turn`, which counts from 1 and must have been played.
    pub fn take_back(&mut self, turn: usize) -> Result<(), DialogueError> {
        self.moves.remove(turn - 1);
        self.replay_in(&self.listed.clone())
    }

    pub fn start_over(&mut self) -> Result<(), DialogueError> {
        self.moves.clear();
        self.replay_in(&self.listed.clone())
    }

    /// Switches to `game`, which may have other words, and plays the same moves in it.
    fn replay_in(&mut self, game: &Game) -> Result<(), DialogueError> {
        let mut moved = Self {
            listed: self.listed.clone(),
            strategy: self.strategy.clone(),
            ..Self::new(game, self.coaching)?
        };
        for played in &self.moves {
            let guess = moved.admit_guess(&self.game().spell(played.guess))?;
            moved.play(Move { guess, ..*played });
        }
        *self = moved;
        Ok(())
    }

    /// Parses a guess from a game that is played elsewhere. That game may have a larger dictionary, so any word of the
    /// right length is added to the legal guesses. Adding a word can change the codes of all the others.
    pub fn admit_guess(&mut self, text: &str) -> Result<Code, DialogueError> {
        if self.game().parse_guess(text) == Err(BadCode::UnknownWord)
            && let Some(wider) = self.game().with_guess(text)
        {
            self.replay_in(&wider)?;
        }
        self.take_colours_from(text)?;
        Ok(self
            .game()
            .parse_typed_guess(text)
            .map_err(|cause| BadMove::Guess { text: text.trim().to_owned(), cause })?)
    }

    /// Switches the game from digits to colours if `text` is a guess in colours. The codes stay the
    /// same.
    fn take_colours_from(&mut self, text: &str) -> Result<(), DialogueError> {
        if let Some(coloured) = self.game().in_colours_for(text) {
            let refuse = |cause| BadMove::Guess { text: text.trim().to_owned(), cause };
            coloured.parse_typed_guess(text).map_err(refuse)?;
            self.all = Candidates::all(&coloured)?;
            (self.candidates, self.listed) = (self.all.after_all(&self.moves), coloured);
        }
        Ok(())
    }

    /// Reads a word that has turned out to be the secret. An unlisted word becomes a possible
    /// secret, which can change the codes of all others.
    pub fn admit_secret(&mut self, text: &str) -> Result<Code, DialogueError> {
        if matches!(self.game().parse_secret(text), Err(BadCode::UnknownWord | BadCode::OnlyAGuess))
            && let Some(wider) = self.listed.with_secret(text)
        {
            self.listed = wider;
            self.replay_in(&self.listed.clone())?;
        }
        let secret = self.admit_guess(text).and_then(|code| {
            if self.game().is_secret(code) {
                return Ok(code);
            }
            Err(BadMove::Guess { text: text.trim().to_owned(), cause: BadCode::OnlyAGuess }.into())
        });
        secret.map_err(|error| match error {
            DialogueError::Move(BadMove::Guess { text, cause }) => {
                BadMove::Secret { text, cause }.into()
            }
            other => other,
        })
    }

    /// Plays a move that was made elsewhere. A word that has won is the secret, listed or not.
    pub fn enter(&mut self, guess: &str, clue: &str) -> Result<(), DialogueError> {
        let mut code = self.admit_guess(guess)?;
        let clue = self.read_clue(code, clue)?.clue;
        let fits = |played: &Move| self.game().score(played.guess, code) == played.clue;
        if clue == self.game().winning_clue()
            && self.game().has_words()
            && self.moves.iter().all(fits)
        {
            code = self.admit_secret(guess)?;
        }
        self.play(Move { guess: code, clue });
        Ok(())
    }

    pub fn read_clue(&self, guess: Code, text: &str) -> Result<Move, BadMove> {
        self.game().check_move(&self.moves, guess)?;
        let clue = self.game().parse_typed_clue(guess, text);
        clue.map(|clue| Move { guess, clue })
            .map_err(|cause| BadMove::Clue { guess: self.game().spell(guess), cause })
    }

    /// Checks whether every candidate is a very unlikely word, so that the secret is probably missing from the lists.
    pub fn has_only_unlikely_words(&self) -> bool {
        self.coaching.weighs_words
            && !self.candidates.is_empty()
            && !self.is_won()
            && self.candidates.iter().all(|code| lexicon::is_unlikely(&self.game().spell(code)))
    }

    pub fn is_won(&self) -> bool {
        !self.candidates.is_empty()
            && self.moves.iter().any(|played| played.clue == self.game().winning_clue())
    }

    pub fn advice(&self, count: usize, interrupt: &Interrupt) -> Result<Advice, DialogueError> {
        let (candidates, moves) = (&self.candidates, &self.moves);
        if let Some(((strategy, tree), guess)) = self.stored_rest().zip(self.stored_guess()) {
            let guesses_for = |secret| {
                let secret =
                    self.in_game_of(strategy, secret).expect("the secrets are the strategy's");
                std::iter::successors(Some(tree), |it| {
                    it.after(strategy.game.score(it.guess, secret))
                })
                .count() as u64
            };
            return Ok(Advice::to_follow(candidates, moves, guess, guesses_for)?);
        }
        Ok(Advice::for_player(candidates, moves, count, self.coaching.aim(moves.len()), interrupt)?)
    }

    /// Returns the stored strategy's next guess, if the game has followed the strategy so far.
    pub fn stored_guess(&self) -> Option<Code> {
        let (strategy, tree) = self.stored_rest()?;
        if self.game().has_words() {
            self.game().parse_guess(&strategy.game.spell(tree.guess)).ok()
        } else {
            Some(tree.guess)
        }
    }

    pub fn has_left_its_strategy(&self) -> bool {
        self.strategy.is_some() && self.stored_rest().is_none()
    }

    /// Returns the stored strategy and its subtree for this position, if the game has followed it
    /// so far.
    fn stored_rest(&self) -> Option<(&Strategy, &Tree)> {
        let strategy = self.strategy.as_deref()?;
        let mut rest = &strategy.tree;
        for played in &self.moves {
            let next = rest.after(played.clue)?;
            if self.in_game_of(strategy, played.guess) != Some(rest.guess) {
                return None;
            }
            rest = next;
        }
        Some((strategy, rest))
    }

    /// Converts `code` to the strategy's game. A word's code differs there once other words have
    /// been admitted here.
    fn in_game_of(&self, strategy: &Strategy, code: Code) -> Option<Code> {
        if self.game().has_words() {
            strategy.game.parse_guess(&self.game().spell(code)).ok()
        } else {
            Some(code)
        }
    }

    /// Picks up to `count` candidates to show. These are the likeliest if words are weighed.
    /// Otherwise they come from all over the set, since the first few would all start alike.
    pub fn some_of(&self, candidates: &Candidates, count: usize) -> Vec<Code> {
        let count = count.min(candidates.len());
        if !self.coaching.weighs_words {
            return (0..count)
                .map(|index| candidates.get(index * candidates.len() / count))
                .collect();
        }
        let mut all: Vec<Code> = candidates.iter().collect();
        all.sort_by_cached_key(|&code| Reverse(lexicon::likelihood(&self.game().spell(code))));
        // If more than `count` words tie as the likeliest, the picks are spread over all of those.
        let likelihood = |code: &Code| lexicon::likelihood(&self.game().spell(*code));
        let likeliest = all
            .chunk_by(|one, next| likelihood(one) == likelihood(next))
            .next()
            .map_or(0, <[_]>::len)
            .max(count);
        (0..count).map(|index| all[index * likeliest / count]).collect()
    }

    /// Returns the moves whose clues may be wrong. The list is empty unless the clues contradict
    /// each other.
    pub fn suspects(&self, interrupt: &Interrupt) -> Result<Vec<Suspect>, DialogueError> {
        if !self.candidates.is_empty() {
            return Ok(Vec::new());
        }
        let mut suspects = Vec::new();
        let mut before = self.all.clone();
        for (index, &played) in self.moves.iter().enumerate() {
            interrupt.check()?;
            // Under a guess rule, a clue is not offered as a correction if it would have forbidden a later guess.
            let cells = before.after_all(&self.moves[index + 1..]).partition(played.guess);
            let mut corrections: Vec<Correction> = cells
                .into_iter()
                .filter(|&(clue, _)| {
                    let corrected = [Move { clue, ..played }];
                    let mut later = self.moves[index + 1..].iter();
                    later.all(|later| self.game().allows(&corrected, later.guess))
                })
                .map(|(clue, candidates)| Correction { clue, candidates })
                .collect();
            // The corrections closest to the clue that was given come first. Among those, the ones
            // that more secrets would give come first.
            corrections.sort_by_key(|it| {
                (clue_distance(played.clue, it.clue), Reverse(it.candidates.len()))
            });
            if !corrections.is_empty() {
                suspects.push(Suspect { turn: index + 1, played, corrections });
            }
            before = before.after(played);
        }
        Ok(suspects)
    }

    /// Returns the turns, counted from 1, of a few clues that cannot all be true.
    pub fn clashing_turns(&self, interrupt: &Interrupt) -> Result<Vec<usize>, DialogueError> {
        let indexes = contradiction(&self.all, &self.moves, interrupt)?;
        Ok(indexes.into_iter().flatten().map(|index| index + 1).collect())
    }
}

/// Returns by how many pegs or tiles two clues differ.
fn clue_distance(said: Clue, meant: Clue) -> usize {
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
