//! Shows a strategy as a text tree, an HTML page or a Graphviz graph.

use std::fmt::Write;

use super::{escaped, page};
use crate::games::dialogues::wording::{self, counted};
use crate::games::rules::{Clue, Code, Game, Tile};
use crate::games::solver::{Histogram, Strategy, Tree};
use crate::support::printable::one_line;

/// How many guesses of each game are on a printed page by default. The first two fit on a sheet of paper.
const PRINTED_DEPTH: usize = 2;

/// A position of the strategy.
struct Position {
    guess: Code,
    secrets: usize,
    /// How many guesses the hardest secret takes from here, this one included.
    worst: usize,
    branches: Vec<(Clue, Position)>,
}

impl Position {
    /// Builds the position in which `secrets` remain, and all those below it. Branches that no secret reaches are left
    /// out.
    fn of(game: &Game, tree: &Tree, secrets: &[Code]) -> Self {
        let mut by_clue: Vec<(Clue, Code)> =
            secrets.iter().map(|&secret| (game.score(tree.guess, secret), secret)).collect();
        // Tiles are sorted from the left, which is how a player looks for them.
        by_clue.sort_by_cached_key(|&(clue, _)| match clue {
            Clue::Tiles(tiles) => (tiles.iter().map(|tile| tile as u8).collect(), clue),
            _ => (Vec::new(), clue),
        });
        let branch = |cell: &[(Clue, Code)]| {
            let (clue, secrets) =
                (cell[0].0, Vec::from_iter(cell.iter().map(|&(_, secret)| secret)));
            Some((clue, Self::of(game, tree.after(clue)?, &secrets)))
        };
        let branches: Vec<_> =
            by_clue.chunk_by(|one, next| one.0 == next.0).filter_map(branch).collect();
        let worst = 1 + branches.iter().map(|(_, next)| next.worst).max().unwrap_or(0);
        Self { guess: tree.guess, secrets: secrets.len(), worst, branches }
    }

    /// Describes the number of secrets and the worst case. Returns `None` for a guess that is sure to win.
    fn figures(&self) -> Option<String> {
        if self.worst <= 1 {
            return None;
        }
        let secrets = counted(self.secrets, "secret", "secrets");
        Some(format!("{secrets}, at most {} guesses", self.worst))
    }

    fn branches_within(&self, depth: usize) -> &[(Clue, Self)] {
        if depth > 1 { &self.branches } else { &[] }
    }
}

pub struct StrategyView<'a> {
    game: &'a Game,
    histogram: &'a Histogram,
    root: Position,
}

impl<'a> StrategyView<'a> {
    pub fn new(strategy: &'a Strategy, histogram: &'a Histogram) -> Self {
        let game = &strategy.game;
        Self {
            game,
            histogram,
            root: Position::of(game, &strategy.tree, &Vec::from_iter(game.secrets())),
        }
    }

    pub fn to_text(&self, depth: Option<usize>) -> String {
        let mut text = String::new();
        self.write_lines(&self.root, "", depth.unwrap_or(usize::MAX), &mut text);
        text
    }

    fn write_lines(&self, position: &Position, margin: &str, depth: usize, text: &mut String) {
        let figures =
            position.figures().map(|figures| format!("  ({figures})")).unwrap_or_default();
        let _ = writeln!(text, "{}{figures}", one_line(&self.game.spell(position.guess)));
        let branches = position.branches_within(depth);
        for (number, (clue, next)) in (1..).zip(branches) {
            let (corner, below) =
                if number == branches.len() { ("└─", "   ") } else { ("├─", "│  ") };
            let _ = write!(text, "{margin}{corner} {} → ", one_line(&clue.to_string()));
            self.write_lines(next, &format!("{margin}{below}"), depth - 1, text);
        }
    }

