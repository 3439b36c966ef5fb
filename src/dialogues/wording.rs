//! How codes, clues, advice and contradictions are put to a player.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::DialogueError;
use super::situation::{Correction, Situation};
use crate::console::Screen;
use crate::interrupt::Interrupt;
use crate::rules::{Clue, Code, Game, Pattern, Tile};
use crate::solver::{Advice, Candidates, Certainty, Move};

pub const CANDIDATES_SHOWN: usize = 10;
pub const GUESSES_SHOWN: usize = 5;
const CORRECTIONS_SPELLED_OUT: usize = 4;
const CLUES_PER_LINE: usize = 12;
const EXAMPLES_PER_CORRECTION: usize = 3;

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub fn kind_of_secret(game: &Game) -> String {
    let length = game.length();
    let codes = match game.symbol_codes() {
        None if game.has_words() => format!("a word of {length} letters"),
        None => {
            format!("one of {} codes, such as {}", game.secret_count(), game.spell(game.guess(0)))
        }
        Some(codes) => {
            let rule = match codes.secrets {
                Pattern::DistinctWithoutLeadingZero => {
                    format!("all different, and not starting with {}", codes.alphabet()[0])
                }
                Pattern::Distinct if codes.guesses == Pattern::Any => {
                    "all different, though a guess may repeat them".to_owned()
                }
                Pattern::Distinct => "all different".to_owned(),
                Pattern::Any => "repeats allowed".to_owned(),
            };
            let (one, many) = if codes.alphabet()[0].is_ascii_digit() {
                ("digit", "digits")
            } else {
                ("symbol", "symbols")
            };
            format!(
                "a code of {} from {}, {rule}",
                counted(length, one, many),
                codes.describe_alphabet()
            )
        }
    };
    codes + guess_rule(game).as_str()
}

/// To follow the description of a game: `, hard mode` or the like, or nothing.
pub fn guess_rule(game: &Game) -> String {
    if game.guess_rule().is_any() {
        String::new()
    } else {
        format!(", {}", game.guess_rule().name())
    }
}

/// A clue in colour where there is any, and always in words or letters too.
pub fn clue_line(game: &Game, played: Move, screen: Screen) -> String {
    let painted = |style: Style, text: &str| {
        if screen.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    };
    match played.clue {
        Clue::Pairs(pairs) => {
            let pegs = |colour: AnsiColor, peg: &str, count: u16| {
                painted(colour.on_default().bold(), &peg.repeat(count.into()))
            };
            let row = [
                pegs(AnsiColor::Green, "●", pairs.in_place),
                pegs(AnsiColor::Yellow, "○", pairs.out_of_place),
                "·".repeat(game.length() - usize::from(pairs.total())),
            ];
            format!(
                "{}  {} in place, {} out of place",
                row.concat(),
                pairs.in_place,
                pairs.out_of_place
            )
        }
        Clue::Tiles(tiles) => {
            let word = game.spell(played.guess);
            let tile = |(letter, tile): (char, Tile)| {
                let style = match tile {
                    Tile::Green => AnsiColor::Black.on(AnsiColor::Green),
                    Tile::Yellow => AnsiColor::Black.on(AnsiColor::Yellow),
                    Tile::Grey => AnsiColor::BrightWhite.on(AnsiColor::BrightBlack),
                };
                painted(style, &format!(" {} ", game.letters().capital(letter)))
            };
            format!(
                "{} {}",
                word.chars().zip(tiles.iter()).map(tile).collect::<String>(),
                played.clue
            )
        }
        Clue::Jots(jots) => format!("{jots} jot(s)"),
        Clue::Win => format!("That is the {}.", if game.has_words() { "word" } else { "secret" }),
        Clue::Text(text) => text.clone(),
    }
}

/// Spread over the whole set, since the first few would all start alike.
pub fn some_of(candidates: &Candidates, count: usize) -> Vec<String> {
    let count = count.min(candidates.len());
    (0..count)
        .map(|index| candidates.game().spell(candidates.get(index * candidates.len() / count)))
        .collect()
}

