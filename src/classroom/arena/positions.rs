//! Checks that a finder follows one strategy, and so makes no use of earlier games.
//!
//! Suppose that the finder always answers the same clues with the same guess. When it reaches a position for the first
//! time, no earlier secret fits that position, or that secret's game would have passed through it. So remembering
//! earlier secrets does not help there, and on later visits the finder must repeat its first guess.

use std::collections::BTreeMap;

use crate::games::rules::{Clue, Code, Game};
use crate::games::solver::Move;

/// The finder answered the same clues with another guess than before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ChangedGuess;

enum StrategyNode {
    /// No game has reached this position yet. It holds the secrets that will lead here.
    Unvisited(Vec<Code>),
    /// The finder has guessed here. `next` leaves out each clue that only one secret gives, since
    /// only one game will see it.
    Visited { guess: Code, next: Vec<(Clue, usize)> },
}

pub struct Positions<'a> {
    game: &'a Game,
    positions: Vec<StrategyNode>,
}

impl<'a> Positions<'a> {
    /// Starts with no games recorded. Each of `secrets` may be played at most once.
    pub fn new(game: &'a Game, secrets: &[Code]) -> Self {
        Self { game, positions: vec![StrategyNode::Unvisited(secrets.to_vec())] }
    }

    /// Records a game, finished or not, and fails if it departs from the earlier games' strategy.
    pub fn check(&mut self, moves: &[Move]) -> Result<(), ChangedGuess> {
        let mut at = 0;
        for played in moves {
            if let StrategyNode::Unvisited(secrets) = &mut self.positions[at] {
                let secrets = std::mem::take(secrets);
                self.positions[at] = self.visit(secrets, played.guess);
            }
            let StrategyNode::Visited { guess, next } = &self.positions[at] else { break };
            if *guess != played.guess {
                return Err(ChangedGuess);
            }
            let Some(&(_, position)) = next.iter().find(|(clue, _)| *clue == played.clue) else {
                break;
            };
            at = position;
        }
        Ok(())
    }

    fn visit(&mut self, secrets: Vec<Code>, guess: Code) -> StrategyNode {
        let mut parts: BTreeMap<Clue, Vec<Code>> = BTreeMap::new();
        for secret in secrets {
            parts.entry(self.game.score(guess, secret)).or_default().push(secret);
        }
        let shared = parts.into_iter().filter(|(_, secrets)| secrets.len() > 1);
        let next = shared.map(|(clue, secrets)| {
            self.positions.push(StrategyNode::Unvisited(secrets));
            (clue, self.positions.len() - 1)
        });
        StrategyNode::Visited { guess, next: next.collect() }
    }
}
