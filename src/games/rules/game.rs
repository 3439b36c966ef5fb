//! A game: its codes, its clue rule and its guess rule.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::codes::{BadCode, Codes, Selection, SymbolCodes, TextCodes, WordCodes};
use super::lexicon::{self, Rarity};
use super::{
    BadGame, Clue, ClueRule, ClueTable, Code, Dictionary, GuessRule, Hint, Letters, Move, Preset,
    Tiles, for_each_hint, is_word, without_accent,
};
use crate::support::chance::{BadPick, Chance};

/// The name of every game that is not a preset.
pub const CUSTOM: &str = "custom";

/// A guess that the guess rule forbids.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("with {rule}, {guess} cannot follow {earlier}: {reason}")]
pub struct IllegalMove {
    rule: &'static str,
    guess: String,
    earlier: String,
    reason: String,
}

/// The rules of one game. It is cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Game {
    /// The preset that the game was made from. It only gives the game its name, and nothing about
    /// play may depend on it.
    preset: Option<Preset>,
    codes: Arc<Codes>,
    clue_rule: ClueRule,
    guess_rule: GuessRule,
}

impl Game {
    pub(super) fn new(preset: Option<Preset>, codes: Codes, clue_rule: ClueRule) -> Self {
        Self { preset, codes: codes.into(), clue_rule, guess_rule: GuessRule::Any }
    }

    /// Makes a custom game. `table` must have been filled for these codes.
    pub fn of_table(codes: TextCodes, table: ClueTable) -> Self {
        Self::new(None, Codes::Texts(codes), ClueRule::Table(table.into()))
    }

    pub fn with_guess_rule(self, guess_rule: GuessRule) -> Result<Self, BadGame> {
        match (guess_rule, &self.clue_rule) {
            (GuessRule::Hard, rule) if *rule != ClueRule::Tiles => Err(BadGame::HardWithoutTiles),
            (GuessRule::Consistent, ClueRule::Table(table)) if !table.is_square() => {
                Err(BadGame::ConsistentWithoutClues)
            }
            _ => Ok(Self { guess_rule, ..self }),
        }
    }

    /// Returns the same word game, in which `word` may be guessed too. It is `None` if `word` is
    /// not made of letters.
    pub fn with_guess(&self, word: &str) -> Option<Self> {
        let word = [self.as_word(word)?].into_iter().collect();
        self.with_words(&self.dictionary().with_guesses(&word)).ok()
    }

    /// Returns the same word game, in which `word` may be both a guess and the secret. It is `None`
    /// if `word` is not made of letters.
    pub fn with_secret(&self, word: &str) -> Option<Self> {
        let (word, known) = (self.as_word(word)?, self.dictionary());
        let secrets = Dictionary::new(known.answers().words().iter().chain([&word]).collect());
        self.with_words(&secrets.with_guesses(known.guesses())).ok()
    }

    /// Returns the same word game with another dictionary. The codes of one game mean nothing in
    /// the other.
    pub fn with_words(&self, dictionary: &Dictionary) -> Result<Self, BadGame> {
        Ok(Self {
            codes: Codes::Words(WordCodes::new(self.length(), dictionary)?).into(),
            ..self.clone()
        })
    }

    /// Returns the same word game, with every built-in word that a real game might use as a possible secret.
    pub fn with_every_possible_secret(&self) -> Result<Self, BadGame> {
        let possible = Dictionary::new(lexicon::words_up_to(Rarity::POSSIBLE, self.length()));
        self.with_words(&possible.with_guesses(self.dictionary().guesses()))
    }

    fn as_word(&self, text: &str) -> Option<String> {
        let word = self.letters().fold(text);
        if is_word(&word) && self.has_words() { Some(word) } else { None }
    }

    /// Checks whether the secrets are exactly the built-in ones, and the game has at least as many
    /// guesses as the built-in dictionary.
    pub fn has_built_in_words(&self) -> bool {
        if !self.has_words() {
            return false;
        }
        let built_in = Dictionary::of_length(self.length());
        let answers = built_in.answers().words().iter().map(String::as_str);
        self.guess_count() >= built_in.guesses().words().len() as u64
            && self.secrets().map(|code| self.spell(code)).eq(answers)
    }

    /// Parses a guess, and in a word game accepts any word of the right length. The code of an
    /// unlisted word can be scored as a guess, but cannot always be spelled.
    pub fn parse_any_guess(&self, text: &str) -> Result<Code, BadCode> {
        match (self.parse_guess(text), &*self.codes, self.as_word(text)) {
            (Err(BadCode::UnknownWord), Codes::Words(codes), Some(word)) => {
                codes.parse_unlisted(&word)
            }
            (parsed, ..) => parsed,
        }
    }

