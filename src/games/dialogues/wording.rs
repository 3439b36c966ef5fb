//! The text in which codes, clues, advice and contradictions are shown to a player.

use std::fmt::Write;

use super::DialogueError;
use super::painting::Painter;
use super::situation::{Correction, Situation};
use crate::games::rules::{Code, Game, Pattern};
use crate::games::solver::{Advice, Candidates, Certainty, Move, Suggestion};
use crate::support::interrupt::Interrupt;

pub const CANDIDATES_SHOWN: usize = 10;
pub const GUESSES_SHOWN: usize = 5;
const ONLY_UNLIKELY_WORDS: &str =
    "Only very unlikely words remain, so the secret may be one that our lists lack.";
const CORRECTIONS_SPELLED_OUT: usize = 4;
const CODES_PER_LINE: usize = 12;
/// A chance to lose is mentioned only if it is larger than this.
const NOTABLE_RISK: f64 = 0.005;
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

/// Returns a suffix for the description of a game, such as `, hard mode`. It is empty if any guess
/// is legal.
pub fn guess_rule(game: &Game) -> String {
    if game.guess_rule().is_any() {
        String::new()
    } else {
        format!(", {}", game.guess_rule().name())
    }
}

fn listed(
    situation: &Situation,
    candidates: &Candidates,
    count: usize,
    painter: Painter,
) -> String {
    let more = if candidates.len() > count { " ..." } else { "" };
    let codes: Vec<String> = situation
        .some_of(candidates, count)
        .into_iter()
        .map(|it| painter.code(situation.game(), it))
        .collect();
    let separator = if codes.iter().any(|code| code.contains(' ')) { ", " } else { " " };
    let lines: Vec<String> =
        codes.chunks(CODES_PER_LINE).map(|line| line.join(separator)).collect();
    format!("{}{more}", lines.join("\n  "))
}

/// How a guess splits the candidates into groups by their clue.
pub struct Groups {
    pub count: usize,
    /// The most candidates that can remain.
    pub largest: usize,
}

impl Groups {
    pub fn of(candidates: &Candidates, guess: Code) -> Self {
        let (counts, win) = (candidates.counts(guess), candidates.game().winning_clue());
        let largest = counts.iter().filter(|&&(clue, _)| clue != win).map(|&(_, size)| size).max();
        Self { count: counts.len(), largest: largest.unwrap_or(0) }
    }
}

/// Formats a chance as a percentage. Only a chance of exactly 0 or 1 is shown as 0% or 100%.
pub fn percent(chance: f64) -> String {
    let rounded = (chance * 100.0).round();
    format!("{}%", if 0.0 < chance && chance < 1.0 { rounded.clamp(1.0, 99.0) } else { rounded })
}

/// Returns a sentence that says which colour each letter stands for, such as `R red, G green`. It
/// is `None` unless the game is played in colour.
pub fn colour_legend(game: &Game) -> Option<String> {
    let names: Vec<String> =
        game.colours()?.iter().map(|it| format!("{} {}", it.letter, it.names[0])).collect();
    Some(format!("The colours are {}.", names.join(", ")))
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

/// Formats the advice, after a list of up to `shown` candidates.
pub fn advice(situation: &Situation, advice: &Advice, shown: usize, painter: Painter) -> String {
    let (candidates, coaching) = (situation.candidates(), situation.coaching());
    let order =
        if coaching.weighs_words && candidates.len() > 1 { ", the likeliest first" } else { "" };
    let mut text = format!(
        "{}{order}: {}\n",
        remaining(candidates),
        listed(situation, candidates, shown, painter)
    );
    if situation.has_only_unlikely_words() {
        let _ = writeln!(text, "{ONLY_UNLIKELY_WORDS}");
    }
    if situation.has_left_its_strategy() {
        text.push_str("The game has left the strategy, so this advice is my own.\n");
    }
    let best = advice.outlook().certainty;
    let heading = match situation.stored_guess() {
        Some(_) => "The strategy's guess".to_owned(),
        None => format!("Best guesses ({})", certainty(best)),
    };
    let _ = writeln!(text, "{heading}, with the mean number of guesses to finish:");
    for &Suggestion { guess, is_candidate, outlook } in advice.best() {
        let Groups { count, largest } = Groups::of(candidates, guess);
        let mut notes = String::new();
        if candidates.len() > 1 {
            let _ = write!(notes, "  {count} groups, at worst {largest} left");
        }
        if is_candidate {
            notes.push_str("  could be the secret");
        }
        if outlook.certainty != best {
            notes.push_str("  (an estimate)");
        }
        if 1.0 - outlook.chance_to_win() > NOTABLE_RISK {
            let _ = write!(notes, "  {} to win in time", percent(outlook.chance_to_win()));
        }
        let _ = writeln!(
            text,
            "  {}  {:.3}{notes}",
            painter.code(situation.game(), guess),
            outlook.mean()
        );
    }
    text
}

/// Explains a situation in which no secret remains, and suggests corrections.
pub fn contradiction(
    situation: &Situation,
    painter: Painter,
    interrupt: &Interrupt,
) -> Result<String, DialogueError> {
    let game = situation.game();
    let suspects = situation.suspects(interrupt)?;
    // In a word game, a secret that is missing from the list is likelier than a wrong clue.
    let doubts_the_list = game.has_words();
    let mut text = match (doubts_the_list, suspects.is_empty()) {
        (true, has_none) => format!(
            "No known word fits these clues. The secret may be missing from the word list; --words FILE gives another.\n{}",
            if has_none { "No single correction helps. No word fits even these:\n" } else { "If a clue is wrong, any one of these corrections would make them fit:\n" }
        ),
        (false, true) => "No secret fits these clues. No single correction helps, so at least two are wrong.\nThese alone contradict each other:\n".to_owned(),
        (false, false) => "No secret fits these clues. Any one of these corrections would make them fit:\n".to_owned(),
    };
    if suspects.is_empty() {
        for turn in situation.clashing_turns(interrupt)? {
            let _ = writeln!(text, "  {}", move_at(game, turn, situation.moves()[turn - 1]));
        }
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
                listed(situation, candidates, EXAMPLES_PER_CORRECTION, painter)
            );
        }
        if doubts_the_list {
            continue;
        }
        for row in others.chunks(CLUES_PER_LINE) {
            let _ = writeln!(
                text,
                "    or {}",
                row.iter().map(|it| it.clue.to_string()).collect::<Vec<_>>().join(" ")
            );
        }
    }
    if game.has_accents() {
        text.push_str("If the game ignores accents, so does --ignore-accents.\n");
    }
    Ok(text)
}

fn move_at(game: &Game, turn: usize, played: Move) -> String {
    format!("move {turn}, {}={}", game.spell(played.guess), played.clue)
}

/// Returns a line for each clue that `secret` would not have given.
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
