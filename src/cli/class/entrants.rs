//! Turns the arguments of `--finder` and `--keeper` into named entrants. It also has `guesswork entrant`, the child
//! process that runs a script.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::ValueEnum;

use super::aliases::Aliases;
use super::options::StudentFolder;
use super::workplace::Workplaces;
use crate::classroom::arena::{self, BuiltIn, Entrant, GAME_VARIABLE, Role, Solver};
use crate::cli::{Context, Failure, Outcome, Status};
use crate::games::input::BadCommand;
use crate::games::rules::GameFile;
use crate::language::Source;
use crate::process::{Command, PrivateFolder, file_name, visible_entries};
use crate::support::files;

/// The scripts of scripts/finders and scripts/keepers, which can be entered by name from any folder.
const SHIPPED: [(Role, &str, &str); 6] = [
    (Role::Finder, "filter", include_str!("../../../scripts/finders/filter.rhai")),
    (Role::Finder, "smallest", include_str!("../../../scripts/finders/smallest.rhai")),
    (Role::Finder, "parts", include_str!("../../../scripts/finders/parts.rhai")),
    (Role::Keeper, "honest", include_str!("../../../scripts/keepers/honest.rhai")),
    (Role::Keeper, "greedy", include_str!("../../../scripts/keepers/greedy.rhai")),
    (Role::Keeper, "lookahead", include_str!("../../../scripts/keepers/lookahead.rhai")),
];

#[derive(Debug, Clone)]
pub struct EntrantArgument {
    /// The argument as it was typed.
    text: String,
    pub program: Option<Command>,
}

impl FromStr for EntrantArgument {
    type Err = BadCommand;

    fn from_str(text: &str) -> Result<Self, BadCommand> {
        let program = text.strip_prefix("cmd:").map(str::parse).transpose()?;
        Ok(Self { text: text.to_owned(), program })
    }
}

impl EntrantArgument {
    /// Returns the scripts that the argument may stand for.
    pub fn files(&self, submissions: Option<&[StudentFolder]>) -> Vec<PathBuf> {
        let path = Path::new(&self.text);
        let in_folder = visible_entries(path).into_iter().flatten().filter(|file| is_rhai(file));
        let handed_in = submissions.into_iter().flatten().map(|it| it.folder.join(path));
        in_folder.chain(handed_in).chain([path.to_owned()]).collect()
    }
}

/// Turns the arguments into entrants, with the settings that they all share.
pub struct Enrolment<'a> {
    pub submissions: Option<&'a [StudentFolder]>,
    pub solver: Solver,
    pub aliases: Option<Aliases>,
    pub workplaces: Workplaces,
    /// The sandboxed programs' folders, which must last as long as the contest.
    pub copies: Vec<PrivateFolder>,
}

impl Enrolment<'_> {
    pub fn enrol(
        &mut self,
        entries: &[EntrantArgument],
        role: Role,
    ) -> Result<Vec<Entrant>, Failure> {
        let is_built_in = |entry: &&EntrantArgument| built_in_entrant(&entry.text, role).is_some();
        let has_several = entries.iter().filter(|entry| !is_built_in(entry)).count() > 1;
        let mut entrants = Vec::new();
        for entry in entries {
            match (built_in_entrant(&entry.text, role), self.submissions, &entry.program) {
                (Some(entrant), ..) => entrants.push(entrant),
                (_, None, Some(program)) => {
                    let entrant = self.program(entry.text.clone(), program, Path::new("."))?;
                    let public_name = self.alias(&entry.text)?.unwrap_or("a program".to_owned());
                    entrants.push(entrant.known_as(public_name));
                }
                (_, None, None) => {
                    for (name, path) in scripts_at(Path::new(&entry.text), role)? {
                        let public_name = self.alias(&name)?.unwrap_or(name.clone());
                        entrants.push(
                            Entrant::script(name, role, &path, self.solver).known_as(public_name),
                        );
                    }
                }
                (_, Some(submissions), program) => {
                    let detail =
                        if has_several { format!(" {}", entry.text) } else { String::new() };
                    for StudentFolder { name: student, folder } in submissions {
                        let name = format!("{student}{detail}");
                        let entrant = match program {
                            Some(program) => self.program(name, program, folder)?,
                            None => {
                                Entrant::script(name, role, &folder.join(&entry.text), self.solver)
                            }
                        };
                        let public_detail = if program.is_some() { "" } else { &detail };
                        let public_name = self.alias(student)?.unwrap_or(student.clone());
                        entrants.push(entrant.known_as(public_name + public_detail));
                    }
                }
            }
        }
        number_namesakes(entrants.iter_mut().map(|entrant| &mut entrant.name));
        number_namesakes(entrants.iter_mut().map(|entrant| &mut entrant.public_name));
        Ok(entrants)
    }

    fn program(
        &mut self,
        name: String,
        command: &Command,
        folder: &Path,
    ) -> Result<Entrant, Failure> {
        let (command, copy) = self.workplaces.place(command.clone(), folder)?;
        self.copies.extend(copy);
        Ok(Entrant::program(name, command))
    }

    fn alias(&self, name: &str) -> Result<Option<String>, Failure> {
        self.aliases.as_ref().map(|aliases| aliases.of(name)).transpose()
    }
}

