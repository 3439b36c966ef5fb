//! `guesswork verify`.

use std::path::{Path, PathBuf};

use super::figures;
use crate::cli::game::GuessRuleArguments;
use crate::cli::{Context, Failure, Outcome};
use crate::games::rules::{Game, GuessRule};
use crate::games::solver::{Figures, Histogram, Strategy, VerifyError};
use crate::support::files;

#[derive(Debug, clap::Args)]
pub struct VerifyArguments {
    /// A strategy, as `solve --out` writes them, or a Wordle tree as Alex Selby publishes them
    file: PathBuf,
    #[command(flatten)]
    guess_rule: GuessRuleArguments,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Verified<'a> {
    #[serde(flatten)]
    figures: Figures<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hard_mode: Option<bool>,
}

pub fn run(arguments: &VerifyArguments, context: &Context) -> Outcome {
    let (strategy, histogram) =
        read_strategy(&arguments.file, Some(&arguments.guess_rule), context)?;
    let game = &strategy.game;
    let in_hard_mode = game.clone().with_guess_rule(GuessRule::Hard).ok();
    let breach = in_hard_mode.map(|game| {
        match (Strategy { game, ..strategy.clone() }).verify(&context.interrupt) {
            Ok(_) => Ok(None),
            Err(VerifyError::Illegal(illegal)) => Ok(Some(illegal)),
            Err(other) => Err(other),
        }
    });
    let breach = breach.transpose()?;
    if arguments.json {
        let verified = Verified {
            figures: Figures::new(game, &histogram),
            hard_mode: breach.map(|it| it.is_none()),
        };
        return context.print(&(serde_json::to_string(&verified)? + "\n"));
    }
    let hard = breach.map(|breach| {
        ("hard", breach.map_or("yes, it keeps to hard mode".to_owned(), |it| format!("no: {it}")))
    });
    let lines: Vec<_> =
        [("result", "finds every secret".to_owned())].into_iter().chain(hard).collect();
    context.print(&figures::describe(game, &histogram, &lines))
}

/// Reads a strategy and verifies that it finds every secret. Returns it with the histogram of its numbers of guesses.
pub fn read_strategy(
    path: &Path,
    guess_rule: Option<&GuessRuleArguments>,
    context: &Context,
) -> Result<(Strategy, Histogram), Failure> {
    let in_file =
        |fault: &dyn ToString| Failure::new(format!("{}: {}", path.display(), fault.to_string()));
    let text = files::read_text(path)?;
    let mut strategy = match Strategy::is_a_selby_tree(&text) {
        true => Strategy::from_selby_tree(&text, context.own_dictionary()?)
            .map_err(|fault| in_file(&fault))?,
        false => Strategy::from_json(&text).map_err(|fault| in_file(&fault))?,
    };
    if let Some(rule) = guess_rule {
        strategy.game = rule.apply_to(strategy.game)?;
    }
    if context.settings.words.is_some() && !has_the_words_given(&strategy.game, context)? {
        return Err(in_file(&"its secrets are not the words of --words"));
    }
    let histogram = strategy.verify(&context.interrupt).map_err(|fault| in_file(&fault))?;
    Ok((strategy, histogram))
}

fn has_the_words_given(game: &Game, context: &Context) -> Result<bool, Failure> {
    let dictionary = context.dictionary()?;
    Ok(dictionary
        .answers()
        .of_length(game.length())
        .eq(game.secrets().map(|code| game.spell(code))))
}