    /// Parses a guess, and accepts any built-in word, however rare. The game must have the letters
    /// a to z.
    pub fn parse_known_word(&self, text: &str) -> Result<Code, BadCode> {
        if lexicon::is_known(&self.letters().fold(text)) {
            self.parse_any_guess(text)
        } else {
            self.parse_guess(text)
        }
    }

    /// Returns the words of a word game.
    pub fn dictionary(&self) -> Dictionary {
        let secrets = Dictionary::new(self.secrets().map(|code| self.spell(code)).collect());
        secrets.with_guesses(&self.guesses().map(|code| self.spell(code)).collect())
    }

    pub fn preset(&self) -> Option<Preset> {
        self.preset
    }

    pub fn name(&self) -> String {
        self.preset.map_or(CUSTOM.to_owned(), |preset| preset.to_string())
    }

    pub fn clue_rule(&self) -> &ClueRule {
        &self.clue_rule
    }

    pub fn guess_rule(&self) -> GuessRule {
        self.guess_rule
    }

    /// Returns the pattern and alphabet of the codes, or `None` if the codes are listed words or
    /// texts.
    pub fn symbol_codes(&self) -> Option<&SymbolCodes> {
        if let Codes::Symbols(codes) = &*self.codes { Some(codes) } else { None }
    }

    /// Returns the letters of a word game, in ascending order.
    pub fn word_alphabet(&self) -> Option<&[char]> {
        if let Codes::Words(codes) = &*self.codes { Some(&codes.alphabet) } else { None }
    }

    pub fn has_accents(&self) -> bool {
        self.word_alphabet().unwrap_or_default().iter().any(|&it| without_accent(it) != it)
    }

    pub fn letters(&self) -> Letters {
        self.codes.letters()
    }

    pub fn has_words(&self) -> bool {
        matches!(*self.codes, Codes::Words(_))
    }

    /// Returns the length of a code in characters. In a custom game, it returns the length of the longest code.
    pub fn length(&self) -> usize {
        self.codes.length()
    }

    /// Returns how many different characters the codes use.
    pub fn symbol_count(&self) -> usize {
        self.codes.symbol_count()
    }

    /// Returns the length of every [`Code::symbols`] in this game.
    pub fn code_width(&self) -> usize {
        if let Codes::Texts(_) = *self.codes { Code::NUMBER_WIDTH } else { self.length() }
    }

    pub fn secret_count(&self) -> u64 {
        self.codes.count(Selection::Secrets)
    }

    pub fn guess_count(&self) -> u64 {
        self.codes.count(Selection::Guesses)
    }

    /// Returns the secret at `index` in ascending order. `index` must be below the count.
    pub fn secret(&self, index: u64) -> Code {
        self.codes.get(Selection::Secrets, index)
    }

    /// Returns the guess at `index` in ascending order, among all the codes that are legal as a first guess.
    pub fn guess(&self, index: u64) -> Code {
        self.codes.get(Selection::Guesses, index)
    }

