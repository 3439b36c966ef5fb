//! The commands that start with a colon.

use std::path::Path;

use super::file_names::path;
use super::history::History;
use super::saved::{self, Saved};
use super::{Repl, Stop, help};
use crate::language::{Language, Layout, closest};
use crate::ruby::SourceKind;
use crate::support::platform::{self, IS_BROWSER, Instant};

/// `:vars` shows this much of each value.
const VALUE_COLUMNS: usize = 60;
const LISTED_ENTRIES: usize = 20;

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
    Reset,
    Quit,
}

pub struct Description {
    pub command: PromptCommand,
    pub name: &'static str,
    /// In brackets if it may be left out.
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

pub static COMMANDS: [Description; 11] = [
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
    describe(PromptCommand::Reset, ":reset", "", "forget all variables and functions"),
    describe(PromptCommand::Quit, ":quit", "", "leave, as do exit, quit and Ctrl-D"),
];

/// The commands that work on this platform.
pub fn available() -> impl Iterator<Item = &'static Description> {
    let needs_files = |command| matches!(command, PromptCommand::Save | PromptCommand::Edit);
    COMMANDS.iter().filter(move |it| !(IS_BROWSER && needs_files(it.command)))
}

impl PromptCommand {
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
    pub(super) fn obey(&mut self, command: PromptCommand, argument: &str) -> Result<(), Stop> {
        match command {
            PromptCommand::Help => self.help(argument)?,
            PromptCommand::Vars => self.list_variables()?,
            PromptCommand::Load => match self.host.read_source(&path(argument)) {
                Ok(script) => self.load(&script)?,
                Err(error) => self.fail(&error.to_string()),
            },
            PromptCommand::History => self.list_history(argument)?,
            PromptCommand::Save if IS_BROWSER => self.fail(&platform::cannot_write().to_string()),
            PromptCommand::Save => self.save(&path(argument))?,
            PromptCommand::Time => {
                let started = Instant::now();
                self.evaluate(argument, SourceKind::Entry)?;
                let time = format!("{:.3?}", started.elapsed());
                self.end_line()?;
                self.console.write("time: ")?;
                self.console.write_varying(&time)?;
                self.console.say("")?;
            }
            #[cfg(feature = "cli")]
            PromptCommand::Edit if self.profile.is_some() => self.edit(argument)?,
            PromptCommand::Edit if IS_BROWSER => {
                platform::note_difference();
                self.fail("a browser cannot start an editor; the up arrow brings an entry back");
            }
            PromptCommand::Edit => self.fail(":edit cannot be used in a transcript"),
            PromptCommand::Choose(language) => self.choose(language)?,
            PromptCommand::Reset => {
                self.session.replace(self.setup.start(self.host.clone()));
                self.ran.clear();
                self.load_init_file()?;
            }
            PromptCommand::Quit => return Err(Stop::Exit(0)),
        }
        Ok(())
    }

    fn help(&mut self, name: &str) -> Result<(), Stop> {
        let page = help::page(name, &self.session.borrow(), &self.setup.topics);
        match page {
            Ok(page) => self.console.write(&page)?,
            Err(complaint) => self.fail(&complaint),
        }
        Ok(())
    }

    fn list_variables(&self) -> Result<(), Stop> {
        let session = self.session.borrow();
        let known = session.vocabulary();
        let is_own =
            |name: &str| name != "_" && (name != "ARGS" || !self.setup.arguments.is_empty());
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

    fn list_history(&self, wanted: &str) -> Result<(), Stop> {
        let mut entries =
            self.history.as_ref().map_or_else(|| self.typed.clone(), History::entries);
        entries.retain(|entry| !entry.trim_start().starts_with(":history"));
        let count = wanted.parse().ok();
        entries.retain(|entry| count.is_some() || entry.contains(wanted));
        let listed = &entries[entries.len().saturating_sub(count.unwrap_or(LISTED_ENTRIES))..];
        // Indented, so that a transcript cannot take them for input.
        let indented = |entry: &String| format!("  {}\n", entry.replace('\n', "\n  "));
        Ok(self.console.write(&listed.iter().map(indented).collect::<String>())?)
    }

    fn save(&mut self, file: &Path) -> Result<(), Stop> {
        let allowed = self.host.access.borrow().check_changing();
        if let Err(denied) = allowed {
            self.fail(&denied.to_string());
            return Ok(());
        }
        let saved = saved::save(&self.ran, file, self.session.borrow().vocabulary());
        let Saved { report, mut caveats } = match saved {
            Ok(saved) => saved,
            Err(error) => {
                self.fail(&error.to_string());
                return Ok(());
            }
        };
        let seed = self.host.chance().used_seed();
        caveats.extend(
            seed.map(|seed| format!("for the same random choices, run it with --seed {seed}")),
        );
        self.console.say(&report)?;
        caveats.iter().for_each(|caveat| self.console.warn(&format!("note: {caveat}\n")));
        Ok(())
    }
}