fn listed(candidates: &Candidates, count: usize) -> String {
    let more = if candidates.len() > count { " ..." } else { "" };
    let codes = some_of(candidates, count);
    let separator = if codes.iter().any(|code| code.contains(' ')) { ", " } else { " " };
    format!("{}{more}", codes.join(separator))
}

pub fn certainty(certainty: Certainty) -> &'static str {
    match certainty {
        Certainty::Proven => "proven",
        Certainty::Estimate => "an estimate",
    }
}

pub fn remaining(candidates: &Candidates) -> String {
    counted(candidates.len(), "secret remains", "secrets remain")
}

pub fn advice(situation: &Situation, advice: &Advice) -> String {
    let candidates = situation.candidates();
    let mut text = format!("{}: {}\n", remaining(candidates), listed(candidates, CANDIDATES_SHOWN));
    let best = advice.outlook().certainty;
    let _ = writeln!(
        text,
        "Best guesses ({}), with the mean number of guesses to finish:",
        certainty(best)
    );
    for next in advice.best() {
        let notes = [
            (next.is_candidate, "  could be the secret"),
            (next.outlook.certainty != best, "  (an estimate)"),
        ];
        let notes: String =
            notes.iter().filter(|(applies, _)| *applies).map(|(_, note)| *note).collect();
        let _ = writeln!(
            text,
            "  {}  {:.3}{notes}",
            situation.game().spell(next.guess),
            next.outlook.mean()
        );
    }
    text
}

/// For a situation in which no secret remains.
pub fn contradiction(
    situation: &Situation,
    interrupt: &Interrupt,
) -> Result<String, DialogueError> {
    let game = situation.game();
    let suspects = situation.suspects(interrupt)?;
    let mut text = "No secret fits these clues.".to_owned();
    if suspects.is_empty() {
        text.push_str(" No single correction helps, so at least two are wrong.\nThese alone contradict each other:\n");
        for turn in situation.clashing_turns(interrupt)? {
            let _ = writeln!(text, "  {}", move_at(game, turn, situation.moves()[turn - 1]));
        }
    } else {
        text.push_str(" Any one of these corrections would make them fit:\n");
    }
    for suspect in suspects {
        let _ = writeln!(text, "  {}", move_at(game, suspect.turn, suspect.played));
        let (likeliest, others) =
            suspect.corrections.split_at(CORRECTIONS_SPELLED_OUT.min(suspect.corrections.len()));
        for Correction { clue, candidates } in likeliest {
            let _ = writeln!(
                text,
                "    {clue} would leave {}: {}",
                candidates.len(),
                listed(candidates, EXAMPLES_PER_CORRECTION)
            );
        }
        for row in others.chunks(CLUES_PER_LINE) {
            let _ = writeln!(
                text,
                "    or {}",
                row.iter().map(|it| it.clue.to_string()).collect::<Vec<_>>().join(" ")
            );
        }
    }
    if game.has_words() {
        text.push_str(
            "The secret may also be missing from the word list; --words FILE gives another.\n",
        );
    }
    Ok(text)
}

fn move_at(game: &Game, turn: usize, played: Move) -> String {
    format!("move {turn}, {}={}", game.spell(played.guess), played.clue)
}

/// A line for each clue that `secret` would not have given.
pub fn wrong_clues(situation: &Situation, secret: Code) -> Vec<String> {
    let game = situation.game();
    let wrong = (1..)
        .zip(situation.moves())
        .filter(|(_, played)| game.score(played.guess, secret) != played.clue);
    let line = |(turn, played): (usize, &Move)| {
        let (guess, truth) = (game.spell(played.guess), game.score(played.guess, secret));
        format!("Move {turn}: you said {} for {guess}, but it gets {truth}.", played.clue)
    };
    wrong.map(line).collect()
}