    pub fn to_dot(&self, depth: Option<usize>) -> String {
        let quoted = |text: &str| {
            one_line(text).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
        };
        let mut text = "digraph strategy {\n  rankdir=LR;\n  node [shape=box, fontname=monospace];\n  edge [fontname=monospace];\n".to_owned();
        let (mut unvisited, mut count) = (vec![(&self.root, 0, depth.unwrap_or(usize::MAX))], 0);
        while let Some((position, number, depth)) = unvisited.pop() {
            let secrets = position
                .figures()
                .map(|_| format!("\\n{}", counted(position.secrets, "secret", "secrets")));
            let _ = writeln!(
                text,
                "  {number} [label=\"{}{}\"];",
                quoted(&self.game.spell(position.guess)),
                secrets.unwrap_or_default()
            );
            for (clue, next) in position.branches_within(depth) {
                count += 1;
                let _ = writeln!(
                    text,
                    "  {number} -> {count} [label=\"{}\"];",
                    quoted(&clue.to_string())
                );
                unvisited.push((next, count, depth - 1));
            }
        }
        text + "}\n"
    }

    /// Returns an HTML page. On a screen, the reader opens the whole tree clue by clue. In print, it is a list that is
    /// `printed_depth` guesses deep.
    pub fn to_html(&self, printed_depth: Option<usize>) -> String {
        let (game, games) = (self.game, self.histogram);
        let (mut tree, mut sheet) = (String::new(), String::new());
        self.write_choices(&self.root, &mut 0, &mut tree);
        self.write_sheet(&self.root, printed_depth.unwrap_or(PRINTED_DEPTH), &mut sheet);
        let body = format!(
            "<h1>A strategy for {}</h1>\n<p>The secret is {}. It finds each of {} in {:.3} guesses on average, and in {} at most. \
             A clue is written like {}. {}</p>\n\
             <div class=\"mark\">Open with {}</div>\n<div class=\"tree\">\n<p>Choose the clue that you get.</p>\n{tree}</div>\n\
             <div class=\"sheet\">\n{sheet}</div>\n",
            game.name(),
            escaped(&wording::kind_of_secret(game)),
            counted(self.root.secrets, "secret", "secrets"),
            games.mean(),
            games.worst(),
            escaped(&game.clue_example()),
            wording::colour_legend(game).unwrap_or_default(),
            self.guess_html(self.root.guess),
        );
        page(&format!("Strategy: {}", game.name()), &body)
    }

    /// Writes a `<details>` element for each clue. Those of one guess share a name, so that opening one closes the
    /// others.
    fn write_choices(&self, position: &Position, groups: &mut usize, html: &mut String) {
        *groups += 1;
        let group = *groups;
        for (clue, next) in &position.branches {
            let row = self.row_html(position.guess, *clue, next);
            match next.figures() {
                Some(figures) => {
                    let _ = writeln!(
                        html,
                        "<details name=\"{group}\"><summary>{row} <small>{figures}</small></summary>"
                    );
                    self.write_choices(next, groups, html);
                    html.push_str("</details>\n");
                }
                None => drop(writeln!(html, "<div>{row} <small>wins</small></div>")),
            }
        }
    }

    fn write_sheet(&self, position: &Position, depth: usize, html: &mut String) {
        for (clue, next) in position.branches_within(depth) {
            let _ = write!(html, "<div>{}", self.row_html(position.guess, *clue, next));
            self.write_sheet(next, depth - 1, html);
            html.push_str("</div>\n");
        }
    }

    fn row_html(&self, guess: Code, clue: Clue, next: &Position) -> String {
        let shown = match clue {
            Clue::Tiles(tiles) => {
                let tile = |(letter, tile): (char, Tile)| {
                    let class = ["absent", "elsewhere", "placed"][tile as usize];
                    format!("<i class=\"{class}\">{}</i>", escaped(&letter.to_string()))
                };
                self.game.spell(guess).chars().zip(tiles.iter()).map(tile).collect::<String>() + " "
            }
            _ => String::new(),
        };
        format!(
            "{shown}<code>{}</code> → {}",
            escaped(&clue.to_string()),
            self.guess_html(next.guess)
        )
    }

    fn guess_html(&self, guess: Code) -> String {
        let spelled = self.game.spell(guess);
        let inner = match self.game.colours() {
            Some(colours) => {
                let peg = |&symbol: &u8| colours[usize::from(symbol)];
                let pegs = guess.symbols().iter().map(peg);
                pegs.map(|it| {
                    format!(
                        "<u style=\"border-color:{}\">{}</u>",
                        it.names[0].replace("blank", "transparent"),
                        it.letter
                    )
                })
                .collect()
            }
            None => escaped(&spelled),
        };
        format!("<b>{inner}</b>")
    }
}
