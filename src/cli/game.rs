//! The `GAME` argument and its options, which the subcommands share.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use clap::builder::{EnumValueParser, PossibleValue, TypedValueParser};

use super::{Context, Failure, words};
use crate::classroom::graders;
use crate::games::rules::{
    BadColours, BadGame, Colour, Dictionary, Game, GuessRule, Preset, Variant,
};
use crate::language::{self, Ending, Source};
use crate::ruby::MixedSession;

#[derive(Debug, Clone, clap::Args)]
pub struct GameArguments {
    /// The game, or a .rhai file whose value is one
    #[arg(value_name = "GAME", value_parser = GameParser, required = true)]
    game: Option<GameName>,
    /// Symbols in a code [default: 4; 3 for bagels, 5 for words]
    #[arg(long, value_name = "N")]
    length: Option<usize>,
    /// Digits to choose from; after 9 come A, B, C... [default: 10; 9 for bagels, 6 for mastermind]
    #[arg(long, value_name = "N")]
    symbols: Option<usize>,
    /// The symbols to choose from, such as RGBYOP
    #[arg(long, value_name = "SYMBOLS")]
    alphabet: Option<String>,
    /// Play with pegs of these colours [default: red,green,blue,yellow,orange,purple]
    #[arg(long, visible_alias = "colours", value_name = "A,B,...", num_args = 0..=1, value_delimiter = ',', conflicts_with = "alphabet")]
    colors: Option<Vec<String>>,
    /// Play with colours, and count an empty hole as one more
    #[arg(long, conflicts_with = "alphabet")]
    blank: bool,
    /// In a word game, use only words with no letter twice
    #[arg(long, conflicts_with = "repeats")]
    no_repeats: bool,
    /// In a word game, count a letter with an accent as the plain letter
    #[arg(long)]
    ignore_accents: bool,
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
        if self.hard {
            Some(GuessRule::Hard)
        } else if self.consistent {
            Some(GuessRule::Consistent)
        } else {
            None
        }
    }

    /// Gives the game the guess rule of `--hard` or `--consistent`. With neither option, the game keeps its own rule.
    pub fn apply_to(&self, game: Game) -> Result<Game, Failure> {
        let rule = self.chosen().unwrap_or(game.guess_rule());
        game.with_guess_rule(rule).map_err(Failure::usage)
    }
}

impl GameArguments {
    pub fn game(&self, context: &Context) -> Result<Game, Failure> {
        let game = match &self.game {
            Some(GameName::Preset(preset)) => self.of_preset(*preset, context)?,
            Some(GameName::Script(path)) => self.of_script(path, context)?,
            Some(GameName::Move(_)) | None => {
                return Err(Failure::usage("name the game first, such as wordle"));
            }
        };
        self.guess_rule.apply_to(game)
    }

