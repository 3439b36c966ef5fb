//! A handout's log as it was printed, with the shell's own prompt and another language's command.

use std::collections::BTreeMap;

use crate::support::console::ENTRY_PROMPT;
use crate::transcript::{Document, Run};

const PROGRAMS: [&str; 7] = ["ruby", "irb", "java", "python", "python3", "node", "guesswork"];
/// A placeholder in a command, which the caller's script replaces.
const SOME_SCRIPT: &str = " script.rhai";
const PROMPT_ENDS: [&str; 4] = ["% ", "$ ", "> ", "# "];

/// Splits a handout's log into runs. If a transcript in `files` shows the same lines as a run, the
/// run takes that transcript's command, and so its picks.
pub fn runs_in(log: &str, files: &BTreeMap<String, String>) -> Vec<Run> {
    let transcripts = files.iter().filter(|(path, _)| path.ends_with(".transcript"));
    let known: Vec<Run> =
        transcripts.flat_map(|(_, text)| Document::of_text(text.clone()).runs).collect();
    let mut runs = split_at_commands(log);
    runs.retain(|run| shown_lines(run).next().is_some());
    for run in &mut runs {
        let blanks = run.screen.iter().take_while(|line| line.is_empty()).count();
        run.screen.drain(..blanks);
        run.line += blanks;
        if let Some(same) = known.iter().find(|it| shown_lines(it).eq(shown_lines(run))) {
            run.arguments.clone_from(&same.arguments);
        } else if !run.screen[0].starts_with(ENTRY_PROMPT) {
            run.arguments = SOME_SCRIPT.to_owned();
        }
    }
    runs
}

/// Starts a run at each shell command. The lines keep their numbers. A log with no command is one
/// run, from line 0.
fn split_at_commands(log: &str) -> Vec<Run> {
    let Some(prompt) = log.lines().find_map(shell_prompt) else {
        let runs = Document::of_text(format!("$ guesswork\n{log}")).runs;
        return runs
            .into_iter()
            .map(|mut run| {
                run.line -= 1;
                run
            })
            .collect();
    };
    let is_command = |line: &str| line.starts_with(prompt) || line.trim_end() == prompt.trim_end();
    let lines = log.lines().map(|line| if is_command(line) { "$ guesswork" } else { line });
    Document::of_text(lines.collect::<Vec<_>>().join("\n")).runs
}

/// Returns the start of a line such as `attu1% ruby bagels.rb`, up to the program.
fn shell_prompt(line: &str) -> Option<&str> {
    let end = PROMPT_ENDS.iter().filter_map(|end| Some(line.find(end)? + end.len())).min()?;
    let program = line[end..].split_whitespace().next()?;
    let is_program = PROGRAMS.contains(&program) || program.starts_with("./");
    if is_program && !line.starts_with(ENTRY_PROMPT) { Some(&line[..end]) } else { None }
}

fn shown_lines(run: &Run) -> impl Iterator<Item = &String> {
    run.screen.iter().filter(|line| !line.is_empty())
}
