//! A strategy as JSON. `docs/solver.md` describes the format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Strategy, Tree};
use crate::games::input::BadClue;
use crate::games::rules::{BadCode, BadGameFile, Clue, Code, Game, GameFile};

/// The oldest format that is read. Format 2 only adds fields to the game, so the same code reads both.
const FIRST_FORMAT: u64 = 1;
const LAST_FORMAT: u64 = 2;
/// The most guesses in one game. The JSON parser stops at 128 levels of nesting, and each guess takes two.
const MAX_DEPTH: usize = 63;

#[derive(Debug, thiserror::Error)]
pub enum BadStrategy {
    #[error("not a strategy: {0}")]
    Json(serde_json::Error),
    #[error("a strategy file may be at most {MAX_DEPTH} guesses deep")]
    TooDeep,
    #[error("it has format {0}, and this release reads formats {FIRST_FORMAT} and {LAST_FORMAT}")]
    Format(u64),
    #[error(transparent)]
    Game(#[from] BadGameFile),
    #[error("{guess:?} is not a legal guess: {fault}")]
    Guess { guess: String, fault: BadCode },
    #[error("after {guess}: {fault}")]
    Clue { guess: String, fault: BadClue },
    #[error("after {guess}: the clue {key:?} must be written {clue}")]
    Spelling { guess: String, key: String, clue: Clue },
    #[error("after {0}: a win needs no entry")]
    Win(String),
}

impl From<serde_json::Error> for BadStrategy {
    fn from(error: serde_json::Error) -> Self {
        if error.to_string().starts_with("recursion limit") {
            Self::TooDeep
        } else {
            Self::Json(error)
        }
    }
}

#[derive(Serialize, Deserialize)]
struct File {
    format: u64,
    game: GameFile,
    tree: TreeEntry,
}

/// The field that is read first, since another format may differ in everything else.
#[derive(Deserialize)]
#[serde(expecting = "an object with format, game and tree")]
struct Heading {
    format: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with guess and clues")]
pub struct TreeEntry {
    guess: String,
    #[serde(default)]
    clues: BTreeMap<String, TreeEntry>,
}

impl Strategy {
    pub fn to_json(&self) -> Result<String, BadStrategy> {
        if self.tree.depth() > MAX_DEPTH {
            return Err(BadStrategy::TooDeep);
        }
        let game = GameFile::of(&self.game);
        let file = File { format: LAST_FORMAT, game, tree: self.spelled() };
        Ok(serde_json::to_string(&file)? + "\n")
    }

    pub fn from_json(text: &str) -> Result<Self, BadStrategy> {
        let Heading { format } = serde_json::from_str(text)?;
        if !(FIRST_FORMAT..=LAST_FORMAT).contains(&format) {
            return Err(BadStrategy::Format(format));
        }
        let file: File = serde_json::from_str(text)?;
        let game = file.game.read()?;
        Ok(Self { tree: file.tree.read(&game)?, game })
    }

    pub fn spelled(&self) -> TreeEntry {
        TreeEntry::of(&self.tree, &self.game)
    }
}

impl TreeEntry {
    fn of(tree: &Tree, game: &Game) -> Self {
        let entry = |(clue, next): &(Clue, Tree)| (clue.to_string(), Self::of(next, game));
        Self { guess: game.spell(tree.guess), clues: tree.branches().iter().map(entry).collect() }
    }

    fn read(&self, game: &Game) -> Result<Tree, BadStrategy> {
        let guess = (game.parse_guess(&self.guess))
            .map_err(|fault| BadStrategy::Guess { guess: self.guess.clone(), fault })?;
        let branch =
            |(key, next): (&String, &Self)| Ok((read_key(game, guess, key)?, next.read(game)?));
        Ok(Tree::new(guess, self.clues.iter().map(branch).collect::<Result<_, BadStrategy>>()?))
    }
}

fn read_key(game: &Game, code: Code, key: &str) -> Result<Clue, BadStrategy> {
    let guess = || game.spell(code);
    match game.parse_typed_clue(code, key) {
        Err(fault) => Err(BadStrategy::Clue { guess: guess(), fault }),
        Ok(clue) if clue == game.winning_clue() => Err(BadStrategy::Win(guess())),
        Ok(clue) if clue.to_string() != key => {
            Err(BadStrategy::Spelling { guess: guess(), key: key.to_owned(), clue })
        }
        Ok(clue) => Ok(clue),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;
    use crate::games::rules::Preset;
    use crate::games::solver::Objective;
    use crate::games::solver::samples::{small_game, solved};
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn a_strategy_reads_back(game in small_game()) {
            let strategy = solved(&game, Objective::Worst, None).unwrap().strategy;
            prop_assert_eq!(Strategy::from_json(&strategy.to_json().unwrap()).unwrap(), strategy);
        }
    }

    #[test]
    fn whatever_depth_is_written_can_be_read() {
        let game = Game::of_digits(Preset::Bulls, 1, 2).unwrap();
        let (guess, miss) = (game.secret(0), game.score(game.secret(0), game.secret(1)));
        let of_depth = |depth| {
            let deepen = |tree, _| Tree::new(guess, vec![(miss, tree)]);
            Strategy { game: game.clone(), tree: (1..depth).fold(Tree::new(guess, vec![]), deepen) }
        };
        assert!(Strategy::from_json(&of_depth(MAX_DEPTH).to_json().unwrap()).is_ok());
        assert!(matches!(of_depth(MAX_DEPTH + 1).to_json(), Err(BadStrategy::TooDeep)));
    }
}