    /// Returns the files that the game is read from, except the `--words` list.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let script = if let Some(GameName::Script(path)) = &self.game { Some(path) } else { None };
        script.into_iter().chain(&self.guesses).cloned()
    }

    /// Returns the preset, if no option changes it.
    pub fn unchanged_preset(&self) -> Option<Preset> {
        let Some(GameName::Preset(preset)) = self.game else { return None };
        if self.changes_codes() || self.guess_rule.chosen().is_some() { None } else { Some(preset) }
    }

    /// Returns the GAME argument if it is a move and not a game, as it can be with `assist --strategy`.
    pub fn first_move(&self) -> Option<&String> {
        if let Some(GameName::Move(text)) = &self.game { Some(text) } else { None }
    }

    /// Checks that these arguments agree with `game`, which the command got from a strategy file.
    pub fn check_describes(&self, game: &Game, context: &Context) -> Result<(), Failure> {
        let has_options = self.changes_codes()
            || self.guess_rule.chosen().is_some()
            || context.settings.words.is_some();
        let agrees = match &self.game {
            Some(GameName::Preset(preset)) if !has_options => game.preset() == Some(*preset),
            Some(GameName::Move(_)) | None => !has_options,
            Some(_) => {
                let named = self.game(context)?;
                (named.preset(), named.guess_rule()) == (game.preset(), game.guess_rule())
                    && named
                        .secrets()
                        .map(|it| named.spell(it))
                        .eq(game.secrets().map(|it| game.spell(it)))
            }
        };
        match agrees {
            true => Ok(()),
            false => Err(Failure::usage(
                "the strategy is for another game; it names its own, so give only the moves",
            )),
        }
    }

    pub fn has_colours(&self) -> bool {
        self.colors.is_some() || self.blank
    }

    fn coloured_variant(&self, preset: Preset) -> Result<Variant, BadColours> {
        if !self.has_colours() {
            return Ok(self.variant());
        }
        let usual = preset
            .game(&Variant::default(), Dictionary::of_length)
            .map_or(0, |game| game.symbol_count());
        let mut alphabet = match self.colors.as_deref() {
            None | Some([]) => Colour::usual_alphabet(self.symbols.unwrap_or(usual))?,
            Some(names) => Colour::alphabet_of(names)?,
        };
        let symbols = self.symbols.map(|count| count + usize::from(self.blank));
        if self.blank {
            alphabet.push(Colour::BLANK.letter);
        }
        Ok(Variant { alphabet: Some(alphabet), symbols, ..self.variant() })
    }

    fn variant(&self) -> Variant {
        let Self { length, symbols, repeats, .. } = *self;
        Variant { length, symbols, alphabet: self.alphabet.clone(), repeats, ..Variant::default() }
    }

    fn changes_codes(&self) -> bool {
        self.variant() != Variant::default()
            || self.guesses.is_some()
            || self.has_colours()
            || self.no_repeats
            || self.ignore_accents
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
        if preset.has_words() && self.has_colours() {
            return Err(Failure::usage(format!("{preset} is played with words, not with colours")));
        }
        if !preset.has_words() && self.no_repeats {
            return Err(Failure::usage(
                "--no-repeats is for words; for pegs or digits with no repeats, play bulls",
            ));
        }
        if !preset.has_words() && self.ignore_accents {
            return Err(Failure::usage("--ignore-accents is for words"));
        }
        let more = self.guesses.as_deref().map(|path| words::read(path, context)).transpose()?;
        let own = context.own_dictionary()?;
        let dictionary = |length| {
            let known = own.unwrap_or_else(|| Dictionary::of_length(length));
            let all = match &more {
                Some(more) => known.with_guesses(&more.words),
                None => known,
            };
            let all = if self.ignore_accents { all.without_accents() } else { all };
            if self.no_repeats { all.without_repeated_letters() } else { all }
        };
        preset.game(&self.coloured_variant(preset).map_err(Failure::usage)?, dictionary).map_err(
            |error| match error {
                BadGame::NoWords(_) | BadGame::Letters { .. } => error.into(),
                _ => Failure::usage(error),
            },
        )
    }

    fn of_script(&self, path: &Path, context: &Context) -> Result<Game, Failure> {
        let shown = path.display();
        if self.changes_codes() {
            return Err(Failure::usage(format!(
                "{shown} has its own codes, so it takes no --length, --symbols, --alphabet, --repeats, --guesses or the like"
            )));
        }
        let host = context.host()?;
        host.usual_guess_rule.set(self.guess_rule.chosen().unwrap_or_default());
        let value =
            match MixedSession::new(host, &graders::all_topics()).run_entry(&Source::read(path)?) {
                Ok(Ending::Value(value)) => value.try_cast(),
                Ok(Ending::Exit(_)) => None,
                Err(language::RunError::Console(error)) => return Err(error.into()),
                Err(language::RunError::Script(diagnostic)) => {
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
    /// A move in the position of GAME. `assist --strategy` needs no game, so its first move is parsed here.
    Move(String),
}

/// The parser of the GAME argument. It lists and suggests the presets, as clap does for an enum.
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
        if let Some(text) = text.to_str().filter(|text| text.contains('=')) {
            return Ok(GameName::Move(text.to_owned()));
        }
        EnumValueParser::new().parse_ref(command, argument, text).map(GameName::Preset)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let presets = <Preset as clap::ValueEnum>::value_variants().iter();
        Some(Box::new(presets.filter_map(clap::ValueEnum::to_possible_value)))
    }
}
