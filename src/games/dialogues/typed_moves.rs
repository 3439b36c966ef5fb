//! Parses the moves of a game from a command line: `GUESS=CLUE`, guesses alone, or a share grid.

use super::wording::counted;
use crate::games::input::ShareGrid;
use crate::games::rules::{ClueRule, Game};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TypedMove {
    pub guess: String,
    pub clue: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the grid has {} and {}; give the word for each row, in order", counted(*.rows, "row", "rows"), counted(*.words, "word", "words"))]
pub struct WordsDoNotFitGrid {
    rows: usize,
    words: usize,
}

impl TypedMove {
    /// Returns the share grid in `arguments`, if they hold one instead of moves.
    pub fn grid_in(arguments: &[String], game: &Game) -> Option<ShareGrid> {
        let has_moves = arguments.iter().any(|it| it.contains('=') && !it.contains("://"));
        // An unquoted header arrives as several arguments, so all arguments up to its score are joined into one line.
        let lines = arguments.split_inclusive(|it| it.contains('/')).map(|line| line.join(" "));
        let text = lines.collect::<Vec<_>>().join("\n");
        let grid = ShareGrid::parse(&text, game.length())?;
        if !has_moves && *game.clue_rule() == ClueRule::Tiles { Some(grid) } else { None }
    }

    pub fn of_grid(
        ShareGrid { rows, words, .. }: ShareGrid,
    ) -> Result<Vec<Self>, WordsDoNotFitGrid> {
        if rows.len() != words.len() {
            return Err(WordsDoNotFitGrid { rows: rows.len(), words: words.len() });
        }
        Ok(words
            .into_iter()
            .zip(rows)
            .map(|(guess, row)| Self { guess, clue: Some(row) })
            .collect())
    }

    /// Groups arguments into moves. Pegs and clues with spaces in them may come unquoted, as
    /// several arguments.
    pub fn of_arguments(arguments: &[String], game: &Game) -> Vec<Self> {
        let is_guess = |text: &str| {
            game.parse_any_guess(text).or_else(|_| game.parse_typed_guess(text)).is_ok()
                || game.in_colours_for(text).is_some()
        };
        let split = |word: &str| {
            if !word.contains('=') {
                return None;
            }
            game.split_move(word).map(|(guess, clue)| (guess.to_owned(), clue.to_owned()))
        };
        let mut moves: Vec<Self> = Vec::new();
        let mut rest = arguments;
        while !rest.is_empty() {
            let pegs = rest
                .get(..game.length())
                .filter(|pegs| !pegs[..pegs.len() - 1].concat().contains('='));
            let pegs = pegs.map(|pegs| (pegs.join(" "), pegs.len())).filter(|(text, _)| {
                let is_bare = moves.last().is_none_or(|last| last.clue.is_none());
                game.symbol_codes().is_some()
                    && text.split_once('=').map_or(is_bare && is_guess(text), |it| is_guess(it.0))
            });
            let (word, taken) = pegs.unwrap_or_else(|| (rest[0].clone(), 1));
            rest = &rest[taken..];
            let quoted_pegs =
                word.split_once('=').filter(|it| it.0.contains(' ') && is_guess(it.0));
            let parts = quoted_pegs
                .map(|(guess, clue)| (guess.to_owned(), clue.to_owned()))
                .or_else(|| split(&word));
            match (parts, moves.last_mut()) {
                (Some((guess, clue)), _) => moves.push(Self { guess, clue: Some(clue) }),
                (None, Some(Self { clue: Some(clue), .. }))
                    if clue.is_empty() || !is_guess(&word) =>
                {
                    clue.extend([" ", &word]);
                }
                (None, _) => moves.push(Self { guess: word, clue: None }),
            }
        }
        moves
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::rules::Preset;

    #[test]
    fn arguments_are_split_into_moves_with_or_without_quotes() {
        let game = Game::of_digits(Preset::Mastermind, 4, 6).unwrap();
        let read = |line: &str| {
            let arguments: Vec<String> =
                line.split(' ').map(|word| word.replace('~', " ")).collect();
            let spell = |it: TypedMove| format!("{}|{}", it.guess, it.clue.unwrap_or_default());
            TypedMove::of_arguments(&arguments, &game).into_iter().map(spell).collect::<Vec<_>>()
        };
        assert_eq!(read("1122=1 + 2 - 3344=0,0 5566"), ["1122|1 + 2 -", "3344|0,0", "5566|"]);
        assert_eq!(
            read("red red green green=1 red 1 white R G B Y=BW"),
            ["red red green green|1 red 1 white", "R G B Y|BW"]
        );
        assert_eq!(
            read("red~red~blue~blue=bw 1 1 2 2=1 0"),
            ["red red blue blue|bw", "1 1 2 2|1 0"]
        );
        assert_eq!(read("red red blue blue 1122"), ["red red blue blue|", "1122|"]);
    }
}
