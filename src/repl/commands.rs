//! The commands that start with a colon: their names, their help, and how they are parsed.

use crate::language::{Language, closest};
use crate::support::platform::IS_BROWSER;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PromptCommand {
    Help,
    Vars,
    History,
    Load,
    Save,
    Time,
    Edit,
    Choose(Language),
    Where,
    Continue,
    Reset,
    Quit,
}

pub struct Description {
    pub command: PromptCommand,
    pub name: &'static str,
    /// The argument as the help shows it, in brackets if it may be left out.
    pub argument: &'static str,
    pub purpose: &'static str,
}

const fn describe(
    command: PromptCommand,
    name: &'static str,
    argument: &'static str,
    purpose: &'static str,
) -> Description {
    Description { command, name, argument, purpose }
}

pub static COMMANDS: [Description; 13] = [
    describe(
        PromptCommand::Help,
        ":help",
        "[NAME]",
        "this list, or all about a function, class or keyword",
    ),
    describe(PromptCommand::Vars, ":vars", "", "your variables and functions"),
    describe(
        PromptCommand::History,
        ":history",
        "[N|TEXT]",
        "the last 20 entries, the last N, or those with TEXT",
    ),
    describe(PromptCommand::Load, ":load", "FILE", "run a script here"),
    describe(PromptCommand::Save, ":save", "FILE", "write the session as a script"),
    describe(PromptCommand::Time, ":time", "EXPR", "run an entry and say how long it took"),
    describe(
        PromptCommand::Edit,
        ":edit",
        "[NAME|FILE]",
        "change the last entry, a function or a file, and run it",
    ),
    describe(PromptCommand::Choose(Language::Ruby), ":ruby", "", "read all later entries as Ruby"),
    describe(PromptCommand::Choose(Language::Rhai), ":rhai", "", "read all later entries as Rhai"),
    describe(
        PromptCommand::Where,
        ":where",
        "",
        "the calls that led to the last error, with their arguments",
    ),
    describe(PromptCommand::Continue, ":continue", "", "go on from a breakpoint()"),
    describe(PromptCommand::Reset, ":reset", "", "forget all variables and functions"),
    describe(PromptCommand::Quit, ":quit", "", "leave, as do exit, quit and Ctrl-D"),
];

/// The commands that work on this platform.
pub fn available() -> impl Iterator<Item = &'static Description> {
    let needs_files = |command| matches!(command, PromptCommand::Save | PromptCommand::Edit);
    COMMANDS.iter().filter(move |it| !(IS_BROWSER && needs_files(it.command)))
}

impl PromptCommand {
    /// Returns the command in `entry` with its argument, or an error message. Returns `None` if the
    /// entry is code.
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
    if start.starts_with(':') { start.strip_prefix(":time ") } else { Some(entry) }
}
