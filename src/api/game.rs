//! Games, with codes and clues as text.

use super::Error;
use crate::games::rules::{
    self, BadGame, ClueTable, Code, Colour, Dictionary, GuessRule, Preset, TextCodes, Variant,
    WordList,
};

/// A game: its codes, its clue rule and its guess rule. It is cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Game(pub(super) rules::Game);

/// Builds a variant of a [`Preset`], with the same options as the command line.
#[derive(Debug, Clone)]
#[must_use]
pub struct GameBuilder {
    preset: Preset,
    variant: Variant,
    words: Option<Dictionary>,
}

impl GameBuilder {
    /// Sets the number of symbols in a code, as `--length` does.
    pub fn length(mut self, length: usize) -> Self {
        self.variant.length = Some(length);
        self
    }

    /// Sets the symbols of a digit game, as `--alphabet` does.
    pub fn alphabet(mut self, symbols: &str) -> Self {
        self.variant.alphabet = Some(symbols.to_owned());
        self
    }

    /// Plays with the first `count` usual colours, as `--colors --symbols COUNT` does. `has_blank`
    /// adds the empty hole, as `--blank` does.
    pub fn colours(self, count: usize, has_blank: bool) -> Result<Self, Error> {
        let alphabet = Colour::usual_alphabet(count);
        let mut alphabet = alphabet.map_err(|cause| Error::Game(cause.to_string()))?;
        if has_blank {
            alphabet.push(Colour::BLANK.letter);
        }
        Ok(self.alphabet(&alphabet))
    }

    /// Sets which guesses are legal, as `--hard` and `--consistent` do.
    pub fn guess_rule(mut self, rule: GuessRule) -> Self {
        self.variant.guess_rule = rule;
        self
    }

    /// Sets the secrets and the further guesses of a word game, as `--words` and `--guesses` do.
    /// Only words of the game's length are used.
    pub fn words(mut self, secrets: &[&str], more_guesses: &[&str]) -> Self {
        let more: WordList = more_guesses.iter().collect();
        self.words = Some(Dictionary::new(secrets.iter().collect()).with_guesses(&more));
        self
    }

    /// Makes the game.
    pub fn build(self) -> Result<Game, Error> {
        if self.words.is_some() && !self.preset.has_words() {
            return Err(Error::Game(format!(
                "{} is played with digits, not with words",
                self.preset
            )));
        }
        let words = |length| self.words.unwrap_or_else(|| Dictionary::of_length(length));
        self.preset.game(&self.variant, words).map(Game).map_err(game_error)
    }
}

impl Game {
    /// Returns a builder that starts from a built-in game.
    pub fn builder(preset: Preset) -> GameBuilder {
        GameBuilder { preset, variant: Variant::default(), words: None }
    }

    /// Makes a game of your own. `score` gives the clue for a guess and a secret, and is called
    /// once for each pair. Only the secret itself wins.
    pub fn custom(
        secrets: &[&str],
        more_guesses: &[&str],
        rule: GuessRule,
        mut score: impl FnMut(&str, &str) -> String,
    ) -> Result<Self, Error> {
        let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect::<Vec<_>>();
        let codes = TextCodes::new(&owned(secrets), &owned(more_guesses)).map_err(game_error)?;
        let columns = ClueTable::column_codes(&codes, rule).map_err(game_error)?;
        let table = ClueTable::fill(&codes, &columns, |guess, secret| {
            Ok::<_, BadGame>(score(codes.spell(guess), codes.spell(secret)))
        });
        let game = rules::Game::of_table(codes, table.map_err(game_error)?);
        game.with_guess_rule(rule).map(Self).map_err(game_error)
    }

    /// Returns every secret, in ascending order.
    pub fn secrets(&self) -> impl Iterator<Item = String> + '_ {
        self.0.secrets().map(|code| self.0.spell(code))
    }

    /// Returns the clue for a guess and a secret, as files and the arena write it, such as `1,2` or
    /// `GY..G`.
    pub fn score(&self, guess: &str, secret: &str) -> Result<String, Error> {
        let code = self.0.parse_secret(secret);
        let code =
            code.map_err(|fault| Error::Code(format!("{secret:?} is no secret: {fault}")))?;
        Ok(self.0.score(self.parse_guess(guess)?, code).to_string())
    }

    pub(super) fn parse_guess(&self, guess: &str) -> Result<Code, Error> {
        let code = self.0.parse_guess(guess);
        code.map_err(|fault| Error::Code(format!("{guess:?} is not a legal guess: {fault}")))
    }
}

pub(super) fn game_error(error: BadGame) -> Error {
    Error::Game(error.to_string())
}
