//! `guesswork verify`.

use std::path::PathBuf;

use super::figures;
use crate::cli::game::GuessRuleArguments;
use crate::cli::{Context, Failure, Outcome};
use crate::files;
use crate::rules::Game;
use crate::solver::{Figures, Strategy};

#[derive(Debug, clap::Args)]
pub struct VerifyArguments {
    /// A strategy, as `solve --out` writes them
    file: PathBuf,
    #[command(flatten)]
    guess_rule: GuessRuleArguments,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &VerifyArguments, context: &Context) -> Outcome {
    let in_file = |fault: &dyn ToString| {
        Failure::new(format!("{}: {}", arguments.file.display(), fault.to_string()))
    };
    let text = files::read_text(&arguments.file)?;
    let mut strategy = Strategy::from_json(&text).map_err(|fault| in_file(&fault))?;
    strategy.game = arguments.guess_rule.apply_to(strategy.game)?;
    let game = &strategy.game;
    if context.settings.words.is_some() && !has_the_words_given(game, context)? {
        return Err(in_file(&"its secrets are not the words of --words"));
    }
    let histogram = strategy.verify(&context.interrupt).map_err(|fault| in_file(&fault))?;
    context.print(&match arguments.json {
        true => serde_json::to_string(&Figures::new(game, &histogram))? + "\n",
        false => figures::describe(game, &histogram, &[("result", "finds every secret".into())]),
    })
}

fn has_the_words_given(game: &Game, context: &Context) -> Result<bool, Failure> {
    let dictionary = context.dictionary()?;
    Ok(dictionary
        .answers()
        .of_length(game.length())
        .eq(game.secrets().map(|code| game.spell(code))))
}
