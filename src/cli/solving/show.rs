//! `guesswork show`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::read_strategy;
use crate::cli::outputs::{self, OutputKind};
use crate::cli::{Context, Outcome, Status};
use crate::report::StrategyView;
use crate::support::files;

#[derive(Debug, clap::Args)]
pub struct ShowArguments {
    /// A strategy, as `verify` reads them
    file: PathBuf,
    /// Show only the first N guesses of each game; on a page, print only those [default: all; 2 in print]
    #[arg(long, value_name = "N")]
    depth: Option<NonZeroUsize>,
    /// Write one page, on which you click through the clues [default: to the output]
    #[arg(long, value_name = "FILE", num_args = 0..=1, conflicts_with = "dot")]
    html: Option<Option<PathBuf>>,
    /// Write a graph for Graphviz [default: to the output]
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    dot: Option<Option<PathBuf>>,
}

pub fn run(arguments: &ShowArguments, context: &Context) -> Outcome {
    let kind = if arguments.html.is_some() { OutputKind::StrategyPage } else { OutputKind::Graph };
    let path = arguments.html.clone().or(arguments.dot.clone()).flatten();
    outputs::check(kind.if_at(&path), [&arguments.file], context)?;
    let (strategy, histogram) = read_strategy(&arguments.file, None, context)?;
    let (view, depth) =
        (StrategyView::new(&strategy, &histogram), arguments.depth.map(usize::from));
    let text = match (&arguments.html, &arguments.dot) {
        (Some(_), _) => view.to_html(depth),
        (_, Some(_)) => view.to_dot(depth),
        _ => view.to_text(depth),
    };
    let Some(path) = path else { return context.print(&text) };
    files::write_atomically(&path, &text)?;
    Ok(Status::SUCCESS)
}
