//! `GAME` and its options, as every subcommand takes them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::builder::{EnumValueParser, PossibleValue, TypedValueParser};

use super::{Context, Failure, words};
use crate::programs;
use crate::rules::{BadGame, Game, GuessRule, Preset, Variant};
use crate::script::{self, Ending, Session, Source};

#[derive(Debug, Clone, clap::Args)]
pub struct GameArguments {
    /// The game, or a .rhai file whose value is one
    #[arg(value_name = "GAME", value_parser = GameParser)]
    game: GameName,
    /// Symbols in a code [default: 4; 3 for bagels, 5 for words]
    #[arg(long, value_name = "N")]
    length: Option<usize>,
    /// Digits to choose from; after 9 come A, B, C... [default: 10; 9 for bagels, 6 for mastermind]
    #[arg(long, value_name = "N")]
    symbols: Option<usize>,
    /// The symbols to choose from, such as RGBYOP
    #[arg(long, value_name = "SYMBOLS")]
    alphabet: Option<String>,
    /// In bulls, let a guess repeat a symbol
    #[arg(long)]
    repeats: bool,
    /// More words, which may be guessed but are never the secret
    #[arg(long, value_name = "FILE")]
    guesses: Option<PathBuf>,
    #[command(flatten)]
    guess_rule: GuessRuleArguments,
}

#[derive(Debug, Clone, clap::Args)]
pub struct GuessRuleArguments {
    /// Wordle's hard mode: keep each green in its place, and use each yellow
    #[arg(long, conflicts_with = "consistent")]
    hard: bool,
    /// Allow only guesses that would themselves have given every clue so far
    #[arg(long)]
    consistent: bool,
}

impl GuessRuleArguments {
    fn chosen(&self) -> Option<GuessRule> {
        self.hard.then_some(GuessRule::Hard).or(self.consistent.then_some(GuessRule::Consistent))
    }

    /// With neither option, the game keeps its own rule.
    pub fn apply_to(&self, game: Game) -> Result<Game, Failure> {
        let rule = self.chosen().unwrap_or(game.guess_rule());
        game.with_guess_rule(rule).map_err(Failure::usage)
    }
}

impl GameArguments {
    pub fn game(&self, context: &Context) -> Result<Game, Failure> {
        let game = match &self.game {
            GameName::Preset(preset) => self.of_preset(*preset, context)?,
            GameName::Script(path) => self.of_script(path, context)?,
        };
        self.guess_rule.apply_to(game)
    }

    /// The files that the game is read from, besides that of `--words`.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let script = if let GameName::Script(path) = &self.game { Some(path) } else { None };
        script.into_iter().chain(&self.guesses).cloned()
    }

    /// The preset, if no option changes it.
    pub fn unchanged_preset(&self) -> Option<Preset> {
        let GameName::Preset(preset) = self.game else { return None };
        (!self.changes_codes() && self.guess_rule.chosen().is_none()).then_some(preset)
    }

    fn variant(&self) -> Variant {
        let Self { length, symbols, repeats, .. } = *self;
        Variant { length, symbols, alphabet: self.alphabet.clone(), repeats, ..Variant::default() }
    }

    fn changes_codes(&self) -> bool {
        self.variant() != Variant::default() || self.guesses.is_some()
    }

    fn of_preset(&self, preset: Preset, context: &Context) -> Result<Game, Failure> {
        if preset.has_words() && self.symbols.is_some() {
            return Err(Failure::usage(format!(
                "{preset} takes its letters from its words, not from --symbols"
            )));
        }
        if !preset.has_words() && (self.guesses.is_some() || context.settings.words.is_some()) {
            return Err(Failure::usage(format!(
                "{preset} is played with digits, not with a word list"
            )));
        }
        let more = self.guesses.as_deref().map(|path| words::read(path, context)).transpose()?;
        let own = context.own_dictionary()?;
        let dictionary = || {
            let known = own.unwrap_or_else(crate::rules::Dictionary::built_in);
            more.iter().fold(known, |known, more| known.with_guesses(&more.words))
        };
        preset.game(&self.variant(), dictionary).map_err(|error| match error {
            BadGame::NoWords(_) | BadGame::Letters { .. } => error.into(),
            _ => Failure::usage(error),
        })
    }

    fn of_script(&self, path: &Path, context: &Context) -> Result<Game, Failure> {
        let shown = path.display();
        if self.changes_codes() {
            return Err(Failure::usage(format!(
                "{shown} has its own codes, so it takes no --length, --symbols, --alphabet, --repeats or --guesses"
            )));
        }
        let host = context.host()?;
        host.usual_guess_rule.set(self.guess_rule.chosen().unwrap_or_default());
        let value =
            match Session::new(host, &programs::all_topics()).run_entry(&Source::read(path)?) {
                Ok(Ending::Value(value)) => value.try_cast(),
                Ok(Ending::Exit(_)) => None,
                Err(script::RunError::Console(error)) => return Err(error.into()),
                Err(script::RunError::Script(diagnostic)) => {
                    let diagnostic = diagnostic.render(false);
                    return Err(Failure::new(diagnostic.trim_end().trim_start_matches("error: ")));
                }
            };
        value.ok_or_else(|| {
            Failure::new(format!(
                "{shown} must end with a game, such as Game(#{{ secrets: ..., score: ... }})"
            ))
        })
    }
}

#[derive(Debug, Clone)]
enum GameName {
    Preset(Preset),
    Script(PathBuf),
}

/// Lists and suggests the presets, as clap does for an enum.
#[derive(Clone)]
struct GameParser;

impl TypedValueParser for GameParser {
    type Value = GameName;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        text: &OsStr,
    ) -> Result<GameName, clap::Error> {
        if Path::new(text).extension().is_some_and(|it| it.eq_ignore_ascii_case("rhai")) {
            return Ok(GameName::Script(text.into()));
        }
        EnumValueParser::new().parse_ref(command, argument, text).map(GameName::Preset)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let presets = <Preset as clap::ValueEnum>::value_variants().iter();
        Some(Box::new(presets.filter_map(clap::ValueEnum::to_possible_value)))
    }
}
