//! Where the programs of `test`, `grade` and `arena` run: in their own folder, or in a sandboxed copy.

use std::path::{Path, PathBuf};

use super::options::{ClassOptions, StudentFolder};
use crate::cli::Failure;
use crate::process::{Command, PrivateFolder, Sandbox};

/// An argument with one of these extensions is taken for a program's source file, which some submission must have.
const SOURCE_EXTENSIONS: [&str; 8] = ["rb", "py", "js", "java", "rhai", "jar", "sh", "pl"];

pub struct Workplaces {
    pub sandbox: Option<Sandbox>,
}

impl Workplaces {
    /// Checks the commands, and makes the sandbox if one is wanted. A command that cannot start for any student is
    /// refused, since that is the teacher's mistake.
    pub fn prepare<'a>(
        commands: impl IntoIterator<Item = &'a Command>,
        submissions: Option<&[StudentFolder]>,
        class: &ClassOptions,
    ) -> Result<Self, Failure> {
        let (mut programs, mut named_files, mut has_commands) = (Vec::new(), Vec::new(), false);
        for command in commands {
            has_commands = true;
            // A file that is named by its absolute path is the teacher's driver, so it must be readable.
            named_files.extend(
                command
                    .arguments()
                    .iter()
                    .map(PathBuf::from)
                    .filter(|it| it.is_absolute() && it.is_file()),
            );
            match (command.find_program(), submissions) {
                (Ok(program), _) => programs.extend(program),
                (Err(missing), Some(_)) => return Err(missing.into()),
                (Err(_), None) => {}
            }
            if let Some(submissions) = submissions {
                refuse_absent_files(command, submissions)?;
            }
        }
        let is_wanted = class.sandbox || (submissions.is_some() && !class.no_sandbox);
        let sandbox = if is_wanted && has_commands {
            Some(class.new_sandbox(&programs, &named_files, &[])?)
        } else {
            None
        };
        Ok(Self { sandbox })
    }

    /// Sets `command` up to run in `folder` or, if there is a sandbox, in a private copy of that folder. The caller
    /// must keep the copy for as long as the command runs.
    pub fn place(
        &self,
        command: Command,
        folder: &Path,
    ) -> Result<(Command, Option<PrivateFolder>), Failure> {
        let Some(sandbox) = &self.sandbox else { return Ok((command.in_folder(folder), None)) };
        let copy = PrivateFolder::copy_of(folder).map_err(|error| {
            Failure::new(format!("cannot copy {} for the sandbox: {error}", folder.display()))
        })?;
        Ok((copy.host(command, Some(sandbox)), Some(copy)))
    }
}

fn refuse_absent_files(command: &Command, submissions: &[StudentFolder]) -> Result<(), Failure> {
    let program = PathBuf::from(command.program());
    let own_program = if command.find_program() == Ok(None) { Some(program) } else { None };
    let is_source = |path: &PathBuf| {
        path.extension().is_some_and(|it| SOURCE_EXTENSIONS.iter().any(|known| it == *known))
            && !path.to_string_lossy().contains([' ', '=', ':', '*'])
            && !path.to_string_lossy().starts_with('-')
    };
    let sources = command.arguments().iter().map(PathBuf::from).filter(is_source);
    let is_absent = |file: &PathBuf| !submissions.iter().any(|it| it.folder.join(file).exists());
    match own_program.into_iter().chain(sources).find(is_absent) {
        Some(file) => Err(Failure::new(format!(
            "the command names {}, which no submission has; an assignment can add your own files to \
             each, as `guesswork grade ruby-homework` does",
            file.display()
        ))),
        None => Ok(()),
    }
}