    pub fn secrets(&self) -> impl Iterator<Item = Code> + '_ {
        (0..self.secret_count()).map(|index| self.secret(index))
    }

    pub fn guesses(&self) -> impl Iterator<Item = Code> + '_ {
        (0..self.guess_count()).map(|index| self.guess(index))
    }

    pub fn is_secret(&self, guess: Code) -> bool {
        self.codes.is_secret(guess)
    }

    pub fn random_secret(&self, chance: &mut Chance) -> Result<Code, BadPick> {
        chance.pick_or_draw(
            |pick| self.parse_secret(pick),
            |chance| self.secret(chance.below(self.secret_count())),
        )
    }

    /// Checks whether [`Self::score`] accepts `code` as the secret. A custom game's table may have
    /// no clues for the codes that can only be guessed.
    pub fn gives_clues(&self, code: Code) -> bool {
        !matches!(&self.clue_rule, ClueRule::Table(table) if !table.has_column(code))
    }

    pub fn score(&self, guess: Code, secret: Code) -> Clue {
        self.clue_rule.score(guess, secret)
    }

    pub fn winning_clue(&self) -> Clue {
        self.clue_rule.win(self.length())
    }

    /// Whether the guess rule lets `guess` follow these moves.
    pub fn allows(&self, moves: &[Move], guess: Code) -> bool {
        let demand = |earlier: Code, clue| self.guess_rule.demand(earlier, clue);
        let allows = |earlier: &Move| {
            let own = self.score(earlier.guess, guess);
            demand(earlier.guess, earlier.clue).is_met_by(demand(earlier.guess, own))
        };
        self.guess_rule.is_any() || moves.iter().all(allows)
    }

    /// Checks the guess rule as [`Self::allows`] does, and says why a guess is refused.
    pub fn check_move(&self, moves: &[Move], guess: Code) -> Result<(), IllegalMove> {
        let Some(earlier) = moves.iter().find(|&&earlier| !self.allows(&[earlier], guess)) else {
            return Ok(());
        };
        let reason = match (self.guess_rule, earlier.clue) {
            (GuessRule::Hard, Clue::Tiles(tiles)) => {
                self.hints_ignored(earlier.guess, tiles, guess)
            }
            _ => format!("as the secret it would have given {}", self.score(earlier.guess, guess)),
        };
        let earlier = format!("{}={}", self.spell(earlier.guess), earlier.clue);
        Err(IllegalMove { rule: self.guess_rule.name(), guess: self.spell(guess), earlier, reason })
    }

    /// Describes the hard-mode hints that `guess` ignores, among those that `tiles` gave for the guess `earlier`.
    fn hints_ignored(&self, earlier: Code, tiles: Tiles, guess: Code) -> String {
        let alphabet = self.word_alphabet().expect("only words get tiles");
        let shown = |letter: u8| self.letters().capital(alphabet[usize::from(letter)]);
        let count = |letter| guess.symbols().iter().filter(|&&other| other == letter).count();
        let mut places = Vec::new();
        let mut copies = BTreeMap::new();
        for_each_hint(earlier, tiles, |hint| match hint {
            Hint::InPlace { letter, place } if guess.symbols()[place] != letter => {
                places.push((place, letter));
            }
            Hint::Copy { letter, earlier } if count(letter) <= earlier => {
                copies.insert(letter, earlier + 1);
            }
            _ => {}
        });
        let mut reasons = Vec::new();
        for &(place, letter) in &places {
            reasons.push(format!("letter {} must be {}", place + 1, shown(letter)));
        }
        for (letter, times) in copies {
            if times > 1 {
                reasons.push(format!("it must have {} {times} times", shown(letter)));
            } else if places.iter().all(|&(_, named)| named != letter) {
                reasons.push(format!("it must have {}", shown(letter)));
            }
        }
        reasons.join(", and ")
    }

    pub fn spell(&self, code: Code) -> String {
        self.codes.spell(code)
    }

    /// Reads any code that may be the first guess, ignoring letter case and spaces around it.
    pub fn parse_guess(&self, text: &str) -> Result<Code, BadCode> {
        self.codes.parse_guess(text)
    }

    pub fn parse_secret(&self, text: &str) -> Result<Code, BadCode> {
        let code = self.parse_guess(text)?;
        if self.is_secret(code) { Ok(code) } else { Err(BadCode::OnlyAGuess) }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_number_game_lists_exactly_the_valid_numbers_in_order() {
        let game = Game::of_digits(Preset::Numbers, 4, 10).unwrap();
        let listed: Vec<String> = game.secrets().map(|code| game.spell(code)).collect();
        let valid: Vec<String> = (1000..10_000)
            .map(|number: u32| number.to_string())
            .filter(|text| text.chars().collect::<BTreeSet<_>>().len() == 4)
            .collect();
        assert_eq!(listed.len(), 4536);
        assert_eq!(listed, valid);
    }

    #[test]
    fn every_code_reads_back_from_its_spelling() {
        for (kind, count) in
            [(Preset::Numbers, 1210), (Preset::Bulls, 1320), (Preset::Mastermind, 1728)]
        {
            let game = Game::of_digits(kind, 3, 12).unwrap();
            assert_eq!(game.secrets().collect::<BTreeSet<_>>().len(), count);
            for code in game.secrets() {
                assert_eq!(game.parse_secret(&game.spell(code).to_lowercase()), Ok(code));
            }
        }
    }

    #[test]
    fn bad_codes_name_their_fault() {
        let game = Game::of_digits(Preset::Numbers, 4, 10).unwrap();
        let fault = |text| game.parse_guess(text).unwrap_err().to_string();
        assert_eq!(fault("123"), "its length is 3, not 4");
        assert_eq!(fault("0123"), "it starts with 0");
        assert_eq!(fault("7909"), "it has 9 twice");
        assert_eq!(fault("12x4"), "'X' is not one of 0 to 9");
    }

    #[test]
    fn an_anagram_does_not_win_jotto() {
        let game = Game::of_words(Preset::Jotto, 5, &Dictionary::built_in()).unwrap();
        let [tiers, tires] = ["TIERS", "tires"].map(|word| game.parse_guess(word).unwrap());
        assert_eq!(game.score(tiers, tires), Clue::Jots(5));
        assert_eq!(game.score(tires, tires), game.winning_clue());
        assert_eq!((game.secret_count(), game.guess_count()), (3609, 6642));
    }
}
