//! Making a game from a script's map of options.

use rhai::{Dynamic, Engine, FnPtr, Map, NativeCallContext};

use super::expect_count;
use crate::games::rules::{
    BadGame, ClueTable, Code, Dictionary, Game, GuessRule, Preset, TextCodes, Variant, WordList,
};
use crate::language::callback::Callback;
use crate::language::host::thrown;
use crate::language::integers::mismatch;
use crate::language::values::inspect::as_text;
use crate::language::values::iteration::to_array;
use crate::language::{Host, Native};

const PRESET_OPTIONS: [&str; 9] = [
    "length",
    "symbols",
    "alphabet",
    "repeats",
    "hard",
    "consistent",
    "secrets",
    "guesses",
    "ignore_accents",
];
const CUSTOM_OPTIONS: [&str; 4] = ["secrets", "guesses", "score", "consistent"];

impl From<BadGame> for Box<rhai::EvalAltResult> {
    fn from(error: BadGame) -> Self {
        thrown(error)
    }
}

pub fn preset_game(engine: &Engine, preset: Preset, options: &Map) -> Native<Game> {
    check_names(options, &PRESET_OPTIONS)?;
    let count = |name: &str| {
        options.get(name).map(|it| expect_count(engine, &format!("the {name}"), it)).transpose()
    };
    let mut variant = Variant {
        length: count("length")?,
        symbols: count("symbols")?,
        alphabet: given(options, "alphabet").map(|it| expect_string(engine, &it)).transpose()?,
        repeats: is_set(engine, options, "repeats")?,
        guess_rule: guess_rule_in(engine, options)?.unwrap_or_default(),
    };
    let words = |name| given(options, name).map(|words| expect_words(engine, &words)).transpose();
    let (secrets, guesses) = (words("secrets")?, words("guesses")?);
    let ignores_accents = is_set(engine, options, "ignore_accents")?;
    if !preset.has_words() && (secrets.is_some() || guesses.is_some() || ignores_accents) {
        return Err(thrown(format!("{preset} is played with digits, not with words")));
    }
    if let Some(secrets) = &secrets
        && variant.length.is_none()
    {
        let first = secrets.words().first().ok_or(BadGame::NoSecrets)?;
        let length = first.chars().count();
        let mut all = secrets.words().iter().chain(guesses.iter().flat_map(WordList::words));
        if let Some(other) = all.find(|word| word.chars().count() != length) {
            return Err(thrown(format!("{first:?} and {other:?} differ in length")));
        }
        variant.length = Some(length);
    }
    Ok(preset.game(&variant, |length| {
        let known = secrets.map_or_else(|| Host::of(engine).dictionary(length), Dictionary::new);
        let all = guesses.iter().fold(known, Dictionary::with_guesses);
        if ignores_accents { all.without_accents() } else { all }
    })?)
}

/// Makes a game from a script's own codes, by calling its `score` for every pair of them.
pub fn custom_game(context: &NativeCallContext, options: &Map) -> Native<Game> {
    check_names(options, &CUSTOM_OPTIONS)?;
    let (engine, host) = (context.engine(), Host::of(context.engine()));
    let required =
        |name| given(options, name).ok_or_else(|| thrown(format!("a custom game needs `{name}`")));
    let score = required("score")?;
    let score: FnPtr =
        score.clone().try_cast().ok_or_else(|| mismatch(engine, "function", &score))?;
    let secrets = to_array(context, &required("secrets")?)?;
    let more =
        given(options, "guesses").map(|it| to_array(context, &it)).transpose()?.unwrap_or_default();
    let texts_of = |values: &[Dynamic]| -> Native<Vec<String>> {
        values.iter().map(|value| as_text(engine, value).map_err(thrown)).collect()
    };
    let (secret_texts, more_texts) = (texts_of(&secrets)?, texts_of(&more)?);
    let codes = TextCodes::new(&secret_texts, &more_texts)?;
    let rule = guess_rule_in(engine, options)?;
    let columns = ClueTable::column_codes(&codes, rule.unwrap_or(host.usual_guess_rule.get()))?;

    let mut values = vec![Dynamic::UNIT; codes.texts().len()];
    for (text, value) in more_texts.iter().zip(more).chain(secret_texts.iter().zip(secrets)) {
        values[codes.texts().binary_search(text).expect("every text is a code")] = value;
    }
    let value_of = |code: Code| values[code.number() as usize].clone();
    let show_progress =
        host.start_progress.get()(host.console.screen(), values.len() as u64, "guesses scored");
    let score = Callback::new(context, score.clone());
    let table = ClueTable::fill(&codes, &columns, |guess, secret| {
        if secret == columns[0] {
            show_progress(guess.number().into());
        }
        match score.call(context, None, [value_of(guess), value_of(secret)])? {
            clue if clue.is_unit() => Err(thrown(format!(
                "`score` gave nil for {} and {}",
                value_of(guess),
                value_of(secret)
            ))),
            clue => as_text(engine, &clue).map_err(thrown),
        }
    })?;
    Ok(Game::of_table(codes, table).with_guess_rule(rule.unwrap_or_default())?)
}

/// Returns the guess rule that the options ask for, or `None` if neither `hard` nor `consistent` is
/// true.
pub fn guess_rule_in(engine: &Engine, options: &Map) -> Native<Option<GuessRule>> {
    match (is_set(engine, options, "hard")?, is_set(engine, options, "consistent")?) {
        (true, true) => Err(thrown("choose either hard or consistent")),
        (true, false) => Ok(Some(GuessRule::Hard)),
        (false, true) => Ok(Some(GuessRule::Consistent)),
        (false, false) => Ok(None),
    }
}

fn check_names(options: &Map, known: &[&str]) -> Native<()> {
    match options.keys().find(|name| !known.contains(&name.as_str())) {
        Some(name) => {
            Err(thrown(format!("this game has no option {name:?}, only {}", known.join(", "))))
        }
        None => Ok(()),
    }
}

/// Returns an option's value, unless it is missing or `nil`.
fn given(options: &Map, name: &str) -> Option<Dynamic> {
    options.get(name).map(Dynamic::flatten_clone).filter(|value| !value.is_unit())
}

fn is_set(engine: &Engine, options: &Map, name: &str) -> Native<bool> {
    given(options, name)
        .map_or(Ok(false), |value| value.as_bool().map_err(|_| mismatch(engine, "bool", &value)))
}

fn expect_string(engine: &Engine, value: &Dynamic) -> Native<String> {
    value.clone().into_string().map_err(|_| mismatch(engine, "string", value))
}

fn expect_words(engine: &Engine, words: &Dynamic) -> Native<WordList> {
    let words = words.as_array_ref().map_err(|_| mismatch(engine, "array", words))?;
    words.iter().map(|word| expect_string(engine, word)).collect()
}
