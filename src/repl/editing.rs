//! `:edit`, which starts the user's editor.

use std::io::Write;
use std::path::Path;
use std::process;

use super::file_names::path;
use super::{Repl, Stop};
use crate::language::Source;
use crate::process::run_unwatched;
use crate::ruby::SourceKind;
use crate::support::files::{self, FileError};

#[derive(Debug, thiserror::Error)]
enum EditError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{0} is built in, so it has no source to edit; for a file of that name, write ./{0}")]
    BuiltIn(String),
    #[error("cannot make a file to edit: {0}")]
    Draft(std::io::Error),
    #[error("cannot start the editor `{0}`: {1}; set VISUAL or EDITOR")]
    Start(String, std::io::Error),
    #[error("the editor failed ({0}), so nothing was run")]
    Failed(process::ExitStatus),
}

impl Repl {
    /// Edits the file or the function called `name`, or the last entry if `name` is empty, and runs
    /// the result. A file comes before a function of the same name.
    pub(super) fn edit(&mut self, name: &str) -> Result<(), Stop> {
        let file = path(name);
        let functions = self.session.borrow().source_of(name.trim_end_matches("()"));
        let is_file = file.is_file() || (functions.is_empty() && !name.is_empty());
        let edited = match name {
            _ if is_file
                && !file.exists()
                && self.session.borrow().vocabulary().is_built_in(name) =>
            {
                Err(EditError::BuiltIn(name.to_owned()))
            }
            _ if is_file => edit_file(&file),
            "" => edit_text(&self.last_entry),
            _ => edit_text(&functions.join("\n\n")),
        };
        // Ctrl-C in the editor was meant for the editor.
        self.host.interrupt.clear();
        match edited {
            Ok(text) if is_file => self.load(&Source::new(&file.to_string_lossy(), &text)),
            Ok(text) => {
                let entry = text.replace("\r\n", "\n").trim_end().to_owned();
                self.remember(&entry);
                // A function is edited as Rhai, whichever language it was typed in.
                self.evaluate(
                    &entry,
                    if name.is_empty() { SourceKind::Entry } else { SourceKind::Script },
                )
            }
            Err(error) => {
                self.fail(&error.to_string());
                Ok(())
            }
        }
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
