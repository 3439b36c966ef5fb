//! Reads a Wordle strategy in the format that Alex Selby publishes. There is a line for each secret, on which each
//! guess is followed by its clue and its number. The part that a line shares with the line above is left blank.

use super::{Strategy, Tree};
use crate::games::rules::{BadGame, Clue, Dictionary, Game, Preset, Variant, is_word};

/// The most guesses in one game. A strategy file has the same limit.
const MAX_DEPTH: usize = 63;

#[derive(Debug, thiserror::Error)]
pub enum BadTree {
    #[error("line {line}: {fault}")]
    Line { line: usize, fault: &'static str },
    #[error(transparent)]
    Game(#[from] BadGame),
}

/// The guesses and clues of one secret's game.
struct TreeLine<'a> {
    number: usize,
    moves: Vec<(&'a str, &'a str)>,
}

impl Strategy {
    /// Checks whether `text` starts like a tree in Selby's format.
    pub fn is_a_selby_tree(text: &str) -> bool {
        let mut fields = lines(text).flat_map(|(_, line)| line.split_whitespace());
        fields.next().is_some_and(is_word) && fields.next().and_then(numbered_clue).is_some()
    }

    /// Reads a tree in Selby's format. The game's secrets are `secrets` if that is given, and
    /// otherwise the words that the tree wins with.
    pub fn from_selby_tree(text: &str, secrets: Option<Dictionary>) -> Result<Self, BadTree> {
        let mut games: Vec<TreeLine<'_>> = Vec::new();
        for (number, line) in lines(text) {
            let above = games.last().map_or(&[][..], |game| &game.moves);
            let moves =
                moves_of(line, above).map_err(|fault| BadTree::Line { line: number, fault })?;
            games.push(TreeLine { number, moves });
        }
        let guessed = games.iter().flat_map(|game| &game.moves).map(|&(guess, _)| guess).collect();
        let won = || {
            Dictionary::new(
                games.iter().flat_map(|game| game.moves.last()).map(|&(guess, _)| guess).collect(),
            )
        };
        let variant = Variant {
            length: games.first().map(|game| game.moves[0].1.len()),
            ..Variant::default()
        };
        let game = Preset::Wordle
            .game(&variant, |_| secrets.unwrap_or_else(won).with_guesses(&guessed))?;
        if games.is_empty() {
            return Err(BadGame::NoSecrets.into());
        }
        Ok(Self { tree: tree_of(&game, &games, 0)?, game })
    }
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// Splits a field such as `BYBBG2` into its clue and the number of its guess.
fn numbered_clue(field: &str) -> Option<(&str, usize)> {
    let (clue, number) = field.split_at(field.find(|it| !matches!(it, 'B' | 'Y' | 'G'))?);
    let number = number.parse().ok()?;
    if !clue.is_empty() && (1..=MAX_DEPTH).contains(&number) { Some((clue, number)) } else { None }
}

fn moves_of<'a>(
    line: &'a str,
    above: &[(&'a str, &'a str)],
) -> Result<Vec<(&'a str, &'a str)>, &'static str> {
    let (mut moves, mut guess) = (Vec::new(), None);
    for field in line.split_whitespace() {
        let Some((clue, number)) = numbered_clue(field) else {
            match guess.replace(field) {
                None if is_word(field) => continue,
                _ => return Err("expected guesses, each with a clue such as BYBBG2"),
            }
        };
        let guess = match guess.take() {
            Some(guess) => guess,
            None if moves.is_empty() && number <= above.len() => {
                moves.extend(&above[..number - 1]);
                above[number - 1].0
            }
            None => return Err("a clue has no guess"),
        };
        moves.push((guess, clue));
        if moves.len() != number {
            return Err("the numbers of its clues do not count the guesses");
        }
    }
    let is_won =
        guess.is_none() && moves.last().is_some_and(|(_, clue)| clue.bytes().all(|it| it == b'G'));
    if is_won { Ok(moves) } else { Err("it does not end with a win") }
}

/// Builds the subtree of `games`, which must agree in their first `depth` moves and each have at
/// least one more.
fn tree_of(game: &Game, games: &[TreeLine<'_>], depth: usize) -> Result<Tree, BadTree> {
    let word = games[0].moves[depth].0;
    let mut branches: Vec<(Clue, Tree)> = Vec::new();
    let refuse = |at: &TreeLine<'_>, fault| BadTree::Line { line: at.number, fault };
    let guess =
        game.parse_guess(word).map_err(|_| refuse(&games[0], "its words differ in length"))?;
    for group in games.chunk_by(|one, next| one.moves[depth] == next.moves[depth]) {
        let (own, text) = group[0].moves[depth];
        let clue = game
            .parse_typed_clue(guess, text)
            .map_err(|_| refuse(&group[0], "it has a clue that cannot exist"))?;
        if own != word || branches.iter().any(|&(other, _)| other == clue) {
            return Err(refuse(&group[0], "it gives a second guess for one position"));
        }
        match group.iter().find(|it| it.moves.len() > depth + 1) {
            Some(longer) if clue == game.winning_clue() => {
                return Err(refuse(longer, "it goes on after a win"));
            }
            Some(_) => branches.push((clue, tree_of(game, group, depth + 1)?)),
            None => {}
        }
    }
    Ok(Tree::new(guess, branches))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert, proptest};

    use super::*;
    use crate::support::interrupt::Interrupt;
    use crate::support::testing::seeded;

    #[test]
    fn blanks_stand_for_the_line_above() {
        let text = "cat BBB1 dog GGG2\n    BGG1 bat BGG2 hat GGG3\n             GGG2\n    GGG1\n";
        let strategy = Strategy::from_selby_tree(text, None).unwrap();
        assert_eq!(strategy.verify(&Interrupt::default()).unwrap().counts(), [1, 2, 1]);
        let wrong = Strategy::from_selby_tree(&text.replace("BBB1", "BBY1"), None).unwrap();
        assert!(
            wrong.verify(&Interrupt::default()).unwrap_err().to_string().contains("secret dog")
        );
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn any_text_is_read_or_refused(text in "((ab|ba|a|BB1|GG1|YY1|GG2|BG2|GG3|G1)[ \n]){0,8}") {
            if let Ok(strategy) = Strategy::from_selby_tree(&text, None) {
                prop_assert!(Strategy::is_a_selby_tree(&text) && strategy.tree.depth() <= 3);
            }
        }
    }
}
