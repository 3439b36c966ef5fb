//! The codes of a custom game, which are arbitrary texts. A code is just the number of its text,
//! since no rule looks at the characters.

use std::collections::BTreeSet;

use super::{BadCode, Lists};
use crate::games::rules::{BadGame, Code};

#[derive(Debug, PartialEq, Eq)]
pub struct TextCodes {
    /// The text of every code, in ascending order.
    texts: Vec<String>,
    pub(super) lists: Lists,
    pub(super) length: usize,
    pub(super) symbol_count: usize,
}

impl TextCodes {
    /// Numbers the secrets and the extra guesses together, in ascending order. A text that is given twice counts once.
    pub fn new(secrets: &[String], more_guesses: &[String]) -> Result<Self, BadGame> {
        if secrets.is_empty() {
            return Err(BadGame::NoSecrets);
        }
        let texts =
            Vec::from_iter(BTreeSet::from_iter(secrets.iter().chain(more_guesses).cloned()));
        for text in &texts {
            Self::check_typable("code", text)?;
        }
        let secrets = BTreeSet::from_iter(secrets);
        let guesses: Vec<Code> = (0..texts.len() as u32).map(Code::numbered).collect();
        let is_secret = |code: &Code| secrets.contains(&texts[code.number() as usize]);
        Ok(Self {
            lists: Lists { secrets: guesses.iter().copied().filter(is_secret).collect(), guesses },
            length: texts.iter().map(|text| text.chars().count()).max().unwrap_or(0),
            symbol_count: BTreeSet::from_iter(texts.iter().flat_map(|text| text.chars())).len(),
            texts,
        })
    }

    /// Checks that a code or a clue can be typed, and sent to a program, as one line.
    pub fn check_typable(what: &'static str, text: &str) -> Result<(), BadGame> {
        if text.is_empty() || text.trim() != text || text.contains(char::is_control) {
            return Err(BadGame::Untypable { what, text: text.to_owned() });
        }
        Ok(())
    }

    pub fn texts(&self) -> &[String] {
        &self.texts
    }

    pub fn secrets(&self) -> &[Code] {
        &self.lists.secrets
    }

    pub fn spell(&self, code: Code) -> &str {
        &self.texts[code.number() as usize]
    }

    pub(super) fn parse_guess(&self, text: &str) -> Result<Code, BadCode> {
        let exact = self.texts.binary_search_by(|listed| listed.as_str().cmp(text)).ok();
        let found = exact.or_else(|| only_one_in_any_case(self.texts.iter(), text));
        found.map(|index| Code::numbered(index as u32)).ok_or(BadCode::UnknownCode)
    }
}

/// Returns the index of the only text that equals `typed` if letter case is ignored.
pub fn only_one_in_any_case<'a>(
    texts: impl Iterator<Item = &'a String>,
    typed: &str,
) -> Option<usize> {
    let lower = typed.to_lowercase();
    let mut alike = texts.enumerate().filter(|(_, text)| text.to_lowercase() == lower);
    match (alike.next(), alike.next()) {
        (Some((index, _)), None) => Some(index),
        _ => None,
    }
}
