//! The lines that the referee and an entrant exchange.

use std::fmt;

pub const WORDS_VARIABLE: &str = "GUESSWORK_WORDS";
pub const GUESSES_VARIABLE: &str = "GUESSWORK_GUESSES";
pub const GAME_VARIABLE: &str = "GUESSWORK_GAME";

/// A finder's answer when no secret fits the clues.
pub const INCONSISTENT: &str = "inconsistent";
/// When a script throws, its answer is this prefix and the message. Other programs cannot use it.
pub const THROWN: &str = "thrown ";

/// A line from the referee.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Request<'a> {
    New { name: &'a str, length: usize, symbols: usize },
    Clue(&'a str),
    Guess(&'a str),
}

impl<'a> Request<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        match line.split_once(' ')? {
            ("clue", clue) => Some(Self::Clue(clue)),
            ("guess", guess) => Some(Self::Guess(guess)),
            ("new", game) => {
                let [name, length, symbols] = game.split(' ').collect::<Vec<_>>()[..] else {
                    return None;
                };
                Some(Self::New {
                    name,
                    length: length.parse().ok()?,
                    symbols: symbols.parse().ok()?,
                })
            }
            _ => None,
        }
    }
}

impl fmt::Display for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::New { name, length, symbols } => write!(f, "new {name} {length} {symbols}"),
            Self::Clue(clue) => write!(f, "clue {clue}"),
            Self::Guess(guess) => write!(f, "guess {guess}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn a_line_is_refused_or_reads_back(
            line in "(new|clue|guess|x)( (numbers|jotto|4|10|1,2|é|)){0,4}",
        ) {
            if let Some(request) = Request::parse(&line) {
                prop_assert_eq!(request.to_string(), line);
            }
        }
    }
}
