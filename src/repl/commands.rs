//! The commands that start with a colon.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process;
use std::time::Instant;

use super::{Repl, Stop, help, saved};
use crate::files::{self, FileError};
use crate::process::run_unwatched;
use crate::script::{Layout, Session, Source, closest};

/// `:vars` shows this much of each value.
const VALUE_COLUMNS: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Help,
    Vars,
    Load,
    Save,
    Time,
    Edit,
    Reset,
    Quit,
}

pub struct Description {
    pub command: Command,
    pub name: &'static str,
    /// In brackets if it may be left out.
    pub argument: &'static str,
    pub purpose: &'static str,
}

const fn describe(
    command: Command,
    name: &'static str,
    argument: &'static str,
    purpose: &'static str,
) -> Description {
    Description { command, name, argument, purpose }
}

pub const COMMANDS: [Description; 8] = [
    describe(Command::Help, ":help", "[NAME]", "this list, or all about a function or class"),
    describe(Command::Vars, ":vars", "", "your variables and functions"),
    describe(Command::Load, ":load", "FILE", "run a script here"),
    describe(Command::Save, ":save", "FILE", "write the entries that worked as a script"),
    describe(Command::Time, ":time", "EXPR", "run an entry and say how long it took"),
    describe(
        Command::Edit,
        ":edit",
        "[FILE]",
        "change the last entry, or a file, in your editor and run it",
    ),
    describe(Command::Reset, ":reset", "", "forget all variables and functions"),
    describe(Command::Quit, ":quit", "", "leave, as do exit, quit and Ctrl-D"),
];

#[derive(Debug, thiserror::Error)]
enum EditError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot make a file to edit: {0}")]
    Draft(std::io::Error),
    #[error("cannot start the editor `{0}`: {1}; set VISUAL or EDITOR")]
    Start(String, std::io::Error),
    #[error("the editor failed ({0}), so nothing was run")]
    Failed(process::ExitStatus),
}

impl Command {
    /// The command in `entry` with its argument, or a complaint. `None` for code.
    pub fn parse(
        entry: &str,
        is_variable: impl Fn(&str) -> bool,
    ) -> Option<Result<(Self, &str), String>> {
        let entry = entry.trim();
        let word = entry.trim_end_matches(';').trim_end_matches("()");
        match word {
            "exit" | "quit" | ":exit" | ":q" if !is_variable(word) => {
                return Some(Ok((Self::Quit, "")));
            }
            "help" if !is_variable(word) => return Some(Ok((Self::Help, ""))),
            _ if !entry.starts_with(':') => return None,
            _ => {}
        }
        let (name, argument) = entry.split_once(char::is_whitespace).unwrap_or((entry, ""));
        let Some(known) = COMMANDS.iter().find(|known| known.name == name) else {
            let guess = closest(name, COMMANDS.iter().map(|known| known.name));
            let hint = guess
                .map_or(":help lists them".to_owned(), |guess| format!("did you mean {guess}?"));
            return Some(Err(format!("there is no command {name}; {hint}")));
        };
        let fits =
            known.argument.starts_with('[') || known.argument.is_empty() == argument.is_empty();
        Some(if fits {
            Ok((known.command, argument.trim()))
        } else {
            Err(format!("usage: {name} {}", known.argument))
        })
    }
}

/// The part of an entry that is code, if any is.
pub fn code_in(entry: &str) -> Option<&str> {
    let start = entry.trim_start();
    start.strip_prefix(":time ").or((!start.starts_with(':')).then_some(entry))
}

impl Repl {
    pub(super) fn obey(&mut self, command: Command, argument: &str) -> Result<(), Stop> {
        match command {
            Command::Help => self.help(argument)?,
            Command::Vars => self.list_variables()?,
            Command::Load => match Source::read(&path(argument)) {
                Ok(script) => self.load(&script)?,
                Err(error) => self.fail(&error.to_string()),
            },
            Command::Save => match saved::save(&self.worked, &path(argument)) {
                Ok(report) => self.console.say(&report)?,
                Err(error) => self.fail(&error.to_string()),
            },
            Command::Time => {
                let started = Instant::now();
                self.evaluate(argument)?;
                self.end_line()?;
                self.console.say(&format!("time: {:.3?}", started.elapsed()))?;
            }
            Command::Edit => self.edit(argument)?,
            Command::Reset => {
                self.session.replace(Session::new(self.host.clone()));
                self.worked.clear();
                self.prepare_session()?;
            }
            Command::Quit => return Err(Stop::Exit(0)),
        }
        Ok(())
    }

    fn help(&mut self, name: &str) -> Result<(), Stop> {
        let page = help::page(name, self.session.borrow().vocabulary());
        match page {
            Ok(page) => self.console.write(&page)?,
            Err(complaint) => self.fail(&complaint),
        }
        Ok(())
    }

    fn list_variables(&self) -> Result<(), Stop> {
        let session = self.session.borrow();
        let known = session.vocabulary();
        let is_own = |name: &str| name != "_" && (name != "ARGS" || !self.arguments.is_empty());
        let mut lines = Vec::new();
        for (name, value) in known.variables().filter(|(name, _)| is_own(name)) {
            let mut shown = session.inspect(value, Layout::BRIEF)?;
            if let Some((cut, _)) = shown.char_indices().nth(VALUE_COLUMNS) {
                shown.replace_range(cut.., "...");
            }
            lines.push(format!("{name}: {} = {shown}\n", known.type_of(value)));
        }
        lines.sort();
        let mut functions: Vec<String> =
            known.own_functions().map(|function| format!("fn {function}\n")).collect();
        functions.sort();
        let listing = [lines, functions].concat().concat();
        Ok(self.console.write(if listing.is_empty() { "No variables yet.\n" } else { &listing })?)
    }

    fn edit(&mut self, file: &str) -> Result<(), Stop> {
        if self.profile.is_none() {
            self.fail(":edit cannot be used in a transcript");
            return Ok(());
        }
        let edited =
            if file.is_empty() { edit_text(&self.last_entry) } else { edit_file(&path(file)) };
        // Ctrl-C in the editor was meant for the editor.
        self.host.interrupt.clear();
        match edited {
            Ok(text) if file.is_empty() => self.evaluate(text.trim_end()),
            Ok(text) => self.load(&Source::new(&path(file).to_string_lossy(), &text)),
            Err(error) => {
                self.fail(&error.to_string());
                Ok(())
            }
        }
    }
}

/// A file name as people type it here: perhaps in quotes, perhaps starting with `~/`.
fn path(typed: &str) -> PathBuf {
    let name = ['"', '\'']
        .iter()
        .find_map(|&quote| typed.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(typed);
    match (name.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => name.into(),
    }
}

fn edit_text(text: &str) -> Result<String, EditError> {
    let mut draft =
        tempfile::Builder::new().suffix(".rhai").tempfile().map_err(EditError::Draft)?;
    writeln!(draft, "{text}").map_err(EditError::Draft)?;
    edit_file(&draft.into_temp_path())
}

fn edit_file(file: &Path) -> Result<String, EditError> {
    let chosen = ["VISUAL", "EDITOR"]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|it| !it.trim().is_empty()));
    let editor = chosen.unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.to_owned());
    let words = shlex::split(&editor)
        .filter(|words| !words.is_empty())
        .unwrap_or_else(|| vec![editor.clone()]);
    let status = run_unwatched(process::Command::new(&words[0]).args(&words[1..]).arg(file));
    match status.map_err(|error| EditError::Start(editor, error))? {
        status if status.success() => Ok(files::read_text(file)?),
        status => Err(EditError::Failed(status)),
    }
}
