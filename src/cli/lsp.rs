//! `guesswork lsp`

use super::check::session_starter;
use super::{Context, Failure, Outcome, Status};
use crate::classroom::graders::all_topics;
use crate::editor;

#[derive(Debug, clap::Args)]
pub struct LspArguments {
    /// Talk over the standard streams, as it always does; some editors give this option
    #[arg(long)]
    stdio: bool,
}

pub fn run(context: &Context) -> Outcome {
    if context.replay_depth > 0 || context.console.is_interactive() {
        return Err(Failure::usage(
            "an editor starts this command, and talks to it through pipes; docs/editors.md shows how",
        ));
    }
    let was_shut_down =
        editor::serve(&session_starter(context)?, &all_topics(), &context.interrupt)?;
    Ok(Status::success_if(was_shut_down))
}
