//! Carrying out the commands that start with a colon.

use std::path::Path;

use rhai::Dynamic;

use super::commands::PromptCommand;
use super::file_names::path;
use super::history::History;
use super::saved::{self, Saved};
use super::{Repl, Stop, help};
use crate::language::backtrace::{Argument, Backtrace};
use crate::language::diagnostics::place::Place;
use crate::language::names::written_name;
use crate::language::rhai_quirks::is_closure_name;
use crate::language::{Layout, RunError, Session, Signature};
use crate::ruby::SourceKind;
use crate::support::platform::{self, IS_BROWSER, Instant};

/// `:vars` and `:where` show at most this many characters of each value.
const VALUE_COLUMNS: usize = 60;
const LISTED_ENTRIES: usize = 20;

impl Repl {
    pub(super) fn run_command(
        &mut self,
        command: PromptCommand,
        argument: &str,
    ) -> Result<(), Stop> {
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
                platform::mark_entry_unrepeatable();
                self.fail("a browser cannot start an editor; the up arrow brings an entry back");
            }
            PromptCommand::Edit => {
                self.fail(":edit cannot be used in a transcript or at a breakpoint")
            }
            PromptCommand::Choose(language) => self.choose(language)?,
            PromptCommand::Where => self.list_calls()?,
            PromptCommand::Continue if self.breakpoint.is_some() => return Err(Stop::Continue),
            PromptCommand::Continue => self.fail("no code is stopped at a breakpoint()"),
            PromptCommand::Reset if self.breakpoint.is_some() => {
                self.fail(":reset cannot be used at a breakpoint")
            }
            PromptCommand::Quit if self.breakpoint.is_some() => return Err(Stop::EndOfInput),
            PromptCommand::Reset => {
                self.session.replace(self.setup.start(self.host.clone(), self.editor.clone()));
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
            let shown = brief(&session, value)?;
            lines.push(format!("{name}: {} = {shown}\n", known.type_of(value)));
        }
        lines.sort();
        let line = |function: Signature| {
            let keyword = if known.class(&function.name).is_some() { "class" } else { "fn" };
            format!("{keyword} {function}\n")
        };
        let mut functions: Vec<String> = known.own_functions().map(line).collect();
        functions.sort();
        let listing = [lines, functions].concat().concat();
        Ok(self.console.write(if listing.is_empty() { "No variables yet.\n" } else { &listing })?)
    }

    fn list_calls(&self) -> Result<(), Stop> {
        let session = self.session.borrow();
        let Backtrace { calls, outer_calls, .. } = session.backtrace();
        let mut lines = Vec::new();
        for call in calls {
            // Arguments whose names the compiler generates start with `$`, and are not shown. The function that makes
            // an instance has no others.
            let mut arguments = Vec::new();
            for Argument { name, value } in
                call.arguments.iter().filter(|it| !it.name.starts_with('$'))
            {
                let shown = value.as_ref().map(|value| brief(&session, value)).transpose()?;
                arguments.push(format!("{name}: {}", shown.as_deref().unwrap_or("(passed on)")));
            }
            let source =
                session.compiler().source_of_function(&call.function, "", call.position.line());
            let Some(source) = source else { continue };
            let name = if is_closure_name(&call.function) {
                "closure"
            } else {
                written_name(&call.function)
            };
            let place = if call.position.is_none() {
                source.name().to_owned()
            } else {
                Place { source, position: call.position }.describe()
            };
            lines.push(format!("{name}({}) at {place}", arguments.join(", ")));
        }
        if *outer_calls > 0 {
            lines.push(format!("and {outer_calls} more calls"));
        }
        lines.extend(
            self.breakpoint.as_ref().map(|place| format!("the breakpoint at {}", place.describe())),
        );
        let listing = if lines.is_empty() {
            "The last error, if there was one, was in no call.".to_owned()
        } else {
            lines.join("\n")
        };
        Ok(self.console.say(&listing)?)
    }

    fn list_history(&self, wanted: &str) -> Result<(), Stop> {
        let mut entries =
            self.history.as_ref().map_or_else(|| self.typed.clone(), History::entries);
        entries.retain(|entry| !entry.trim_start().starts_with(":history"));
        let count = wanted.parse().ok();
        entries.retain(|entry| count.is_some() || entry.contains(wanted));
        let listed = &entries[entries.len().saturating_sub(count.unwrap_or(LISTED_ENTRIES))..];
        // The entries are indented, so that a transcript cannot take them for input.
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
        if let Some(seed) = seed {
            caveats.push(format!("for the same random choices, run it with --seed {seed}"));
        }
        self.console.say(&report)?;
        for caveat in &caveats {
            self.console.warn(&format!("note: {caveat}\n"));
        }
        Ok(())
    }
}

/// Returns the start of a value, as the prompt would show it.
fn brief(session: &Session, value: &Dynamic) -> Result<String, Stop> {
    let mut shown = match session.inspect(value, Layout::BRIEF) {
        Ok(shown) => shown,
        Err(RunError::Script(_)) => "(its `to_string` fails)".to_owned(),
        Err(RunError::Console(error)) => return Err(error.into()),
    };
    if let Some((cut, _)) = shown.char_indices().nth(VALUE_COLUMNS) {
        shown.replace_range(cut.., "...");
    }
    Ok(shown)
}
