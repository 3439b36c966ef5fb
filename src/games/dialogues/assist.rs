//! The `assist` dialogue: advice, move by move, on a game that is played elsewhere.

use super::painting::Painter;
use super::situation::Situation;
use super::wording::{self, GUESSES_SHOWN};
use super::{BadMove, DialogueError};
use crate::games::input::{BadClue, ShareGrid};
use crate::games::rules::{ClueRule, Code};
use crate::support::console::Console;
use crate::support::interrupt::Interrupt;

#[derive(Clone, Copy)]
pub struct Assistance<'a> {
    pub console: &'a dyn Console,
    pub painter: Painter,
    pub candidates_shown: usize,
    pub interrupt: &'a Interrupt,
}

impl Assistance<'_> {
    /// Says where the game stands, and returns the best guess if there is one to make.
    pub fn report(self, situation: &Situation) -> Result<Option<Code>, DialogueError> {
        let Self { console, painter, interrupt, .. } = self;
        if situation.candidates().is_empty() {
            console.write(&wording::contradiction(situation, painter, interrupt)?)?;
            return Ok(None);
        }
        if situation.is_won() {
            let secret = painter.code(situation.game(), situation.candidates().get(0));
            console.say(&format!("Solved: the secret is {secret}."))?;
            return Ok(None);
        }
        let advice = situation.advice(GUESSES_SHOWN, interrupt)?;
        console.write(&wording::advice(situation, &advice, self.candidates_shown, painter))?;
        Ok(Some(advice.best()[0].guess))
    }

    /// Reads moves and gives advice until the game is won or the person leaves.
    pub fn converse(self, situation: &mut Situation) -> Result<(), DialogueError> {
        let console = self.console;
        self.explain(situation)?;
        let mut best = self.report(situation)?;
        while !situation.is_won() {
            let Some(line) =
                console.read_line(&format!("Move {}? ", situation.moves().len() + 1))?
            else {
                break;
            };
            let line = line.trim();
            let is_a_guess = situation.game().parse_guess(line).is_ok();
            let complaint = match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
                [] => continue,
                ["quit" | "exit"] | ["give", "up"] => break,
                ["?"] | ["help"] if !is_a_guess => {
                    self.explain(situation)?;
                    continue;
                }
                ["undo"] => undo(situation, Some(situation.moves().len()))?,
                ["undo", turn] => undo(situation, turn.parse().ok())?,
                _ => match self.enter(situation, line, best) {
                    Err(DialogueError::Move(mistake)) => Some(format!("Sorry, {mistake}.")),
                    entered => entered.map(|()| None)?,
                },
            };
            match complaint {
                Some(complaint) => console.say(&complaint)?,
                None => best = self.report(situation)?,
            }
        }
        Ok(())
    }

    fn explain(self, situation: &Situation) -> Result<(), DialogueError> {
        let game = situation.game();
        self.console.say(&format!(
            "Type each move as GUESS=CLUE, with a clue like {}.",
            game.clue_example()
        ))?;
        self.console
            .say("A clue alone is for the first guess listed. Also: undo, undo N, quit.")?;
        if *game.clue_rule() == ClueRule::Tiles {
            self.console.say("You can paste a share grid.")?;
        } else if let Some(legend) = wording::colour_legend(game) {
            self.console.say(&legend)?;
        }
        Ok(())
    }

    /// Plays the move or the share grid on one typed line. `situation` changes only if all of it is
    /// valid.
    fn enter(
        self,
        situation: &mut Situation,
        line: &str,
        best: Option<Code>,
    ) -> Result<(), DialogueError> {
        let (game, mut next) = (situation.game(), situation.clone());
        let has_tiles = *game.clue_rule() == ClueRule::Tiles;
        let grid = if has_tiles { ShareGrid::parse(line, game.length()) } else { None };
        // A guess in colours can look like a clue, since some letters stand for both a colour and a key peg.
        let is_in_colours = game.in_colours_for(line).is_some()
            || game.colours().is_some() && game.parse_typed_guess(line).is_ok();
        // A clue that is typed without a guess is the clue for the best guess.
        let alone = match best {
            Some(best) if !is_in_colours => Some((best, situation.read_clue(best, line))),
            _ => None,
        };
        match (grid, alone) {
            (Some(grid), _) => self.enter_grid(&mut next, grid, best)?,
            (_, Some((best, clue)))
                if !matches!(
                    clue,
                    Err(BadMove::Clue { cause: BadClue::Unreadable { .. }, .. })
                ) =>
            {
                next.enter(&game.spell(best), line)?;
            }
            _ => {
                let coloured =
                    line.split('=').next().and_then(|guess| game.in_colours_for(guess)).or_else(
                        || {
                            let mut starts = line.match_indices(' ').map(|(at, _)| &line[..at]);
                            starts.find_map(|start| game.in_colours_for(start))
                        },
                    );
                let (guess, clue) =
                    coloured.as_ref().unwrap_or(game).split_move(line).unwrap_or((line, ""));
                next.admit_guess(guess)?;
                let clue =
                    if clue.is_empty() { self.console.ask("Clue? ")? } else { clue.to_owned() };
                next.enter(guess, &clue)?;
            }
        }
        *situation = next;
        Ok(())
    }

    /// Plays the rows of a share grid. A grid with a header holds the whole game, so it replaces
    /// the moves so far, and their words are not asked for again.
    fn enter_grid(
        self,
        situation: &mut Situation,
        grid: ShareGrid,
        best: Option<Code>,
    ) -> Result<(), DialogueError> {
        let game = situation.game().clone();
        let best = best.map(|best| game.spell(best));
        let known = situation.moves().iter().map(|played| game.spell(played.guess)).collect();
        let grid = self.complete(grid, game.length(), known, best)?;
        if grid.announced_rows.is_some() {
            situation.start_over()?;
        }
        for (word, row) in grid.words.iter().zip(&grid.rows) {
            situation.enter(word, row)?;
        }
        Ok(())
    }

    /// Asks for the word of each row of `grid`. When a grid is pasted, its later lines arrive as
    /// the answers to these questions, and are added to it.
    pub fn complete(
        self,
        mut grid: ShareGrid,
        length: usize,
        mut known: Vec<String>,
        best: Option<String>,
    ) -> Result<ShareGrid, DialogueError> {
        if grid.announced_rows.is_some() {
            known.append(&mut grid.words);
            grid.words = known;
        }
        while grid.words.len() < grid.rows.len().max(1)
            || grid.rows.len() < grid.announced_rows.unwrap_or(0)
        {
            let is_single_row = grid.rows.len() == 1 && grid.announced_rows.is_none();
            let usual = if is_single_row { best.as_ref() } else { None };
            let is_whole = grid.rows.len() >= grid.announced_rows.unwrap_or(0);
            let next_row = if is_whole { grid.rows.get(grid.words.len()) } else { None };
            let question = match (next_row, usual) {
                (None, _) => "Next row? ".to_owned(),
                (Some(row), Some(word)) => format!("Word for {row} (Enter for {word})? "),
                (Some(row), None) => format!("Word for row {}, {row}? ", grid.words.len() + 1),
            };
            let line = self.console.ask(&question)?;
            match ShareGrid::parse(&line, length) {
                Some(more) => {
                    grid.rows.extend(more.rows);
                    grid.words.extend(more.words);
                }
                None if line.trim().is_empty() => grid.words.extend(usual.cloned()),
                None if line.contains("://") => {}
                None if grid.words.len() >= grid.rows.len() => break,
                None => grid
                    .words
                    .extend(line.split([' ', ',']).filter(|it| !it.is_empty()).map(str::to_owned)),
            }
        }
        Ok(grid)
    }
}

/// Takes back the move with the number `turn`, or returns a message for the player if there is no such move.
fn undo(situation: &mut Situation, turn: Option<usize>) -> Result<Option<String>, DialogueError> {
    let Some(turn) = turn.filter(|turn| (1..=situation.moves().len()).contains(turn)) else {
        return Ok(Some("There is no such move to undo.".to_owned()));
    };
    situation.take_back(turn).map(|()| None)
}