fn built_in_entrant(name: &str, role: Role) -> Option<Entrant> {
    if let Ok(built_in) = BuiltIn::from_str(name, false) {
        return Some(Entrant::built_in(name.to_owned(), built_in));
    }
    if shipped(role, Path::new(name)).is_some() {
        return Some(Entrant::script(name.to_owned(), role, Path::new(name), Solver::Allowed));
    }
    None
}

fn shipped(role: Role, name: &Path) -> Option<&'static str> {
    SHIPPED.iter().find(|entry| entry.0 == role && name.as_os_str() == entry.1).map(|entry| entry.2)
}

/// Returns the scripts at `path` with their entrants' names. A single file is named as it was typed,
/// and the files of a folder by their own names.
fn scripts_at(path: &Path, role: Role) -> Result<Vec<(String, PathBuf)>, Failure> {
    let shown = path.display();
    if path.is_dir() {
        let mut files = visible_entries(path)?;
        files.retain(|file| is_rhai(file));
        if files.is_empty() {
            return Err(Failure::new(format!(
                "{shown} has no .rhai files; for a subfolder of each student, use --submissions"
            )));
        }
        return Ok(files.into_iter().map(|file| (file_name(&file), file)).collect());
    }
    if !is_rhai(path) {
        let shipped = SHIPPED.iter().filter(|entry| entry.0 == role).map(|entry| entry.1);
        return Err(Failure::usage(format!(
            "{shown} is no {role}: give naive, random, fabulous, {}, a .rhai file, a folder of them, \
             or cmd:COMMAND",
            shipped.collect::<Vec<_>>().join(", ")
        )));
    }
    path.metadata().map_err(|cause| Failure::new(format!("cannot read {shown}: {cause}")))?;
    Ok(vec![(shown.to_string(), path.to_owned())])
}

fn is_rhai(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rhai"))
}

fn number_namesakes<'a>(names: impl Iterator<Item = &'a mut String>) {
    let mut taken = HashSet::new();
    for name in names {
        let first = name.clone();
        for number in 2.. {
            if taken.insert(name.clone()) {
                break;
            }
            *name = format!("{first} ({number})");
        }
    }
}

#[derive(Debug, clap::Args)]
pub struct EntrantArguments {
    role: Role,
    script: PathBuf,
    #[arg(long, default_value = "allowed")]
    solver: Solver,
}

/// Runs `guesswork entrant`, which plays a script. To the referee it is a program like any other.
pub fn serve(arguments: &EntrantArguments, context: &Context) -> Outcome {
    let EntrantArguments { role, script, solver } = arguments;
    let game_file = std::env::var_os(GAME_VARIABLE)
        .ok_or_else(|| Failure::usage("only the arena starts an entrant"))?;
    let game = serde_json::from_str::<GameFile>(&files::read_text(game_file.as_ref())?)?.read()?;
    let source = match shipped(*role, script) {
        Some(text) => Ok(Source::new(&script.to_string_lossy(), text)),
        None => Source::read(script),
    };
    arena::serve(*role, source, context.seed(), game, *solver)?;
    Ok(Status::SUCCESS)
}
